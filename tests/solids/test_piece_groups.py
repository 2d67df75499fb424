"""Tests of groups of pieces that may stay together when an assembly is taken apart."""

from collections import Counter
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

import everyway
from everyway.solids.slides import fit_groups

from helpers.solid_puzzles import SHELL, apart, cubes, listed, spare


def test_the_pieces_of_a_group_may_stay_together():
    def count(together, dots=1):
        pieces = {"box": SHELL, "dot": {"shape": "#", "count": dots}, "lid": "###/###/###"}
        board = ["###/###/###"] * 4 + ["#"] * (dots - 1)
        return everyway.count(
            cubes(board, pieces, conditions={"together": together}), take_apart=True
        )

    assert count([]).all == count([["box", "lid"], ["dot", "lid"]]).all == 0
    assert count(["box", "dot"]).all == count([{"box": 1, "dot": 1}]).all == 2
    assert count([{"box": 1, "dot": 0}]).all == 0
    assert count([{"box": 1, "dot": 1}], 2).all == count([], 2).assemblies > 0
    # The whole must still split, or it would be no puzzle.
    whole = cubes("3x3x3", {"box": SHELL, "dot": "#"}, conditions={"together": ["box", "dot"]})
    assert everyway.count(whole, take_apart=True).all == 0


def test_a_group_has_only_so_many_copies():
    pieces = {"box": {"shape": SHELL, "count": 2}, "dot": {"shape": "#", "count": 2}}
    for together, comes_apart in (
        ([{"box": 2, "dot": 1}], 0),
        ([{"box": 1, "dot": 1}], 0),
        ([{"box": 1, "dot": 1}] * 2, 1),
        ([["box", "dot"]], 1),
    ):
        puzzle = cubes("3x3x6", pieces, conditions={"together": together})
        assert everyway.count(puzzle, take_apart=True).all == comes_apart


@given(st.lists(st.text("ab", min_size=2, max_size=3), max_size=3), st.data())
def test_fitting_parts_into_groups_by_brute_force(parts, data):
    group = st.dictionaries(st.sampled_from("ab"), st.none() | st.integers(1, 3))
    groups = data.draw(st.lists(group, max_size=3))

    def fits(choice):
        used = Counter((n, name) for n, part in zip(choice, parts, strict=True) for name in part)
        return all(
            name in groups[n] and k <= (groups[n][name] or k) for (n, name), k in used.items()
        )

    choices = product(range(len(groups)), repeat=len(parts))
    assert fit_groups(parts, groups) == any(map(fits, choices))


def test_many_equal_groups_are_not_tried_in_every_order():
    parts, groups = [["box", "dot"]] * 64, [{"box": 1, "dot": 1}] * 64
    assert fit_groups(parts, groups) and not fit_groups(parts, groups[1:])


def test_a_mirror_that_swaps_a_grouped_piece_for_another_is_no_symmetry():
    """Either screw fits the cavity of its own hand, and only one may stay in."""
    screws = {"left": [(1, 1, 1), (1, 1, 2), (1, 2, 2), (2, 2, 2)]}
    screws["right"] = [(layer, row, 3 - column) for layer, row, column in screws["left"]]
    shell = {cell for cell in product(range(4), repeat=3) if {0, 3} & {*cell}}
    pieces = {name: {"shape": listed(cells), "count": [0, 1]} for name, cells in screws.items()}
    pieces |= {
        "shell": {"at": listed(shell)},
        "key": {"at": listed(product([4], range(4), range(4)))},
    }
    board = [*spare(4, 4, 4), "####/####/####/####"]
    puzzle = cubes(board, pieces, conditions={"together": ["shell", "left"]})
    expected = [s for s in everyway.solutions(puzzle, symmetry="none") if "right" not in str(s)]
    found, result = apart(puzzle, symmetry="none")
    assert sorted(s.facts for s in found) == sorted(s.facts for s in expected)
    assert result.all == len(expected) and result.distinct == result.rotations
