"""Tests of grids of balls, and of boards that wrap round into a tube or a torus."""

import pytest

import everyway
from everyway.grids.spheres import SPHERE

from helpers import brute_force as brute
from helpers.backends import BACKENDS, counts
from helpers.sample_puzzles import ANY, CARD

PYRAMID = ["###/###/###", "##/##", "#"]


@pytest.mark.parametrize("backend", BACKENDS)
def test_each_kind_on_each_back_end(backend):
    tees = {"T": {"shape": "###/.#.", "count": "any"}}
    for puzzle, expected in [
        (everyway.packing(PYRAMID, {"pair": ANY}, grid="sphere"), (128, 32, 16)),
        (everyway.packing("4x5", "tetrominoes", wrap="columns"), (140, 14, 7)),
        (everyway.packing("5x5", tees, maximise="pieces"), (196, 49, 25)),
        (everyway.load("kanoodle", {"placed": CARD}), (36, 36, 36)),
    ]:
        assert counts(everyway.count(puzzle, backend=backend)) == expected


def test_dominoes_on_a_torus():
    result = everyway.count(everyway.packing("8x8", {"D": ANY}, wrap="both"))
    assert counts(result) == (311_853_312, 1_224_518, 628_931)  # the first by Kasteleyn


def test_the_gaps_that_a_board_draws_count_towards_its_lap():
    ring, broken = (
        everyway.packing(board, {"D": ANY}, wrap="columns") for board in ("####", "####.")
    )
    assert (everyway.count(ring).all, everyway.count(broken).all) == (2, 1)


@pytest.mark.parametrize("shape", [[(0, 0, 0), (0, 0, 3)], [(0, 0, 0), (0, 0, 3), (0, 3, 0)]])
def test_balls_that_do_not_touch_may_lie_where_no_motion_of_the_grid_puts_them(shape):
    board = [(z, y, x) for z in range(4) for y in range(-2, 4) for x in range(-2, 4)]
    found = brute.ways_to_lie("sphere", "rotate", shape, board)
    expected = {tuple(sorted(SPHERE.at_home([*moved.values()]))) for moved in found}
    by_grid = {tuple(sorted(SPHERE.at_home(motion.apply(shape)))) for motion in SPHERE.motions}
    assert SPHERE.orientations(shape, "rotate") >= expected > by_grid & expected


@pytest.mark.parametrize(
    "board", [PYRAMID, ["./.#", "##/##"], ["././..#", "./.##/.##", PYRAMID[0]]]
)
def test_a_pyramid_may_stand_either_way_up(board):
    assert everyway.packing(board, {"D": ANY}, grid="sphere").spec.cells
