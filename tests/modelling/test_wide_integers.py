"""Tests of integers that are held as binary digits, in searches and in every question."""

import json
from collections import Counter
from itertools import pairwise
from math import comb, isqrt
from random import Random

import pytest
from hypothesis import given
from pysat.formula import CNF
from pysat.solvers import Solver

import everyway
from everyway import Custom, InputError, Model, Symmetry
from everyway.modelling.spelling_out import spelled_out
from everyway.support import limits

from helpers.backends import SOLVER_BACKENDS, counts
from helpers.random_arithmetic import RandomArithmetic, make_integers_wide
from helpers.random_models import RandomModel, agrees
from helpers.random_puzzles import randoms

SWAP = Symmetry(lambda fact: ({"x": "y", "y": "x"}.get(fact[0], fact[0]), fact[1]), mirror=True)
FACTORS = """
from everyway import Custom, Model, Symmetry

def puzzle(n=10**6):
    model = Model()
    x, y = model.integer("x", 1, n), model.integer("y", 1, n)
    model.require(x * y == n)
    swap = Symmetry(lambda fact: ({"x": "y", "y": "x"}[fact[0]], fact[1]), mirror=True)
    expect = {"all": 49, "distinct": 25} if n == 10**6 else None
    return Custom(model, symmetries=[swap], expect=expect)
"""


def pair(low, high):
    model = Model()
    return model, model.integer("x", low, high), model.integer("y", low, high)


