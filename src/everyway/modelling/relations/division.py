"""The constraint that the operators `//` and `%` make."""

from dataclasses import dataclass

from everyway.modelling.constraints import CLAUSES_PER_ADDER, Assignment, Gates
from everyway.modelling.encoding import is_at_most, is_between, new_integer, require_between
from everyway.modelling.relations.product import Product
from everyway.modelling.relations.relation import Relation, add_cases, are_few_cases
from everyway.modelling.terms import FALSE


@dataclass
class Division(Relation):
    """The rule that `divmod(dividend, divisor)` is `(quotient, remainder)`, for those four terms.

    As in Python, the quotient is rounded down, so the remainder has the sign of the divisor.
    """

    noun = "a division"

    def holds(self, assignment: Assignment) -> bool:
        dividend, divisor, quotient, remainder = self.values(assignment)
        return divisor != 0 and divmod(dividend, divisor) == (quotient, remainder)

    def is_standard(self) -> bool:
        """Solvers round towards zero, which is the same only if no number is negative."""
        dividend, divisor, _, _ = self.terms
        return dividend.bounds[0] >= 0 and divisor.bounds[0] > 0

    def decompose(self, gates: Gates) -> None:
        """Adds that `dividend == quotient * divisor + remainder`, with a small enough remainder."""
        dividend, divisor, quotient, remainder = self.terms
        if Product not in gates.whole and are_few_cases([dividend, divisor]):
            add_cases(gates, [dividend, divisor], self._results)
            return
        if divisor.is_constant:
            multiple = quotient.times(divisor.bounds[0])
        else:
            (low, high), (least, most) = dividend.bounds, remainder.bounds
            multiple = new_integer(gates, low - most, high - least)
            gates.require(Product((quotient, divisor, multiple)))
        require_between(gates, [multiple, remainder, dividend.times(-1)], 0, 0)
        is_positive = is_between(gates, [divisor], 1, None)
        gates.clause(-is_positive, is_between(gates, [remainder], 0, None))
        gates.clause(is_positive, is_between(gates, [remainder], None, 0))
        if is_positive != FALSE:
            gates.clause(-is_positive, is_at_most(gates, remainder, divisor, 1))
        if -is_positive != FALSE:
            gates.clause(is_positive, is_at_most(gates, divisor, remainder, 1))

    def _results(self, dividend: int, divisor: int) -> list[int]:
        """Returns the literals that must be true if the first two terms have these values."""
        if not divisor:
            return [FALSE]
        _, _, quotient, remainder = self.terms
        times, left = divmod(dividend, divisor)
        return quotient.literals_for(times) + remainder.literals_for(left)

    def clauses_for_digits(self) -> int:
        _, divisor, quotient, _ = (len(term.domain.values).bit_length() for term in self.terms)
        return super().clauses_for_digits() + CLAUSES_PER_ADDER * divisor * quotient
