"""The constraint that `element` and `if_else` make."""

from collections import defaultdict
from dataclasses import dataclass

from everyway.modelling.constraints import Assignment, Compound, Gates
from everyway.modelling.encoding import is_between, narrowed
from everyway.modelling.linear import Linear
from everyway.modelling.relations.relation import Relation


@dataclass
class Element(Relation):
    """The rule `result == items[index]`, for the terms `(index, result, *items)`.

    The index has no value that is not a position in the items.
    """

    noun = "an element or an if_else"

    def holds(self, assignment: Assignment) -> bool:
        index, result = map(assignment.value, self.terms[:2])
        return result == assignment.value(self.terms[2 + index])

    def simplified(self) -> Compound | int:
        index, result, *items = self.terms
        if index.is_constant:
            return Linear((result, items[index.bounds[0]].times(-1)), 0, 0).simplified()
        return self

    def decompose(self, gates: Gates) -> None:
        """Adds for each position that choosing it makes the result equal to its item."""
        index, result, *items = self.terms
        positions = narrowed(gates, index).choices()
        for position, is_chosen in positions:
            item = items[position]
            if item.is_constant:
                for literal in result.literals_for(item.bounds[0]):
                    gates.clause(-is_chosen, literal)
            elif item.is_wide or result.is_wide:
                gates.clause(-is_chosen, is_between(gates, [result, item.times(-1)], 0, 0))
            else:
                for one, other in ((item, result), (result, item)):
                    for value, literal in one.choices():
                        gates.clause(-is_chosen, -literal, *other.literals_for(value))
        if not result.is_wide and all(item.is_constant for item in items):
            # This is implied, but lets a value of the result rule out positions.
            supports = defaultdict(list)
            for position, is_chosen in positions:
                supports[items[position].bounds[0]].append(is_chosen)
            for value, literal in result.choices():
                gates.clause(-literal, *supports[value])
