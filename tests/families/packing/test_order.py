"""Tests that solid pieces are listed in an order of building, or are marked as having none."""

import json
from functools import partial
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import everyway
from everyway.families.packing import order

from helpers import brute_force as brute
from helpers.backends import BACKENDS
from helpers.paths import ROOT
from helpers.solid_puzzles import cubes, dissections, drawn, listed, spare

SEALED = ROOT / "tests/cases/sealed-box.toml"


def cells_of(moves):
    return [move.cells for move in moves]


def check(solution, grid="cube", table=0):
    """Whether the solution is buildable, once its order or its mark is known to be right."""
    pieces, fields = cells_of(solution.moves), solution.to_dict()
    assert json.loads(solution.to_json()) == fields
    if "buildable" not in fields:
        assert brute.is_an_order(pieces, grid, table)
        return True
    assert fields["buildable"] is False and not brute.can_be_built(frozenset(pieces), grid, table)
    assert pieces == sorted(pieces, key=min) and "not buildable" in str(solution)
    return False


@pytest.mark.parametrize("backend", BACKENDS)
def test_each_soma_solution_can_be_built(backend):
    assert sum(map(check, everyway.solutions("soma", backend=backend))) == 240


def test_the_kanoodle_pyramid():
    assert sum(check(found, "sphere") for found in everyway.solutions("kanoodle-pyramid")) == 48


@given(dissections(), st.integers(0, 3), st.sampled_from(["cube", "sphere"]))
def test_an_order_is_found_whenever_there_is_one(dissection, fixed, grid):
    _, pieces = dissection
    board = frozenset().union(*pieces)
    shapes = {f"P{n}": {"at" if n < fixed else "shape": drawn(p)} for n, p in enumerate(pieces)}
    puzzle = everyway.packing(drawn(board), shapes, grid=grid)
    for solution in everyway.solutions(puzzle, symmetry="none", limit=20):
        check(solution, grid, min(board)[0])


@pytest.mark.parametrize("symmetry", ["full", "rotations"])
def test_a_solution_is_turned_so_that_it_can_be_built(symmetry):
    puzzle, grid = (
        cubes(spare(2, 2, 3), {"V": "##/#.", "bar": "###"}),
        brute.Packing("cube", {}, frozenset(), []),
    )
    board = dict.fromkeys(product(range(2), range(2), range(3)))
    motions = list(brute.board_motions(grid._replace(board=board)))
    assert not all(map(check, everyway.solutions(puzzle, symmetry="none")))
    for solution in everyway.solutions(puzzle, symmetry=symmetry):
        images = (
            frozenset(frozenset(map(moved.get, piece)) for piece in cells_of(solution.moves))
            for moved, mirror in motions
            if symmetry == "full" or not mirror
        )
        assert check(solution) == any(map(brute.can_be_built, images))


def test_a_piece_placed_in_advance_comes_first_unless_it_is_a_lid():
    cup, lid = ["###/###/###", "###/#.#/###"], [[2, r, c] for r, c in product(range(3), repeat=2)]
    (closed,) = everyway.solutions(
        cubes("3x3x3", {"lid": {"at": lid}, "dot": "#", "cup": {"at": cup}})
    )
    assert [move.piece for move in closed.moves] == ["cup", "dot", "lid"]
    (row,) = everyway.solutions(cubes("1x1x3", {"bar": "##", "end": {"at": "..#"}}))
    assert [move.piece for move in row.moves] == ["end", "bar"]


@pytest.mark.parametrize("name, grid", [("soma", "cube"), ("kanoodle-pyramid", "sphere")])
def test_a_hint_finishes_in_an_order_that_follows_the_moves(name, grid):
    solution = next(filter(partial(check, grid=grid), everyway.solutions(name)))
    for played in (0, 2, 5):
        hint = everyway.hint(name, solution.moves[:played])
        assert hint.buildable and brute.is_an_order(cells_of([*hint.played, *hint.finish]), grid)


def test_a_hint_says_if_its_way_cannot_be_built(run):
    assert run("hint", SEALED, "--finish", "--format=json").json["buildable"] is False
    assert "a hand cannot build" in run("hint", SEALED, "--finish").out


@pytest.mark.parametrize("kept", [0, 10**6])
@pytest.mark.parametrize("closed", [0, 29])
def test_a_tube_is_filled_from_its_closed_end(closed, kept, monkeypatch):
    monkeypatch.setattr(order, "_KEPT_CELLS", kept)
    tube = [c for c in product(range(3), range(3), range(30)) if c[:2] != (1, 1) or c[2] == closed]
    pieces = {"tube": {"at": listed(tube)}, "dot": {"shape": "#", "count": 29}}
    (solution,) = everyway.solutions(cubes("3x3x30", pieces))
    assert check(solution) and solution.moves[0].piece == "tube"


def test_a_sealed_box_says_that_it_cannot_be_built(run):
    assert run("enumerate", SEALED, "--format", "json").json["solutions"][0]["buildable"] is False
    for format in ("text", "svg", "html"):
        assert "no order lets each" in run("enumerate", SEALED, "--format", format).out
    assert run("certify", SEALED, "-o", "proof").code == run("check", "proof").code == 0
    ran = run("count", SEALED, "--take-apart")
    assert ran.code == 0 and "its one assembly does not come apart" in ran.out


# For each image that the filter can show, its remark and the cells of its pieces in order.
IMAGES = """() => matching([]).map(playOf).map(({ steps, remark }) => [
  remark ?? null, steps.map((step) => laidBy([step]).flatMap(cellsOf).map(cellName))])"""


@pytest.mark.parametrize("grid", ["cube", "sphere"])
def test_the_turned_images_in_the_page(grid, show):
    pieces = {"V": "##/#.", "bar": "##", "dot": "#"}
    puzzle = cubes(spare(2, 2, 2), pieces) if grid == "cube" else "kanoodle-pyramid"
    images = show(everyway.solutions(puzzle)).evaluate(IMAGES)
    assert len(images) == everyway.count(puzzle).all and len({remark for remark, _ in images}) == 2
    for remark, laid in images:
        pieces = [frozenset(tuple(map(int, cell.split(","))) for cell in piece) for piece in laid]
        assert brute.is_an_order(pieces, grid) == (not remark)
        assert not remark or not brute.can_be_built(frozenset(pieces), grid)
