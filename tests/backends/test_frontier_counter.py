"""Tests of counting without listing, which force each order of the variables in turn."""

import math
import random
from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given

import everyway
from everyway import Custom, Model, Symmetry
from everyway.backends.native.frontier import race
from everyway.backends.native.frontier._counter import ModelCounter
from everyway.backends.native.frontier.counting import counter_for
from everyway.backends.native.frontier.problem import problem_of
from everyway.backends.plan import Plan
from everyway.modelling.parts import Part
from everyway.support.bits import mask_of

from helpers import brute_force as brute
from helpers.backends import counts
from helpers.paths import ROOT
from helpers.random_models import VERBS, RandomModel
from helpers.random_puzzles import model_puzzle, models, randoms

MEMORY = 10**8


def ranked(model, order, part=None):
    """The solutions in the order of their ranks, each a set of labels."""
    written, variables = problem_of(model.problem(), part or Part())
    problem = written.simplified(range(variables + 1))
    totals = []
    for keep in (False, True):
        counter = ModelCounter(problem, order, MEMORY, keep, 0)
        while counter.factors is None:
            counter.advance(0, MEMORY)
        totals.append(math.prod(counter.factors))
    assert totals[0] == totals[1]
    return [frozenset(model.labels[v] for v in counter.solution(n)) for n in range(totals[0])]


@pytest.mark.parametrize("verbs", [*([verb] for verb in VERBS), VERBS], ids="-".join)
def test_each_verb_in_each_order(verbs):
    weights = [3, 10**5] if verbs == ["require"] else [3]  # other verbs limit a sum's values

    @given(randoms)
    def check(rng):
        made = RandomModel(rng, verbs, largest_weight=rng.choice(weights))
        expected = Counter(made.solutions()[0])
        for order in race.ORDERS:
            assert Counter(ranked(made.model, order)) == expected

    check()


@given(models(), randoms)
def test_helpers_add_no_solutions_within_any_part(data, rng):
    fixed = rng.sample(data[2], min(len(data[2]), rng.randint(0, 3)))
    true, banned = set(fixed[:1]), set(fixed[1:])
    expected = Counter(s for s in brute.assignments(*data) if true <= s and not banned & s)
    part, model = Part(mask_of(true), mask_of(banned)), model_puzzle(*data).model()
    for order in race.ORDERS:
        assert Counter(ranked(model, order, part)) == expected


def ring(size, *, helpers):
    """Beads of which no two neighbours are dark, said with a helper for each pair or without."""
    model = Model()
    dark = [model.variable(n) for n in range(size)]
    for n in range(size):
        if helpers:
            model.implies(dark[n], lit := model.variable(("lit", n), shown=False))
            model.implies(lit, -dark[n - 1])
        else:
            model.require(dark[n] + 2 * dark[n - 1] <= 2)
    turn, flip = Symmetry(lambda n: (n + 1) % size), Symmetry(lambda n: -n % size, mirror=True)
    return Custom(model, symmetries=[turn, flip] if helpers else [turn])


def test_burnsides_lemma_on_necklaces():
    """OEIS A000032, A000358 and A129526."""
    assert counts(everyway.count(ring(12, helpers=True), backend="native")) == (322, 31, 26)
    lucas = [2, 1]
    while len(lucas) <= 101:
        lucas.append(lucas[-1] + lucas[-2])
    necklaces = (lucas[101] + 100) // 101  # only the plain ring is fixed by a turn
    assert counts(everyway.count(ring(101, helpers=False))) == (lucas[101], necklaces, necklaces)


def grid(n):
    cells = list(product(range(n), repeat=2))
    return cells, [(p, q) for p, q in combinations(cells, 2) if math.dist(p, q) == 1]


def kings(n):
    model, cells = Model(), grid(n)[0]
    king = {cell: model.variable(cell) for cell in cells}
    for p, q in combinations(cells, 2):
        if math.dist(p, q) < 2:
            model.any_of([-king[p], -king[q]])
    return Custom(model)


