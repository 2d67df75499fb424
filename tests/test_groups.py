"""Symmetries of users' models: large groups, proofs through helpers, and the ready-made ones."""

import random
from collections import Counter
from itertools import combinations, product
from math import comb, factorial

import numpy
import pytest
from formulas import VERBS, RandomModel
from hypothesis import assume, given
from strategies import randoms
from support import MODEL_BACKENDS, backends_for, counts

import everyway
from everyway import Custom, InputError, Model, Symmetry, board_symmetries, value_symmetries
from everyway.search.decoding import Decoder
from everyway.support.cancelling import Deadline
from everyway.symmetry import large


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
        monkeypatch.setattr(large, "_FEW", 1)
        monkeypatch.setattr(large, "_MOST_LISTED", 0)

    @given(randoms)
    def check(rng):
        puzzle, classes = symmetric_puzzle(rng)
        symmetry, pruning = rng.choice(list(classes)), rng.random() < 0.8
        for backend in backends_for(puzzle):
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


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_published_counts_under_large_groups(backend):
    search = everyway.solutions("latin-squares", backend=backend)
    assert sorted(solution.orbit for solution in search) == [17280, 144000]
    assert counts(search.result) == (161280, 2, 2) and len(search.plan.group) == 1_728_000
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
    assert counts(search.finish()) == (154, 3, 3) and len(search.plan.group) == factorial(17)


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


@given(randoms)
def test_only_true_symmetries_are_proven(rng):
    """A constraint is added twice, the second time mostly with two names exchanged."""
    made, seed = RandomModel(random.Random(rng.random())), rng.random()
    swap = dict(zip(made.booleans[:2], made.booleans[1::-1], strict=True))
    same = rng.random() < 0.6
    if not set(swap) <= set(made.shown):
        return
    model = Model()
    made.model, made.checks = model, []
    variables = made.variables = {name: made.declare(name) for name in made.ranges}
    for exchange in ({}, swap if same else {}):
        made.rng = random.Random(seed)
        made.variables = {name: variables[exchange.get(name, name)] for name in variables}
        check = getattr(made, made.rng.choice(VERBS))()
        made.checks.append(lambda x, c=check, e=exchange: c({n: x[e.get(n, n)] for n in x}))
    assume(any(swap.get(x, x) != x for x in map(model.labels.__getitem__, model.shown)))
    puzzle = Custom(model, symmetries=[Symmetry(lambda label: swap.get(label, label))])
    found, _ = made.solutions()
    if Decoder(puzzle, None, Deadline()).proven:
        assert {frozenset(swap.get(fact, fact) for fact in s) for s in found} == found
    elif same:
        classes = {frozenset([s, frozenset(swap.get(fact, fact) for fact in s)]) for s in found}
        assert counts(everyway.count(puzzle))[::2] == (len(found), len(classes))


@pytest.mark.parametrize("name", ["magic-squares", "knights-tours", "golomb", "dominating-queens"])
def test_the_catalogue_proves_its_symmetries(name):
    assert Decoder(everyway.load(name), None, Deadline()).proven


@pytest.mark.parametrize("rows, columns, expected", [(3, 3, (512, 140, 102)), (2, 3, (64, 36, 24))])
def test_the_symmetries_of_a_board(rows, columns, expected):
    """Two-colourings of a grid: OEIS A047937, A054247 and A225910."""
    cells = list(product(range(rows), range(columns)))
    for declare in (
        lambda model, cell: model.variable(cell),
        lambda model, cell: model.integer(cell, 0, 1),
        lambda model, cell: model.exactly(1, [model.variable((*cell, k)) for k in "RB"]),
    ):
        model = Model()
        for cell in cells:
            declare(model, cell)
        assert (
            counts(everyway.count(Custom(model, symmetries=board_symmetries(rows, columns))))
            == expected
        )


def test_interchangeable_values():
    """Partitions of five things into three parts at most."""
    model = Model()
    for thing in range(5):
        model.integer(thing, 1, 3)
    assert counts(everyway.count(Custom(model, symmetries=value_symmetries([1, 2, 3])))) == (
        243,
        41,
        41,
    )


@pytest.mark.parametrize(
    "label",
    [
        lambda r, c: ("q", r, c),
        lambda r, c: ("q", (r, c)),
        lambda r, c: (numpy.int64(r), numpy.int64(c)),
    ],
)
def test_a_cell_is_found_anywhere_in_a_label(label):
    model = Model()
    model.exactly(1, [model.variable(label(r, c)) for r, c in product(range(3), repeat=2)])
    puzzle = Custom(model, symmetries=[board_symmetries(3)])
    assert counts(everyway.count(puzzle)) == (9, 3, 3) and not puzzle.notes


def test_a_symmetry_that_moves_nothing_or_is_wrong_is_refused(run, write):
    source = (
        "from everyway import *\ndef puzzle():\n m = Model(); m.variable('a1'), m.variable('b1')\n"
    )
    ran = run("count", write(source + " return Custom(m, symmetries=board_symmetries(2))", "s.py"))
    ran.refused("s.py: line 4", "symmetry 1 moves no fact", "'a1'")
    path = write(source + " return Custom(m, symmetries=[Symmetry(lambda x: x.upper())])", "s.py")
    run("count", path).refused("s: line 4: a symmetry maps 'a1' to 'A1'")


@pytest.mark.parametrize("rows, columns, distinct", [(1, 1, 2), (3, 1, 6), (1, 3, 6)])
def test_ready_made_symmetries_may_have_nothing_to_move(rows, columns, distinct):
    model = Model()
    for cell in product(range(rows), range(columns)):
        model.integer(cell, 0, 1)
    symmetries = [*everyway.board_symmetries(rows, columns), *everyway.value_symmetries([0])]
    assert everyway.count(Custom(model, symmetries=symmetries)).distinct == distinct
