"""Small helpers that several test files share."""

import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from hypothesis import settings

from everyway.backends import backend_named

ROOT = Path(__file__).parents[1]
SOLVERS = backend_named("sat").solvers
SOLVER_BACKENDS = ["cpsat", "sat", "clasp"]  # these list any model
MODEL_BACKENDS = [*SOLVER_BACKENDS, "native"]
BACKENDS = [*MODEL_BACKENDS, "dfs"]


def tries(examples):
    """For a random test that tries this many puzzles in CI, and in proportion elsewhere."""
    share = settings.default.max_examples / settings.get_profile("ci").max_examples
    return settings(max_examples=round(examples * share))


def long_but_last(values):
    """The parameters of a slow test, of which a quick run takes only one."""
    return [*(pytest.param(value, marks=pytest.mark.long) for value in values[:-1]), values[-1]]


def backends_for(puzzle):
    """Those that can list its model."""
    return SOLVER_BACKENDS if puzzle.why_no_exact_cover() else MODEL_BACKENDS


def counts(result):
    assert result.complete
    return result.all, result.rotations, result.distinct


def start(*words, **options):
    """The command, as a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-m", "everyway", *map(str, words)], **pipes | options)


def wait_for(condition):
    """The deadline only turns a hang into a failure."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
