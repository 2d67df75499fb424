"""Tells which sums are constant because they are combinations of a problem's equations.

If `a + b == 5` and `b + c == 7`, then `a - c` is always -2. A SAT solver needs long to see that.
"""

from collections import defaultdict
from collections.abc import Iterable
from math import gcd

from everyway.modelling.linear import Linear
from everyway.modelling.problem import Problem
from everyway.modelling.terms import TRUE, Term, indicator
from everyway.support.cancelling import check_cancelled

Vector = dict[int, int]  # a weight for each variable, and at 0 a constant; none of them is 0


class Equations:
    """The equations of a problem, brought into echelon form by Gaussian elimination."""

    def __init__(self, problem: Problem) -> None:
        self._rows: dict[int, Vector] = {}  # each by its highest variable
        for literals, low, high in problem.constraints:
            if low == high:
                self._add(map(indicator, literals), low)
        for linear in problem.compounds:
            if isinstance(linear, Linear) and linear.truth == TRUE and linear.low == linear.high:
                self._add(linear.terms, linear.low)

    def imply(self, terms: Iterable[Term], value: int) -> bool:
        """Returns whether it follows from the equations that the sum has this value."""
        return not self._reduced(_vector(terms, value))

    def _add(self, terms: Iterable[Term], value: int) -> None:
        if row := self._reduced(_vector(terms, value)):
            self._rows[max(row)] = row

    def _reduced(self, vector: Vector) -> Vector:
        """Subtracts multiples of the rows, until no row has the vector's highest variable."""
        while vector and (row := self._rows.get(highest := max(vector))):
            check_cancelled()
            ours, theirs = row[highest], vector[highest]
            vector = {v: ours * vector.get(v, 0) - theirs * row.get(v, 0) for v in vector | row}
            unit = gcd(*vector.values())
            vector = {v: weight // unit for v, weight in vector.items() if weight}
        return vector


def _vector(terms: Iterable[Term], value: int) -> Vector:
    """Returns the sum minus the value, given that each narrow integer has just one value."""
    weights, needed, _ = Linear(tuple(terms), value, value).weighted()
    vector = defaultdict(int, {0: -needed})
    for literal, weight in weights:
        vector[abs(literal)] += weight if literal > 0 else -weight
        vector[0] += 0 if literal > 0 else weight
    return {variable: weight for variable, weight in vector.items() if weight}
