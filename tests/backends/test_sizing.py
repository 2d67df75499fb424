"""Tests of when a solver's search is split into tasks."""

import math
from itertools import pairwise

import pytest

import everyway
from everyway import Model
from everyway.backends import sizing
from everyway.backends.solver import SplittingEngine

pytestmark = [
    pytest.mark.parametrize("backend", ["cpsat", "sat", "clasp"]),
    pytest.mark.parametrize("has_helpers", [False, True]),
]


@pytest.fixture
def stopped(monkeypatch):
    """Gives a list that says for each task whether it was stopped before its end."""
    tasks, learn = [], SplittingEngine.learn

    def noting(self, task, outcome):
        tasks.append(bool(outcome.rest))
        learn(self, task, outcome)

    monkeypatch.setattr(SplittingEngine, "learn", noting)
    return tasks


def count_rising_bits(backend, has_helpers):
    """Counts the nine rows of eight bits that never fall."""
    model = Model()
    bits = [model.variable(n) for n in range(8)]
    for bit, following in pairwise(bits):
        model.any_of([-bit, following])
    if has_helpers:
        model.any_of([bits[0], model.variable("helper", shown=False)])
    assert model.problem().has_helpers == has_helpers
    return everyway.count(model, backend=backend, time_limit=20).all


def test_a_search_with_few_solutions_is_not_split_for_time(
    backend, has_helpers, stopped, monkeypatch
):
    for name in ("_SHORTEST_SECONDS", "_LONGEST_SECONDS"):
        monkeypatch.setattr(sizing, name, 0)
    assert count_rising_bits(backend, has_helpers) == 9
    assert stopped == [False]


def test_a_search_with_many_solutions_is_split_and_loses_none(
    backend, has_helpers, stopped, monkeypatch
):
    for name in ("_FIRST_LIMITS", "_FIRST_LIMITS_IF_BETTER_WHOLE"):
        monkeypatch.setattr(sizing, name, (3, math.inf))
    assert count_rising_bits(backend, has_helpers) == 9
    assert stopped[0]