def divisors(n):
    small = [d for d in range(1, isqrt(n) + 1) if n % d == 0]
    return sorted({*small, *(n // d for d in small)})


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_integers_up_to_the_limit_are_shown(backend):
    model = Model()
    x = model.integer("x", -(10**18), 10**18)
    model.require((x % 10**17 == 7) & (x < 0))
    found = [solution.facts for solution in everyway.solutions(model, backend=backend)]
    assert sorted(found) == [(("x", k * 10**17 + 7),) for k in range(-10, 0)]


def test_a_wide_sum_is_counted_without_listing():
    model, x, y = pair(0, 10**15)
    model.require(x + y == 10**15)
    assert model.variables == 100 and counts(everyway.count(model))[0] == 10**15 + 1
    for solution in everyway.sample(model, 3, seed=1):
        assert sum(solution.values.values()) == 10**15


def test_a_model_may_have_more_values_than_the_limit_on_variables(monkeypatch):
    monkeypatch.setattr(limits, "VARIABLES", 5000)
    model = Model()
    for n in range(100):
        model.require(model.integer(n, 0, 999) == 7 * n)
    (solution,) = everyway.solutions(model)
    assert solution.values == {n: 7 * n for n in range(100)}


def test_moderately_wide_integers_are_counted_without_listing():
    model = Model()
    xs = [model.integer(n, 0, 1100) for n in range(6)]
    for a, b in pairwise(xs):
        model.require(a < b)
    for n in range(6, 40):
        model.require(model.integer(n, 0, 1100) != 7)
    assert counts(everyway.count(model))[0] == comb(1101, 6) * 1100**34


@pytest.mark.parametrize("symmetries", [[], [Symmetry(lambda fact: ("x", 1100 - fact[1]))]])
def test_a_model_may_be_added_to_between_counts(symmetries):
    model = Model()
    x = model.integer("x", 0, 1100)
    puzzle = Custom(model, symmetries=symmetries)
    assert everyway.count(puzzle).all == 1101
    model.require((x > 0) & (x < 1100))
    assert counts(everyway.count(puzzle))[::2] == (1099, 550 if symmetries else 1099)


def test_numbers_past_64_bits_never_reach_cp_sat():
    model, x, y = pair(0, 2000)
    model.table([x, y], [(3, 4), (2**63, 1)])
    assert everyway.count(model, backend="cpsat").all == 1
    model.all_different([x + 10**19, y])
    other = Model()
    for x in (other.integer(n, 0, 2) for n in range(8)):
        other.require(everyway.element([1, 5, 9 * 10**17], x) - x == 4)
    for too_wide in (model, other):
        assert len(list(everyway.solutions(too_wide))) == 1
        with pytest.raises(InputError, match=r"line \d+: .*could overflow in CP-SAT; use clasp"):
            everyway.count(too_wide, backend="cpsat")


def test_a_back_end_that_cannot_take_the_digits_gets_the_values(monkeypatch):
    monkeypatch.setattr(limits, "CLAUSES", 20_000)
    model = Model()
    xs = [model.integer(n, 0, 1024) for n in range(16)]
    model.all_different(xs)
    for n, x in enumerate(xs):
        model.require(x <= max(n, 1))
    assert model.widths.why_too_many_clauses
    assert everyway.count(model, backend="clasp").all == 2


def test_spelling_out_gives_the_model_that_narrow_integers_give():
    def as_stored(model):
        rows = [tuple(row) for row in model.constraints]
        return repr([model.variables, model.shown, rows, model.compounds, model.objective])

    for seed in range(400):
        narrow = RandomModel(Random(seed), objective=seed % 4 == 0).model
        with pytest.MonkeyPatch.context() as patch:
            make_integers_wide(patch)
            wide = RandomModel(Random(seed), objective=seed % 4 == 0).model
        assert as_stored(spelled_out(wide)) == as_stored(narrow), seed


def test_spelling_out_keeps_the_solutions_of_arithmetic(monkeypatch):
    make_integers_wide(monkeypatch)

    @given(randoms)
    def check(rng):
        made = RandomArithmetic(rng)
        labels = [label for label in made.model.widths.integers if rng.random() < 0.7]
        assert agrees(made, Custom(spelled_out(made.model, labels)))

    check()


def test_every_split_of_a_search_keeps_the_solutions(monkeypatch, tmp_path):
    make_integers_wide(monkeypatch)
    for seed in range(12):
        backend = SOLVER_BACKENDS[seed % 3]
        made = RandomArithmetic(Random(seed), ["require"])
        assert agrees(made, backend=backend, checkpoint=tmp_path / f"{seed}.db")


@pytest.mark.parametrize("backend", [*SOLVER_BACKENDS, "auto"])
@pytest.mark.parametrize("n", [5040, 110_000], ids=["every value is tried", "too many to try"])
def test_a_symmetry_that_keeps_the_values(backend, n):
    model, x, y = pair(1, n)
    model.require((x + y == n) & (x % 1000 == 0) | (x + y == n) & (y % 1000 == 0))
    expected = [x for x in range(1, n) if not (x % 1000 and (n - x) % 1000)]
    puzzle = Custom(model, symmetries=[SWAP])
    search = everyway.solutions(puzzle, backend=backend)
    found = sorted(min(solution.values.values()) for solution in search)
    assert found == [x for x in expected if 2 * x <= n] and puzzle.model().widths.integers
    assert counts(search.result)[0] == len(expected)
    assert search.method.findings.plan.may_use_symmetry == (n == 5040)


def test_a_symmetry_that_changes_the_values():
    def mirrored(high):
        model = Model()
        model.require(model.integer("x", 0, high) % 500 == 0)
        return Custom(model, symmetries=[Symmetry(lambda fact: ("x", high - fact[1]))])

    assert counts(everyway.count(mirrored(3000))) == (7, 4, 4)
    with pytest.raises(InputError, match=r"maps \('x', 0\) to \('x', 300000\).*keep each value"):
        mirrored(300_000)


def test_a_symmetry_is_caught_on_a_value_that_was_not_tried_in_advance():
    model, x, y = pair(0, 10**6)
    model.require((x + y == 10) & (x * y == 21))
    odd = Symmetry(lambda fact: fact if fact[1] in (3, 7) else SWAP.apply(fact))
    with pytest.raises(InputError, match="must keep each value"):
        everyway.count(Custom(model, symmetries=[odd]))
    model.require(x < y)
    with pytest.raises(InputError, match="a symmetry is not one"):
        everyway.count(Custom(model, symmetries=[SWAP]))


def test_moves_get_the_values_of_wide_helpers():
    model = Model()
    hidden = model.integer("hidden", 0, 10**9, shown=False)
    model.require(hidden * model.integer("x", 3, 3) == 3 * 10**8 + 3)
    (solution,) = everyway.solutions(Custom(model, moves=sorted))
    assert solution.moves == (("hidden", 10**8 + 1), ("x", 3))


def test_a_label_may_not_be_the_fact_of_a_wide_integer():
    model, _, _ = pair(0, 5000)
    model.variable(("x", 17))
    with pytest.raises(InputError, match="two variables have the label"):
        Custom(model)


def test_hints_placements_and_clues():
    model, x, y = pair(0, 10**9)
    z = model.integer("z", -(10**9), 0)
    model.require((x * y == 2021) & (z == -123_456_789))
    assert everyway.hint(model).forced == (("z", -123_456_789),)
    answer = everyway.hint(model, ["x = 43", "z=-123456789"])
    assert (answer.ways, answer.forced) == (1, (("y", 47),))
    assert not everyway.hint(model, [("x", 43), ("x", 47)]).ways
    with pytest.raises(InputError, match="no shown variable"):
        everyway.hint(model, ["z=5"])
    expected = Counter((name, d) for name in "xy" for d in divisors(2021))
    assert everyway.placement_counts(model) == {**expected, ("z", -123_456_789): 4}
    for fewest in (False, True):
        challenge = everyway.clues(model, fewest=fewest)
        assert len(challenge.given()) == everyway.count(challenge).all == 1


def test_every_command_takes_a_wide_model(run, write):
    path = write(FACTORS, "factors.py")
    small = "--set", "n=2048"
    assert run("verify", path).code == run("compare", path, *small).code == 0
    lines = run("enumerate", path, "--format", "jsonl", "--jobs", 2).out.splitlines()
    values = [json.loads(line).get("values") for line in lines]
    assert sorted(min(v.values()) for v in values if v) == divisors(10**6)[:25]
    assert run("sweep", path, "--over", "n=2000..2002", "--format", "bfile").out.split() == [
        str(number) for n in range(2000, 2003) for number in (n, len(divisors(n)))
    ]
    assert run("certify", path, *small, "-o", "proof").code == 0
    assert "6 distinct" in run("check", "proof", "--model", path).out
    assert "2+" in run("enumerate", path, "--limit", 2, "--checkpoint", "run.db").out
    assert "49 in all" in run("enumerate", path, "--checkpoint", "run.db").out
    for command in ("sample", "hint", "clues", "placements", "show", "count --estimate"):
        assert run(*command.split(), path, *small).code == 0, command
    assert run("enumerate", path, *small, "-o", "page.html").code == 0
    run("export", path, "--format", "dlx").refused("a product")
    assert "12 in all" in run("enumerate", path, *small, "--backend", "native").out


def test_the_exported_formula_has_the_same_count():
    model, x, y = pair(-2000, 2000)
    model.require(x * y == 2021)
    with Solver(bootstrap_with=CNF(from_string=everyway.export(model))) as solver:
        found = 0
        while solver.solve():
            found += 1
            solver.add_clause([-solver.get_model()[variable - 1] for variable in model.shown])
    assert found == 4


def test_wide_integers_are_spelled_out_for_an_exact_cover():
    model, x, y = pair(0, 2000)
    model.all_different([x, y])
    model.require(x > 1997)
    model.require(y > 1998)
    assert len(list(everyway.solutions(model, backend="native"))) == 4
    assert everyway.export(model, "dlx")


TOO_WIDE = """
from everyway import Model

def puzzle():
    model = Model()
    xs = [model.integer(n, 0, {high}) for n in range({count})]
    for a, b in zip(xs, xs[1:]):
        model.require({condition})
    model.require(xs[0] == 1)
    return model
"""


def test_a_model_that_is_too_wide_for_a_back_end_names_its_line_and_another(run, write):
    path = write(TOO_WIDE.format(high=10**18 // 2, count=20, condition="a == b"), "sizes.py")
    for backend in ("cpsat", "native"):
        ran = run("enumerate", path, "--backend", backend)
        ran.refused("sizes.py, line 6: ", "use clasp or sat")
    assert "1 in all" in run("count", path).out
    path = write(TOO_WIDE.format(high=10**7, count=1000, condition="a * b == 1"), "many.py")
    for backend in ("sat", "clasp"):
        run("count", path, "--backend", backend).refused("many.py, line 8: ", "use cpsat")
    run("export", path).refused("many.py, line 8: ", "cpsat")
    assert "1 in all" in run("count", path).out
    path = write(TOO_WIDE.format(high=10**5, count=2, condition="a * b == 7"), "hard.py")
    run("count", path, "--backend", "sat").refused("hard.py, line 8: a product", "use cpsat")
    assert "sat cadical" not in run("compare", path).out and run("export", path).code == 0
    path = write(TOO_WIDE.format(high=10**9, count=1000, condition="a * b == 1"), "both.py")
    run("count", path).refused("both.py: line 8: ", "too wide for every back end")
