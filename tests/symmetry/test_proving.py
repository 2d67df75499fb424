"""Tests of proving that a declared symmetry is a symmetry of the model."""

import random
from itertools import product

import pytest
from hypothesis import assume, given

import everyway
from everyway import (
    Custom,
    InputError,
    Model,
    Symmetry,
    board_symmetries,
    relabellings,
    value_symmetries,
)
from everyway.search.decoding import Decoder
from everyway.support.cancelling import Deadline

from helpers.backends import counts
from helpers.planted import Planted, classes_of, is_kept
from helpers.random_models import VERBS, RandomModel
from helpers.random_puzzles import randoms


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
    if {frozenset(swap.get(fact, fact) for fact in s) for s in found} == found:
        classes = {frozenset([s, frozenset(swap.get(fact, fact) for fact in s)]) for s in found}
        assert counts(everyway.count(puzzle))[::2] == (len(found), len(classes))
    else:
        with pytest.raises(InputError, match="a symmetry is not one"):
            everyway.count(puzzle)


@pytest.mark.parametrize("name", ["magic-squares", "knights-tours", "golomb", "dominating-queens"])
def test_the_catalogue_proves_its_symmetries(name):
    assert Decoder(everyway.load(name), None, Deadline()).is_proved


def test_a_symmetry_that_changes_an_objective_of_helpers_is_refused():
    model = Model()
    a, b, cost = *map(model.variable, "ab"), model.integer("cost", 0, 3, shown=False)
    model.exactly(1, [a, b])
    model.require(cost == a + 2 * b)
    model.minimise(cost)
    swap = everyway.Symmetry({"a": "b", "b": "a"}.get)
    with pytest.raises(InputError, match="changes the objective"):
        everyway.count(Custom(model, symmetries=[swap]))


def notes_and_counts(puzzle):
    notes = []
    return notes, counts(everyway.count(puzzle, on_note=notes.append))


@given(randoms)
def test_planted_symmetries_and_near_misses(rng):
    """A near miss may still be a symmetry, and then only a solver can prove it."""
    made = Planted(random.Random(rng.random()), is_near_miss=rng.random() < 0.7)
    solutions, _ = made.solutions()
    puzzle = Custom(made.model, symmetries=made.symmetries)
    if is_kept(solutions, made.symmetries):
        classes = classes_of(solutions, made.symmetries)
        assert counts(everyway.count(puzzle)) == tuple(map(len, classes))
    else:
        with pytest.raises(InputError, match="a symmetry is not one"):
            everyway.count(puzzle)


def test_a_redundant_equation_may_be_left_out():
    model = Model()
    x = {cell: model.integer(cell, 0, 4) for cell in product(range(3), repeat=2)}
    for n in range(3):
        model.require(sum(x[n, k] for k in range(3)) == 4)
    for n in range(2):
        model.require(sum(x[k, n] for k in range(3)) == 4)
    notes, found = notes_and_counts(Custom(model, symmetries=board_symmetries(3)))
    assert not notes and found[0] == 120  # OEIS A002817


def test_the_solver_follows_the_definitions_of_helpers():
    model = Model()
    x, y = model.integer("x", 0, 5), model.integer("y", 0, 5)
    model.require((x * x + y * (2 * x + y) == 25) | (x - y == 0))
    swap = Symmetry(lambda fact: ("xy"[fact[0] == "x"], fact[1]))
    assert notes_and_counts(Custom(model, symmetries=[swap])) == ([], (12, 9, 9))


def test_a_symmetry_that_is_left_unproved_is_named():
    model = Model()
    a, b, c = (model.integer(name, 0, 2) for name in "abc")
    model.all_different([a, b, c])
    model.table([a, b], [(0, 1), (1, 0), (0, 0)])
    model.table([a, c], [(0, 2), (1, 2), (2, 2)])
    keep = Symmetry(everyway.symmetry.declared.unchanged)
    notes, found = notes_and_counts(Custom(model, symmetries=[keep, *relabellings("ab")[:1]]))
    assert found == (2, 1, 1) and len(notes) == 1 and "symmetry 2 could not be proved" in notes[0]


@pytest.mark.parametrize("is_linear", [True, False])
def test_two_armies_that_must_be_equal_may_be_swapped(is_linear):
    """Peaceable queens, OEIS A250000. Only one army is in the objective."""
    model, cells = Model(), list(product(range(4), repeat=2))
    white, black = ({cell: model.variable((cell, army)) for cell in cells} for army in "WB")
    for (a, b), (c, d) in product(cells, cells):
        if a == c or b == d or abs(a - c) == abs(b - d):
            model.at_most(1, [white[a, b], black[c, d]])
    sizes = sum(white.values()), sum(black.values())
    for condition in (
        [sizes[0] == sizes[1]] if is_linear else [sizes[0] <= sizes[1], sizes[0] >= sizes[1]]
    ):
        model.require(condition)
    model.maximise(sizes[0])
    puzzle = Custom(model, symmetries=[board_symmetries(4), value_symmetries("WB")])
    best = {frozenset(solution.facts) for solution in everyway.solutions(model)}
    assert {len(solution) for solution in best} == {4}
    assert notes_and_counts(puzzle) == ([], tuple(map(len, classes_of(best, puzzle.symmetries()))))
