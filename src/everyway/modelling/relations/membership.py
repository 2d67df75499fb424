"""The constraint that `among` makes."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from everyway.modelling.constraints import Assignment, Compound, Gates, Renaming
from everyway.modelling.encoding import is_between
from everyway.modelling.linear import like_terms_added
from everyway.modelling.relations.relation import add_cases, are_few_cases
from everyway.modelling.terms import TRUE, Term, bounds

Intervals = tuple[tuple[int, int], ...]  # the ends of ranges that rise, and do not touch


@dataclass
class Membership(Compound):
    """The rule that `truth` is true exactly if the sum of the terms is in one of the intervals."""

    terms: tuple[Term, ...]
    intervals: Intervals
    truth: int = TRUE

    noun = "a sum that must be among some values"

    def includes(self, value: int) -> bool:
        position = bisect_right(self.intervals, (value, inf))
        return position > 0 and value <= self.intervals[position - 1][1]

    def holds(self, assignment: Assignment) -> bool:
        total = sum(map(assignment.value, self.terms))
        return self.includes(total) == assignment.is_true(self.truth)

    def renamed(self, renaming: Renaming) -> "Membership":
        return Membership(renaming.terms(self.terms), self.intervals, renaming.literal(self.truth))

    def simplified(self) -> "Membership | int":
        """Returns it with no offsets, and with only the values that the sum's bounds allow."""
        terms, offset = like_terms_added(self.terms)
        least, most = bounds(terms)
        ends = ((max(a - offset, least), min(b - offset, most)) for a, b in self.intervals)
        intervals = tuple((low, high) for low, high in ends if low <= high)
        if intervals in ((), ((least, most),)):
            return self.truth if intervals else -self.truth
        return Membership(tuple(terms), intervals, self.truth)

    def decompose(self, gates: Gates) -> None:
        """Adds a clause for each combination of values if they are few, and else comparisons."""
        if len(self.terms) <= 2 and are_few_cases(self.terms):
            add_cases(gates, self.terms, self._verdict)
            return
        is_inside = gates.any_of(*(is_between(gates, self.terms, *ends) for ends in self.intervals))
        gates.clause(-self.truth, is_inside)
        gates.clause(self.truth, -is_inside)

    def _verdict(self, *values: int) -> list[int]:
        return [self.truth if self.includes(sum(values)) else -self.truth]

    def clauses_for_digits(self) -> int:
        return super().clauses_for_digits() * len(self.intervals)


def intervals_of(values: Iterable[int]) -> Intervals:
    """Returns the runs of consecutive numbers among the values."""
    if isinstance(values, range) and abs(values.step) == 1:  # It may be too long to go through.
        return ((min(values[0], values[-1]), max(values[0], values[-1])),) if values else ()
    runs: list[tuple[int, int]] = []
    for value in sorted(set(values)):
        start = runs.pop()[0] if runs and runs[-1][1] == value - 1 else value
        runs.append((start, value))
    return tuple(runs)
