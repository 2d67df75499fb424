"""Tests of the bound on the number of moves that a solver needs to search a game."""

import pytest

import everyway
from everyway import Custom

from helpers.backends import BACKENDS, SOLVER_BACKENDS, counts
from helpers.sample_games import counter, lamps


@pytest.fixture
def no_glance(monkeypatch):
    """As if the states were too many for a short search."""
    monkeypatch.setattr("everyway.games.horizon._FEW_STATES", 2)


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_an_unknown_horizon_is_never_taken_to_suffice(backend, no_glance):
    game = counter(30)
    game.goal({"n": 3})
    result = everyway.count(Custom(game), backend=backend)
    assert (result.complete, result.stop, result.all) == (False, "horizon", 1)
    assert "most_moves" in str(result) and result.to_dict()["horizon"] < 30
    for question in (everyway.sample, everyway.hint):
        with pytest.raises(everyway.ResourceError, match="most_moves"):
            question(Custom(game), backend=backend)
    game.most_moves = 30
    assert counts(everyway.count(Custom(game), backend=backend)) == (2, 2, 2)


def test_a_solver_gives_up_on_plays_that_never_end(no_glance, run, write):
    source = """
from everyway import Game
def puzzle():
    game = Game({"a": 0, "b": 0}, find="shortest")
    for n in range(4):
        game.move("turn", {"a": n, "b": n}, {"a": (n + 1) % 4, "b": (n + 1) % 4})
    game.goal({"a": 1, "b": 2})
    return game
"""
    ran = run("count", write(source, "ring.py"), "--backend", "clasp")
    assert ran.code == 3 and "0+" in ran.out and "most_moves" in ran.out
    ran = run("count", "ring.py")
    assert ran.code == 0 and "No solution: a search of all the states" in ran.out
    run("certify", "ring.py", "-o", "proof").refused("most_moves")


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_bound_that_cuts_every_play_is_named(backend):
    for find in ("shortest", "finals"):
        result = everyway.count(Custom(lamps(4, find, most_moves=3)), backend=backend)
        assert counts(result) == (0, 0, 0) and result.optimum is None
        assert "most_moves" in result.reason


def test_moves_that_use_something_up_bound_a_play(no_glance):
    assert counts(everyway.count(Custom(lamps(40, "finals", off=False)), backend="sat")) == (
        1,
        1,
        1,
    )
