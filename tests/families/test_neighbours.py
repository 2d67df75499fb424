"""Tests of the Neighbours family against published results and brute force."""

import pytest
from hypothesis import assume, given

import everyway
from everyway.families.neighbours.spec import Drop

from helpers import brute_force as brute
from helpers.backends import SOLVER_BACKENDS, counts
from helpers.random_puzzles import marble_games, neighbours_puzzle
from helpers.sample_puzzles import COLOURS, PUBLISHED

FINAL = "white yellow red blue/blue black white yellow/red yellow red blue/black white black white"
SETTINGS = [("dfs", None), *((b, e) for b in SOLVER_BACKENDS for e in ("rounds", "steps"))]


@pytest.mark.parametrize("backend, encoding", SETTINGS)
def test_the_one_final_colouring(backend, encoding):
    search = everyway.solutions("neighbours", backend=backend, encoding=encoding)
    (solution,) = search
    assert solution.to_dict()["final"] == [row.split() for row in FINAL.split("/")]
    assert counts(search.result) == (1, 1, 1)


def test_states_and_move_orders():
    result = everyway.count("neighbours", backend="dfs")
    assert (result.states, result.orders) == (5563, 14925)


def test_the_rules_accept_the_published_order_and_not_its_reverse():
    rules = everyway.load("neighbours").rules
    moves = [Drop(int(row), int(column), COLOURS[k]) for row, column, k in PUBLISHED.split()]
    assert set(rules.replay(moves)) == set(moves)
    with pytest.raises(everyway.IllegalMove, match=r"move 1 .*rule 2"):
        rules.replay(moves[::-1])


def test_without_time_there_would_be_3234_colourings():
    timed, timeless = everyway.load("neighbours").model(), everyway.Model()
    for variable in timed.shown:
        timeless.variable(timed.labels[variable])
    for literals, low, high in timed.constraints:
        if max(map(abs, literals)) <= timeless.variables:
            timeless.add_constraint(low, high, literals)
    assert everyway.count(everyway.Custom(timeless)).all == 3234


@given(marble_games())
def test_every_back_end_and_encoding_agrees_with_brute_force(game):
    finals, puzzle = brute.neighbours(*game), neighbours_puzzle(*game)
    assume(len(finals) <= 500)  # or the slowest encoding takes a minute
    expected = brute.three_counts(finals, brute.neighbours_symmetries(game[0]))
    for backend, encoding in [*SETTINGS, ("auto", None)]:
        search = everyway.solutions(puzzle, backend=backend, encoding=encoding, symmetry="none")
        found = [frozenset(solution.moves) for solution in search]
        assert set(found) == set(finals) and len(found) == len(finals)
        assert counts(search.result) == expected
    orders = sum(finals.values())
    assert everyway.count(puzzle, backend="dfs").orders == orders
    assert everyway.move_orders(puzzle).count() == orders


def test_no_legal_first_move_is_a_reason():
    result = everyway.count(everyway.neighbours("RB/BR", {"R": 2, "B": 2}))
    assert result.all == 0 and "no legal first move" in result.reason
