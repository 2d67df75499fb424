"""Proves from the forms of a model's constraints that a symmetry maps solutions to solutions.

A symmetry says nothing of the *open* vertices of the forms, which are the helpers and the vertices
that are not literals. Their images are guessed by colour refinement, as in tests of graph
isomorphism. The guess is then checked, so a wrong one can only make the proof fail.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from everyway.modelling.constraints import Constraint, Renaming
from everyway.modelling.problem import Problem
from everyway.modelling.terms import FALSE, TRUE, Term
from everyway.support.cancelling import cancellable
from everyway.symmetry.forms import Forms, sum_form
from everyway.symmetry.group import Permutation

VertexColours = dict[int, int]  # a colour for each vertex

# Refinement gives up after it has visited this many vertices, which takes a few seconds.
_MOST_VISITS = 4_000_000
# A model of plain constraints with more literals than this is not refined, as few rounds would fit.
_MOST_PLAIN_LITERALS = _MOST_VISITS // 10


class FormProver:
    """A test of whether symmetries map a problem's constraints and objective onto themselves.

    `over_time` says that the helpers describe the steps of a play. Their images are then not
    sought, unless the problem has compound constraints or an objective. Finding them would take a
    round of refinement for each step and gain little, because a solver must learn about such
    helpers afresh in each case of symmetry breaking.
    """

    def __init__(self, problem: Problem, *, over_time: bool = False) -> None:
        self._problem = problem
        self._over_time = over_time

    def proves(self, generator: Permutation) -> bool:
        problem = self._problem
        if not (problem.compounds or problem.objective):  # This common case needs no forms.
            if next(self.new_images(generator), None) is None:
                return True
            if self._over_time or not problem.has_helpers:
                return False
            if sum(len(literals) for literals, _, _ in problem.constraints) > _MOST_PLAIN_LITERALS:
                return False
        return self._matcher.extends(generator)

    def new_images(self, generator: Permutation) -> Iterator[Constraint]:
        """Yields the images of plain constraints that the problem lacks. No helper is moved."""
        rows, image = self._rows, on_literals(generator, self._problem.variables).__getitem__
        for literals, low, high in cancellable(self._problem.constraints):
            if (frozenset(moved := tuple(map(image, literals))), low, high) not in rows:
                yield Constraint(moved, low, high)

    @cached_property
    def _rows(self) -> set[tuple[frozenset[int], int, int]]:
        constraints = cancellable(self._problem.constraints)
        return {(frozenset(literals), low, high) for literals, low, high in constraints}

    @cached_property
    def _matcher(self) -> "_FormMatcher":
        return _FormMatcher(self._problem)


def keeps_as_written(generator: Permutation, terms: Sequence[Term]) -> bool:
    """Returns whether the permutation maps a sum of shown variables onto itself."""
    renaming = Renaming(on_literals(generator))
    return sum_form("", terms) == sum_form("", renaming.terms(terms))


def on_literals(generator: Permutation, variables: int = 0) -> dict[int, int]:
    """Returns the image of each variable and of its negation. It fixes those past its end."""
    moved = enumerate((*generator, *range(len(generator), variables + 1)))
    return {sign * v: sign * image for v, image in moved for sign in (1, -1)}


def _mixed(*items: Hashable) -> int:
    """Returns a hash whose sums seldom collide. A tuple's hash is too nearly linear for that."""
    return hash(hash(items) ** 2)


class _FormMatcher:
    """The forms of a problem, and a search for images of the open vertices that keep them."""

    def __init__(self, problem: Problem) -> None:
        self._forms = Forms(problem)
        self._shown = [sign * variable for variable in problem.shown for sign in (1, -1)]
        self._open = self._forms.open
        open_set = set(self._open)
        self._open_forms = [s for s in self._forms.all if any(open_set & xs for _, xs in s[1])]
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
        moved = on_literals(generator)
        images = {x: moved[x] for x in self._shown} | {TRUE: TRUE, FALSE: FALSE}
        source = self._first_colouring(images)
        target = dict(self._target)
        while self._refine(source):
            guess = self._pair(source, target)
            if guess is None:
                return False
            if self._forms.are_kept_by(images | guess):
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
