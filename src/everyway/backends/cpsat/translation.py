"""Extends the translation for CP-SAT to the compound constraints that it has forms of its own for.

An integer that such a constraint uses becomes an integer of CP-SAT's. It gets Booleans for its
values or its digits only if some other constraint needs them.
"""

from collections.abc import Callable, Sequence
from itertools import chain, filterfalse, groupby
from operator import itemgetter
from typing import Any, ClassVar

from everyway.backends.cpsat.conditions import enforceable
from everyway.backends.cpsat.plain import BOOLEAN_LINE_LENGTH, PlainTranslation
from everyway.modelling.all_different import AllDifferent
from everyway.modelling.constraints import IMPOSSIBLE, Assignment, Constraint
from everyway.modelling.linear import Linear, like_terms_added
from everyway.modelling.parity import Parity
from everyway.modelling.parts import Subproblem
from everyway.modelling.relations.division import Division
from everyway.modelling.relations.element import Element
from everyway.modelling.relations.maximum import Maximum
from everyway.modelling.relations.membership import Intervals, Membership, intervals_of
from everyway.modelling.relations.product import Product
from everyway.modelling.relations.scheduling import Cumulative, NoOverlap, Span, spans_in
from everyway.modelling.search_constraints import Preference
from everyway.modelling.terms import FALSE, TRUE, Digits, Domain, Term, bounds, narrow_terms
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.regular import Automaton
from everyway.modelling.verbs.table import TableConstraint
from everyway.support.cancelling import cancellable

_BOOLEAN: Intervals = ((0, 1),)


class _Reading(dict[str, list[int]]):
    """The true variables for each value of an integer, by the text of that value in a response."""

    def __init__(self, domain: Domain | Digits) -> None:
        self._domain = domain

    def __missing__(self, word: str) -> list[int]:
        true = [literal for literal in self._domain.literals_for(int(word)) if 0 < literal < TRUE]
        if isinstance(self._domain, Domain):  # A wide integer has too many values to keep.
            self[word] = true
        return true


