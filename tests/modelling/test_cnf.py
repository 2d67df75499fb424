"""Tests of encoding a model as clauses."""

import random

import pytest
from hypothesis import given

from everyway.modelling import arithmetic
from everyway.modelling.cnf import encode

from helpers.effort import tries
from helpers.random_models import RandomModel, agrees
from helpers.random_puzzles import randoms


def test_adders_say_the_same_as_diagrams(monkeypatch):
    monkeypatch.setattr(arithmetic, "_MOST_EDGES", 0)
    for seed in range(150):
        made = RandomModel(random.Random(seed), ["require"], objective=seed % 2, largest_weight=40)
        assert agrees(made, backend="sat")


@tries(40)
@given(randoms)
def test_a_model_counter_agrees_on_the_clauses(rng):
    pyganak = pytest.importorskip("pyganak")
    made = RandomModel(rng)
    (variables, clauses), counter = encode(made.model), pyganak.Counter()
    counter.new_vars(variables + 1)
    counter.add_clauses([[*clause, -variables - 1] for clause in clauses] + [[variables + 1]])
    counter.set_sampling_set([*made.model.shown, variables + 1])
    assert counter.count() == len(made.solutions()[0])
