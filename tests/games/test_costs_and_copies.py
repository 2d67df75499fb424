"""Tests of moves that copy values and have costs, mostly against a plain Dijkstra search."""

import json
import shutil
from collections import Counter
from contextlib import nullcontext
from random import Random

import pytest
from hypothesis import assume, given

import everyway
from everyway import Game, InputError
from everyway.games.states.compiled import Packed

from helpers.backends import BACKENDS, SOLVER_BACKENDS, counts
from helpers.effort import tries
from helpers.paths import ROOT
from helpers.random_games import priced_games
from helpers.sample_games import EXPLORERS, deepening_at_once, pancakes


@given(priced_games())
def test_random_games_on_every_back_end(drawn):
    (optimum, plays), puzzle = drawn.cheapest(), drawn.puzzle()
    assume(len(plays) < 200)
    seen = set()
    for backend in BACKENDS:
        search = everyway.solutions(puzzle, backend=backend, symmetry="none")
        assert Counter(solution.moves for solution in search) == Counter(plays), backend
        assert (search.result.complete, search.result.optimum) == (True, optimum), backend
        seen.add(counts(search.result))
        finals = everyway.count(drawn.puzzle("finals"), backend=backend)
        assert finals.all == len(drawn.plain().finals()), backend
    with deepening_at_once():
        seen.add(counts(everyway.count(puzzle, backend="native")))
    assert len(seen) == 1


@given(priced_games())
def test_distances_hints_and_samples_of_random_games(drawn):
    (optimum, plays), puzzle = drawn.cheapest(), drawn.puzzle()
    states = [state for layer in drawn.plain().layers(None) for state in layer]
    tally = Counter(drawn._replace(start=s, most_moves=None).cheapest()[0] for s in states)
    dead = tally.pop(None, 0)
    for backend in EXPLORERS:
        for manner in (nullcontext, deepening_at_once):  # The second undoes moves where it can.
            with manner():
                found = everyway.hardest(puzzle, backend=backend)
            assert (dict(found.table().rows), found.dead) == (tally, dead)
        hint = everyway.hint(puzzle, backend=backend)
        assert (hint.ways, hint.remaining) == (len(plays), optimum)
        assert dict(hint.best) == Counter(play[0] for play in plays if play)
        if plays:
            assert {s.moves for s in everyway.sample(puzzle, 5, backend=backend)} <= set(plays)


@tries(15)
@given(drawn=priced_games())
def test_exports_have_the_cheapest_plays(drawn, tmp_path_factory):
    assume((expected := len(drawn.cheapest()[1])) < 200)
    path = tmp_path_factory.mktemp("export") / "game.cnf"
    path.write_text(everyway.export(drawn.puzzle()))
    assert everyway.count(path, backend="sat").all == expected


def detour(step_cost, most_moves=None):
    """One dear move reaches the goal, and so do six cheap ones."""
    game = Game({"n": 0}, find="shortest", most_moves=most_moves)
    game.move("leap", {"n": 0}, {"n": 6}, cost=7)
    for n in range(6):
        game.move("step", {"n": n}, {"n": n + 1}, cost=step_cost)
        game.move("back", {"n": n + 1}, {"n": n})
    game.goal({"n": 6})
    return game


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_a_solver_is_complete_only_if_no_longer_play_could_be_as_cheap(backend, monkeypatch):
    monkeypatch.setattr("everyway.games.horizon._FEW_STATES", 0)
    assert everyway.count(detour(1), backend=backend).optimum == 6
    free = everyway.count(detour(0), backend=backend)
    assert (free.stop, free.optimum, free.best) == ("horizon", None, 7)
    assert everyway.count(detour(0, 6), backend=backend).optimum == 0
    assert everyway.count(detour(0, 5), backend=backend).optimum == 7


