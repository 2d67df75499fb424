"""Proves that symmetries map solutions to solutions, from the model as its author wrote it.

Each constraint becomes *forms*, which do not depend on the order of its literals. A form is a tag
and some sets of vertices, each set in a named role. For example, "exactly one of a and b" has the
tag (1, 1), and the set {a, b} in the role "weight 1". A vertex is a literal, or a number past the
variables that stands for a table, a graph or a node of one. A symmetry is proven if it maps the set
of forms onto itself.

A symmetry says nothing of the *open* vertices, which are the helpers and the vertices that are not
literals. Their images are guessed by colour refinement, as in tests of graph isomorphism. The guess
is then checked, so a wrong one can only make the proof fail.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Any

from everyway.modelling.all_different import AllDifferent
from everyway.modelling.constraints import Cardinality
from everyway.modelling.formula import Formula
from everyway.modelling.linear import Linear
from everyway.modelling.lowering import decompose
from everyway.modelling.parity import Parity
from everyway.modelling.problem import Problem
from everyway.modelling.relations.division import Division
from everyway.modelling.relations.maximum import Maximum
from everyway.modelling.relations.membership import Membership
from everyway.modelling.relations.product import Product
from everyway.modelling.terms import FALSE, TRUE, Digits, Term, narrow_terms
from everyway.modelling.verbs.connected import Connected
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.table import TableConstraint
from everyway.support.cancelling import cancellable
from everyway.symmetry.group import Permutation

Form = tuple[Hashable, frozenset[tuple[Hashable, frozenset[int]]]]
VertexColours = dict[int, int]  # a colour for each vertex

# Refinement gives up after it has visited this many vertices, which takes a few seconds.
_MOST_VISITS = 4_000_000
# A model of plain constraints with more literals than this is not refined, as few rounds would fit.
_MOST_PLAIN_LITERALS = _MOST_VISITS // 10


def keeps_model(model: Formula, generators: Sequence[Permutation], *, over_time: bool) -> bool:
    """Returns whether each generator provably maps the constraints and objective onto themselves.

    `over_time` says that the helpers describe the steps of a play. Their images are then not
    sought, unless the model has compound constraints or an objective. Finding them would take a
    round of refinement for each step and gain little, because a solver must learn about such
    helpers afresh in each case of symmetry breaking.
    """
    problem = model.problem()
    if not (problem.compounds or problem.objective):  # This common case needs no forms.
        rows = {(frozenset(xs), low, high) for xs, low, high in cancellable(problem.constraints)}
        if all(
            (frozenset(images.get(x, x) for x in literals), low, high) in rows
            for images in map(_on_literals, generators)
            for literals, low, high in cancellable(rows)
        ):
            return True
        if over_time or not problem.has_helpers:
            return False
        if sum(len(literals) for literals, _, _ in rows) > _MOST_PLAIN_LITERALS:
            return False
    matcher = _FormMatcher(decompose(problem, (*_FORMS, Digits)))
    return all(map(matcher.extends, generators))


def keeps_sum(terms: Sequence[Term], generator: Permutation) -> bool:
    """Returns whether the permutation maps the sum onto itself, up to a constant."""
    weights, _ = _weights(terms)
    images = _on_literals(generator)
    return weights == {images.get(literal, literal): weight for literal, weight in weights.items()}


def _on_literals(generator: Permutation) -> dict[int, int]:
    """Returns the image of each variable and of its negation."""
    return {sign * v: sign * image for v, image in enumerate(generator) for sign in (1, -1)}


def _mixed(*items: Hashable) -> int:
    """Returns a hash whose sums seldom collide. A tuple's hash is too nearly linear for that."""
    return hash(hash(items) ** 2)


