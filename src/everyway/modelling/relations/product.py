"""The constraint that the operators `*` and `**` make."""

from dataclasses import dataclass
from functools import partial

from everyway.modelling.arithmetic import binary_digits
from everyway.modelling.constraints import CLAUSES_PER_ADDER, Assignment, Compound, Gates
from everyway.modelling.linear import DigitSum, Linear
from everyway.modelling.relations.relation import Relation, add_cases, are_few_cases
from everyway.modelling.terms import TRUE, Digits, Term, indicator, narrow_terms


@dataclass
class Product(Relation):
    """The rule `a * b == result`, for the terms `(a, b, result)`."""

    noun = "a product"

    def holds(self, assignment: Assignment) -> bool:
        a, b, result = self.values(assignment)
        return a * b == result

    def simplified(self) -> Compound | int:
        a, b, result = self.terms
        for factor, other in ((a, b), (b, a)):
            if factor.is_constant:
                return Linear((other.times(factor.bounds[0]), result.times(-1)), 0, 0).simplified()
        return self

    def decompose(self, gates: Gates) -> None:
        """Adds a clause for each pair of values if they are few, and else a long multiplication."""
        a, b, result = self.terms
        if are_few_cases([a, b]):
            add_cases(gates, [a, b], lambda x, y: result.literals_for(x * y))
            return
        partial_products = narrow_terms([result.times(-1)])
        second = _in_binary(gates, b)
        for x, first_weight in _in_binary(gates, a):
            for y, second_weight in second:
                both = gates.built_once(("and", min(x, y), max(x, y)), partial(gates.all_of, x, y))
                partial_products.append(indicator(both, first_weight * second_weight))
        gates.require(DigitSum(tuple(partial_products), 0, 0))

    def clauses_for_digits(self) -> int:
        a, b, _ = (len(term.domain.values).bit_length() for term in self.terms)
        return CLAUSES_PER_ADDER * a * b


def _in_binary(gates: Gates, term: Term) -> list[tuple[int, int]]:
    """Returns literals with weights, such that the term is the total weight of the true ones."""
    domain, weight, offset = term
    if isinstance(domain, Digits):
        places = domain.places()
    else:
        build = partial(binary_digits, gates, [Term(domain)])
        digits = gates.built_once(("digits", domain.key), build)
        places = [(literal, 1 << place) for place, literal in enumerate(digits)]
    start = weight * domain.values[0] + offset
    return [(x, weight * place) for x, place in places] + ([(TRUE, start)] if start else [])
