"""The variables, sums and conditions that the author of a model combines with Python's operators.

None of them has a value yet, so using one as a truth value or as a number is an error. An operator
either has its usual meaning or is refused by name. A condition adds nothing to its model until it
is used in a constraint or a sum. The operators that are not linear are in functions.py.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from numbers import Number
from typing import Any, Generic, NoReturn, Self, TypeVar

from everyway.modelling.formula import Formula
from everyway.modelling.linear import like_terms_added
from everyway.modelling.terms import FALSE, TRUE, Digits, Domain, Term, constant, indicator
from everyway.support.errors import InputError, brief
from everyway.support.names import imported

T = TypeVar("T")

# For each comparison, the range of the left side minus the right. None is no bound.
_RANGES = {"eq": (0, 0), "lt": (None, -1), "le": (None, 0), "gt": (1, None), "ge": (0, None)}


class _Unhashable(InputError, TypeError):
    """The error for hashing an expression. Libraries rely on its being a TypeError."""


class _SharedList(Generic[T]):
    """An immutable list that shares storage with its extensions, so that a long sum is cheap.

    It is the first `length` items of a Python list. `plus` appends to that list in place, unless
    another extension has already done so.
    """

    def __init__(self, items: list[T]) -> None:
        self._items = items
        self.length = len(items)

    def all(self) -> list[T]:
        return self._items[: self.length]

    def plus(self, added: Iterable[T]) -> "_SharedList[T]":
        items = self._items if len(self._items) == self.length else self.all()
        items.extend(added)
        return _SharedList(items)


def _refused(name: str, advice: str) -> Any:
    """Returns a method that refuses the operator, with advice."""

    def refuse(*operands: object) -> NoReturn:
        raise InputError(f"the operator {name} is not supported here; {advice}")

    return refuse


def _nonlinear(function: str, *operands: object) -> Any:
    """Calls a function of functions.py, which is imported only by a model that needs it."""
    return imported(f"everyway.modelling.functions.{function}")(*operands)


def _comparison(name: str) -> Callable[["Expression", object], Any]:
    """Returns the method for a comparison, which is named as in the module `operator`."""
    return lambda left, right: SumComparison(left, name, right)


class Expression:
    """Anything in a model that has a whole number as its value. A condition counts 0 or 1."""

    __slots__ = ("model",)
    __array_ufunc__ = None  # NumPy must defer to our operators, or it would call `bool` on them.

    model: Formula

    def terms(self, model: Formula) -> list[Term]:
        """Returns the expression as terms to add up. It may add helpers to the model."""
        raise NotImplementedError

    def __add__(self, other: object) -> "Sum":
        if isinstance(other, Sum) and not (isinstance(self, Sum) and self.size >= other.size):
            return other.plus(self)
        total = self if isinstance(self, Sum) else Sum(self.model, self.terms(self.model))
        return total.plus(other)

    def __radd__(self, other: object) -> "Sum":
        return self + other

    def __sub__(self, other: object) -> "Sum":
        return self + _multiple(other, -1, self.model)

    def __rsub__(self, other: object) -> "Sum":
        return -self + other

    def __neg__(self) -> "Expression":
        return _multiple(self, -1, self.model)

    def __pos__(self) -> Self:
        return self

    def __mul__(self, factor: object) -> "Expression":
        if isinstance(factor, Expression):
            product: Expression = _nonlinear("multiply", self, factor)
            return product
        weight = whole(factor, "a weight")
        if abs(weight) == 1:
            return self if weight == 1 else -self
        return _multiple(self, weight, self.model)

    __rmul__ = __mul__

    def __divmod__(self, divisor: object) -> tuple["Expression", "Expression"]:
        both: tuple[Expression, Expression] = _nonlinear("divide", self, divisor)
        return both

    def __rdivmod__(self, dividend: object) -> tuple["Expression", "Expression"]:
        both: tuple[Expression, Expression] = _nonlinear("divide", dividend, self)
        return both

    def __floordiv__(self, divisor: object) -> "Expression":
        return self.__divmod__(divisor)[0]

    def __rfloordiv__(self, dividend: object) -> "Expression":
        return self.__rdivmod__(dividend)[0]

    def __mod__(self, divisor: object) -> "Expression":
        return self.__divmod__(divisor)[1]

    def __rmod__(self, dividend: object) -> "Expression":
        return self.__rdivmod__(dividend)[1]

    def __pow__(self, exponent: int) -> "Expression":
        power: Expression = _nonlinear("power", self, exponent)
        return power

    def __rpow__(self, base: object) -> "Expression":
        power: Expression = _nonlinear("power", base, self)
        return power

    def __abs__(self) -> "Expression":
        absolute: Expression = _nonlinear("absolute", self)
        return absolute

    def among(self, values: Iterable[int]) -> "Condition":
        """The condition that the expression has one of these values."""
        condition: Condition = _nonlinear("among", self, values)
        return condition

    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(
        _comparison, ["eq", "ne", "lt", "le", "gt", "ge"]
    )

    def __hash__(self) -> int:
        # `x in {1, 2}` only takes the hash, and so would be False whatever the value.
        raise _Unhashable(
            f"{_named(self)} is unhashable, since it has no value yet; for `x in {{1, 2}}` write "
            "x.among({1, 2}) or (x == 1) | (x == 2), and as a key use a label"
        )

    def __bool__(self) -> bool:
        raise InputError(
            f"{_named(self)} cannot be tested for truth, as `if`, `in`, `max` and `a < b < c` do, "
            "since it has no value yet; for `and`, `or` and `not` write &, | and ~, for `if` write "
            "implies() or if_else(), for `in` write x.among(), and for `max` write maximum()"
        )

    def __index__(self) -> int:
        raise InputError(
            f"{_named(self)} cannot be used as a number or an index, as in int(x) or xs[x], since "
            "it has no value yet; put it in a sum as it is, and for xs[x] write element(xs, x)"
        )

    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = __invert__ = _refused(
        "&, |, ^ or ~", "it takes conditions, so put each comparison in brackets: (x < 3) | (y < 3)"
    )
    __rshift__ = __rrshift__ = _refused(">>", "write implies(a, b)")
    __lshift__ = __rlshift__ = _refused("<<", "write implies(b, a)")
    __truediv__ = __rtruediv__ = _refused("/", "write // to round down, or multiply both sides")


class Sum(Expression):
    """A weighted sum of variables, plus a whole number.

    It is defined only if the literals `needs` are true, which say that no divisor in it is 0 and no
    index is out of range.
    """

    __slots__ = ("_terms", "needs")

    def __init__(
        self,
        model: Formula,
        terms: list[Term] | _SharedList[Term],
        needs: Sequence[int] | _SharedList[int] = (),
    ) -> None:
        self.model = model
        self._terms = _SharedList(terms) if isinstance(terms, list) else terms
        if not isinstance(needs, _SharedList):
            needs = _SharedList([need for need in needs if need != TRUE]) if needs else ()
        self.needs: _SharedList[int] | tuple[()] = needs

    @property
    def size(self) -> int:
        return self._terms.length

    def plus(self, other: object) -> "Sum":
        """Returns the sum of the two. It merges like terms, or repeating `s + s` would blow up."""
        added = terms_of(other, self.model)
        if len(added) > 2:
            merged, offset = like_terms_added(added)
            added = [*merged, constant(offset)]
        needs = self.needs
        if isinstance(other, Sum) and other.needs:
            needs = (needs or _SharedList([])).plus(needs_of([other]))
        return Sum(self.model, self._terms.plus(added), needs)

    def terms(self, model: Formula) -> list[Term]:
        terms = self._terms.all()
        if model is not self.model:
            for literal in (*(term.domain.literals[-1] for term in terms), *needs_of([self])):
                _require_in_model(model, self.model, literal)
        return terms

    def __repr__(self) -> str:
        return "<a sum>"


class Integer(Sum):
    """An integer variable, as `Model.integer` returns it."""

    __slots__ = ("label",)

    def __init__(self, model: Formula, label: Hashable, domain: Domain | Digits) -> None:
        super().__init__(model, [Term(domain)])
        self.label = label

    def __repr__(self) -> str:
        return f"<the integer {self.label!r}>"


class Condition(Expression):
    """An expression that is true or false.

    As a condition, `-x` means `~x`. In a sum it must be the negative of x, which is `~x - 1`. So
    `-x` is stored as `~x` with `minus` set, and `terms` then subtracts the 1.
    """

    __slots__ = ("minus",)

    minus: bool

    def literal(self, model: Formula) -> int:
        """Returns a literal of the model that is true exactly if this is."""
        raise NotImplementedError

    def require(self, model: Formula) -> None:
        """Adds to the model that this holds."""
        model.add_any([self.literal(model)])

    def negation(self, minus: bool) -> "Condition":
        """Returns the opposite condition, with this value for its `minus`."""
        raise NotImplementedError

    def terms(self, model: Formula) -> list[Term]:
        term = indicator(self.literal(model))
        return [term._replace(offset=term.offset - 1) if self.minus else term]

    def __invert__(self) -> "Condition":
        return self.negation(minus=False)

    def __neg__(self) -> "Condition":
        return self.negation(minus=not self.minus)

    def __and__(self, other: object) -> "Condition":
        return _joined(self, "&", other)

    def __or__(self, other: object) -> "Condition":
        return _joined(self, "|", other)

    def __xor__(self, other: object) -> "Condition":
        return _joined(self, "^", other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __repr__(self) -> str:
        return "<a condition>"


class Literal(Condition):
    """A Boolean variable or its negation. Unlike other expressions, it can be a key of a dict."""

    __slots__ = ("number",)

    def __init__(self, number: int, model: Formula, minus: bool = False) -> None:
        self.number = number
        self.model = model
        self.minus = minus

    def literal(self, model: Formula) -> int:
        if model is not self.model:
            _require_in_model(model, self.model, self.number)
        return self.number

    def negation(self, minus: bool) -> "Literal":
        return Literal(-self.number, self.model, minus)

    def __hash__(self) -> int:
        # The low bits decide the order of a set of literals, on which stored certificates depend.
        # The high bits make the hash differ from that of any other literal or small number.
        rank = self.model.widths.rank(self.number)
        return hash(rank) + (rank << 36)

    def __repr__(self) -> str:
        if abs(self.number) == TRUE:
            return "<a constant>"
        negation = "negation of the " if self.number < 0 else ""
        return f"<the {negation}variable {brief(self.model.labels[abs(self.number)])}>"

    def __reduce__(self) -> tuple[type["Literal"], tuple[int, Formula, bool]]:
        return Literal, (self.number, self.model, self.minus)


class SumComparison(Condition):
    """A comparison of two sums. It is simplified only when it is used."""

    __slots__ = ("_left", "_name", "_negated", "_right")

    def __init__(self, left: Expression, name: str, right: object, negated: bool = False) -> None:
        self._left, self._right = left, right
        self._name = name
        self._negated = negated
        self.model = left.model
        self.minus = False

    def _linear(self, model: Formula) -> tuple[list[Term], int | None, int | None, bool]:
        """Returns the terms of left minus right, a range, and whether their sum must be in it."""
        terms = [*self._left.terms(model), *_times(terms_of(self._right, model), -1)]
        return (terms, 0, 0, False) if self._name == "ne" else (terms, *_RANGES[self._name], True)

    def literal(self, model: Formula) -> int:
        terms, low, high, inside = self._linear(model)
        holds = model.literal_for_linear(terms, low, high) * (1 if inside else -1)
        if needs := needs_of([self._left, self._right]):
            holds = model.literal_for_all([holds, *needs])
        return -holds if self._negated else holds

    def require(self, model: Formula) -> None:
        if self._negated and needs_of([self._left, self._right]):
            super().require(model)  # The negation also holds if a side is undefined.
            return
        terms, low, high, inside = self._linear(model)
        require_defined(model, [self._left, self._right])
        model.add_linear(terms, low, high, inside != self._negated)

    def negation(self, minus: bool) -> "SumComparison":
        opposite = SumComparison(self._left, self._name, self._right, not self._negated)
        opposite.minus = minus
        return opposite

    def __bool__(self) -> bool:
        """Answers `==` for literals with equal hashes, as sets and dicts need. All else raises."""
        left, right = self._left, self._right
        if isinstance(left, Literal) and isinstance(right, Literal) and hash(left) == hash(right):
            is_same = left.model.lineage == right.model.lineage
            if self._name in ("eq", "ne"):
                return is_same == ((self._name == "eq") != self._negated)
        return super().__bool__()


class Junction(Condition):
    """A condition that joins literals by one of `&`, `|` and `^`, or the negation of that."""

    __slots__ = ("literals", "negated", "operator")

    def __init__(
        self, model: Formula, name: str, literals: _SharedList[int], negated: bool
    ) -> None:
        self.model = model
        self.operator = name
        self.literals = literals
        self.negated = negated
        self.minus = False

    def require_variables_of(self, model: Formula) -> None:
        """Refuses the condition if it names a variable that the model does not have."""
        if model is not self.model:
            for literal in self.literals.all():
                _require_in_model(model, self.model, literal)

    def _operands(self, model: Formula) -> tuple[list[int], int]:
        """Returns literals and a sign: the condition is their "or" or parity, negated if -1."""
        self.require_variables_of(model)
        literals = self.literals.all()
        sign = -1 if self.negated else 1
        return ([-x for x in literals], -sign) if self.operator == "&" else (literals, sign)

    def literal(self, model: Formula) -> int:
        literals, sign = self._operands(model)
        define = model.literal_for_parity if self.operator == "^" else model.literal_for_any
        return sign * define(literals)

    def require(self, model: Formula) -> None:
        literals, sign = self._operands(model)
        if self.operator == "^":
            model.add_parity([sign * literals[0], *literals[1:]])
        elif sign == 1:
            model.add_any(literals)
        else:
            for literal in literals:
                model.add_any([-literal])

    def negation(self, minus: bool) -> "Junction":
        opposite = Junction(self.model, self.operator, self.literals, not self.negated)
        opposite.minus = minus
        return opposite


def _named(expression: Expression) -> str:
    """Returns the expression as the subject of a message, such as: the integer 'x'."""
    return repr(expression).strip("<>")


def _joined(left: Condition, name: str, right: object) -> Junction:
    """Joins the two by the operator.

    A chain such as `a | b | c` becomes one flat list, since nested helpers would hide its symmetry.
    """

    def operands(side: object) -> _SharedList[int]:
        if isinstance(side, Junction) and (side.operator, side.negated) == (name, False):
            side.require_variables_of(left.model)
            return side.literals
        return _SharedList([literal_of(side, left.model, f"the operator {name}")])

    first, second = sorted([operands(left), operands(right)], key=lambda items: -items.length)
    if second.length <= 2:
        added = second.all()
    else:  # A long operand gets a helper, or repeating `c | c` would double the list each time.
        added = [Junction(left.model, name, second, False).literal(left.model)]
    return Junction(left.model, name, first.plus(added), False)


def literal_of(value: object, model: Formula, user: str) -> int:
    """Returns the literal of a condition or a bool. `user` names the caller, for the error."""
    if isinstance(value, Condition):
        return value.literal(model)
    if isinstance(value, bool):
        return TRUE if value else FALSE
    advice = ""
    if isinstance(value, Sum):
        advice = "; the operator *, + or - makes a sum, so compare it: require(2 * a + b == 2)"
    elif isinstance(value, int) and value in (-1, -2):
        advice = "; Python makes -2 of ~True and -1 of ~False, so write `not` for a constant"
    elif isinstance(value, Number) and user.startswith("the operator"):
        advice = "; put each comparison in brackets, and write True or False for a constant"
    elif isinstance(value, Number):
        advice = "; write True or False for a constant, and the variable itself for a variable"
    raise InputError(
        f"{user} takes this model's variables and conditions, not {brief(value)}{advice}"
    )


def terms_of(value: object, model: Formula) -> list[Term]:
    """Returns the terms of an expression or a whole number."""
    if isinstance(value, Expression):
        return value.terms(model)
    return [constant(whole(value, "a number in a sum"))]


def needs_of(values: Iterable[object]) -> list[int]:
    """Returns the literals that must be true for all these expressions to be defined."""
    needs = [
        x for value in values if isinstance(value, Sum) and value.needs for x in value.needs.all()
    ]
    return list(dict.fromkeys(needs)) if needs else needs


def require_defined(model: Formula, values: Iterable[object]) -> None:
    """Adds that these expressions have no zero divisor and no index out of range."""
    for need in needs_of(values):
        model.add_any([need])


def whole(value: Any, what: str) -> int:
    """Returns the value as an `int`. A float must be whole, and too small to have been rounded."""
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Number) and not isinstance(value, complex):
        number: Any = value
        if number % 1 == 0 and not (isinstance(value, float) and abs(value) >= 2**53):
            return int(number)
        raise InputError(f"{what} must be a whole number, not {value}; scale the numbers up")
    is_collection = isinstance(value, Iterable) and not isinstance(value, str)
    advice = "; give its items one by one" if is_collection else ""
    raise InputError(f"{what} must be a whole number, not {brief(value)}{advice}")


def _multiple(value: object, factor: int, model: Formula) -> Sum:
    return Sum(model, _times(terms_of(value, model), factor), needs_of([value]))


def _times(terms: Iterable[Term], factor: int) -> list[Term]:
    return [term.times(factor) for term in terms if factor]


def _require_in_model(model: Formula, owner: Formula, literal: int) -> None:
    """Refuses a variable of another model, unless this one is a copy that has it too."""
    variable = abs(literal)
    if variable == TRUE:
        return
    label = owner.labels[variable]
    if owner.lineage != model.lineage or model.labels[variable : variable + 1] != [label]:
        raise InputError(f"a constraint names a variable of another model: {brief(label)}")
