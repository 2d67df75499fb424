"""Translates a subproblem with only plain constraints into CP-SAT's proto, and reads solutions."""

from collections.abc import Collection, Sequence
from itertools import compress
from typing import ClassVar

# cp_model.py wraps this module, and its import of pandas takes longer than most of our searches.
from ortools.sat.python import cp_model_helper as cp

from everyway.modelling.constraints import Constraint
from everyway.modelling.parts import Subproblem
from everyway.support.cancelling import cancellable, check_cancelled
from everyway.support.errors import CheckFailed

# Declaring this many variables in one call is quick, and still lets a stop be noticed soon.
_VARIABLES_PER_CALL = 50_000
# In the text of a response, each variable's value has a line such as "solution: 1".
_VALUE_PREFIX = "solution: "
BOOLEAN_LINE_LENGTH = len(_VALUE_PREFIX + "0\n")


class PlainTranslation:
    """A lowered subproblem as a CP-SAT model, which is in the attribute `proto`.

    A *reference* is CP-SAT's form of a literal: a variable's index, or `~index` for its negation.
    """

    #: The kinds of compound constraint that the subproblem may have.
    takes: ClassVar[Collection[type]] = ()

    def __init__(self, problem: Subproblem) -> None:
        assert all(type(compound) in self.takes for compound in problem.compounds)
        self.proto = cp.CpModelProto()
        self._booleans = self._choose_booleans(problem)
        last_reported = problem.variables - problem.added
        self._reported = [variable for variable in self._booleans if variable <= last_reported]
        self._references = {variable: index for index, variable in enumerate(self._booleans)}
        self._references |= {-variable: ~index for variable, index in self._references.items()}
        for start in range(0, len(self._booleans), _VARIABLES_PER_CALL):
            check_cancelled()
            count = min(_VARIABLES_PER_CALL, len(self._booleans) - start)
            parse(self.proto, "variables { domain: [0, 1] }" * count)
        self._add_constraints_and_strategy(problem)

    def _choose_booleans(self, problem: Subproblem) -> list[int]:
        """Returns the variables that become the first variables of the proto, in rising order."""
        return list(range(1, problem.variables + 1))

    def _add_constraints_and_strategy(self, problem: Subproblem) -> None:
        for constraint in cancellable(problem.constraints):
            self.add(constraint)
        if problem.shown:
            self._add_strategy(list(range(problem.shown)), "SELECT_MAX_VALUE")

    def _add_strategy(self, indices: list[int], first_value: str) -> None:
        """Has the search branch next on these variables, in this order."""
        parse(self.proto, f"search_strategy {{ domain_reduction_strategy: {first_value} }}")
        strategies = self.proto.search_strategy
        strategies[len(strategies) - 1].variables.extend(indices)

    def _references_of(self, literals: Sequence[int]) -> list[int]:
        return list(map(self._references.__getitem__, literals))

    def add(self, constraint: Constraint) -> None:
        """Adds the constraint in the most specific form that CP-SAT has for it."""
        literals, low, high = constraint
        references = self._references_of(literals)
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

    def true_variables(self, response: cp.CpSolverResponse) -> list[int]:
        """Returns the subproblem's variables that are true in the response, in rising order.

        They are read from the response's text. `response.solution` would cost a call into C++ for
        each variable, which slows a listing by a sixth or more.
        """
        text = str(response)
        return self._read_values(text[text.find(_VALUE_PREFIX) :])

    def _read_values(self, lines: str) -> list[int]:
        """Does that for the lines that have the values, one for each variable of the proto."""
        end = BOOLEAN_LINE_LENGTH * len(self._reported)
        if end and not lines.startswith(_VALUE_PREFIX, end - BOOLEAN_LINE_LENGTH):
            raise unsuitable("our way to read a solution")
        # The Booleans come first and their lines are equally long, so a slice has all their digits.
        digits = lines[len(_VALUE_PREFIX) : end : BOOLEAN_LINE_LENGTH].encode()
        return list(compress(self._reported, digits.replace(b"0", b"\0")))


def parse(message: cp.CpModelProto | cp.SatParameters, text: str) -> None:
    """Adds fields to the message, from their text format."""
    if not message.merge_text_format(text):
        raise unsuitable(f"our {type(message).__name__}")


def unsuitable(what: str) -> CheckFailed:
    """Returns the error for a version of OR-Tools that rejects or ignores a setting."""
    return CheckFailed(
        f"this OR-Tools does not take {what}, so CP-SAT could lose solutions; "
        "install the version that everyway asks for, or use --backend sat"
    )
