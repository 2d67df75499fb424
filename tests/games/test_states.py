"""Tests of searching a game's states, and of what happens when there are too many."""

import math
from itertools import pairwise

import pytest

import everyway
from everyway import Custom, Game, Symmetry
from everyway.backends import auto

from helpers.backends import BACKENDS, counts
from helpers.sample_games import EXPLORERS, counter, every_order, lamps


@pytest.mark.parametrize("backend", EXPLORERS)
def test_counts_have_no_bound_and_a_place_may_have_many_values(backend):
    puzzle = Custom(counter(3000, ways=3, find="shortest"))
    result = everyway.count(puzzle, backend=backend)
    assert (result.all, result.optimum) == (3**3000, 3000)


def test_many_labels_with_one_effect():
    game = Game({"x": 0, "y": 0}, find="shortest")
    for n in range(40):
        game.move(n, {"x": 0, "y": n % 2} if n % 3 else {}, {"x": 1})
    game.move("y", {}, {"y": 1})
    game.goal({"x": 1, "y": 1})
    plays = {(n, "y") for n in range(40) if not (n % 3 and n % 2)}
    plays |= {("y", n) for n in range(40) if n % 2 or not n % 3}
    for backend in BACKENDS:
        assert {s.moves for s in everyway.solutions(game, backend=backend)} == plays


def test_a_place_of_many_values_that_is_set_with_no_need():
    game = Game({"dial": -1, "door": "shut"}, find="shortest")
    for n in range(300):
        game.move(n, {}, {"dial": n})
    game.move("open", {"dial": {7, 9}}, {"door": "open"})
    game.goal({"door": "open"})
    for backend in BACKENDS:
        found = {s.moves for s in everyway.solutions(game, backend=backend)}
        assert found == {(7, "open"), (9, "open")}


def test_states_of_many_words_with_a_mirror():
    """Two tokens walk from the ends of a row to its middle, in any order."""
    size = 2 * (half := 70) + 2
    game = Game({n: int(n in (0, size - 1)) for n in range(size)}, find="shortest")
    for a, b in [*pairwise(range(size)), *pairwise(range(size)[::-1])]:
        game.move((a, b), {a: 1, b: 0}, {a: 0, b: 1})
    game.goal({half: 1, half + 1: 1})
    mirror = Symmetry(lambda fact: (size - 1 - fact[0], fact[1]), mirror=True)
    plays = math.comb(2 * half, half)
    assert counts(everyway.count(Custom(game, symmetries=[mirror]))) == (plays, plays, plays // 2)


def test_a_large_group_and_one_past_the_limit():
    assert counts(everyway.count(Custom(lamps(6), symmetries=every_order(6)))) == (720, 1, 1)
    for backend in ("native", "dfs", "clasp"):
        notes, puzzle = [], Custom(lamps(9, "finals"), symmetries=every_order(9))
        result = everyway.count(puzzle, backend=backend, on_note=notes.append)
        assert counts(result) == (1, None, None) and "only `all`" in notes[0]


@pytest.mark.parametrize("backend", EXPLORERS)
@pytest.mark.parametrize("limit", [["--memory", 3], ["--time-limit", 0.5]])
def test_too_many_states(backend, limit, run):
    ran = run("count", "english-solitaire", "--backend", backend, *limit, "--format", "json")
    assert ran.code == 3 and not ran.json["complete"] and "optimum" not in ran.json
    assert 0 < ran.json["at_least"] < 31 and ran.json["states"] > 0
    run("hardest", "english-solitaire", "--backend", backend, *limit).refused("limit", code=3)


def test_auto_turns_to_a_solver_if_the_states_are_too_many(monkeypatch):
    monkeypatch.setattr(auto, "RIVAL_SECONDS", 600)  # so that it is memory that runs out
    # On a slow machine the solver runs long enough to be measured, and it too exceeds 2 MB.
    monkeypatch.setattr("everyway.support.memory.SolverMemory.is_exceeded", lambda self: False)
    search = everyway.solutions(Custom(lamps(40, "finals", off=False)), memory=2)
    assert [len(solution.moves) for solution in search] == [40]
    assert (counts(search.result), search.result.backend) == ((1, 1, 1), "clasp")


def test_dfs_copes_with_rules_that_return_to_a_state():
    class Ring(everyway.Rules):
        start = 0

        def moves(self, state):
            return [1, -1]

        def after(self, state, move):
            return (state + move) % 5

        def solved(self, state):
            return state in (2, 3)

        def facts(self, state):
            return [state]

    model = everyway.Model()
    model.exactly(1, [model.variable(2), model.variable(3)])
    puzzle = Custom(model, rules=Ring(), moves=lambda true: [1] * min(true), draw=lambda f: [f])
    result = everyway.count(puzzle, backend="dfs")
    assert (counts(result), result.orders) == ((2, 2, 2), None)


def test_auto_resumes_the_checkpoint_that_a_solver_began(tmp_path):
    path = tmp_path / "run.db"
    assert (
        len([*everyway.solutions("river-crossing", backend="cpsat", checkpoint=path, limit=1)]) == 1
    )
    result = everyway.solutions("river-crossing", checkpoint=path).finish()
    assert (result.backend, result.all, result.complete) == ("cpsat", 4, True)
