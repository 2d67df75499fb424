"""Tests of finding a model's symmetries, for `distinct` and to save work."""

import random
from itertools import combinations, product
from math import factorial

import pytest
from hypothesis import given

import everyway
from everyway import Custom, Game, InputError, Model
from everyway.backends import auto
from everyway.backends.native.domains.engine import DomainEngine
from everyway.families.custom import found as finding
from everyway.symmetry.large import group_of

from helpers.backends import MODEL_BACKENDS, counts
from helpers.planted import Planted, classes_of, is_kept
from helpers.random_arithmetic import RandomArithmetic, make_integers_wide
from helpers.random_puzzles import randoms


def queens(n=8):
    model = Model()
    columns = [model.integer(row, 1, n) for row in range(n)]
    for slope in (-1, 0, 1):
        model.all_different(column + slope * row for row, column in enumerate(columns))
    return model


@pytest.fixture
def eager(monkeypatch):
    """Every count looks for symmetries at once and uses them. It yields the orders that it used."""
    used = []
    monkeypatch.setattr(auto, "looking_seconds", lambda problem: 0)
    monkeypatch.setattr(auto, "LOOKING_MARGIN", 1e12)
    monkeypatch.setattr(auto, "should_restart", lambda *all: not used.append(all[2]))
    monkeypatch.setattr(auto.CountingAttempt, "go_on", lambda *_: None)
    monkeypatch.setattr(auto, "has_rival", lambda formulation: True)
    monkeypatch.setattr(DomainEngine, "best", lambda self: self)
    monkeypatch.setattr("everyway.search.looking.perf_counter", iter(range(10**9)).__next__)
    monkeypatch.setattr(auto, "SECONDS_FOR_A_CHILD", 1e12)
    return used


@pytest.mark.parametrize("backend", [*MODEL_BACKENDS, "auto"])
def test_the_symmetries_of_a_chessboard_are_found(backend):
    result = everyway.count(Custom(queens(), symmetries="auto"), backend=backend)
    assert (result.all, result.distinct, result.group_order) == (92, 12, 8)
    assert result.to_dict()["group_order"] == 8
    assert "12 distinct under 8 symmetries, 92 in all" in str(result)


@given(randoms)
def test_found_symmetries_are_true_ones(rng):
    made = Planted(random.Random(rng.random()), is_near_miss=rng.random() < 0.4)
    solutions, _ = made.solutions()
    puzzle = Custom(made.model, symmetries="auto")
    result = everyway.count(puzzle)
    assert result.all == len(solutions)
    assert is_kept(solutions, puzzle.symmetries())
    if result.distinct is not None:
        assert counts(result) == tuple(map(len, classes_of(solutions, puzzle.symmetries())))


def test_a_planted_group_is_found_whole():
    for seed in range(12):
        made = Planted(random.Random(seed), verbs=["between", "any_of", "implies"])
        puzzle = Custom(made.model, symmetries="auto")
        alone, both = (
            group_of([*puzzle.symmetries(), *planted], puzzle.shown())
            for planted in ([], [s._replace(mirror=False) for s in made.symmetries])
        )
        assert len(alone) == len(both), seed


@pytest.mark.parametrize("is_wide", [False, True])
def test_symmetries_that_only_save_work_change_no_count(is_wide, eager, monkeypatch):
    if is_wide:
        make_integers_wide(monkeypatch)
    for seed in range(120):
        rng = random.Random(seed)
        made = Planted(rng, is_near_miss=seed % 3 == 0) if seed % 4 else RandomArithmetic(rng)
        result = everyway.count(made.model, backend="native")
        assert counts(result) == (len(made.solutions()[0]),) * 3, seed
        assert result.group_order is None
    assert len(eager) > 40


def test_a_listing_and_a_checkpoint_use_no_undeclared_symmetry(eager, tmp_path):
    assert len({solution.facts for solution in everyway.solutions(queens())}) == 92
    assert counts(everyway.count(queens(), checkpoint=tmp_path / "run")) == (92, 92, 92)
    assert counts(everyway.count(queens(), pruning=False)) == (92, 92, 92)
    assert eager == []
    assert counts(everyway.count(queens(), jobs=2)) == (92, 92, 92)
    assert eager == [8]


def test_an_objective_and_wide_integers_are_kept():
    model = Model()
    x, y, z = (model.integer(name, 0, 2047) for name in "xyz")
    model.require(x + y + z <= 3)
    assert everyway.count(Custom(model, symmetries="auto")).group_order == 6
    model.maximise(x + y)
    result = everyway.count(Custom(model, symmetries="auto"))
    assert (result.all, result.distinct, result.group_order) == (4, 2, 2)


def test_if_the_group_is_not_found_in_time_distinct_is_unknown(monkeypatch):
    monkeypatch.setattr(finding, "_MOST_SECONDS", 0)
    notes = []
    result = everyway.count(Custom(queens(), symmetries="auto"), on_note=notes.append)
    assert (result.complete, result.all, result.distinct, result.group_order) == (
        True,
        92,
        None,
        None,
    )
    assert "too much time" in notes[0] and "? distinct" in str(result)
    stopped = everyway.count(Custom(queens(), symmetries="auto"), time_limit=0)
    assert (stopped.complete, stopped.distinct) == (False, None)


def test_a_short_time_limit_does_not_change_the_group_of_a_later_run(tmp_path):
    puzzle = Custom(queens(), symmetries="auto")
    for seconds in (0.01, 0.05, 0.15):
        everyway.count(puzzle, time_limit=seconds, checkpoint=tmp_path / "run")
    assert counts(everyway.count(puzzle, checkpoint=tmp_path / "run")) == (92, 12, 12)


def test_a_found_group_past_the_limit_gives_only_all():
    model = Model()
    model.at_most(1, [model.variable(n) for n in range(25)])
    assert counts(everyway.count(Custom(model, symmetries="auto"))) == (26, None, None)


def test_latin_squares_have_their_conjugates_too():
    """OEIS A002860 and A003090."""
    model, names = Model(), range(5)
    at = {triple: model.variable(triple) for triple in product(names, repeat=3)}
    for places, pair in product(combinations(range(3), 2), product(names, repeat=2)):
        model.exactly(1, [at[t] for t in at if tuple(t[n] for n in places) == pair])
    result = everyway.count(Custom(model, symmetries="auto"))
    assert (result.all, result.distinct) == (161280, 2)
    assert result.group_order == 6 * factorial(5) ** 3


def test_found_symmetries_work_in_other_commands(run, write):
    source = (
        "from everyway import *\ndef puzzle():\n m = Model()\n"
        " m.exactly(2, [m.variable(n) for n in range(4)])\n"
        " return Custom(m, symmetries='auto', expect={'all': 6, 'distinct': 1})"
    )
    path = write(source, "pairs.py")
    for command in ("verify", "compare", "sample", "enumerate", "clues", "placements", "hint"):
        assert run(command, path).code == 0, command
    assert run("certify", path, "-o", "proof").code == 0
    assert "1 distinct" in run("check", "proof", "--model", path).out


def test_only_a_model_takes_auto():
    with pytest.raises(InputError, match='a list or "auto"'):
        Custom(queens(), symmetries="all")
    game = Game({"a": 0})
    game.move("m", {"a": 0}, {"a": 1})
    game.goal({"a": 1})
    with pytest.raises(InputError, match="is for models"):
        Custom(game, symmetries="auto")
