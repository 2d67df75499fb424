"""Tests of finding which sets of pieces fill a board."""

from collections import defaultdict

from hypothesis import given

import everyway

from helpers import brute_force as brute
from helpers.random_puzzles import KINDS, packing_puzzle, packings

FIVE = {"five": {"set": "pentominoes", "count": [0, 1]}}


def test_which_five_pentominoes_fill_a_square(run, write):
    ran = run(
        "sets", write(everyway.export(everyway.packing("5x5", FIVE), "toml")), "--format=json"
    )
    distinct = [row["distinct"] for row in ran.json]
    assert (len(distinct), distinct.count(1), sum(distinct)) == (45, 19, 107)
    assert {"pieces": "L, P, T, W, Y", "all": 8, "rotations": 2, "distinct": 1} in ran.json
    assert "45 sets of pieces, 19 with just one" in ran.err
    run("sets", "queens").refused("sets of pieces are for packings")


TWINS = [
    brute.Piece(name, dict.fromkeys([(0, 0), (0, 1), (0, 2), (1, column)]), 0, 4, "rotate")
    for name, column in (("L", 0), ("J", 2))
]


def check_sets(data, solutions):
    by_set, symmetries = defaultdict(set), list(brute.packing_symmetries(data))
    for solution in solutions:
        by_set[tuple(sorted(name for name, _ in solution))].add(solution)
    expected = {}
    for names, own in by_set.items():
        keeping = [(move, mirror) for move, mirror in symmetries if move(min(own)) in own]
        expected[names] = brute.three_counts(own, keeping)
    found = everyway.piece_sets(packing_puzzle(data))
    assert {tuple(sorted(names)): own for names, own in found.items()} == expected


@given(packings(KINDS))
def test_sets_of_pieces_against_brute_force(case):
    check_sets(*case)


def test_a_mirror_may_take_one_set_of_pieces_to_another():
    board = dict.fromkeys((row, column) for row in range(4) for column in range(4))
    data = brute.Packing("square", board, frozenset(), TWINS)
    check_sets(data, set(brute.packings(data)))
