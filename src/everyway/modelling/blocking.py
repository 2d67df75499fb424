"""Blocking clauses, which stop a solver from finding the same solution again."""

from collections.abc import Iterable, Sequence

from everyway.modelling.constraints import Constraint


class Blocker:
    """A maker of clauses, each of which forbids one solution and no other."""

    def __init__(self, constraints: Iterable[Constraint], shown: Iterable[int]) -> None:
        # In a constraint with an exact count, the true variables imply that the others are false.
        # Any other false variable must be named, or a solution would also block its supersets.
        variables = set(shown)
        exact = [c for c in constraints if c.low == c.high and variables.issuperset(c.literals)]
        self._loose = sorted(variables.difference(*(c.literals for c in exact)))

    def clause(self, true: Sequence[int]) -> list[int]:
        """Returns the clause that fails only if just these shown variables are true."""
        chosen = set(true)
        return [-variable for variable in true] + [v for v in self._loose if v not in chosen]
