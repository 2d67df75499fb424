"""Tests of what the command reports when a limit, Ctrl-C or a closed pipe stops it."""

import json

import pytest

import everyway

from helpers.backends import BACKENDS
from helpers.processes import interrupt, start


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_limit_marks_the_result_incomplete(backend, run):
    ran = run("enumerate", "tetromino", "--backend", backend, "--limit", 3, "--format", "json")
    assert (ran.code, ran.json["complete"], ran.json["stop"]) == (0, False, "limit")
    assert len(ran.json["solutions"]) == ran.json["distinct"] == 3
    assert "1+ distinct" in run("count", "tetromino", "--backend", backend, "--limit", 1).out


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("seconds", [0, 0.4])
def test_a_time_limit_keeps_what_was_found(backend, seconds, run):
    ran = run(
        "enumerate",
        "one-sided-9x10",
        "--backend",
        backend,
        "--time-limit",
        seconds,
        "--format",
        "json",
    )
    assert (ran.code, ran.json["complete"], ran.json["stop"]) == (3, False, "time-limit")
    assert len(ran.json["solutions"]) == ran.json["distinct"]


def test_a_time_limit_stops_the_building_of_a_model():
    puzzle = everyway.load("neighbours")
    result = everyway.count(puzzle, encoding="steps", time_limit=0)
    assert result.stop == "time-limit" and not puzzle._models
    assert everyway.count(puzzle, encoding="steps").all == 1


@pytest.mark.parametrize(
    "puzzle, backend",
    [("dominoes --set board=10x10", backend) for backend in BACKENDS]
    + [("magic-squares --set n=5", backend) for backend in ("native", "auto")],
)
def test_ctrl_c_keeps_what_was_found(puzzle, backend):
    words = ["enumerate", *puzzle.split(), "--backend", backend]
    with start(*words, "--format", "jsonl") as process:
        lines = [process.stdout.readline()]
        interrupt(process)
        *solutions, last = map(json.loads, lines + process.stdout.readlines())
        assert (process.wait(), process.stderr.read()) == (130, "")
    assert (last["complete"], last["stop"], last["distinct"]) == (
        False,
        "interrupted",
        len(solutions),
    )


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_closed_pipe_ends_quietly(backend):
    with start("enumerate", "dominoes", "--backend", backend) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, "")
