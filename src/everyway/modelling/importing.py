"""Reads an OR-Tools `CpModel` into a model. It uses only the proto, and imports no OR-Tools.

`imported.py` explains the proto. A constraint there may have *enforcement literals*, or guards, and
need hold only if all of them are true. So most constraints become conditions that the guards imply.
"""

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations, pairwise, product
from typing import Any

from everyway.modelling.constraints import TRUE, Term, bounds, constant
from everyway.modelling.expressions import Condition, Literal, Sum, whole
from everyway.modelling.formula import Derived, Formula
from everyway.modelling.imported import ImportedVariables, ranges, size
from everyway.modelling.linear import collected
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.table import add_table
from everyway.support import limits
from everyway.support.errors import InputError, brief, errors_at

Required = Iterator[Condition]  # conditions that must hold if the guards do

# The kinds of constraint, by their names in the proto.
_REFUSED = ("interval", "no_overlap", "no_overlap_2d", "cumulative", "reservoir", "routes")
_TAKEN = (
    *("linear", "bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor", "all_diff"),
    *("element", "table", "circuit", "inverse", "automaton"),
    *("int_prod", "int_div", "int_mod", "lin_max"),
)
_MOST_PRODUCT_ROWS = 5000  # A larger table for a product takes too long to build and to encode.


