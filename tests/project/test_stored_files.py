"""Tests that the files in tests/stored, which earlier releases wrote, can still be opened."""

import shutil

import pytest

import everyway

from helpers.backends import counts
from helpers.paths import ROOT

STORED = ROOT / "tests/stored/1"


@pytest.mark.parametrize("folder", sorted(STORED.glob("proof-*")), ids=lambda path: path.name)
def test_certificates(folder):
    proved = everyway.check(folder)
    assert counts(proved) == counts(everyway.count(proved.puzzle)) != (0, 0, 0)


@pytest.mark.parametrize(
    "name, backend, distinct", [("soma", "native", 240), ("tetromino", "cpsat", 783)]
)
def test_unfinished_checkpoints(name, backend, distinct, tmp_path):
    path = shutil.copy(STORED / f"{name}.db", tmp_path)
    search = everyway.solutions(name, backend=backend, checkpoint=path)
    found = [solution.facts for solution in search]
    assert len(found) == len(set(found)) == distinct and search.result.resumed_fraction > 0


def test_a_challenge():
    assert counts(everyway.count(STORED / "challenge.toml")) == (1, 1, 1)


def test_the_checkpoint_of_a_count_with_a_limit(tmp_path):
    path = shutil.copy(STORED / "tetromino-limit.db", tmp_path)
    assert counts(everyway.count("tetromino", checkpoint=path)) == (3106, 1566, 783)


def test_a_checkpoint_from_when_auto_chose_otherwise(tmp_path):
    path = shutil.copy(STORED / "six-colours-auto.db", tmp_path)
    result = everyway.count("six-colours", checkpoint=path)
    assert (result.backend, result.all, result.complete) == ("sat", 4998, True)
    assert everyway.count("six-colours").backend != "sat"


def test_a_certificate_in_every_verb():
    folder = ROOT / "tests/stored/2/proof-verbs"
    proved = everyway.check(folder, model=folder / "puzzle.py")
    counted = everyway.count(proved.puzzle)
    assert (proved.optimum, proved.all) == (counted.optimum, counted.all) and proved.all


def test_the_certificate_of_a_game():
    folder = ROOT / "tests/stored/2/proof-game"
    assert counts(everyway.check(folder, model=folder / "puzzle.py")) == (3, 3, 3)


def test_the_certificate_of_a_sliding_puzzle():
    proved = everyway.check(ROOT / "tests/stored/2/proof-sliding")
    assert (proved.optimum, *counts(proved)) == (5, 3, 3, 3)


def test_a_checkpoint_on_the_way_to_an_optimum(tmp_path):
    path = shutil.copy(ROOT / "tests/stored/2/golomb.db", tmp_path)
    result = everyway.count(everyway.load("golomb", {"marks": 6}), backend="sat", checkpoint=path)
    assert (result.optimum, *counts(result)) == (17, 8, 8, 4)


def test_a_checkpoint_with_assemblies_that_are_yet_to_be_taken_apart(tmp_path):
    path = shutil.copy(ROOT / "tests/stored/2/soma-apart.db", tmp_path)
    search = everyway.solutions("soma", take_apart=True, checkpoint=path)
    assert len({solution.facts for solution in search}) == search.result.assemblies == 240
    assert search.result.complete and search.result.resumed_fraction > 0


REFUSED = ROOT / "tests/stored/2/refused"


def corrected(name, slip, mended, write):
    (stored,) = (REFUSED / name).glob("puzzle.*")
    with pytest.raises(everyway.InputError):
        everyway.load(stored)
    return write(stored.read_text("utf-8").replace(slip, mended), f"fixed{stored.suffix}")


@pytest.mark.parametrize(
    "name, slip, mended, wrong, expected",
    [
        ("proof-crosses", "X", "#", "?", 36),
        ("proof-wall", "Ax", "AB", "A#", 1),
        ("proof-either", "a or b", "a", "a | b", 3),
    ],
)
def test_a_certificate_whose_puzzle_is_now_refused(name, slip, mended, wrong, expected, run, write):
    own = [] if "either" not in name else ["--model", REFUSED / name / "puzzle.py"]
    run("check", REFUSED / name, *own).refused("name that with --model", code=1)
    assert (
        everyway.check(REFUSED / name, model=corrected(name, slip, mended, write)).all == expected
    )
    other = corrected(name, slip, wrong, write)
    run("check", REFUSED / name, "--model", other).refused("the proof is not for it", code=1)


def test_a_checkpoint_whose_puzzle_is_now_refused(tmp_path, write):
    path = shutil.copy(REFUSED / "crosses.db", tmp_path)
    search = everyway.solutions(corrected("proof-crosses", "X", "#", write), checkpoint=path)
    assert len({solution.facts for solution in search}) == 9
    assert (search.result.backend, *counts(search.result)) == ("cpsat", 36, 12, 9)


@pytest.mark.parametrize(
    "name, expected",
    {
        "askew": 10,
        "colour-word": 2,
        "few-cells": 1,
        "labels": 0,
        "no-empty-cell": 1,
        "strange-colours": 32,
        "tile-x": 3,
    }.items(),
)
def test_an_export_opens_although_it_would_be_refused_if_it_were_typed(name, expected, write):
    path = ROOT / f"tests/stored/2/exported/{name}.toml"
    assert everyway.count(path).all == expected
    with pytest.raises(everyway.InputError):
        everyway.load(write(path.read_text("utf-8").replace("version = 1", "")))


@pytest.mark.parametrize("name, expected", [("wide", 39), ("imported", 20)])
def test_the_files_of_a_model_that_is_now_built_otherwise(name, expected, tmp_path):
    folder = ROOT / f"tests/stored/2/proof-{name}"
    assert everyway.check(folder, model=folder / "puzzle.py").all == expected
    path = shutil.copy(ROOT / f"tests/stored/2/{name}.db", tmp_path)
    model = everyway.load(folder / "puzzle.py").model()  # It need not come from a file.
    search = everyway.solutions(model, checkpoint=path)
    resumed = [solution.facts for solution in search]
    assert len(resumed) == expected and search.result.resumed_fraction > 0
    assert set(resumed) == {solution.facts for solution in everyway.solutions(model)}


def test_the_files_of_a_model_with_arithmetic(tmp_path):
    folder = ROOT / "tests/stored/3/proof-arithmetic"
    proved = everyway.check(folder, model=folder / "puzzle.py")
    path = shutil.copy(ROOT / "tests/stored/3/arithmetic.db", tmp_path)
    search = everyway.solutions(proved.puzzle, checkpoint=path)
    assert len({solution.facts for solution in search}) == search.result.all == proved.all
    assert search.result.resumed_fraction > 0


def test_the_certificate_of_a_flatzinc_file():
    proved = everyway.check(ROOT / "tests/stored/3/proof-flatzinc")
    assert proved.all == everyway.count(proved.puzzle).all > 0
