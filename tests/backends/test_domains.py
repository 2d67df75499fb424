"""Tests of the finite-domain search, which force it and each of its strategies."""

import operator
import random
from itertools import combinations, product

import pytest
from ortools.sat.python import cp_model

import everyway
from everyway import Custom, Model, element, maximum
from everyway.backends import native
from everyway.backends.native.domains import engine
from everyway.backends.native.domains.engine import HEURISTICS, Branching, DomainEngine
from everyway.backends.plan import UNLIMITED, Task
from everyway.modelling.expressions import Integer
from everyway.modelling.numbering import Numbering
from everyway.support.cancelling import Deadline

from helpers.random_arithmetic import RandomArithmetic, make_integers_wide
from helpers.random_cp_sat_models import RandomCpModel
from helpers.random_models import RandomModel

STRATEGIES = [Branching(None, *pair) for pair in product(HEURISTICS, (False, True))]


@pytest.fixture(autouse=True)
def forced(monkeypatch):
    """Even an exact cover goes to this search, and no count is made without it."""
    monkeypatch.setattr(native, "is_plain_cover", lambda problem: False)
    monkeypatch.setattr(DomainEngine, "best", lambda self: self)
    monkeypatch.setattr("everyway.backends.auto.has_rival", lambda formulation: True)
    monkeypatch.setattr("everyway.backends.auto.CountingAttempt.go_on", lambda *_: None)


def in_pieces(model, strategy, capacity):
    """The solutions as sets of facts, from tasks that are each stopped as soon as they can be."""
    search = DomainEngine(model.problem())
    search.follow(search.plan._replace(strategy=strategy))
    numbering = Numbering("model", Custom(model).shown())
    tasks, found, counted = [Task()], [], 0
    while tasks:
        task = tasks.pop()
        outcome = search.run(task, Deadline(0), capacity)
        assert all(map(model.accepts, outcome.found))
        assert sum(rest.share for rest in outcome.rest) <= task.share * 1.0001
        found += (frozenset(numbering.facts(numbering.key(witness))) for witness in outcome.found)
        counted += outcome.counted
        tasks += outcome.rest
    return found if capacity else counted


def finds(model, expected, seed):
    with pytest.MonkeyPatch.context() as patch:
        work = random.Random(seed).choice([1, 50, 2000])
        patch.setattr(engine, "_FIRST_WORK", work)
        patch.setattr(engine, "_MOST_WORK", work)
        for strategy in random.Random(seed).sample(STRATEGIES, 3):
            found = in_pieces(model, strategy, UNLIMITED)
            assert set(found) == expected and len(found) == len(expected), (seed, strategy)
            assert in_pieces(model, strategy, 0) == len(expected), (seed, strategy)
    return True


@pytest.mark.parametrize("is_wide", [False, True])
@pytest.mark.parametrize("kind", [RandomModel, RandomArithmetic, RandomCpModel])
def test_random_models_against_brute_force(kind, is_wide, monkeypatch):
    if is_wide:
        make_integers_wide(monkeypatch)
    for seed in range(150):
        made = kind(random.Random(seed))
        model = Model.from_cp_sat(made.model, made.shown) if kind is RandomCpModel else made.model
        if not model.objective:
            assert finds(model, made.solutions()[0], seed)


