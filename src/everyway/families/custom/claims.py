"""Checks what a user claims of a model: its symmetries, and that they keep its statistics.

Each claim is first tried on the forms of the constraints, and then once with a solver. A claim that
is refuted is refused. One that is left open must be checked on every solution.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import methodcaller
from typing import TYPE_CHECKING

from everyway.modelling.linear import Linear
from everyway.modelling.mentions import variables_in
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key, Numbering
from everyway.modelling.terms import TRUE, Objective, Term
from everyway.support.cancelling import Cancelled, Deadline, check_cancelled, watched
from everyway.support.errors import InputError, brief
from everyway.symmetry.declared import line_prefix, permutation_of
from everyway.symmetry.group import Permutation, Symmetry, image_of
from everyway.symmetry.proving import FormProver, keeps_as_written

if TYPE_CHECKING:
    from everyway.backends.sat.images import ImageProver, Verdict

# The solver gets this long for all symmetries together, and this much more for each literal.
_SOLVER_SECONDS = 2
_SOLVER_SECONDS_PER_LITERAL = 2e-5


class Claims:
    """The claims about one model. `over_time` is as in `FormProver`."""

    def __init__(
        self, model: Model, symmetries: Sequence[Symmetry], numbering: Numbering, over_time: bool
    ) -> None:
        self._model = model
        self._numbering = numbering
        self._over_time = over_time
        self._symmetries = symmetries
        size = model.variables + 1
        self._generators = [permutation_of(each, numbering.numbers, size) for each in symmetries]

    def unproved(self) -> list[str]:
        """Names the symmetries that are not proved to keep the constraints and the objective."""
        problem = self._model.problem()
        as_written = FormProver(problem, over_time=self._over_time)
        solver = _Solver(self._model, is_hopeless=self._over_time and problem.has_helpers)
        constraints = FormProver(problem._replace(objective=None), over_time=self._over_time)
        unproved = []
        for number, generator in enumerate(self._generators):
            if as_written.proves(generator):
                continue
            verdict: Verdict = bool(problem.objective) and constraints.proves(generator)
            verdict = verdict or solver.ask(methodcaller("keeps_constraints", generator))
            if problem.objective:  # It is then enough if the best solutions have images.
                verdict = verdict is True and self._keeps(generator, problem.objective.cost, solver)
            elif isinstance(verdict, tuple):
                image = f"{self._text(image_of(generator, verdict))}, which is no solution"
                fault = f"{self._name(number)} maps a solution to {image}"
                raise InputError(f"a symmetry is not one: {fault}")
            if verdict is not True:
                unproved.append(self._name(number))
        return unproved

    def refuse_changed_objective(self, cost: Sequence[Term]) -> None:
        """Raises InputError if a symmetry is seen to change a cost that has no helper in it."""
        if not self._helpers_in(cost):
            self.are_known_to_keep(cost, "the objective")

    def determines_helpers(self, name: str, terms: Sequence[Term]) -> bool:
        """Returns whether the shown variables determine each term of the statistic.

        It raises InputError unless they determine at least its sum.
        """
        model = self._model
        defined = {helper for definition in model.definitions for helper in definition.variables}
        if not self._helpers_in(terms) or defined.issuperset(model.helpers()):
            return True
        from everyway.backends.sat.images import ImageProver, on_a_thread

        deadline = Deadline(parent=watched.get())

        def can_differ(sums: Sequence[Sequence[Term]]) -> bool:
            return on_a_thread(lambda: ImageProver(model, deadline).can_differ(sums), deadline)

        if not can_differ([[term] for term in terms if self._helpers_in([term])]):
            return True
        if can_differ([terms]):
            raise InputError(
                f"the statistic {brief(name)} can have two values in one solution, because it "
                "depends on a helper that the shown variables leave open"
            )
        return False

    def are_known_to_keep(self, terms: Sequence[Term], what: str) -> bool:
        """Returns whether all symmetries are proved to keep the sum, which `what` names."""
        solver = _Solver(self._model)
        verdicts = [self._keeps(generator, terms, solver) for generator in self._generators]
        for number, verdict in enumerate(verdicts):
            if isinstance(verdict, tuple):
                fault = f"{self._name(number)} changes {what} of the solution {self._text(verdict)}"
                raise InputError(f"{fault}; leave it out, or write a sum that it keeps")
        return all(verdict is True for verdict in verdicts)

    def _keeps(self, generator: Permutation, terms: Sequence[Term], solver: "_Solver") -> "Verdict":
        """Tells whether the generator keeps the sum, given that it keeps the constraints."""
        if self._helpers_in(terms):
            problem = self._model.problem()._replace(objective=Objective(tuple(terms), 1, 0))
            if FormProver(problem).proves(generator):
                return True
        elif keeps_as_written(generator, terms):
            return True
        return solver.ask(lambda prover: prover.keeps_sum(generator, terms))

    @cached_property
    def _shown(self) -> set[int]:
        return {*self._model.shown, TRUE}

    def _helpers_in(self, terms: Sequence[Term]) -> frozenset[int]:
        return variables_in([Linear(tuple(terms), 0, 0)]) - self._shown

    def _name(self, index: int) -> str:
        line = line_prefix(self._symmetries[index]).removesuffix(": ")
        return f"symmetry {index + 1}" + (f" ({line})" if line else "")

    def _text(self, key: Key) -> str:
        return brief(list(self._numbering.facts(key)))


class _Solver:
    """A solver that is loaded for the first question, and answers until its time is up."""

    def __init__(self, model: Model, *, is_hopeless: bool = False) -> None:
        self._model = model
        self._is_done = is_hopeless

    @cached_property
    def _deadline(self) -> Deadline:
        seconds = _SOLVER_SECONDS + _SOLVER_SECONDS_PER_LITERAL * self._model.size
        return Deadline(seconds, watched.get())

    @cached_property
    def _prover(self) -> "ImageProver":
        from everyway.backends.sat.images import ImageProver

        return ImageProver(self._model, self._deadline)

    def ask(self, question: Callable[["ImageProver"], "Verdict"]) -> "Verdict":
        if self._is_done or self._model.widths.why_not_searched_as_clauses:
            return False
        from everyway.backends.sat.images import on_a_thread

        try:
            return on_a_thread(lambda: question(self._prover), self._deadline)
        except (Cancelled, InputError):  # Its time is up, or the model has too many clauses.
            check_cancelled()
            self._is_done = True
            return False
