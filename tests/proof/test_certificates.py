"""Tests that certificates are accepted when they are right, and rejected when altered."""

import json
import os
import random
import shutil
import subprocess
import sys
from hashlib import sha256

import psutil
import pytest
from hypothesis import given

import everyway
from everyway import CheckFailed, Custom
from everyway.formats import dimacs
from everyway.modelling.aim import Aim
from everyway.proof import certificate

from helpers import brute_force as brute
from helpers.backends import counts
from helpers.effort import tries
from helpers.processes import has_ended, start, wait_for
from helpers.random_models import RandomModel
from helpers.random_puzzles import marble_games, neighbours_puzzle, packing_puzzle, packings


@pytest.mark.parametrize(
    "name, expected", [("tetromino", (3106, 1566, 783)), ("neighbours", (1, 1, 1))]
)
def test_the_founding_puzzles(name, expected, run):
    assert run("certify", name, "-o", "proof").code == 0
    command = [sys.executable, "-X", "importtime", "-m", "everyway", "check", "proof"]
    checked = subprocess.run([*command, "--format", "json"], capture_output=True, text=True)
    proved = json.loads(checked.stdout)
    assert (proved["all"], proved["rotations"], proved["distinct"]) == expected
    assert "pysat" not in checked.stderr and "ortools" not in checked.stderr


@tries(25)
@given(packings())
def test_random_packings(tmp_path_factory, case):
    (data, solutions), folder = case, tmp_path_factory.mktemp("proof")
    everyway.certify(packing_puzzle(data), folder)
    assert counts(everyway.check(folder)) == brute.three_counts(
        solutions, brute.packing_symmetries(data)
    )


@tries(12)
@given(marble_games())
def test_random_neighbours(tmp_path_factory, game):
    for encoding in ("rounds", "steps"):
        folder = tmp_path_factory.mktemp("proof")
        everyway.certify(neighbours_puzzle(*game), folder, encoding=encoding)
        assert everyway.check(folder).all == len(brute.neighbours(*game))


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("f.cnf", "p cnf 3 1\nc p show 1 2 0\n1 2 3 0", 4),
        ("f.dlx", "a b | x\na x:1\nb x:1\nb x:2\na b", 2),
        ("none.toml", 'family = "packing"\nboard = "4x5"\npieces = "tetrominoes"', 0),
    ],
)
def test_other_files(name, text, expected, run, write):
    assert run("certify", write(text, name), "-o", "proof").code == 0
    assert everyway.check("proof").all == expected


def test_code_runs_only_if_it_is_named(run, write, tmp_path):
    source = everyway.load("queens").origin.data + b"\nopen('ran', 'w').close()\n"
    run("certify", write(source, "mine.py"), "--set", "n=6", "-o", "proof")
    os.remove("ran")
    run("check", "proof").refused("--model")
    run("check", "proof", "--model", "langford").refused("langford", "not the same", code=1)
    assert not os.path.exists("ran")
    assert run("check", "proof", "--model", "mine.py", "--format", "json").json["all"] == 4


def test_a_model_with_helpers_and_rules(tmp_path):
    everyway.certify("pegs", tmp_path)
    assert counts(everyway.check(tmp_path, model="pegs")) == (4, 4, 3)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    for name in ("tetrahexes", "neighbours"):
        everyway.certify(name, folder / name)
    return folder


def lines(change):
    return lambda data: b"".join(change(data.splitlines(keepends=True)))


