"""Tests of the behaviour that is particular to the clasp back end."""

import json
from itertools import combinations
from unittest import mock

import psutil
import pytest

import everyway
from everyway import Custom, Model, Symmetry
from everyway.backends.clasp.control import Clasp
from everyway.backends.native.frontier.counting import FrontierCount

from helpers.backends import counts
from helpers.processes import interrupt, start, wait_for


def lamps(size):
    """Every subset is a solution."""
    model = Model()
    for n in range(size):
        model.variable(n)
    return model


def test_a_count_lists_nothing():
    with mock.patch.object(Clasp, "_list", side_effect=AssertionError):
        assert everyway.count(Custom(lamps(18)), backend="clasp").all == 2**18


def test_a_count_under_symmetry_lists_only_the_symmetric():
    """Binary necklaces and bracelets of 16 beads: OEIS A000031 and A000029."""
    turn, flip = Symmetry(lambda n: (n + 1) % 16), Symmetry(lambda n: -n % 16, mirror=True)
    puzzle = Custom(lamps(16), symmetries=[turn, flip])
    assert counts(everyway.count(puzzle, backend="clasp")) == (2**16, 4116, 2250)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_time_limit_leaves_a_lower_bound(jobs):
    result = everyway.count(Custom(lamps(60)), backend="clasp", time_limit=1.5, jobs=jobs)
    assert (result.complete, result.stop) == (False, "time-limit") and 0 < result.all < 2**60


def test_a_stop_within_the_count_beside_it_loses_nothing():
    def never(self, patience, monitor):
        while monitor.deadline.remaining() < 1:  # It is still counting when the time is up.
            monitor.deadline.check()

    model = lamps(60)
    model.add_clause([1, -2])
    with mock.patch.multiple(FrontierCount, counts=never, guess=lambda *_: 0):
        result = everyway.count(Custom(model), time_limit=1.5)
    assert result.stop == "time-limit" and result.all > 0


def test_what_a_stopped_task_counted_is_not_counted_twice(tmp_path):
    options = {"backend": "clasp", "checkpoint": tmp_path / "c"}
    for attempt in range(1, 200):
        result = everyway.count(Custom(lamps(21)), time_limit=0.03 * attempt, **options)
        assert result.all <= 2**21
        if result.complete:
            break
    assert attempt > 1 and counts(result) == (2**21,) * 3


def test_ctrl_c_in_a_search_that_finds_nothing(write):
    """Fourteen pigeons in thirteen holes."""
    holes = [range(hole + 1, 14 * 13 + 1, 13) for hole in range(13)]
    clauses = [range(13 * pigeon + 1, 13 * pigeon + 14) for pigeon in range(14)]
    clauses += [(-a, -b) for own in holes for a, b in combinations(own, 2)]
    lines = (" ".join(map(str, [*clause, 0])) for clause in clauses)
    path = write("\n".join([f"p cnf {14 * 13} {len(clauses)}", *lines]), "pigeons.cnf")
    words = ["--backend", "clasp", "--checkpoint", path.with_name("c"), "--format", "json"]
    with start("count", path, *words) as process:
        wait_for(path.with_name("c").exists)
        wait_for(lambda: sum(psutil.Process(process.pid).cpu_times()[:2]) > 1.5)
        interrupt(process)
        out = process.communicate(timeout=60)[0]
    assert process.returncode == 130 and json.loads(out)["stop"] == "interrupted"


def test_weights_past_32_bits():
    model = Model()
    model.require(sum(3**n * 10**9 * model.variable(n) for n in range(8)) <= 40 * 10**9)
    assert everyway.count(Custom(model), backend="clasp").all == 16


def test_it_is_a_row_of_compare_beside_a_choice_of_sat_solvers():
    comparison = everyway.compare("queens", solvers=["glucose4", "minisat22"])
    names = ["cpsat", "sat glucose4", "sat minisat22", "native", "clasp"]
    assert (
        comparison.agree and [run.name for run in comparison.runs if run.name != "ganak"] == names
    )
