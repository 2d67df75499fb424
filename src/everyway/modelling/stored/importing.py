"""Imports an OR-Tools model as version 2 of the CNF encoding did. It must never change.

That version wrote arithmetic and automata out as tables and cases, and a wide helper as Booleans.
"""

from collections.abc import Hashable, Sequence
from itertools import combinations, pairwise, product
from typing import Any

from everyway.modelling.expressions import Literal, Sum
from everyway.modelling.formula import Derived
from everyway.modelling.imported import intervals, ranges, size
from everyway.modelling.importing import Importer, Required
from everyway.modelling.linear import collected
from everyway.modelling.proto import LinearFields
from everyway.modelling.terms import TRUE, Term, bounds, constant, indicator
from everyway.modelling.verbs.table import add_table
from everyway.support import limits

# A helper with more values than this is written as a sum of Booleans.
_MOST_VALUES_OF_HELPER = 1000
# A product is a table if that has at most this many rows.
_MOST_PRODUCT_ROWS = 5000


class Version2Importer(Importer):
    """The importer for stored files. Each method here replaces that of the same name."""

    def _integer(self, label: Hashable, domain: list[int], shown: bool) -> list[Term]:
        if shown or size(domain) <= _MOST_VALUES_OF_HELPER:
            limits.require(size(domain), limits.DOMAIN, "values of an integer")
            values = [v for low, high in intervals(domain) for v in range(low, high + 1)]
            return [Term(self._model.add_integer(label, values, shown))]
        bits = range((domain[-1] - domain[0]).bit_length())
        terms = [indicator(self._model.add_helper(), 1 << n) for n in bits]
        terms.append(constant(domain[0]))
        for low, high, inside in ranges(domain):
            self._model.add_linear(terms, low, high, inside)
        return terms

    def _sum(self, linear: Any, offset: int | None = None) -> Any:
        pairs = zip(linear.vars, linear.coeffs, strict=True)
        start = self._number(linear.offset if offset is None else offset)
        return sum((self._variable(x) * weight for x, weight in pairs), start)

    def _linear_terms(self, references: Sequence[int], weights: Sequence[int]) -> list[Term]:
        """Adds them up as sums, which may move the digits of a wide helper to the front."""
        terms: list[Term] = self._sum(LinearFields(references, weights, ()), 0).terms(self._model)
        return terms

    def _helper(self, low: int, high: int) -> Sum:
        """Returns a new integer that is not shown."""
        return Sum(self._model, self._integer(Derived(), [low, high], shown=False))

    def _range(self, total: Sum) -> tuple[int, int]:
        """Returns the least and the greatest value of the sum, after adding up like terms."""
        merged, offset = collected(total.terms(self._model))
        return bounds([*merged, constant(offset)])

    def _all_diff(self, fields: Any) -> Required:
        sums = list(map(self._sum, fields.exprs))
        if self._guards or any(size(self._range(total)) > limits.DOMAIN for total in sums):
            yield from (a != b for a, b in combinations(sums, 2))
        else:
            self._model.add_all_different(self._terms(sums))

    def _element(self, fields: Any) -> Required:
        index, target = self._index_and_target(fields)
        sums = self._columns(fields)
        yield from self._within(index, [0, len(sums) - 1])
        has_variable_items = fields.vars or any(item.vars for item in fields.exprs)
        if not (self._guards or has_variable_items) and size(self._range(target)) <= limits.DOMAIN:
            rows = enumerate(item.offset for item in fields.exprs)
            add_table(self._model, self._terms([index, target]), rows)
        else:
            yield from ((index != n) | (target == item) for n, item in enumerate(sums))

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
