"""Runs the compiled breadth-first search on a game's transition system.

Tokens (see games/detours.py) can give a lower bound on a state's distance from the goal, as the
tiles of the 15-puzzle do. The search for shortest plays then skips every state from which no play
could finish within a limit. If it finds no goal, it starts again with a higher limit, so the last
run skips no state of a shortest play.
"""

from functools import partial
from types import SimpleNamespace

from everyway.games.detours import detours
from everyway.games.game import clash
from everyway.games.puzzle import GamePuzzle
from everyway.games.states._states import Graph
from everyway.games.states.graph import Distances, StateGraph, Survey
from everyway.modelling.numbering import Key
from everyway.support.memory import table_bytes
from everyway.symmetry.census import Counts

# With fewer tokens, the bound skips too few states to pay for the restarts.
_FEWEST_TOKENS = 4


class Packed(StateGraph):
    """A game's state graph, held by the compiled search with each state packed into bits.

    It reads the transition system, and never the rules.
    """

    few_states = 1_000_000

    def __init__(self, game: GamePuzzle, survey: Survey) -> None:
        super().__init__(game, survey)
        system = game.system
        group = self.group
        labels: dict[object, int] = {}
        estimates = _estimates(game) if survey.shortest and survey.pruning else []
        every_fact = range(len(system.facts))
        plain = SimpleNamespace(
            sizes=list(map(len, system.places)),
            needs=[list(action.needs.values()) for action in system.actions],
            sets=[sorted(action.sets.values()) for action in system.actions],
            goals=[list(goal.values()) for goal in system.goals],
            labels=[
                labels.setdefault(action.declared.label, len(labels))
                for action in (system.actions if system.may_clash else ())
            ],
            followers=system.followers,
            symmetries=[every_fact, *(group.image(n, every_fact) for n in range(1, len(group)))],
            rotations=group.rotations,
            estimates=estimates,
        )
        options = {"shortest": survey.shortest, "reduces": survey.pruning, "paths": survey.paths}
        options["graded"] = game.lengths.is_graded
        memory = table_bytes(survey.memory_mb)
        self._new_graph = partial(Graph, plain, game.start, options, memory, survey.poll)
        self.at_least = sum(estimates[fact] for fact in game.start) if estimates else 0
        self._graph = self._new_graph(self.at_least)
        self._rise = 0  # by how much the limit exceeds the proven lower bound
        self._last_size = 0  # the number of states in the previous run

    def grow(self, most_moves: int | None) -> bool:
        if super().grow(most_moves):
            return True
        if not (self.is_exhausted and self._graph.next_bound):
            return False
        # The search ran out of states only because its limit left some out, so it starts again.
        self.at_least = self._graph.next_bound
        self.is_exhausted = False
        if most_moves is not None and self.at_least > most_moves:
            return False
        # If the states did not double since the last run, the limit rises faster. That keeps the
        # earlier runs a small part of the work.
        if self.states < 2 * self._last_size:
            self._rise = 2 * self._rise + 1
        self._last_size = self.states
        self.depth = 0
        self._graph = self._new_graph(self.at_least + self._rise)
        return True

    @property
    def states(self) -> int:
        return self._graph.size

    @property
    def finals(self) -> Counts:
        return Counts(*self._graph.finals)

    @property
    def is_graded(self) -> bool:
        return self._graph.is_graded

    def _expand(self) -> bool:
        try:
            return self._graph.expand()
        except ValueError:
            if not self._graph.clash:
                raise
            rivals = (self.game.system.actions[number].declared for number in self._graph.clash)
            raise self.game.refusal(str(clash(*rivals))) from None

    def path_to_final(self, number: int) -> list[Key]:
        return self._graph.path_to_final(number)

    def count_plays(self) -> None:
        self._graph.count_plays()

    def plays(self, state: Key, depth: int) -> int:
        return self._graph.plays(state, depth)

    def successors(self, state: Key) -> list[Key]:
        return self._graph.successors(state)

    def distances(self, wanted: int) -> Distances:
        return Distances(*self._graph.measure(wanted))


def _estimates(game: GamePuzzle) -> list[int]:
    """Returns each fact's share of a lower bound on the moves to the goal, or else []."""
    system = game.system
    if game.chain > 1 or len(system.goals) != 1 or len(system.goals[0]) < _FEWEST_TOKENS:
        return []
    distances = detours(system, game.start, game.tokens()).distances
    estimates = [0] * len(system.facts)
    for token in distances:
        for fact, distance in token.items():
            estimates[fact] += distance
    return estimates if len(distances) >= _FEWEST_TOKENS else []
