"""Tests of declaring a game, and of the mistakes that a declaration can contain."""

import pytest

import everyway
from everyway import Custom, Game, InputError, Symmetry
from everyway.support import limits

from helpers.backends import BACKENDS, counts
from helpers.sample_games import EXPLORERS, counter


def test_a_symmetry_may_be_declared_in_other_pieces():
    game = Game({"a": 0, "b": 0}, find="shortest")
    game.move("a1", {"a": 0}, {"a": 1})
    game.move("b1", {"b": 0}, {"b": 1})
    game.move("a2", {"a": {0, 1}}, {"a": 2})
    for value in (0, 1):
        game.move("b2", {"b": value}, {"b": 2})
    game.goal({"a": 2, "b": 2})
    swap = Symmetry(lambda fact: ("b" if fact[0] == "a" else "a", fact[1]))
    for backend in BACKENDS:
        assert counts(everyway.count(Custom(game, symmetries=[swap]), backend=backend)) == (2, 1, 1)


def test_one_label_may_rely_on_what_is_never_reached():
    """There is one empty cell, though no need says so."""
    game = Game({0: "x", 1: "x", 2: "."}, find="shortest")
    for cell in (0, 1):
        game.move("right", {cell + 1: "."}, {cell: ".", cell + 1: "x"})
    game.goal({0: "."})
    for backend in BACKENDS:
        assert [s.moves for s in everyway.solutions(Custom(game), backend=backend)] == [
            ("right",) * 2
        ]


HEAD = 'from everyway import *\ndef puzzle():\n    game = Game({"a": 0, "b": 0}, find="shortest")\n'
BOTH = 'game.move("a", {"a": 0}, {"a": 1}); game.move("b", {"b": 0}, {"b": 1})'
SWAP = 'return Custom(game, symmetries=[Symmetry(lambda f: ("b" if f[0] == "a" else "a", f[1]))])'


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (['game.move("x", {"c": 0}, {})'], ["line 4", "'x'", "unknown place 'c'"]),
        (['game.move("x", {}, {(1, 2): 0})'], ["line 4", "unknown place (1, 2)"]),
        (['game.goal({"A": 0})'], ["line 4", "the goal", "did you mean 'a'"]),
        (['game.move("x", {"a": [0, 1]}, {})'], ["line 4", "not hashable", "set"]),
        (['game.move("x", {}, {"a": {0, 1}})'], ["line 4", "frozenset"]),
        (['game.move("x", "a", {})'], ["line 4", "`needs` is a dict"]),
        (['Game({"a": 0}, find="short")'], ["line 4", "did you mean 'shortest'"]),
        (['Game({"a": 0}, most_moves=-1)'], ["line 4", "most_moves"]),
        ([BOTH, "return game"], ["no goal"]),
        ([BOTH, "game.goal({})", "return Custom(game, moves=list)"], ["line 6", "`moves`"]),
        (
            [
                'game.move("x", {"a": 0}, {"a": 1})',
                'game.move("x", {"b": 0}, {"b": 1})',
                'game.goal({"a": 1})',
                "return game",
            ],
            ["lines 4 and 5", "'x'", "legal together"],
        ),
        ([BOTH, 'game.goal({"a": 1})', SWAP], ["line 6", "symmetry 1", "the goal"]),
        (
            [BOTH, 'game.move("c", {"a": 1}, {"a": 0})', "game.goal({})", SWAP],
            ["line 7", "symmetry 1", "the moves"],
        ),
        (
            [
                BOTH,
                "game.goal({})",
                "return Custom(game, symmetries=[Symmetry(lambda f: (f[0], 1 - f[1]))])",
            ],
            ["symmetry 1", "the start"],
        ),
        (
            [BOTH, "game.goal({})", "return Custom(game, symmetries=[Symmetry(lambda f: f[0])])"],
            ["symmetry 1", "no place with a value"],
        ),
    ],
)
def test_bad_games(lines, words, run, write):
    path = write(HEAD + "".join(f"    {line}\n" for line in lines), "bad.py")
    run("count", path).refused("bad.py", *words)


