"""Tests of what a result reports, and of pickling results and solutions."""

import pickle
from copy import deepcopy

import pytest

import everyway

from helpers.backends import counts
from helpers.paths import ROOT


def lamps(number):
    model = everyway.Model()
    for lamp in range(number):
        model.variable(lamp)
    return model


def test_a_model_with_no_symmetry_has_one_count(tmp_path):
    result = everyway.count(lamps(3))
    assert str(result).startswith("puzzle: 8 in all (") and result.to_dict()["distinct"] == 8
    everyway.save(everyway.solutions(lamps(3)), tmp_path / "all.svg")
    assert "distinct" not in (tmp_path / "all.svg").read_text("utf-8") + repr(result)
    assert "12 distinct" in str(everyway.count("queens"))


def test_tables_and_listings_of_such_a_model_have_one_count(run):
    path = ROOT / "tests/cases/or-operator.py"
    text = "".join(run(command, path).out for command in ("verify", "enumerate"))
    assert "6" in text and not any(word in text for word in ("distinct", "rotation", "orbit"))
    assert run("verify", path, "--format=json").json[0]["distinct"] == 6


@pytest.mark.parametrize("name", ["soma", "tetrahexes", "neighbours", "queens", "pegs"])
def test_a_result_can_be_pickled(name):
    result = everyway.solutions(name).finish()
    again = pickle.loads(pickle.dumps(result))
    assert again == result == deepcopy(result) and again.to_json() == result.to_json()
    assert str(again) == str(result) and again._repr_svg_().startswith("<svg")
    if result.puzzle.family == "custom":
        with pytest.raises(everyway.ResourceError, match="load it again"):
            everyway.count(again.puzzle)
    else:
        assert counts(everyway.count(again.puzzle)) == counts(result)


def test_a_solution_can_be_pickled():
    solution = next(everyway.solutions("soma"))
    assert str(pickle.loads(pickle.dumps(solution))) == str(solution)
