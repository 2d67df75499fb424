"""Tests that a run which resumes from a checkpoint loses and repeats no solution."""

import json
import random
import signal
import sqlite3
import time
from subprocess import Popen

import psutil
import pytest
from hypothesis import assume, given

import everyway
from everyway import Custom, InputError, Model

from helpers.backends import MODEL_BACKENDS, counts
from helpers.effort import long_but_last, tries
from helpers.long_runs import WORK, reference
from helpers.processes import WINDOWS, has_ended, interrupt, start, wait_for
from helpers.random_puzzles import model_puzzle, packing_puzzle, packings


@tries(30)
@given(packings())
def test_random_puzzles_resume(tmp_path_factory, case):
    assume(len(case[1]) < 200)
    puzzle, folder = packing_puzzle(case[0]), tmp_path_factory.mktemp("resume")
    for backend in MODEL_BACKENDS:
        options = {"backend": backend, "checkpoint": folder / backend, "symmetry": "none"}
        everyway.solutions(puzzle, limit=len(case[1]) // 2 + 1, **options).finish()
        for _ in range(2):
            found = [frozenset(s.facts) for s in everyway.solutions(puzzle, **options)]
            assert len(found) == len(case[1]) and set(found) == case[1]


@pytest.mark.parametrize("backend", long_but_last(MODEL_BACKENDS))
def test_killing_the_command_loses_and_repeats_nothing(backend, tmp_path):
    rng, stored, out = random.Random(backend), tmp_path / "run.db", tmp_path / "out.jsonl"
    words = ["enumerate", WORK[backend], "--backend", backend, "--checkpoint", stored, "-o", out]
    killed = [1] if WINDOWS else [-signal.SIGKILL, -signal.SIGINT, -signal.SIGTERM]
    for stop in (Popen.kill, Popen.kill, interrupt, Popen.kill, Popen.terminate):
        with start(*words, "--jobs", rng.randint(1, 3)) as process:
            wait_for(stored.exists)
            time.sleep(rng.uniform(0, 0.8))
            workers = psutil.Process(process.pid).children()
            stop(process)
            assert process.communicate() and process.returncode in (0, 130, *killed)
        wait_for(lambda workers=workers: all(map(has_ended, workers)))
    with start(*words) as process:
        assert process.wait() == 0
    *solutions, last = out.read_text("utf-8").splitlines()
    assert json.loads(last)["complete"] and sorted(solutions) == reference(WORK[backend])


@pytest.mark.parametrize("backend", long_but_last(MODEL_BACKENDS))
def test_time_limits_add_up_to_a_whole_count(backend, tmp_path):
    for attempt in range(1, 100):
        options = {"time_limit": 0.15 * attempt, "jobs": 1 + attempt % 2}
        result = everyway.count(
            WORK[backend], backend=backend, checkpoint=tmp_path / "c", **options
        )
        if result.complete:
            break
    assert counts(result) == counts(everyway.count(WORK[backend]))


def test_a_task_that_cannot_be_split_is_not_cut_short(monkeypatch, tmp_path):
    monkeypatch.setattr("everyway.backends.sizing.TaskSizer.time_limit", 0)
    hidden = model_puzzle(3, [([1, 2, 3], 1, 1)], [1])
    assert counts(everyway.count(hidden, checkpoint=tmp_path / "c", time_limit=60)) == (2, 2, 2)


def test_a_count_without_a_search_is_stored(tmp_path):
    for _ in range(2):
        assert everyway.count("dominoes", checkpoint=tmp_path / "c").all == 12988816


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_a_count_goes_on_from_one_with_a_limit(backend, run):
    words = ["count", "tetromino", "--backend", backend, "--checkpoint", "c", "--format", "json"]
    assert run(*words, "--limit", 5).json["distinct"] == 5
    assert run(*words).json["all"] == run(*words).json["all"] == 3106


def test_a_count_that_goes_on_from_a_limit_need_not_list(tmp_path):
    puzzle = everyway.load("dominoes", {"board": "14x14"})
    assert not everyway.count(puzzle, checkpoint=tmp_path / "c", limit=5).complete
    assert everyway.count(puzzle, checkpoint=tmp_path / "c").all == 112202208776036178000000


def test_an_enumeration_goes_on_from_a_count_only_if_that_listed_everything(tmp_path):
    for name in ("listed", "counted"):
        everyway.count("soma", limit=5, checkpoint=tmp_path / name)
    assert len(list(everyway.solutions("soma", checkpoint=tmp_path / "listed"))) == 240
    assert everyway.count("soma", checkpoint=tmp_path / "counted").distinct == 240
    with pytest.raises(everyway.InputError, match="the command count"):
        everyway.solutions("soma", checkpoint=tmp_path / "counted").finish()


def test_a_count_keeps_the_checkpoint_of_an_enumeration_whole(tmp_path):
    options = {"checkpoint": tmp_path / "c"}
    everyway.solutions("soma", limit=5, **options).finish()
    assert everyway.count("soma", **options).distinct == 240
    assert len({solution.facts for solution in everyway.solutions("soma", **options)}) == 240


def test_a_checkpoint_that_does_not_fit_is_left_untouched(run, tmp_path):
    path, words = tmp_path / "run.db", ["count", "tetromino", "--checkpoint", "run.db"]
    assert run(*words).code == 0
    good = path.read_bytes()

    def refused(words, message):
        before = path.read_bytes()
        run(*words).refused("run.db", message)
        assert path.read_bytes() == before

    refused(["count", "soma", *words[2:]], "another puzzle")
    refused([*words, "--backend", "sat"], "the back end native, not sat")
    refused(["enumerate", *words[1:], "--backend", "native"], "the command count")
    for change, message in [
        ("DELETE FROM log WHERE number = 3", "damaged"),
        (
            "UPDATE log SET entry = (SELECT entry FROM log WHERE number = 2) WHERE number = 3",
            "damaged",
        ),
        ("PRAGMA user_version = 2", "version 2"),
        ("PRAGMA application_id = 7", "not a checkpoint"),
    ]:
        path.write_bytes(good)
        database = sqlite3.connect(path, isolation_level=None)
        database.execute(change)
        database.close()
        refused(words, message)
    for data in (good[: len(good) // 2], b"my notes\n" * 100, b"x"):
        path.write_bytes(data)
        refused(words, "checkpoint")


def test_a_checkpoint_in_use_is_refused(run):
    words = ["enumerate", "dominoes", "--backend", "native", "--checkpoint", "run.db"]
    with start(*words) as process:
        process.stdout.readline()
        try:
            run(*words).refused("in use by another run")
        finally:
            process.kill()


def test_a_full_disk_keeps_what_was_stored(run):
    resource = pytest.importorskip("resource")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    words = ["enumerate", "pentominoes-8x8", "--backend", "native", "--checkpoint", "run.db"]
    with start(*words, "--format", "jsonl", preexec_fn=small_disk) as process:
        out, err = process.communicate()
    assert process.returncode == 3 and "make room on the disk" in err and '"complete"' not in out
    assert sorted(run(*words, "--format", "jsonl").out.splitlines()[:-1]) == reference(
        "pentominoes-8x8"
    )


@pytest.mark.parametrize("begun", [{"solver": "glucose4"}, {"backend": "cpsat"}], ids=str)
def test_auto_goes_on_with_the_back_end_that_began(begun, tmp_path):
    path = tmp_path / "c"
    first = everyway.solutions("six-colours", limit=50, checkpoint=path, **begun).finish()
    result = everyway.count("six-colours", checkpoint=path)
    assert (result.backend, result.solver) == (first.backend, first.solver)
    assert counts(result) == counts(everyway.count("six-colours"))


def test_a_checkpoint_knows_compound_constraints_and_objectives(tmp_path):
    def puzzle(total, weight):
        model = Model()
        x, y = (model.integer(name, 0, 5) for name in "xy")
        model.require(x + y == total)
        model.maximise(x + weight * y)
        return Custom(model)

    assert everyway.count(puzzle(6, 2), checkpoint=tmp_path / "run").optimum == 11
    for other in (puzzle(7, 2), puzzle(6, 3)):
        with pytest.raises(InputError, match="another puzzle"):
            everyway.count(other, checkpoint=tmp_path / "run")
