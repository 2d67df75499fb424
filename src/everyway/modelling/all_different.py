"""The all-different constraint, which `Model.all_different` and the operator `!=` make."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from everyway.modelling.constraints import Assignment, Cardinality, Compound, Gates, Renaming
from everyway.modelling.encoding import narrowed
from everyway.modelling.linear import Linear
from everyway.modelling.terms import FALSE, Term

# Comparing two wide integers takes about as many clauses as making literals for this many values.
_VALUES_PER_COMPARISON = 10


@dataclass
class AllDifferent(Compound):
    """The rule that no two of the terms are equal."""

    terms: tuple[Term, ...]

    noun = "an all-different constraint"

    def holds(self, assignment: Assignment) -> bool:
        return len(set(map(assignment.value, self.terms))) == len(self.terms)

    def renamed(self, renaming: Renaming) -> "AllDifferent":
        return AllDifferent(renaming.terms(self.terms))

    def decompose(self, gates: Gates) -> None:
        """Adds a constraint for each value, but compares very wide terms in pairs."""
        most = _VALUES_PER_COMPARISON * len(self.terms)
        wide = [t for t in self.wide_terms() if len(t.domain.values) > most]
        others = [narrowed(gates, t) for t in self.terms if t not in wide]
        for literals, low, high in AllDifferent(tuple(others)).counts_by_value():
            gates.count(literals, low, high)
        for n, term in enumerate(wide, 1):
            for other in (*wide[n:], *others):
                gates.require(Linear((term, other.times(-1)), 0, 0, FALSE))

    def clauses_for_digits(self) -> int:
        return super().clauses_for_digits() * len(self.terms) // 2

    def cardinalities(self) -> Iterator[Cardinality] | None:
        return None if self.wide_terms() else self.counts_by_value()

    def counts_by_value(self) -> Iterator[Cardinality]:
        """Yields a constraint `(literals, low, high)` for each value: at most one term takes it.

        If there are just as many values as terms, exactly one term must take each value. All terms
        must be narrow.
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
