"""Tests of generating new boards."""

import pytest

import everyway

from helpers import brute_force as brute

MARBLES = {"red": 3, "blue": 3, "yellow": 3, "black": 3, "white": 4}


@pytest.mark.parametrize(
    "size, marbles, adjacency",
    [((4, 4), MARBLES, "king"), ((3, 3), dict.fromkeys("abc", 3), "rook")],
)
def test_new_boards_have_one_final(size, marbles, adjacency):
    made, again = (
        everyway.new_neighbours(*size, marbles, adjacency=adjacency, seed=3) for _ in "12"
    )
    assert made.spec == again.spec and made.spec.size == size
    assert len(brute.neighbours(made.spec.holes, marbles, adjacency)) == 1
