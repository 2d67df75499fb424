"""Tests of counting by the value of a statistic."""

import random
from itertools import combinations, product
from math import comb
from xml.etree import ElementTree

import pytest
from hypothesis import given

import everyway
from everyway import Custom, InputError, Model, count_by, if_else, relabellings
from everyway.backends.engine import Monitor
from everyway.backends.native.frontier.counting import counter_for
from everyway.backends.native.kernel import Kernel
from everyway.backends.plan import Plan
from everyway.families.custom import claims
from everyway.support.cancelling import Deadline
from everyway.symmetry.large import group_of

from helpers import brute_force as brute
from helpers.backends import BACKENDS, MODEL_BACKENDS, counts
from helpers.planted import Planted, classes_of, rows_of
from helpers.random_arithmetic import make_integers_wide
from helpers.random_puzzles import packing_puzzle, packings, randoms

LAMPS = """from everyway import *
def puzzle(n=4, name="lit"):
    model = Model()
    lamps = [model.variable(n) for n in range(n)]
    model.statistic(name, sum(lamps))
    model.statistic("first", lamps[0])
    turn, flip = Symmetry(lambda i: (i + 1) % n), Symmetry(lambda i: -i % n, mirror=True)
    return Custom(model, symmetries=[turn, flip])
"""


def without_listing(puzzle, name, kernel=None):
    statistic = puzzle.statistic(name, puzzle.encodings[0])
    group = group_of(puzzle.symmetries(), puzzle.shown())
    plan = Plan("native", group=group, statistic=statistic.terms, memory_mb=500)
    count = counter_for(puzzle.model().problem(), plan, kernel)
    return count.counts(1000, Monitor(Deadline())).tally


@pytest.mark.parametrize("is_wide", [False, True])
@given(randoms)
def test_random_statistics_against_brute_force(is_wide, rng):
    with pytest.MonkeyPatch.context() as patch:
        if is_wide:
            make_integers_wide(patch)
        made = Planted(random.Random(rng.random()))
        values = made.add_statistic(is_symmetric=rng.random() < 0.7)
        symmetries = made.symmetries if rng.random() < 0.7 else []
        puzzle = Custom(made.model, symmetries=symmetries)
        classes = classes_of(set(values), symmetries)
        if any(len(set().union(*map(values.get, members))) > 1 for members in classes[2]):
            with pytest.raises(InputError, match=r"changes the statistic|two values"):
                count_by(puzzle, "s")
            return
        expected = rows_of(classes, lambda solution: min(values[solution]))
        for backend in (*MODEL_BACKENDS, "auto"):
            result = count_by(puzzle, "s", backend=backend, pruning=rng.random() < 0.8)
            assert result.by == expected and list(result.by) == sorted(expected), backend
            assert counts(result) == tuple(map(len, classes))
        # The helpers of wide arithmetic may be too many for a count without listing.
        if len(made.shown) == len(made.ranges) and made.model.variables < 40:
            assert without_listing(puzzle, "s") == expected


@given(packings(), randoms)
def test_random_packings_against_brute_force(case, rng):
    data, solutions = case
    puzzle, piece = packing_puzzle(data), rng.choice(data.pieces).name
    moves = list(brute.packing_symmetries(data))
    for name, value_of in [
        ("pieces", len),
        ("cells", lambda solution: sum(len(cells) for _, cells in solution)),
        (piece, lambda solution: sum(own == piece for own, _ in solution)),
    ]:
        full = {frozenset(move(s) for move, _ in moves) for s in solutions}
        turned = {frozenset(move(s) for move, mirror in moves if not mirror) for s in solutions}
        expected = rows_of(({frozenset([s]) for s in solutions}, turned, full), value_of)
        if name in {"pieces", "cells", *(own.kind for own in puzzle.spec.pieces)}:
            assert count_by(puzzle, name, backend=rng.choice(BACKENDS)).by == expected
            if not puzzle.spec.maximise and puzzle.statistic(name, "").is_kept:
                assert without_listing(puzzle, name, Kernel(puzzle.model().problem())) == expected


def test_a_piece_that_a_mirror_turns_into_its_twin():
    pieces = {"S": ".##\n##.", "Z": "##.\n.##", "O": "#"}
    puzzle = everyway.packing(
        "2x3",
        {name: {"shape": shape, "count": "any"} for name, shape in pieces.items()},
        orient="rotate",
    )
    notes = []
    result = count_by(puzzle, "S", on_note=notes.append)
    assert result.by == {0: (2, 2, 2), 1: (1, 1, 1)} and counts(result) == (3, 3, 2)
    assert "several rows" in notes[0]


