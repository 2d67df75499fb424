"""Tests that the built-in puzzles and other people's puzzles have their published counts."""

import pytest

import everyway
from everyway.formats.loading import builtins

from helpers.backends import BACKENDS, SOLVERS, counts
from helpers.paths import ROOT


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("pruning", [True, False])
def test_the_tetromino_box(backend, pruning):
    search = everyway.solutions("tetromino", backend=backend, pruning=pruning)
    orbits = [solution.orbit for solution in search]
    assert counts(search.result) == (3106, 1566, 783)
    assert (orbits.count(4), orbits.count(2)) == (770, 13)


@pytest.mark.parametrize("solver", SOLVERS)
def test_each_sat_solver_on_repeated_pieces(solver):
    assert counts(everyway.count("slothouber-graatsma", solver=solver)) == counts(
        everyway.count("slothouber-graatsma")
    )
    assert everyway.count("neighbours", solver=solver).all == 1


def test_the_quick_classics(run):
    ran = run("verify", "--format", "json")
    assert ran.code == 0 and len(ran.json) >= 25
    assert {row["verdict"] for row in ran.json} == {"ok"}


@pytest.mark.parametrize("name", builtins())
def test_each_names_its_source(name):
    puzzle = everyway.load(name)
    assert puzzle.title and puzzle.source and (puzzle.expect or puzzle.labels())


@pytest.mark.long
def test_outside_puzzles(outside):
    """A lower bound must hold too, so the slow ones get a moment each."""
    finished = 0
    for path in sorted(outside("puzzles").glob("*.toml")):
        puzzle = everyway.load(path)
        result = everyway.count(puzzle, time_limit=0.3)
        finished += result.complete
        for name, expected in puzzle.expect.items():
            found = getattr(result, name)
            assert found == expected if result.complete else found <= expected, path
    assert finished


def test_outside_toys(outside):
    for path in sorted(outside("toys").glob("*.toml")):
        result = everyway.count(puzzle := everyway.load(path))
        assert {name: getattr(result, name) for name in puzzle.expect} == puzzle.expect, path


@pytest.mark.parametrize("backend", ["auto", "cpsat"])
@pytest.mark.parametrize(
    "name",
    [
        *["associative-tables", "cp-rectangles", "cp-wide-helper", "three-fractions"],
        *["unit-fractions", pytest.param("pandigital-squares", marks=pytest.mark.long)],
    ],
)
def test_further_models_with_arithmetic(name, backend):
    puzzle = everyway.load(ROOT / f"tests/cases/arithmetic/{name}.py")
    assert counts(everyway.count(puzzle, backend=backend))[0] == puzzle.expect["all"]


@pytest.mark.parametrize("backend", ["cpsat", "sat", "clasp"])
def test_the_built_in_models_with_arithmetic(backend, run):
    names = ["nonogram", "pandigital-products", "polydivisible", "prime-circle", "skyscrapers"]
    assert run("verify", *names, "--backend", backend).code == 0
