"""Tests of proving that a declared symmetry is a symmetry of the model."""

import random

import pytest
from hypothesis import assume, given

import everyway
from everyway import Custom, InputError, Model, Symmetry
from everyway.search.decoding import Decoder
from everyway.support.cancelling import Deadline

from helpers.backends import counts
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
    if Decoder(puzzle, None, Deadline()).is_proved:
        assert {frozenset(swap.get(fact, fact) for fact in s) for s in found} == found
    elif same:
        classes = {frozenset([s, frozenset(swap.get(fact, fact) for fact in s)]) for s in found}
        assert counts(everyway.count(puzzle))[::2] == (len(found), len(classes))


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
