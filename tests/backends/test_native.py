"""Tests of the exact cover kernel, which force each algorithm on each kind of CPU."""

import os
import platform
import random
import sys
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given

import everyway
from everyway.backends import backend_named
from everyway.backends.native._kernel import CoverCounter, Searcher, uses_avx2
from everyway.backends.native.engine import CoverEngine
from everyway.backends.native.kernel import (
    FEWEST,
    GREEDY_SCAN,
    SCAN,
    CoverPropagator,
    Kernel,
    Strategy,
)
from everyway.backends.plan import Plan, Task
from everyway.modelling.parts import Part
from everyway.support.bits import mask_of
from everyway.support.cancelling import Deadline
from everyway.support.text import whole_number
from everyway.symmetry.breaking import Case

from helpers import brute_force as brute
from helpers.backends import counts
from helpers.random_puzzles import model_puzzle, models, packing_puzzle, packings

CPUS = ["portable", "avx2"]
ALGORITHMS = [FEWEST, SCAN, GREEDY_SCAN]


def engine_for(model, algorithm):
    """One second in the strategy brings a cache."""
    engine, cases = CoverEngine(model.problem()), [Case(Part())]
    engine.follow(Plan("native", cases=cases, strategy=Strategy(cases, algorithm, [1.0])))
    return engine


def search(model, algorithm, capacity, seconds=None):
    """With no time, each slice stops after a few nodes."""
    engine = engine_for(model, algorithm)
    cover = engine.kernel.cover
    # The engine itself would fall back on another algorithm, and so test that one again.
    engine.kernel.searcher = lambda part, algorithm, cache=0: Searcher(
        cover, part, algorithm, cache
    )
    pending, found, counted = [Task(Part())], [], 0
    while pending:
        outcome = engine.run(pending.pop(), Deadline(seconds), capacity)
        pending, found, counted = (
            [*pending, *outcome.rest],
            [*found, *outcome.found],
            counted + outcome.counted,
        )
    return sorted(found), counted


def check(model, solutions, algorithms=ALGORITHMS):
    expected = sorted(tuple(sorted(map(model.numbers.get, facts))) for facts in solutions)
    for algorithm in algorithms:
        assert search(model, algorithm, 10**9) == search(model, algorithm, 7, 0) == (expected, 0)
        assert search(model, algorithm, 0) == search(model, algorithm, 0, 0) == ([], len(expected))
    for greedy in [algorithm == GREEDY_SCAN for algorithm in algorithms if algorithm != FEWEST]:
        counter = CoverCounter(Kernel(model.problem()).cover, Part(), greedy, 10**8, True)
        counter.advance(1000)
        assert sorted(map(counter.solution, range(counter.total))) == expected


@pytest.mark.parametrize("cpu", CPUS)
@given(models(covers=True))
def test_random_covers(cpu, data):
    with mock.patch.dict(os.environ, EVERYWAY_CPU=cpu):
        check(model_puzzle(*data).model(), brute.assignments(*data))


@pytest.mark.parametrize("cpu", CPUS)
@given(packings())
def test_random_packings(cpu, case):
    with mock.patch.dict(os.environ, EVERYWAY_CPU=cpu):
        check(packing_puzzle(case[0]).model(), case[1])


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", ["soma", "pentominoes-cross", "tetromino", "tetracubes"])
def test_covers_of_many_words(name, algorithm, cpu, monkeypatch):
    monkeypatch.setenv("EVERYWAY_CPU", cpu)
    puzzle = everyway.load(name)
    assert search(puzzle.model(), algorithm, 0, 0.002)[1] == puzzle.expect["all"]