def test_graphs_by_their_edges():
    """OEIS A008406."""
    model = Model()
    model.statistic("edges", sum(map(model.variable, combinations(range(9), 2))))
    rows = count_by(Custom(model, symmetries=relabellings(range(9))), "edges").by
    assert [row.all for row in rows.values()] == [comb(36, k) for k in range(37)]
    assert [rows[k].distinct for k in (*range(7), 18)] == [1, 1, 2, 5, 11, 25, 63, 34040]


def test_a_board_by_its_dominoes_in_one_count():
    """The tilings by dominoes alone are OEIS A004003, and all are A028420."""
    pieces = {"D": {"shape": "##", "count": "any"}, "O": {"shape": "#", "count": "any"}}
    result = count_by(everyway.packing("8x8", pieces), "D")
    assert [result.by[k].all for k in (0, 1, 32)] == [1, 112, 12988816]
    assert result.all == 179788343101980135 == sum(row.all for row in result.by.values())


def test_values_may_be_negative_sparse_or_huge():
    model = Model()
    a, b, c = map(model.variable, "abc")
    x = model.integer("x", -1, 1)
    model.statistic("s", 10**15 * a - 7 * b + (a & c) + if_else(x != 0, 6 // x, 0))
    values = [
        10**15 * a - 7 * b + a * c + 6 * x
        for a, b, c in product((0, 1), repeat=3)
        for x in (-1, 0, 1)
    ]
    assert {v: row.all for v, row in count_by(model, "s").by.items()} == {
        v: values.count(v) for v in values
    }
    assert count_by(model, "x").by == dict.fromkeys((-1, 0, 1), (8, 8, 8))
    assert everyway.count(model).all == 24 and everyway.count(model).by is None


def test_only_the_best_solutions_are_counted():
    model = Model()
    lamps = [model.variable(n) for n in range(4)]
    model.at_most(2, lamps)
    model.maximise(sum(lamps))
    model.statistic("left", lamps[0] + lamps[1])
    assert {value: row.all for value, row in count_by(model, "left").by.items()} == {
        0: 1,
        1: 4,
        2: 1,
    }


def test_found_symmetries_keep_the_statistic_that_is_asked_for():
    model = Model()
    lamps = [model.variable(n) for n in range(4)]
    model.statistic("first", lamps[0])
    puzzle = Custom(model, symmetries="auto")
    result = count_by(puzzle, "first")
    assert result.by == {0: (8, 4, 4), 1: (8, 4, 4)} and result.group_order == 6
    assert everyway.count(puzzle).group_order == 24


def test_without_a_proof_each_solution_is_checked(monkeypatch):
    monkeypatch.setattr(claims._Solver, "ask", lambda *_: False)
    model = Model()
    a, b, c = map(model.variable, "abc")
    model.require(a == b)
    model.statistic("kept", a + c)
    puzzle, notes = Custom(model, symmetries=relabellings("ab")), []
    assert count_by(puzzle, "kept", on_note=notes.append).by == {
        0: (1,) * 3,
        1: (2,) * 3,
        2: (1,) * 3,
    }
    assert "could not be proved" in notes[-1]
    model = Model()
    model.statistic("changed", model.variable("a") + 2 * model.variable("b"))
    with pytest.raises(InputError, match="a symmetry changes the statistic 'changed'"):
        count_by(Custom(model, symmetries=relabellings("ab")), "changed")


@pytest.mark.parametrize(
    "declare, words",
    [
        (lambda m, x: m.statistic(x, "x"), "its name first"),
        (lambda m, x: [m.statistic("s", x) for _ in "ab"], "two statistics"),
        (lambda m, x: m.statistic("s", 3), "plain number 3"),
        (lambda m, x: m.statistic("s", [x]), "whole number"),
        (lambda m, x: m.statistic("s", 6 // x), "zero divisor"),
        (lambda m, x: m.statistic("s", m.variable("h", shown=False)), "two values in one solution"),
        (lambda m, x: m.statistic("t", x), "unknown statistic 's'; choose from t"),
        (lambda m, x: None, "declare one with model.statistic"),
    ],
)
def test_a_wrong_statistic_is_refused(declare, words):
    model = Model()
    with pytest.raises(InputError, match=words):
        declare(model, model.integer(0, 0, 2))
        count_by(model, "s")


def test_the_table_in_each_format(run, write):
    words = "count", write(LAMPS, "lamps.py"), "--by", "lit"
    assert run(*words, "--format", "json").json["by"][2] == {
        "value": 2,
        "all": 6,
        "rotations": 2,
        "distinct": 2,
    }
    assert run(*words, "--format", "csv").out.splitlines()[:3] == [
        "lit,all,rotations,distinct",
        "0,1,1,1",
        "1,4,1,1",
    ]
    assert "| 2 | 6 | 2 | 2 |" in run(*words, "--format", "markdown").out
    lines = run(*words).out.splitlines()
    assert lines[3].split() == ["2", "6", "2", "2"] and "6 distinct" in lines[-1]
    assert run("count", "soma", "--format", "csv").out == "all,rotations,distinct\n11520,480,240\n"


def test_the_rows_of_a_stopped_run_are_lower_bounds(run, write):
    words = "count", write(LAMPS, "lamps.py"), "--by", "lit", "--limit", 2
    result = run(*words, "--format", "json").json
    assert not result["complete"] and sum(row["distinct"] for row in result["by"]) == 2
    rows = run(*words, "--format", "csv").out.splitlines()[1:]
    assert rows and all(cell.endswith("+") for row in rows for cell in row.split(",")[1:])
    assert run(*words, "--plot", "bars.svg").code == 0
    assert "at least" in write("", "x").with_name("bars.svg").read_text("utf-8")


@pytest.mark.parametrize("n", [4, 1500])
def test_the_bar_chart_keeps_a_name_as_text(n, run, write, tmp_path):
    settings = "--set", "name=<b>&", "--set", f"n={n}"
    source = LAMPS.replace("[turn, flip]", "[flip]")
    assert (
        run("count", write(source, "l.py"), "--by", "<b>&", *settings, "--plot", "bars.svg").code
        == 0
    )
    chart = ElementTree.parse(tmp_path / "bars.svg")
    assert chart.find("{*}title").text.endswith("by <b>&")
    assert len(chart.findall("{*}rect/{*}title")) == 2 * (5 if n == 4 else 501)


@pytest.mark.parametrize("backend, n", [("auto", 40), ("native", 8), ("clasp", 8)])
def test_a_checkpoint_holds_the_rows(backend, n, write, tmp_path):
    puzzle = everyway.load(write(LAMPS, "lamps.py"), {"n": n})
    options = {"checkpoint": tmp_path / "run", "backend": backend}
    first, again = (count_by(puzzle, "lit", **options) for _ in "ab")
    assert first.by == again.by and [row.all for row in again.by.values()] == [
        comb(n, k) for k in range(n + 1)
    ]
    with pytest.raises(InputError, match="this checkpoint is for another"):
        everyway.count(puzzle, **options)


def test_assemblies_that_come_apart_are_counted_by_their_pieces():
    assert count_by("soma", "pieces", take_apart=True).by == {
        7: counts(everyway.count("soma", take_apart=True))
    }


def test_what_cannot_be_counted_by_a_statistic_is_refused(run, write):
    lamps = write(LAMPS, "lamps.py")
    run("count", lamps, "--by", "lid").refused("lamps: unknown statistic 'lid'; did you mean 'lit'")
    run("count", lamps, "--by", "first").refused(
        "symmetry 1 (line 7) changes the statistic 'first'"
    )
    run("count", lamps, "--by", "lit", "--estimate").refused("leave out --by")
    run("count", lamps, "--by", "lit", "--plot", "bars.jpg").refused(".svg, .png or .pdf")
    run("count", lamps, "--plot", "bars.svg").refused("needs --by")
    run("enumerate", lamps, "--by", "lit").refused("does not take --by")
    run("count", "soma", "--by", "peices").refused("did you mean 'pieces'")
    for name in ("neighbours", "klotski"):
        run("count", name, "--by", "pieces").refused("is for packings and for models")


def test_an_objective_may_determine_the_helper_of_a_statistic():
    model = Model()
    lamps, most = [model.variable(n) for n in range(3)], model.integer("most", 0, 3, shown=False)
    model.any_of(lamps)
    model.require(most >= sum(lamps))
    model.minimise(most)
    model.statistic("s", most)
    assert count_by(Custom(model, symmetries=relabellings(range(3))), "s").by == {1: (3, 1, 1)}


def test_a_quick_search_with_many_solutions_is_not_tallied_one_by_one(monkeypatch):
    monkeypatch.setattr("everyway.search.tallying.Tallier.add", None)
    model = Model()
    model.statistic("s", sum(map(model.variable, range(22))))
    assert [row.all for row in count_by(model, "s").by.values()] == [comb(22, k) for k in range(23)]


def test_a_wide_integer_may_have_a_negative_weight():
    model = Model()
    x, y = model.integer("x", 0, 1100), model.variable("y")
    model.statistic("s", y - x)
    expected = {value: (1 + (-1100 < value < 1),) * 3 for value in range(-1100, 2)}
    assert without_listing(Custom(model), "s") == count_by(model, "s").by == expected
