"""Games against a plain breadth-first search, on every back end; and what they refuse."""

import math
from collections import Counter
from itertools import pairwise, permutations

import pytest
from hypothesis import assume, given
from plain_games import games
from support import BACKENDS, SOLVER_BACKENDS, counts, tries

import everyway
from everyway import Custom, Game, InputError, Symmetry
from everyway.backends import native
from everyway.games import playing
from everyway.games.states.compiled import Packed
from everyway.games.states.layers import Layers
from everyway.support import limits

EXPLORERS = ["native", "dfs"]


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


def lamps(n, find="shortest", most_moves=None, off=True):
    game = Game(dict.fromkeys(range(n), 0), find=find, most_moves=most_moves)
    for lamp in range(n):
        game.move(("on", lamp), {lamp: 0}, {lamp: 1})
        if off:
            game.move(("off", lamp), {lamp: 1}, {lamp: 0})
    game.goal(dict.fromkeys(range(n), 1))
    return game


def counter(top, ways=1, **keys):
    game = Game({"n": 0}, **keys)
    for n in range(top):
        for way in range(ways):
            game.move(way, {"n": n}, {"n": n + 1})
        game.move("down", {"n": n + 1}, {"n": n})
    game.goal({"n": top})
    return game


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


def every_order(n):
    return [
        Symmetry(lambda fact: ((fact[0] + 1) % n, fact[1])),
        Symmetry(lambda fact: ({0: 1, 1: 0}.get(fact[0], fact[0]), fact[1])),
    ]


def test_a_large_group_and_one_past_the_limit():
    assert counts(everyway.count(Custom(lamps(6), symmetries=every_order(6)))) == (720, 1, 1)
    for backend in ("native", "dfs", "clasp"):
        notes, puzzle = [], Custom(lamps(9, "finals"), symmetries=every_order(9))
        result = everyway.count(puzzle, backend=backend, on_note=notes.append)
        assert counts(result) == (1, None, None) and "only `all`" in notes[0]


def test_samples_are_uniform():
    for backend in ("native", "dfs", "sat"):
        puzzle = Custom(lamps(3), symmetries=every_order(3))
        drawn = Counter(s.moves for s in everyway.sample(puzzle, 1200, backend=backend))
        assert set(drawn) == set(permutations([("on", n) for n in range(3)]))
        assert all(150 < times < 250 for times in drawn.values())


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


# Horizons


@pytest.fixture
def no_glance(monkeypatch):
    """As if the states were too many for a short search."""
    for kind in (Packed, Layers):
        monkeypatch.setattr(kind, "few_states", 2)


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


@pytest.mark.parametrize("backend", EXPLORERS)
@pytest.mark.parametrize("limit", [["--memory", 3], ["--time-limit", 0.5]])
def test_too_many_states(backend, limit, run):
    ran = run("count", "english-solitaire", "--backend", backend, *limit, "--format", "json")
    assert ran.code == 3 and not ran.json["complete"] and "optimum" not in ran.json
    assert 0 < ran.json["at_least"] < 31 and ran.json["states"] > 0
    run("hardest", "english-solitaire", "--backend", backend, *limit).refused("limit", code=3)


def test_auto_turns_to_a_solver_if_the_states_are_too_many(monkeypatch):
    monkeypatch.setattr(playing, "_FIRST_TRY", 600)  # so that it is memory that runs out
    search = everyway.solutions(Custom(lamps(40, "finals", off=False)), memory=2)
    assert [len(solution.moves) for solution in search] == [40]
    assert (counts(search.result), search.result.backend) == ((1, 1, 1), "clasp")


def test_auto_falls_back_without_a_compiler(monkeypatch):
    monkeypatch.setattr(native, "is_built", lambda: False)
    notes = []
    result = everyway.count("river-crossing", on_note=notes.append, jobs=2)
    assert (result.backend, result.all) == ("dfs", 4) and "compiler" in notes[0]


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


# Bad input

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


def test_auto_resumes_the_checkpoint_that_a_solver_began(tmp_path):
    path = tmp_path / "run.db"
    assert (
        len([*everyway.solutions("river-crossing", backend="cpsat", checkpoint=path, limit=1)]) == 1
    )
    result = everyway.solutions("river-crossing", checkpoint=path).finish()
    assert (result.backend, result.all, result.complete) == ("cpsat", 4, True)


def test_a_game_past_a_limit_is_refused_as_it_is_declared(monkeypatch):
    monkeypatch.setattr(limits, "VARIABLES", 10)
    game = Game({"n": 0})
    for n in range(1, 10):
        game.move(n, {}, {"n": n})
    with pytest.raises(InputError, match="move 10: too many values of all places"):
        game.move(10, {}, {"n": 10})
