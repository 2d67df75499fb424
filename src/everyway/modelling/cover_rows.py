"""Rewrites compound constraints as cardinality constraints without helpers, for `covers.py`."""

from collections.abc import Callable, Iterator, Sequence

from everyway.modelling.all_different import AllDifferent
from everyway.modelling.colours import NoCover
from everyway.modelling.constraints import Cardinality, Compound, Gates
from everyway.modelling.linear import Linear
from everyway.modelling.parity import Parity
from everyway.modelling.terms import TRUE, Term
from everyway.modelling.verbs.connected import Connected
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.table import TableConstraint

# A relation between two integers is written out pair by pair, so it may have only this many pairs.
_MOST_PAIRS_OF_VALUES = 10_000

# These kinds are not decomposed, since that is slow and nearly always adds helpers.
_WHOLE = (AllDifferent, Linear, TableConstraint, Parity, Connected, Cycle)


def rows_of(compound: Compound, variables: int) -> Iterator[Cardinality]:
    """Yields equivalent cardinality constraints, or raises NoCover if they would need helpers.

    `variables` is the number of variables in the model.
    """
    if compound.wide_terms():
        raise NoCover(f"it has {compound.noun} with a wide integer")
    if (cardinalities := compound.cardinalities()) is not None:
        yield from cardinalities
    elif isinstance(compound, TableConstraint) and _is_small_pair(compound.terms):
        yield from _relation(compound.terms, lambda a, b: (a, b) in compound.rows)
    elif (
        isinstance(compound, Linear)
        and abs(compound.truth) == TRUE
        and _is_small_pair(compound.terms)
    ):
        low, high, inside = compound.low, compound.high, compound.truth == TRUE
        yield from _relation(compound.terms, lambda a, b: (low <= a + b <= high) == inside)
    elif isinstance(compound, _WHOLE):
        raise NoCover(f"it has {compound.noun}")
    else:
        gates = Gates(variables, _WHOLE)
        gates.require(compound)
        if gates.variables > variables:
            raise NoCover(f"it has {compound.noun}")
        yield from gates.constraints
        for inner in gates.compounds:
            yield from rows_of(inner, variables)


def _is_small_pair(terms: Sequence[Term]) -> bool:
    sizes = [len(term.domain.values) for term in terms]
    return len(sizes) == 2 and sizes[0] * sizes[1] <= _MOST_PAIRS_OF_VALUES


def _relation(terms: Sequence[Term], allows: Callable[[int, int], bool]) -> Iterator[Cardinality]:
    """Yields for each value of the first term that it excludes the second's forbidden values."""
    first, second = (term.choices() for term in terms)
    for a, literal in first:
        yield [literal, *(other for b, other in second if not allows(a, b))], 0, 1
