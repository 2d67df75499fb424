"""The pieces from which the constraints on integers build their decompositions.

Each function writes to `Gates`, and takes both narrow and wide terms. Every helper that they add is
determined by the terms.
"""

from collections.abc import Iterable

from everyway.modelling.constraints import Gates
from everyway.modelling.linear import in_lowest_terms
from everyway.modelling.terms import FALSE, TRUE, Digits, Domain, Term, constant


def equals(gates: Gates, term: Term, value: int) -> int:
    """Returns a literal that is true exactly if the term has this value."""
    literals = term.literals_for(value)
    return gates.built_once(("equals", *literals), lambda: gates.all_of(*literals))


def narrowed(gates: Gates, term: Term, values: Iterable[int] | None = None) -> Term:
    """Returns a narrow term that is equal to this one.

    If `values` are given, the caller's constraint must allow the term no others.
    """
    if not term.is_wide:
        return term
    if values is None:
        values = term.all_values()
    choices = ((value, equals(gates, term, value)) for value in sorted(values))
    possible = {value: literal for value, literal in choices if literal != FALSE}
    gates.count(list(possible.values()), 1, 1)
    if len(possible) < 2:
        return constant(next(iter(possible), 0))
    return Term(Domain(tuple(possible), tuple(possible.values())))


def is_between(gates: Gates, terms: Iterable[Term], low: int | None, high: int | None) -> int:
    """Returns a literal that is true exactly if the sum is in the range. None is no bound."""
    linear = in_lowest_terms(terms, low, high)
    if isinstance(linear, bool):
        return TRUE if linear else FALSE
    if len(linear.terms) == 1 and linear.low == linear.high:
        return equals(gates, linear.terms[0], linear.low)

    def build() -> int:
        truth = gates.helper()
        gates.require(linear.with_truth(truth))
        return truth

    key = "between", *((t.domain.key, t.weight) for t in linear.terms), linear.low, linear.high
    return gates.built_once(key, build)


def is_at_most(gates: Gates, left: Term, right: Term, margin: int = 0) -> int:
    """Returns a literal that is true exactly if `left + margin <= right`."""
    return is_between(gates, [right, left.times(-1)], margin, None)


def require_between(gates: Gates, terms: Iterable[Term], low: int | None, high: int | None) -> None:
    """Adds that the sum is in the range. None is no bound."""
    linear = in_lowest_terms(terms, low, high)
    if isinstance(linear, bool):
        gates.clause(TRUE if linear else FALSE)
    else:
        gates.require(linear)


def new_integer(gates: Gates, low: int, high: int) -> Term:
    """Returns a new wide integer, which the caller must determine."""
    if low >= high:
        return constant(low)
    literals = tuple(gates.helper() for _ in range((high - low).bit_length()))
    digits = Digits(range(low, high + 1), literals)
    for clause in digits.clauses():
        gates.clause(*clause)
    return Term(digits)
