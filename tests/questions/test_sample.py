"""Tests that random samples of solutions are valid and uniform."""

from collections import Counter
from unittest import mock

import pytest
from hypothesis import assume, given

import everyway

from helpers import brute_force as brute
from helpers.backends import counts
from helpers.effort import tries
from helpers.random_puzzles import model_puzzle, packing_puzzle, packings, randoms, symmetric_models

ESTIMATE = "everyway.backends.native.frontier.cover_pass.CoverPass.estimate_search"


def as_if_too_many_to_list(so):
    size = (1, 1e12 if so else 0)
    return mock.patch(ESTIMATE, lambda self: size)


@tries(50)
@given(packings(), randoms)
def test_samples_and_placements(case, rng):
    data, solutions = case
    assume(solutions)
    puzzle, symmetries = packing_puzzle(data), list(brute.packing_symmetries(data))
    having = Counter(move for solution in solutions for move in solution)
    assert +Counter(everyway.placement_counts(puzzle)) == having
    symmetric = {
        frozenset(s.facts): s.symmetric for s in everyway.solutions(puzzle, symmetry="none")
    }
    largest = max(len({move(s) for move, _ in symmetries}) for s in solutions)
    with as_if_too_many_to_list(rng.random() < 0.5):
        for sample in everyway.sample(puzzle, 8, seed=rng.randrange(100)):
            orbit = {move(sample.facts) for move, _ in symmetries}
            assert sample.symmetric == symmetric[frozenset(sample.facts)]
            assert sample.symmetric or len(orbit) == largest


def test_every_tiling_of_a_strip_is_symmetric():
    """Turning it over along its length changes no domino."""
    samples = everyway.sample(everyway.load("dominoes", {"board": "2x30"}), 20)
    assert all(sample.symmetric for sample in samples)


@tries(60)
@given(symmetric_models(), randoms)
def test_a_users_symmetries(case, rng):
    data, generators = case
    solutions, group = brute.assignments(*data), brute.closure(generators, data[0])
    symmetries = [everyway.Symmetry(image.__getitem__, mirror) for image, mirror in generators]
    puzzle = everyway.Custom(model_puzzle(*data).model(), symmetries=symmetries)
    moves = [(lambda s, g=g: frozenset(g[v] for v in s), mirror) for g, mirror in group]
    expected = brute.three_counts(solutions, moves)
    for backend in ("cpsat", "sat", "clasp", "auto"):
        assert counts(everyway.count(puzzle, backend=backend)) == expected
    assert counts(everyway.count(puzzle, pruning=False)) == expected
    assert sum(solution.orbit for solution in everyway.solutions(puzzle)) == len(solutions)
    others = {image for image, _ in group} - {tuple(range(data[0] + 1))}
    with as_if_too_many_to_list(rng.random() < 0.5):
        for sample in everyway.sample(puzzle, 5) if solutions else ():
            facts = frozenset(sample.facts)
            assert facts in solutions
            assert sample.symmetric == any({g[v] for v in facts} == facts for g in others)


@pytest.mark.parametrize("by_counting", [False, True])
def test_samples_are_uniform(by_counting, monkeypatch):
    if by_counting:  # as if there were too many to list
        monkeypatch.setattr(ESTIMATE, lambda self: (1, 1e12))
    drawn = everyway.sample(everyway.load("dominoes", {"board": "4x4"}), 36 * 200, seed=1)
    tally = Counter(solution.facts for solution in drawn)
    # Chi-squared with 35 degrees of freedom lies outside this range one time in 500.
    assert len(tally) == 36 and 14.7 < sum((n - 200) ** 2 / 200 for n in tally.values()) < 66.6


def test_samples_where_there_are_too_many_to_list(run):
    words = ["sample", "dominoes", "--set", "board=16x16", "-n", 3, "--seed", 2, "--format", "json"]
    drawn = run(*words).json["solutions"]
    assert drawn == run(*words).json["solutions"] and drawn[0] != drawn[1]
    assert len({tuple(cell) for piece in drawn[0]["pieces"] for cell in piece["cells"]}) == 256
