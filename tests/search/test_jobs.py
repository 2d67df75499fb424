"""Tests that a search which is divided among processes loses and repeats no solution."""

import json
import time
from collections import Counter

import psutil
import pytest
from hypothesis import given

import everyway
from everyway.backends import backend_named
from everyway.backends.plan import Plan, Task
from everyway.modelling.parts import Part
from everyway.search import schedule
from everyway.search.pools import ThreadPool
from everyway.support.cancelling import Deadline

from helpers import brute_force as brute
from helpers.backends import MODEL_BACKENDS, SOLVER_BACKENDS, counts
from helpers.long_runs import WORK, reference
from helpers.processes import has_ended, start, wait_for
from helpers.random_puzzles import model_puzzle, models


@pytest.fixture
def eager(monkeypatch):
    """Workers start at once, as they would not for puzzles this small."""
    monkeypatch.setattr("everyway.search.schedule._WARM_UP_SECONDS", 0)


@pytest.mark.parametrize(
    "name, backend",
    [(n, b) for n in ("tetromino", "queens") for b in MODEL_BACKENDS]
    + [(n, b) for n in ("neighbours", "pegs") for b in SOLVER_BACKENDS],
)
def test_jobs_find_the_same_solutions(name, backend, eager):
    found = [s.facts for s in everyway.solutions(name, backend=backend, jobs=3)]
    assert Counter(found) == Counter(s.facts for s in everyway.solutions(name))


@given(models())
def test_tasks_that_stop_early_lose_and_repeat_nothing(data):
    model = model_puzzle(*data).model()
    for backend in SOLVER_BACKENDS:
        engine, found = backend_named(backend).engine(model), []
        engine.follow(Plan(backend))
        pending = [Task(Part())]
        while pending:
            outcome = engine.run(pending.pop(), Deadline(), 20)
            pending += outcome.rest
            found += [frozenset(witness).intersection(data[2]) for witness in outcome.found]
        assert len(found) == len(set(found)) and set(found) == brute.assignments(*data)


@pytest.mark.long
def test_a_killed_worker_costs_only_its_task(tmp_path):
    with start(
        "enumerate", WORK["sat"], "--backend", "sat", "--jobs", 2, "--format", "jsonl"
    ) as process:
        children = psutil.Process(process.pid).children  # On Windows, one is the console's host.
        workers = wait_for(lambda: [c for c in children() if c.name() != "conhost.exe"])
        time.sleep(0.3)
        workers[0].kill()
        *solutions, last = process.communicate()[0].splitlines()
    assert json.loads(last)["complete"] and sorted(solutions) == reference(WORK["sat"])
    assert all(map(has_ended, workers))


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_compound_constraints_reach_the_workers(backend, monkeypatch):
    monkeypatch.setattr(schedule, "_WARM_UP_SECONDS", 0)
    assert counts(everyway.count("magic-star", backend=backend, jobs=2)) == (960, 160, 80)


def test_a_task_is_soon_shared_out_if_few_others_wait(eager, monkeypatch):
    """A search that tries one value at a time leaves nearly all its work in a single task."""
    orders, submit = [], ThreadPool.submit
    monkeypatch.setattr(ThreadPool, "submit", lambda *args: orders.append(args[1]) or submit(*args))
    model = everyway.Model()
    rows = [model.integer(column, 0, 7) for column in range(8)]
    model.require(sum(weight * row for weight, row in enumerate(rows, 1)) == 17)
    found = list(everyway.solutions(model, backend="native", jobs=2))
    assert orders[0].seconds < schedule.SLICE_SECONDS / 10
    assert len(found) == len(list(everyway.solutions(model, backend="cpsat")))