@pytest.mark.parametrize("backend", EXPLORERS)
def test_labels_that_clash_only_far_from_the_start(backend):
    game = counter(1000, find="shortest")
    game.move("down", {"n": 900}, {"n": 0})
    with pytest.raises(InputError, match=r"'down' are legal together"):
        everyway.count(Custom(game), backend=backend)


@pytest.mark.parametrize("value", [lambda n: n + 1, abs, (n for n in (0, 1))])
def test_a_function_is_no_value(value):
    for needs, sets in (({}, {"n": value}), ({"n": value}, {}), ({"n": {0, value}}, {})):
        with pytest.raises(InputError, match="move 'up': the value of 'n' is a function"):
            counter(2).move("up", needs, sets)


def test_a_hint_takes_a_move_as_it_prints_it():
    game = Game({"side": "near"}, find="shortest", most_moves=1)
    game.move(("cross", frozenset("BAC")), {}, {"side": "far"})
    game.move("rest", {}, {})
    game.goal({"side": "far"})
    assert "cross {A,B,C}: 1 way" in str(everyway.hint(game))
    assert everyway.hint(game, ["cross {A,B,C}"]).remaining == 0
    assert "most_moves" in str(everyway.hint(game, ["rest"]))
    with pytest.raises(InputError, match="did you mean 'rest'"):
        everyway.hint(game, ["Rest"])


def door():
    game = Game({"door": "shut", "n": 0})
    game.move("open", {"door": "shut"}, {"door": "open", "n": 1})
    game.goal({"door": "open"})
    return game


@pytest.mark.parametrize(
    "needs, advice",
    [
        ({"n": "0"}, "did you mean 0"),
        ({"door": "Open"}, "did you mean 'open'"),
        ({"door": {"shut", "opened"}}, "did you mean 'open'"),
        ({"door": "closed"}, "its values are"),
        ({"door": True}, "its values are"),
        ({"n": (0, 1)}, "written as a set"),
        ({"n": frozenset({1, 2})}, "written as a set"),
    ],
)
def test_a_need_or_a_goal_that_is_plainly_a_slip(needs, advice):
    with_move, with_goal = door(), door()
    for label in "ab":
        with_move.move(label, needs, {})
    with_goal.goal(needs)
    for game in (with_move, with_goal):
        with pytest.raises(InputError, match=rf"line \d+: the .* which it never is; .*{advice}"):
            everyway.count(game)


def test_moves_from_a_loop_may_never_apply_and_a_goal_may_be_out_of_reach():
    game = door()
    for state in ("shut", "shout", "Open", "locked"):
        game.move(f"knock when {state}", {"door": state}, {})
    for n in range(5, 8):
        game.move(f"reset {n}", {"n": n}, {"n": 0})
    assert everyway.count(game).all == 1
    for start, goal in ((0, 7), ("peg", "hole")):
        game = Game({"n": start})
        game.goal({"n": goal})
        assert f"'n' is never {goal!r}" in everyway.count(game).reason


def test_a_place_that_has_a_number_both_as_a_number_and_as_text():
    game = Game(dict(enumerate("10")))
    for place in range(2):
        game.move(place, {place: 1}, {place: 0, 1 - place: 1})
    game.goal({1: 1})
    with pytest.raises(InputError, match=r"both the number . and the text"):
        everyway.count(game)


def test_a_game_past_a_limit_is_refused_as_it_is_declared(monkeypatch):
    monkeypatch.setattr(limits, "VARIABLES", 10)
    game = Game({"n": 0})
    for n in range(1, 10):
        game.move(n, {}, {"n": n})
    with pytest.raises(InputError, match="move 10: too many values of all places"):
        game.move(10, {}, {"n": 10})
