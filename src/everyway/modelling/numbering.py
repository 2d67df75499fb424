"""Converts shown variables to labels and back, because a puzzle's rules know only the labels."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping

from everyway.support.errors import CheckFailed, brief

Key = tuple[int, ...]  # a solution, as its true shown variables in rising order


class Numbering:
    """A two-way map between labels and shown variables. `name` is the puzzle's, for messages."""

    def __init__(self, name: str, numbers: Mapping[Hashable, int]) -> None:
        self._name = name
        self.numbers = numbers
        self._facts = {number: fact for fact, number in numbers.items()}
        # Whether the shown variables are 1 to n. The key is then a prefix of the true variables.
        self._shown_first = max(self._facts, default=0) == len(self._facts)

    def key(self, true: tuple[int, ...]) -> Key:
        """Returns the shown ones among these variables, which must be in rising order."""
        if self._shown_first:
            return true[: bisect_right(true, len(self._facts))]
        return tuple(filter(self._facts.__contains__, true))

    def key_of(self, facts: Iterable[Hashable]) -> Key:
        """Returns the variables that have these labels, in rising order."""
        try:
            return tuple(sorted(map(self.numbers.__getitem__, facts)))
        except KeyError as error:
            raise CheckFailed(
                f"{self._name}: the rules reach {brief(error.args[0])}, which is no shown "
                "variable of the model"
            ) from None

    def facts(self, variables: Iterable[int]) -> tuple[Hashable, ...]:
        """Returns the labels of these shown variables."""
        return tuple(map(self._facts.__getitem__, variables))
