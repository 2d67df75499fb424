"""Writes constraints as *forms*, which do not depend on the order of their literals.

A form is a tag and some sets of vertices, each set in a named role. For example, "exactly one of a
and b" has the tag (1, 1), and the set {a, b} in the role "weight 1". A vertex is a literal, or a
number past the variables that stands for a table, a graph or a node of one. A permutation of the
vertices that maps the set of forms onto itself maps solutions to solutions.

The symmetries that `Custom(symmetries="auto")` finds are those of the forms. So its counts, and its
stored checkpoints and certificates, depend on them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any

from everyway.modelling.all_different import AllDifferent
from everyway.modelling.constraints import Cardinality
from everyway.modelling.linear import Linear
from everyway.modelling.lowering import decompose
from everyway.modelling.parity import Parity
from everyway.modelling.problem import Problem
from everyway.modelling.relations.division import Division
from everyway.modelling.relations.maximum import Maximum
from everyway.modelling.relations.membership import Membership
from everyway.modelling.relations.product import Product
from everyway.modelling.terms import TRUE, Digits, Term, bounds, narrow_terms
from everyway.modelling.verbs.connected import Connected
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.table import TableConstraint
from everyway.support.cancelling import cancellable

Form = tuple[Hashable, frozenset[tuple[Hashable, frozenset[int]]]]


class Forms:
    """The forms of a problem, in a fixed order."""

    def __init__(self, problem: Problem, further: Iterable[Form] = ()) -> None:
        problem = decompose(problem, (*_FORMS, Digits))
        fresh = count(problem.variables + 1)
        self.all = dict.fromkeys(cancellable(chain(_forms_of(problem, fresh), further)))
        #: The vertices whose images a symmetry does not say: the helpers, and those past them.
        self.open = [sign * helper for helper in problem.helpers() for sign in (1, -1)]
        self.open += range(problem.variables + 1, next(fresh))

    def are_kept_by(self, images: Mapping[int, int]) -> bool:
        """Returns whether this permutation of the vertices maps the forms onto themselves."""
        image = images.__getitem__
        return all(
            (tag, frozenset([(role, frozenset(map(image, xs))) for role, xs in roles])) in self.all
            for tag, roles in cancellable(self.all)
        )


def sum_form(tag: Hashable, terms: Iterable[Term]) -> Form:
    """Returns the form of a sum, which does not depend on any constant in it."""
    return _weighted_form(tag, _weights(terms)[0])


def _forms_of(problem: Problem, fresh: Iterator[int]) -> Iterator[Form]:
    """Yields the forms of all constraints and the objective. `fresh` gives unused vertices."""
    yield from _count_forms(problem.constraints)
    for compound in problem.compounds:
        yield from _FORMS[type(compound)](compound, fresh)
    if problem.objective:
        yield sum_form("objective", problem.objective.cost)


def _count_forms(counts: Iterable[Cardinality]) -> Iterator[Form]:
    """Yields each count, as one of true literals or of false ones, whichever has lower bounds."""
    for literals, low, high in counts:
        size = len(literals)
        if low + high <= size:
            yield _counted_form((low, high), literals)
        if low + high >= size:
            yield _counted_form((size - high, size - low), [-x for x in literals])


def _counted_form(tag: Hashable, literals: Sequence[int]) -> Form:
    if len(distinct := frozenset(literals)) == len(literals) > 0:  # This is the usual case.
        return tag, frozenset([(1, distinct)])
    return _weighted_form(tag, Counter(literals))


def _linear_forms(linear: Linear, fresh: Iterator[int]) -> Iterator[Form]:
    """Yields the comparison or that of both sides negated, whichever has lower bounds."""
    least, most = bounds(narrow_terms(linear.terms))
    low, high = linear.low - least, linear.high - least
    if low + high <= most - least:
        yield _weighted_form((low, high), _weights(linear.terms)[0], linear.truth)
    if low + high >= most - least:
        weights, _ = _weights(term.times(-1) for term in linear.terms)
        yield _weighted_form((most - linear.high, most - linear.low), weights, linear.truth)


def _all_different_forms(all_different: AllDifferent, fresh: Iterator[int]) -> Iterator[Form]:
    if all_different.wide_terms():
        return _relation_forms("all different", fresh, all_different.terms)
    return _count_forms(all_different.counts_by_value())


def _parity_forms(parity: Parity, fresh: Iterator[int]) -> Iterator[Form]:
    negations = sum(literal < 0 for literal in parity.literals)
    yield _weighted_form(("parity", negations % 2), Counter(map(abs, parity.literals)))


def _table_forms(table: TableConstraint, fresh: Iterator[int]) -> Iterator[Form]:
    if table.wide_terms():
        yield from _relation_forms(("table", table.rows), fresh, *zip(table.terms))
        return
    vertex = next(fresh)
    yield _form("table", of=[vertex])
    for _, literals in table.possible_rows():
        yield _form("row", of=[vertex], has=literals)


def _connected_forms(connected: Connected, fresh: Iterator[int]) -> Iterator[Form]:
    graph = next(fresh)
    nodes = [next(fresh) for _ in connected.nodes]
    for node, literal in zip(nodes, connected.nodes, strict=True):
        yield _form("node", of=[graph], at=[node], when=[literal])
    for a, b in connected.edges:
        yield _form("link", ends=[nodes[a], nodes[b]])


def _cycle_forms(cycle: Cycle, fresh: Iterator[int]) -> Iterator[Form]:
    graph = next(fresh)
    nodes = {node: next(fresh) for node in cycle.nodes}
    yield _form(("cycle", cycle.directed), of=[graph])
    for (a, b, literal), times in Counter(cycle.edges).items():
        ends = [nodes[a], nodes[b]]
        tail = [nodes[a]] if cycle.directed else []
        yield _form(("edge", times), of=[graph], ends=ends, tail=tail, when=[literal])


def _relation_forms(tag: Hashable, fresh: Iterator[int], *roles: Sequence[Term]) -> Iterator[Form]:
    """Yields a constraint on terms. Those within one role may change places."""
    vertices = [[next(fresh) for _ in terms] for terms in roles]
    yield tag, frozenset(enumerate(map(frozenset, vertices)))
    for term, vertex in zip(chain(*roles), chain(*vertices), strict=True):
        weights, least = _weights([term])
        yield _weighted_form(("term", least), weights, vertex)


def _membership_forms(membership: Membership, fresh: Iterator[int]) -> Iterator[Form]:
    weights, least = _weights(membership.terms)
    intervals = tuple((low - least, high - least) for low, high in membership.intervals)
    yield _weighted_form(("among", intervals), weights, membership.truth)


# A kind that is not listed is decomposed, so only the symmetries of its decomposition are proven.
_FORMS: dict[type, Callable[[Any, Iterator[int]], Iterator[Form]]] = {
    Linear: _linear_forms,
    AllDifferent: _all_different_forms,
    Parity: _parity_forms,
    TableConstraint: _table_forms,
    Connected: _connected_forms,
    Cycle: _cycle_forms,
    Membership: _membership_forms,
    Product: lambda c, fresh: _relation_forms("product", fresh, c.terms[:2], c.terms[2:]),
    Maximum: lambda c, fresh: _relation_forms("maximum", fresh, c.terms[:1], c.terms[1:]),
    Division: lambda c, fresh: _relation_forms("division", fresh, *zip(c.terms)),
}


def _weights(terms: Iterable[Term]) -> tuple[dict[int, int], int]:
    """Returns the sum as positive weights of literals, and its value if none of those is true."""
    weights: dict[int, int] = defaultdict(int)
    total = 0
    for term in narrow_terms(terms):
        (values, literals), weight, offset = term
        base = values[0 if weight > 0 else -1]
        total += weight * base + offset
        for value, literal in zip(values, literals, strict=True):
            if value != base:
                weights[literal] += weight * (value - base)
    return weights, total


def _weighted_form(tag: Hashable, weights: dict[int, int], truth: int = TRUE) -> Form:
    """Returns the form in which each literal's role is its weight. `truth` is as in `Linear`."""
    roles: dict[Hashable, list[int]] = defaultdict(
        list, {} if truth == TRUE else {"truth": [truth]}
    )
    for literal, weight in weights.items():
        roles[weight].append(literal)
    return tag, frozenset(zip(roles, map(frozenset, roles.values()), strict=True))


def _form(tag: Hashable, **roles: Iterable[int]) -> Form:
    return tag, frozenset((role, frozenset(vertices)) for role, vertices in roles.items())