def large_domains(seed):
    """A model with integers of the kinds that the search holds differently, and its solutions.

    They may fit one word, take several, have only bounds, or have values that lie far apart.
    """
    rng, cp = random.Random(seed), cp_model.CpModel()
    domains = []
    for length in rng.sample([rng.choice([65, 130, 1100]), rng.choice([3, 64, 70]), 3], 3):
        start, step = rng.choice([-70, -3, 0, 60]), rng.choice([1, 1, 1, 2, 997])
        values = range(start, start + length * step, step)
        has_gaps = 3 < length <= 130 and rng.random() < 0.3
        domains.append(sorted(rng.sample(values, length * 3 // 4)) if has_gaps else list(values))
    while len(domains[0]) * len(domains[1]) * len(domains[2]) > 30_000:
        min((d for d in domains if len(d) > 3), key=len).pop()
    names = "xyz"
    shown = [name for name in names if rng.random() < 0.8]
    declared = [
        cp.new_int_var_from_domain(cp_model.Domain.from_values(d), n)
        for d, n in zip(domains, names, strict=True)
    ]
    model = Model.from_cp_sat(cp, [x for x in declared if x.name in shown])
    xs = [Integer(model, name, model.integers[name]) for name in names]
    target = [rng.choice(domain) for domain in domains]

    def number():
        """A formula that works on the integers and on their values alike."""
        a, b, c = rng.sample(range(3), 3)
        u, v, k = rng.choice([1, -1, 2, -3]), rng.choice([1, -1, 5]), rng.randint(2, 9)
        is_real = lambda x: isinstance(x[0], int)  # noqa: E731
        return rng.choice(
            [
                lambda x: u * x[a],
                lambda x: u * x[a] + v * x[b],
                lambda x: x[a] + v * x[b] - x[c],
                lambda x: x[a] * x[b],
                lambda x: x[a] * x[a] + v * x[b],
                lambda x: abs(x[a] - x[b]),
                lambda x: x[a] % k + x[b] // k,
                lambda x: (max if is_real(x) else maximum)([x[a], v * x[b], k]),
                lambda x: (operator.getitem if is_real(x) else element)(
                    [x[a], 500, u * x[b]], x[c] % 3
                ),
            ]
        )

    checks = []
    for _ in range(rng.randint(2, 3)):
        f, g, kind = number(), number(), rng.randrange(5)
        near = f(target) + rng.choice([0, 0, 1])
        if kind == 0:
            model.require(f(xs) == near)
            checks.append(lambda x, f=f, near=near: f(x) == near)
        elif kind == 1:
            model.require((f(xs) <= near) ^ (g(xs) == g(target)))
            checks.append(lambda x, f=f, g=g, near=near: (f(x) <= near) != (g(x) == g(target)))
        elif kind == 2:
            some = {near + rng.randint(-80, 80) for _ in range(30)}
            model.require(f(xs).among(some))
            checks.append(lambda x, f=f, some=some: f(x) in some)
        elif kind == 3:
            model.all_different([xs[0], xs[1] + 1, -xs[2]])
            model.require(xs[0] != target[0])
            checks.append(lambda x: len({x[0], x[1] + 1, -x[2]}) == 3 and x[0] != target[0])
        else:
            rows = {
                tuple(rng.choice(d) + (rng.random() < 0.1) for d in domains) for _ in range(200)
            }
            model.table(xs, rows)
            checks.append(lambda x, rows=rows: x in rows)
    good = (x for x in product(*domains) if all(check(x) for check in checks))
    return model, {
        frozenset(fact for fact in zip(names, x, strict=True) if fact[0] in shown) for x in good
    }


@pytest.mark.parametrize("first_seed", range(0, 120, 30))
def test_large_and_sparse_domains_against_brute_force(first_seed):
    for seed in range(first_seed, first_seed + 30):
        model, expected = large_domains(seed)
        found = [frozenset(s.facts) for s in everyway.solutions(model, backend="native")]
        assert set(found) == expected and len(found) == len(expected), seed
        assert len(expected) > 300 or finds(model, expected, seed)


@pytest.mark.parametrize(
    "name",
    [
        "tetrahexes",
        "queens",
        "golomb",
        "magic-squares",
        "knights-tours",
        "latin-squares",
        "nonogram",
        "neighbours",
    ],
)
def test_published_counts(name):
    puzzle = everyway.load(name)
    result = everyway.count(puzzle, backend="native")
    assert result.complete and {key: getattr(result, key) for key in puzzle.expect} == puzzle.expect


def costas(n):
    model = Model()
    x = [model.integer(i, 1, n) for i in range(n)]
    model.all_different(x)
    for gap in range(1, n - 1):
        model.all_different(x[i + gap] - x[i] for i in range(n - gap))
    return model


def test_a_permutation_of_more_values_than_a_word_has():
    """Twenty numbers may swap with a neighbour, which a Fibonacci number counts."""
    model = Model()
    x = [model.integer(i, 0, 99) for i in range(100)]
    model.all_different(x)
    for i in range(100):
        model.require(x[i].among({i - 1, i, i + 1} if 55 <= i < 75 else {i}))
    assert everyway.count(model, backend="native").all == 10946


def test_jobs_share_one_search():
    assert everyway.count(costas(11), backend="native", jobs=2).all == 4368  # OEIS A008404


def test_a_checkpoint_goes_on_where_it_stopped(tmp_path):
    options = {"backend": "native", "checkpoint": tmp_path / "run.db"}
    results = []
    while not (results and results[-1].complete):
        results.append(everyway.count(costas(11), time_limit=0.05 * 1.5 ** len(results), **options))
    assert len(results) > 2 and results[-1].all == 4368
    assert [result.all for result in results] == sorted(result.all for result in results)


def test_a_helper_that_is_hard_to_complete_outlasts_its_slice():
    """For each value of the shown variable, the pigeons take many slices to refute or to place."""
    model = Model()
    holes = model.integer("holes", 6, 8)
    pigeons = [model.integer(n, 1, 8, shown=False) for n in range(8)]
    for pigeon in pigeons:
        model.require(pigeon <= holes)
    for a, b in combinations(pigeons, 2):
        model.require(a != b)
    assert finds(model, {frozenset([("holes", 8)])}, seed=0)


def test_a_propagation_without_end_is_stopped():
    model = Model()
    x, y = (model.integer(name, 0, 10**17) for name in "xy")
    model.require(x < y)
    model.require(y < x)
    result = everyway.count(model, backend="native", time_limit=0.3)
    assert (result.complete, result.stop) == (False, "time-limit")


def test_numbers_near_the_limit_do_not_overflow():
    model = Model()
    x, y = (model.integer(name, -(10**9), 10**9) for name in "xy")
    model.require(x * y == 999_999_937 * 999_999_929)
    model.require(abs(x) > 999_999_900)
    model.table([x], [[v] for v in (10**30, -(10**30), *range(999_999_900, 10**9), -999_999_937)])
    assert everyway.count(model, backend="native").all == 3


def test_an_estimate_brackets_the_count():
    estimate = everyway.estimate(everyway.load("queens", {"n": 15}), backend="native", seconds=1)
    assert estimate.samples and estimate.all.low < 2_279_184 < estimate.all.high  # OEIS A000170


def test_a_search_that_is_too_deep_to_hand_back_goes_on(monkeypatch):
    monkeypatch.setattr(engine, "_MOST_BYTES_OF_TASKS", 0)
    monkeypatch.setattr(engine, "MOST_STORED_VARIABLES", 1000)
    monkeypatch.setattr(engine, "_remainder", None)
    monkeypatch.setattr(engine, "_FIRST_WORK", 10_000)
    monkeypatch.setattr("everyway.search.schedule.SLICE_SECONDS", 0)
    options = {"backend": "native", "jobs": 1}
    assert len({solution.facts for solution in everyway.solutions(costas(9), **options)}) == 760
    assert len(list(everyway.solutions(costas(9), limit=7, **options))) == 7
    assert everyway.count(costas(9), **options).all == 760
    stopped = everyway.count(costas(13), time_limit=0.2, **options)
    assert (stopped.complete, stopped.stop) == (False, "time-limit") and stopped.all < 12_828


def test_all_different_on_more_terms_than_one_run_deals_with():
    model = Model()
    model.all_different([model.integer(n, n, n + 1) for n in range(1500)])
    assert everyway.count(model, backend="native").all == 1501
