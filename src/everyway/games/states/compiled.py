"""Hands a game's system to the compiled search.

If tokens tell how far a state is at least from the goal, as the tiles of the 15-puzzle do, then the
search for shortest plays leaves out each state that could not be finished within a bound. When it
runs dry, it starts afresh with a higher one. No state of a shortest play is left out in the end.
"""

from functools import partial
from types import SimpleNamespace

from everyway.games.declared.game import clash
from everyway.games.detours import detours
from everyway.games.puzzle import GamePuzzle
from everyway.games.states._states import Graph
from everyway.games.states.graph import Distances, StateGraph, Survey
from everyway.games.system import Allowed
from everyway.modelling.numbering import Key
from everyway.support.memory import table_bytes
from everyway.symmetry.census import Counts

_FEWEST_TOKENS = 4  # fewer leave out too few states to pay for starting afresh


class Packed(StateGraph):
    """It reads the system, and never the rules."""

    few_states = 1_000_000

    def __init__(self, game: GamePuzzle, survey: Survey) -> None:
        super().__init__(game, survey)
        system, group, labels = game.system, self.group, dict[object, int]()
        every_fact = range(len(system.facts))
        plain = SimpleNamespace(
            sizes=list(map(len, system.places)),
            needs=[_lists(action.needs) for action in system.actions],
            sets=[sorted(action.sets.values()) for action in system.actions],
            goals=list(map(_lists, system.goals)),
            labels=[
                labels.setdefault(action.declared.label, len(labels))
                for action in (system.actions if system.may_clash else ())
            ],
            followers=system.followers,
            symmetries=[every_fact, *(group.image(n, every_fact) for n in range(1, len(group)))],
            rotations=group.rotations,
            estimates=(estimates := _estimates(game) if survey.shortest and survey.pruning else []),
        )
        options = {"shortest": survey.shortest, "reduces": survey.pruning, "paths": survey.paths}
        options["graded"] = game.lengths.is_graded
        memory = table_bytes(survey.memory_mb)
        self._new_graph = partial(Graph, plain, game.start, options, memory, survey.poll)
        self.at_least = sum(estimates[fact] for fact in game.start) if estimates else 0
        self._graph, self._rise, self._last_size = self._new_graph(self.at_least), 0, 0

    def grow(self, most_moves: int | None) -> bool:
        if super().grow(most_moves):
            return True
        if not (self.is_exhausted and self._graph.next_bound):
            return False
        self.at_least, self.is_exhausted = self._graph.next_bound, False
        if most_moves is not None and self.at_least > most_moves:
            return False
        # Unless the states double from try to try, the bound rises faster, so that few are wasted.
        self._rise = self._rise if self.states >= 2 * self._last_size else 2 * self._rise + 1
        self._last_size, self.depth = self.states, 0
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
    """For each fact, its part of the moves that a state needs at least; or none."""
    system = game.system
    if game.chain > 1 or len(system.goals) != 1 or len(system.goals[0]) < _FEWEST_TOKENS:
        return []
    distances, estimates = (
        detours(system, game.start, game.tokens()).distances,
        [0] * len(system.facts),
    )
    for fact, distance in (pair for own in distances for pair in own.items()):
        estimates[fact] += distance
    return estimates if len(distances) >= _FEWEST_TOKENS else []


def _lists(needs: Allowed) -> list[tuple[int, ...]]:
    return list(needs.values())