def reseal(folder, **changes):
    """As a careful forger would: the digests must not be what catches him."""
    manifest = json.loads((folder / "manifest.json").read_text("utf-8")) | changes
    for name in manifest["sha256"]:
        manifest["sha256"][name] = sha256((folder / name).read_bytes()).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    "name, change, reason",
    [
        ("solutions.jsonl", lines(lambda old: old[1:]), "it claims 18"),
        ("solutions.jsonl", lines(lambda old: [old[1], *old[1:]]), "line 2 repeats line 1"),
        ("solutions.jsonl", lambda old: old.replace(b'"O"', b'"Y"', 1), "line 1"),
        ("solutions.jsonl", lambda old: old.replace(b'"orbit": 2', b'"orbit": 1', 1), "'orbit'"),
        ("solutions.jsonl", lambda old: old[:-40], "line 9 is not a solution"),
        (
            "manifest.json",
            lambda old: old.replace(b'"distinct": 9', b'"distinct": 8'),
            "it claims 8",
        ),
        (
            "manifest.json",
            lambda old: old.replace(b'"version": 1', b'"version": 9'),
            "version is 9",
        ),
        ("manifest.json", lambda old: old.replace(b'": "puzzle.toml', b'": "../x.toml'), "no name"),
        ("puzzle.toml", lambda old: b'orient = "rotate"\n' + old, "illegal"),
        ("formula.cnf", lambda old: old + b"0\n", "not what the puzzle"),
        ("formula.cnf", lines(lambda old: old[:-1]), "not what the puzzle"),
        ("proof.drat", lambda old: b"", "without the empty clause"),
        ("proof.drat", lambda old: b"a\0", "does not follow"),
        ("proof.drat", lambda old: old[: len(old) // 2], "the proof fails"),
    ],
)
def test_tampering_is_rejected(name, change, reason, originals, run, tmp_path):
    folder = shutil.copytree(originals / "tetrahexes", tmp_path / "proof")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    run("check", folder).refused(code=1)
    reseal(folder)
    run("check", folder).refused(reason, code=1)


def test_a_borrowed_or_missing_proof(originals, run, tmp_path):
    folder = shutil.copytree(originals / "tetrahexes", tmp_path / "proof")
    shutil.copy(originals / "neighbours/proof.drat", folder)
    reseal(folder)
    run("check", folder).refused("the proof fails", code=1)
    (folder / "proof.drat").unlink()
    run("check", folder).refused("missing", code=1)


def test_only_the_proof_catches_a_thorough_forgery(originals, run, tmp_path):
    folder = shutil.copytree(originals / "neighbours", tmp_path / "proof")
    (folder / "solutions.jsonl").write_text("")
    formula = certificate.formula(everyway.load("neighbours").model(), [])
    (folder / "formula.cnf").write_text("".join(dimacs.lines(*formula)), newline="\n")
    reseal(folder, all=0, rotations=0, distinct=0)
    run("check", folder).refused("does not follow", code=1)


def test_an_altered_final_colouring(originals, run, tmp_path):
    folder = shutil.copytree(originals / "neighbours", tmp_path / "proof")
    path = folder / "solutions.jsonl"
    path.write_text(path.read_text("utf-8").replace('[["white"', '[["black"'))
    reseal(folder)
    run("check", folder).refused("'final'", code=1)


@pytest.mark.parametrize("limit", [["--proof-limit", 0.01], ["--time-limit", 0.5]])
def test_too_large_leaves_nothing(limit, run):
    run("certify", "pentominoes", "-o", "proof", *limit).refused("limit", code=3)
    assert not os.listdir()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it ends at its time limit")
def test_the_prover_dies_with_the_command(tmp_path):
    with start("certify", "pentominoes", "-o", tmp_path / "proof") as process:
        (prover,) = wait_for(psutil.Process(process.pid).children)
        wait_for(lambda: any(path.stat().st_size for path in tmp_path.glob(".*/proof.drat")))
        process.kill()
    assert wait_for(lambda: has_ended(prover)) and not (tmp_path / "proof").exists()


def test_a_folder_in_use_is_kept(run, write, tmp_path):
    write("mine", "notes.txt")
    run("certify", "neighbours", "-o", tmp_path).refused("not an empty folder")
    assert os.listdir() == ["notes.txt"]


def test_random_models_are_certified(tmp_path, write):
    for seed in range(25):
        source = (
            "import random\nfrom helpers.random_models import RandomModel\ndef puzzle():\n"
            f" return RandomModel(random.Random({seed}), objective={seed % 2}).model\n"
        )
        path, folder = write(source, "random_model.py"), tmp_path / str(seed)
        expected, optimum = RandomModel(random.Random(seed), objective=seed % 2).solutions()
        everyway.certify(path, folder)
        result = everyway.check(folder, model=path)
        assert (result.all, result.optimum) == (len(expected), optimum)


HIDDEN_COST = """
from everyway import Model
def puzzle():
    model = Model()
    model.variable("lamp")
    model.minimise(model.integer("cost", 1, 3, shown=False))
    return model
"""


def test_a_certificate_proves_that_nothing_is_better(run, write, tmp_path, monkeypatch):
    path = write(HIDDEN_COST, "cost.py")
    assert run("certify", path, "-o", "proof").code == 0
    assert (
        "Optimum: 1, proved.\nProved: there are no others, and none"
        in run("check", "proof", "--model", path).out
    )
    manifest = json.loads((file := tmp_path / "proof/manifest.json").read_text("utf-8"))
    for claim in ({"optimum": 2}, {"optimum": 0}, {"optimum": None}, {"encoding_version": 1}):
        file.write_text(json.dumps(manifest | claim))
        run("check", "proof", "--model", path).refused(code=1)
    # The same two solutions reach a cost of 2, so only the proof can tell that it is no optimum.
    aiming_at = Custom.aiming_at
    monkeypatch.setattr(
        Custom,
        "aiming_at",
        lambda p, aim: aiming_at(p, Aim.at_optimum(2) if aim.optimum is not None else aim),
    )
    with pytest.raises(CheckFailed, match="did not list"):
        everyway.certify(path, tmp_path / "false")


def test_a_certificate_under_a_large_group(tmp_path):
    puzzle = everyway.load("latin-squares", {"n": 4})
    everyway.certify(puzzle, tmp_path)
    assert counts(everyway.check(tmp_path, model="latin-squares")) == (576, 2, 2)
