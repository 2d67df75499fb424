"""A model: Boolean variables, and constraints of the one form `low <= true literals <= high`.

    model = Model()
    lamps = [model.variable(("lamp", i)) for i in range(5)]
    model.at_most(2, lamps)                                     # 16 solutions

A model is plain data. It knows no puzzle and no solver.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from everyway import limits
from everyway.errors import InputError, brief
from everyway.halt import look_up


class Literal(int):
    """A variable's number, negative for its negation. Both `-x` and `~x` negate."""

    __slots__ = ()

    def __neg__(self) -> "Literal":
        return Literal(0 - self)

    __invert__ = __neg__


class Constraint(NamedTuple):
    literals: tuple[int, ...]
    low: int
    high: int


class Model:
    """A solution is an assignment of the shown variables that extends to all constraints.

    Solvers branch on the shown variables in the order of their creation, true first.
    """

    def __init__(self) -> None:
        self.labels: list[Hashable] = [None]  # variables are numbered from 1, as in DIMACS
        self.numbers: dict[Hashable, int] = {}
        self.shown: list[int] = []
        self.constraints: list[Constraint] = []
        self._literals = 0

    @property
    def variables(self) -> int:
        return len(self.labels) - 1

    @property
    def has_helpers(self) -> bool:
        return len(self.shown) < self.variables

    def variable(self, label: Hashable, *, shown: bool = True) -> Literal:
        """A new variable. Helpers, with `shown=False`, never tell two solutions apart."""
        number = len(self.labels)
        limits.require(number, limits.VARIABLES, "variables")
        if self.numbers.setdefault(label, number) != number:
            raise InputError(f"two variables have the label {brief(label)}")
        self.labels.append(label)
        if not number % 1024:
            look_up()
        if shown:
            self.shown.append(number)
        return Literal(number)

    def between(self, low: int, high: int, literals: Iterable[int]) -> None:
        """At least `low` and at most `high` of the literals are true."""
        if not (isinstance(low, int) and isinstance(high, int)):
            raise InputError(f"bounds must be whole numbers, not {brief(low)} and {brief(high)}")
        given = tuple(literals)
        if not set(map(type, given)) <= {Literal, int}:
            raise InputError(f"a constraint takes this model's variables, not {brief(given)}")
        plain = tuple(map(int, given))
        variables = set(map(abs, plain))
        if 0 in variables or max(variables, default=0) > self.variables:
            raise InputError(f"a constraint names a variable of another model: {brief(given)}")
        if len(variables) < len(plain):
            distinct = set(plain)
            if len(distinct) < len(plain):
                raise InputError("a constraint counts the same literal twice")
            # Of x and not-x, exactly one is true.
            plain = tuple(literal for literal in plain if -literal not in distinct)
            pairs = len(distinct) - len(variables)
            low, high = low - pairs, high - pairs
        low, high = max(low, 0), min(high, len(plain))
        if low > high:
            plain, low, high = (), 1, 1  # the one way to write "impossible"
        elif low == 0 and high == len(plain):
            return
        self._literals += len(plain)
        limits.require(self._literals, limits.LITERALS, "literals in the model")
        self.constraints.append(Constraint(plain, low, high))
        if not len(self.constraints) % 256:
            look_up()

    def exactly(self, count: int, literals: Iterable[int]) -> None:
        self.between(count, count, literals)

    def at_most(self, count: int, literals: Iterable[int]) -> None:
        self.between(0, count, literals)

    def at_least(self, count: int, literals: Iterable[int]) -> None:
        self.between(count, limits.LITERALS, literals)

    def any_of(self, literals: Iterable[int]) -> None:
        """A clause: at least one of the literals is true."""
        self.at_least(1, dict.fromkeys(literals))

    def implies(self, conditions: int | Iterable[int], consequence: int) -> None:
        """If the condition holds, or all of several, then so does the consequence."""
        premises = [conditions] if isinstance(conditions, int) else conditions
        self.any_of([*(-premise for premise in premises), consequence])

    def accepts(self, true: Iterable[int]) -> bool:
        """Whether making just these variables true meets every constraint."""
        chosen = set(true)
        literals = chosen.union(-v for v in range(1, len(self.labels)) if v not in chosen)
        return all(
            low <= len(literals.intersection(members)) <= high
            for members, low, high in self.constraints
        )
