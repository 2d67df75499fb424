"""Tests of a model's constraints and objectives against plain Python, on every back end."""

import random
from itertools import combinations, permutations, product

import pytest
from hypothesis import given

import everyway
from everyway import Custom, Model

from helpers.backends import SOLVER_BACKENDS, counts
from helpers.random_models import VERBS, RandomModel, agrees
from helpers.random_puzzles import randoms


@pytest.mark.parametrize("verbs", [*([verb] for verb in VERBS), VERBS], ids="-".join)
def test_each_verb_means_what_python_says(verbs):
    @given(randoms)
    def check(rng):
        made = RandomModel(rng, verbs)
        assert agrees(made)

    check()


@given(randoms)
def test_only_the_best_solutions_count(rng):
    assert agrees(RandomModel(rng, objective=True))


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_routes_on_grids(backend):
    """OEIS A007764, A140517 and A059525 with the empty region."""

    def count(n, verb):
        model, cells = Model(), list(product(range(n), repeat=2))
        sides = [
            (p, q) for p, q in combinations(cells, 2) if abs(p[0] - q[0]) + abs(p[1] - q[1]) == 1
        ]
        if verb == "connected":
            model.connected({cell: model.variable(cell) for cell in cells}, sides)
        else:
            ends = [cells[0], cells[-1]] if verb == "path" else []
            getattr(model, verb)({side: model.variable(side) for side in sides}, *ends)
        return counts(everyway.count(Custom(model), backend=backend))[0]

    assert [count(n, "path") for n in (1, 2, 3, 4)] == [1, 2, 12, 184]
    assert [count(n, "cycle") for n in (1, 2, 3, 4)] == [0, 1, 13, 213]
    assert [count(n, "connected") for n in (1, 2, 3)] == [2, 14, 219]


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_a_shortest_tour_and_a_knapsack_with_large_weights(backend):
    rng, model = random.Random(1), Model()
    length = {pair: rng.randint(1, 9) for pair in combinations(range(7), 2)}
    model.cycle(used := {pair: model.variable(pair) for pair in length})
    model.exactly(7, used.values())
    model.minimise(sum(length[pair] * used[pair] for pair in used))
    tours = [(0, *order, 0) for order in permutations(range(1, 7)) if order[0] < order[-1]]
    lengths = [sum(length[min(t[i : i + 2]), max(t[i : i + 2])] for i in range(7)) for t in tours]
    result = everyway.count(Custom(model), backend=backend)
    assert (result.optimum, result.all) == (min(lengths), lengths.count(min(lengths)))

    model, weights = Model(), [rng.randrange(10**15) for _ in range(9)]
    load = sum(weight * model.variable(n) for n, weight in enumerate(weights))
    model.require(load <= 2 * 10**15)
    model.maximise(load)
    loads = (sum(some) for size in range(10) for some in combinations(weights, size))
    best = max(total for total in loads if total <= 2 * 10**15)
    assert everyway.count(Custom(model), backend=backend).optimum == best


def test_what_is_an_exact_cover_stays_one():
    model = Model()
    q = [model.integer(row, 0, 7) for row in range(8)]
    for slope in (0, 1, -1):
        model.all_different(q[row] + slope * row for row in range(8))
    model.require((q[0] != 9) & (q[1] >= 0))
    assert everyway.count(Custom(model), backend="native").all == 92
    model = Model()
    x, y, a, b = model.integer("x", 0, 3), model.integer("y", 0, 3), *map(model.variable, "ab")
    for condition in (x != y + 1, x < 3, y != 0, ~a | ~b, a + (x == 2) <= 1):
        model.require(condition)
    assert everyway.count(Custom(model), backend="native").all == 6 * 3 + 2 * 2
    assert (
        everyway.count("sudoku").backend == everyway.count("dominating-queens").backend == "native"
    )


def test_minus_is_not_among_literals_and_minus_in_sums():
    def found(state):
        model = Model()
        state(model, *map(model.variable, "ab"))
        return sorted("".join(s.facts) for s in everyway.solutions(Custom(model)))

    assert found(lambda m, a, b: m.exactly(2, [-a, -1 * b])) == [""]
    assert found(lambda m, a, b: m.require(-a + b == -1)) == ["a"]
    assert found(lambda m, a, b: m.require(~a + b == 2)) == ["b"]
    assert found(lambda m, a, b: m.require(-~a == -1 * b)) == ["a", "b"]
    assert found(lambda m, a, b: m.require(a == b)) == ["", "ab"]
    assert found(lambda m, a, b: m.any_of([-(a == b)])) == ["a", "b"]
    assert found(lambda m, a, b: m.exactly(2, [a == 1, a >= 1])) == ["a", "ab"]


def test_long_and_doubled_sums_are_quick_to_make():
    model = Model()
    lamps = [model.variable(n) for n in range(20_000)]
    model.require(sum(lamps) == 0)
    a, b = lamps[:2]
    for _ in range(55):  # as trees, these would have 10^11 leaves
        a, b = a + b, a
    model.require(a >= 0)
    assert len(model.constraints) == 1