def routes(verb, n):
    model, (cells, sides) = Model(), grid(n)
    if verb == "connected":
        model.connected({cell: model.variable(cell) for cell in cells}, sides)
    else:
        ends = [cells[0], cells[-1]] if verb == "path" else []
        getattr(model, verb)({side: model.variable(side) for side in sides}, *ends)
    return Custom(model)


@pytest.mark.parametrize("order", race.ORDERS)
def test_published_counts(order, monkeypatch):
    """OEIS A063443, A007764, A140517, and A059525 with the empty region."""
    monkeypatch.setattr(race, "ORDERS", [order])
    assert everyway.count(kings(8)).all == 1355115601
    assert everyway.count(routes("path", 8)).all == 789360053252
    assert everyway.count(routes("cycle", 7)).all == 487150371
    assert everyway.count(routes("connected", 6)).all == 1732082741 + 1


def test_an_order_is_found_for_shuffled_variables():
    rng, model, (cells, sides) = random.Random(0), Model(), grid(8)
    colour = {cell: model.integer(cell, 1, 3) for cell in rng.sample(cells, len(cells))}
    for p, q in rng.sample(sides, len(sides)):
        model.require(colour[p] != colour[q])
    assert everyway.count(Custom(model), memory=200).all == 40724629633188  # OEIS A068253


@pytest.mark.parametrize(
    "name, expected",
    [
        ("chain-60.cnf", 4052739537881),
        ("unused-variables.cnf", 4 * 2**37),
        ("one-or-more.toml", 359579325206583560961765665172189099052367214309267232255589801),
    ],
)
def test_files_with_too_many_solutions_to_list(name, expected, run):
    ran = run("count", ROOT / "tests/cases" / name, "--format", "json")
    assert (ran.json["all"], ran.json["backend"], ran.err) == (expected, "native", "")


@pytest.mark.parametrize("copies", [[1, "any"], [0, 300], [256, 400], 300])
def test_hundreds_of_copies(copies):
    before, fibonacci = 1, 1
    for _ in range(299):
        before, fibonacci = fibonacci, before + fibonacci
    puzzle = everyway.packing("2x300", {"D": {"shape": "##", "count": copies}})
    assert everyway.count(puzzle).all == fibonacci


def test_a_bound_of_hundreds_that_binds():
    model = Model()
    model.between(260, 300, [model.variable(n) for n in range(600)])
    assert everyway.count(Custom(model)).all == sum(math.comb(600, k) for k in range(260, 301))


def test_a_wide_table_is_left_to_a_search():
    model, rng = Model(), random.Random(0)
    rows = [[rng.randrange(2) for _ in range(400)] for _ in range(30)]
    model.table([model.variable(n) for n in range(400)], rows)
    assert everyway.count(Custom(model)).all == 30
    assert counter_for(model.problem(), Plan("native", memory_mb=100)) is None


def test_independent_parts_multiply():
    model = Model()
    lamps = [model.variable(n) for n in range(3000)]
    for first in range(1000):
        model.any_of(lamps[first::1000])
    assert everyway.count(Custom(model)).all == 7**1000


@pytest.mark.parametrize("backend", ["auto", "native"])
def test_the_memory_cap_leaves_the_count_open(backend):
    result = everyway.count(routes("path", 14), backend=backend, memory=2, time_limit=60)
    assert (result.complete, result.stop) == (False, "memory")


def test_samples_are_even_and_need_no_listing():
    drawn = [set(solution.facts) for solution in everyway.sample(kings(8), 1500, seed=1)]
    assert all(math.dist(p, q) >= 2 for placed in drawn for p, q in combinations(placed, 2))
    # The board is the same at each corner, and a fair draw has a king there one time in three.
    corners = [sum(cell in placed for placed in drawn) for cell in product((0, 7), repeat=2)]
    assert len(set(map(frozenset, drawn))) == 1500 and max(corners) - min(corners) < 100


def test_a_count_without_listing_is_stored(tmp_path):
    for _ in range(2):
        assert everyway.count(routes("path", 8), checkpoint=tmp_path / "c").all == 789360053252
