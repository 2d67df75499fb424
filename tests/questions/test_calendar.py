"""Tests of counting the solutions for every date of a calendar or every throw of dice."""

import shutil
from itertools import product

import pytest
from hypothesis import assume, given

import everyway
from everyway.questions import dates

from helpers import brute_force as brute
from helpers.backends import BACKENDS
from helpers.effort import tries
from helpers.paths import ROOT
from helpers.random_puzzles import packing_data, packing_puzzle, randoms, some_packings

SMALL = """
family = "packing"
board = "3x4"
labels = "a b c d/e f g h/i j k l"
dice = ["a b b c", "e, f, g, h", ["i", "L"]]
[pieces]
D = { shape = "##", count = 3 }
V = "##/#."
"""
THROWS = list(product("abc", "efgh", "il"))


@pytest.fixture
def small(write):
    return write(SMALL)


def one_by_one(path, throws=THROWS):
    return {throw: everyway.count(everyway.load(path, open=throw)).all for throw in throws}


@pytest.mark.parametrize("backend", BACKENDS)
def test_each_throw_counts_as_open_does(backend, small):
    found = everyway.calendar(small, backend=backend).counts
    assert found == one_by_one(small) and list(found) == THROWS and any(found.values())


@pytest.mark.parametrize("jobs", [1, 3])
def test_threads_and_slices_lose_nothing(jobs, monkeypatch):
    for name in ("SLICE_SECONDS", "_SHARING_SECONDS"):
        monkeypatch.setattr(f"everyway.backends.native.histogram.{name}", 1e-4)
    assert sum(everyway.calendar(jobs=jobs).counts.values()) == 25061


def test_the_best_packings_of_each_throw(write):
    path = write(
        SMALL.replace("[pieces]", 'maximise = "pieces"\n[pieces]').replace("= 3", '= "any"')
    )
    assert everyway.calendar(path, backend="native").counts == one_by_one(path)


def test_genius_square(run):
    """The hardest and the easiest throw of all are among these."""
    hard = everyway.calendar(everyway.load("genius-square", open=["D1", "B1", "E3", "F2"])).counts
    easy = everyway.calendar(everyway.load("genius-square", open=["A1", "A3", "E3", "A5"])).counts
    assert (len(hard), min(hard.values()), max(easy.values())) == (72, 11, 22317)
    lines = run("calendar", "genius-square", "--open", "D1,B1,E3,F2").out.splitlines()
    assert len(lines) == 6 and lines[1] == "Fewest: 11, for B5 F4 A6" and "csv" in lines[-1]


def test_the_weekday_calendar():
    found = everyway.calendar(everyway.load("weekday-calendar", open=["Apr"])).counts
    assert (len(found), found["8", "Thur"]) == (31 * 7, 1228)


def test_the_summary(run, small):
    found, lines = one_by_one(small), run("calendar", small).out.splitlines()
    ordered, none = sorted(found.values()), [" ".join(own) for own in found if not found[own]]
    assert lines[-4].startswith("Fewest: 0, for ") and none
    assert lines[-3] == f"Median: {(ordered[11] + ordered[12]) / 2:g}"
    assert lines[-2].startswith(f"Most: {ordered[-1]}, for {' '.join(max(found, key=found.get))}")
    assert lines[-1] == f"No solution, for {len(none)} of them: {', '.join(none)}"


def stop_after(blocks, monkeypatch):
    """Blocks are single throws, and the time is up after so many."""
    at_once, finished = dates.Blocks._at_once, []

    def counted(self, start):
        if len(start) < 3:
            return None
        if len(finished) == blocks:
            self.deadline.cancel("time-limit")
        finished.append(start)
        return at_once(self, start)

    monkeypatch.setattr(dates.Blocks, "_at_once", counted)


