"""Tests of the answers for games, mostly against a plain breadth-first search."""

import math
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import assume, given

import everyway
from everyway import Custom, InputError

from helpers.backends import BACKENDS, counts
from helpers.effort import tries
from helpers.random_games import games
from helpers.sample_games import EXPLORERS, deepening_at_once, every_order, lamps


def state_of(facts):
    return tuple(value for _, value in sorted(facts))


@given(games())
def test_random_games_on_every_back_end(drawn):
    plain, puzzle = drawn.plain(), drawn.puzzle()
    expected, plays = plain.counts(drawn.find), [moves for moves, _ in plain.shortest()]
    assume(expected[0] < 300)
    optimum = len(plays[0]) if plays and drawn.find == "shortest" else None
    for backend in BACKENDS:
        found = list(search := everyway.solutions(puzzle, backend=backend, symmetry="none"))
        assert (counts(search.result), search.result.optimum) == (expected, optimum), backend
        if drawn.find == "shortest":
            assert Counter(solution.moves for solution in found) == Counter(plays), backend
        else:
            assert {state_of(solution.facts) for solution in found} == plain.finals(), backend
            assert all(len(s.moves) <= (drawn.most_moves or math.inf) for s in found)
    for backend in EXPLORERS:
        for pruning in (True, False):
            assert counts(everyway.count(puzzle, backend=backend, pruning=pruning)) == expected
    with deepening_at_once():
        assert counts(everyway.count(puzzle, backend="native")) == expected
    assert everyway.compare(puzzle, backends=["native", "dfs", "sat"]).agree


@given(games())
def test_distances_and_orders_of_random_games(drawn):
    plain, puzzle = drawn.plain(), drawn.puzzle()
    distances = plain.distances()
    tally = Counter(distances.values())
    dead, farthest = tally.pop(None, 0), max(tally, default=-1)
    # With a circle on the way to a goal, longer plays keep adding orders.
    orders = {plain.orders(drawn.most_moves) if drawn.most_moves is not None else None}
    orders = orders - {None} or {plain.orders(n * len(distances)) for n in (1, 3)}
    orders = {len(plain.shortest())} if drawn.find == "shortest" else orders
    for backend in EXPLORERS:
        found = everyway.hardest(puzzle, 100, backend=backend)
        assert (found.counts, found.dead) == (tuple(tally[n] for n in sorted(tally)), dead)
        states = {state_of(start.items()) for start in found.farthest}
        assert states == {state for state, own in distances.items() if own == farthest}
        if len(orders) > 1:
            with pytest.raises(InputError, match="most_moves"):
                everyway.move_orders(puzzle, backend=backend).count()
        else:
            own = everyway.move_orders(puzzle, backend=backend)
            assert {own.count()} == orders
            assert max(orders) > 500 or {len({solution.moves for solution in own})} == orders


@tries(50)
@given(games())
def test_hints_at_the_start_and_after_a_move(drawn):
    puzzle, bound = drawn.puzzle(), drawn.most_moves
    firsts = drawn.plain().successors(drawn.start)[:1] if bound != 0 else []
    for played, after in [([], drawn.start), *(([move], after) for move, after in firsts)]:
        rest = drawn._replace(start=after, most_moves=bound and bound - len(played)).plain()
        plays = [moves for moves, _ in rest.shortest()]
        ways = len(plays if drawn.find == "shortest" else rest.finals())
        for options in ({}, {"pruning": False}, {"backend": "dfs"}, {"backend": "sat"}):
            hint = everyway.hint(puzzle, played, **options)
            assert (hint.ways, hint.remaining) == (ways, len(plays[0]) if plays else None)
            assert dict(hint.best) == Counter(moves[0] for moves in plays if moves)
            assert all(moves[: len(hint.forced)] == hint.forced for moves in plays)


@tries(25)
@given(drawn=games())
def test_exports_have_the_solutions(drawn, tmp_path_factory):
    expected = drawn.plain().counts(drawn.find)[0]
    assume(expected < 300)
    path = tmp_path_factory.mktemp("export") / "game.cnf"
    path.write_text(everyway.export(drawn.puzzle()))
    assert everyway.count(path, backend="sat").all == expected


def test_samples_are_uniform():
    for backend in ("native", "dfs", "sat"):
        puzzle = Custom(lamps(3), symmetries=every_order(3))
        drawn = Counter(s.moves for s in everyway.sample(puzzle, 1200, backend=backend))
        assert set(drawn) == set(permutations([("on", n) for n in range(3)]))
        assert all(150 < times < 250 for times in drawn.values())
