"""`Game`, with which a user declares places that have values, moves that change them, and goals.

    game = Game({"lamp": "off"}, find="shortest")
    game.move("press", needs={"lamp": "off"}, sets={"lamp": "on"})
    game.goal({"lamp": "on"})                                   # 1 solution, of 1 move

A `Game` only stores the declarations, after checking their form.
"""

import sys
from collections.abc import Hashable, Iterator, Mapping, Set
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple

from everyway.support import limits
from everyway.support.cancelling import cancellable, check_cancelled
from everyway.support.errors import InputError, brief, errors_at, unknown

Place = Hashable
Value = Hashable
Needs = Mapping[Place, Set[Value]]  # the values that each of some places may have

FINDS = ("finals", "shortest")
_NOTHING: Mapping[Any, Any] = {}


class Declaration(NamedTuple):
    """One way to make the move with this label: what it needs, sets, copies and costs.

    A goal is stored as a declaration that has no label and sets nothing.
    """

    label: Hashable
    needs: Needs
    sets: Mapping[Place, Value]
    line: int = 0  # where it was declared in the user's file
    #: If given, this is a step from the first name to the second, and one move is any chain of such
    #: steps. Sliding blocks use it to take a piece round corners.
    link: tuple[Hashable, Hashable] | None = None
    copies: Mapping[Place, Place] = _NOTHING  # the source of each target
    cost: int = 1

    @property
    def effect(self) -> str:
        """What it does, in words for a message."""
        copied = f"copies {brief(dict(self.copies))}"
        if self.copies and not self.sets:
            return copied
        return f"sets {brief(dict(self.sets))}" + (f" and {copied}" if self.copies else "")


class _CompactDeclaration(NamedTuple):
    """A declaration whose needs are two parallel tuples, `places` and `choices`.

    They take less memory than a dict, so that an oversized game is cheap to refuse.
    """

    label: Hashable
    places: tuple[Place, ...]
    choices: tuple[Set[Value], ...]
    sets: Mapping[Place, Value]
    line: int
    copies: Mapping[Place, Place]
    cost: int

    def declaration(self) -> Declaration:
        needs = dict(zip(self.places, self.choices, strict=True))
        return Declaration(self.label, needs, self.sets, self.line, None, self.copies, self.cost)


class _Singletons(dict[Value, Set[Value]]):
    """A cache of the set `{value}` for each value, which all needs for that value share."""

    def __missing__(self, value: Value) -> Set[Value]:
        return self.setdefault(value, frozenset([_value(None, value)]))


