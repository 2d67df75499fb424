import csv
import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from support import BACKENDS, start
from wcwidth import wcswidth

import everyway
from everyway.cli.arguments import COMMANDS

TWINS = 'family = "packing"\nboard = "2x2"\n[pieces]\nD = { shape = "##", count = 2 }\n'


def test_json(run):
    found = run("enumerate", "tetromino", "--format", "json").json
    head = {"puzzle": "tetromino", "backend": "native", "complete": True, "stop": "exhausted"}
    assert found.items() >= (head | {"all": 3106, "rotations": 1566, "distinct": 783}).items()
    assert sum(solution["orbit"] for solution in found["solutions"]) == 3106
    cells = sorted(cell for piece in found["solutions"][0]["pieces"] for cell in piece["cells"])
    assert cells == [[row, column] for row in range(5) for column in range(8)]
    assert "solutions" not in run("count", "tetromino", "--format", "json").json


def test_json_lines(run):
    solution, last = map(
        json.loads, run("enumerate", "neighbours", "--format", "jsonl").out.splitlines()
    )
    assert solution["moves"][0] == {"row": 0, "column": 0, "colour": "white"}
    assert last["complete"] and "solutions" not in last


def test_touching_twins_have_a_border(run, write):
    picture = "┌───────┐\n│ 1   D │\n├───────┤\n│ 2   D │\n└───────┘\n1 D  2 D"
    assert picture in run("enumerate", write(TWINS)).out


@pytest.mark.parametrize("name", ["soma", "tetrahexes", "hexiamonds", "queens"])
def test_every_grid_is_drawn(name, run):
    drawn = run("enumerate", name, "--limit", 1, "--backend", "auto").out
    marks = {"soma": "layer 2", "tetrahexes": "/ \\", "hexiamonds": "____", "queens": "Q . ."}
    assert marks[name] in drawn and "\x1b" not in drawn


def test_marbles_are_shown_move_by_move(run):
    out = run("enumerate", "neighbours").out
    assert "1. 0,0 white" in out and "16. " in out and "left: none" in out and "[white]" in out


def test_wide_names_stay_aligned():
    (solution, *_) = everyway.solutions(
        everyway.neighbours("赤 blue x\nblue 赤 x", {"白": 1, "blue": 0, "x": 0})
    )
    rows = str(solution).split("\n")[1:3]
    assert len({wcswidth(row[: row.rindex("x")] if "x" in row else "") for row in rows} - {0}) == 1


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_colour_on_a_terminal(no_colour):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_colour, "TERM": "xterm"}
    with start("enumerate", "neighbours", stdout=theirs, env=environment):
        os.close(theirs)
        screen = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while data := terminal.read(4096):
                screen += data
    assert b"1 distinct" in screen and (b"\x1b[38;5" in screen) == (not no_colour)


def test_escapes_in_names_do_not_reach_the_terminal(run, write):
    path = write('title = "\\u001b[2J"\n' + TWINS.replace("D =", '"\\u001b[31m" ='))
    for command in ("enumerate", "show", "tree", "placements", "hint"):
        ran = run(command, path)
        assert ran.code == 0 and "\x1b" not in ran.out + ran.err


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


@pytest.mark.parametrize("backend", BACKENDS)
def test_ctrl_c_keeps_what_was_found(backend):
    words = ["enumerate", "dominoes", "--set", "board=10x10", "--backend", backend]
    with start(*words, "--format", "jsonl") as process:
        lines = [process.stdout.readline()]
        process.send_signal(signal.SIGINT)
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


def test_compare_writes_tables_and_a_plot(run, write):
    ran = run("compare", write(TWINS, "=1+1.toml"), "--format", "csv", "--plot", "plot.svg")
    rows = list(csv.DictReader(ran.out.splitlines()))
    assert ran.code == 0 and sorted(row["backend"] for row in rows) == sorted(BACKENDS)
    assert {(row["puzzle"], row["all"]) for row in rows} == {("'=1+1", "2")}
    assert write(b"", "x").with_name("plot.svg").read_text().count("<polyline") == len(BACKENDS)
    assert run("compare", "queens", "--format", "markdown").out.startswith("| puzzle | backend |")


DISAGREE = """
from everyway import Custom, Model, Rules

class Pick(Rules):
    start = None
    def moves(self, state): return "a" if state is None else ""
    def objection(self, state, move): return None
    def after(self, state, move): return move
    def solved(self, state): return state is not None
    def facts(self, state): return [state]

def puzzle():
    model = Model()
    model.exactly(0, [model.variable("a")])
    model.exactly(1, [model.variable("b")])
    return Custom(model, rules=Pick())
"""


def test_compare_sees_different_sets_of_equal_size(run, write):
    ran = run("compare", write(DISAGREE, "odd.py"))
    assert ran.code == 1 and "dfs finds this solution, and cpsat does not" in ran.err


def test_compare_marks_rows_that_ran_out_of_time(run):
    ran = run("compare", "one-sided-9x10", "--time-limit", 0.1, "--format", "json")
    assert ran.code == 3 and all(row["all"].endswith("+") for row in ran.json)


def test_a_long_run_shows_progress_and_names_the_native_back_end(monkeypatch):
    monkeypatch.setattr("everyway.search.progress._LONG_RUN", 0)
    notes, reports = [], []
    everyway.count(
        "pentominoes-5x12", backend="cpsat", on_note=notes.append, on_progress=reports.append
    )
    fractions = [report.fraction for report in reports if report.fraction]
    assert len(notes) == 1 and "--backend native" in notes[0]
    assert fractions and all(0 < fraction <= 1 for fraction in fractions)
