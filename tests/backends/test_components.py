"""Tests of the component counter, and of the removal of defined variables before it."""

import math
import random
from itertools import product

import pytest

import everyway
from everyway import Custom, Model, Symmetry
from everyway.backends.engine import Monitor
from everyway.backends.native.components import formula_pass
from everyway.backends.native.components.formula_pass import FormulaPass
from everyway.modelling.parts import Part
from everyway.support.bits import mask_of
from everyway.support.cancelling import Deadline

from helpers.backends import counts

MONITOR = Monitor(Deadline())


def random_circuit(rng):
    """Gates of several kinds, numbered in any order, with a few further constraints."""
    model, size = Model(), rng.randint(3, 11)
    share = rng.choice([0.5, 1, 1])
    xs = [model.variable(n, shown=rng.random() < share) for n in range(size)]
    xs = xs if rng.random() < 0.7 else rng.sample(xs, size)

    def some(among, most):
        return [
            rng.choice([x, ~x]) for x in rng.sample(among, rng.randint(1, min(most, len(among))))
        ]

    for n in range(rng.randint(1, size), size):
        out, inputs, kind = rng.choice([xs[n], ~xs[n]]), some(xs[:n], 3), rng.randrange(4)
        if kind < 2:  # An "or", which may lack its last clause.
            for x in inputs:
                model.implies(x, out)
            if kind or rng.random() < 0.7:
                model.any_of([~out, *inputs])
        else:  # Any function, as its truth table.
            for signs in product([False, True], repeat=len(inputs)):
                case = [x if sign else ~x for x, sign in zip(inputs, signs, strict=True)]
                model.implies(case, rng.choice([out, ~out]))
    for _ in range(rng.randint(0, 3)):
        literals, kind = some(xs, 5), rng.randrange(3)
        if kind == 0:
            model.between(rng.randint(0, 2), rng.randint(2, 3), literals)
        elif kind == 1 and len(literals) > 2:
            model.require(literals[0] ^ literals[1] ^ literals[2])
        else:
            model.any_of(literals)
    return model


def by_brute_force(model):
    variables = range(1, model.variables + 1)
    every = (
        [v for v, is_true in zip(variables, values, strict=True) if is_true]
        for values in product([False, True], repeat=model.variables)
    )
    return {tuple(v for v in true if v in model.shown) for true in every if model.accepts(true)}


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_counts_and_ranks_against_brute_force(first_seed, monkeypatch):
    for seed in range(first_seed, first_seed + 100):
        rng = random.Random(seed)
        model = random_circuit(rng)
        monkeypatch.setattr(formula_pass, "_WORK_PER_CALL", rng.choice([1, 10**6]))
        true, banned = ([v for v in model.shown if rng.random() < 0.07] for _ in range(2))
        part = Part(mask_of(true), mask_of(banned))
        expected = {key for key in by_brute_force(model) if part.holds(mask_of(key))}
        counter = FormulaPass(model.problem(), part, None, 10**8)
        assert counter.count(math.inf, MONITOR) == len(expected), seed
        total, solution = counter.ranking(len(expected), MONITOR)
        assert set(map(solution, range(total))) == expected, seed
        images = dict(zip(model.shown, rng.sample(model.shown, len(model.shown)), strict=True))
        permutation = tuple(images.get(v, v) for v in range(model.variables + 1))
        fixed = [key for key in expected if set(map(images.get, key)) == set(key)]
        counter = FormulaPass(model.problem(), part, permutation, 10**8)
        assert counter.count(math.inf, MONITOR) == len(fixed), seed


def and_gates(inputs, gates):
    """Each gate is the "and" of two random earlier variables, so only the inputs are free."""
    rng, model = random.Random(0), Model()
    xs = [model.variable(n) for n in range(inputs + gates)]
    for n in range(inputs, inputs + gates):
        a, b = (rng.choice([x, ~x]) for x in rng.sample(xs[: max(n // 2, inputs)], 2))
        model.implies(xs[n], a)
        model.implies(xs[n], b)
        model.implies([a, b], xs[n])
    return model


def test_a_circuit_is_counted_and_sampled():
    model = and_gates(80, 400)
    assert everyway.count(model).all == 2**80
    assert len({solution.facts for solution in everyway.sample(model, 3)}) == 3


def test_a_tree_with_its_mirror_image(monkeypatch):
    """The independent sets of a full binary tree, which a recurrence counts."""
    monkeypatch.setattr(
        "everyway.backends.native.frontier.model_pass.ModelPass.count", lambda *_: None
    )
    model = Model()
    x = {node: model.variable(node) for node in range(1, 2**9)}
    for node in range(2, 2**9):
        model.any_of([~x[node], ~x[node // 2]])
    sizes = [1, 2]
    while len(sizes) < 10:
        sizes.append(sizes[-1] ** 2 + sizes[-2] ** 4)
    mirrored = sizes[8] + sizes[7] ** 2

    def mirror(node):
        return node ^ (1 << node.bit_length() - 1) - 1

    result = everyway.count(Custom(model, symmetries=[Symmetry(mirror, mirror=True)]))
    assert (counts(result)[0], result.distinct) == (sizes[9], (sizes[9] + mirrored) // 2)


def test_it_gives_up_when_its_cache_is_full():
    rng, model = random.Random(0), Model()
    xs = [model.variable(n) for n in range(150)]
    for _ in range(300):
        model.any_of([rng.choice([x, ~x]) for x in rng.sample(xs, 3)])
    counter = FormulaPass(model.problem(), Part(), None, 10**5)
    assert counter.count(math.inf, MONITOR) is None and counter.out_of_memory
