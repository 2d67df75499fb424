"""The constraint that `maximum`, `minimum` and `abs` make."""

from collections import defaultdict
from dataclasses import dataclass

from everyway.modelling.constraints import Assignment, Gates
from everyway.modelling.encoding import is_at_most, require_between
from everyway.modelling.relations.relation import Relation
from everyway.modelling.terms import FALSE


@dataclass
class Maximum(Relation):
    """The rule that the first term is the greatest of the others."""

    noun = "a maximum, a minimum or an absolute value"

    def holds(self, assignment: Assignment) -> bool:
        values = self.values(assignment)
        return values[0] == max(values[1:])

    def decompose(self, gates: Gates) -> None:
        """Adds that no item exceeds the result, and that some item reaches it."""
        result, *items = self.terms
        if self.wide_terms():
            for item in items:
                require_between(gates, [result, item.times(-1)], 0, None)
            gates.clause(*(is_at_most(gates, result, item) for item in items))
            return
        items_with = defaultdict(list)  # the literals that give some item each value
        for item in items:
            for value, literal in item.choices():
                items_with[value].append(literal)
        results = dict(result.choices())
        is_reached = FALSE  # The result is at least the value.
        for value in sorted({*items_with, *results}, reverse=True):
            is_result = results.get(value, FALSE)
            is_reached = gates.any_of(is_reached, is_result)
            gates.clause(-is_result, *items_with[value])
            for literal in items_with[value]:
                gates.clause(-literal, is_reached)
