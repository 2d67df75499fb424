"""The rule of Binairo: no three neighbours in a line are equal."""

from dataclasses import dataclass
from itertools import pairwise

from everyway.modelling.arguments import read_literals
from everyway.modelling.constraints import Compound
from everyway.modelling.parity import Parity


@dataclass
class NoTriples(Compound):
    """The rule that no three consecutive literals have the same value."""

    literals: tuple[int, ...]

    noun = "a line with no triples"

    def holds(self, assignment):
        line = "".join("1" if x in assignment.literals else "0" for x in self.literals)
        return "000" not in line and "111" not in line

    def renamed(self, renaming):
        return NoTriples(renaming.literals(self.literals))

    def decompose(self, gates):
        """Adds a helper that says whether two neighbours differ. Of two such in a row, one does."""
        differences = []
        for a, b in pairwise(self.literals):
            differences.append(gates.helper())
            gates.require(Parity((-differences[-1], a, b)))
        for first, second in pairwise(differences):
            gates.clause(first, second)


def no_triples(self, conditions):
    """No three consecutive conditions are all true or all false."""
    literals, _ = read_literals(self, conditions)
    self.add_compound(NoTriples(tuple(literals)), len(literals))
