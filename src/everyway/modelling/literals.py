"""A Boolean variable or its negation, as the author of a model holds it.

A literal is no `int`, so that `2 * a` or `True & a` can never pass for another variable. Each
operator means what it says or is refused by name.
"""

from collections.abc import Callable, Hashable
from functools import total_ordering
from typing import NoReturn, Protocol

from everyway.support.errors import InputError, brief

_NO_SUMS = "a constraint counts true literals, with no weights: list them, as in exactly(2, [a, b])"
_BY_NUMBER = "a variable was compared by its number, not by its value"


def _refused(operator: str, advice: str) -> Callable[..., NoReturn]:
    """A method for an operator that refuses it, with advice."""

    def refuse(*operands: object) -> NoReturn:
        raise InputError(f"the operator {operator} is not supported on variables; {advice}")

    return refuse


class Owner(Protocol):
    """What a literal needs of its model."""

    labels: list[Hashable]
    _lineage: bytes

    def _gate(self, operator: str, left: "Literal", right: object) -> "Literal": ...
    def _tested_for_truth(self, literal: "Literal") -> None: ...
    def _note(self, text: str) -> None: ...


@total_ordering
class Literal:
    """As a key, in a set or as an index it stands for its number, which a negation negates."""

    __slots__ = ("model", "number")

    def __init__(self, number: int, model: Owner) -> None:
        self.number, self.model = number, model

    def __neg__(self) -> "Literal":
        return Literal(-self.number, self.model)

    __invert__ = __neg__

    def __pos__(self) -> "Literal":
        return self

    def __abs__(self) -> "Literal":
        return Literal(abs(self.number), self.model)

    def __mul__(self, sign: object) -> "Literal":
        if not (isinstance(sign, int) and sign in (1, -1)):
            raise InputError(
                f"the operator * takes a variable and 1 or -1, not {brief(sign)}; {_NO_SUMS}"
            )
        return Literal(sign * self.number, self.model)

    __rmul__ = __mul__

    def __rsub__(self, zero: object) -> "Literal":
        return -self if type(zero) is int and zero == 0 else self - zero

    def __and__(self, other: object) -> "Literal":
        return self.model._gate("&", self, other)

    def __or__(self, other: object) -> "Literal":
        return self.model._gate("|", self, other)

    def __xor__(self, other: object) -> "Literal":
        return self.model._gate("^", self, other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    __add__ = __radd__ = _refused("+", _NO_SUMS)
    __sub__ = _refused("-", "write ~a for 'not a'")
    __rshift__ = __rrshift__ = _refused(">>", "write implies(a, b)")
    __lshift__ = __rlshift__ = _refused("<<", "write implies(b, a)")
    __truediv__ = __rtruediv__ = _refused("/", _NO_SUMS)
    __floordiv__ = __rfloordiv__ = _refused("//", _NO_SUMS)
    __mod__ = __rmod__ = _refused("%", _NO_SUMS)
    __pow__ = __rpow__ = _refused("**", _NO_SUMS)

    def __bool__(self) -> bool:
        self.model._tested_for_truth(self)
        return True

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Literal):
            return self.number == other.number and self.model._lineage == other.model._lineage
        if isinstance(other, int):
            self.model._note(f"{_BY_NUMBER}, as == does; for a condition write a, ~a or implies")
        return self.number == other

    def __lt__(self, other: "Literal | int") -> bool:
        self.model._note(
            f"{_BY_NUMBER}, as <, min, max and sorted do; for a condition write &, | or implies"
        )
        return self.number < (other.number if isinstance(other, Literal) else other)

    def __hash__(self) -> int:
        return hash(self.number)

    def __index__(self) -> int:
        self.model._note("a variable stood for its number, not its value, as in int(a) or xs[a]")
        return self.number

    def __repr__(self) -> str:
        return repr(self.number)

    def __format__(self, specification: str) -> str:
        return format(self.number, specification)

    def __reduce__(self) -> tuple[type["Literal"], tuple[int, Owner]]:
        return Literal, (self.number, self.model)
