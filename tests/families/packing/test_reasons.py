"""Tests of the reasons that are given when a packing has no solution."""

import pytest

import everyway

from helpers.backends import counts
from helpers.sample_puzzles import ANY


@pytest.mark.parametrize(
    "puzzle, reason",
    [
        (everyway.packing("3x3", {"D": ANY}), "the areas differ"),
        (everyway.packing("6x11", "pentominoes"), "the pieces cover 60; the board has 66"),
        (everyway.packing("##.#/##../...#", {"D": ANY}), "no piece can cover cell [0, 3]"),
        (everyway.packing("2x2", {"I": "####"}), "piece I fits nowhere"),
        (everyway.load("mutilated-chessboard"), "like a chessboard"),
        (everyway.packing("4x5", "tetrominoes"), "like a chessboard"),
        (everyway.packing("10x10", {"I": {"shape": "####", "count": 25}}), "coloured"),
        (everyway.packing("###/#..", {"J": "###/..#"}, orient="rotate"), "may be flipped"),
        (everyway.packing("2x1", {"D": "##"}, orient="fixed"), "may be turned"),
    ],
)
def test_reasons_for_no_solution(puzzle, reason):
    result = everyway.count(puzzle)
    assert counts(result) == (0, 0, 0) and reason in result.reason


@pytest.mark.parametrize("orient", ["rotate", "fixed"])
def test_no_reason_is_made_up(orient):
    """No skew tetromino fills a rectangle, however it is turned or flipped."""
    puzzle = everyway.packing("4x4", {"S": {"shape": ".##/##.", "count": 4}}, orient=orient)
    result = everyway.count(puzzle)
    assert list(puzzle.relaxations()) and result.all == 0
    assert "solvable" not in (result.reason or "")
