"""Tests that limits and Ctrl-C stop every phase of runs that would otherwise never end."""

import json

import psutil
import pytest

import everyway

from helpers.backends import counts
from helpers.processes import has_ended, interrupt, start, wait_for

ENDLESS = """
from everyway import Custom, Model, Rules, Symmetry

def forever(*arguments):
    open("begun", "w").close()
    while True:
        try:
            sum(range(1000))
        except Exception:
            pass

class Stuck(Rules):
    start = ()
    moves = after = solved = facts = forever

def puzzle(phase):
    model = Model()
    model.exactly(1, [model.variable("a")])
    if phase == "reading":
        forever()
    keywords = {"symmetries": [Symmetry(forever)], "rules": Stuck(), "draw": forever}
    return Custom(model, **{phase: keywords[phase]})
"""


@pytest.mark.parametrize(
    "phase, format",
    [(phase, "text") for phase in ("reading", "symmetries", "rules", "draw")]
    + [("draw", "json"), ("draw", "html")],
)
def test_a_users_own_code_is_stopped(phase, format, write):
    path = write(ENDLESS, "endless.py")
    words = [
        "enumerate",
        path,
        "--set",
        f"phase={phase}",
        "--backend",
        "native",
        "--format",
        format,
    ]
    with start(*words, cwd=path.parent) as process:
        wait_for(path.with_name("begun").exists)
        interrupt(process)
        assert "Traceback" not in process.communicate(timeout=120)[1] and process.returncode == 130
    with start(*words, "--time-limit", 0.5, cwd=path.parent) as process:
        out, err = process.communicate(timeout=120)
    assert process.returncode == 3 and "Traceback" not in err
    assert not json.loads(out)["complete"] if format == "json" else "incomplete" in out.lower()


@pytest.mark.parametrize("command", ["sample", "verify", "tree", "certify -o proof"])
def test_a_question_is_stopped_while_its_file_is_read(command, write):
    path = write(ENDLESS, "endless.py")
    words = [*command.split(), path, "--set", "phase=reading", "--time-limit", 0]
    with start(*words, cwd=path.parent) as process:
        assert "while it was being read" in process.communicate(timeout=120)[1]
    assert process.returncode == 3


def test_reading_counts_towards_the_limit_in_the_library(write):
    source = "from everyway import Model\ndef puzzle(n=0):\n m = Model()\n while True:\n"
    path = write(source + "  m = Model(); [m.variable(i) for i in range(2000)]", "slow.py")
    for result in (
        everyway.count(path, time_limit=0.1, backend="dfs"),
        next(everyway.sweep(path, "n", [1], time_limit=0.1))[1],
    ):
        assert (result.puzzle.name, result.stop, result.all) == ("slow", "time-limit", 0)
    with pytest.raises(everyway.ResourceError, match="time limit"):
        everyway.sample(path, time_limit=0.1)


@pytest.mark.long
def test_the_most_variables(write):
    path = write("p cnf 500000 0", "free.cnf")
    with start("count", path, "--time-limit", 4, "--format", "json") as process:
        assert json.loads(process.communicate(timeout=60)[0])["stop"] == "time-limit"


class Nested(everyway.Rules):
    """Ever more states, each a small tuple round a large one, and no solution."""

    start = (0, ())

    def moves(self, state):
        return [0, 1] if state[0] < 2**40 else []

    def after(self, state, move):
        return 2 * state[0] + move + 1, (state[0],) * 5000

    def solved(self, state):
        return False

    def facts(self, state):
        return ()


def test_dfs_keeps_to_its_memory_with_nested_states():
    puzzle = everyway.Custom(everyway.Model(), rules=Nested())
    result = everyway.count(puzzle, backend="dfs", memory=30)
    # Each state takes 40 kB. The slack is for memory that other tests have freed.
    assert result.stop == "memory" and result.states < 50_000


def test_a_sat_solver_in_its_own_process(monkeypatch):
    monkeypatch.setattr("everyway.backends.sat.engine._LARGE_CLAUSES", 0)
    assert counts(everyway.count("pegs", backend="sat")) == counts(
        everyway.count("pegs", backend="dfs")
    )
    before = set(psutil.Process().children())
    with everyway.solutions("dominoes", backend="sat", limit=10**9) as search:
        next(search)
        (solver,) = set(psutil.Process().children()) - before
        solver.kill()
        with pytest.raises(everyway.ResourceError, match="process died"):
            search.finish()
    assert everyway.count("dominoes", backend="sat", time_limit=0.5).stop == "time-limit"
    wait_for(lambda: all(map(has_ended, set(psutil.Process().children()) - before)))


def test_a_kernel_on_a_thread_of_its_own(monkeypatch):
    monkeypatch.setattr("everyway.backends.native.kernel._LARGE_PROBLEM", 0)
    assert counts(everyway.count("tetromino")) == (3106, 1566, 783)


def test_ctrl_c_while_a_solver_is_imported(run, monkeypatch):
    def cut_short(*arguments):
        raise ImportError("initialization failed") from KeyboardInterrupt()

    monkeypatch.setattr("everyway.backends.Backend.engine", cut_short)
    run("enumerate", "queens").refused("interrupted", code=130)


@pytest.mark.parametrize("line", ["re.match('(a+)+b', 'a' * 99)", "while True: time.sleep(0.1)"])
def test_the_time_limit_stops_a_model_that_holds_the_lock_or_sleeps(line, write):
    path = write(f"import re, time\ndef puzzle():\n    {line}\n", "slow.py")
    with start("count", path, "--time-limit", 0.1) as process:
        assert "Traceback" not in process.communicate(timeout=120)[1] and process.returncode == 3


def test_ctrl_c_ends_the_wait_for_a_child_process(tmp_path):
    with start("certify", "pentominoes", "-o", "proof", cwd=tmp_path) as process:
        wait_for(lambda: any(path.stat().st_size for path in tmp_path.glob(".*/proof.drat")))
        interrupt(process)
        assert "interrupted" in process.communicate(timeout=120)[1] and process.returncode == 130
    assert not list(tmp_path.iterdir())
