"""Tests of conjugacy classes, and of counting under large groups without listing."""

from collections import Counter
from itertools import combinations, permutations, product
from math import factorial

import pytest
from hypothesis import given

import everyway
from everyway import Custom, Model, Symmetry, board_symmetries, relabellings, value_symmetries
from everyway.symmetry import burnside
from everyway.symmetry.group import images, products
from everyway.symmetry.large import generated

from helpers.backends import counts
from helpers.planted import orbit
from helpers.random_puzzles import randoms


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr("everyway.search.launching.LaunchingMethod._launch", None)


def mixed_up(rng, generators):
    """Other generators of the same group, with its points in another order."""
    generators = [*generators, generators[0]]
    for _ in range(30):
        a, b = rng.sample(range(len(generators)), 2)
        (first, one), (second, other) = generators[a], generators[b]
        generators[a] = images(first, second), one != other
    order = rng.sample(range(len(generators[0][0])), len(generators[0][0]))
    return [(tuple(order.index(g[p]) for p in order), mirror) for g, mirror in generators]


def on_blocks(rng, sizes):
    """Generators of a product of symmetric groups, which may also swap two equal ones."""
    points = [(block, n) for block, size in enumerate(sizes) for n in range(size)]
    functions = []
    for block, size in enumerate(sizes):
        for order in ([1, 0, *range(2, size)], [*range(1, size), 0]):
            functions.append(lambda p, b=block, o=order: (b, o[p[1]]) if p[0] == b else p)
    if sizes[:1] == sizes[1:2] and rng.random() < 0.7:
        functions.append(lambda p: (1 - p[0], p[1]) if p[0] < 2 else p)
    things = rng.choice([[(p,) for p in points], list(permutations(points, 2))])
    tables = ([things.index(tuple(map(f, thing))) for thing in things] for f in functions)
    return [(tuple(table), rng.random() < 0.3) for table in tables]


@given(randoms)
def test_the_classes_are_those_of_a_listed_group(rng):
    sizes = rng.choice([[3], [4], [5], [6], [3, 3], [4, 3], [4, 4], [3, 3, 2], [5, 2], [3, 3, 3]])
    generators = mixed_up(rng, on_blocks(rng, sizes))
    generators = generators[rng.random() < 0.3 :]  # It may then be a subgroup.
    group = generated(generators, size := len(generators[0][0]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(burnside, "_SMALL", 1)
        classes = burnside.conjugacy_classes(group)
    elements = dict(products(group.signed_generators(), size))
    steps = [lambda x, g=g: tuple(g[x[g.index(p)]] for p in range(size)) for g in group.generators]
    sizes = Counter()
    for element, share, mirror in classes[len(group) == 1 :]:
        assert elements[element] == mirror
        sizes[orbit(element, steps)] += share
    assert all(len(members) == share for members, share in sizes.items())
    assert sum(share for _, share, _ in classes) == len(elements) == len(group)


@given(randoms)
def test_large_products_are_recognised_from_any_generators(rng):
    sizes = rng.choice([[9], [12], [6, 6], [7, 5], [5, 4, 4], [4, 4, 4, 4], [3] * 7, [8, 2, 2]])
    generators = mixed_up(rng, [(g, False) for g, _ in on_blocks(rng, sizes)])
    group = generated(generators, len(generators[0][0]))
    assert sum(size for _, size, _ in burnside.conjugacy_classes(group)) == len(group)


def test_tournaments_up_to_renaming_and_reversal(no_search):
    """OEIS A000568 and A059735."""
    model = Model()
    beats = {pair: model.variable(pair) for pair in permutations(range(9), 2)}
    for a, b in combinations(range(9), 2):
        model.exactly(1, [beats[a, b], beats[b, a]])
    reverse = Symmetry(lambda pair: pair[::-1], mirror=True)
    puzzle = Custom(model, symmetries=[relabellings(range(9)), reverse])
    assert counts(everyway.count(puzzle)) == (2**36, 191536, 97144)


def test_matrices_up_to_rows_columns_and_transposition(no_search):
    """OEIS A002724 and A007139."""
    model, cells = Model(), list(product(range(6), repeat=2))
    for cell in cells:
        model.variable(cell)
    transpose = Symmetry(lambda cell: cell[::-1], mirror=True)
    puzzle = Custom(model, symmetries=[*value_symmetries(range(6)), transpose])
    assert counts(everyway.count(puzzle)) == (2**36, 251610, 127757)


def test_colourings_of_a_board_up_to_its_motions_and_the_colours():
    def puzzle(colours):
        model = Model()
        for cell in product(range(3), repeat=2):
            model.integer(cell, 1, colours)
        return Custom(
            model, symmetries=[board_symmetries(3), value_symmetries(range(1, colours + 1))]
        )

    # With as many colours as cells, an orbit is a partition of the cells, however many more come.
    nine, ten = everyway.count(puzzle(9)), everyway.count(puzzle(10))
    assert (nine.all, ten.all) == (9**9, 10**9)
    assert (
        counts(nine)[1:]
        == counts(ten)[1:]
        == counts(everyway.solutions(puzzle(9), backend="native").finish())[1:]
    )


def test_a_large_group_of_another_kind_is_searched():
    model = Model()
    for n in range(9):
        model.variable(n)
    # These generate the even permutations, under which sets of one size are still all the same.
    threes = Symmetry(lambda n: (n + 1) % 3 if n < 3 else n), Symmetry(lambda n: (n + 1) % 9)
    search = everyway.solutions(puzzle := Custom(model, symmetries=threes))
    assert counts(search.finish()) == counts(everyway.count(puzzle)) == (512, 10, 10)
    assert len(search.method.findings.plan.group) == factorial(9) // 2
