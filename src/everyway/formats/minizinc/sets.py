"""The set variables of FlatZinc, each as a condition for every number that it may contain."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

from everyway.modelling.expressions import Condition, Literal
from everyway.modelling.formula import Formula
from everyway.modelling.functions import element
from everyway.modelling.terms import FALSE


def any_of(model: Formula, conditions: Iterable[Condition]) -> Condition:
    return reduce(operator.or_, conditions, Literal(FALSE, model))


def all_of(model: Formula, conditions: Iterable[Condition]) -> Condition:
    return reduce(operator.and_, conditions, ~Literal(FALSE, model))


class SetVariable:
    """A set of numbers. `members` has the condition for each possible one to be in the set."""

    def __init__(self, model: Formula, members: dict[int, Condition]) -> None:
        self.model = model
        self.members = members

    def __repr__(self) -> str:
        return "a set"

    def has(self, number: int) -> Condition:
        return self.members.get(number, Literal(FALSE, self.model))

    def includes(self, x: Any) -> Condition:
        """Returns the condition that the value of an expression is in the set."""
        return any_of(self.model, ((x == n) & is_in for n, is_in in self.members.items()))

    def _pairs(self, other: "SetVariable") -> dict[int, tuple[Condition, Condition]]:
        """Returns for each number, in rising order, whether it is in this set and in the other."""
        return {n: (self.has(n), other.has(n)) for n in sorted({*self.members, *other.members})}

    def joined(self, other: "SetVariable", join: Callable[[Any, Any], Any]) -> "SetVariable":
        """Returns the set of the numbers for whose two conditions `join` is true."""
        return SetVariable(self.model, {n: join(*pair) for n, pair in self._pairs(other).items()})

    def is_subset(self, other: "SetVariable") -> Condition:
        return all_of(self.model, (~a | b for a, b in self._pairs(other).values()))

    def equals(self, other: "SetVariable") -> Condition:
        return all_of(self.model, (a == b for a, b in self._pairs(other).values()))

    def precedes(self, other: "SetVariable") -> Condition:
        """Returns the condition that its sorted list is less than that of the other."""
        # These three speak of the numbers above the current one, so the loop goes downwards.
        is_less = this_goes_on = other_goes_on = any_of(self.model, [])
        for a, b in reversed(self._pairs(other).values()):
            is_less = ((a == b) & is_less) | (a & ~b & other_goes_on) | (~a & b & ~this_goes_on)
            this_goes_on, other_goes_on = this_goes_on | a, other_goes_on | b
            is_less, this_goes_on, other_goes_on = (
                Literal(x.literal(self.model), self.model)
                for x in (is_less, this_goes_on, other_goes_on)
            )
        return is_less


def set_at(model: Formula, sets: Sequence[SetVariable], index: Any) -> SetVariable:
    """Returns the set at an index that counts from 0. It adds that the index is in range."""
    index.among(range(len(sets))).require(model)
    numbers = sorted({number for candidate in sets for number in candidate.members})
    return SetVariable(model, {n: element([s.has(n) for s in sets], index) == 1 for n in numbers})
