"""Tests that an expression means what it says, or is refused with a clear message."""

import copy
import operator
from itertools import product

import pytest
from hypothesis import given

import everyway
from everyway import Custom, InputError, Model

from helpers.random_puzzles import randoms

NAMES = "abcd"


def fresh():
    model = Model()
    return model, [model.variable(name) for name in NAMES]


def formula(rng, depth):
    """A function of four variables, which takes Booleans as well. `negate` is its `not`."""
    if not depth or rng.random() < 0.2:
        position = rng.randrange(len(NAMES))
        return lambda values, negate: values[position]
    left, right = formula(rng, depth - 1), formula(rng, depth - 1)
    if (join := rng.choice([operator.and_, operator.or_, operator.xor, None])) is None:
        return lambda values, negate: negate(left(values, negate))
    return lambda values, negate: join(left(values, negate), right(values, negate))


@given(randoms)
def test_operators_mean_what_they_say(rng):
    (model, variables), condition, consequence = fresh(), formula(rng, 3), formula(rng, 2)
    negate = rng.choice([operator.invert, operator.neg, lambda x: -1 * x])
    model.implies(condition(variables, negate), consequence(variables, negate))
    expected = [
        tuple(name for name, value in zip(NAMES, values, strict=True) if value)
        for values in product((False, True), repeat=len(NAMES))
        if consequence(values, operator.not_) or not condition(values, operator.not_)
    ]
    assert sorted(s.facts for s in everyway.solutions(Custom(model))) == sorted(expected)


@pytest.mark.parametrize(
    "mistake, words",
    [
        (lambda m, a, b: m.any_of([2 * a]), r"operator \*"),
        (lambda m, a, b: m.any_of([a * b]), r"operator \*"),
        (lambda m, a, b: m.any_of([a + b]), "makes a sum"),
        (lambda m, a, b: m.any_of([1 - a]), "makes a sum"),
        (lambda m, a, b: m.any_of([a >> b]), "operator >>"),
        (lambda m, a, b: m.any_of([a % 2]), "makes a sum"),
        (lambda m, a, b: m.any_of([a & 1]), "operator &"),
        (lambda m, a, b: m.any_of([not a]), "tested for truth"),
        (lambda m, a, b: m.require(not a), "write &, | and ~"),
        (lambda m, a, b: m.any_of([a]) if a | b else None, "tested for truth"),
        (lambda m, a, b: a and b, "variable 'a' cannot be tested for truth"),
        (lambda m, a, b: max(a, b), "tested for truth"),
        (lambda m, a, b: 1 if a == 1 else 0, "tested for truth"),
        (lambda m, a, b: 1 if a == b else 0, "tested for truth"),
        (lambda m, a, b: 1 if ~a != ~b else 0, "tested for truth"),
        (lambda m, a, b: b in [a, b], "tested for truth"),
        (lambda m, a, b: [a, b][a], "as a number or an index"),
        (lambda m, a, b: int(a), "as a number or an index"),
        (lambda m, a, b: float(a), "as a number or an index"),
        (lambda m, a, b: a / 2, "operator /"),
        (lambda m, a, b: m.any_of([a, 2]), "True or False for a constant"),
        (lambda m, a, b: m.implies(1, a), "True or False for a constant"),
        (lambda m, a, b: m.at_most(a, [b]), "not a variable"),
        (lambda m, a, b: m.between(0, a, [b]), "not a variable"),
        (lambda m, a, b: m.at_most(2, {a: 2, b: 1}), "dict of weights"),
        (lambda m, a, b: m.at_most(1, {1: b}), r"\.values\(\)"),
        (lambda m, a, b: m.any_of(a), "in brackets"),
        (lambda m, a, b: m.any_of([fresh()[1][0]]), "another model"),
        (lambda m, a, b: m.any_of({a, fresh()[1][0]}), "another model"),
        (lambda m, a, b: m.any_of([a | fresh()[1][1]]), "another model"),
    ],
)
def test_the_rest_is_refused_by_name(mistake, words):
    model, (a, b, *_) = fresh()
    with pytest.raises(InputError, match=words):
        mistake(model, a, b)


def test_variables_still_serve_as_keys_and_in_copies_of_their_model():
    model, (a, b, c, _) = fresh()
    assert {a: "x"}[~-a] == "x" and b in {a, b} and c not in {a, b} and len({a, ~~a}) == 1
    assert len({~a, ~b, a, b, 1, 2, -2, fresh()[1][0]}) == 8
    twin = copy.deepcopy(model)
    twin.any_of({a, b})
    assert [everyway.count(own).all for own in (model, twin)] == [16, 12]


def test_integers_and_sums_are_unhashable_in_pythons_own_sense():
    x = Model().integer("x", 1, 3)
    for expression in (x, x + 1, x == 1):
        with pytest.raises(TypeError, match="unhashable"):
            hash(expression)
