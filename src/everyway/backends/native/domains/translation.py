"""Describes a problem to the finite-domain search, in the terms of network.hpp."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, filterfalse
from typing import Any, ClassVar

from everyway.backends.native.domains._search import Description
from everyway.backends.native.domains.orderly import PointGroup
from everyway.modelling.all_different import AllDifferent
from everyway.modelling.constraints import Compound, Constraint, Gates, is_kept
from everyway.modelling.linear import Linear
from everyway.modelling.problem import Problem
from everyway.modelling.relations.element import Element
from everyway.modelling.relations.maximum import Maximum
from everyway.modelling.relations.membership import Membership
from everyway.modelling.relations.product import Product
from everyway.modelling.terms import Digits, Domain, DomainKey, Term
from everyway.modelling.verbs.connected import OneRegion
from everyway.modelling.verbs.regular import Automaton
from everyway.modelling.verbs.table import TableConstraint
from everyway.support import limits
from everyway.support.cancelling import cancellable

# These are the values of `Kind` in network.hpp, after the one for plain constraints.
_SUM, _ALL_DIFFERENT, _TABLE, _ELEMENT, _PRODUCT, _MAXIMUM, _AUTOMATON, _REGION = range(1, 9)
_CANONICAL, _STATISTIC = 9, 10

# A variable with this many values fits one word, which is the quickest kind.
_SMALL = 64
# No term can have a value beyond this, so a row or a transition with such a value can be left out.
_LARGEST_VALUE = 4 * limits.SUM


def describe(
    problem: Problem, group: PointGroup | None = None, statistic: Sequence[Term] = ()
) -> Description:
    """Returns the problem for the compiled search, which is orderly if it gets a group."""
    assert problem.objective is None, "the optimum must be found and fixed first"
    gates = Gates(problem.variables, _Describer.takes)
    for compound in cancellable(problem.compounds):
        if is_kept(compound, gates.whole):
            gates.compounds.append(compound)
        else:
            gates.require(compound)
    describer = _Describer(problem, gates.variables)
    for compound in cancellable(gates.compounds):
        describer.add(compound)
    if statistic:
        describer.add_statistic(statistic)
    describer.add_plain([*problem.constraints, *gates.constraints])
    if group:
        numbers = group.order, *chain.from_iterable(group.generators)
        describer.description.add(_CANONICAL, (), group.variables, numbers)
    return describer.description


class _Describer:
    """A writer of one description. It declares each integer when it first meets it."""

    def __init__(self, problem: Problem, booleans: int) -> None:
        self.description = Description(booleans, problem.variables, problem.shown)
        self._shown = set(problem.shown)
        self._unowned = set(range(1, booleans + 1))
        self._indices: dict[DomainKey, int] = {}
        # The constraints that only say that some declared integer has one of its values.
        self._implied: set[tuple[tuple[int, ...], int, int]] = set()

    def add(self, compound: Compound) -> None:
        self._adders[type(compound)](self, compound)

    def add_statistic(self, terms: Sequence[Term]) -> None:
        self.description.add(_STATISTIC, self._terms(terms), (), ())

    def add_plain(self, constraints: Sequence[Constraint]) -> None:
        """Adds the constraints. Booleans of which exactly one is true may become one variable."""
        for literals, low, high in cancellable(constraints):
            if low == high == 1 and 1 < len(literals) <= _SMALL and self._may_own(literals):
                self._declare(Domain(tuple(range(len(literals))), literals))
        self.description.add_counts(
            filterfalse(self._implied.__contains__, cancellable(constraints))
        )

    def _may_own(self, literals: Sequence[int]) -> bool:
        """Whether these are different variables that no integer owns, all shown or all helpers."""
        variables = set(literals)
        if len(variables) < len(literals) or not variables <= self._unowned:
            return False
        return variables <= self._shown or variables.isdisjoint(self._shown)

    def _declare(self, domain: Domain | Digits) -> int:
        """Adds the integer, and returns its index."""
        values, literals = domain
        if owns_literals := self._may_own(literals):
            self._unowned.difference_update(literals)
        if isinstance(domain, Domain):
            if owns_literals:
                self._implied.add((literals, 1, 1))
            return self.description.add_integer(values, literals, False, owns_literals)
        self._implied.update((clause, 1, len(clause)) for clause in domain.clauses())
        return self.description.add_integer((values[0], values[-1]), literals, True, owns_literals)

    def _terms(self, terms: Iterable[Term]) -> list[int]:
        """Returns three numbers for each term. A constant has the weight 0."""
        numbers: list[int] = []
        for domain, weight, offset in terms:
            if len(domain.values) == 1:
                numbers += 0, 0, weight * domain.values[0] + offset
            elif domain.is_boolean:  # Its second literal is a variable, and stands for 1.
                numbers += -domain.literals[1], weight, offset
            else:
                if (key := domain.key) not in self._indices:
                    self._indices[key] = self._declare(domain)
                numbers += self._indices[key], weight, offset
        return numbers

    def _add_linear(self, linear: Linear) -> None:
        ends = linear.low, linear.high
        self.description.add(_SUM, self._terms(linear.terms), [linear.truth], ends)

    def _add_membership(self, membership: Membership) -> None:
        ends = chain.from_iterable(membership.intervals)
        self.description.add(_SUM, self._terms(membership.terms), [membership.truth], ends)

    def _add_all_different(self, all_different: AllDifferent) -> None:
        self.description.add(_ALL_DIFFERENT, self._terms(all_different.terms), (), ())

    def _add_table(self, table: TableConstraint) -> None:
        self._add_rows(table.terms, sorted(table.rows))

    def _add_rows(self, terms: Sequence[Term], rows: Sequence[Sequence[int]]) -> None:
        cells = list(chain.from_iterable(rows))
        if max(cells, default=0) > _LARGEST_VALUE or min(cells, default=0) < -_LARGEST_VALUE:
            self._add_rows(terms, [row for row in rows if max(map(abs, row)) <= _LARGEST_VALUE])
        else:
            self.description.add(_TABLE, self._terms(terms), (), cells)

    def _add_element(self, element: Element) -> None:
        self.description.add(_ELEMENT, self._terms(element.terms), (), ())

    def _add_product(self, product: Product) -> None:
        self.description.add(_PRODUCT, self._terms(product.terms), (), ())

    def _add_maximum(self, maximum: Maximum) -> None:
        result, *items = maximum.terms
        domain = items[0].domain
        if len(domain.values) <= _SMALL and all(item.domain == domain for item in items):
            # Bounds say little about an absolute value, so it becomes a table.
            results = map(max, zip(*map(Term.all_values, items), strict=True))
            self._add_rows([Term(domain), result], list(zip(domain.values, results, strict=True)))
        else:
            self.description.add(_MAXIMUM, self._terms(maximum.terms), (), ())

    def _add_automaton(self, automaton: Automaton) -> None:
        """Gives the numbers of states and of final states, those states, and the transitions."""
        states = {automaton.start: 0}
        transitions: list[int] = []
        for state, value, following in automaton.transitions:
            if abs(value) <= _LARGEST_VALUE:
                transitions += states.setdefault(state, len(states)), value
                transitions.append(states.setdefault(following, len(states)))
        finals = [states[state] for state in automaton.finals if state in states]
        numbers = len(states), len(finals), *finals, *transitions
        self.description.add(_AUTOMATON, self._terms(automaton.terms), (), numbers)

    def _add_region(self, region: OneRegion) -> None:
        """Gives the literals of the nodes and then of the edges, and the ends of the edges."""
        positions = {node: position for position, node in enumerate(region.nodes)}
        literals = [*region.nodes.values(), *(literal for _, _, literal in region.edges)]
        ends = (positions[node] for edge in region.edges for node in edge[:2])
        self.description.add(_REGION, (), literals, ends)

    _adders: ClassVar[dict[type, Callable[["_Describer", Any], None]]] = {
        Linear: _add_linear,
        Membership: _add_membership,
        AllDifferent: _add_all_different,
        TableConstraint: _add_table,
        Element: _add_element,
        Product: _add_product,
        Maximum: _add_maximum,
        Automaton: _add_automaton,
        OneRegion: _add_region,
    }
    takes = (*_adders, Digits)
