"""The functions and the operators on expressions that are not linear.

They mean what they mean in Python. Where Python would raise an error, for a zero divisor or an
index out of range, the result is *undefined*, and so is any sum that has it. A comparison of such a
sum is false, as in MiniZinc.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from everyway.modelling import results
from everyway.modelling.expressions import (
    Condition,
    Expression,
    Literal,
    Sum,
    literal_of,
    needs_of,
    terms_of,
    whole,
)
from everyway.modelling.formula import Formula
from everyway.modelling.relations.membership import Intervals, intervals_of
from everyway.modelling.terms import Term, indicator
from everyway.support import limits
from everyway.support.errors import InputError, brief

Item = Expression | int


def maximum(xs: Iterable[Item]) -> Any:
    """The greatest of the expressions and numbers."""
    return _extreme(_items(xs, "maximum"), 1)


def minimum(xs: Iterable[Item]) -> Any:
    """The least of the expressions and numbers."""
    return _extreme(_items(xs, "minimum"), -1)


def if_else(condition: Condition | bool, a: Item, b: Item) -> Any:
    """`a` if the condition holds, and otherwise `b`. Only the chosen one must be defined."""
    if isinstance(condition, bool):
        return a if condition else b
    model = _model_of([condition]) or Formula()
    is_first = literal_of(condition, model, "if_else")
    if all(isinstance(x, bool) or (isinstance(x, Condition) and not x.minus) for x in (a, b)):
        return (Literal(is_first, model) & a) | (Literal(-is_first, model) & b)
    chosen, _ = results.element_of(model, _operands(model, [b, a]), indicator(is_first))
    needs = [model.literal_for_any([-is_first, need]) for need in needs_of([a])]
    needs += [model.literal_for_any([is_first, need]) for need in needs_of([b])]
    return Sum(model, [chosen], needs)


def element(xs: Iterable[Item], index: Item) -> Any:
    """The item at the index, which counts from 0. A negative index is out of range."""
    items = _items(xs, "element")
    if not (model := _model_of([index, *items])):
        if not 0 <= (position := whole(index, "an index")) < len(items):
            raise InputError(f"the index {position} is out of range for {len(items)} numbers")
        return items[position]
    position_term, *terms = _operands(model, [index, *items])
    chosen, defined = results.element_of(model, terms, position_term)
    return Sum(model, [chosen], [*needs_of([index, *items]), defined])


# The operators of `Expression` call the functions below.


def multiply(a: Expression, b: Expression) -> Expression:
    model = a.model
    return Sum(model, [results.product_of(model, *_operands(model, [a, b]))], needs_of([a, b]))


def divide(dividend: Item, divisor: Item) -> tuple[Expression, Expression]:
    """Returns the quotient and the remainder."""
    model = _model_of([dividend, divisor])
    assert model
    quotient, remainder, defined = results.division_of(
        model, *_operands(model, [dividend, divisor])
    )
    needs = [*needs_of([dividend, divisor]), defined]
    return Sum(model, [quotient], needs), Sum(model, [remainder], needs)


def divide_towards_zero(dividend: Expression, divisor: Expression) -> tuple[Expression, Expression]:
    """Divides as CP-SAT and MiniZinc do, so that the remainder has the sign of the dividend."""
    quotient, remainder = divide(abs(dividend), abs(divisor))
    signs_differ = (dividend < 0) ^ (divisor < 0)
    return if_else(signs_differ, -quotient, quotient), if_else(dividend < 0, -remainder, remainder)


def power(base: Item, exponent: object) -> Expression:
    if isinstance(exponent, Expression):
        raise InputError(
            "the exponent of ** must be a number, since no back end takes a variable there; "
            "list the powers, as in element([x**k for k in range(9)], y)"
        )
    if (checked := whole(exponent, "an exponent")) < 0:
        raise InputError(f"an exponent must be 0 or more, not {checked}")
    assert isinstance(base, Expression)
    (term,) = _operands(base.model, [base])
    return Sum(base.model, [results.power_of(base.model, term, checked)], needs_of([base]))


def absolute(x: Expression) -> Expression:
    (term,) = _operands(x.model, [x])
    return Sum(x.model, [results.maximum_of(x.model, [term, term.times(-1)])], needs_of([x]))


def among(x: Expression, values: Iterable[int]) -> Condition:
    if not isinstance(values, Iterable) or isinstance(values, str | Mapping):
        raise InputError(f"among takes a list, a set or a range of numbers, not {brief(values)}")
    if not isinstance(values, range):
        values = [whole(value, "each value for among") for value in values]
    elif abs(values.step) > 1:
        count = (values[-1] - values[0]) // values.step + 1 if values else 0
        limits.require(count, limits.COUNT, "values for among")
    return IsAmong(x, intervals_of(values))


class IsAmong(Condition):
    """The condition that an expression is in one of some intervals, or the negation of that."""

    __slots__ = ("_expression", "_intervals", "_negated")

    def __init__(self, expression: Expression, intervals: Intervals, negated: bool = False) -> None:
        self._expression = expression
        self._intervals = intervals
        self._negated = negated
        self.model = expression.model
        self.minus = False

    def literal(self, model: Formula) -> int:
        terms = self._expression.terms(model)
        is_inside = results.literal_for_membership(model, terms, self._intervals)
        holds = model.literal_for_all([is_inside, *needs_of([self._expression])])
        return -holds if self._negated else holds

    def require(self, model: Formula) -> None:
        if needs_of([self._expression]):
            super().require(model)
        else:
            terms = self._expression.terms(model)
            results.require_membership(model, terms, self._intervals, not self._negated)

    def negation(self, minus: bool) -> "IsAmong":
        opposite = IsAmong(self._expression, self._intervals, not self._negated)
        opposite.minus = minus
        return opposite


def _extreme(items: list[Item], sign: int) -> Item:
    """Returns the greatest item if the sign is 1, and the least if it is -1."""
    if not items:
        raise InputError("an empty list has no maximum or minimum")
    if not (model := _model_of(items)):
        return sign * max(sign * whole(item, "an item") for item in items)
    greatest = results.maximum_of(model, [term.times(sign) for term in _operands(model, items)])
    return Sum(model, [greatest.times(sign)], needs_of(items))


def _items(xs: object, function: str) -> list[Item]:
    """Returns the list that one of the functions was given, with plain numbers as `int`."""
    if isinstance(xs, Mapping):
        raise InputError(f"{function} takes a list, not a dict; pass its .values()")
    if not isinstance(xs, Iterable) or (function == "element" and isinstance(xs, set | frozenset)):
        raise InputError(f"{function} takes a list of expressions and numbers, not {brief(xs)}")
    return [x if isinstance(x, Expression) else whole(x, f"each item for {function}") for x in xs]


def _model_of(items: Iterable[object]) -> Formula | None:
    """Returns the model of the first expression among the items, if there is one."""
    return next((item.model for item in items if isinstance(item, Expression)), None)


def _operands(model: Formula, items: Sequence[Item]) -> list[Term]:
    return [results.operand(model, terms_of(item, model)) for item in items]