def test_a_certificate_proves_the_cost_and_the_free_moves(run, write, tmp_path):
    source = "from everyway import Game\ndef puzzle(most=None):\n"
    source += "    game = Game({0: 0, 1: 1, 2: 2}, find='shortest', most_moves=most)\n"
    source += "    game.move('a', copies={0: 1, 1: 0}, cost=0)\n"
    source += "    game.move('b', copies={1: 2, 2: 1}, cost=3)\n"
    source += "    game.goal({0: 2, 1: 1})\n    return game\n"
    run("certify", write(source, "swaps.py"), "-o", "proof").refused("most_moves")
    assert run("certify", "swaps.py", "--set", "most=5", "-o", "proof").code == 0
    assert run("check", "proof", "--model", "swaps.py").code == 0
    manifest = json.loads((path := tmp_path / "proof/manifest.json").read_text("utf-8"))
    assert (manifest["optimum"], manifest["free_moves"]) == (3, 2)
    for change in ({"optimum": 6}, {"optimum": 2}, {"free_moves": 1}, {"free_moves": 3}):
        path.write_text(json.dumps(manifest | change))
        run("check", "proof", "--model", "swaps.py").refused(code=1)


@pytest.mark.parametrize("cost", [lambda size: 1, lambda size: size, lambda size: size % 3])
def test_lower_bounds_and_threads_lose_no_play(cost):
    for seed in range(4):
        game = pancakes(Random(seed).sample(range(9), 9), cost)
        results = [
            everyway.count(game, backend="native", pruning=pruning, jobs=jobs)
            for pruning, jobs in ((False, 1), (False, 3), (True, 1), (True, 2))
        ]
        assert len({(result.all, result.optimum) for result in results}) == 1


def test_published_distances():
    assert everyway.hardest(pancakes(range(9))).counts[10:] == (5804,)  # OEIS A067607
    cube = everyway.hardest("pocket-cube")
    assert (cube.states, cube.counts[11:]) == (3_674_160, (2644,))  # OEIS A079761


@pytest.mark.parametrize("name", ["fifteen-puzzle", "pocket-cube", "bridge"])
def test_a_checkpoint_resumes_after_any_layer(name, tmp_path, monkeypatch):
    path, grow, stops = tmp_path / "run.db", Packed.grow, iter([3, 40, 150])
    expected = everyway.load(name).expect

    def grow_or_stop(graph):
        left[0] -= 1
        if not left[0]:
            raise MemoryError
        return grow(graph)

    monkeypatch.setattr(Packed, "grow", grow_or_stop)
    for stop in stops:
        left = [stop]
        result = everyway.count(name, backend="native", checkpoint=path)
        assert stop > 3 or not result.complete
    left = [-1]
    assert everyway.count(name, checkpoint=path).all == expected["all"]
    left = [2]  # The file now has every layer.
    result = everyway.count(name, backend="native", checkpoint=path)
    assert (result.all, result.optimum) == (expected["all"], expected["optimum"])
    with pytest.raises(InputError, match="another puzzle"):
        everyway.count("klotski", checkpoint=path)


def test_a_stored_checkpoint_resumes(tmp_path):
    path = shutil.copy(ROOT / "tests/stored/3/pancakes-states.db", tmp_path)
    game = pancakes(range(5))
    game.find = "finals"
    game.goal({0: 4})
    assert len({s.facts for s in everyway.solutions(game, checkpoint=path)}) == 25


def test_a_listing_of_finals_resumes_the_checkpoint_of_a_count(tmp_path):
    game, path = pancakes(range(5)), tmp_path / "run.db"
    game.find = "finals"
    game.goal({0: 4})
    assert everyway.count(game, checkpoint=path).all == 25
    assert len({s.facts for s in everyway.solutions(game, checkpoint=path)}) == 25


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        *(({"cost": cost}, "whole number") for cost in (-1, 1.5, "2", True, float("nan"), 10**30)),
        ({"sets": {"a": 1}, "copies": {"a": "b"}}, "'a' is both set and copied to"),
        ({"copies": {"a": "c"}}, "copies: unknown place 'c'"),
        ({"copies": {"c": "a"}}, "copies: unknown place 'c'"),
        ({"copies": {"a": ["b"]}}, "copies: unknown place"),
        ({"copies": ["a", "b"]}, "`copies` is a dict"),
    ],
)
def test_bad_moves(keys, words):
    with pytest.raises(InputError, match=f"the move 'm': .*{words}"):
        Game({"a": 0, "b": 1}).move("m", **keys)


def test_outside_move_puzzles(outside):
    for path in sorted(outside("moves").glob("*.[pt]*")):
        if (puzzle := everyway.load(path)).expect.get("all"):
            result = everyway.count(puzzle)
            assert {name: getattr(result, name) for name in puzzle.expect} == puzzle.expect, path
