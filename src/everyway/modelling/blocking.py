"""Blocking clauses, which stop a solver from finding the same solution again."""

from collections.abc import Iterable, Sequence

from everyway.modelling.constraints import Constraint


class Blocker:
    """A builder of clauses, each of which forbids one solution and no other."""

    def __init__(self, constraints: Iterable[Constraint], shown: Iterable[int]) -> None:
        # A clause negates the solution's true variables. It must also list the false ones, or it
        # would block the solution's supersets too. The variables of a constraint with an exact
        # count are exempt, because there the true ones imply that the others are false.
        variables = set(shown)
        exact = [c for c in constraints if c.low == c.high and variables.issuperset(c.literals)]
        self._not_exempt = sorted(variables.difference(*(c.literals for c in exact)))

    def clause(self, true: Sequence[int]) -> list[int]:
        """Returns the clause that fails only if just these shown variables are true."""
        chosen = set(true)
        return [-variable for variable in true] + [v for v in self._not_exempt if v not in chosen]
