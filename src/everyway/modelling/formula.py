"""The data of a model, and the methods that add to it in plain numbers, which they trust.

Each adds the simplest constraint that says what is asked, so that an exact cover stays one.
"""

import os
from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from math import gcd
from typing import NamedTuple, Self

from everyway.modelling.constraints import (
    FALSE,
    IMPOSSIBLE,
    TRUE,
    AllDifferent,
    Assignment,
    Compound,
    Constraint,
    Domain,
    Objective,
    Parity,
    Renaming,
    Table,
    Term,
    bounds,
    constant,
    indicator,
)
from everyway.modelling.sums import collected, require_small, simplified
from everyway.support import limits
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, brief

_PER_CHECK = 256  # variables, constraints or literals between two checks for cancelling


class Derived:
    """The label of a helper that everyway made. It equals no label of a user's."""

    def __repr__(self) -> str:
        return "one that stands for a condition or a sum"


def is_derived(label: object) -> bool:
    """Whether everyway made the variable of this label, alone or as a value of an integer."""
    return isinstance(label[0] if isinstance(label, tuple) and label else label, Derived)


class Edge(NamedTuple):
    """An edge of a cycle or a path, between two of the user's names."""

    ends: tuple[Hashable, Hashable]
    literal: int


class Formula:
    """A solution is an assignment of the shown variables that extends to all constraints."""

    def __init__(self) -> None:
        self.labels: list[Hashable] = [None]  # variables are numbered from 1, as in DIMACS
        self.numbers: dict[Hashable, int] = {}
        self.shown: list[int] = []
        self.constraints: list[Constraint] = []
        self.compounds: list[Compound] = []
        self.objective: Objective | None = None
        self.integers: dict[Hashable, Domain] = {}
        self.edges: list[Edge] = []  # for pictures
        self.lineage = os.urandom(16)  # a copy keeps it, and so takes the original's variables
        self._defined: dict[Hashable, int] = {}  # the helper for each condition
        self._literals = 0

    @property
    def variables(self) -> int:
        """How many there are, helpers included."""
        return len(self.labels) - 1

    @property
    def size(self) -> int:
        """What it counts towards the limit on literals."""
        return self._literals

    @property
    def has_helpers(self) -> bool:
        return len(self.shown) < self.variables

    def helpers(self) -> list[int]:
        """The numbers of the variables that are not shown."""
        return sorted(set(range(1, len(self.labels))).difference(self.shown))

    def accepts(self, true: Iterable[int]) -> bool:
        """Whether making just these variables true meets every constraint."""
        assignment = Assignment(true, self.variables)
        among = assignment.literals.intersection
        # These come first, since they give each integer one value.
        counts = (low <= len(among(literals)) <= high for literals, low, high in self.constraints)
        return all(counts) and all(compound.holds(assignment) for compound in self.compounds)

    def cost(self, true: Iterable[int]) -> int:
        """The objective's cost if just these variables are true."""
        assert self.objective
        return sum(map(Assignment(true, self.variables).value, self.objective.cost))

    # Variants

    def copy(self) -> Self:
        """A model that can be added to without changing this one."""
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin

    def without_constraints(self) -> Self:
        """A model with the same variables."""
        twin = self.copy()
        twin.constraints, twin.compounds, twin._literals = [], [], 0
        return twin

    def with_cost(self, low: int | None, high: int | None) -> Self:
        """The model with no objective, and with the cost of that held to this range."""
        assert self.objective
        twin, twin.objective = self.copy(), None
        twin.add_linear(self.objective.cost, low, high)
        return twin

    def renumbered(self, shown: Sequence[Hashable]) -> Self:
        """The same model, with its shown variables first and in the order of these labels."""
        twin, order = self.copy(), [0, *map(self.numbers.__getitem__, shown), *self.helpers()]
        numbers = {sign * old: sign * n for n, old in enumerate(order) for sign in (1, -1)}
        new = Renaming(numbers)
        twin.labels = [self.labels[old] for old in order]
        twin.numbers = {label: numbers[old] for label, old in self.numbers.items()}
        twin.shown, twin._defined = list(range(1, len(shown) + 1)), {}
        twin.constraints = [
            Constraint(new.literals(xs), low, high) for xs, low, high in self.constraints
        ]
        twin.compounds = [compound.renamed(new) for compound in self.compounds]
        twin.integers = {label: new.domain(domain) for label, domain in self.integers.items()}
        twin.edges = [Edge(ends, new.literal(literal)) for ends, literal in self.edges]
        if self.objective:
            twin.objective = self.objective._replace(cost=new.terms(self.objective.cost))
        return twin

    # Variables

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

    def add_variables(self, labels: Sequence[Hashable]) -> range:
        """The numbers of new shown variables, whose labels must all differ."""
        numbers = range(len(self.labels), len(self.labels) + len(labels))
        limits.require(numbers.stop - 1, limits.VARIABLES, "variables")
        self.numbers.update(zip(labels, numbers, strict=True))
        self.labels += labels
        self.shown += numbers
        assert len(self.numbers) == self.variables
        return numbers

    def add_integer(self, label: Hashable, values: Sequence[int], shown: bool = True) -> Domain:
        """A new integer that has one of these rising values."""
        if label in self.integers:
            raise InputError(f"two integers have the label {brief(label)}")
        require_small(max(-values[0], values[-1]), "an integer")
        limits.require(len(values), limits.DOMAIN, f"values for the integer {brief(label)}")
        literals = [self.add_variable((label, value), shown) for value in values]
        self.add_constraint(1, 1, literals)
        self.integers[label] = Domain(tuple(values), tuple(literals))
        return self.integers[label]

    # Constraints

    def add_clause(self, numbers: Iterable[int]) -> None:
        """Adds that at least one of the literals is true. Repeats are allowed."""
        literals = tuple(numbers)
        if len(set(map(abs, literals))) == len(literals) > 0:  # as in most of a large model
            self._append(Constraint(literals, 1, len(literals)))
        else:
            self.add_constraint(1, limits.LITERALS, tuple(dict.fromkeys(literals)))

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
        if low > 0 or high < len(plain):
            self._append(Constraint(plain, low, high) if low <= high else IMPOSSIBLE)

    def _append(self, constraint: Constraint) -> None:
        self._literals += (length := len(constraint.literals))
        if self._literals > limits.LITERALS:
            limits.require(self._literals, limits.LITERALS, "literals in the model")
        self.constraints.append(constraint)
        if length > _PER_CHECK or not len(self.constraints) % _PER_CHECK:
            check_cancelled()

    def add_compound(self, compound: Compound, size: int) -> None:
        """Adds it as it is. `size` is what it counts towards the limit on literals."""
        self._literals += size
        limits.require(self._literals, limits.LITERALS, "literals in the model")
        self.compounds.append(compound)
        check_cancelled()

    def add_any(self, literals: Iterable[int]) -> None:
        """Adds that at least one of the literals, which may be constants, is true."""
        self.add_linear(map(indicator, dict.fromkeys(literals)), 1, None)

    def add_linear(
        self, terms: Iterable[Term], low: int | None, high: int | None, inside: bool = True
    ) -> None:
        """Adds that the sum is inside the range, or outside it. None is no bound."""
        linear = simplified(terms, low, high)
        if isinstance(linear, bool):
            self.add_constraint(int(linear != inside), 1, ())
            return
        (terms, low, high, _), (least, most) = linear, bounds(linear.terms)
        if not inside and (low == least or high == most):  # then the outside is a range too
            self.add_linear(terms, *((high + 1, None) if low == least else (None, low - 1)))
        elif inside and (literals := linear.counted()):
            self.add_constraint(low - least, high - least, literals)
        elif len(terms) == 1:
            choices = terms[0].choices()
            self.add_constraint(0, 0, [x for v, x in choices if (low <= v <= high) != inside])
        elif len(terms) == 2 and low == high and not inside:
            self.add_all_different([terms[0], Term(terms[1].domain, -terms[1].weight, low)])
        else:
            self.add_compound(linear._replace(truth=TRUE if inside else FALSE), len(terms))

    def add_parity(self, literals: Sequence[int]) -> None:
        """Adds that an odd number of the literals, which may be constants, is true."""
        if len(literals) <= 2:
            self.add_linear(map(indicator, literals), 1, 1)
        else:
            self.add_compound(Parity(tuple(literals)), len(literals))

    def add_all_different(self, terms: Sequence[Term]) -> None:
        if len(terms) > 1:
            self.add_compound(AllDifferent(tuple(terms)), sum(len(t.domain.values) for t in terms))

    def add_table(self, terms: Sequence[Term], rows: Iterable[tuple[int, ...]]) -> None:
        table = Table(tuple(terms), frozenset(rows))
        if terms and table.rows:
            self.add_compound(table, len(terms) * len(table.rows))
        else:
            self.add_constraint(int(not table.rows), 1, ())

    def set_objective(self, terms: Iterable[Term], sign: int) -> None:
        """Only the solutions count in which the sum, times the sign, is least."""
        if self.objective:
            raise InputError(
                "the model has an objective already; for two aims, weigh them in one sum"
            )
        merged, offset = collected(terms)
        unit = gcd(*(term.weight for term in merged)) or 1
        cost = tuple(Term(term.domain, sign * term.weight // unit) for term in merged)
        self.objective = Objective(cost, sign * unit, offset)

    # Helpers that their inputs determine, and which so change no count

    def literal_for_linear(self, terms: Iterable[Term], low: int | None, high: int | None) -> int:
        """A literal that is true exactly if the sum is in the range."""
        linear = simplified(terms, low, high)
        if isinstance(linear, bool):
            return TRUE if linear else FALSE
        terms, low, high, _ = linear
        if len(terms) == 1:
            for sign in (1, -1):  # one value inside the range, or one outside it
                own = [x for v, x in terms[0].choices() if (low <= v <= high) == (sign == 1)]
                if len(own) <= 1:
                    return sign * (own[0] if own else FALSE)
        key = frozenset((term.domain.key, term.weight) for term in terms), low, high
        if key not in self._defined:
            self._defined[key] = self.add_variable(Derived(), shown=False)
            self.add_compound(linear._replace(truth=self._defined[key]), len(terms))
        return self._defined[key]

    def literal_for_any(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly if at least one of these is."""
        inputs = dict.fromkeys(literal for literal in literals if literal != FALSE)
        if TRUE in inputs or any(-literal in inputs for literal in inputs):
            return TRUE
        if len(inputs) <= 1:
            return next(iter(inputs), FALSE)
        if (key := ("any", frozenset(inputs))) not in self._defined:
            out = self._defined[key] = self.add_variable(Derived(), shown=False)
            self.add_clause([-out, *inputs])
            for literal in inputs:
                self.add_clause([out, -literal])
        return self._defined[key]

    def literal_for_parity(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly if an odd number of these is."""
        sign, inputs = 1, set[int]()
        for literal in literals:
            inputs ^= {abs(literal)}
            sign = -sign if literal < 0 else sign
        if TRUE in inputs:
            sign, inputs = -sign, inputs - {TRUE}
        if len(inputs) <= 1:
            return sign * next(iter(inputs), FALSE)
        if (key := ("odd", frozenset(inputs))) not in self._defined:
            self._defined[key] = self.add_variable(Derived(), shown=False)
            self.add_parity([-self._defined[key], *sorted(inputs)])
        return sign * self._defined[key]

    def term_for_sum(self, terms: Iterable[Term]) -> Term:
        """One term that is always equal to the sum."""
        merged, offset = collected(terms)
        if len(merged) <= 1:
            return merged[0]._replace(offset=offset) if merged else constant(offset)
        (least, most), unit = bounds(merged), gcd(*(term.weight for term in merged))
        values = range(least // unit, most // unit + 1)
        limits.require(len(values), limits.DOMAIN, "values for a sum in all_different or table")
        total = self.add_integer(Derived(), values, shown=False)
        self.add_linear([*merged, Term(total, -unit)], 0, 0)
        return Term(total, unit, offset)
