"""Tests of the hints for a partly solved puzzle."""

import pytest
from hypothesis import assume, given

import everyway

from helpers import brute_force as brute
from helpers.random_puzzles import (
    marble_games,
    neighbours_puzzle,
    packing_puzzle,
    packings,
    randoms,
)


def assert_hint(puzzle, played, solutions, given=frozenset()):
    left = [solution for solution in solutions if solution.issuperset(played)]
    hint = everyway.hint(puzzle, map(str, played))
    forced = frozenset.intersection(*left) if left else frozenset()
    assert (hint.ways, set(hint.forced)) == (len(left), forced - set(played) - given)


@given(packings(), randoms)
def test_hints_for_packings(case, rng):
    assume(case[1])
    puzzle = packing_puzzle(case[0])
    moves = next(everyway.solutions(puzzle)).moves
    played = rng.sample(moves, rng.randint(0, len(moves)))
    assert_hint(puzzle, played, case[1], set(puzzle.spec.given()))


@given(marble_games(), randoms)
def test_hints_for_neighbours(game, rng):
    puzzle, played = neighbours_puzzle(*game), []
    while (legal := list(puzzle.rules.moves(puzzle.rules.play(played)))) and rng.random() < 0.6:
        played.append(rng.choice(legal))
    assert_hint(puzzle, played, brute.neighbours(*game))


@pytest.mark.parametrize(
    "words, rule",
    [
        (["neighbours", "0,0 blue"], "rule 1"),
        (["neighbours", "00W", "01W"], "rule 2"),
        (["neighbours", "00W", "00K"], "already filled"),
        (["tetromino", "O=##/##", "I=####"], "overlaps"),
        (["tetromino", "O=####"], "not the shape"),
        (["tetromino", "I=####", "I=....####", "I=./####"], "no I is left"),
        (["tetromino", "I 0,5 0,6 0,7 0,8"], "not lie on the board"),
    ],
)
def test_an_illegal_move_is_named_with_its_rule(words, rule, run):
    run("hint", *words).refused(f"move {len(words) - 1}", rule)


def test_hints_take_facts(run):
    squares = [
        set(s.facts)
        for s in everyway.solutions(everyway.load("magic-squares", {"n": 3}), symmetry="none")
    ]
    left = [square for square in squares if ((0, 0), 8) in square]
    for typed in ("0,0=8", "(0, 0) = 8", "0 0 8", ((0, 0), 8)):
        hint = everyway.hint(everyway.load("magic-squares", {"n": 3}), [typed])
        assert (hint.ways, {*hint.played, *hint.forced}) == (len(left), set.intersection(*left))
    assert run("hint", "sudoku", "0,0=1", "0,1=1", "--format", "json").json["ways"] == 0
    run("hint", "sudoku", "0,0=5").refused("move 1", "0,0=1")


def test_hints_and_clues_are_about_the_best_solutions():
    puzzle = everyway.load("dominating-queens", {"n": 3})
    assert [everyway.hint(puzzle, [cell]).ways for cell in ((1, 1), (0, 0))] == [1, 0]
    challenge = everyway.clues(everyway.load("dominating-queens", {"n": 5}))
    assert (everyway.count(challenge).all, everyway.count(challenge).optimum) == (1, 3)


@pytest.mark.parametrize(
    "name, played",
    [("tetromino", ["I 0,0 0,1 0,2 0,3"]), ("neighbours", ["0,0 white"]), ("klotski", ["I right"])],
)
def test_a_hint_shows_one_way_to_finish(name, played, run):
    hint = everyway.hint(name, played)
    assert hint.puzzle.rules.replay([*hint.played, *hint.finish])
    assert len(run("hint", name, *played, "--finish", "--format=json").json["finish"]) == len(
        hint.finish
    )
    assert "One way to finish:" in run("hint", name, *played, "--finish").out
    assert "finish" not in run("hint", name, *played, "--format=json").json
