"""Has a SAT solver prove what the forms of a model's constraints do not show.

To prove a symmetry, it asks for a solution whose image breaks a constraint, for one constraint
after another. The image needs values for the helpers too. Those that a definition determines get
new variables, under a copy of that definition. Any other is guessed to keep its value, so if the
solver finds an image that breaks a constraint, other helpers may still mend it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from operator import neg
from typing import TypeVar

from everyway.backends.sat.oracle import Oracle
from everyway.modelling.constraints import Compound, Constraint, Renaming
from everyway.modelling.equations import Equations
from everyway.modelling.formula import Formula
from everyway.modelling.linear import Linear
from everyway.modelling.mentions import variables_in
from everyway.modelling.numbering import Key
from everyway.modelling.problem import Problem
from everyway.modelling.relations.membership import Membership
from everyway.modelling.terms import TRUE, Term, indicator
from everyway.support import background
from everyway.support.cancelling import Deadline
from everyway.symmetry.group import Permutation, inverse
from everyway.symmetry.proving import FormProver, on_literals

T = TypeVar("T")

#: True if a claim is proved, False if it is left open, or else a solution that refutes it.
Verdict = bool | Key


def on_a_thread(question: Callable[[], T], deadline: Deadline) -> T:
    """Returns the answer to a question for the solver. It raises Cancelled at the deadline."""

    def ask() -> T:
        with deadline.watching():
            return question()

    with deadline.watching():
        return background.call(ask)


class ImageProver:
    """A prover of claims about the images of a model's solutions. Call it `on_a_thread`."""

    def __init__(self, model: Formula, deadline: Deadline) -> None:
        self._model = model
        self._problem = model.problem()._replace(objective=None)
        self._deadline = deadline
        self._shown = {*model.shown, TRUE}
        self._defining = [
            {position for definition in model.definitions for position in definition[field]}
            for field in range(3)
        ]

    @cached_property
    def _oracle(self) -> Oracle:
        return Oracle(self._problem, self._deadline)

    @cached_property
    def _equations(self) -> Equations:
        return Equations(self._problem)

    def keeps_constraints(self, generator: Permutation) -> Verdict:
        """Tells whether the generator maps every solution to a solution."""
        problem, images = self._problem, self._images(generator)
        # Those on shown variables alone come first, since they give each shown integer one value.
        is_shown = [self._shown.issuperset(map(abs, row.literals)) for row in problem.constraints]
        rows = [row for row, alone in zip(problem.constraints, is_shown, strict=True) if alone]
        plain = FormProver(problem.with_constraints(rows))
        if found := self._breaking(plain.new_images(inverse(generator)), (), images):
            return found[0]
        others = [(n, row) for n, row in enumerate(problem.constraints) if not is_shown[n]]
        direct, compounds = [], []
        for position, compound in enumerate(problem.compounds):
            if _can_be_negated(compound) and variables_in([compound]) <= self._shown:
                direct.append(compound)
            else:
                compounds.append((position, compound))
        if found := self._breaking((), self._new(direct, generator), images):
            return found[0]
        rest = problem._replace(
            constraints=[row for _, row in others], compounds=[each for _, each in compounds]
        )
        if FormProver(rest).proves(generator):
            return True
        _, defining_rows, defining_compounds = self._defining
        required = [each for position, each in compounds if position not in defining_compounds]
        if not all(map(_can_be_negated, required)):
            return False
        renaming = self._with_definitions(generator)
        rows = [
            _renamed(row, renaming) for position, row in others if position not in defining_rows
        ]
        if not (found := self._breaking(rows, required, renaming)):
            return True
        assumptions = [v if v in found[0] else -v for v in problem.shown]
        moved = on_literals(generator)
        return self._oracle.solution([moved[x] for x in assumptions]) is None and found[0]

    def keeps_sum(self, generator: Permutation, terms: Sequence[Term]) -> Verdict:
        """Tells whether a symmetry of the constraints keeps the sum on every solution."""
        mentioned = variables_in([Linear(tuple(terms), 0, 0)])
        if mentioned <= self._shown:
            renaming = self._images(generator)
        elif self._are_all_defined:
            renaming = self._with_definitions(generator)
        else:
            return False
        change = _difference(terms, renaming)
        if self._equations.imply(change.terms, 0):
            return True
        return found[0] if (found := self._breaking((), [change], Renaming({}))) else True

    def can_differ(self, sums: Iterable[Sequence[Term]]) -> bool:
        """Returns whether one of the sums can have two values with the same shown variables."""
        problem, oracle = self._problem, self._oracle
        renaming = Renaming(self._fresh(problem.helpers()))
        oracle.add(
            [_renamed(row, renaming) for row in problem.constraints],
            [compound.renamed(renaming) for compound in problem.compounds],
        )
        changes = [_difference(terms, renaming) for terms in sums]
        return bool(self._breaking((), changes, Renaming({})))

    @property
    def _are_all_defined(self) -> bool:
        return self._defining[0].issuperset(self._problem.helpers())

    def _images(self, generator: Permutation) -> Renaming:
        """Returns the renaming that turns a constraint on the image into one on the solution."""
        return Renaming(on_literals(inverse(generator)))

    def _fresh(self, variables: Iterable[int]) -> dict[int, int]:
        """Returns a renaming of these variables to new ones."""
        images = {variable: self._oracle.variable() for variable in variables}
        return images | {-old: -new for old, new in images.items()}

    def _with_definitions(self, generator: Permutation) -> Renaming:
        """Does what `_images` does, and gives the image its own defined helpers."""
        helpers, rows, compounds = map(sorted, self._defining)
        renaming = Renaming(on_literals(inverse(generator)) | self._fresh(helpers))
        self._oracle.add(
            [_renamed(self._problem.constraints[position], renaming) for position in rows],
            [self._problem.compounds[position].renamed(renaming) for position in compounds],
        )
        return renaming

    def _new(self, compounds: Sequence[Compound], generator: Permutation) -> Iterator[Compound]:
        """Yields those of the constraints whose images neither the forms nor the equations give."""
        from everyway.symmetry.forms import Forms

        renaming = self._images(generator)
        known = Forms(self._problem).all.keys() if compounds else set()
        for compound in compounds:
            image = compound.renamed(renaming)
            if isinstance(image, Linear) and image.truth == TRUE and image.low == image.high:
                if not self._equations.imply(image.terms, image.low):
                    yield compound
            elif (
                not known >= (forms := Forms(Problem(0, (), (), [image]))).all.keys() or forms.open
            ):
                yield compound

    def _breaking(
        self, rows: Iterable[Constraint], compounds: Iterable[Compound], renaming: Renaming
    ) -> list[Key]:
        """Returns a list of one solution that breaks a row or a renamed compound, or else []."""
        renamed = (compound.renamed(renaming) for compound in compounds)
        for assumptions in chain(*(map(self._negation, each) for each in (rows, _pieces(renamed)))):
            if (true := self._oracle.solution(assumptions)) is not None:
                return [tuple(sorted(true & self._shown))]
        return []

    def _negation(self, constraint: Constraint | Linear | Membership) -> Sequence[int]:
        """Returns assumptions that hold just if the constraint does not."""
        if isinstance(constraint, Constraint):
            literals, low, high = constraint
            if low == 1 and high >= len(literals):
                return list(map(neg, literals))
            if low == 0 and high == len(literals) - 1:
                return literals
            constraint = Linear(tuple(map(indicator, literals)), low, high)
        truth, is_broken = self._oracle.variable(), self._oracle.variable()
        differs = Linear((indicator(truth), indicator(constraint.truth)), 1, 1, is_broken)
        self._oracle.add((), [replace(constraint, truth=truth), differs])
        return [is_broken]


def _can_be_negated(compound: Compound) -> bool:
    return isinstance(compound, Linear | Membership) or compound.cardinalities() is not None


def _pieces(compounds: Iterable[Compound]) -> Iterator[Linear | Membership]:
    """Yields comparisons that together say what the constraints say."""
    for compound in compounds:
        if isinstance(compound, Linear | Membership):
            yield compound
        else:
            for literals, low, high in compound.cardinalities() or ():
                yield Linear(tuple(map(indicator, literals)), low, high)


def _renamed(row: Constraint, renaming: Renaming) -> Constraint:
    return row._replace(literals=renaming.literals(row.literals))


def _difference(terms: Sequence[Term], renaming: Renaming) -> Linear:
    """Returns the comparison that the sum equals its renamed form.

    It is written on single literals, since two integers may share their first and last ones.
    """
    weights, _, _ = Linear(tuple(terms), 0, 0).weighted()
    both = ((indicator(x, w), indicator(renaming.literal(x), -w)) for x, w in weights)
    return Linear(tuple(chain(*both)), 0, 0)
