"""Converts shown variables to labels and back, because a puzzle's rules know only the labels."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import Any

from everyway.modelling.terms import Digits
from everyway.support.errors import CheckFailed, brief

Key = tuple[int, ...]  # a solution, as its true shown variables in rising order


@dataclass(frozen=True)
class Digit:
    """The label of the digit of a wide integer that stands for 2 to the power `place`."""

    integer: Hashable  # the integer's label
    values: range
    place: int

    def __repr__(self) -> str:
        return f"<binary digit {self.place} of {self.integer!r} less {self.values[0]}>"


class Numbering:
    """A two-way map between facts and shown variables. `name` is the puzzle's, for messages.

    A fact is the label of a true variable. But a wide integer has the one fact `(label, value)`,
    which stands for all of its digits.
    """

    def __init__(self, name: str, numbers: Mapping[Hashable, int]) -> None:
        self._name = name
        self.numbers = numbers
        self._facts = {number: fact for fact, number in numbers.items()}
        # Whether the shown variables are 1 to n. The key is then a prefix of the true variables.
        self._shown_first = max(self._facts, default=0) == len(self._facts)
        #: The wide integers by their labels.
        self.wide: dict[Hashable, Digits] = {}
        if Digit in map(type, numbers):
            for label, number in numbers.items():  # An integer's highest digit comes first.
                if isinstance(label, Digit):
                    _, before = self.wide.get(label.integer, ((), ()))
                    self.wide[label.integer] = Digits(label.values, (*before, number))

    def is_wide(self, fact: Any) -> bool:
        """Returns whether the fact is a value of a wide integer."""
        is_pair = isinstance(fact, tuple) and len(fact) == 2 and type(fact[1]) is int
        return is_pair and fact[0] in self.wide and fact[1] in self.wide[fact[0]].values

    def _literals(self, fact: Any) -> list[int]:
        """Returns literals that are all true exactly if the fact is."""
        if self.is_wide(fact):
            return self.wide[fact[0]].literals_for(fact[1])
        return [self.numbers[fact]]

    def possible_facts(self, most_values: int) -> Iterator[Hashable]:
        """Yields every fact in order, but none of a wide integer with more values than this."""
        for label in self.numbers:
            if not isinstance(label, Digit):
                yield label
            elif label.place == 0 and len(label.values) <= most_values:
                yield from ((label.integer, value) for value in label.values)

    def key(self, true: tuple[int, ...]) -> Key:
        """Returns the shown ones among these variables, which must be in rising order."""
        if self._shown_first:
            return true[: bisect_right(true, len(self._facts))]
        return tuple(filter(self._facts.__contains__, true))

    def key_of(self, facts: Iterable[Hashable]) -> Key:
        """Returns the variables that these facts make true, in rising order."""
        try:
            if self.wide:
                return tuple(sorted(x for x in chain(*map(self._literals, facts)) if x > 0))
            return tuple(sorted(map(self.numbers.__getitem__, facts)))
        except KeyError as error:
            raise CheckFailed(
                f"{self._name}: the rules reach {brief(error.args[0])}, which is no shown "
                "variable of the model"
            ) from None

    def facts(self, variables: Iterable[int]) -> tuple[Hashable, ...]:
        """Returns the facts that hold if just these shown variables are true."""
        if not self.wide:
            return tuple(map(self._facts.__getitem__, variables))
        true = {number: self._facts[number] for number in variables}
        facts = [entry for entry in true.items() if type(entry[1]) is not Digit]
        facts += [(x.literals[0], (label, x.value(true))) for label, x in self.wide.items()]
        return tuple(fact for _, fact in sorted(facts, key=itemgetter(0)))
