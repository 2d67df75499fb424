"""Tests of counting under the symmetry groups of users' models, including large groups."""

from collections import Counter
from itertools import combinations
from math import comb, factorial
from unittest.mock import patch

import pytest
from hypothesis import assume, given

import everyway
from everyway import Custom, InputError, Model, Symmetry, value_symmetries
from everyway.modelling.numbering import Numbering
from everyway.modelling.parts import Part
from everyway.symmetry import large
from everyway.symmetry.breaking import Case
from everyway.symmetry.large import census_for

from helpers.backends import MODEL_BACKENDS, counts
from helpers.random_puzzles import randoms


def orbit(start, images):
    found = [start]
    for member in found:
        found += [image for image in dict.fromkeys(images(member)) if image not in found]
    return found


def symmetric_puzzle(rng):
    """A random group, a model that it keeps, and its classes of solutions under each symmetry."""
    size, model = rng.randint(3, 7), Model()
    lamps = [model.variable(n) for n in range(size)]
    moves = [(rng.sample(range(size), size), rng.random() < 0.5) for _ in range(rng.randint(1, 2))]
    moves = [
        (sorted(order[:3]) + order[3:] if n else order, m) for n, (order, m) in enumerate(moves)
    ]

    def images(members):
        return [frozenset(order[n] for n in members) for order, _ in moves]

    rows, plain = [], rng.random() < 0.5
    for _ in range(rng.randint(0, 2)):
        members, low = frozenset(rng.sample(range(size), rng.randint(2, size))), rng.randint(0, 2)
        high = low + rng.randint(0, 2)
        rows += [(image, low, high) for image in orbit(members, images)]
    for members, low, high in rows:
        total = sum(lamps[n] for n in members)
        model.require((total >= low) & (total <= high)) if not plain else model.between(
            low, high, [lamps[n] for n in members]
        )
    subsets = (frozenset(some) for n in range(size + 1) for some in combinations(range(size), n))
    found = [s for s in subsets if all(low <= len(s & row) <= high for row, low, high in rows)]

    def signed(state):
        return [
            (image, state[1] != mirror)
            for image, (_, mirror) in zip(images(state[0]), moves, strict=True)
        ]

    classes = {
        "none": {frozenset([s]) for s in found},
        "rotations": {
            frozenset(t for t, flipped in orbit((s, False), signed) if not flipped) for s in found
        },
        "full": {frozenset(orbit(s, images)) for s in found},
    }
    assume(all(order != sorted(order) for order, _ in moves))
    return Custom(model, symmetries=[Symmetry(o.__getitem__, m) for o, m in moves]), classes


@pytest.mark.parametrize("listed", [True, False])
def test_random_groups_against_their_orbits(listed, monkeypatch):
    if not listed:
        monkeypatch.setattr(large, "_LISTED_WITHOUT_CHAIN", 1)
        monkeypatch.setattr(large, "MOST_LISTED", 0)

    @given(randoms)
    def check(rng):
        puzzle, classes = symmetric_puzzle(rng)
        symmetry, pruning = rng.choice(list(classes)), rng.random() < 0.8
        for backend in MODEL_BACKENDS:
            options = {"backend": backend, "symmetry": symmetry, "pruning": pruning}
            search = everyway.solutions(puzzle, **options)
            found = sorted((solution.facts, solution.orbit) for solution in search)
            assert found == sorted(
                (min(map(tuple, map(sorted, c))), len(c)) for c in classes[symmetry]
            )
            assert counts(search.result) == tuple(map(len, classes.values()))
            assert counts(everyway.count(puzzle, **options)) == counts(search.result)
        assert counts(everyway.count(puzzle)) == counts(search.result)

    check()


@given(randoms)
def test_listed_and_large_groups_agree_through_their_interface(rng):
    puzzle, classes = symmetric_puzzle(rng)
    listed = large.group_of(puzzle.symmetries(), puzzle.shown())
    with patch.multiple(large, _LISTED_WITHOUT_CHAIN=1, MOST_LISTED=0):
        chained = large.group_of(puzzle.symmetries(), puzzle.shown())
    assert listed.listed is listed and chained.listed is None
    orbits = [
        sorted(map(Numbering(puzzle.name, puzzle.shown()).key_of, members))
        for members in classes["full"]
    ]
    for group in (listed, chained):
        census = census_for(group, [Case(Part())], "full", False, 100)
        for keys in orbits:
            key = keys[-1]
            assert [group.pick_member(key, n, None).key for n in range(len(keys))] == keys
            assert group.pick_member(key, 0, rng).key in keys
            assert next(group.numbered_images(key)) == (0, key)
            assert sorted({image for _, image in group.numbered_images(key)}) == keys
            assert [member.key for found in keys for member in census.add(found, 0)] == keys[:1]
        assert (census.all, census.rotations, census.distinct) == tuple(map(len, classes.values()))


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_published_counts_under_large_groups(backend):
    search = everyway.solutions("latin-squares", backend=backend)
    assert sorted(solution.orbit for solution in search) == [17280, 144000]
    assert (
        counts(search.result) == (161280, 2, 2)
        and len(search.method.findings.plan.group) == 1_728_000
    )
    graphs = everyway.load("cubic-graphs", {"n": 10})
    assert counts(everyway.count(graphs, backend=backend)) == (11180820, 21, 21)


def lamps(size, most):
    model = Model()
    model.at_most(most, [model.variable(("lamp", n)) for n in range(size)])
    return Custom(model, symmetries=value_symmetries(range(size)))


def test_a_large_group_is_sampled_evenly_and_listed_in_full():
    drawn = Counter(solution.facts for solution in everyway.sample(lamps(9, 1), 2000))
    assert len(drawn) == 10 and min(drawn.values()) > 140
    listed = [solution.facts for solution in everyway.solutions(lamps(9, 3), symmetry="none")]
    assert len(set(listed)) == len(listed) == sum(comb(9, k) for k in range(4))
    search = everyway.solutions(lamps(17, 2))
    assert counts(search.finish()) == (154, 3, 3) and len(
        search.method.findings.plan.group
    ) == factorial(17)


def test_past_the_limit_all_is_still_counted(run, write):
    source = (
        "from everyway import *\ndef puzzle(n=20):\n m = Model()\n m.integer('x', 1, n)\n"
        " return Custom(m, symmetries=value_symmetries(range(1, n + 1)), expect={'distinct': 1})"
    )
    ran = run("count", path := write(source, "many.py"), "--format", "json")
    assert ran.code == 0 and "past the limit" in ran.err
    assert [ran.json[key] for key in ("complete", "all", "rotations", "distinct")] == [
        True,
        20,
        None,
        None,
    ]
    assert "? distinct" in run("enumerate", path).out
    assert [run(command, path).code for command in ("verify", "compare", "sample")] == [3, 0, 0]
    run("certify", path, "-o", "proof").refused("past the limit")


def test_a_false_symmetry_is_refused_in_a_large_group():
    puzzle = lamps(9, 2)
    puzzle.model().add_clause([puzzle.model().numbers["lamp", 0]])
    with pytest.raises(InputError, match="a symmetry is not one"):
        everyway.count(puzzle)
