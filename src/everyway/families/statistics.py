"""The numbers by which a puzzle's solutions can be counted."""

from typing import NamedTuple, Protocol, runtime_checkable

from everyway.families.puzzle import Puzzle
from everyway.modelling.terms import Term


class Statistic(NamedTuple):
    """A sum over a model's variables that has one value in each solution."""

    name: str
    terms: tuple[Term, ...]
    #: Whether the puzzle's symmetries are known to keep it.
    is_kept: bool = True
    #: Whether the shown variables determine each of its terms, and not only their sum.
    has_determined_terms: bool = True


@runtime_checkable
class HasStatistics(Protocol):
    """A puzzle whose solutions can be counted by a statistic."""

    def for_statistic(self, name: str, encoding: str) -> Puzzle:
        """Returns the puzzle to count by it, and raises InputError if the name is unknown."""

    def statistic(self, name: str, encoding: str) -> Statistic:
        """Returns it, and raises InputError if it is no number that the symmetries allow.

        That may be told only once any optimum is fixed.
        """
