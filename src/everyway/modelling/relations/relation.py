"""The base class of the constraints whose only variables are those of their terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Self

from everyway.modelling.constraints import Assignment, Compound, Gates, Renaming
from everyway.modelling.terms import Term

# A clause for each combination of values propagates far better than adders do. It is written if
# there are at most this many combinations, which takes some milliseconds.
_MOST_CASES = 4096


@dataclass
class Relation(Compound):
    """A rule on the values of some terms. A subclass says what each position in `terms` is for."""

    terms: tuple[Term, ...]

    def values(self, assignment: Assignment) -> list[int]:
        return list(map(assignment.value, self.terms))

    def renamed(self, renaming: Renaming) -> Self:
        return replace(self, terms=renaming.terms(self.terms))


def are_few_cases(terms: Sequence[Term]) -> bool:
    """Returns whether the terms are narrow, and have few enough values for `add_cases`."""
    sizes = {term.domain.key: len(term.domain.values) for term in terms}
    return not any(term.is_wide for term in terms) and prod(sizes.values()) <= _MOST_CASES


def add_cases(gates: Gates, terms: Sequence[Term], needs: Callable[..., Sequence[int]]) -> None:
    """Adds that each combination of the terms' values implies the literals `needs(*values)`."""
    domains = {term.domain.key: term.domain for term in terms}
    for case in product(*(Term(domain).choices() for domain in domains.values())):
        inner = {key: value for key, (value, _) in zip(domains, case, strict=True)}
        values = [weight * inner[domain.key] + offset for domain, weight, offset in terms]
        for literal in needs(*values):
            gates.clause(*(-x for _, x in case), literal)
