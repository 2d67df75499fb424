"""The shown variables by number and by label, which is all that a model and its rules share."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping

from everyway.modelling.rules import Fact
from everyway.support.errors import CheckFailed, brief

Key = tuple[int, ...]  # a solution: its true shown variables, in order


class Numbering:
    """`name` is the puzzle's, for messages."""

    def __init__(self, name: str, numbers: Mapping[Fact, int]) -> None:
        self._name, self.numbers = name, numbers
        self._facts = {number: fact for fact, number in numbers.items()}
        self._shown_first = max(self._facts, default=0) == len(self._facts)

    def key(self, true: tuple[int, ...]) -> Key:
        """The shown ones among these variables, which are in order."""
        if self._shown_first:
            return true[: bisect_right(true, len(self._facts))]
        return tuple(filter(self._facts.__contains__, true))

    def key_of(self, facts: Iterable[Fact]) -> Key:
        """The variables that have these labels."""
        try:
            return tuple(sorted(map(self.numbers.__getitem__, facts)))
        except KeyError as error:
            raise CheckFailed(
                f"{self._name}: the rules reach {brief(error.args[0])}, which is no shown "
                "variable of the model"
            ) from None

    def facts(self, variables: Iterable[int]) -> tuple[Fact, ...]:
        """The labels of these shown variables."""
        return tuple(map(self._facts.__getitem__, variables))
