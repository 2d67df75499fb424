"""Hands a game's system to the compiled search."""

from types import SimpleNamespace

from everyway.backends.engine import MEMORY_SHARE
from everyway.backends.native.states._states import Graph
from everyway.backends.states import Distances, StateGraph, Survey
from everyway.families.game import GamePuzzle
from everyway.modelling.games.game import clash
from everyway.modelling.games.system import Allowed
from everyway.modelling.numbering import Key
from everyway.symmetry.census import Counts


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
        )
        options = {"shortest": survey.shortest, "reduces": survey.pruning, "paths": survey.paths}
        options["graded"] = game.lengths.is_graded
        memory = round(survey.memory_mb * 10**6 * MEMORY_SHARE)
        self._graph = Graph(plain, game.start, options, memory, survey.poll)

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


def _lists(needs: Allowed) -> list[tuple[int, ...]]:
    return list(needs.values())
