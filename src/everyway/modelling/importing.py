"""Reads an OR-Tools `CpModel` into a model, through its proto alone.

Most constraints become conditions, which is what lets any of them have enforcement literals.
"""

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations, pairwise, product
from typing import Any

from everyway.modelling.constraints import TRUE, Term
from everyway.modelling.expressions import Condition, Literal, Sum, whole
from everyway.modelling.formula import Derived, Formula
from everyway.modelling.imported import Variables, ranges, size
from everyway.modelling.linear import range_of
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.table import add_table
from everyway.support import limits
from everyway.support.errors import InputError, brief, place

Conditions = Iterator[Condition]

_REFUSED = ("interval", "no_overlap", "no_overlap_2d", "cumulative", "reservoir", "routes")
_TAKEN = (
    *("linear", "bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor", "all_diff"),
    *("element", "table", "circuit", "inverse", "automaton"),
    *("int_prod", "int_div", "int_mod", "lin_max"),
)
_MOST_ROWS = 5000  # of the table for a product


class Importer(Variables):
    """There is a method for each kind of constraint, named as in the proto."""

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
        self._guards: list[int] = []  # the enforcement literals of the constraint in hand

    def run(self, shown: Iterable[Any] | None) -> None:
        """Adds the variables, the constraints and the objective to the model."""
        certain = [(k, getattr(c, k)) for k, c in self._constraints if not c.enforcement_literal]
        self._declare(shown, certain)
        for number, (kind, constraint) in enumerate(self._constraints):
            self._guards = [self._literal(x).number for x in constraint.enforcement_literal]
            name = f", {brief(constraint.name)}" if constraint.name else ""
            with place(f"constraint {number} ({kind}{name})"):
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
        """One term for each sum."""
        return [self._model.term_for_sum(each.terms(self._model)) for each in sums]

    def _range(self, total: Sum) -> tuple[int, int]:
        return range_of(total.terms(self._model))

    def _cases(self, total: Sum) -> list[tuple[int, Literal]]:
        """Each value that the sum may have, with the literal for its having it."""
        return [(v, Literal(x, self._model)) for v, x in self._terms([total])[0].choices()]

    def _any(self, conditions: Iterable[Condition]) -> Condition:
        return reduce(operator.or_, conditions, ~Literal(TRUE, self._model))

    def _within(self, total: Any, domain: Sequence[int]) -> Conditions:
        """That the sum lies between the ends of the domain, and in none of its gaps."""
        terms, model = total.terms(self._model), self._model
        for low, high, inside in ranges(domain):
            if self._guards:
                literal = model.literal_for_linear(terms, low, high)
                yield Literal(literal if inside else -literal, model)
            else:
                model.add_linear(terms, low, high, inside)

    # Constraints

    def _linear(self, linear: Any) -> Conditions:
        return self._within(self._sum(linear, 0), list(linear.domain))

    def _count(self, references: Iterable[int], low: int, high: int) -> Conditions:
        """That so many of the literals are true."""
        return self._within(sum(map(self._literal, references), self._number(0)), [low, high])

    def _bool_or(self, own: Any) -> Conditions:
        self._model.add_any(
            [*(-x for x in self._guards), *(self._literal(x).number for x in own.literals)]
        )
        return iter(())

    def _bool_and(self, own: Any) -> Conditions:
        return map(self._literal, own.literals)

    def _at_most_one(self, own: Any) -> Conditions:
        return self._count(own.literals, 0, 1)

    def _exactly_one(self, own: Any) -> Conditions:
        return self._count(own.literals, 1, 1)

    def _bool_xor(self, own: Any) -> Conditions:
        yield reduce(operator.xor, map(self._literal, own.literals), self._any([]))

    def _all_diff(self, own: Any) -> Conditions:
        sums = list(map(self._sum, own.exprs))
        if self._guards or any(size(self._range(each)) > limits.DOMAIN for each in sums):
            yield from (a != b for a, b in combinations(sums, 2))
        else:
            self._model.add_all_different(self._terms(sums))

    def _element(self, own: Any) -> Conditions:
        index, target, items = self._sum(own.linear_index), self._sum(own.linear_target), own.exprs
        if own.vars:  # the older form
            index, target = self._variable(own.index), self._variable(own.target)
        sums = list(map(self._variable, own.vars)) or list(map(self._sum, items))
        yield from self._within(index, [0, len(sums) - 1])
        if not (self._guards or own.vars or any(item.vars for item in items)) and (
            size(self._range(target)) <= limits.DOMAIN
        ):
            rows = enumerate(item.offset for item in items)
            add_table(self._model, self._terms([index, target]), rows)
        else:
            yield from ((index != n) | (target == item) for n, item in enumerate(sums))

    def _columns(self, own: Any) -> list[Any]:
        """The integers of a table or an automaton, in either of the proto's forms."""
        return list(map(self._variable, own.vars)) or list(map(self._sum, own.exprs))

    def _table(self, own: Any) -> Conditions:
        if sums := self._columns(own):
            rows = list(zip(*[iter(own.values)] * len(sums), strict=True))
            yield from self._rows(sums, rows, own.negated)

    def _rows(self, sums: Sequence[Any], rows: Iterable[Any], negated: bool = False) -> Conditions:
        """That the values are one of the rows, or none of them."""
        misses = (self._any(map(operator.ne, sums, row)) for row in rows)
        if negated:
            yield from misses
        elif self._guards:
            yield self._any(~miss for miss in misses)
        else:
            add_table(self._model, self._terms(sums), rows)

    def _automaton(self, own: Any) -> Conditions:
        steps = list(
            zip(own.transition_tail, own.transition_label, own.transition_head, strict=True)
        )
        letters, states, possible = self._columns(own), [], {own.starting_state}
        for _ in range(len(letters) + 1):
            domain = self._model.add_integer(Derived(), sorted(possible) or [0], shown=False)
            states.append(Sum(self._model, [Term(domain)]))
            possible = {head for tail, _, head in steps if tail in possible}
        for letter, (before, after) in zip(letters, pairwise(states), strict=True):
            yield from self._rows([before, letter, after], steps)
        yield self._any(states[-1] == final for final in own.final_states)

    def _inverse(self, own: Any) -> Conditions:
        direct, inverse = (list(map(self._variable, xs)) for xs in (own.f_direct, own.f_inverse))
        for each in (*direct, *inverse):
            yield from self._within(each, [0, len(direct) - 1])
        for (i, forth), (j, back) in product(enumerate(direct), enumerate(inverse)):
            yield ~((forth == j) ^ (back == i))

    def _circuit(self, own: Any) -> Conditions:
        off = self._any(Literal(-guard, self._model) for guard in self._guards)
        edges: list[tuple[int, int, Condition]] = list(
            zip(own.tails, own.heads, map(self._literal, own.literals), strict=True)
        )
        # Where it is not enforced, it gets the empty circuit in place of the edges.
        loopless = {*own.tails, *own.heads} - {a for a, b, _ in edges if a == b}
        edges += [(n, n, ~Literal(TRUE, self._model)) for n in sorted(loopless) if self._guards]
        arcs = [(a, b, (x | off if a == b else x & ~off).literal(self._model)) for a, b, x in edges]
        self._model.add_compound(Cycle(tuple(arcs), directed=True), len(arcs))
        return iter(())

    def _lin_max(self, own: Any) -> Conditions:
        target, sums = self._sum(own.target), list(map(self._sum, own.exprs))
        yield from (target >= each for each in sums)
        yield self._any(target <= each for each in sums)

    def _int_prod(self, own: Any) -> Conditions:
        factors = sorted(map(self._sum, own.exprs), key=lambda each: size(self._range(each)))
        so_far = factors.pop() if factors else self._number(1)
        if not factors:
            yield self._sum(own.target) == so_far
        while factors:
            factor = factors.pop()
            ends = [a * b for a, b in product(self._range(factor), self._range(so_far))]
            result = self._helper(min(ends), max(ends)) if factors else self._sum(own.target)
            yield from self._product(factor, so_far, result)
            so_far = result

    def _product(self, a: Any, b: Any, result: Any) -> Conditions:
        """A table, if that is small. Otherwise, with each value of `a` the product is a sum."""
        sizes = [size(self._range(each)) for each in (a, b, result)]
        is_square = not any(self._range(a - b))
        rows = sizes[0] if is_square else sizes[0] * sizes[1]
        if self._guards or sizes[0] == 1 or max(rows, sizes[2]) > _MOST_ROWS:
            yield from self._by_cases(a, lambda value: [result == b * value])
            return
        terms = self._terms([a, b, result])
        firsts, seconds = ([value for value, _ in term.choices()] for term in terms[:2])
        pairs = zip(firsts, firsts, strict=True) if is_square else product(firsts, seconds)
        add_table(self._model, terms, ((x, y, x * y) for x, y in pairs))

    def _int_div(self, own: Any) -> Conditions:
        dividend, divisor = map(self._sum, own.exprs)
        return self._division(dividend, divisor, self._sum(own.target), None)

    def _int_mod(self, own: Any) -> Conditions:
        dividend, divisor = map(self._sum, own.exprs)
        (low, high), (least, _) = self._range(dividend), self._range(divisor)
        quotient = self._helper(min(low, 0) // max(least, 1), max(high, 0) // max(least, 1))
        return self._division(dividend, divisor, quotient, self._sum(own.target))

    def _division(self, dividend: Any, divisor: Sum, quotient: Any, remainder: Any) -> Conditions:
        """CP-SAT rounds towards zero, so the remainder has the sign of the dividend."""

        def by(value: int) -> Conditions:
            rest = dividend - quotient * value
            if remainder is not None:
                yield remainder == rest
                rest = remainder
            yield from (rest < abs(value), rest > -abs(value))
            yield from ((dividend < 0) | (rest >= 0), (dividend > 0) | (rest <= 0))

        return self._by_cases(divisor, by)

    def _by_cases(self, total: Sum, conditions: Any) -> Conditions:
        """For each value of the sum: if it has that value, the conditions for it hold."""
        for value, has_it in self._cases(total):
            for condition in conditions(value):
                yield condition if has_it.number == TRUE else ~has_it | condition

    def _objective(self) -> None:
        """Takes over the objective, if there is one. The proto always minimises."""
        proto, model = self._proto, self._model
        if proto.has_objective():
            own = proto.objective
            total, scale = (
                self._sum(own, 0),
                whole(own.scaling_factor or 1, "the objective's scale"),
            )
            for condition in self._within(total, list(own.domain)) if own.domain else ():
                self._enforce(condition)
            total = (total + whole(own.offset, "the objective's offset")) * scale
            model.set_objective(total.terms(model), 1 if scale > 0 else -1)
        elif proto.has_floating_point_objective():
            own = proto.floating_point_objective
            total = self._sum(own, whole(own.offset, "the objective's offset"))
            model.set_objective(total.terms(model), -1 if own.maximize else 1)


def _kind(constraint: Any) -> str:
    """The name of the constraint's kind."""
    kinds = (kind for kind in (*_TAKEN, *_REFUSED) if getattr(constraint, f"has_{kind}")())
    return next(kinds, "empty or unknown")
