"""Tests that each solver of the SAT back end finds the solutions of random models."""

import random
from itertools import product

import pytest

import everyway
from everyway import Model
from everyway.backends.sat import cuts

from helpers.backends import SOLVERS
from helpers.random_models import RandomModel, agrees


@pytest.mark.parametrize("solver", SOLVERS[1:])
def test_each_sat_solver(solver):
    for seed in range(40):
        assert agrees(RandomModel(random.Random(seed), objective=seed % 4 == 0), solver=solver)


def grid_edges(n):
    cells = product(range(n), repeat=2)
    return [((r, c), end) for r, c in cells for end in ((r, c + 1), (r + 1, c)) if max(end) < n]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("checks", [0, 5, 10**9], ids=["no cuts", "some cuts", "only cuts"])
def test_cuts_keep_every_loop_and_region(solver, checks, monkeypatch):
    monkeypatch.setattr(cuts, "_CHECKS_PER_WIDTH", checks)
    loops, paths, regions = Model(), Model(), Model()
    loops.cycle({edge: loops.variable(edge) for edge in grid_edges(4)})
    paths.path({edge: paths.variable(edge) for edge in grid_edges(4)}, (0, 0), (3, 3))
    regions.connected({c: regions.variable(c) for c in product(range(3), repeat=2)}, grid_edges(3))
    # OEIS A140517, A007764 and A059525, to which the empty region is added.
    assert [everyway.count(m, solver=solver).all for m in (loops, paths, regions)] == [
        213,
        184,
        219,
    ]
    for seed in range(15):
        made = RandomModel(random.Random(seed), ["connected", "cycle", "path"])
        assert agrees(made, solver=solver)
