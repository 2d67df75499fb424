"""Tests of searching for the best solutions of a model with an objective."""

import re

import pytest

import everyway
from everyway.search import schedule
from everyway.search.checkpoint import Checkpoint
from everyway.support.cancelling import Cancelled

from helpers.backends import MODEL_BACKENDS, counts

QUEENS = ["dominating-queens", "--set", "n=5"]  # 3 queens, in 186 ways: OEIS A075458 and A002564


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_an_optimum_with_jobs(backend, monkeypatch):
    monkeypatch.setattr(schedule, "_WARM_UP_SECONDS", 0)
    result = everyway.count(everyway.load("dominating-queens", {"n": 4}), backend=backend, jobs=2)
    assert (result.optimum, *counts(result)[::2]) == (2, 12, 3)


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_a_run_that_stops_before_the_proof_says_so_and_resumes(backend, run, monkeypatch):
    record, bests = Checkpoint.record_bracket, []

    def record_and_stop(checkpoint, bracket):
        record(checkpoint, bracket)
        raise Cancelled("time-limit")

    monkeypatch.setattr(Checkpoint, "record_bracket", record_and_stop)
    words = ["count", *QUEENS, "--backend", backend, "--checkpoint", "run.db"]
    assert re.search(r"best value so far is \d+, and it is not proved", run(*words).out)
    while (ran := run(*words, "--format", "json")).code == 3:
        assert "optimum" not in ran.json and ran.json["all"] == 0 and len(bests) < 9
        bests.append(ran.json["best"])
    assert bests == sorted(bests, reverse=True)
    for finished in (ran, run(*words, "--format", "json")):
        assert [finished.json[key] for key in ("optimum", "all", "distinct")] == [3, 186, 37]
        assert "best" not in finished.json


def test_no_solution_has_no_optimum(run, write):
    source = "from everyway import *\ndef puzzle():\n m = Model()\n x = m.integer('x', 1, 3)\n"
    path = write(
        source + " m.require(x > 3); m.minimise(x)\n return Custom(m, expect={'optimum': -1})",
        "no.py",
    )
    ran = run("count", path, "--format", "json")
    assert ran.code == 0 and ran.json["all"] == 0 and not {"optimum", "best"} & set(ran.json)
    assert "WRONG: optimum should be -1" in run("verify", path).out
    assert (
        run("certify", path, "-o", "proof").code == run("check", "proof", "--model", path).code == 0
    )


def test_sweep_sample_estimate_and_export_keep_to_the_optimum(run, write):
    words = ["sweep", "dominating-queens", "--over", "n=1..6"]
    rows = run(*words, "--format", "json").json
    assert [(row["optimum"], row["all"]) for row in rows] == [
        (1, 1),
        (1, 4),
        (1, 1),
        (2, 12),
        (3, 186),
        (3, 4),
    ]
    assert run(*words, "--format", "bfile", "--count", "optimum").out.endswith("5 3\n6 3\n")
    samples = run("sample", *QUEENS, "-n", 30, "--format", "json").json["solutions"]
    assert {len(sample["true"]) for sample in samples} == {3}
    assert "186 in all" in run("count", *QUEENS, "--estimate").out
    for name in ("out.cnf", "out.dlx"):
        assert run("export", *QUEENS, "-o", name).code == 0
        assert everyway.count(name).all == 186
    assert everyway.count(write(everyway.export("sudoku", "dlx"), "sudoku.dlx")).all == 288
    run("export", "magic-star", "--format", "dlx").refused("it has a sum")
