"""A subproblem as CP-SAT's proto, in CP-SAT's own constraints.

An integer that a sum, a table or an all-different uses becomes an integer of CP-SAT's. It gets a
Boolean for a value only if some other constraint needs one.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import compress, filterfalse, groupby
from operator import itemgetter
from typing import Any

# cp_model.py wraps this module, and its import of pandas takes longer than most of our searches.
from ortools.sat.python import cp_model_helper as cp

from everyway.modelling.constraints import (
    FALSE,
    IMPOSSIBLE,
    TRUE,
    AllDifferent,
    Constraint,
    Cycle,
    Linear,
    Parity,
    Preference,
    Table,
    Term,
    bounds,
)
from everyway.modelling.parts import Subproblem
from everyway.support.cancelling import cancellable, check_cancelled
from everyway.support.errors import CheckFailed

TAKEN = (Linear, Parity, AllDifferent, Table, Cycle, Preference)

_VALUE = "solution: "  # starts the line of each value in the text of a response
_BATCH = 50_000  # variables that are declared between two checks for cancelling


class Translation:
    """The proto starts with the Booleans in their order, and the integers follow."""

    def __init__(self, problem: Subproblem) -> None:
        self.proto = cp.CpModelProto()
        terms = (term for compound in problem.compounds for term in getattr(compound, "terms", ()))
        used = {term.domain.key: term.domain for term in terms}
        integers = [d for d in used.values() if len(d.values) > 1 and not d.is_boolean]
        self._integers = integers
        self._integer_of: dict[int, int] = {}  # for a value's variable, the place in `integers`
        for place, domain in enumerate(integers):
            self._integer_of |= dict.fromkeys(domain.literals, place)
        # Lowering rules out values by the thousand, and few of those are named anywhere else.
        rows = problem.constraints
        banned = (row.literals for row in rows if not row.high and problem.compounds)
        self._false = {literal for literals in banned for literal in literals if literal > 0}
        self._false.difference_update(*(domain.literals for domain in used.values()))
        absent = self._false.union(self._integer_of)
        self._booleans = list(filterfalse(absent.__contains__, range(1, problem.variables + 1)))
        self._reported = self._booleans[
            : bisect_right(self._booleans, problem.variables - problem.added)
        ]
        self._references = {variable: index for index, variable in enumerate(self._booleans)}
        self._references |= {-variable: ~index for variable, index in self._references.items()}
        self._indices = {d.key: index for index, d in enumerate(integers, len(self._booleans))}
        for start in range(0, len(self._booleans), _BATCH):
            check_cancelled()
            count = min(_BATCH, len(self._booleans) - start)
            parse(self.proto, "variables { domain: [0, 1] }" * count)
        for domain in integers:
            self._declare(_intervals(domain.values))
        own = {Constraint(domain.literals, 1, 1) for domain in integers}
        for row in cancellable(rows):
            if not (own and row in own) and (row.high or not self._false.issuperset(row.literals)):
                self.add(row)
        adders: dict[type, Any] = {
            Linear: self._add_linear,
            Parity: self._add_parity,
            AllDifferent: self._add_all_different,
            Table: self._add_table,
            Cycle: self._add_cycle,
            Preference: self._add_preference,
        }
        for compound in cancellable(problem.compounds):
            adders[type(compound)](compound)
        self._add_strategy(problem.shown)

    def true_variables(self, response: cp.CpSolverResponse) -> list[int]:
        """The subproblem's true variables, in order, from the values of the proto's."""
        # A call for each value takes over twice as long as the text of all, in which each Boolean
        # has a line of one length.
        text, count, step = str(response), len(self._reported), len(_VALUE + "0\n")
        start = text.find(_VALUE)
        if count and not text.startswith(_VALUE, start + step * (count - 1)):
            raise unsuitable("our way to read a solution")
        digits = text[start + len(_VALUE) : start + step * count : step].encode()
        true = list(compress(self._reported, digits.replace(b"0", b"\0")))
        if not self._integers:
            return true
        first = start + step * len(self._booleans)
        words = text[first:].split(None, 2 * len(self._integers))[1::2]
        for (values, literals), word in zip(self._integers, words, strict=True):
            true.append(literals[bisect_left(values, int(word))])
        return sorted(true)

    def add(self, constraint: Constraint) -> None:
        """Adds the constraint in the most specific form that CP-SAT has for it."""
        literals, low, high = constraint
        known = self._references  # a large model spends its time here, so this saves the call
        references = [known[x] if x in known else self._reference(x) for x in literals]
        target = self.proto.constraints.add()
        if low == 1 and high >= len(literals):
            target.bool_or.literals.extend(references)
        elif high == 1:
            (target.exactly_one if low else target.at_most_one).literals.extend(references)
        else:
            negated = sum(reference < 0 for reference in references)
            target.linear.vars.extend([max(reference, ~reference) for reference in references])
            target.linear.coeffs.extend([1 if reference >= 0 else -1 for reference in references])
            target.linear.domain.extend([low - negated, high - negated])

    def _add_strategy(self, shown: int) -> None:
        """The shown variables in their order, true first, which for an integer is least first."""
        firsts = [(v, index, "MAX") for index, v in enumerate(self._booleans) if v <= shown]
        firsts += [
            (key[0], index, "MIN") for key, index in self._indices.items() if key[0] <= shown
        ]
        for end, run in groupby(sorted(firsts), itemgetter(2)):
            parse(
                self.proto, f"search_strategy {{ domain_reduction_strategy: SELECT_{end}_VALUE }}"
            )
            strategy = self.proto.search_strategy[len(self.proto.search_strategy) - 1]
            strategy.variables.extend([index for _, index, _ in run])

    def _declare(self, domain: Sequence[int]) -> int:
        """The index of a new variable. A domain is the ends of its intervals."""
        self.proto.variables.add().domain.extend(domain)
        return len(self.proto.variables) - 1

    def _reference(self, literal: int) -> int:
        """CP-SAT's name for the literal. One for a constant or a value is made on first use."""
        if (variable := abs(literal)) not in self._references:
            ends = [int(variable == TRUE), int(variable not in self._false)]
            own = self._references[variable] = self._declare(ends)
            self._references[-variable] = ~own
            if variable in self._integer_of:
                values, literals = self._integers[n := self._integer_of[variable]]
                value = values[literals.index(variable)]
                first, last = values[0], values[-1]
                for guard, domain in (
                    (own, [value] * 2),
                    (~own, _outside(first, last, value, value)),
                ):
                    self._add_sum([len(self._booleans) + n], [1], domain, [guard])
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
        """The index of the term's integer, which must have two values or more."""
        domain = term.domain
        return (
            self._reference(domain.literals[1]) if domain.is_boolean else self._indices[domain.key]
        )

    def _write(self, terms: Sequence[Term], expressions: Any) -> None:
        """Adds the terms to a list of the proto's."""
        for term in terms:
            expression = expressions.add()
            if len(term.domain.values) == 1:
                expression.offset = term.bounds[0]
            else:
                expression.offset = term.offset
                expression.vars.append(self._index(term))
                expression.coeffs.append(term.weight)

    def _add_linear(self, linear: Linear) -> None:
        terms, low, high, truth = linear
        indices, weights = list(map(self._index, terms)), [term.weight for term in terms]
        for guard, domain in ((truth, [low, high]), (-truth, _outside(*bounds(terms), low, high))):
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

    def _add_table(self, table: Table) -> None:
        if not (values := [value for row, _ in table.possible_rows() for value in row]):
            self.add(IMPOSSIBLE)
            return
        target = self.proto.constraints.add().table
        target.values.extend(values)
        self._write(table.terms, target.exprs)

    def _add_cycle(self, cycle: Cycle) -> None:
        edges = sorted(cycle.edges, key=lambda edge: edge[2] != TRUE)
        if cycle.directed:
            arcs = [(a, b, self._reference(literal)) for a, b, literal in edges]
        else:  # a node that the cycle leaves out takes the arc to itself
            arcs = [*self._arcs(edges), *((n, n, self._declare([0, 1])) for n in cycle.nodes)]
        if arcs:
            circuit = self.proto.constraints.add().circuit
            circuit.tails.extend([tail for tail, _, _ in arcs])
            circuit.heads.extend([head for _, head, _ in arcs])
            circuit.literals.extend([reference for _, _, reference in arcs])

    def _arcs(self, edges: Sequence[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
        """Two arcs for each edge. The first true edge runs forwards, so a cycle is found once."""
        arcs, true = [], self._reference(TRUE)
        earlier = ~true  # some earlier edge is true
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
        """A new Boolean that is true exactly if one of the two is."""
        out = self._declare([0, 1])
        for clause in ((~out, a, b), (out, ~a), (out, ~b)):
            self._add_clause(*clause)
        return out


def _intervals(values: Sequence[int]) -> list[int]:
    """The ends of the runs among these rising values."""
    if values[-1] - values[0] == len(values) - 1:
        return [values[0], values[-1]]
    ends = [values[0], values[0]]
    for value in values[1:]:
        if value > ends[-1] + 1:
            ends += [value, value]
        ends[-1] = value
    return ends


def _outside(least: int, most: int, low: int, high: int) -> list[int]:
    """The domain from `least` to `most`, without the part from `low` to `high`."""
    return [*([least, low - 1] if least < low else []), *([high + 1, most] if high < most else [])]


def parse(message: cp.CpModelProto | cp.SatParameters, text: str) -> None:
    """Adds fields to the message, from their text format."""
    if not message.merge_text_format(text):
        raise unsuitable(f"our {type(message).__name__}")


def unsuitable(what: str) -> CheckFailed:
    """The error for a version of OR-Tools that rejects or ignores a setting."""
    return CheckFailed(
        f"this OR-Tools does not take {what}, so CP-SAT could lose solutions; "
        "install the version that everyway asks for, or use --backend sat"
    )
