"""The constraints that a search adds for its own purposes. They are never part of a model."""

from dataclasses import dataclass

from everyway.modelling.constraints import Assignment, Compound, Gates, Renaming
from everyway.modelling.terms import TRUE, Term


@dataclass
class Leader(Compound):
    """The lexicographic leader constraint, which breaks one symmetry.

    Each pair is a variable and its image under the symmetry. In the first pair whose two values
    differ, if there is one, the variable must be true and its image false.
    """

    pairs: tuple[tuple[int, int], ...]

    def holds(self, assignment: Assignment) -> bool:
        values = [(a in assignment.literals, b in assignment.literals) for a, b in self.pairs]
        return next((a for a, b in values if a != b), True)

    def renamed(self, renaming: Renaming) -> "Leader":
        return Leader(tuple((renaming.literal(a), renaming.literal(b)) for a, b in self.pairs))

    def decompose(self, gates: Gates) -> None:
        """Adds a helper for each pair, which is true if all pairs up to that one are equal."""
        equal_before = TRUE
        for a, b in self.pairs:
            if a != b:
                equal = gates.helper()
                gates.clause(-equal_before, a, -b)
                gates.clause(-equal, equal_before)
                gates.clause(-equal, -a, b)
                gates.clause(equal, -equal_before, a)
                gates.clause(equal, -equal_before, -b)
                equal_before = equal


@dataclass
class Preference(Compound):
    """A request for just one solution, with a low sum of the terms. It forbids nothing."""

    terms: tuple[Term, ...]

    def holds(self, assignment: Assignment) -> bool:
        return True

    def renamed(self, renaming: Renaming) -> "Preference":
        return Preference(renaming.terms(self.terms))

    def decompose(self, gates: Gates) -> None:
        """Adds nothing, because a solver that cannot minimise may return any solution."""
