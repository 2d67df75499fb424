"""Tests of taking assemblies apart with jobs, checkpoints and limits on time and memory."""

from collections import Counter
from itertools import product

import pytest

import everyway
from everyway.search import schedule
from everyway.solids import filter as filtering
from everyway.solids.sieve import Sieve

from helpers.backends import MODEL_BACKENDS, counts
from helpers.paths import ROOT
from helpers.processes import start, wait_for
from helpers.solid_puzzles import apart, cubes, listed, rattle, spare


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_jobs_give_the_same_slides(backend, monkeypatch):
    monkeypatch.setattr(schedule, "_WARM_UP_SECONDS", 0)
    for name in ("sheaf", "soma"):
        one, two = (apart(name, backend=backend, jobs=jobs) for jobs in (1, 2))
        assert Counter(s.to_json() for s in two[0]) == Counter(s.to_json() for s in one[0])
        assert (two[1].assemblies, two[1].level) == (one[1].assemblies, one[1].level)


@pytest.mark.parametrize("backend", ["native", "clasp"])
def test_assemblies_that_must_wait_are_stored_and_none_is_lost(backend, tmp_path, monkeypatch):
    whole = Counter(solution.to_json() for solution in apart("soma")[0])
    # Each run decides a few and is then interrupted, as by Ctrl-C.
    slides, calls, results = Sieve.slides, [], []

    def interrupting(*arguments):
        calls.append(1)
        if len(calls) % 70 == 0:
            search.interrupt()
        return slides(*arguments)

    monkeypatch.setattr(Sieve, "slides", interrupting)
    monkeypatch.setattr(schedule, "_WARM_UP_SECONDS", 60)
    while not (results and results[-1].complete):
        options = {"backend": backend, "checkpoint": tmp_path / "run", "jobs": 1}
        found = list(search := everyway.solutions("soma", take_apart=True, **options))
        results.append(search.result)
    assert len(results) > 2 and Counter(solution.to_json() for solution in found) == whole
    assert (results[-1].assemblies, results[-1].undecided) == (240, 0)
    assert all(r.distinct + r.undecided <= r.assemblies <= 240 for r in results)


@pytest.mark.long
def test_a_killed_run_goes_on(tmp_path):
    words = (
        "solid-pentominoes",
        "--take-apart",
        "--checkpoint",
        tmp_path / "run",
        "--backend",
        "auto",
    )
    with start("enumerate", *words, "--format", "jsonl") as process:
        wait_for(process.stdout.readline)
        process.kill()
    result = everyway.count("solid-pentominoes", take_apart=True, checkpoint=tmp_path / "run")
    assert counts(result)[2] == result.assemblies == 3940 and result.resumed_fraction > 0


def test_a_checkpoint_is_for_one_kind_of_run(run, write):
    assert run("count", "sheaf", "--take-apart", "--checkpoint", "a").code == 0
    assert run("count", "sheaf", "--checkpoint", "b").code == 0
    run("count", "sheaf", "--checkpoint", "a").refused("with --take-apart")
    run("count", "sheaf", "--take-apart", "--checkpoint", "b").refused("without --take-apart")
    grouped = (ROOT / "models/sheaf.toml").read_text(
        "utf-8"
    ) + '[conditions]\ntogether = ["A", "O"]\n'
    run("count", write(grouped), "--take-apart", "--checkpoint", "a").refused("another puzzle")
    words = "sheaf", "--take-apart", "--backend", "auto", "--checkpoint", "a", "--format", "json"
    assert len(run("enumerate", *words).json["solutions"]) == 1


@pytest.mark.parametrize(("backend", "jobs"), [*product(["native", "cpsat"], [1, 2]), ("dfs", 1)])
def test_a_search_past_the_memory_limit_is_undecided(backend, jobs, monkeypatch):
    monkeypatch.setattr(schedule, "_WARM_UP_SECONDS", 0)
    memory = 1 if backend != "dfs" else 40  # which is also all that its process may grow by
    result = everyway.count(rattle(5), take_apart=True, memory=memory, backend=backend, jobs=jobs)
    assert (result.stop, result.complete, result.assemblies, result.undecided) == (
        "memory",
        False,
        1,
        1,
    )
    assert result.to_dict()["undecided"] == 1 and "1 is undecided" in str(result)
    assert result.reason is None


def test_more_memory_decides_it_from_the_checkpoint(run, write):
    words = (
        "count",
        write(everyway.export(rattle(3), "toml")),
        "--take-apart",
        "--checkpoint",
        "run",
    )
    ran = run(*words, "--memory", 1, "--format", "json")
    assert (ran.code, ran.json["complete"], ran.json["undecided"]) == (3, False, 1)
    ran = run(*words, "--format", "json")
    assert (ran.code, ran.json["all"], ran.json["assemblies"]) == (0, 0, 1)


@pytest.mark.parametrize("backend", ["native", "cpsat", "dfs"])
@pytest.mark.long
def test_a_hard_assembly_holds_up_no_other_and_is_undecided_at_the_time_limit(backend, monkeypatch):
    monkeypatch.setattr(filtering, "_HARD_SECONDS", 0.01)
    pieces = {piece.name: {"at": listed(piece.cells)} for piece in rattle(9).spec.pieces[1:]}
    pieces["shell"] = {"shape": listed(rattle(0).spec.pieces[0].cells), "count": [0, 1]}
    search = everyway.solutions(cubes(spare(5, 5, 5), pieces), take_apart=True, backend=backend)
    assert len(next(search).moves) == 9
    search.deadline.time = 0
    result = search.finish()
    assert (result.stop, result.all, result.assemblies - result.undecided) == ("time-limit", 1, 1)
    result = everyway.count(rattle(9), take_apart=True, time_limit=2, backend=backend)
    assert (result.stop, result.all, result.undecided) == ("time-limit", 0, 1)
