"""Results, progress and stops say what is known, and no more."""

import json
import subprocess
import sys

import pytest
from support import ROOT

import everyway
from everyway.search import progress
from everyway.support import memory


def lamps(number):
    model = everyway.Model()
    for lamp in range(number):
        model.variable(lamp)
    return model


def test_a_model_with_no_symmetry_has_one_count(tmp_path):
    result = everyway.count(lamps(3))
    assert str(result).startswith("puzzle: 8 in all (") and result.to_dict()["distinct"] == 8
    everyway.save(everyway.solutions(lamps(3)), tmp_path / "all.svg")
    assert "distinct" not in (tmp_path / "all.svg").read_text() + repr(result)
    assert "12 distinct" in str(everyway.count("queens"))


def test_tables_and_listings_of_such_a_model_have_one_count(run):
    path = ROOT / "tests/cases/or-operator.py"
    text = "".join(run(command, path).out for command in ("verify", "enumerate"))
    assert "6" in text and not any(word in text for word in ("distinct", "rotation", "orbit"))
    assert run("verify", path, "--format=json").json[0]["distinct"] == 6


def test_a_stop_for_memory_names_the_cap(run):
    words = ["dominoes", "--set", "board=30x30", "--memory", 20]
    counted, sampled = run("count", *words), run("sample", *words)
    assert (counted.code, sampled.code) == (3, 3)
    assert all("20 MB, which --memory raises" in text for text in (counted.out, sampled.err))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such containers")
def test_the_default_cap_is_half_of_what_is_available(monkeypatch, write):
    import psutil

    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [write("max\n", "none")])
    assert memory.default_mb() == pytest.approx(psutil.virtual_memory().available / 2e6, rel=0.5)
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [write("100000000\n", "limit")])
    assert everyway.count("queens").memory == 50


@pytest.mark.parametrize(
    "name, parameters, backend, words",
    [
        ("dominoes", {"board": "14x14"}, "auto", "counting without listing"),
        ("golomb", {"marks": 6}, "sat", "the best value so far is"),
        ("tetromino", {}, "cpsat", "+ distinct"),
        ("klotski", {}, "auto", " states"),
    ],
)
def test_progress_says_what_is_going_on(name, parameters, backend, words, monkeypatch):
    monkeypatch.setattr(progress, "_INTERVAL", 0)
    reports = []
    everyway.count(everyway.load(name, parameters), backend=backend, on_progress=reports.append)
    assert any(words in report.remark for report in reports)
    assert not any(report.remark.startswith("0") for report in reports)


@pytest.mark.parametrize(
    "words, backend", [([], "cpsat"), (["--backend=dfs"], "dfs"), (["--solver", "glucose4"], "sat")]
)
def test_the_script_stays_on_cp_sat(words, backend):
    command = [sys.executable, ROOT / "scripts/enumerate.py", "neighbours", "--format=json", *words]
    assert json.loads(subprocess.check_output(command))["backend"] == backend
