"""The all-different constraint, which `Model.all_different` and the operator `!=` make."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from everyway.modelling.constraints import Assignment, Cardinality, Compound, Gates, Renaming, Term


@dataclass
class AllDifferent(Compound):
    """The rule that no two of the terms are equal."""

    terms: tuple[Term, ...]

    def holds(self, assignment: Assignment) -> bool:
        return len(set(map(assignment.value, self.terms))) == len(self.terms)

    def renamed(self, renaming: Renaming) -> "AllDifferent":
        return AllDifferent(renaming.terms(self.terms))

    def decompose(self, gates: Gates) -> None:
        for literals, low, high in self.cardinalities():
            gates.count(literals, low, high)

    def cardinalities(self) -> Iterator[Cardinality]:
        """Yields a constraint `(literals, low, high)` for each value: at most one term takes it.

        If there are just as many values as terms, exactly one term must take each value.
        """
        literals_by_value = defaultdict(list)
        for term in self.terms:
            for value, literal in term.choices():
                literals_by_value[value].append(literal)
        spare_values = len(literals_by_value) - len(self.terms)
        if spare_values < 0:
            # A solver would take very long to prove this pigeonhole principle, so it is given a
            # constraint that can never hold: exactly one literal of an empty list is true.
            yield [], 1, 1
        for literals in literals_by_value.values():
            yield literals, int(spare_values == 0), 1