class Translation(PlainTranslation):
    """A subproblem as a CP-SAT model with integers, which follow the Booleans in the proto."""

    def __init__(self, problem: Subproblem) -> None:
        terms = (term for compound in problem.compounds for term in getattr(compound, "terms", ()))
        domains = {term.domain.key: term.domain for term in terms}.values()
        self._integers = [d for d in domains if len(d.values) > 1 and not d.is_boolean]
        # This maps the variable of a value or a digit to its integer.
        self._integer_of: dict[int, Domain | Digits] = {}
        for domain in self._integers:
            self._integer_of |= dict.fromkeys(domain.literals, domain)
        for constant in (TRUE, FALSE):
            self._integer_of.pop(constant, None)
        # Lowering rules out values by the thousand. Few of those variables are named anywhere else,
        # so they are declared only on first use.
        self._false: set[int] = set()
        if problem.compounds:
            banned = (row.literals for row in problem.constraints if not row.high)
            self._false = {literal for literals in banned for literal in literals if literal > 0}
            self._false.difference_update(*(domain.literals for domain in domains))
        self._readings = list(map(_Reading, self._integers))
        self._enforced = enforceable(problem)
        super().__init__(problem)

    def _choose_booleans(self, problem: Subproblem) -> list[int]:
        absent = self._false.union(self._integer_of, self._enforced)
        return list(filterfalse(absent.__contains__, range(1, problem.variables + 1)))

    def _add_constraints_and_strategy(self, problem: Subproblem) -> None:
        self._indices = {d.key: self._declare(intervals_of(d.values)) for d in self._integers}
        implied = set()  # the constraints that only say that an integer has one of its values
        for domain in self._integers:
            if isinstance(domain, Domain):
                implied.add(Constraint(domain.literals, 1, 1))
            elif TRUE in map(abs, domain.literals):  # Some digit is fixed.
                self._declare_digits(domain)
            else:
                implied.update(Constraint(clause, 1, len(clause)) for clause in domain.clauses())
        for row in cancellable(problem.constraints):
            if implied and row in implied:
                continue
            if self._enforced and not self._enforced.keys().isdisjoint(map(abs, row.literals)):
                self._enforce(row.literals)
            elif row.high or not self._false.issuperset(row.literals):
                self.add(row)
        for compound in cancellable(problem.compounds):
            self._adders[type(compound)](self, compound)
        # The search takes the shown variables in order, true first, which is an integer's least
        # value first. An integer's key starts with its first variable.
        order = [(v, index, "SELECT_MAX_VALUE") for index, v in enumerate(self._booleans)]
        order += [(key[0], index, "SELECT_MIN_VALUE") for key, index in self._indices.items()]
        shown = sorted(entry for entry in order if entry[0] <= problem.shown)
        for first_value, run in groupby(shown, itemgetter(2)):
            self._add_strategy([index for _, index, _ in run], first_value)

    def _read_values(self, lines: str) -> list[int]:
        true = super()._read_values(lines)
        if not (self._integers or self._enforced):
            return true
        # The integers follow the Booleans, and every second word there is a value.
        rest = lines[BOOLEAN_LINE_LENGTH * len(self._booleans) :]
        words = rest.split(None, 2 * len(self._integers))[1::2]
        for reading, word in zip(self._readings, words, strict=True):
            true += reading[word]
        assignment = Assignment(true, 0)
        # Each of these variables is false so far, which is wrong if its definition then fails.
        true += [x for x, linear in self._enforced.items() if not linear.holds(assignment)]
        return sorted(true)

    def _declare(self, intervals: Intervals) -> int:
        """Returns the index of a new variable."""
        self.proto.variables.add().domain.extend(list(chain.from_iterable(intervals)))
        return len(self.proto.variables) - 1

    def _references_of(self, literals: Sequence[int]) -> list[int]:
        declared = self._references  # A large model spends its time here, so this saves a call.
        return [declared[x] if x in declared else self._reference(x) for x in literals]

    def _reference(self, literal: int) -> int:
        """Returns the literal's reference. A constant, value or digit gets it on first use."""
        variable = abs(literal)
        if variable in self._references:
            return self._references[literal]
        domain = self._integer_of.get(variable)
        if isinstance(domain, Digits):
            self._declare_digits(domain)
            return self._references[literal]
        index = self._declare_boolean(variable)
        if domain:
            value = domain.values[domain.literals.index(variable)]
            self._add_membership(Membership((Term(domain),), ((value, value),), variable))
        return index if literal > 0 else ~index

    def _declare_boolean(self, variable: int) -> int:
        index = self._declare(((int(variable == TRUE), int(variable not in self._false)),))
        self._references[variable] = index
        self._references[-variable] = ~index
        return index

    def _declare_digits(self, digits: Digits) -> None:
        """Declares a Boolean for each digit of a wide integer, and adds that they spell it."""
        for literal in digits.literals:
            if abs(literal) != TRUE:
                self._declare_boolean(literal)
        self._add_equation([Term(digits, -1), *narrow_terms([Term(digits)])])

    def _add_sum(self, terms: Sequence[Term], intervals: Intervals, *guards: int) -> None:
        """Adds that the sum, which has no offsets, is in some interval if the guards are true."""
        if FALSE not in guards:
            references = [self._reference(guard) for guard in guards if guard != TRUE]
            indices = list(map(self._index, terms))
            target = self.proto.constraints.add()
            target.enforcement_literal.extend(references)
            target.linear.vars.extend(indices)
            target.linear.coeffs.extend([term.weight for term in terms])
            target.linear.domain.extend(list(chain.from_iterable(intervals)))

    def _add_equation(self, terms: Sequence[Term]) -> None:
        """Adds that the sum is 0."""
        merged, offset = like_terms_added(terms)
        self._add_sum(merged, ((-offset, -offset),))

    def _index(self, term: Term) -> int:
        """Returns the index of the term's integer, which must have two values or more."""
        if term.domain.is_boolean:
            return self._reference(term.domain.literals[1])
        return self._indices[term.domain.key]

    def _write(self, term: Term, expression: Any) -> None:
        """Fills an empty linear expression of the proto with the term."""
        if term.is_constant:
            expression.offset = term.bounds[0]
        else:
            expression.offset = term.offset
            expression.vars.append(self._index(term))
            expression.coeffs.append(term.weight)

    def _append(self, terms: Sequence[Term], expressions: Any) -> None:
        """Appends the terms to a list of linear expressions in the proto."""
        for term in terms:
            self._write(term, expressions.add())

    def _enforce(self, clause: Sequence[int]) -> None:
        """Adds that the clause's comparison holds if all its other literals are false."""
        (truth,) = (literal for literal in clause if abs(literal) in self._enforced)
        linear = self._enforced[abs(truth)]
        intervals: Intervals = ((linear.low, linear.high),)
        if truth != linear.truth:
            intervals = _outside(*bounds(linear.terms), intervals)
        self._add_sum(linear.terms, intervals, *(-x for x in clause if x != truth))

    def _add_linear(self, linear: Linear) -> None:
        if abs(linear.truth) not in self._enforced:
            intervals = ((linear.low, linear.high),)
            self._add_membership(Membership(linear.terms, intervals, linear.truth))

    def _add_membership(self, membership: Membership) -> None:
        terms, inside = membership.terms, membership.intervals
        self._add_sum(terms, inside, membership.truth)
        if membership.truth != TRUE:
            self._add_sum(terms, _outside(*bounds(terms), inside), -membership.truth)

    def _add_function(self, kind: str, result: Term, operands: Sequence[Term]) -> None:
        """Adds a constraint that has a result and a list of operands, by its name in the proto."""
        function = getattr(self.proto.constraints.add(), kind)
        self._write(result, function.target)
        self._append(operands, function.exprs)

    def _add_product(self, product: Product) -> None:
        self._add_function("int_prod", product.terms[2], product.terms[:2])

    def _add_division(self, division: Division) -> None:
        dividend, divisor, quotient, remainder = division.terms
        self._add_function("int_div", quotient, [dividend, divisor])
        self._add_function("int_mod", remainder, [dividend, divisor])

    def _add_maximum(self, maximum: Maximum) -> None:
        self._add_function("lin_max", maximum.terms[0], maximum.terms[1:])

    def _add_element(self, element: Element) -> None:
        index, result, *items = element.terms
        target = self.proto.constraints.add().element
        self._write(index, target.linear_index)
        self._write(result, target.linear_target)
        self._append(items, target.exprs)

    def _add_automaton(self, automaton: Automaton) -> None:
        # Only the transitions that can be taken are passed on, since CP-SAT refuses an empty list.
        transitions = sorted(set(chain.from_iterable(automaton.steps())))
        if not transitions:
            self.add(IMPOSSIBLE)
            return
        target = self.proto.constraints.add().automaton
        target.starting_state = automaton.start
        target.final_states.extend(automaton.finals)
        columns = target.transition_tail, target.transition_label, target.transition_head
        for column, numbers in zip(columns, zip(*transitions, strict=True), strict=True):
            column.extend(numbers)
        self._append(automaton.terms, target.exprs)

    def _interval(self, span: Span[Term]) -> int:
        """Adds a span that is always present, and returns the number of that constraint."""
        target = self.proto.constraints.add()
        self._write(span.start, target.interval.start)
        self._write(span.size, target.interval.size)
        self._write(span.end, target.interval.end)
        return len(self.proto.constraints) - 1

    def _add_no_overlap(self, no_overlap: NoOverlap) -> None:
        intervals = list(map(self._interval, spans_in(no_overlap.terms)))
        target = self.proto.constraints.add()
        if no_overlap.axes == 1:
            target.no_overlap.intervals.extend(intervals)
        else:
            target.no_overlap_2d.x_intervals.extend(intervals[::2])
            target.no_overlap_2d.y_intervals.extend(intervals[1::2])

    def _add_cumulative(self, cumulative: Cumulative) -> None:
        capacity, tasks = cumulative.parts(cumulative.terms)
        intervals = [self._interval(span) for _, span in tasks]
        target = self.proto.constraints.add().cumulative
        target.intervals.extend(intervals)
        self._write(capacity, target.capacity)
        self._append([demand for demand, _ in tasks], target.demands)

    def _add_preference(self, preference: Preference) -> None:
        if terms := [term for term in preference.terms if len(term.domain.values) > 1]:
            self.proto.objective.vars.extend(list(map(self._index, terms)))
            self.proto.objective.coeffs.extend([term.weight for term in terms])

    def _add_parity(self, parity: Parity) -> None:
        references = list(map(self._reference, parity.literals))
        self.proto.constraints.add().bool_xor.literals.extend(references)

    def _add_all_different(self, all_different: AllDifferent) -> None:
        self._append(all_different.terms, self.proto.constraints.add().all_diff.exprs)

    def _add_table(self, table: TableConstraint) -> None:
        if table.wide_terms():
            rows = [row for row in sorted(table.rows) if table.is_in_range(row)]
        else:
            rows = [row for row, _ in table.possible_rows()]
        values = list(chain.from_iterable(rows))
        if not values:
            self.add(IMPOSSIBLE)
            return
        target = self.proto.constraints.add().table
        target.values.extend(values)
        self._append(table.terms, target.exprs)

    def _add_cycle(self, cycle: Cycle) -> None:
        edges = sorted(cycle.edges, key=lambda edge: edge[2] != TRUE)
        if cycle.directed:
            arcs = [(a, b, self._reference(literal)) for a, b, literal in edges]
        else:  # A node that the cycle leaves out takes the arc to itself.
            arcs = [*self._arcs(edges), *((n, n, self._declare(_BOOLEAN)) for n in cycle.nodes)]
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
            forth, back = self._declare(_BOOLEAN), self._declare(_BOOLEAN)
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
        out = self._declare(_BOOLEAN)
        for clause in ((~out, a, b), (out, ~a), (out, ~b)):
            self._add_clause(*clause)
        return out

    _adders: ClassVar[dict[type, Callable[["Translation", Any], None]]] = {
        Linear: _add_linear,
        Membership: _add_membership,
        Product: _add_product,
        Division: _add_division,
        Maximum: _add_maximum,
        Element: _add_element,
        Parity: _add_parity,
        AllDifferent: _add_all_different,
        TableConstraint: _add_table,
        Automaton: _add_automaton,
        Cycle: _add_cycle,
        NoOverlap: _add_no_overlap,
        Cumulative: _add_cumulative,
        Preference: _add_preference,
    }
    takes = (*_adders, Digits)


def _outside(least: int, most: int, intervals: Intervals) -> Intervals:
    """Returns the numbers from `least` to `most` that are in none of the intervals."""
    starts = [least, *(high + 1 for _, high in intervals)]
    ends = [*(low - 1 for low, _ in intervals), most]
    return tuple((start, end) for start, end in zip(starts, ends, strict=True) if start <= end)
