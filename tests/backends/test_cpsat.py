"""Tests of the behaviour that is particular to the CP-SAT back end."""

import random

import pytest

import everyway
from everyway import Custom, Model
from everyway.backends.cpsat import solving as cpsat

from helpers.random_arithmetic import RandomArithmetic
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
