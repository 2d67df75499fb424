"""The integers of a model as plain data, and the terms of its sums.

A *literal* is a Boolean variable's number, or the negative of that number for its negation. An
integer is told by some literals, so the code that splits a search, applies a symmetry or forbids a
solution needs to know only of Booleans. A *narrow* integer is a `Domain`, with a literal for each
value. A *wide* one is `Digits`, with a literal for each binary digit. CP-SAT gets both as integers.
"""

from bisect import bisect_left
from collections.abc import Container, Iterable
from typing import NamedTuple

#: The constant literals. No model has this many variables, so they differ from all other literals.
TRUE = 1 << 30
FALSE = -TRUE

DomainKey = tuple[int, int, int]


class Domain(NamedTuple):
    """A narrow integer: its values in rising order, and a literal for each. Just one is true."""

    values: tuple[int, ...]
    literals: tuple[int, ...]

    @property
    def key(self) -> DomainKey:
        """A key that is unique within the model, and far quicker to hash than the whole domain."""
        return self.literals[0], self.literals[-1], self.values[0]

    @property
    def is_boolean(self) -> bool:
        """Whether the integer is one variable that counts 0 or 1."""
        return self.literals[0] == -self.literals[-1]

    def literals_for(self, value: int) -> list[int]:
        """Returns literals that are all true exactly if the integer has this value."""
        position = bisect_left(self.values, value)
        return [self.literals[position] if value in self.values[position : position + 1] else FALSE]


class Digits(NamedTuple):
    """A wide integer: its least value plus a binary number, whose highest digit comes first.

    Fixing its first digits leaves a range of values, so that is how a search of it is split.
    """

    values: range
    literals: tuple[int, ...]

    @property
    def key(self) -> DomainKey:
        return self.literals[0], self.literals[-1], self.values[0]

    @property
    def is_boolean(self) -> bool:
        return False

    def places(self) -> list[tuple[int, int]]:
        """Returns each digit's literal with the power of two that it stands for."""
        return [(x, 1 << len(self.literals) - n) for n, x in enumerate(self.literals, 1)]

    def value(self, true: Container[int]) -> int:
        """Returns the integer's value if just these literals of its digits are true."""
        number = 0
        for literal in self.literals:
            number = 2 * number + (literal in true)
        return self.values[0] + number

    def literals_for(self, value: int) -> list[int]:
        """Returns literals that are all true exactly if the integer has this value."""
        if value not in self.values:
            return [FALSE]
        return [x if value - self.values[0] & place else -x for x, place in self.places()]

    def clauses(self) -> list[tuple[int, ...]]:
        """Returns clauses that keep the integer from exceeding its greatest value.

        Where that value has a 0, a digit may be 1 only if an earlier one is below the value's.
        """
        clauses = []
        lowered: list[int] = []
        for literal, place in self.places():
            if len(self.values) - 1 & place:
                lowered.append(-literal)
            else:
                clauses.append((*lowered, -literal))
        return clauses


class Term(NamedTuple):
    """The number `weight * integer + offset`. The weight is never 0."""

    domain: Domain | Digits
    weight: int = 1
    offset: int = 0

    @property
    def bounds(self) -> tuple[int, int]:
        (values, _), weight, offset = self
        first, last = weight * values[0] + offset, weight * values[-1] + offset
        return (first, last) if weight > 0 else (last, first)

    @property
    def is_wide(self) -> bool:
        return type(self.domain) is Digits

    @property
    def is_constant(self) -> bool:
        return len(self.domain.values) == 1

    def times(self, factor: int) -> "Term":
        if not factor:
            return constant(0)
        return Term(self.domain, self.weight * factor, self.offset * factor)

    def all_values(self) -> list[int]:
        """Returns the term's values, in the order of its integer's values."""
        return [self.weight * value + self.offset for value in self.domain.values]

    def literals_for(self, value: int) -> list[int]:
        """Returns literals that are all true exactly if the term has this value."""
        inner, remainder = divmod(value - self.offset, self.weight)
        return [FALSE] if remainder else self.domain.literals_for(inner)

    def choices(self) -> list[tuple[int, int]]:
        """Returns a narrow term's values in rising order, each with its literal."""
        assert not self.is_wide
        (values, literals), weight, offset = self
        pairs = [(weight * v + offset, x) for v, x in zip(values, literals, strict=True)]
        return pairs if weight > 0 else pairs[::-1]


def indicator(literal: int, weight: int = 1) -> Term:
    """Returns the term that is `weight` if the literal is true, and 0 if it is false."""
    if abs(literal) == TRUE:
        return constant(weight if literal == TRUE else 0)
    domain = Domain((0, 1), (-abs(literal), abs(literal)))
    return Term(domain, weight) if literal > 0 else Term(domain, -weight, weight)


def constant(value: int) -> Term:
    return Term(Domain((0,), (TRUE,)), 1, value)


def narrow_terms(terms: Iterable[Term]) -> list[Term]:
    """Returns the same sum, with a term for each digit in place of each wide integer."""
    narrow: list[Term] = []
    for term in terms:
        domain, weight, offset = term
        if isinstance(domain, Digits):
            narrow += (indicator(literal, weight * place) for literal, place in domain.places())
            narrow.append(constant(weight * domain.values[0] + offset))
        else:
            narrow.append(term)
    return narrow


def bounds(terms: Iterable[Term]) -> tuple[int, int]:
    """Returns the least and the greatest value of the sum of the terms."""
    least = most = 0
    for term in terms:
        low, high = term.bounds
        least, most = least + low, most + high
    return least, most


class Objective(NamedTuple):
    """The sum `cost`, which is minimised. The user's objective is `scale * cost + offset`.

    The scale is negative if the user maximises.
    """

    cost: tuple[Term, ...]
    scale: int
    offset: int

    def value(self, cost: int) -> int:
        return self.scale * cost + self.offset

    def cost_of(self, value: int) -> int:
        return (value - self.offset) // self.scale