@pytest.mark.parametrize("width", [32, 33, 63, 64, 65, 127, 128, 129, 300])
def test_options_that_reach_across_words(width):
    """Two rows of items: option i joins the rows, and the last two fill two columns crosswise."""
    rows = [[i + 1] for i in range(width)] * 2
    for item, option in ((0, 1), (1, 1), (width, 2), (width + 1, 2)):
        rows[item] = [*rows[item], width + option]
    model = model_puzzle(width + 2, [(row, 1, 1) for row in rows], range(width + 3)).model()
    solutions = [range(1, width + 1), range(3, width + 3)]
    check(model, solutions, ALGORITHMS if width <= 128 else [FEWEST, GREEDY_SCAN])
    if width > 128:  # past the widest window, so the engine must fall back
        with pytest.raises(NotImplementedError):
            search(model, SCAN, 0)
        engine = engine_for(model, SCAN)
        assert engine.run(Task(Part()), Deadline(), 0).counted == 2


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("items", [31, 32, 33, 64, 65, 130, 256, 257, 300])
def test_endgames_of_every_width(items, cpu, monkeypatch):
    """Random options are laid over a few planted covers. Some items may stay empty."""
    monkeypatch.setenv("EVERYWAY_CPU", cpu)
    rng = random.Random(items)
    options = [rng.sample(range(items), items // 6) for _ in range(200)]
    for _ in range(3):
        order = rng.sample(range(items), items)
        options += [order[start::6] for start in range(6)] * 2
    options = [[*held, items + n % 3] if n % 2 else held for n, held in enumerate(options)]

    def covers(left, unused):
        if not (needed := [item for item in left if item < items]):
            return [[]]
        fitting = [n for n in unused if left.issuperset(options[n])]
        firsts = min(([n for n in fitting if item in options[n]] for item in needed), key=len)
        return [[n + 1, *rest] for n in firsts for rest in covers(left - {*options[n]}, fitting)]

    holders = ([n for n, held in enumerate(options, 1) if i in held] for i in range(items + 3))
    rows = [(names, int(item < items), 1) for item, names in enumerate(holders)]
    model = model_puzzle(len(options), rows, range(len(options) + 1)).model()
    expected = sorted(map(sorted, covers(set(range(items + 3)), range(len(options)))))
    assert expected
    check(model, expected, [FEWEST])


@pytest.mark.parametrize("cpu", CPUS)
def test_an_item_with_more_options_than_a_byte_counts(cpu, monkeypatch):
    monkeypatch.setenv("EVERYWAY_CPU", cpu)
    rows = [range(1, 301), range(301, 561), range(561, 631)]
    model = model_puzzle(630, [(row, 1, 1) for row in rows], range(631)).model()
    assert search(model, FEWEST, 0) == search(model, FEWEST, 0, 0.001) == ([], 300 * 260 * 70)


@given(packings())
def test_pruning_drops_no_option_of_a_solution(case):
    model = packing_puzzle(case[0]).model()
    part = CoverPropagator(Kernel(model.problem())).prune(Part())
    keys = [mask_of(map(model.numbers.get, facts)) for facts in case[1]]
    assert all(part and part.holds(key) for key in keys)


def test_pruning_drops_what_cuts_off_a_corner():
    puzzle = everyway.packing("4x4", {"L": {"shape": "##/#.", "count": "any"}, "M": "#"})
    stranded = everyway.packing("3x4", {"L": {"shape": "##/#.", "count": "any"}})
    assert not Kernel(puzzle.model().problem()).cover.dead(Part())
    assert Kernel(stranded.model().problem()).cover.dead(Part())


def test_large_published_counts():
    dominoes = everyway.load("dominoes", {"board": "12x12"})
    assert everyway.count(dominoes).all == 53060477521960000  # OEIS A004003


def test_a_count_of_more_than_4300_digits(run):
    before, fibonacci = 1, 1
    for _ in range(20_999):
        before, fibonacci = fibonacci, before + fibonacci
    ran = run("count", "dominoes", "--set", "board=2x21000", "--format", "json")
    digits = ran.out.split('"all": ')[1].split(",")[0]
    assert len(digits) > 4300 and whole_number(digits) == fibonacci


def test_the_memory_cap_stops_cleanly(run):
    ran = run("count", "dominoes", "--set", "board=30x30", "--memory", 2, "--format", "json")
    assert (ran.code, ran.json["complete"], ran.json["stop"]) == (3, False, "memory")


def test_a_small_cache_changes_no_count():
    assert counts(everyway.count("y-pentominoes", memory=1)) == counts(
        everyway.count("y-pentominoes")
    )


def test_a_deep_search_keeps_within_the_stack():
    puzzle = everyway.load("dominoes", {"board": "1x20000"})
    assert [len(solution.moves) for solution in everyway.solutions(puzzle)] == [10_000]


def test_a_first_solution_of_an_endless_search():
    assert everyway.count(everyway.load("queens", {"n": 50}), limit=1).distinct == 1


@pytest.mark.parametrize(
    "name, is_cover",
    [("soma", True), ("queens", True), ("neighbours", False), ("magic-star", False)],
)
def test_other_models_go_to_the_finite_domain_search(name, is_cover):
    engine = backend_named("native").engine(everyway.load(name).model().problem())
    assert isinstance(engine, CoverEngine) == is_cover


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the CPU's features from /proc")
def test_avx2_is_used_wherever_the_cpu_has_it(monkeypatch):
    features = set(Path("/proc/cpuinfo").read_text().split())
    is_capable = platform.machine() == "x86_64" and features >= {"popcnt", "bmi1", "bmi2", "avx2"}
    monkeypatch.delenv("EVERYWAY_CPU", raising=False)
    assert uses_avx2() == is_capable
    monkeypatch.setenv("EVERYWAY_CPU", "portable")
    assert not uses_avx2()