class _FormMatcher:
    """The forms of a problem, and a search for images of the open vertices that keep them."""

    def __init__(self, problem: Problem) -> None:
        fresh = count(problem.variables + 1)
        self._forms = set(cancellable(_forms(problem, fresh)))
        self._shown = [sign * variable for variable in problem.shown for sign in (1, -1)]
        self._open = [sign * helper for helper in problem.helpers() for sign in (1, -1)]
        self._open += range(problem.variables + 1, next(fresh))
        open_set = set(self._open)
        self._open_forms = [s for s in self._forms if any(open_set & xs for _, xs in s[1])]
        memberships = sum(len(xs) for _, roles in self._open_forms for _, xs in roles)
        self._visits_per_round = memberships + len(open_set)
        self._visits = 0
        # A symmetry's colouring is compared with that of the identity, which is computed once.
        self._target = self._first_colouring({x: x for x in (*self._shown, TRUE, FALSE)})
        self._refine(self._target)

    def _first_colouring(self, images: dict[int, int]) -> VertexColours:
        """Colours each vertex in `images` according to its image, and all open vertices with 0."""
        return {x: _mixed(abs(y), y > 0) for x, y in images.items()} | dict.fromkeys(self._open, 0)

    def extends(self, generator: Permutation) -> bool:
        """Returns whether the symmetry keeps the forms, with some images for the open vertices."""
        on_literals = _on_literals(generator)
        images = {x: on_literals[x] for x in self._shown} | {TRUE: TRUE, FALSE: FALSE}
        source = self._first_colouring(images)
        target = dict(self._target)
        while self._refine(source):
            guess = self._pair(source, target)
            if guess is None:
                return False
            if self._keeps_forms(images | guess):
                return True
            # Some vertices share a colour. One of them and its guessed image get a new colour, so
            # that further refinement can tell the others apart.
            sizes = Counter(map(source.__getitem__, self._open))
            vertex = next((x for x in self._open if sizes[source[x]] > 1), None)
            if vertex is None:
                return False
            source[vertex] = target[guess[vertex]] = hash((source[vertex], self._visits))
            self._refine(target)
        return False

    def _refine(self, colours: VertexColours) -> bool:
        """Recolours open vertices until no colour class splits. Returns False if it gives up."""
        classes_before = 0
        while True:
            classes = len(set(map(colours.__getitem__, self._open)))
            if not classes_before < classes < len(self._open):
                return True
            if self._visits + self._visits_per_round > _MOST_VISITS:
                return False
            classes_before = classes
            self._visits += self._visits_per_round
            places: dict[int, int] = defaultdict(int)  # a hash of where each vertex occurs
            for tag, roles in cancellable(self._open_forms):
                parts = (_mixed(role, sum(map(colours.__getitem__, xs))) for role, xs in roles)
                form = hash((tag, sum(parts)))
                for role, vertices in roles:
                    place = _mixed(form, role)
                    for vertex in vertices:
                        places[vertex] += place
            colours.update({x: _mixed(colours[x], places[x], places[-x]) for x in self._open})

    def _pair(self, source: VertexColours, target: VertexColours) -> dict[int, int] | None:
        """Returns a bijection of the open vertices that keeps colours and negations, or None."""
        by_colour = defaultdict(list)
        for vertex in reversed(self._open):
            by_colour[target[vertex]].append(vertex)
        images = {}
        taken = set()
        for vertex in (vertex for vertex in self._open if vertex > 0):
            candidates = by_colour[source[vertex]]
            while candidates and abs(candidates[-1]) in taken:
                candidates.pop()
            if not candidates:
                return None
            image = candidates[-1]
            if (-vertex in source) != (-image in target):  # Only one of the two is a literal.
                return None
            images[vertex], images[-vertex] = image, -image
            taken.add(abs(image))
        return images

    def _keeps_forms(self, images: dict[int, int]) -> bool:
        image = images.__getitem__
        return all(
            (tag, frozenset((role, frozenset(map(image, xs))) for role, xs in roles)) in self._forms
            for tag, roles in cancellable(self._forms)
        )


def _forms(problem: Problem, fresh: Iterator[int]) -> Iterator[Form]:
    """Yields the forms of all constraints and the objective. `fresh` gives unused vertices."""
    yield from _count_forms(problem.constraints)
    for compound in problem.compounds:
        yield from _FORMS[type(compound)](compound, fresh)
    if problem.objective:
        weights, _ = _weights(problem.objective.cost)
        yield _weighted_form("objective", weights)


def _count_forms(counts: Iterable[Cardinality]) -> Iterator[Form]:
    """Yields each count of true literals, and the same as a count of false ones."""
    for literals, low, high in counts:
        size = len(literals)
        yield _weighted_form((low, high), Counter(literals))
        yield _weighted_form((size - high, size - low), Counter(-x for x in literals))


def _linear_forms(linear: Linear, fresh: Iterator[int]) -> Iterator[Form]:
    """Yields the comparison, and the same with both sides negated."""
    for sign in (1, -1):
        weights, least = _weights(Term(d, sign * w, sign * offset) for d, w, offset in linear.terms)
        low, high = (linear.low, linear.high) if sign == 1 else (-linear.high, -linear.low)
        yield _weighted_form((low - least, high - least), weights, linear.truth)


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
        (least, _), *others = term.choices()
        total += least
        for value, literal in others:
            weights[literal] += value - least
    return weights, total


def _weighted_form(tag: Hashable, weights: dict[int, int], truth: int = TRUE) -> Form:
    """Returns the form in which each literal's role is its weight. `truth` is as in `Linear`."""
    roles: dict[Hashable, list[int]] = defaultdict(list, {"truth": [truth]})
    for literal, weight in weights.items():
        roles[weight].append(literal)
    return tag, frozenset((role, frozenset(vertices)) for role, vertices in roles.items())


def _form(tag: Hashable, **roles: Iterable[int]) -> Form:
    return tag, frozenset((role, frozenset(vertices)) for role, vertices in roles.items())
