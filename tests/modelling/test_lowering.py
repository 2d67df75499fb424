"""Tests of the frozen problem, and of kinds of constraint that no back end knows."""

from dataclasses import dataclass

import pytest

import everyway
from everyway import Model
from everyway.modelling.constraints import Compound
from everyway.modelling.covers import why_no_cover
from everyway.modelling.linear import Linear
from everyway.modelling.terms import Term, indicator


@dataclass
class AtMost(Compound):
    """A bound on a sum. It decomposes into a linear constraint that is not in lowest terms."""

    terms: tuple[Term, ...]
    bound: int

    def holds(self, assignment):
        return sum(map(assignment.value, self.terms)) <= self.bound

    def renamed(self, renaming):
        return AtMost(renaming.terms(self.terms), self.bound)

    def decompose(self, gates):
        gates.require(Linear(self.terms, -(10**15), self.bound))


def model_with(weights, bound):
    """Returns a model in which the weights of the false variables add up to `bound` at most."""
    model = Model()
    terms = [indicator(-model.add_variable(n), weight) for n, weight in enumerate(weights)]
    model.add_compound(AtMost(tuple(terms), bound), len(terms))
    return model


@pytest.mark.parametrize("backend", ["cpsat", "sat", "clasp", "native"])
@pytest.mark.parametrize("unit", [1, 2**32])
def test_a_decomposition_may_have_any_sum(backend, unit):
    model = model_with([2 * unit, 3 * unit, 4 * unit + 1], 6 * unit)
    assert everyway.count(model, backend=backend).all == 5


def test_a_decomposition_with_no_helper_can_be_an_exact_cover():
    model = Model()
    x, y = (Term(model.add_integer(name, range(4))) for name in "xy")
    model.add_compound(AtMost((x, y), 2), 2)
    assert len(list(everyway.solutions(model, backend="native"))) == 6
    assert why_no_cover(model_with([2, 3, 4], 4)) == "it has a sum"


def test_a_problem_does_not_change_with_its_model():
    model = Model()
    model.at_most(1, [model.variable("a"), model.variable("b")])
    problem = model.problem()
    model.any_of([model.variable("c")])
    assert (problem.variables, problem.shown, len(problem.constraints)) == (2, [1, 2], 1)
