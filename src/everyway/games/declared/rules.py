"""The rules of a game, read straight from what its author declared.

They share no code with the system from which the model and the compiled search are made.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from everyway.games.game import Declaration, Needs, Place, Value, clash
from everyway.modelling.rules import Fact, Move, Rules
from everyway.support.cancelling import cancellable
from everyway.support.errors import brief

Values = tuple[Value, ...]  # a state: the value of each place

# The legal moves of this many states are cached, because solutions share most of their states. The
# limit bounds the memory.
_CACHED_STATES = 10_000


class _Conditions:
    """A list of conditions, indexed so that a state has to be tested against only a few.

    Each condition is filed under the place for which it allows the fewest values.
    """

    def __init__(self, places: Mapping[Place, int], conditions: Iterable[Needs]) -> None:
        self._needs = [[(places[p], values) for p, values in needs.items()] for needs in conditions]
        self._always = [number for number, needs in enumerate(self._needs) if not needs]
        self._index = defaultdict[tuple[int, Value], list[int]](list)
        for number, needs in enumerate(cancellable(self._needs)):
            place, values = min(needs, key=lambda need: len(need[1]), default=(0, ()))
            for value in values:
                self._index[place, value].append(number)

    def met(self, state: Values) -> list[int]:
        """Returns the numbers of the conditions that the state meets, in order."""
        likely = chain(self._always, *filter(None, map(self._index.get, enumerate(state))))
        return sorted(n for n in likely if all(state[p] in values for p, values in self._needs[n]))


class DeclaredRules(Rules):
    """The rules of a declared game. A state is a tuple of values, and a move is its label."""

    solutions_recur = False

    def __init__(
        self, start: Mapping[Place, Value], moves: Sequence[Declaration], goals: Iterable[Needs]
    ) -> None:
        self.start = tuple(start.values())
        self._places = {place: number for number, place in enumerate(start)}
        self._declared = moves
        self._needs = _Conditions(self._places, (move.needs for move in moves))
        self._goals = _Conditions(self._places, goals)
        self._successors = lru_cache(_CACHED_STATES)(self._find_successors)

    def _find_successors(self, state: Values) -> dict[Hashable, tuple[Values, int]]:
        """The state after each legal move, and the move's cost."""
        legal: dict[Hashable, Declaration] = {}
        for move in map(self._declared.__getitem__, self._needs.met(state)):
            if (first := legal.setdefault(move.label, move)) is not move:
                raise clash(first, move)
        return {label: (self._changed(state, move), move.cost) for label, move in legal.items()}

    def _changed(self, state: Values, move: Declaration) -> Values:
        values = list(state)
        for place, value in move.sets.items():
            values[self._places[place]] = value
        for target, source in move.copies.items():
            values[self._places[target]] = state[self._places[source]]
        return tuple(values)

    def moves(self, state: Values) -> Iterable[Move]:
        return self._successors(state).keys()

    def after(self, state: Values, move: Move) -> Values:
        return self._successors(state)[move][0]

    def cost(self, state: Values, move: Move) -> int:
        return self._successors(state)[move][1]

    def solved(self, state: Values) -> bool:
        return bool(self._goals.met(state))

    def facts(self, state: Values) -> tuple[Fact, ...]:
        return tuple(zip(self._places, state, strict=True))

    def objection(self, state: Values, move: Move) -> str | None:
        if move in self._successors(state):
            return None
        now = dict(zip(self._places, state, strict=True))
        unmet = [
            [place for place, values in declared.needs.items() if now[place] not in values]
            for declared in self._declared
            if declared.label == move
        ]
        if not unmet:
            return "there is no such move"
        place = min(unmet, key=len)[0]
        which = "it" if len(unmet) == 1 else f"even the nearest of its {len(unmet)} declarations"
        return f"{which} needs {brief(place)} to be other than {brief(now[place])}"