class Importer(ImportedVariables):
    """A reader of one `CpModel`, which adds the same variables and constraints to a model.

    Each kind of constraint has a method that is named as in the proto. It yields the conditions to
    require, or adds to the model directly where a plainer constraint is possible.
    """

    def __init__(self, model: Formula, source: Any) -> None:
        if not hasattr(source, "validate"):
            raise InputError(f"from_cp_sat takes an OR-Tools CpModel, not {brief(source)}")
        super().__init__(model, source.proto)
        self._constraints = [(_kind(c), c) for c in self._proto.constraints]
        if refused := sorted({kind for kind, _ in self._constraints}.difference(_TAKEN)):
            names = " or ".join(refused).replace("routes", "multiple_circuit")
            raise InputError(f"from_cp_sat does not take {names} constraints")
        if fault := source.validate():
            raise InputError(f"CP-SAT itself refuses the model: {fault.splitlines()[0]}")
        self._guards: list[int] = []  # the enforcement literals of the current constraint

    def run(self, shown: Iterable[Any] | None) -> None:
        """Adds the variables, the constraints and the objective to the model."""
        unconditional = [
            (kind, getattr(constraint, kind))
            for kind, constraint in self._constraints
            if not constraint.enforcement_literal
        ]
        self._declare(shown, unconditional)
        for number, (kind, constraint) in enumerate(self._constraints):
            self._guards = [self._literal(x).number for x in constraint.enforcement_literal]
            name = f", {brief(constraint.name)}" if constraint.name else ""
            with errors_at(f"constraint {number} ({kind}{name})"):
                for condition in getattr(self, f"_{kind}")(getattr(constraint, kind)):
                    self._enforce(condition)
        self._guards = []
        for reference in self._proto.assumptions:
            self._enforce(self._literal(reference))
        self._objective()

    def _enforce(self, condition: Condition) -> None:
        """Adds that the condition holds if the enforcement literals do."""
        if self._guards:
            self._model.add_any([*(-x for x in self._guards), condition.literal(self._model)])
        else:
            condition.require(self._model)

    def _terms(self, sums: Iterable[Sum]) -> list[Term]:
        return [self._model.term_for_sum(total.terms(self._model)) for total in sums]

    def _range(self, total: Sum) -> tuple[int, int]:
        """Returns the least and the greatest value of the sum, after adding up like terms."""
        merged, offset = collected(total.terms(self._model))
        return bounds([*merged, constant(offset)])

    def _any(self, conditions: Iterable[Condition]) -> Condition:
        return reduce(operator.or_, conditions, ~Literal(TRUE, self._model))

    def _within(self, total: Any, domain: Sequence[int]) -> Required:
        """Requires that the sum lies between the ends of the domain, and in none of its gaps."""
        model = self._model
        terms = total.terms(model)
        for low, high, inside in ranges(domain):
            if self._guards:
                literal = model.literal_for_linear(terms, low, high)
                yield Literal(literal if inside else -literal, model)
            else:
                model.add_linear(terms, low, high, inside)

    # Constraints

    def _linear(self, linear: Any) -> Required:
        return self._within(self._sum(linear, 0), list(linear.domain))

    def _count(self, references: Iterable[int], low: int, high: int) -> Required:
        """Requires that from `low` to `high` of the literals are true."""
        return self._within(sum(map(self._literal, references), self._number(0)), [low, high])

    def _bool_or(self, fields: Any) -> Required:
        self._model.add_any(
            [*(-x for x in self._guards), *(self._literal(x).number for x in fields.literals)]
        )
        return iter(())

    def _bool_and(self, fields: Any) -> Required:
        return map(self._literal, fields.literals)

    def _at_most_one(self, fields: Any) -> Required:
        return self._count(fields.literals, 0, 1)

    def _exactly_one(self, fields: Any) -> Required:
        return self._count(fields.literals, 1, 1)

    def _bool_xor(self, fields: Any) -> Required:
        yield reduce(operator.xor, map(self._literal, fields.literals), self._any([]))

    def _all_diff(self, fields: Any) -> Required:
        sums = list(map(self._sum, fields.exprs))
        if self._guards or any(size(self._range(total)) > limits.DOMAIN for total in sums):
            yield from (a != b for a, b in combinations(sums, 2))
        else:
            self._model.add_all_different(self._terms(sums))

    def _element(self, fields: Any) -> Required:
        if fields.vars:  # This is the proto's older form.
            index, target = self._variable(fields.index), self._variable(fields.target)
        else:
            index, target = self._sum(fields.linear_index), self._sum(fields.linear_target)
        sums = self._columns(fields)
        yield from self._within(index, [0, len(sums) - 1])
        has_variable_items = fields.vars or any(item.vars for item in fields.exprs)
        if not (self._guards or has_variable_items) and size(self._range(target)) <= limits.DOMAIN:
            rows = enumerate(item.offset for item in fields.exprs)
            add_table(self._model, self._terms([index, target]), rows)
        else:
            yield from ((index != n) | (target == item) for n, item in enumerate(sums))

    def _columns(self, fields: Any) -> list[Any]:
        """Returns the list of integers that a constraint has, in either of the proto's forms."""
        return list(map(self._variable, fields.vars)) or list(map(self._sum, fields.exprs))

    def _table(self, fields: Any) -> Required:
        if sums := self._columns(fields):
            # The proto has the rows one after another in a flat list.
            rows = list(zip(*[iter(fields.values)] * len(sums), strict=True))
            yield from self._rows(sums, rows, fields.negated)

    def _rows(self, sums: Sequence[Any], rows: Iterable[Any], negated: bool = False) -> Required:
        """Requires that the values are one of the rows, or with `negated` none of them."""
        misses = (self._any(map(operator.ne, sums, row)) for row in rows)  # "it is not this row"
        if negated:
            yield from misses
        elif self._guards:
            yield self._any(~miss for miss in misses)
        else:
            add_table(self._model, self._terms(sums), rows)

    def _automaton(self, fields: Any) -> Required:
        """Adds an integer for the state at each step, and requires a transition for each letter."""
        columns = fields.transition_tail, fields.transition_label, fields.transition_head
        steps = list(zip(*columns, strict=True))
        letters = self._columns(fields)
        states = []
        possible = {fields.starting_state}
        for _ in range(len(letters) + 1):
            domain = self._model.add_integer(Derived(), sorted(possible) or [0], shown=False)
            states.append(Sum(self._model, [Term(domain)]))
            possible = {head for tail, _, head in steps if tail in possible}
        for letter, (before, after) in zip(letters, pairwise(states), strict=True):
            yield from self._rows([before, letter, after], steps)
        yield self._any(states[-1] == final for final in fields.final_states)

    def _inverse(self, fields: Any) -> Required:
        direct = list(map(self._variable, fields.f_direct))
        inverse = list(map(self._variable, fields.f_inverse))
        for total in (*direct, *inverse):
            yield from self._within(total, [0, len(direct) - 1])
        for (i, forth), (j, back) in product(enumerate(direct), enumerate(inverse)):
            yield ~((forth == j) ^ (back == i))

    def _circuit(self, fields: Any) -> Required:
        off = self._any(Literal(-guard, self._model) for guard in self._guards)
        edges: list[tuple[int, int, Condition]] = list(
            zip(fields.tails, fields.heads, map(self._literal, fields.literals), strict=True)
        )
        # If a guard is false, `off` makes every self-loop true and every other edge false. That is
        # the empty circuit, which always holds. So each node needs a self-loop.
        loopless = {*fields.tails, *fields.heads} - {a for a, b, _ in edges if a == b}
        edges += [(n, n, ~Literal(TRUE, self._model)) for n in sorted(loopless) if self._guards]
        arcs = [(a, b, (x | off if a == b else x & ~off).literal(self._model)) for a, b, x in edges]
        self._model.add_compound(Cycle(tuple(arcs), directed=True), len(arcs))
        return iter(())

    def _lin_max(self, fields: Any) -> Required:
        target = self._sum(fields.target)
        sums = list(map(self._sum, fields.exprs))
        yield from (target >= total for total in sums)
        yield self._any(target <= total for total in sums)

    def _int_prod(self, fields: Any) -> Required:
        factors = sorted(map(self._sum, fields.exprs), key=lambda total: size(self._range(total)))
        so_far = factors.pop() if factors else self._number(1)
        if not factors:
            yield self._sum(fields.target) == so_far
        while factors:
            factor = factors.pop()
            ends = [a * b for a, b in product(self._range(factor), self._range(so_far))]
            result = self._helper(min(ends), max(ends)) if factors else self._sum(fields.target)
            yield from self._product(factor, so_far, result)
            so_far = result

    def _product(self, a: Any, b: Any, result: Any) -> Required:
        """Requires `a * b == result`: as a table if that is small, or else by cases of `a`."""
        sizes = [size(self._range(total)) for total in (a, b, result)]
        is_square = not any(self._range(a - b))
        rows = sizes[0] if is_square else sizes[0] * sizes[1]
        if self._guards or sizes[0] == 1 or max(rows, sizes[2]) > _MOST_PRODUCT_ROWS:
            yield from self._by_cases(a, lambda value: [result == b * value])
            return
        terms = self._terms([a, b, result])
        firsts, seconds = ([value for value, _ in term.choices()] for term in terms[:2])
        pairs = zip(firsts, firsts, strict=True) if is_square else product(firsts, seconds)
        add_table(self._model, terms, ((x, y, x * y) for x, y in pairs))

    def _int_div(self, fields: Any) -> Required:
        dividend, divisor = map(self._sum, fields.exprs)
        return self._division(dividend, divisor, self._sum(fields.target), None)

    def _int_mod(self, fields: Any) -> Required:
        dividend, divisor = map(self._sum, fields.exprs)
        low, high = self._range(dividend)
        least, _ = self._range(divisor)
        quotient = self._helper(min(low, 0) // max(least, 1), max(high, 0) // max(least, 1))
        return self._division(dividend, divisor, quotient, self._sum(fields.target))

    def _division(self, dividend: Any, divisor: Sum, quotient: Any, remainder: Any) -> Required:
        """Requires a division that rounds towards zero, as CP-SAT's does."""

        def by(value: int) -> Required:
            rest = dividend - quotient * value
            if remainder is not None:
                yield remainder == rest
                rest = remainder
            yield from (rest < abs(value), rest > -abs(value))
            yield from ((dividend < 0) | (rest >= 0), (dividend > 0) | (rest <= 0))

        return self._by_cases(divisor, by)

    def _by_cases(self, total: Sum, conditions: Any) -> Required:
        """Requires, for each value of the sum, that the value implies `conditions(value)`."""
        for value, literal in self._terms([total])[0].choices():
            for condition in conditions(value):
                yield condition if literal == TRUE else Literal(-literal, self._model) | condition

    def _objective(self) -> None:
        """Takes over the objective, if there is one. The proto always minimises."""
        proto = self._proto
        model = self._model
        if proto.has_objective():
            fields = proto.objective
            total = self._sum(fields, 0)
            scale = whole(fields.scaling_factor or 1, "the objective's scale")
            if fields.domain:
                for condition in self._within(total, list(fields.domain)):
                    self._enforce(condition)
            total = (total + whole(fields.offset, "the objective's offset")) * scale
            model.set_objective(total.terms(model), 1 if scale > 0 else -1)
        elif proto.has_floating_point_objective():
            fields = proto.floating_point_objective
            total = self._sum(fields, whole(fields.offset, "the objective's offset"))
            model.set_objective(total.terms(model), -1 if fields.maximize else 1)


def _kind(constraint: Any) -> str:
    kinds = (kind for kind in (*_TAKEN, *_REFUSED) if getattr(constraint, f"has_{kind}")())
    return next(kinds, "empty or unknown")
