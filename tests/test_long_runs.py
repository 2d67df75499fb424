"""Jobs, checkpoints and estimates, with real processes and real signals."""

import json
import random
import resource
import signal
import sqlite3
import time
from collections import Counter
from functools import cache

import brute
import psutil
import pytest
from hypothesis import assume, given
from strategies import model_puzzle, models, packing_puzzle, packings
from support import (
    MODEL_BACKENDS,
    ROOT,
    SOLVER_BACKENDS,
    counts,
    has_ended,
    long_but_last,
    start,
    tries,
    wait_for,
)

import everyway
from everyway.backends import backend_named
from everyway.backends.plan import Plan, Task
from everyway.modelling.parts import Part
from everyway.search.progress import Forecast
from everyway.support.cancelling import Cancelled, Deadline

# Each takes its back end a second or two.
WORK = {"cpsat": "hexiamonds", "sat": "scott", "clasp": "scott", "native": "pentominoes-8x8"}


@cache
def reference(name):
    return sorted(solution.to_json() for solution in everyway.solutions(name, jobs=1))


@pytest.fixture
def eager(monkeypatch):
    """Workers start at once, as they would not for puzzles this small."""
    monkeypatch.setattr("everyway.search.schedule._WARM_UP", 0)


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
    for way in (signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM):
        with start(*words, "--jobs", rng.randint(1, 3)) as process:
            wait_for(stored.exists)
            time.sleep(rng.uniform(0, 0.8))
            workers = psutil.Process(process.pid).children()
            process.send_signal(way)
            assert process.communicate() and process.returncode in (0, 130, -way)
        wait_for(lambda workers=workers: all(map(has_ended, workers)))
    with start(*words) as process:
        assert process.wait() == 0
    *solutions, last = out.read_text().splitlines()
    assert json.loads(last)["complete"] and sorted(solutions) == reference(WORK[backend])


@pytest.mark.long
def test_a_killed_worker_costs_only_its_task(tmp_path):
    with start(
        "enumerate", WORK["sat"], "--backend", "sat", "--jobs", 2, "--format", "jsonl"
    ) as process:
        workers = wait_for(psutil.Process(process.pid).children)
        time.sleep(0.3)
        workers[0].kill()
        *solutions, last = process.communicate()[0].splitlines()
    assert json.loads(last)["complete"] and sorted(solutions) == reference(WORK["sat"])
    assert all(map(has_ended, workers))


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
    monkeypatch.setattr("everyway.backends.pace.Pace.patience", 0)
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
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    words = ["enumerate", "pentominoes-8x8", "--backend", "native", "--checkpoint", "run.db"]
    with start(*words, "--format", "jsonl", preexec_fn=small_disk) as process:
        out, err = process.communicate()
    assert process.returncode == 3 and "make room on the disk" in err and '"complete"' not in out
    assert sorted(run(*words, "--format", "jsonl").out.splitlines()[:-1]) == reference(
        "pentominoes-8x8"
    )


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


@pytest.mark.parametrize("begun", [{"solver": "glucose4"}, {"backend": "cpsat"}], ids=str)
def test_auto_goes_on_with_the_back_end_that_began(begun, tmp_path):
    path = tmp_path / "c"
    first = everyway.solutions("six-colours", limit=50, checkpoint=path, **begun).finish()
    result = everyway.count("six-colours", checkpoint=path)
    assert (result.backend, result.solver) == (first.backend, first.solver)
    assert counts(result) == counts(everyway.count("six-colours"))


@pytest.mark.parametrize(
    "fraction, shown",
    [
        (lambda seconds: seconds / 100, True),
        (lambda seconds: seconds / 100 * (1.1 if int(seconds) % 2 else 0.9), True),
        (lambda seconds: 0.3 + seconds / 1e6, False),  # it leapt, and then stalled
        (lambda seconds: seconds**0.5 / 100, False),
    ],
)
def test_the_time_left_is_shown_only_while_it_holds(fraction, shown):
    forecast, times = Forecast(), [tenths / 10 for tenths in range(1, 500)]
    verdicts = [forecast.holds(seconds, seconds / fraction(seconds)) for seconds in times]
    assert not verdicts[0] and set(verdicts[10:]) == {shown}


def test_trillions_of_solutions_get_no_time_left():
    reports = []
    path = ROOT / "tests/cases/chain-60.cnf"
    everyway.count(path, backend="sat", time_limit=3, on_progress=reports.append)
    assert reports and all((report.seconds_left or 1e6) >= 1e6 for report in reports)
