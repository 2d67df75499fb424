"""Tests of the compiled search that keeps only the least member of each orbit."""

import random
from itertools import combinations, product

import pytest

import everyway
from everyway import Custom, Model, Symmetry, relabellings
from everyway.backends import auto
from everyway.backends.engine import Monitor
from everyway.backends.native.domains import engine
from everyway.backends.native.domains.engine import HEURISTICS, DomainEngine
from everyway.backends.plan import UNLIMITED, Plan, Task
from everyway.modelling.numbering import Numbering
from everyway.support.cancelling import Deadline
from everyway.symmetry.large import group_of

from helpers.backends import counts
from helpers.planted import Planted, classes_of


@pytest.fixture(autouse=True)
def searching(monkeypatch):
    monkeypatch.setattr(auto.CountingAttempt, "go_on", lambda *_: None)


def agrees(puzzle, solutions, rng):
    """Whether tasks that are stopped all the time list the least members, and tally the counts."""
    classes = classes_of(solutions, puzzle.symmetries())
    numbering = Numbering("", puzzle.shown())
    least = sorted(min(map(numbering.key_of, members)) for members in classes[2])
    group = group_of(puzzle.symmetries(), puzzle.shown())
    for listing in (True, False):
        search = DomainEngine(puzzle.model().problem(), group)
        plan = search.settle(Plan("", group=group, listing=listing), Monitor(Deadline()))
        flags = {name: rng.random() < 0.5 for name in ("is_lazy", "is_in_order")}
        strategy = plan.strategy._replace(heuristic=rng.choice(HEURISTICS), **flags)
        search.follow(plan._replace(strategy=strategy))
        tasks, found, tally = [Task()], [], [(0, 0, 0, 0)]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(engine, "_FIRST_WORK", rng.choice([1, 500, 10**7]))
            while tasks:
                outcome = search.run(tasks.pop(), Deadline(0), UNLIMITED)
                found += map(numbering.key, outcome.found)
                tally += outcome.tally
                tasks += outcome.rest
        if listing:
            assert sorted(found) == least
        else:
            assert [*map(sum, zip(*tally, strict=True))][1:] == list(map(len, classes))
    return True


def test_planted_symmetries_against_brute_force():
    for seed in range(100):
        made = Planted(rng := random.Random(seed))
        puzzle = Custom(made.model, symmetries=made.symmetries)
        assert agrees(puzzle, made.solutions()[0], rng), seed


@pytest.mark.parametrize("seed", range(12))
def test_large_groups_against_brute_force(seed):
    """These have so many images that equal ones are merged."""
    rng, model = random.Random(seed), Model()
    nodes, size = rng.choice([(6, 2), (5, 3), (7, 1), (6, 4)])
    edges = {edge: model.variable(edge) for edge in combinations(range(nodes), size)}
    low = rng.randint(0, 3)
    high = low + rng.randint(0, 2)
    stars = [[edge for edge in edges if node in edge] for node in range(nodes if size > 1 else 0)]
    for star in stars:
        model.between(low, high, [edges[edge] for edge in star])
    symmetries = [s._replace(mirror=rng.random() < 0.5) for s in relabellings(range(nodes))]
    subsets = (frozenset(some) for n in range(len(edges) + 1) for some in combinations(edges, n))
    solutions = {s for s in subsets if all(low <= len(s.intersection(x)) <= high for x in stars)}
    assert agrees(Custom(model, symmetries=symmetries), solutions, rng)


def steiner(n):
    model = Model()
    triples = {triple: model.variable(triple) for triple in combinations(range(n), 3)}
    for pair in combinations(range(n), 2):
        model.exactly(1, [x for triple, x in triples.items() if set(pair) < set(triple)])
    return Custom(model, symmetries=relabellings(range(n)))


@pytest.mark.parametrize("n, expected", [(7, (30, 1)), (9, (840, 1)), (13, (1197504000, 2))])
def test_steiner_triple_systems(n, expected):
    """OEIS A030128 and A030129."""
    assert counts(everyway.count(steiner(n), jobs=2))[::2] == expected


def test_semigroups():
    """OEIS A023814, A027851 and A001423."""
    model, names = Model(), range(4)
    gives = {triple: model.variable(triple) for triple in product(names, repeat=3)}
    for a, b in product(names, names):
        model.exactly(1, [gives[a, b, c] for c in names])
    for a, b, c, ab, bc, abc in product(names, repeat=6):
        model.implies([gives[a, b, ab], gives[b, c, bc], gives[ab, c, abc]], gives[a, bc, abc])
    transpose = Symmetry(lambda fact: (fact[1], fact[0], fact[2]), mirror=True)
    puzzle, notes = Custom(model, symmetries=[*relabellings(names), transpose]), []
    assert counts(everyway.count(puzzle, on_note=notes.append)) == (3492, 188, 126)
    search = everyway.solutions(puzzle, backend="native", symmetry="rotations")
    assert len(list(search)) == 188 and not notes
    search = everyway.solutions(everyway.load("semigroups", {"n": 5}), backend="native")
    assert len(list(search)) == 1160 and search.method.findings.plan.is_orderly
    assert counts(search.result) == (183732, 1915, 1160)


def test_an_orderly_count_resumes_from_its_checkpoint(tmp_path):
    puzzle, path = everyway.load("cubic-graphs", {"n": 12}), tmp_path / "run"
    results = [everyway.count(puzzle, checkpoint=path, time_limit=0.05, jobs=1)]
    while not results[-1].complete:
        results.append(everyway.count(puzzle, checkpoint=path, time_limit=0.1 * len(results)))
    assert counts(results[-1]) == (11555272575, 94, 94)  # OEIS A002829 and A005638
    assert counts(everyway.count(puzzle, checkpoint=path)) == counts(results[-1])
    assert all(result.all <= results[-1].all for result in results)
