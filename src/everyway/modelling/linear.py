"""The linear constraint, which a comparison of sums becomes, and the algebra of sums."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import gcd
from operator import neg

from everyway.modelling.constraints import Assignment, Compound, Gates, Renaming
from everyway.modelling.terms import FALSE, TRUE, Domain, DomainKey, Term, bounds, narrow_terms
from everyway.support import limits
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError

Bounds = dict[Hashable, tuple[int, int]]  # the least and the greatest value of each unknown
Inequality = tuple[Mapping[Hashable, int], int, int]  # a weight for each unknown, low and high

# Narrowing must stop somewhere, because x < y < x would take a round for each value.
_MOST_NARROWING_ROUNDS = 20
#: clasp adds up the weights of a sum in 32 bits, so they must stay below this.
MOST_WEIGHT = 2**30


@dataclass
class Linear(Compound):
    """The rule that `truth` is true exactly if the sum of the terms is from `low` to `high`."""

    terms: tuple[Term, ...]
    low: int
    high: int
    truth: int = TRUE

    noun = "a sum"

    def holds(self, assignment: Assignment) -> bool:
        inside = self.low <= sum(map(assignment.value, self.terms)) <= self.high
        return inside == assignment.is_true(self.truth)

    def renamed(self, renaming: Renaming) -> "Linear":
        return Linear(renaming.terms(self.terms), self.low, self.high, renaming.literal(self.truth))

    def decompose(self, gates: Gates) -> None:
        if self.truth == TRUE and (literals := self.counted()):
            least, _ = bounds(self.terms)
            gates.count(literals, self.low - least, self.high - least)
        elif self.wide_terms():
            gates.require(
                DigitSum(tuple(narrow_terms(self.terms)), self.low, self.high, self.truth)
            )
        else:
            from everyway.modelling.arithmetic import encode_sum  # Late, to keep start-up quick.

            encode_sum(gates, self.terms, self.low, self.high, self.truth)

    def clauses_for_digits(self) -> int:
        """A sum of moderately wide integers is left out, since it is cheap for every consumer."""
        is_cheap = all(len(term.domain.values) <= limits.DOMAIN for term in self.terms)
        return 0 if is_cheap else super().clauses_for_digits()

    def simplified(self) -> "Linear | int":
        linear = in_lowest_terms(self.terms, self.low, self.high)
        if isinstance(linear, bool):
            return self.truth if linear else -self.truth
        return type(self)(linear.terms, linear.low, linear.high, self.truth)

    @classmethod
    def forced_literals(cls, compounds: Sequence["Linear"]) -> set[int]:
        """Rules out the values of integers that the bounds of the required sums do not allow."""
        required = [linear.simplified() for linear in compounds if linear.truth == TRUE]
        sums = [linear for linear in required if isinstance(linear, Linear)]
        domains = {term.domain.key: term.domain for linear in sums for term in linear.terms}
        ranges: Bounds = {key: (values[0], values[-1]) for key, (values, _) in domains.items()}
        inequalities: list[Inequality] = [
            ({term.domain.key: term.weight for term in linear.terms}, linear.low, linear.high)
            for linear in sums
        ]
        if not narrow(ranges, inequalities):
            return {FALSE}
        forced: set[int] = set()
        for key, domain in domains.items():
            if isinstance(domain, Domain):
                least, most = ranges[key]
                forced.update(map(neg, domain.literals[: bisect_left(domain.values, least)]))
                forced.update(map(neg, domain.literals[bisect_right(domain.values, most) :]))
        return forced

    def spread(self) -> int:
        """Returns the difference between the greatest and the least value of the sum."""
        least, most = bounds(self.terms)
        return most - least

    def with_truth(self, truth: int) -> "Linear":
        return Linear(self.terms, self.low, self.high, truth)

    def weighted(self) -> tuple[list[tuple[int, int]], int, int]:
        """Returns the comparison as literals with positive weights, and bounds on their total."""
        terms = narrow_terms(self.terms)
        least, _ = bounds(terms)
        weights = [(x, value - t.bounds[0]) for t in terms for value, x in t.choices()[1:]]
        return weights, self.low - least, self.high - least

    def counted(self) -> list[int] | None:
        """Returns the literals that the sum counts, or None unless it has only unweighted Booleans.

        The sum is its least value plus the number of those literals that are true.
        """
        if all(term.domain.is_boolean and abs(term.weight) == 1 for term in self.terms):
            return [term.domain.literals[1] * term.weight for term in self.terms]
        return None


class DigitSum(Linear):
    """A sum of narrow terms, some of which are binary digits. Only decompositions make one."""

    def is_standard(self) -> bool:
        return self.spread() < MOST_WEIGHT

    def decompose(self, gates: Gates) -> None:
        from everyway.modelling.arithmetic import encode_sum

        encode_sum(gates, self.terms, self.low, self.high, self.truth, in_binary=True)


def in_lowest_terms(terms: Iterable[Term], low: int | None, high: int | None) -> Linear | bool:
    """Returns the comparison with no offsets or common factor, or a bool if its bounds decide it.

    A bound of None is no bound.
    """
    merged, offset = like_terms_added(terms)
    return _reduced(merged, offset, _extent(merged), low, high)


def checked_comparison(terms: Iterable[Term], low: int | None, high: int | None) -> Linear | bool:
    """Does what `in_lowest_terms` does, and raises InputError if the sum could overflow."""
    merged, offset = like_terms_added(terms)
    extent = _extent(merged)
    require_small(extent[2], "the terms of a sum")
    return _reduced(merged, offset, extent, low, high)


def _extent(merged: Iterable[Term]) -> tuple[int, int, int, int]:
    """Returns the bounds of a sum with no offsets, its terms' total size, and the weights' gcd."""
    least = most = size = unit = 0
    for (values, _), weight, _ in merged:
        low, high = weight * values[0], weight * values[-1]
        if weight < 0:
            low, high = high, low
        least += low
        most += high
        size += high if high > -low else -low
        unit = gcd(unit, weight)
    return least, most, size, unit or 1


def _reduced(
    merged: list[Term], offset: int, extent: Sequence[int], low: int | None, high: int | None
) -> Linear | bool:
    least, most, _, unit = extent
    low = least if low is None else max(low - offset, least)
    high = most if high is None else min(high - offset, most)
    if low == least and high == most:
        return True
    if _divided_up(low, unit) > high // unit:
        return False
    if merged[0].weight < 0 and all(term.weight < 0 for term in merged):
        unit = -unit
        low, high = high, low
    if unit == 1:
        return Linear(tuple(merged), low, high)
    lowest = tuple(Term(term.domain, term.weight // unit) for term in merged)
    return Linear(lowest, _divided_up(low, unit), high // unit)


def collected(terms: Iterable[Term]) -> tuple[list[Term], int]:
    """Does what `like_terms_added` does, and raises InputError if the sum could overflow."""
    merged, total = like_terms_added(terms)
    require_small(_extent(merged)[2], "the terms of a sum")
    return merged, total


def like_terms_added(terms: Iterable[Term]) -> tuple[list[Term], int]:
    """Returns the sum as one term for each integer that can vary, and the constant that is left."""
    by_key: dict[DomainKey, Term] = {}
    total = 0
    for term in terms:
        domain, weight, offset = term
        total += offset
        if len(domain.values) == 1:
            total += weight * domain.values[0]
        elif before := by_key.get(key := domain.key):
            by_key[key] = Term(domain, weight + before.weight)
        else:
            by_key[key] = Term(domain, weight) if offset else term
    return [term for term in by_key.values() if term.weight], total


def require_small(size: int, what: str) -> None:
    """Refuses a number that could overflow in a solver."""
    if size > limits.SUM:
        raise InputError(
            f"{what} can reach a size of over {limits.SUM:,}, which is the limit on every back "
            "end; give the integers smaller ranges"
        )


def narrow(ranges: Bounds, inequalities: Sequence[Inequality]) -> bool:
    """Tightens the ranges in place by bounds propagation. Returns False if one becomes empty."""
    for _ in range(_MOST_NARROWING_ROUNDS):
        before = dict(ranges)
        for weights, low, high in inequalities:
            ends = {x: sorted(weight * end for end in ranges[x]) for x, weight in weights.items()}
            least = sum(first for first, _ in ends.values())
            most = sum(last for _, last in ends.values())
            for x, weight in weights.items():
                # This term must make up the difference when all others are at their extremes.
                room = low - most + ends[x][1], high - least + ends[x][0]
                first, last = room if weight > 0 else room[::-1]
                first = max(ranges[x][0], _divided_up(first, weight))
                last = min(ranges[x][1], last // weight)
                if first > last:
                    return False
                ranges[x] = first, last
        check_cancelled()
        if ranges == before:
            break
    return True


def _divided_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)
