"""Tests of the rules that replay the solutions of a packing."""

import pytest
from hypothesis import assume, given

import everyway
from everyway.families.packing.spec import Placement

from helpers.random_puzzles import packing_puzzle, packings, randoms, some_packings
from helpers.sample_puzzles import ANY


@given(packings(), randoms)
def test_the_quick_replay_gives_the_verdict_of_playing(case, rng):
    puzzle = packing_puzzle(case[0])
    loose = some_packings(case[0]._replace(apart=frozenset()), 100)
    assume(loose)
    moves = sorted((Placement(*move) for move in rng.choice(loose)), key=str)
    moves = moves[rng.choice([0, 0, 1]) :] + rng.sample(list(puzzle.shown()), rng.choice([0, 0, 1]))
    right = len(set(moves)) == len(moves) and frozenset(moves) in case[1]
    assert puzzle.rules._fill_the_board(moves) == right


def test_the_rules_catch_a_wrong_model():
    puzzle = everyway.packing("1x4", {"D": ANY})
    puzzle.model().constraints.pop(1)
    puzzle.model().constraints.pop(1)
    with pytest.raises(everyway.CheckFailed, match="the rules reject"):
        list(everyway.solutions(puzzle))
