"""Tests of `Model.from_cp_sat` against the meaning of each constraint in plain Python."""

from itertools import product
from random import Random

import pytest
from hypothesis import given
from ortools.sat.python import cp_model

import everyway
from everyway import Custom, InputError, Model, Symmetry
from everyway.modelling import imported

from helpers.backends import SOLVER_BACKENDS, counts
from helpers.effort import tries
from helpers.random_arithmetic import make_integers_wide
from helpers.random_cp_sat_models import KINDS, RandomCpModel
from helpers.random_models import agrees
from helpers.random_puzzles import randoms


@pytest.mark.parametrize(
    "kinds",
    [*([kind] for kind in KINDS), KINDS],
    ids=lambda kinds: kinds[len(kinds) // 2] + "+" * (len(kinds) > 1),
)
def test_each_constraint_with_and_without_enforcement(kinds):
    @tries(25)
    @given(randoms)
    def check(rng):
        made = RandomCpModel(rng, kinds)
        assert agrees(made, Custom(Model.from_cp_sat(made.model, made.shown)))

    check()


def test_narrowing_and_binary_digits_lose_nothing(monkeypatch):
    monkeypatch.setattr(imported, "_MOST_VALUES_UNNARROWED", 1)
    make_integers_wide(monkeypatch)

    @given(randoms)
    def check(rng):
        made = RandomCpModel(rng)
        assert agrees(made, Custom(Model.from_cp_sat(made.model, made.shown)))

    check()


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_league_tables_are_projected_and_have_symmetry(backend):
    """OEIS A001858 and A000571."""
    cp, teams = cp_model.CpModel(), range(5)
    beats = {(a, b): cp.new_bool_var("") for a in teams for b in teams if a < b}
    wins = [cp.new_int_var(0, 4, str(a)) for a in teams]
    for a in teams:
        cp.add(wins[a] == sum(beats[a, b] if a < b else ~beats[b, a] for b in teams if b != a))
    orders = [dict(zip("01234", order, strict=True)) for order in ("10234", "12340")]
    symmetries = [Symmetry(lambda fact, to=to: (to[fact[0]], fact[1])) for to in orders]
    search = everyway.solutions(
        Custom(Model.from_cp_sat(cp, wins), symmetries=symmetries), backend=backend
    )
    assert counts(search.finish()) == (291, 9, 9) and search.method.findings.plan.may_use_symmetry
    assert everyway.count(Custom(Model.from_cp_sat(cp)), backend=backend).all == 2**10


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_huge_ranges_that_others_determine(backend):
    cp = cp_model.CpModel()
    a, b = (cp.new_int_var(1, 30, name) for name in "ab")
    area, total = (cp.new_int_var(-(10**9), 10**9, name) for name in ("area", "total"))
    cp.add_multiplication_equality(area, a, b)
    cp.add(total == 10**6 * a + area)
    cp.add_modulo_equality(1, total, 97)
    expected = sum((10**6 * a + a * b) % 97 == 1 for a in range(1, 31) for b in range(1, 31))
    assert (
        everyway.count(Custom(Model.from_cp_sat(cp, [a, b, area])), backend=backend).all == expected
    )
    assert everyway.count(Model.from_cp_sat(cp), backend=backend).all == expected


def test_labels_assumptions_and_the_objective():
    cp = cp_model.CpModel()
    x, twin, other = (cp.new_int_var(1, 3, name) for name in ("x", "twin", "twin"))
    on = cp.new_bool_var("on")
    cp.add_all_different(x, twin, other, cp.new_constant(7))
    cp.add_assumption(on)
    cp.maximize(2.0 * x + twin - 10)
    search = everyway.solutions(Custom(Model.from_cp_sat(cp)))
    assert [s.facts for s in search] == [(("x", 3), ("twin#1", 2), ("twin#2", 1), "on")]
    assert search.result.optimum == -2
    cp.maximize(0.5 * x)
    with pytest.raises(InputError, match=r"whole number, not 0\.5"):
        Model.from_cp_sat(cp)


@pytest.mark.parametrize(
    "add, words",
    [
        (lambda cp, x: cp.add_reservoir_constraint([x], [1], 0, 1), "reservoir"),
        (lambda cp, x: cp.add_multiple_circuit([(0, 1, True), (1, 0, True)]), "multiple_circuit"),
        (lambda cp, x: cp.add_modulo_equality(x, x, x), "CP-SAT itself refuses"),
    ],
)
def test_the_rest_is_refused_by_name(add, words):
    add(cp := cp_model.CpModel(), cp.new_int_var(0, 3, "x"))
    with pytest.raises(InputError, match=words):
        Model.from_cp_sat(cp)


def test_wrong_arguments():
    cp, stranger = cp_model.CpModel(), cp_model.CpModel().new_bool_var("b")
    x = cp.new_int_var(0, 3, "x")
    for shown in ([stranger], [x + 1], ["x"], x):
        with pytest.raises(InputError, match="`shown` takes"):
            Model.from_cp_sat(cp, shown)
    with pytest.raises(InputError, match="takes an OR-Tools CpModel"):
        Model.from_cp_sat(Model())


def test_the_callers_model_is_left_as_it_is():
    cp = cp_model.CpModel()
    index, target, a, b = (cp.new_int_var(0, 1 + n, "") for n in range(4))
    older_form = cp.proto.constraints.add().element
    older_form.index, older_form.target = index.index, target.index
    older_form.vars.extend([a.index, b.index])
    cp.add_all_different([])
    cp.proto.constraints.add().name = "empty"
    before = str(cp.proto)
    assert everyway.count(Model.from_cp_sat(cp)).all == 3 * 5 + 3 * 4
    assert str(cp.proto) == before


def test_names_do_not_clash():
    cp = cp_model.CpModel()
    for value, name in enumerate(["a", "a", "a#1", "a##1", "", "#4"], 2):
        cp.new_int_var(value, value + 1, name)
    solution = next(everyway.solutions(Model.from_cp_sat(cp)))
    assert list(solution.values) == ["a#0", "a###1", "a#1", "a##1", "##4", "#4"]


def test_optional_boxes_lose_no_solution():
    """CP-SAT 9.15 finds only some of these if it is given the constraint whole."""
    for seed in (86, 470, 598):
        made = RandomCpModel(Random(seed), ["no_overlap_2d"])
        assert agrees(made, Custom(Model.from_cp_sat(made.model, made.shown)))


def test_a_symmetry_sees_only_the_values_of_a_domain_with_gaps():
    cp, values = cp_model.CpModel(), list(range(0, 3300, 3))
    cp.new_int_var_from_domain(cp_model.Domain.from_values(values), "x")
    mirror = dict(zip(values, values[::-1], strict=True))
    symmetry = Symmetry(lambda fact: ("x", mirror[fact[1]]))
    puzzle = Custom(Model.from_cp_sat(cp), symmetries=[symmetry])
    assert counts(everyway.count(puzzle)) == (1100, 550, 550)


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_a_cumulative_constraint_whose_amounts_vary(backend):
    cp = cp_model.CpModel()
    ranges = [(1, 4), (0, 2), (0, 3), (1, 3), (1, 3)]
    capacity, demand, start, size, later = (cp.new_int_var(*ends, "") for ends in ranges)
    first = cp.new_interval_var(start, size, cp.new_int_var(-9, 12, ""), "")
    fixed = [cp.new_fixed_size_interval_var(at, 3, "") for at in (2, later)]
    cp.add_cumulative([first, *fixed], [3, 2, demand], capacity)
    expected = sum(
        all(3 * (s <= t < s + n) + 2 * (2 <= t < 5) + d * (u <= t < u + 3) <= c for t in range(7))
        for c, d, s, n, u in product(*(range(low, high + 1) for low, high in ranges))
    )
    assert everyway.count(Model.from_cp_sat(cp), backend=backend).all == expected == 41
