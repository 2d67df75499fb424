"""The rules of a game, read straight from what its author declared.

They share no code with the system from which the model and the compiled search are made.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from everyway.games.declared.game import Declaration, Needs, Place, Value, clash
from everyway.modelling.rules import Fact, Move, Rules
from everyway.support.cancelling import cancellable
from everyway.support.errors import brief

Values = tuple[Value, ...]  # a state: the value of each place

_KEPT_STATES = 10_000  # whose legal moves are remembered; solutions share most of their states


class _Conditions:
    """Some needs, each listed under its narrowest place so that a state is held against few."""

    def __init__(self, places: Mapping[Place, int], every: Iterable[Needs]) -> None:
        self._needs = [[(places[p], values) for p, values in own.items()] for own in every]
        self._always = [number for number, needs in enumerate(self._needs) if not needs]
        self._listed = defaultdict[tuple[int, Value], list[int]](list)
        for number, needs in enumerate(cancellable(self._needs)):
            place, values = min(needs, key=lambda need: len(need[1]), default=(0, ()))
            for value in values:
                self._listed[place, value].append(number)

    def met(self, state: Values) -> list[int]:
        """The numbers of those that the state meets, in order."""
        likely = chain(self._always, *filter(None, map(self._listed.get, enumerate(state))))
        return sorted(n for n in likely if all(state[p] in own for p, own in self._needs[n]))


class DeclaredRules(Rules):
    """A move is its label."""

    solutions_recur = False

    def __init__(
        self, start: Mapping[Place, Value], moves: Sequence[Declaration], goals: Iterable[Needs]
    ) -> None:
        self.start = tuple(start.values())
        self._places, self._declared = {place: n for n, place in enumerate(start)}, moves
        self._needs = _Conditions(self._places, (move.needs for move in moves))
        self._goals = _Conditions(self._places, goals)
        self._onward = lru_cache(_KEPT_STATES)(self._find_onward)

    def _find_onward(self, state: Values) -> dict[Hashable, Values]:
        """The state after each legal move."""
        legal: dict[Hashable, Declaration] = {}
        for move in map(self._declared.__getitem__, self._needs.met(state)):
            if (first := legal.setdefault(move.label, move)) is not move:
                raise clash(first, move)
        return {label: self._changed(state, move.sets) for label, move in legal.items()}

    def _changed(self, state: Values, sets: Mapping[Place, Value]) -> Values:
        values = list(state)
        for place, value in sets.items():
            values[self._places[place]] = value
        return tuple(values)

    def moves(self, state: Values) -> Iterable[Move]:
        return self._onward(state).keys()

    def after(self, state: Values, move: Move) -> Values:
        return self._onward(state)[move]

    def solved(self, state: Values) -> bool:
        return bool(self._goals.met(state))

    def facts(self, state: Values) -> tuple[Fact, ...]:
        return tuple(zip(self._places, state, strict=True))

    def objection(self, state: Values, move: Move) -> str | None:
        if move in self._onward(state):
            return None
        now = dict(zip(self._places, state, strict=True))
        unmet = [
            [place for place, values in own.needs.items() if now[place] not in values]
            for own in self._declared
            if own.label == move
        ]
        if not unmet:
            return "there is no such move"
        place = min(unmet, key=len)[0]
        which = "it" if len(unmet) == 1 else f"even the nearest of its {len(unmet)} declarations"
        return f"{which} needs {brief(place)} to be other than {brief(now[place])}"
