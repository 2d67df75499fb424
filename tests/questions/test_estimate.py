"""Tests of estimating the number of solutions."""

import pytest

import everyway
from everyway.backends import backend_named
from everyway.backends.part_sampler import PartSampler
from everyway.support.cancelling import Cancelled, Deadline

from helpers.backends import SOLVER_BACKENDS
from helpers.effort import long_but_last


@pytest.mark.long
def test_an_estimate_is_marked_and_holds_the_true_count(run):
    ran = run("count", "one-sided-9x10", "--estimate", "--time-limit", 6, "--format", "json")
    guess = ran.json["estimated_all"]
    assert ran.json["estimate"] and not ran.json["complete"] and "all" not in ran.json
    assert guess["low"] <= 4 * 10_440_433 <= guess["high"] < 1000 * guess["low"]


@pytest.mark.parametrize("backend", long_but_last(SOLVER_BACKENDS))
def test_estimates_on_general_solvers(backend, run):
    ran = run("count", "dominoes", "--estimate", "--backend", backend, "--time-limit", 2)
    assert ran.code == 0 and "ESTIMATE" in ran.out and "likely from" in ran.out


def test_an_estimate_whose_trial_stops_on_dfs_is_refused(monkeypatch):
    def stopped(self, deadline):
        raise Cancelled("time-limit")

    monkeypatch.setattr("everyway.backends.dfs.walk.Walk.solved_states", stopped)
    tiny = everyway.neighbours("red blue", {"red": 1, "white": 1})
    with pytest.raises(everyway.ResourceError, match="too short for an estimate"):
        everyway.estimate(tiny, seconds=600)


@pytest.mark.parametrize("name, n, total", [("latin-squares", 4, 576), ("knights-tours", 6, 9862)])
def test_samples_for_an_estimate_allow_for_symmetry(name, n, total):
    search = everyway.solutions(puzzle := everyway.load(name, {"n": n}), backend="cpsat")
    next(search), search.close()
    engine = backend_named("cpsat").engine(puzzle.model().problem())
    engine.follow(search.method.findings.plan)
    samples = PartSampler(engine).samples(Deadline(1000), 0)
    assert next(samples)[1] == total  # with so much time, its one part is the whole search