def test_values_by_label(run, write):
    model = Model()
    x, y = model.integer("x", -3, 3), model.integer((0, 1), 0, 9)
    model.require(
        (x * 2 == -4)
        & (y == 7)
        & model.variable("on")
        & (model.integer("z", 1, 2, shown=False) > 0)
    )
    (solution,) = everyway.solutions(Custom(model))
    assert solution.values == {"x": -2, (0, 1): 7}
    assert solution.facts == (("x", -2), ((0, 1), 7), "on")
    assert solution.to_dict()["values"] == {"x": -2, "(0, 1)": 7}
    assert all(line in str(solution) for line in ("x = -2", "(0, 1) = 7", "on"))
    assert "8 1 6" in run("enumerate", "magic-squares", "--set", "n=3", "--symmetry", "none").out


MISTAKES = [
    ("m.integer('z', 3, 2)", "empty range"),
    ("m.integer('z', 0, 10**30)", "an integer can reach"),
    ("m.integer('z', 10**19, 10**19)", "limit"),
    ("m.integer('z', 0, 2.5)", "whole number"),
    ("m.integer('x', 7, 8)", "two integers"),
    ("m.require(0.5 * x <= 1)", "a weight must be a whole number, not 0.5"),
    ("m.require(x + y <= 1.5)", "whole number"),
    ("m.require(x == 'red')", "'red'"),
    ("m.require(a == 'red')", "'red'"),
    ("m.require(10**18 * x + y <= 1)", "limit"),
    ("m.require(x == 1 | y == 2)", "brackets"),
    ("m.require(1 <= x <= 2)", "tested for truth"),
    ("m.require(x == 1 or y == 2)", "tested for truth"),
    ("m.require(max(x, y) == 2)", "tested for truth"),
    ("m.require(x in (1, 2))", "tested for truth"),
    ("m.require(x in {1, 2})", "(x == 1) | (x == 2)"),
    ("m.require({1: a}[x + y])", "unhashable"),
    ("m.require(len({x, y}) == 2)", "unhashable"),
    ("m.require(a == ~a == a)", "tested for truth"),
    ("m.require(not a == ~a)", "tested for truth"),
    ("m.require([a] != [~a])", "tested for truth"),
    ("m.require(all(b == a for b in [~a]))", "tested for truth"),
    ("m.maximise(len([x, y]))", "plain number 2"),
    ("m.exactly([a], 1)", "comes after"),
    ("m.all_different([[x, y]])", "one by one"),
    ("m.require([3, 1, 2][x] == 2)", "element(xs, x)"),
    ("m.require(x + y)", "compare it"),
    ("m.require(a & ~False)", "~False"),
    ("m.require(x == Model().integer('z', 0, 1))", "another model"),
    ("m.table([x, y], [(1, 2), (1,)])", "row 2"),
    ("m.table([x], [1, 2])", "row 1"),
    ("m.all_different({1: x, 2: y})", ".values()"),
    ("m.connected({1: a}, [(1, 2)])", "unknown node, 2"),
    ("m.connected([a], [])", "dict"),
    ("m.path({(1, 2): a}, 1, 3)", "unknown node, 3"),
    ("m.cycle({(1, 1): a})", "itself"),
    ("m.cycle({(1, 2): a, (2, 1): ~a})", "no direction"),
    ("m.cycle({(1, 2, 3): a})", "pair"),
    ("m.minimise(x); m.maximise(y)", "objective already"),
    ("m.minimise(x); Custom(m, symmetries=[swap])", "changes the objective"),
]


@pytest.mark.parametrize("line, words", MISTAKES)
def test_a_mistake_is_named_with_its_file_and_line(line, words, run, write):
    source = (
        "from everyway import *\n"
        "swap = Symmetry(lambda f: f if f == 'a' else ('xy'[f[0] == 'x'], f[1]))\n"
        "def puzzle():\n"
        " m = Model(); x, y, a = m.integer('x', 0, 3), m.integer('y', 0, 3), m.variable('a')\n"
        f" {line}\n"
        " return m\n"
    )
    run("count", write(source, "mine.py")).refused("mine.py: line 5: ", words)


def test_a_constraint_that_python_has_settled_is_given_as_the_reason():
    model = Model()
    model.require(sum({0: model.variable("a"), 1: model.variable("b")}) == 2)
    assert "false whatever the variables are" in everyway.count(model).reason


def test_outside_models(outside):
    larger = {"corner_paths": 4, "grid_colourings": 4, "kings": 4, "latin_squares": 4}
    larger |= {"still_lifes": 5}
    for path in sorted(outside("models").glob("*.py")):
        if path.stem != "macmahon":
            puzzle = everyway.load(path, {"n": larger[path.stem]} if path.stem in larger else {})
            result = everyway.count(puzzle)
            assert result.complete and not puzzle.notes, path
            assert {name: getattr(result, name) for name in puzzle.expect} == puzzle.expect, path
