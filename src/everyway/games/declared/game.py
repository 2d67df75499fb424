"""A game: places that have values, moves that change them, and goals.

    game = Game({"lamp": "off"}, find="shortest")
    game.move("press", needs={"lamp": "off"}, sets={"lamp": "on"})
    game.goal({"lamp": "on"})                                   # 1 solution, of 1 move

It is plain data. The verbs check what an author gives them.
"""

import sys
from collections.abc import Hashable, Iterator, Mapping, Set
from numbers import Integral
from typing import Any, NamedTuple

from everyway.support import limits
from everyway.support.cancelling import cancellable, check_cancelled
from everyway.support.errors import InputError, brief, place, unknown

Place = Hashable
Value = Hashable
Needs = Mapping[Place, Set[Value]]  # the values that each of some places may have

FINDS = ("finals", "shortest")


class Declaration(NamedTuple):
    """One way in which the move of this label can be made. A goal has no label and sets nothing."""

    label: Hashable
    needs: Needs
    sets: Mapping[Place, Value]
    line: int = 0  # of the author's file
    #: With a pair of names, it is a step from one to the other, and a move is any chain of steps.
    link: tuple[Hashable, Hashable] | None = None


class _Written(NamedTuple):
    """A declaration in little memory, so that a game past a limit is cheap to refuse."""

    label: Hashable
    places: tuple[Place, ...]
    choices: tuple[Set[Value], ...]
    sets: Mapping[Place, Value]
    line: int

    def declaration(self) -> Declaration:
        needs = dict(zip(self.places, self.choices, strict=True))
        return Declaration(self.label, needs, self.sets, self.line)


class _Singletons(dict[Value, Set[Value]]):
    """For each value, the choice of just that value, which all needs for it share."""

    def __missing__(self, value: Value) -> Set[Value]:
        return self.setdefault(value, frozenset([_value(None, value)]))


class Game:
    """A solution is a reachable goal state (`finals`), or a shortest play to one (`shortest`)."""

    def __init__(
        self, start: Mapping[Any, Any], *, find: str = "finals", most_moves: int | None = None
    ) -> None:
        if not isinstance(start, Mapping) or not start:
            raise InputError(
                f"the start is a dict from each place to its value, not {brief(start)}"
            )
        if find not in FINDS:
            raise unknown("value of find", find, FINDS)
        limits.require(len(start), limits.PLACES, "places")
        with place("the start"):
            self.start = {where: _value(where, value) for where, value in start.items()}
        self.find, self.most_moves = find, bound_on_moves(most_moves)
        self._moves: list[_Written] = []
        self._goals: list[_Written] = []
        self._places_by_name = {where: where for where in self.start}
        self._only = _Singletons()
        self._facts, self._size = set(self.start.items()), 0

    def move(self, label: Hashable, needs: Mapping[Any, Any], sets: Mapping[Any, Any]) -> None:
        """Legal where each place in `needs` has that value, or one of a `set` of values."""
        if not _is_hashable(label):
            raise InputError(f"a move's label must be hashable, as text is, not {brief(label)}")
        try:
            self._moves.append(self._written(label, needs, sets))
        except InputError as error:
            raise InputError(f"the move {brief(label)}: {error}") from None

    def goal(self, needs: Mapping[Any, Any]) -> None:
        """A state that meets `needs` is a goal. With several calls, any one will do."""
        with place("the goal"):
            self._goals.append(self._written(None, needs, {}))

    def declared(self) -> tuple[list[Declaration], list[Declaration]]:
        """The moves and the goals so far."""
        moves, goals = (cancellable(own) for own in (self._moves, self._goals))
        return [move.declaration() for move in moves], [goal.declaration() for goal in goals]

    def _written(self, label: Hashable, needs: Any, sets: Any) -> _Written:
        """A move or a goal, once it is checked and known to keep the game within its limits."""
        limits.require(len(self._moves) + len(self._goals) + 1, limits.MOVES, "declarations")
        check_cancelled()
        places = self._places(needs, "needs")
        try:
            choices = tuple(map(self._only.__getitem__, needs.values()))
            self._size += len(choices)
        except (TypeError, InputError):  # Some need is a set, or is no value at all.
            choices = tuple(map(_choice, places, needs.values()))
            self._size += sum(map(len, choices))
        changed = self._places(sets, "sets")
        new = dict(zip(changed, map(_value, changed, sets.values()), strict=True))
        self._facts.update(new.items())
        self._size += len(new)
        limits.require(self._size, limits.LITERALS, "values in the game's needs and sets")
        limits.require(len(self._facts), limits.VARIABLES, "values of all places")
        return _Written(label, places, choices, new, sys._getframe(2).f_lineno)

    def _places(self, given: object, what: str) -> tuple[Place, ...]:
        """The keys of a dict, which must all be places."""
        if not isinstance(given, Mapping):
            raise InputError(f"`{what}` is a dict from places to values, not {brief(given)}")
        try:
            return tuple(map(self._places_by_name.__getitem__, given))
        except KeyError as error:
            (where,), names = error.args, [own for own in self.start if isinstance(own, str)]
        if isinstance(where, str) and len(names) == len(self.start):
            raise unknown("place", where, names)
        example = brief(next(iter(self.start)))
        raise InputError(f"unknown place {brief(where)}; one in the start is {example}")


def bound_on_moves(most_moves: object) -> int | None:
    """The value of `most_moves`, once it is checked."""
    if most_moves is None:
        return None
    if not isinstance(most_moves, Integral) or isinstance(most_moves, bool) or int(most_moves) < 0:
        raise InputError(f"most_moves must be a whole number from 0 up, not {brief(most_moves)}")
    return int(most_moves)


def clash(first: Declaration, second: Declaration) -> InputError:
    """The error for two declarations of one label that are legal in a state that a play reaches."""
    lines = " and ".join(map(str, dict.fromkeys([first.line, second.line])))
    return InputError(
        f"line{'s' if first.line != second.line else ''} {lines}: two declarations of the move "
        f"{brief(first.label)} are legal together: one sets {brief(dict(first.sets))}, and the "
        f"other {brief(dict(second.sets))}; give them two labels, or needs that exclude each other"
    )


def _choice(where: Place, need: object) -> Set[Value]:
    """The values that a need allows."""
    return frozenset(_value(where, value) for value in (need if isinstance(need, set) else [need]))


def _value(where: Place, value: object) -> Value:
    """The value, if a place can have it."""
    if type(value) in (int, str):
        return value
    if not _is_hashable(value):
        advice = "use a tuple or a frozenset, or in `needs` a set for a choice of values"
        raise InputError(f"the value {brief(value)} of {brief(where)} is not hashable; {advice}")
    if isinstance(value, range):
        advice = f"in `needs`, a choice of values is written as a set, as in set({value})"
        raise InputError(f"the value of {brief(where)} is a range; {advice}")
    if isinstance(value, Iterator) or (callable(value) and not isinstance(value, type)):
        raise InputError(
            f"the value of {brief(where)} is a function or a generator, which would never be run; "
            "declare a move for each value, or in `needs` give a set of values"
        )
    return value


def _is_hashable(value: object) -> bool:
    """A tuple that holds a list is an instance of Hashable, so only trying tells."""
    try:
        hash(value)
    except TypeError:
        return False
    return True
