"""The parity constraint, which the operator `^` makes."""

from dataclasses import dataclass
from functools import reduce

from everyway.modelling.constraints import Assignment, Compound, Gates, Renaming
from everyway.modelling.terms import FALSE


@dataclass
class Parity(Compound):
    """The rule that an odd number of the literals is true."""

    literals: tuple[int, ...]

    noun = "an exclusive or"

    def holds(self, assignment: Assignment) -> bool:
        return sum(literal in assignment.literals for literal in self.literals) % 2 == 1

    def renamed(self, renaming: Renaming) -> "Parity":
        return Parity(renaming.literals(self.literals))

    def decompose(self, gates: Gates) -> None:
        """Adds a chain of exclusive ors."""
        gates.clause(reduce(gates.differ, self.literals, FALSE))
