"""A model: Boolean variables, and constraints of the one form `low <= true literals <= high`.

    model = Model()
    lamps = [model.variable(("lamp", i)) for i in range(5)]
    model.at_most(2, lamps)                                     # 16 solutions

A model is plain data. It knows no puzzle and no solver.
"""

import os
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from everyway.modelling.literals import Literal
from everyway.support import limits
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, brief

#: The name of the module in which a model's file is run.
MODULE = "everyway_model"

Literals = Iterable[Literal | int]

_MOST_NOTES = 10  # more would bury the result
_PER_CHECK = 256  # variables, constraints or literals between two checks for cancelling


class Constraint(NamedTuple):
    """From `low` to `high` of the literals are true. A negative number is a negated variable."""

    literals: tuple[int, ...]
    low: int
    high: int


IMPOSSIBLE = Constraint((), 1, 1)


@dataclass(frozen=True)
class Gate:
    """The label of a helper that is true exactly if `left operator right` is."""

    operator: str
    left: int
    right: int

    def __repr__(self) -> str:
        return f"the one that stands for a {self.operator} b"


class Model:
    """A solution is an assignment of the shown variables that extends to all constraints.

    Solvers branch on the shown variables in the order of their creation, true first.
    """

    def __init__(self) -> None:
        self.labels: list[Hashable] = [None]  # variables are numbered from 1, as in DIMACS
        self.numbers: dict[Hashable, int] = {}
        self.shown: list[int] = []
        self.constraints: list[Constraint] = []
        self.notes: list[str] = []  # on lines that may not mean what their author thinks
        self._noted: set[tuple[str, int]] = set()
        self._lineage = os.urandom(16)  # a copy keeps it, and so takes the original's variables
        self._literals = 0

    @property
    def variables(self) -> int:
        """How many there are, helpers included."""
        return len(self.labels) - 1

    @property
    def has_helpers(self) -> bool:
        return len(self.shown) < self.variables

    def helpers(self) -> list[int]:
        """The numbers of the variables that are not shown."""
        return sorted(set(range(1, len(self.labels))).difference(self.shown))

    def variable(self, label: Hashable, *, shown: bool = True) -> Literal:
        """A new variable. Helpers, with `shown=False`, never tell two solutions apart."""
        return Literal(self.add_variable(label, shown), self)

    def between(self, low: int, high: int, literals: Literals) -> None:
        """At least `low` and at most `high` of the literals are true."""
        if not (isinstance(low, int) and isinstance(high, int)):
            bound = high if isinstance(low, int) else low
            what = "a variable" if isinstance(bound, Literal) else brief(bound)
            raise InputError(f"bounds must be whole numbers, not {what}")
        self.add_constraint(low, high, self._numbers_of(literals))

    def exactly(self, count: int, literals: Literals) -> None:
        self.between(count, count, literals)

    def at_most(self, count: int, literals: Literals) -> None:
        self.between(0, count, literals)

    def at_least(self, count: int, literals: Literals) -> None:
        self.between(count, limits.LITERALS, literals)

    def any_of(self, literals: Literals) -> None:
        """A clause: at least one of the literals is true."""
        self.add_clause(self._numbers_of(literals))

    def implies(self, conditions: Literal | int | Literals, consequence: Literal | int) -> None:
        """If the condition holds, or all of several, then so does the consequence."""
        premises = conditions if isinstance(conditions, Iterable) else [conditions]
        negated = [-number for number in self._numbers_of(premises)]
        self.add_clause([*negated, self._number_of(consequence)])

    def accepts(self, true: Iterable[int]) -> bool:
        """Whether making just these variables true meets every constraint."""
        chosen = set(true)
        literals = chosen.union(-v for v in range(1, len(self.labels)) if v not in chosen)
        return all(
            low <= len(literals.intersection(members)) <= high
            for members, low, high in self.constraints
        )

    # The next three deal in plain numbers, and trust them. They are for everyway's own models.

    def add_variable(self, label: Hashable, shown: bool = True) -> int:
        """The number of a new variable."""
        number = len(self.labels)
        limits.require(number, limits.VARIABLES, "variables")
        if self.numbers.setdefault(label, number) != number:
            raise InputError(f"two variables have the label {brief(label)}")
        self.labels.append(label)
        if not number % _PER_CHECK:
            check_cancelled()
        if shown:
            self.shown.append(number)
        return number

    def add_clause(self, numbers: Iterable[int]) -> None:
        """Adds that at least one of the literals is true. Repeats are allowed."""
        self.add_constraint(1, limits.LITERALS, tuple(dict.fromkeys(numbers)))

    def add_constraint(self, low: int, high: int, numbers: Sequence[int]) -> None:
        """Adds the constraint in its simplest form, unless it always holds."""
        plain = tuple(numbers)
        if (variables := len(set(map(abs, plain)))) < len(plain):
            distinct = set(plain)
            if len(distinct) < len(plain):
                raise InputError("a constraint counts the same literal twice")
            # Of x and not-x, exactly one is true.
            plain = tuple(literal for literal in plain if -literal not in distinct)
            pairs = len(distinct) - variables
            low, high = low - pairs, high - pairs
        low, high = max(low, 0), min(high, len(plain))
        if low > high:
            plain, low, high = IMPOSSIBLE
        elif low == 0 and high == len(plain):
            return
        self._literals += len(plain)
        limits.require(self._literals, limits.LITERALS, "literals in the model")
        self.constraints.append(Constraint(plain, low, high))
        if len(plain) > _PER_CHECK or not len(self.constraints) % _PER_CHECK:
            check_cancelled()

    def _numbers_of(self, literals: Literals) -> list[int]:
        """An author's literals as plain numbers."""
        if not isinstance(literals, list):
            _require_literals(literals)
        return [
            x.number if type(x) is Literal and x.model is self else self._number_of(x)
            for x in literals
        ]

    def _number_of(self, literal: object) -> int:
        """An author's literal as a plain number. Anything else is refused by name."""
        if isinstance(literal, Literal):
            owner, variable = literal.model, abs(literal.number)
            if owner is not self and not (
                owner._lineage == self._lineage
                and variable <= self.variables
                and owner.labels[variable] == self.labels[variable]
            ):
                label = brief(owner.labels[variable])
                raise InputError(f"a constraint names a variable of another model: {label}")
            return literal.number
        if type(literal) is not int:
            advice = (
                "; `not`, `==` and `<` give such a constant at once, so write ~a, a ^ b or "
                "implies(a, b), and settle constants in Python"
            )
            raise InputError(
                f"a constraint takes this model's variables, not {brief(literal)}"
                + (advice if isinstance(literal, bool) else "")
            )
        if not 0 < abs(literal) <= self.variables:
            raise InputError(
                f"the number {brief(literal)} names no variable, or one of another model"
            )
        self._note(
            f"the plain number {literal} was read as in DIMACS, as the variable "
            f"{brief(self.labels[abs(literal)])}, and not as a constant or a label"
        )
        return literal

    def _gate(self, operator: str, left: Literal, right: object) -> Literal:
        """A helper that its two inputs determine, so that it changes no count."""
        if not isinstance(right, Literal):
            raise InputError(f"the operator {operator} takes two variables, not {brief(right)}")
        a, b = sorted([left.number, self._number_of(right)])
        if (label := Gate(operator, a, b)) not in self.numbers:
            out = self.add_variable(label, shown=False)
            definitions: dict[str, list[tuple[int, ...]]] = {
                "&": [(-out, a), (-out, b), (out, -a, -b)],
                "|": [(out, -a), (out, -b), (-out, a, b)],
                "^": [(-out, a, b), (-out, -a, -b), (out, -a, b), (out, a, -b)],
            }
            for clause in definitions[operator]:
                self.add_clause(clause)
        return Literal(self.numbers[label], self)

    def _tested_for_truth(self, literal: Literal) -> None:
        """Notes or refuses `if x` or `x and y`, which Python settles at once."""
        advice = "for `and`, `or` and `not` write &, | and ~"
        if isinstance(label := self.labels[abs(literal.number)], Gate):
            raise InputError(f"the result of {label.operator} cannot be tested for truth; {advice}")
        self._note(f"a variable was tested for truth, and Python takes each as true; {advice}")

    def _note(self, text: str) -> None:
        """Keeps one note for each line of the model's author."""
        frame = sys._getframe()
        while frame.f_back and frame.f_globals.get("__name__") in _CALLED_BY_AUTHORS:
            frame = frame.f_back
        file, line = frame.f_code.co_filename, frame.f_lineno
        if (file, line) not in self._noted and len(self.notes) < _MOST_NOTES:
            self._noted.add((file, line))
            named = frame.f_globals.get("__name__") == MODULE  # by whoever loads it
            self.notes.append(f"{'' if named else file + ': '}line {line}: {text}")


_CALLED_BY_AUTHORS = (__name__, Literal.__module__, "functools")


def _require_literals(literals: object) -> None:
    """Going through a dict gives its keys alone, which is right only if the values say nothing."""
    if isinstance(literals, Literal | int | bytes):
        raise InputError("a constraint takes a list of variables; put a single one in brackets")
    for key, value in literals.items() if isinstance(literals, Mapping) else ():
        if isinstance(value, Literal) and not isinstance(key, Literal):
            raise InputError("a constraint takes variables, not a dict of them; pass its .values()")
        if isinstance(value, Real) and float(value) != 1:
            raise InputError(
                "a dict of weights is not supported: a constraint counts each true literal once; "
                "if its values are no weights, pass its .keys()"
            )
