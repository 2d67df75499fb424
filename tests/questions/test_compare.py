"""Tests of comparing the back ends on one puzzle."""

import csv

import pytest

import everyway
from everyway.backends.native.domains.engine import DomainEngine
from everyway.backends.plan import Batch

from helpers.backends import BACKENDS, MODEL_BACKENDS
from helpers.processes import WINDOWS
from helpers.sample_puzzles import TWINS


def test_compare_writes_tables_and_a_plot(run, write):
    ran = run("compare", write(TWINS, "=1+1.toml"), "--format", "csv", "--plot", "plot.svg")
    rows = list(csv.DictReader(ran.out.splitlines()))
    assert ran.code == 0 and {row["backend"] for row in rows} - {"ganak"} == set(BACKENDS)
    assert {(row["puzzle"], row["all"]) for row in rows} == {("'=1+1", "2")}
    assert write(b"", "x").with_name("plot.svg").read_text("utf-8").count("<polyline") == len(rows)
    assert run("compare", "queens", "--format", "markdown").out.startswith("| puzzle | backend |")


DISAGREE = """
from everyway import Custom, Model, Rules

class Pick(Rules):
    start = None
    def moves(self, state): return "a" if state is None else ""
    def objection(self, state, move): return None
    def after(self, state, move): return move
    def solved(self, state): return state is not None
    def facts(self, state): return [state]

def puzzle():
    model = Model()
    model.exactly(0, [model.variable("a")])
    model.exactly(1, [model.variable("b")])
    return Custom(model, rules=Pick())
"""


def test_compare_sees_different_sets_of_equal_size(run, write):
    ran = run("compare", write(DISAGREE, "odd.py"))
    assert ran.code == 1 and "dfs finds this solution, and cpsat does not" in ran.err


def test_compare_marks_rows_that_ran_out_of_time(run):
    ran = run("compare", "one-sided-9x10", "--time-limit", 0.1, "--format", "json")
    assert ran.code == 3 and all(row["all"].endswith("+") for row in ran.json)


def test_compare_shows_what_each_solver_was_given(run):
    cpsat, sat, native, clasp = run("compare", "sudoku", "--format", "json").json[:4]
    assert cpsat["variables"] == sat["variables"] == native["solver_variables"] == 64
    # CP-SAT gets 16 integers and 12 all-differents, and a SAT solver many clauses.
    assert (cpsat["solver_variables"], cpsat["solver_constraints"]) == (16, 12)
    assert native["solver_constraints"] == native["constraints"] < sat["clauses"]
    assert cpsat["clauses"] is sat["solver_constraints"] is native["conflicts"] is None
    for row in (cpsat, sat, native, clasp):
        assert row["decisions"] > 0
        assert row["cpu_seconds"] > 0 or WINDOWS  # Its processor time has steps of 16 ms.
    assert "conflicts" in run("compare", "sudoku").out


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_one_finished_run_agrees_only_if_it_is_the_only_one(backend):
    assert everyway.compare("queens", backends=[backend]).agree
    assert not everyway.compare("queens", backends=[backend], time_limit=0).agree


def test_unfinished_runs_do_not_agree(run):
    comparison = everyway.compare("dominoes", backends=["cpsat", "sat"], time_limit=0.2)
    assert not comparison.agree and comparison.difference is None
    ran = run("compare", "dominoes", "--time-limit", 0.1)
    assert ran.code == 3 and "too few runs finished" in ran.err


def test_a_run_that_may_be_hopeless_is_left_out_unless_it_is_named(monkeypatch):
    def endless(self, task, deadline, capacity, finish):
        while True:
            deadline.parent.check()
            yield Batch()

    monkeypatch.setattr("everyway.questions.compare._LEAST_GUEST_SECONDS", 0)
    monkeypatch.setattr(DomainEngine, "stream", endless)
    comparison = everyway.compare("slitherlink")
    assert comparison.agree and "native" in comparison.too_slow
    assert [run.result.backend for run in comparison.runs[:3]] == ["cpsat", "sat", "clasp"]
    named = everyway.compare("slitherlink", backends=["native"], time_limit=0.1)
    assert [run.result.stop for run in named.runs] == ["time-limit"]
