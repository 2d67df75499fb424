"""Tests of tiles, doors and Rush Hour strings, and of the hardest of all starts."""

from collections import Counter
from itertools import permutations, product

import pytest
from hypothesis import given

import everyway
from everyway import InputError, sliding

from helpers.backends import BACKENDS, counts
from helpers.effort import tries
from helpers.random_games import Plain, boards
from helpers.sample_games import EXPLORERS

RUSH = "oxBCCoooBooDAABoEDFGGoExFooHHooxoooo"


@pytest.mark.parametrize(
    ("start", "goal", "door"),
    [
        ("TOP/OT.", "POT/TO.", None),
        ("ABA/B.B", ".../ABA", None),
        ("AAB/C..", ".../..A", 4),
        ("A.A/B.B", "B.B/A.A", 1),
    ],
)
def test_tiles_and_a_door_against_a_plain_search(start, goal, door):
    def successors(state):
        for a, b in permutations(range(6), 2):
            is_step = abs(a // 3 - b // 3) + abs(a % 3 - b % 3) == 1
            if is_step and state[a] != "." == state[b] and (b != door or state[a] == "A"):
                yield (a, b), tuple(state[{a: b, b: a}.get(n, n)] for n in range(6))

    wanted = goal.replace("/", "")
    is_goal = lambda state: all(w in (".", s) for w, s in zip(wanted, state, strict=True))  # noqa: E731
    # Marks that the goal lacks are copies of each other.
    first = tuple(mark if mark in f"{goal}." else "?" for mark in start.replace("/", ""))
    plays = Plain(first, successors, is_goal, []).shortest()
    doors = {} if door is None else {"A": [divmod(door, 3)]}
    puzzle = sliding(start, goal, metric="step", tiles=True, doors=doors)
    results = [everyway.solutions(puzzle, backend=backend).finish() for backend in BACKENDS]
    assert {(r.all, r.optimum) for r in results} == {(len(plays), len(plays[0][0]))}
    assert len(set(map(counts, results))) == 1


def test_the_new_keys_are_written_as_they_are_read(write):
    for puzzle in (
        sliding("AAB/C..", ".../..A", tiles=True, doors={"A": ".../.#."}),
        sliding(rush_hour=RUSH),
    ):
        assert everyway.load(write(everyway.export(puzzle, "toml"))).spec == puzzle.spec


def test_a_rush_hour_string():
    result = everyway.count(sliding(rush_hour=RUSH))
    assert (result.all, result.optimum) == (12, 7)


def test_like_marks_that_touch_are_named_as_a_cause():
    assert "tiles = true" in everyway.count(sliding("MOO/DY./SET", "OOD/MY./SET")).reason


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"doors": {"Z": [[1, 1]]}}, "doors: unknown piece 'Z'"),
        ({"doors": {"A": [[2, 1]]}}, "doors: A: .* off the board"),
        ({"doors": {"A": [1, 1]}}, "doors: A: a cell is a row and a column"),
        ({"doors": {"A": [[0, 1]]}}, "doors: row 1, column 2: 'B' starts on a door"),
        ({"goal": "AA./...", "tiles": True}, "goal: .* 2 tiles 'A', and the start has 1"),
        ({"rush_hour": RUSH}, "start: `rush_hour` replaces this key"),
        ({"start": None, "goal": None, "rush_hour": RUSH[1:]}, "rush_hour: it has 35 characters"),
        ({"start": None, "goal": None, "rush_hour": "Z" + RUSH[1:]}, "row 1, column 1: the car"),
    ],
)
def test_bad_keys(keys, words):
    with pytest.raises(InputError, match=words):
        sliding(**{"start": "AB./...", "goal": ".../..A"} | keys)


@tries(25)
@given(boards())
def test_all_starts_of_random_boards(board):
    free = set(product(*map(range, board.size))) - board.walls
    states = {frozenset()}
    for name, cells in board.start.items():
        shifts = product(range(-3, 4), repeat=2)
        spots = [frozenset((r + y, c + x) for r, c in cells) for y, x in shifts]
        states = {
            state | {(name if name in board.goal else "", spot)}
            for state in states
            for spot in spots
            if spot <= free.difference(*(own for _, own in state))
        }
    plain = board.plain()
    layer, seen, tally = set(filter(plain.is_goal, states)), set(), Counter()
    while layer:
        seen |= layer
        tally[len(tally)] = len(layer)
        layer = {after for state in layer for _, after in plain.successors(state)} - seen
    for backend in EXPLORERS:
        found = everyway.hardest(board.puzzle(), all_starts=True, backend=backend)
        assert (dict(enumerate(found.counts)), found.states) == (tally, len(states))


def test_the_hardest_start_is_written_as_a_puzzle(run, write):
    path = write(
        'family = "sliding"\nstart = "ACDE/BBFE/BBFI/GHHI/JJ.."\ngoal = "..../..../..../.BB./.BB."'
    )
    assert run("hardest", path, "--all-starts", "--jobs", 2, "-o", "worst.toml").code == 0
    assert everyway.count("worst.toml").optimum == 138
    run("hardest", "bridge", "--all-starts").refused("bridge", "sliding")
