"""Tests that each solver of the SAT back end finds the solutions of random models."""

import random

import pytest

from helpers.backends import SOLVERS
from helpers.random_models import RandomModel, agrees


@pytest.mark.parametrize("solver", SOLVERS[1:])
def test_each_sat_solver(solver):
    for seed in range(40):
        assert agrees(RandomModel(random.Random(seed), objective=seed % 4 == 0), solver=solver)
