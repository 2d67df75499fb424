"""The frozen form of a model, which is all that a back end sees of a puzzle."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from everyway.modelling.constraints import Compound, Constraint
from everyway.modelling.terms import Objective


class Problem(NamedTuple):
    """Boolean variables, numbered from 1, and the constraints on them. It must not be modified.

    A solution is an assignment of the shown variables that can be extended to the other variables,
    the *helpers*, so that every constraint holds.
    """

    variables: int  # how many there are
    shown: Sequence[int]  # the variables that tell solutions apart
    constraints: Sequence[Constraint]
    compounds: Sequence[Compound] = ()
    objective: Objective | None = None
    size: int = 0  # about how many literals the model has, for estimates of time and memory

    @property
    def has_helpers(self) -> bool:
        return len(self.shown) < self.variables

    def helpers(self) -> list[int]:
        """Returns the variables that are not shown, in rising order."""
        return sorted(set(range(1, self.variables + 1)).difference(self.shown))

    def with_constraints(self, constraints: list[Constraint]) -> Self:
        """Returns the problem with the same variables, and with only these constraints."""
        size = sum(len(constraint.literals) for constraint in constraints)
        return self._replace(constraints=constraints, compounds=(), size=size)