class Game:
    """A puzzle of moves, declared by its start, its moves and its goals.

    `start` gives each place its first value. With `find="finals"`, a solution is a goal state that
    can be reached. With `find="shortest"`, it is a cheapest play that reaches a goal, which is a
    shortest one unless moves have costs. `most_moves` limits the number of moves in a play.
    """

    #: The class of the puzzle that `Custom` makes of a game.
    puzzle_class: ClassVar[str] = "everyway.games.declared.puzzle.DeclaredGame"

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
        with errors_at("the start"):
            self.start = {where: _value(where, value) for where, value in start.items()}
        self.find = find
        self.most_moves = bound_on_moves(most_moves)
        self._moves: list[_CompactDeclaration] = []
        self._goals: list[_CompactDeclaration] = []
        # Looking a place up here lets all declarations share one object for it.
        self._places_by_name: dict[Place, Place] = {where: where for where in self.start}
        self._singletons = _Singletons()
        self._facts = set(self.start.items())
        self._size = 0  # the number of values in all needs, sets and copies

    def move(
        self,
        label: Hashable,
        needs: Mapping[Any, Any] = _NOTHING,
        sets: Mapping[Any, Any] = _NOTHING,
        copies: Mapping[Any, Any] = _NOTHING,
        cost: int = 1,
    ) -> None:
        """Declares a move, which gives the places in `sets` their new values.

        It is legal if each place in `needs` has the value given there, or one of a `set` of values.
        `copies` maps each target place to a source, whose value before the move it gets.
        """
        if not _is_hashable(label):
            raise InputError(f"a move's label must be hashable, as text is, not {brief(label)}")
        try:
            self._moves.append(self._checked(label, needs, sets, copies, _cost(cost)))
        except InputError as error:
            raise InputError(f"the move {brief(label)}: {error}") from None

    def goal(self, needs: Mapping[Any, Any]) -> None:
        """Declares that any state which meets `needs` is a goal. A game may have several goals."""
        with errors_at("the goal"):
            self._goals.append(self._checked(None, needs, _NOTHING, _NOTHING, 1))

    def declared(self) -> tuple[list[Declaration], list[Declaration]]:
        """The moves and the goals so far."""
        moves = [move.declaration() for move in cancellable(self._moves)]
        return moves, [goal.declaration() for goal in cancellable(self._goals)]

    def _checked(
        self, label: Hashable, needs: Any, sets: Any, copies: Any, cost: int
    ) -> _CompactDeclaration:
        """Checks a move or a goal and the limits on size, and returns it in compact form."""
        limits.require(len(self._moves) + len(self._goals) + 1, limits.MOVES, "declarations")
        check_cancelled()
        places = self._places(needs, "needs")
        try:
            choices = tuple(map(self._singletons.__getitem__, needs.values()))
            self._size += len(choices)
        except (TypeError, InputError):  # Some need is a set, or is no value at all.
            choices = tuple(map(_choice, places, needs.values()))
            self._size += sum(map(len, choices))
        changed = self._places(sets, "sets")
        new = dict(zip(changed, map(_value, changed, sets.values()), strict=True))
        self._facts.update(new.items())
        copied = self._copies(copies, new)
        self._size += len(new) + len(copied)
        limits.require(self._size, limits.LITERALS, "values in the game's needs, sets and copies")
        limits.require(len(self._facts), limits.VARIABLES, "values of all places")
        # The frame two levels up is the user's call of `move` or `goal`.
        line = sys._getframe(2).f_lineno
        return _CompactDeclaration(label, places, choices, new, line, copied, cost)

    def _copies(self, given: object, sets: Mapping[Place, Value]) -> Mapping[Place, Place]:
        """Checks the copies of a move that also has these sets, and returns them."""
        if not isinstance(given, Mapping):
            raise InputError(f"`copies` is a dict from targets to sources, not {brief(given)}")
        if not given:
            return _NOTHING
        with errors_at("copies"):
            copies = {self._place(target): self._place(source) for target, source in given.items()}
        if both := [target for target in copies if target in sets]:
            raise InputError(f"{brief(both[0])} is both set and copied to; leave it out of one")
        return copies

    def _places(self, given: object, what: str) -> tuple[Place, ...]:
        """The keys of a dict, which must all be places."""
        if not isinstance(given, Mapping):
            raise InputError(f"`{what}` is a dict from places to values, not {brief(given)}")
        try:
            return tuple(map(self._places_by_name.__getitem__, given))
        except KeyError:
            return tuple(map(self._place, given))

    def _place(self, where: Place) -> Place:
        if _is_hashable(where) and where in self._places_by_name:
            return self._places_by_name[where]
        names = [name for name in self.start if isinstance(name, str)]
        if isinstance(where, str) and len(names) == len(self.start):
            raise unknown("place", where, names)
        example = brief(next(iter(self.start)))
        raise InputError(f"unknown place {brief(where)}; one in the start is {example}")


def bound_on_moves(most_moves: object) -> int | None:
    """Returns `most_moves` as an int, or None for no bound. Raises InputError if it is invalid."""
    if most_moves is None:
        return None
    if not isinstance(most_moves, Integral) or isinstance(most_moves, bool) or int(most_moves) < 0:
        raise InputError(f"most_moves must be a whole number from 0 up, not {brief(most_moves)}")
    return int(most_moves)


def _cost(cost: Any) -> int:
    """Returns the cost as an int, or raises InputError if it is invalid. 2.0 is taken as 2."""
    is_number: bool = isinstance(cost, Real) and not isinstance(cost, bool)
    is_in_range = is_number and 0 <= cost <= limits.COST
    if is_in_range and cost == int(cost):
        return int(cost)
    advice = "; multiply all costs by one number to make them whole" if is_in_range else ""
    wanted = f"a whole number from 0 to {limits.COST:,}"
    raise InputError(f"its cost must be {wanted}, not {brief(cost)}{advice}")


def clash(first: Declaration, second: Declaration) -> InputError:
    """Returns the error for two declarations of one label that are legal in the same state."""
    lines = " and ".join(map(str, dict.fromkeys([first.line, second.line])))
    return InputError(
        f"line{'s' if first.line != second.line else ''} {lines}: two declarations of the move "
        f"{brief(first.label)} are legal together: one {first.effect}, and the "
        f"other {second.effect}; give them two labels, or needs that exclude each other"
    )


def _choice(where: Place, need: object) -> Set[Value]:
    """The values that a need allows."""
    return frozenset(_value(where, value) for value in (need if isinstance(need, set) else [need]))


def _value(where: Place, value: object) -> Value:
    """Returns the value, or raises InputError if no place could hold a value of its type."""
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
    """Whether `hash` accepts the value. `isinstance` would pass a tuple that holds a list."""
    try:
        hash(value)
    except TypeError:
        return False
    return True
