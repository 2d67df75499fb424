"""Counts by the value of a statistic in one pass, by carrying a polynomial through it.

The coefficient of x to the power k is the number of solutions with the k-th value. The polynomial
is held as its value at a power of two that exceeds every coefficient, which is known as Kronecker
substitution. So the counter adds ordinary long numbers, and shifts them where the statistic grows.
Carries from one coefficient into the next do no harm, since only the result must be read back.
"""

from collections.abc import Sequence
from math import gcd

from everyway.modelling.linear import Linear
from everyway.modelling.terms import Term, narrow_terms
from everyway.symmetry.census import Counts
from everyway.symmetry.tally import CountsByValue, Tally

#: Literals with positive weights. A solution counts as 2 to the power of those of its true ones.
Exponent = Sequence[tuple[int, int]]

# A polynomial may have this many bits. Python takes seconds to multiply two such numbers.
_MOST_BITS = 2**24


class Polynomial:
    """The layout of the polynomial for a statistic, given the number of all solutions."""

    def __init__(self, statistic: Sequence[Term], solutions: int) -> None:
        # The powers count from the least sum of the digits, even if a wide integer cannot reach it.
        linear = Linear(tuple(narrow_terms(statistic)), 0, 0)
        weights, minus_least, _ = linear.weighted()
        self._least = -minus_least
        self._step = gcd(*(weight for _, weight in weights)) or 1  # between two values
        self._coefficients = linear.spread() // self._step + 1
        self._bytes = solutions.bit_length() // 8 + 1  # of each coefficient
        self.exponent: Exponent = [(x, 8 * self._bytes * w // self._step) for x, w in weights]
        self.is_too_long = 8 * self._bytes * self._coefficients > _MOST_BITS

    def read(self, counts: Counts) -> CountsByValue:
        """Returns the counts for each value, from a polynomial for each of the three counts."""
        size = self._bytes * self._coefficients
        columns = [count.to_bytes(size, "little") for count in counts]
        tally = Tally[int]()
        for power, start in enumerate(range(0, size, self._bytes)):
            row = [int.from_bytes(data[start : start + self._bytes], "little") for data in columns]
            if row[0]:
                tally.add(self._least + self._step * power, row)
        return CountsByValue.of(tally)
