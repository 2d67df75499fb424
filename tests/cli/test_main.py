"""Tests of the command's usage, help, exit codes and start-up."""

import os
import subprocess
import sys

import pytest

import everyway
from everyway.registry import COMMANDS

from helpers.sample_puzzles import TWINS


def test_no_solution_is_an_answer(run):
    ran = run("enumerate", "mutilated-chessboard", "--format", "json")
    assert (ran.code, ran.json["complete"], ran.json["solutions"]) == (0, True, [])


@pytest.mark.parametrize(
    "words, message",
    [
        ("count tetromnio", "did you mean 'tetromino'"),
        ("cuont tetromino", "did you mean 'count'"),
        ("count tetromino --backend cpsta", "did you mean 'cpsat'"),
        ("count tetromino --solver cadical159", "did you mean 'cadical19"),
        ("count neighbours --encoding step", "did you mean 'steps'"),
        ("count tetromino --limt 3", "did you mean '--limit'"),
        ("count tetromino --limit 0", "from 1 up"),
        ("count tetromino --time-limit nan", "from 0 up"),
        ("count tetromino --backend dfs --jobs 2", "not dfs"),
        ("count tetromino --backend cpsat --solver minicard", "not for cpsat"),
        ("count tetromino --format png", "cannot write 'png'"),
        ("count tetromino --set board", "NAME=VALUE"),
        ("enumerate one-sided-9x10 -o nowhere/out.svg", "cannot be written"),
        ("compare", "at least one"),
    ],
)
def test_bad_usage(words, message, run):
    run(*words.split()).refused(message)
    assert not os.listdir()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, run):
    assert command in run("--help").out
    assert run(command, "--help").out.startswith(f"usage: everyway {command}")


@pytest.mark.parametrize("words", ["--help", "list", "count bad.toml", "enumerate bad.toml"])
def test_no_solver_is_imported_without_need(words, write):
    command = [sys.executable, "-X", "importtime", "-m", "everyway", *words.split()]
    folder = write("family = 3", "bad.toml").parent
    imports = subprocess.run(command, capture_output=True, text=True, cwd=folder).stderr
    assert "everyway.cli" in imports and "ortools" not in imports and "pysat" not in imports


def test_verify_fails_on_a_wrong_count(run, write):
    assert run("verify", write(TWINS + "[expect]\nall = 2\ndistinct = 1")).code == 0
    ran = run("verify", write(TWINS + "[expect]\nall = 3"))
    assert ran.code == 1 and "all should be 3" in ran.out
    assert run("count", "puzzle.toml", "--format", "json").json["all"] == 2
    run("verify", write(TWINS)).refused("no expected counts")
    assert run("verify", "one-sided-9x10", "--time-limit", 0.1).code == 3


def test_a_long_run_shows_progress_and_names_the_native_back_end(monkeypatch):
    monkeypatch.setattr("everyway.search.progress._LONG_RUN_SECONDS", 0)
    notes, reports = [], []
    everyway.count(
        "pentominoes-5x12", backend="cpsat", on_note=notes.append, on_progress=reports.append
    )
    fractions = [report.fraction for report in reports if report.fraction]
    assert len(notes) == 1 and "--backend native" in notes[0]
    assert fractions and all(0 < fraction <= 1 for fraction in fractions)