def test_a_stop_keeps_what_finished_and_a_checkpoint_goes_on(run, small, monkeypatch):
    expected, words = one_by_one(small), ["calendar", small, "--checkpoint=run.db", "--format=json"]
    with monkeypatch.context() as patched:
        stop_after(5, patched)
        ran = run(*words)
    assert ran.code == 3 and "only 5 of 24 throws finished" in ran.err
    assert [row["all"] for row in ran.json] == list(expected.values())[:5]
    assert [row["all"] for row in run(*words).json] == list(expected.values())
    monkeypatch.delattr(dates.Blocks, "_at_once")  # nothing is left to count
    assert everyway.calendar(small, checkpoint="run.db").counts == expected


def test_a_stopped_table_says_so(run, small, monkeypatch):
    stop_after(5, monkeypatch)
    assert "Incomplete: only 5 of 24 choices" in run("calendar", small).out


def test_a_checkpoint_is_for_one_puzzle_and_one_command(run, small, write):
    assert run("calendar", small, "--checkpoint=dates.db").code == 0
    assert run("count", "soma", "--checkpoint=count.db").code == 0
    other = write(SMALL.replace("a b c d", "b a c d"), "other.toml")
    run("calendar", other, "--checkpoint=dates.db").refused("dates.db", "another puzzle")
    run("count", "soma", "--checkpoint=dates.db").refused("for the command calendar")
    run("calendar", small, "--checkpoint=count.db").refused("for the command count")


def test_a_stored_checkpoint(tmp_path):
    path = shutil.copy(ROOT / "tests/stored/2/calendar.db", tmp_path)
    assert sum(everyway.calendar(checkpoint=path).counts.values()) == 25061


def test_too_many_throws_are_refused_at_once():
    rows = [" ".join(f"r{row}c{column}" for column in range(10)) for row in range(7)]
    puzzle = everyway.packing("7x10", {"M": "#"}, labels="/".join(rows), dice=rows)
    with pytest.raises(everyway.InputError, match="too many throws: 10,000,000"):
        everyway.calendar(puzzle)


def test_the_calendar(run):
    assert run("count", "calendar", "--open", "oct, 06", "--format", "json").json["all"] == 7
    rows = run("calendar", "--format", "json").json
    real = [row["all"] for row in rows if row["real"]]
    assert (len(rows), sum(row["all"] for row in rows)) == (372, 25061)
    assert (len(real), sum(real)) == (366, 24405)
    for row in rows[::37]:
        assert (
            everyway.count(everyway.load("calendar", open=[row["month"], row["day"]])).all
            == row["all"]
        )


KINDS = [["Jan", "Feb"], ["1", "2", "3"], ["Mon"]]


@tries(50)
@given(randoms)
def test_a_calendar_counts_each_date_as_open_does(rng):
    data = packing_data(rng, rng.choice(["square", "hex", "triangle"]))
    kinds = KINDS[: rng.randint(1, 3)]
    names = [label for kind in kinds for label in kind]
    assume(len(names) < len(data.board) <= 12)
    cell_of = dict(zip(names, rng.sample(sorted(data.board), len(names)), strict=True))
    # Pieces that may be left out, and single cells, give most dates a solution.
    pieces = [p if p.orient == "at" else p._replace(low=0) for p in data.pieces if len(p.cells) > 1]
    pieces.append(brute.Piece("M", {min(data.board): None}, 0, 3))
    kept = {piece.name for piece in pieces}
    data = data._replace(
        pieces=pieces,
        apart=frozenset(pair for pair in data.apart if kept.issuperset(pair)),
        rim=frozenset(rng.choice([[], ["M"], kept])),
    )
    label_of, rows = {cell: name for name, cell in cell_of.items()}, {}
    for row, last in dict(sorted(data.board)).items():
        rows[row] = [label_of.get((row, column), ".") for column in range(last + 1)]
    puzzle = packing_puzzle(data, labels="/".join(map(" ".join, rows.values())))
    found = everyway.calendar(puzzle).counts
    assert set(found) == set(product(*kinds))
    for date, number in found.items():
        opened = set(map(cell_of.get, date))
        board = {cell: colour for cell, colour in data.board.items() if cell not in opened}
        covered = any(p.orient == "at" and opened & set(p.cells) for p in pieces)
        one_date = data._replace(board=board, optional=data.optional - opened)
        assert number == (0 if covered else len(some_packings(one_date, None)))
