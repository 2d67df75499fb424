"""Counts, lists and ranks a game's cheapest plays, from the graph of its states."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from everyway.games import timeline
from everyway.games.scenes import CACHED_MOVES
from everyway.games.states.graph import StateGraph
from everyway.games.timeline import Spent, Turn
from everyway.modelling.numbering import Key
from everyway.support.memory import MemoryGuard
from everyway.symmetry.burnside import by_burnside, conjugacy_classes
from everyway.symmetry.census import Counts
from everyway.symmetry.group import Permutation, image_of

# Memory is checked only after this many states, because a check is a call to the system.
_STATES_PER_MEMORY_CHECK = 1000


class Branch(NamedTuple):
    """A turn that cheapest plays can take."""

    turn: Turn
    spent: Spent  # what is used up after it
    plays: int  # the number of ways to finish from there


class Plays:
    """The cheapest plays of a game whose graph has been grown as far as its nearest goals.

    A play is given as the numbers of its true variables, as timeline.py encodes it.
    """

    def __init__(self, graph: StateGraph) -> None:
        graph.count_plays()
        self._graph = graph
        self._game = graph.game
        self._start = graph.game.start
        self._poll = graph.survey.poll
        #: Their cost and their free moves, with the number of moves in the longest.
        self.best = graph.spent._replace(moves=graph.longest())
        self.total = graph.plays(self._start, Spent())
        self.onward = lru_cache(CACHED_MOVES)(self._find_onward)

    def _find_onward(self, state: Key, spent: Spent) -> list[Branch]:
        """Returns each turn that a cheapest play can take from here. At its end, there is none."""
        self._poll()
        return [
            Branch(Turn(after, twin), spent.after(cost), plays)
            for (after, cost), twins in groupby(sorted(self._successors(state, spent)))
            if (plays := self._graph.plays(after, spent.after(cost)))
            for twin, _ in enumerate(twins)
        ]

    def _successors(self, state: Key, spent: Spent) -> list[tuple[Key, int]]:
        return [] if spent.ties(self.best) else self._graph.successors(state)

    def counts(self) -> Counts:
        """Returns the three counts, by Burnside's lemma."""
        classes = conjugacy_classes(self._game.group)
        assert classes, "a game's group is small enough to be listed"
        # The first class is the identity, which fixes every play.
        fixed = [self.total, *(self._fixed_by(symmetry) for symmetry, _, _ in classes[1:])]
        return by_burnside(classes, fixed)

    def _fixed_by(self, symmetry: Permutation) -> int:
        """Counts the plays whose every state the symmetry maps onto itself."""
        guard = MemoryGuard(self._graph.survey.options.memory)
        total = 0
        # The number of such plays that reach each state with each cost, after the same moves.
        reached = Counter([(self._start, Spent())])
        while reached:
            previous, reached = reached, Counter()
            for number, ((state, spent), plays) in enumerate(previous.items(), 1):
                total += plays if spent.ties(self.best) else 0
                for after, cost in self._successors(state, spent):
                    if (arrival := (after, spent.after(cost))) in reached or (
                        image_of(symmetry, after) == after and self._graph.plays(*arrival)
                    ):
                        reached[arrival] += plays
                self._poll()
                if not number % _STATES_PER_MEMORY_CHECK:
                    guard.check(reached, state)
        return total

    def least_members(self) -> Iterator[Key]:
        """Yields the least play of each orbit. Plays are compared state by state."""
        if not self.best.moves:
            yield ()
            return
        system = self._game.system
        stride = timeline.stride(system)
        true: list[int] = []  # the variables of the play so far
        # For each move so far: the branches that are still to be tried, and the length of `true`.
        stack = [(self._least(self._start, Spent(), list(range(1, len(self._game.group)))), 0)]
        while stack:
            branches, size = stack[-1]
            if (found := next(branches, None)) is None:
                stack.pop()
                continue
            (turn, spent, _), symmetries = found
            true[size:] = timeline.variables(system, turn, stride * (spent.moves - 1))
            if spent.ties(self.best):
                yield tuple(true)
            else:
                stack.append((self._least(turn.state, spent, symmetries), len(true)))

    def _least(
        self, state: Key, spent: Spent, symmetries: list[int]
    ) -> Iterator[tuple[Branch, list[int]]]:
        """Yields the branches that none of these symmetries maps to a lesser one.

        Each comes with those of the symmetries that map it onto itself.
        """
        group = self._game.group
        for branch in self.onward(state, spent):
            after = branch.turn.state
            turned = [(tuple(sorted(group.image(n, after))), n) for n in symmetries]
            if all(image >= after for image, _ in turned):
                yield branch, [n for image, n in turned if image == after]

    def branches_at(self, rank: int) -> Iterator[tuple[Branch, int]]:
        """Yields the branches of the play at this index, each with the number of its alternatives.

        The index counts from 0, with all plays sorted state by state.
        """
        state, spent = self._start, Spent()
        while branches := self.onward(state, spent):
            for branch in branches:
                if rank < branch.plays:
                    break
                rank -= branch.plays
            yield branch, len(branches) - 1
            state, spent = branch.turn.state, branch.spent

    def at(self, rank: int) -> Key:
        """Returns the play at this index."""
        system = self._game.system
        stride = timeline.stride(system)
        return tuple(
            variable
            for before, (branch, _) in enumerate(self.branches_at(rank))
            for variable in timeline.variables(system, branch.turn, stride * before)
        )
