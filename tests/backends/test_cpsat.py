"""Tests of the behaviour that is particular to the CP-SAT back end."""

import random
from functools import reduce
from itertools import product
from operator import eq, invert, le, ne, not_, or_

import pytest

import everyway
from everyway import Custom, Model
from everyway.backends.cpsat import solving as cpsat
from everyway.backends.cpsat import translation
from everyway.backends.cpsat.conditions import enforceable

from helpers.random_arithmetic import RandomArithmetic, make_integers_wide
from helpers.random_cp_sat_models import RandomCpModel
from helpers.random_models import RandomModel, agrees


@pytest.mark.parametrize("old, new", [("num_workers: 1", ""), ("symmetry_level", "renamed")])
def test_cp_sat_must_take_its_parameters(old, new, monkeypatch):
    monkeypatch.setattr(cpsat, "_PARAMETERS", cpsat._PARAMETERS.replace(old, new))
    with pytest.raises(everyway.CheckFailed, match="could lose solutions"):
        everyway.count("queens", backend="cpsat")


@pytest.mark.parametrize("has_fixed_order", [False, True])
def test_neither_order_of_search_loses_a_solution(has_fixed_order, monkeypatch):
    monkeypatch.setattr(cpsat, "_fills_a_board", lambda problem: has_fixed_order)
    for seed in range(100):
        for kind in (RandomModel, RandomArithmetic):
            assert agrees(kind(random.Random(seed), objective=seed % 5 == 0), backend="cpsat")
        made = RandomCpModel(random.Random(seed))
        assert agrees(made, Custom(Model.from_cp_sat(made.model, made.shown)), backend="cpsat")
    for name in ("tetrahexes", "knights-tours", "six-colours"):
        puzzle = everyway.load(name)
        assert everyway.count(puzzle, backend="cpsat").all == puzzle.expect["all"]


def test_only_a_board_is_filled_in_a_fixed_order(monkeypatch):
    chosen, rule = [], cpsat._fills_a_board
    monkeypatch.setattr(cpsat, "_fills_a_board", lambda p: chosen.append(rule(p)) or chosen[-1])
    for name, has_fixed_order in (("tetrahexes", True), ("slitherlink", False)):
        assert everyway.count(name, backend="cpsat").all and set(chosen) == {has_fixed_order}
        chosen.clear()


@pytest.mark.parametrize("is_wide", [False, True])
def test_comparisons_that_are_enforced_directly_lose_no_solution(is_wide, monkeypatch):
    if is_wide:
        make_integers_wide(monkeypatch)
    enforced = []

    def noting(problem):
        enforced.append(enforceable(problem))
        return enforced[-1]

    monkeypatch.setattr(translation, "enforceable", noting)
    for seed in range(60):
        rng, model = random.Random(seed), Model()
        xs = [model.integer(name, 0, 2) for name in "wxyz"]
        comparisons = [
            (rng.sample(range(4), 2), rng.choice([eq, ne, le]), rng.randint(1, 3)) for _ in range(5)
        ]
        # A clause has comparisons of sums, with or without negation, and of single integers.
        clauses = [
            [(comparison, rng.random() < 0.5) for comparison in rng.sample(comparisons, length)]
            + [(([rng.randrange(4)], eq, rng.randrange(3)), True)]
            for length in rng.choices([1, 1, 2], k=3)
        ]

        def conditions(clause, values, negate):
            for (positions, compare, number), sign in clause:
                holds = compare(sum(values[position] for position in positions), number)
                yield holds if sign else negate(holds)

        for clause in clauses:
            model.require(reduce(or_, conditions(clause, xs, invert)))
        expected = {
            frozenset(zip("wxyz", values, strict=True))
            for values in product(range(3), repeat=4)
            if all(any(conditions(clause, values, not_)) for clause in clauses)
        }
        found = [frozenset(s.facts) for s in everyway.solutions(model, backend="cpsat")]
        assert (set(found), len(found)) == (expected, len(expected)), seed
    assert sum(map(bool, enforced)) > 20
