"""A game: places that have values, moves that change them, and goals.

    game = Game({"lamp": "off"}, find="shortest")
    game.move("press", needs={"lamp": "off"}, sets={"lamp": "on"})
    game.goal({"lamp": "on"})                                   # 1 solution, of 1 move

It is plain data. The verbs check what an author gives them.
"""

import sys
from collections.abc import Hashable, Mapping, Set
from numbers import Integral
from typing import Any, NamedTuple

from everyway.support import limits
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, brief, place, unknown

Place = Hashable
Value = Hashable
Needs = Mapping[Place, Set[Value]]  # the values that each of some places may have

FINDS = ("finals", "shortest")


class Declaration(NamedTuple):
    """One way in which the move of this label can be made."""

    label: Hashable
    needs: Needs
    sets: Mapping[Place, Value]
    line: int = 0  # of the author's file
    #: With a pair of names, it is a step from one to the other, and a move is any chain of steps.
    link: tuple[Hashable, Hashable] | None = None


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
        self.declarations: list[Declaration] = []
        self.goals: list[Needs] = []
        self._size = 0

    def move(self, label: Hashable, needs: Mapping[Any, Any], sets: Mapping[Any, Any]) -> None:
        """Legal where each place in `needs` has that value, or one of a `set` of values."""
        if not _is_hashable(label):
            raise InputError(f"a move's label must be hashable, as text is, not {brief(label)}")
        try:
            needed = self._needs(needs)
            new = {where: _value(where, v) for where, v in self._places(sets, "sets").items()}
        except InputError as error:
            raise InputError(f"the move {brief(label)}: {error}") from None
        self.declarations.append(Declaration(label, needed, new, sys._getframe(1).f_lineno))

    def goal(self, needs: Mapping[Any, Any]) -> None:
        """A state that meets `needs` is a goal. With several calls, any one will do."""
        with place("the goal"):
            self.goals.append(self._needs(needs))

    def _needs(self, given: object) -> Needs:
        limits.require(len(self.declarations) + len(self.goals) + 1, limits.MOVES, "declarations")
        check_cancelled()
        needs = {
            where: frozenset(value if isinstance(value, set) else [_value(where, value)])
            for where, value in self._places(given, "needs").items()
        }
        self._size += sum(map(len, needs.values()))
        limits.require(self._size, limits.LITERALS, "values in the game's needs")
        return needs

    def _places(self, given: object, what: str) -> Mapping[Any, Any]:
        """A dict whose keys are all places."""
        if not isinstance(given, Mapping):
            raise InputError(f"`{what}` is a dict from places to values, not {brief(given)}")
        for where in given:
            if where not in self.start:
                names = [own for own in self.start if isinstance(own, str)]
                if isinstance(where, str) and len(names) == len(self.start):
                    raise unknown("place", where, names)
                example = brief(next(iter(self.start)))
                raise InputError(f"unknown place {brief(where)}; one in the start is {example}")
        return given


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


def _value(where: Place, value: object) -> Value:
    if not _is_hashable(value):
        advice = "use a tuple or a frozenset, or in `needs` a set for a choice of values"
        raise InputError(f"the value {brief(value)} of {brief(where)} is not hashable; {advice}")
    return value


def _is_hashable(value: object) -> bool:
    """A tuple that holds a list is an instance of Hashable, so only trying tells."""
    try:
        hash(value)
    except TypeError:
        return False
    return True
