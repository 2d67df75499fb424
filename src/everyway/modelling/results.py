"""Adds to a model the helper integers that hold the results of arithmetic.

Every result is determined by its operands, whatever values they have, so it changes no count. Where
an operation may have no result, as in a division by 0, a harmless operand takes the place of the
bad one. A literal then says whether the result is *defined*.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import product
from operator import floordiv, mod, mul

from everyway.modelling.formula import MOST_NARROW_RESULTS, MOST_NARROW_VALUES, Derived, Formula
from everyway.modelling.linear import collected, require_small
from everyway.modelling.relations.division import Division
from everyway.modelling.relations.element import Element
from everyway.modelling.relations.maximum import Maximum
from everyway.modelling.relations.membership import Intervals, Membership
from everyway.modelling.relations.product import Product
from everyway.modelling.relations.relation import Relation
from everyway.modelling.terms import FALSE, TRUE, Term, constant, indicator
from everyway.support import limits

# The exact values of a result are worked out if its operands have at most this many combinations.
_MOST_COMBINATIONS = 256


def integer_in(model: Formula, label: Hashable, intervals: Intervals, shown: bool) -> Term:
    """Adds an integer of an imported model, whose values may have gaps."""
    values: Sequence[int] = range(intervals[0][0], intervals[-1][1] + 1)
    most_narrow = MOST_NARROW_VALUES if shown else MOST_NARROW_RESULTS
    if len(intervals) > 1 and sum(b - a + 1 for a, b in intervals) <= limits.DOMAIN:
        values = [value for low, high in intervals for value in range(low, high + 1)]
        # Each gap in a wide integer costs a comparison, and a symmetry may not know the gaps.
        if shown or len(intervals) > MOST_NARROW_RESULTS:
            most_narrow = limits.DOMAIN
    term = Term(model.add_integer(label, values, shown, most_narrow))
    if term.is_wide:
        require_membership(model, [term], intervals)
    return term


def operand(model: Formula, terms: Sequence[Term]) -> Term:
    """Returns one term for the sum. Sums that differ only by a number share their helper."""
    merged, offset = collected(terms)
    require_small(abs(offset), "a number in a sum")
    key = "sum", frozenset((term.domain.key, term.weight) for term in merged)
    total = model.defined_once(key, lambda: model.term_for_sum(merged, MOST_NARROW_RESULTS))
    return total._replace(offset=total.offset + offset)


def product_of(model: Formula, a: Term, b: Term) -> Term:
    for factor, other in ((a, b), (b, a)):
        if factor.is_constant:
            return other.times(factor.bounds[0])
    if a.domain.is_boolean and b.domain.is_boolean and not (a.offset or b.offset):
        both = model.literal_for_all([a.domain.literals[1], b.domain.literals[1]])
        return indicator(both, a.weight * b.weight)
    ends = [x * y for x in a.bounds for y in b.bounds]
    low = min(ends)
    if a == b:  # A square is least where its root is nearest to 0.
        low = max(a.bounds[0], -a.bounds[1], 0) ** 2
    require_small(max(-low, *ends), "a product")
    if min(len(a.domain.values), len(b.domain.values)) > MOST_NARROW_VALUES:
        model.widths.note_product(max(-low, *ends))
    a, b = sorted([a, b], key=_identity)
    values = _values(mul, a, b, low, max(ends))
    return _result(model, Product, [a, b], values, lambda result: (a, b, result))


def power_of(model: Formula, base: Term, exponent: int) -> Term:
    domain, weight, offset = base
    values = range(domain.values[0], domain.values[-1] + 1)
    # A list of the few powers lets a solver reason far better than a chain of products does.
    if len(values) <= MOST_NARROW_RESULTS and 2 < exponent <= limits.SUM.bit_length():
        powers = [constant((weight * value + offset) ** exponent) for value in values]
        return element_of(model, powers, Term(domain, 1, -values[0]))[0]
    result = constant(1)
    while exponent:
        if exponent & 1:
            result = product_of(model, result, base)
        if exponent := exponent >> 1:
            base = product_of(model, base, base)
    return result


def division_of(model: Formula, dividend: Term, divisor: Term) -> tuple[Term, Term, int]:
    """Returns the quotient, the remainder, and the literal that says that they are defined."""
    defined = -model.literal_for_linear([divisor], 0, 0)
    if defined == FALSE:
        return constant(0), constant(0), FALSE
    low, high = divisor.bounds
    if defined != TRUE:
        nonzero = range(low or 1, (high or -1) + 1)
        divisor = _or_else(model, divisor, defined, 1 if high > 0 else -1, nonzero)
    # A quotient is greatest and least at an end of the negative or of the positive divisors.
    divisors = [y for y in (low, high, -1, 1) if y and low <= y <= high]
    ends = [x // y for x in dividend.bounds for y in divisors]
    least, most = min(low + 1, 0), max(high - 1, 0)
    if dividend.bounds[0] >= 0 and low >= 0:
        most = min(most, dividend.bounds[1])

    def define() -> tuple[Term, Term]:
        quotient = _integer(model, _values(floordiv, dividend, divisor, min(ends), max(ends)))
        remainder = _integer(model, _values(mod, dividend, divisor, least, most))
        if not (quotient.is_constant and remainder.is_constant):
            model.add_compound(Division((dividend, divisor, quotient, remainder)), 4)
            if not divisor.is_constant:  # CP-SAT multiplies the bounds of these two.
                model.widths.note_size(max(map(abs, ends)) * max(-low, high))
        return quotient, remainder

    require_small(max(-low, high, *map(abs, dividend.bounds)), "a division")
    return *model.defined_once((Division, _identity(dividend), _identity(divisor)), define), defined


def maximum_of(model: Formula, items: Sequence[Term]) -> Term:
    surest = max(items, key=lambda item: item.bounds)
    low, _ = surest.bounds
    items = [item for item in items if item is surest or item.bounds[1] > low]
    if len(items) == 1:
        return items[0]
    if len(items) == 2 and items[0] == items[1].times(-1):  # This is an absolute value.
        low = max(low, 0)
    return _result(model, Maximum, items, _union(items, low), lambda result: (result, *items))


def element_of(model: Formula, items: Sequence[Term], index: Term) -> tuple[Term, int]:
    """Returns the item at the index, and the literal that says that there is one."""
    defined = model.literal_for_linear([index], 0, len(items) - 1)
    if defined == FALSE:
        return constant(0), FALSE
    low, high = max(index.bounds[0], 0), min(index.bounds[1], len(items) - 1)
    if defined != TRUE:
        index = _or_else(model, index, defined, low, range(low, high + 1))
    if low == high:
        return items[low], defined
    items = items[low : high + 1]
    return _chosen(model, items, index._replace(offset=index.offset - low), _union(items)), defined


def literal_for_membership(model: Formula, terms: Sequence[Term], intervals: Intervals) -> int:
    """Returns a literal that is true exactly if the sum is in one of the intervals."""
    membership = _membership(terms, intervals)
    if isinstance(membership, int):
        return membership
    if len(membership.intervals) == 1:
        return model.literal_for_linear(membership.terms, *membership.intervals[0])

    def define() -> int:
        truth = model.add_helper()
        _add_membership(model, membership, truth)
        return truth

    key = Membership, frozenset(map(_identity, membership.terms)), membership.intervals
    return model.defined_once(key, define)


def require_membership(
    model: Formula, terms: Sequence[Term], intervals: Intervals, inside: bool = True
) -> None:
    """Adds that the sum is in one of the intervals, or in none of them."""
    membership = _membership(terms, intervals)
    if isinstance(membership, int):
        model.add_any([membership if inside else -membership])
    elif len(membership.intervals) == 1:
        model.add_linear(membership.terms, *membership.intervals[0], inside)
    elif len(membership.terms) == 1 and not membership.terms[0].is_wide:
        choices = membership.terms[0].choices()
        model.add_constraint(0, 0, [x for v, x in choices if membership.includes(v) != inside])
    else:
        _add_membership(model, membership, TRUE if inside else FALSE)


def _membership(terms: Sequence[Term], intervals: Intervals) -> Membership | int:
    collected(terms)  # This refuses a sum that could overflow.
    return Membership(tuple(terms), intervals).simplified()


def _add_membership(model: Formula, membership: Membership, truth: int) -> None:
    size = len(membership.terms) + len(membership.intervals)
    model.add_compound(Membership(membership.terms, membership.intervals, truth), size)


def _or_else(model: Formula, term: Term, is_good: int, spare: int, values: range) -> Term:
    """Returns a term that is this one if the literal is true, and otherwise the number `spare`."""
    return _chosen(model, [constant(spare), term], indicator(is_good), values)


def _chosen(model: Formula, items: Sequence[Term], index: Term, values: Sequence[int]) -> Term:
    """Returns the item at an index that is always in range. It always has one of these values."""
    return _result(model, Element, [index, *items], values, lambda result: (index, result, *items))


def _result(
    model: Formula,
    kind: type[Relation],
    operands: Sequence[Term],
    values: Sequence[int],
    arranged: Callable[[Term], tuple[Term, ...]],
) -> Term:
    """Returns the result, which has one of these values. `arranged` puts it among its operands."""

    def define() -> Term:
        result = _integer(model, values)
        if not result.is_constant:
            model.add_compound(kind(arranged(result)), len(operands) + 1)
        return result

    require_small(max(max(map(abs, term.bounds)) for term in operands), "a number")
    return model.defined_once((kind, values[0], values[-1], *map(_identity, operands)), define)


def _integer(model: Formula, values: Sequence[int]) -> Term:
    if len(values) == 1:
        return constant(values[0])
    return Term(model.add_integer(Derived(), values, shown=False, most_narrow=MOST_NARROW_RESULTS))


def _identity(term: Term) -> tuple[tuple[int, ...], int, int]:
    return term.domain.key, term.weight, term.offset


def _values(
    function: Callable[[int, int], int], a: Term, b: Term, low: int, high: int
) -> Sequence[int]:
    """Returns just the function's values if they are soon found, and else the range given."""
    require_small(max(-low, high), "a result")
    if len(a.domain.values) * len(b.domain.values) > _MOST_COMBINATIONS:
        return range(low, high + 1)
    xs, ys = a.all_values(), b.all_values()
    pairs = zip(xs, ys, strict=True) if a == b else product(xs, ys)
    return sorted({function(x, y) for x, y in pairs if y or function is mul})


def _union(items: Sequence[Term], low: int | None = None) -> Sequence[int]:
    """Returns all values of the items from `low` upwards, or a range that includes those."""
    low = min(item.bounds[0] for item in items) if low is None else low
    high = max(item.bounds[1] for item in items)
    require_small(max(-low, high), "a result")
    if any(len(item.domain.values) > MOST_NARROW_RESULTS for item in items):
        return range(low, high + 1)
    return sorted({value for item in items for value in item.all_values() if value >= low})
