"""Tests of puzzles that users define with a model of their own."""

from itertools import product

import pytest
from hypothesis import given

import everyway
from everyway import Custom, InputError, Model, Symmetry

from helpers import brute_force as brute
from helpers.backends import MODEL_BACKENDS, SOLVERS, counts
from helpers.random_puzzles import model_puzzle, models

SETTINGS = [{"backend": "cpsat"}, {"backend": "clasp"}, *({"solver": solver} for solver in SOLVERS)]


@pytest.mark.parametrize("options", SETTINGS, ids=str)
def test_shown_variables_decide_the_count(options):
    @given(models())
    def agree(data):
        found = [frozenset(s.facts) for s in everyway.solutions(model_puzzle(*data), **options)]
        assert set(found) == brute.assignments(*data) and len(found) == len(set(found))

    agree()
    assert everyway.count(model_puzzle(5, [(range(1, 6), 0, 2)], range(1, 6)), **options).all == 16
    assert everyway.count(model_puzzle(3, [([1, 2], 1, 2)], []), **options).all == 1
    assert everyway.count(model_puzzle(40, [], [3, 40]), **options).all == 4
    assert everyway.count("queens", **options).distinct == 12


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
@pytest.mark.parametrize(
    "name, n, expected",
    [("queens", 8, (92, 12)), ("langford", 7, (52, 26)), ("langford", 8, (300, 150))],
)
def test_published_counts(name, n, expected, backend):
    assert counts(everyway.count(everyway.load(name, {"n": n}), backend=backend))[::2] == expected


def test_twelve_queens():
    assert counts(everyway.count(everyway.load("queens", {"n": 12})))[::2] == (14200, 1787)


def test_peg_solitaire():
    comparison = everyway.compare("pegs")
    assert comparison.agree and [run.result.all for run in comparison.runs] == [4, 4, 4, 4]
    assert [run.result.orders for run in comparison.runs if run.name == "dfs"] == [29760]


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_a_false_symmetry_is_refused(backend):
    model = Model()
    lamps = [model.variable(i) for i in range(3)]
    model.exactly(1, lamps[:2])
    puzzle = Custom(model, symmetries=[Symmetry(lambda i: (i + 1) % 3)])
    with pytest.raises(InputError, match="a symmetry is not one"):
        everyway.count(puzzle, backend=backend)


def test_symmetry_with_helpers():
    """Binary necklaces and bracelets of 6 beads: OEIS A000031 and A000029."""
    model = Model()
    beads = [model.variable(i) for i in range(6)]
    model.implies(beads[0], model.variable("helper", shown=False))
    turn, flip = Symmetry(lambda i: (i + 1) % 6), Symmetry(lambda i: -i % 6, mirror=True)
    for backend in MODEL_BACKENDS:
        assert counts(everyway.count(Custom(model, symmetries=[turn, flip]), backend=backend)) == (
            64,
            14,
            13,
        )


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda model: model.variable("x"), "two variables have the label"),
        (lambda model: model.at_most(1, [model.variable("y")] * 2), "same literal twice"),
        (lambda model: model.at_most(1, [1]), "True or False for a constant"),
        (lambda model: model.at_most(1, ["x"]), "takes this model's variables"),
        (lambda model: model.at_most(0.5, [1]), "whole numbers"),
    ],
)
def test_mistakes_in_a_model(mistake, message):
    model = Model()
    model.variable("x")
    with pytest.raises(InputError, match=message):
        mistake(model)


MINE = """
from everyway import Custom, Model

def puzzle(n=5, most=2):
    model = Model()
    model.at_most(most, [model.variable(i) for i in range(n)])
    return Custom(model, draw=lambda true: [[10 // (n - 1) * (i in true) for i in range(n)]])
"""


def test_a_file_takes_parameters_from_the_command_line(run, write):
    path = write(MINE, "mine.py")
    assert len(run("enumerate", path, "--format", "json").json["solutions"]) == 16
    assert run("count", path, "--set", "n=6", "--format", "json").json["all"] == 22
    assert run("compare", path).code == 0
    run("count", path, "--set", "mots=1").refused("mine.py", "did you mean 'most'")
    run("count", path, "--backend", "dfs").refused("has none")
    run("enumerate", path, "--set", "n=1").refused("mine.py", "line 7", "ZeroDivisionError")
    run("count", write("def puzzle(:", "bad.py")).refused("bad.py", "line 1")
    run("count", write("pass\n# \0", "null.py")).refused("null.py", "null bytes")
    run("count", write("", "empty.py")).refused("puzzle()")


def test_the_public_names_exist():
    assert all(callable(getattr(everyway, name)) for name in everyway.__all__)


ENCODINGS = """
from itertools import combinations
from everyway import Custom, Model, board_symmetries

def puzzle(n=6):
    ways, cells = Model(), [(r, c) for r in range(n) for c in range(n)]
    columns = [ways.integer(r, 0, n - 1) for r in range(n)]
    for slope in (0, 1, -1):
        ways.all_different(columns[r] + slope * r for r in range(n))
    pairs = Model()
    pairs.variable("unused", shown=False)
    queen = {cell: pairs.variable(cell) for cell in reversed(cells)}
    pairs.exactly(n, queen.values())
    for (r, c), (i, j) in combinations(cells, 2):
        if r == i or c == j or abs(r - i) == abs(c - j):
            pairs.require(~(queen[r, c] & queen[i, j]))
    return Custom({"Integers": ways, "pairs": pairs}, symmetries=board_symmetries(n))
"""


def test_a_model_offers_several_encodings(run, write):
    rows = run("compare", path := write(ENCODINGS, "two.py"), "--format", "json").json
    assert [(row["backend"], row["encoding"]) for row in rows[:8]] == [
        *product(["cpsat", "sat", "native", "clasp"], ["integers", "pairs"])
    ]
    assert {(row["all"], row["distinct"]) for row in rows} == {(4, 1)}
    assert run("certify", path, "--encoding", "pairs", "-o", "proof").code == 0
    assert "4 in all" in run("check", "proof", "--model", path).out
    run("count", write(ENCODINGS.replace("reversed(cells)", "[*cells, 'x']"), "two.py")).refused(
        "line", "only one has 'x'"
    )
