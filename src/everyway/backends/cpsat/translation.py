"""Extends the translation for CP-SAT to the compound constraints that it has forms of its own for.

An integer that a sum, a table or an all-different uses becomes an integer of CP-SAT's. It gets a
Boolean for a value only if some other constraint needs one.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import filterfalse, groupby
from operator import itemgetter
from typing import Any

from everyway.backends.cpsat.plain import BOOLEAN_LINE_LENGTH, PlainTranslation
from everyway.modelling.all_different import AllDifferent
from everyway.modelling.constraints import (
    FALSE,
    IMPOSSIBLE,
    TRUE,
    Constraint,
    Term,
    bounds,
)
from everyway.modelling.linear import Linear
from everyway.modelling.parity import Parity
from everyway.modelling.parts import Subproblem
from everyway.modelling.search_constraints import Preference
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.table import TableConstraint
from everyway.support.cancelling import cancellable


class Translation(PlainTranslation):
    """A subproblem as a CP-SAT model with integers, which follow the Booleans in the proto."""

    takes = (Linear, Parity, AllDifferent, TableConstraint, Cycle, Preference)

    def __init__(self, problem: Subproblem) -> None:
        terms = (term for compound in problem.compounds for term in getattr(compound, "terms", ()))
        domains = {term.domain.key: term.domain for term in terms}.values()
        self._integers = [d for d in domains if len(d.values) > 1 and not d.is_boolean]
        self._integer_of: dict[int, int] = {}  # for a value's variable, a position in `_integers`
        for position, domain in enumerate(self._integers):
            self._integer_of |= dict.fromkeys(domain.literals, position)
        # Lowering rules out values by the thousand. Few of those variables are named anywhere else,
        # so they are declared only on first use.
        self._false: set[int] = set()
        if problem.compounds:
            banned = (row.literals for row in problem.constraints if not row.high)
            self._false = {literal for literals in banned for literal in literals if literal > 0}
            self._false.difference_update(*(domain.literals for domain in domains))
        super().__init__(problem)

    def _choose_booleans(self, problem: Subproblem) -> list[int]:
        absent = self._false.union(self._integer_of)
        return list(filterfalse(absent.__contains__, range(1, problem.variables + 1)))

    def _add_constraints_and_strategy(self, problem: Subproblem) -> None:
        self._indices = {d.key: self._declare(_intervals(d.values)) for d in self._integers}
        has_one_value = {Constraint(domain.literals, 1, 1) for domain in self._integers}
        for row in cancellable(problem.constraints):
            if has_one_value and row in has_one_value:
                continue
            if row.high or not self._false.issuperset(row.literals):
                self.add(row)
        adders: dict[type, Callable[[Any], None]] = {
            Linear: self._add_linear,
            Parity: self._add_parity,
            AllDifferent: self._add_all_different,
            TableConstraint: self._add_table,
            Cycle: self._add_cycle,
            Preference: self._add_preference,
        }
        for compound in cancellable(problem.compounds):
            adders[type(compound)](compound)
        # The search takes the shown variables in order, true first, which is an integer's least
        # value first. An integer's key starts with its first variable.
        order = [(v, index, "SELECT_MAX_VALUE") for index, v in enumerate(self._booleans)]
        order += [(key[0], index, "SELECT_MIN_VALUE") for key, index in self._indices.items()]
        shown = sorted(entry for entry in order if entry[0] <= problem.shown)
        for first_value, run in groupby(shown, itemgetter(2)):
            self._add_strategy([index for _, index, _ in run], first_value)

    def _read_values(self, lines: str) -> list[int]:
        true = super()._read_values(lines)
        if not self._integers:
            return true
        # The integers follow the Booleans, and every second word there is a value.
        rest = lines[BOOLEAN_LINE_LENGTH * len(self._booleans) :]
        words = rest.split(None, 2 * len(self._integers))[1::2]
        for (values, literals), word in zip(self._integers, words, strict=True):
            true.append(literals[bisect_left(values, int(word))])
        return sorted(true)

    def _declare(self, domain: Sequence[int]) -> int:
        """Returns the index of a new variable. A domain is given by the ends of its intervals."""
        self.proto.variables.add().domain.extend(domain)
        return len(self.proto.variables) - 1

    def _references_of(self, literals: Sequence[int]) -> list[int]:
        declared = self._references  # A large model spends its time here, so this saves a call.
        return [declared[x] if x in declared else self._reference(x) for x in literals]

    def _reference(self, literal: int) -> int:
        """Returns the literal's reference. That of a constant or a value is made on first use."""
        variable = abs(literal)
        if variable not in self._references:
            index = self._declare([int(variable == TRUE), int(variable not in self._false)])
            self._references[variable] = index
            self._references[-variable] = ~index
            if variable in self._integer_of:
                position = self._integer_of[variable]
                values, literals = self._integers[position]
                value = values[literals.index(variable)]
                integer = len(self._booleans) + position
                other_values = _outside(values[0], values[-1], value, value)
                self._add_sum([integer], [1], [value, value], [index])
                self._add_sum([integer], [1], other_values, [~index])
        return self._references[literal]

    def _add_sum(
        self, indices: list[int], weights: list[int], domain: list[int], guards: list[int]
    ) -> None:
        """Adds that the weighted sum is in the domain, if the guards are true."""
        target = self.proto.constraints.add()
        target.enforcement_literal.extend(guards)
        target.linear.vars.extend(indices)
        target.linear.coeffs.extend(weights)
        target.linear.domain.extend(domain)

    def _index(self, term: Term) -> int:
        """Returns the index of the term's integer, which must have two values or more."""
        if term.domain.is_boolean:
            return self._reference(term.domain.literals[1])
        return self._indices[term.domain.key]

    def _write(self, terms: Sequence[Term], expressions: Any) -> None:
        """Appends the terms to a list of linear expressions in the proto."""
        for term in terms:
            expression = expressions.add()
            if len(term.domain.values) == 1:
                expression.offset = term.bounds[0]
            else:
                expression.offset = term.offset
                expression.vars.append(self._index(term))
                expression.coeffs.append(term.weight)

    def _add_linear(self, linear: Linear) -> None:
        self.has_arithmetic = True
        indices = list(map(self._index, linear.terms))
        weights = [term.weight for term in linear.terms]
        inside = [linear.low, linear.high]
        outside = _outside(*bounds(linear.terms), linear.low, linear.high)
        for guard, domain in ((linear.truth, inside), (-linear.truth, outside)):
            if guard != FALSE:
                guards = [] if guard == TRUE else [self._reference(guard)]
                self._add_sum(indices, weights, domain, guards)

    def _add_preference(self, preference: Preference) -> None:
        if terms := [term for term in preference.terms if len(term.domain.values) > 1]:
            self.proto.objective.vars.extend(list(map(self._index, terms)))
            self.proto.objective.coeffs.extend([term.weight for term in terms])

    def _add_parity(self, parity: Parity) -> None:
        references = list(map(self._reference, parity.literals))
        self.proto.constraints.add().bool_xor.literals.extend(references)

    def _add_all_different(self, all_different: AllDifferent) -> None:
        self._write(all_different.terms, self.proto.constraints.add().all_diff.exprs)

    def _add_table(self, table: TableConstraint) -> None:
        values = [value for row, _ in table.possible_rows() for value in row]
        if not values:
            self.add(IMPOSSIBLE)
            return
        target = self.proto.constraints.add().table
        target.values.extend(values)
        self._write(table.terms, target.exprs)

    def _add_cycle(self, cycle: Cycle) -> None:
        edges = sorted(cycle.edges, key=lambda edge: edge[2] != TRUE)
        if cycle.directed:
            arcs = [(a, b, self._reference(literal)) for a, b, literal in edges]
        else:  # A node that the cycle leaves out takes the arc to itself.
            arcs = [*self._arcs(edges), *((n, n, self._declare([0, 1])) for n in cycle.nodes)]
        if arcs:
            circuit = self.proto.constraints.add().circuit
            circuit.tails.extend([tail for tail, _, _ in arcs])
            circuit.heads.extend([head for _, head, _ in arcs])
            circuit.literals.extend([reference for _, _, reference in arcs])

    def _arcs(self, edges: Sequence[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
        """Returns two arcs for each edge. The first true edge runs forwards, to avoid repeats."""
        arcs = []
        true = self._reference(TRUE)
        earlier = ~true  # This says that some earlier edge is true.
        for a, b, literal in (edge for edge in edges if edge[2] != FALSE):
            edge = self._reference(literal)
            forth, back = self._declare([0, 1]), self._declare([0, 1])
            self.proto.constraints.add().exactly_one.literals.extend([~edge, forth, back])
            arcs += [(a, b, forth), (b, a, back)]
            if earlier != true:
                self._add_clause(earlier, ~back)
                earlier = true if literal == TRUE else self._either(earlier, edge)
        self._add_clause(earlier)
        return arcs

    def _add_clause(self, *references: int) -> None:
        self.proto.constraints.add().bool_or.literals.extend(list(references))

    def _either(self, a: int, b: int) -> int:
        """Returns a new Boolean that is true exactly if at least one of the two is."""
        out = self._declare([0, 1])
        for clause in ((~out, a, b), (out, ~a), (out, ~b)):
            self._add_clause(*clause)
        return out


def _intervals(values: Sequence[int]) -> list[int]:
    """Returns the ends of the runs among these rising values."""
    if values[-1] - values[0] == len(values) - 1:
        return [values[0], values[-1]]
    ends = [values[0], values[0]]
    for value in values[1:]:
        if value > ends[-1] + 1:
            ends += [value, value]
        ends[-1] = value
    return ends


def _outside(least: int, most: int, low: int, high: int) -> list[int]:
    """Returns the domain from `least` to `most`, without the part from `low` to `high`."""
    below = [least, low - 1] if least < low else []
    above = [high + 1, most] if high < most else []
    return below + above
