"""Counts, lists and ranks a game's shortest plays, from the graph of its states."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from everyway.games import timeline
from everyway.games.scenes import CACHED_MOVES
from everyway.games.states.graph import StateGraph
from everyway.games.timeline import Turn
from everyway.modelling.numbering import Key
from everyway.support.memory import MemoryGuard
from everyway.symmetry.burnside import by_burnside, conjugacy_classes
from everyway.symmetry.census import Counts
from everyway.symmetry.group import Permutation, image_of

#: A next turn, with the numbers of the symmetries that map the play so far onto itself.
Branch = tuple[Turn, list[int]]

# Memory is checked only after this many states, because a check is a call to the system.
_STATES_PER_MEMORY_CHECK = 1000


class Plays:
    """The shortest plays of a game whose graph has been grown as far as its nearest goal.

    A play is given as the numbers of its true variables, as timeline.py encodes it.
    """

    def __init__(self, graph: StateGraph) -> None:
        graph.count_plays()
        self._graph = graph
        self._game = graph.game
        self._start = graph.game.start
        self._poll = graph.survey.poll
        self.length = graph.depth
        self.total = graph.plays(self._start, 0)
        self.onward = lru_cache(CACHED_MOVES)(self._find_onward)

    def _find_onward(self, state: Key, depth: int) -> list[tuple[Turn, int]]:
        """Returns each turn that a shortest play can take from here, and how many plays do."""
        self._poll()
        return [
            (Turn(after, twin), plays)
            for after, twins in groupby(sorted(self._graph.successors(state)))
            if (plays := self._graph.plays(after, depth + 1))
            for twin, _ in enumerate(twins)
        ]

    def counts(self) -> Counts:
        """Returns the three counts, by Burnside's lemma."""
        classes = conjugacy_classes(self._game.group)
        assert classes, "a game's group is small enough to be listed"
        # The first class is the identity, which fixes every play.
        fixed = [self.total, *(self._fixed_by(symmetry) for symmetry, _, _ in classes[1:])]
        return by_burnside(classes, fixed)

    def _fixed_by(self, symmetry: Permutation) -> int:
        """Counts the plays whose every state the symmetry maps onto itself."""
        graph = self._graph
        guard = MemoryGuard(graph.survey.memory_mb)
        layer = Counter([self._start])  # the number of such plays that lead to each state
        for depth in range(1, self.length + 1):
            previous, layer = layer, Counter()
            for number, (state, plays) in enumerate(previous.items(), 1):
                for after in graph.successors(state):
                    if after in layer or (
                        image_of(symmetry, after) == after and graph.plays(after, depth)
                    ):
                        layer[after] += plays
                self._poll()
                if not number % _STATES_PER_MEMORY_CHECK:
                    guard.check(layer, state)
        return layer.total()

    def least_members(self) -> Iterator[Key]:
        """Yields the least play of each orbit. Plays are compared state by state."""
        if not self.length:
            yield ()
            return
        system = self._game.system
        stride = timeline.stride(system)
        true: list[int] = []  # the variables of the play so far
        # For each move so far: the branches that are still to be tried, and the length of `true`.
        stack = [(self._branches(self._start, 0, list(range(1, len(self._game.group)))), 0)]
        while stack:
            branches, size = stack[-1]
            if (branch := next(branches, None)) is None:
                stack.pop()
                continue
            turn, symmetries = branch
            true[size:] = timeline.variables(system, turn, stride * (len(stack) - 1))
            if len(stack) == self.length:
                yield tuple(true)
            else:
                stack.append((self._branches(turn.state, len(stack), symmetries), len(true)))

    def _branches(self, state: Key, depth: int, symmetries: list[int]) -> Iterator[Branch]:
        """Yields the next turns that none of these symmetries maps to a lesser one."""
        group = self._game.group
        for turn, _ in self.onward(state, depth):
            turned = [(tuple(sorted(group.image(n, turn.state))), n) for n in symmetries]
            if all(image >= turn.state for image, _ in turned):
                yield turn, [n for image, n in turned if image == turn.state]

    def at(self, rank: int) -> Key:
        """Returns the play at this index, from 0, when all plays are sorted state by state."""
        system = self._game.system
        stride = timeline.stride(system)
        state = self._start
        true: list[int] = []
        for depth in range(self.length):
            for turn, plays in self.onward(state, depth):  # noqa: B007
                if rank < plays:
                    break
                rank -= plays
            true += timeline.variables(system, turn, stride * depth)
            state = turn.state
        return tuple(true)
