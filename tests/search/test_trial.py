"""Tests of the trial by which `auto` chooses a back end. Whoever wins, the result is the same."""

import math
import random
from itertools import combinations

import pytest

import everyway
from everyway import Model
from everyway.backends import auto
from everyway.backends.native.domains import engine
from everyway.backends.plan import Batch, Plan
from everyway.search.trial import BackendTrial, Entrant

from helpers.backends import counts
from helpers.random_arithmetic import RandomArithmetic
from helpers.random_models import agrees


@pytest.fixture
def eager(monkeypatch):
    """Starts the rival at once, and lets nothing be counted without a search."""
    for name in ("FIRST_SECONDS", "LEAST_RIVAL_SECONDS", "OVERDUE_FACTOR"):
        monkeypatch.setattr(auto, name, 0)
    monkeypatch.setattr(auto, "odds", lambda *_: auto.Odds(0, 0.1, 1, math.inf))
    monkeypatch.setattr(auto, "set_up_seconds", lambda *_: 0)
    monkeypatch.setattr(auto.CountingAttempt, "go_on", lambda *_: None)
    monkeypatch.setattr(engine.DomainEngine, "best", lambda self: self)
    monkeypatch.setattr(engine, "_FIRST_WORK", 100)
    monkeypatch.setattr(engine, "_MOST_WORK", 2000)


def stall(monkeypatch, after):
    """Makes the compiled search seem to work on for ever, once it has found this many solutions."""
    stream = engine.DomainEngine.stream

    def stalling(self, task, deadline, capacity, finish):
        found = 0
        for batch in stream(self, task, deadline, capacity, finish):
            yield batch
            found += len(batch.found) + batch.counted
            while found >= after:
                deadline.parent.check()
                yield Batch()

    monkeypatch.setattr(engine.DomainEngine, "stream", stalling)


@pytest.mark.parametrize("after", [0, 1, math.inf])
def test_random_models_whoever_wins(after, eager, monkeypatch):
    stall(monkeypatch, after)
    monkeypatch.setattr(auto, "SOLUTIONS_FOR_A_RATE", 20 if after == math.inf else 10**6)
    for seed in range(40):
        made = RandomArithmetic(random.Random(seed), objective=seed % 3 == 0)
        assert agrees(made, backend="auto")
        assert everyway.count(made.model).all == len(made.solutions()[0])


@pytest.mark.parametrize("name, rival", [("magic-star", "cpsat"), ("knights-tours", "clasp")])
@pytest.mark.parametrize("lead", [0, math.inf], ids=["the rival is faster", "it is slower"])
def test_a_measured_rival(name, rival, lead, eager, monkeypatch):
    monkeypatch.setattr(auto, "CLEAR_LEAD", lead)
    monkeypatch.setattr(auto, "SOLUTIONS_FOR_A_RATE", 1)
    monkeypatch.setattr(auto, "SOLUTIONS_TO_MEASURE", 0)
    monkeypatch.setattr(auto, "SECONDS_TO_MEASURE", 0.03)
    puzzle = everyway.load(name)
    expected = [s.facts for s in everyway.solutions(puzzle, backend=rival)]
    assert sorted(s.facts for s in everyway.solutions(puzzle)) == sorted(expected)
    assert counts(everyway.count(puzzle)) == counts(everyway.count(puzzle, backend=rival))


def test_the_rival_lists_no_solution_twice_and_keeps_to_a_limit(eager, monkeypatch):
    stall(monkeypatch, 3)
    search = everyway.solutions("magic-star", limit=30)
    assert len({solution.facts for solution in search}) == search.result.distinct == 30
    assert search.result.backend == "cpsat"


def test_a_checkpoint_remembers_the_winner(eager, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        stall(patch, 0)
        first = everyway.solutions("magic-star", checkpoint=tmp_path / "run.db", limit=5).finish()
    assert (first.backend, first.complete) == ("cpsat", False)
    for backend in ("auto", "cpsat"):
        result = everyway.count("magic-star", checkpoint=tmp_path / "run.db", backend=backend)
        assert (result.backend, result.all) == ("cpsat", 960)
    with pytest.raises(everyway.InputError, match="the back end cpsat, not native"):
        everyway.count("magic-star", checkpoint=tmp_path / "run.db", backend="native")


def test_a_rival_that_fails_leaves_the_search_to_go_on(eager, monkeypatch):
    def refuse(*arguments, **keywords):
        raise everyway.InputError("too many clauses")

    monkeypatch.setattr("everyway.backends.cpsat.solving.PlainCpSatEngine.enumerate", refuse)
    result = everyway.count("magic-star")
    assert (result.backend, result.all, result.complete) == ("native", 960, True)


def test_a_stop_in_the_trial_gives_a_lower_bound_and_ends_both(eager, monkeypatch):
    closed, close = set(), Entrant.close
    monkeypatch.setattr(Entrant, "close", lambda self: closed.add(self.backend.name) or close(self))
    stall(monkeypatch, 1)
    model = Model()  # It has one easy solution, and for all others the pigeons do not fit.
    is_easy = model.variable("easy")
    pigeons = [[model.variable((p, hole)) for hole in range(14)] for p in range(15)]
    for pigeon in pigeons:
        model.exactly(1, [is_easy, *pigeon])
    for a, b in combinations(pigeons, 2):
        for pair in zip(a, b, strict=True):
            model.at_most(1, pair)
    result = everyway.count(model, time_limit=0.5)
    assert (result.all, result.complete, result.stop) == (1, False, "time-limit")
    assert closed == {"native", "clasp"} - {result.backend}


def test_a_cover_with_an_objective_stays_with_the_search_for_covers(monkeypatch):
    monkeypatch.setattr(engine.DomainEngine, "stream", None)
    result = everyway.count(everyway.load("dominating-queens", {"n": 10}))
    assert (result.optimum, result.all) == (5, 8)  # OEIS A075458 and A002564


def test_short_runs_with_a_checkpoint_get_past_the_trial(eager, monkeypatch, tmp_path):
    monkeypatch.setattr(BackendTrial, "_with_rival", lambda *_: False)  # Nothing ever decides it.
    result = everyway.count("magic-star", checkpoint=tmp_path / "run.db", time_limit=1.9)
    assert (result.complete, result.all) == (True, 960)


def test_clauses_that_run_as_a_cover_leave_the_rival_any_time():
    model = Model()
    marks = [model.variable(n) for n in range(8)]
    for triple in zip(marks, marks[1:], marks[2:], strict=False):
        model.any_of(triple)
        model.any_of([-mark for mark in triple])

    def rival_share():
        problem = model.problem()
        cover = engine.DomainEngine(problem).best()
        assert not isinstance(cover, engine.DomainEngine)
        return auto.odds(problem, cover, Plan("native")).rival_share

    assert rival_share() == math.inf
    model.require(sum(marks[:4]) == 1)
    assert rival_share() < 1
