"""Tests of the cap on memory."""

import sys

import pytest

import everyway
from everyway.support import memory

from helpers.backends import SOLVER_BACKENDS


def test_a_stop_for_memory_names_the_cap(run):
    words = ["dominoes", "--set", "board=30x30", "--memory", 20]
    counted, sampled = run("count", *words), run("sample", *words)
    assert (counted.code, sampled.code) == (3, 3)
    assert all("20 MB, which --memory raises" in text for text in (counted.out, sampled.err))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such containers")
def test_the_default_cap_is_half_of_what_is_available(monkeypatch, write):
    import psutil

    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [write("max\n", "none")])
    assert memory.default_mb() == pytest.approx(psutil.virtual_memory().available / 2e6, rel=0.5)
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [write("100000000\n", "limit")])
    assert everyway.count("queens").memory == 50


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_a_solver_that_outgrows_the_cap_is_stopped(backend):
    hoard = []  # This stands for the clauses that a solver learns.
    result = everyway.count(
        "one-sided-9x10",
        backend=backend,
        memory=30,
        time_limit=20,
        on_progress=lambda progress: hoard.append(b"x" * 5_000_000),
    )
    assert (result.complete, result.stop) == (False, "memory")
