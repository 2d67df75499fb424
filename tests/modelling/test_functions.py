"""Tests of arithmetic, patterns and orders against plain Python, on every back end."""

import re
from itertools import product

import pytest
from hypothesis import given

import everyway
from everyway import InputError, Model, element, if_else, maximum, minimum
from everyway.modelling.patterns import automaton_for

from helpers.backends import SOLVER_BACKENDS
from helpers.effort import tries
from helpers.random_arithmetic import RandomArithmetic, make_integers_wide, random_pattern
from helpers.random_models import agrees
from helpers.random_puzzles import randoms


def values(model, **options):
    found = everyway.solutions(model, **options)
    return sorted(tuple(solution.values.values()) for solution in found)


@pytest.mark.parametrize("integers", ["narrow", "wide", "wide with adders"])
@pytest.mark.parametrize("verbs", [["require"], ["regular", "lexicographic"], None])
def test_random_models(integers, verbs, monkeypatch):
    if integers != "narrow":
        make_integers_wide(monkeypatch, adders="adders" in integers)

    @given(randoms)
    def check(rng):
        assert agrees(RandomArithmetic(rng, verbs, objective=rng.random() < 0.2))

    check()


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
@pytest.mark.parametrize("wide", [False, True])
def test_each_operator_on_every_pair_of_numbers(backend, wide, monkeypatch):
    if wide:
        make_integers_wide(monkeypatch, adders=True)
    model = Model()
    x, y = model.integer("x", -7, 7), model.integer("y", -4, 4)
    for place, result in enumerate([x * y, x // y, x % y, y**3, abs(x), 5 // y, -5 % y]):
        model.require(model.integer(place, -64, 64) == result)
    assert values(model, backend=backend) == [
        (x, y, x * y, x // y, x % y, y**3, abs(x), 5 // y, -5 % y)
        for x, y in product(range(-7, 8), range(-4, 5))
        if y
    ]


@pytest.mark.parametrize(
    "condition, expected",
    [
        (lambda x, y: (y == 0) | (x // y == 2), [(0, 0), (1, 0), (2, 0), (2, 1)]),
        (lambda x, y: x % y != 0, []),
        (lambda x, y: ~(x % y == 0), [(0, 0), (1, 0), (2, 0)]),
        (lambda x, y: 0 * (x // y) == 0, [(0, 1), (1, 1), (2, 1)]),
        (lambda x, y: x // 0 == x // 0, []),
        (lambda x, y: if_else(y == 0, 2, x // y) == 2, [(0, 0), (1, 0), (2, 0), (2, 1)]),
        (lambda x, y: element([7, y], x - 1) >= 1, [(1, 0), (1, 1), (2, 1)]),
        (lambda x, y: ~element([7, 8], x).among([7, 8]), [(2, 0), (2, 1)]),
        (lambda x, y: if_else(y == 1, x == 0, x == 2), [(0, 1), (2, 0)]),
    ],
)
def test_a_comparison_of_something_undefined_is_false(condition, expected):
    model = Model()
    model.require(condition(model.integer("x", 0, 2), model.integer("y", 0, 1)))
    assert values(model) == expected


def test_plain_numbers_give_plain_numbers():
    assert [minimum([3, 1]), maximum(range(4)), element((4, 5), 1), if_else(False, 1, 2)] == [
        1,
        3,
        5,
        2,
    ]


def test_a_result_is_made_once():
    model = Model()
    x, y = model.integer("x", 1, 20), model.integer("y", 1, 20)
    model.require((x + 1) * y == (x + y) // 3)
    before = model.variables
    model.require(y * (1 + x) > (y + x) % 3)
    assert model.variables == before


@tries(100)
@given(randoms)
def test_an_automaton_accepts_what_python_matches(rng):
    pattern = random_pattern(rng)
    start, transitions, finals = automaton_for(pattern)
    after = {(state, digit): following for state, digit, following in transitions}
    for length in range(5):
        for word in product((0, 1, 2, 7), repeat=length):
            state = start
            for digit in word:
                state = after.get((state, digit))
            assert (state in finals) == bool(re.fullmatch(pattern, "".join(map(str, word)))), (
                pattern
            )


@pytest.mark.parametrize(
    "line, words",
    [
        ("x ** x", "exponent of ** must be a number"),
        ("2 ** x", "exponent of ** must be a number"),
        ("x ** -1", "0 or more, not -1"),
        ("x ** 0.5", "whole number, not 0.5"),
        ("x ** 10**9", "a product can reach a size of over"),
        ("model.integer('y', 0, 10**18) * x", "on every back end"),
        ("model.integer('y', 0, 10**19)", "an integer can reach"),
        ("x / 2", "write //"),
        ("x // 1.5", "whole number, not 1.5"),
        ("x.among(3)", "among takes a list"),
        ("x.among('123')", "among takes a list"),
        ("x.among([x])", "each value for among"),
        ("x.among(range(0, 10**12, 2))", "too many values for among"),
        ("maximum([])", "an empty list has no maximum"),
        ("maximum(x)", "maximum takes a list"),
        ("minimum({1: x})", "pass its .values()"),
        ("element({1, 2}, x)", "element takes a list"),
        ("element([[1, 2], [3, 4]], x)", "each item for element"),
        ("element([1, 2], 2)", "out of range"),
        ("if_else(x, 1, 2)", "if_else takes this model's variables and conditions"),
        ("x * Model().integer('y', 0, 3)", "another model"),
        ("model.regular([x], '(1')", "does not parse: missing )"),
        ("model.regular([x], '0* 1')", "does not parse at ' 1'"),
        ("model.regular([x], 'a*')", "only the digits 0 to 9"),
        ("model.regular([x], '(?=1)1')", "does not parse"),
        ("model.regular([x], '1*+')", "does not parse at '*+'"),
        ("model.regular([x], 101)", "must be text"),
        ("model.regular([x], '.*1.{40}')", "too many states"),
        ("model.lex_less(x, [x])", "lex_less takes a list"),
    ],
)
def test_bad_input_is_refused_with_its_line(line, words, run, write):
    head = "from everyway import *\ndef puzzle():\n    model = Model()\n"
    source = f"{head}    x = model.integer('x', 0, 9)\n    {line}\n    return model"
    run("count", write(source, "bad.py")).refused("bad.py: line 5: ", words)


def test_anchors_change_nothing_and_other_values_do_not_match():
    model = Model()
    model.regular([model.integer("x", -1, 12), model.variable("on")], "^.1$")
    assert values(model) == [(digit,) for digit in range(10)]
    with pytest.raises(InputError, match="does not parse"):
        model.regular([], "1$|0")


def test_equal_patterns_give_one_automaton():
    """Stored files need that, whatever order the library's sets have in a run."""
    expected = 0, [(0, 0, 0), (0, 1, 1), (1, 2, 2), (1, 7, 2)], [2]
    assert automaton_for("0*1[27]") == automaton_for("(00?)*(17|12)") == expected
