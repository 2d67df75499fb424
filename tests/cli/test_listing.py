"""Tests of how the command prints solutions as text and as JSON."""

import json
import os
from contextlib import suppress

import pytest
from wcwidth import wcswidth

import everyway

from helpers.processes import start
from helpers.sample_puzzles import TWINS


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
    ours, theirs = pytest.importorskip("pty", exc_type=ImportError).openpty()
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
