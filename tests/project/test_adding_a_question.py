"""Tests that a new question takes one file and one line of registration."""

import ast
import json
import os
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest

import everyway
from everyway.registry import COMMANDS

from helpers.paths import ROOT

PACKAGE = Path(everyway.__file__).parent
REGISTRATION = (
    'COMMANDS["backbone"] = Entry(PLAYING, "the facts that hold in every solution", "backbone")\n'
)

LAMPS = """
from everyway import Model

def puzzle(n=4):
    model = Model()
    lit = [model.variable(lamp) for lamp in range(n)]
    model.exactly(3, lit)
    model.at_most(1, lit[:2])
    return model
"""


def brute_force(n):
    """Returns the lamps that are lit whenever three of n are, but not both of the first two."""
    solutions = [set(lit) for lit in combinations(range(n), 3) if not {0, 1} <= set(lit)]
    return sorted(set.intersection(*solutions))


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python with a copy of the package, to which the file and the line were added."""
    folder = tmp_path_factory.mktemp("question")
    copy = shutil.copytree(PACKAGE, folder / "everyway")
    shutil.copytree(ROOT / "models", copy / "models", dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/additions/questions/backbone.py", copy / "questions")
    with (copy / "registry.py").open("a") as registry:
        registry.write(REGISTRATION)
    (folder / "lamps.py").write_text(LAMPS)

    def run(*words):
        settings = {**os.environ, "PYTHONPATH": str(folder)}
        words = [sys.executable, *words]
        return subprocess.run(words, cwd=folder, env=settings, capture_output=True, text=True)

    return run


@pytest.fixture
def command(python):
    return lambda words: python("-m", "everyway", *words.split())


def test_it_appears_in_the_help_under_its_heading(command):
    sections = command("--help").stdout.split("\n\n")
    [section] = [text for text in sections if text.startswith("What does the puzzle look like")]
    assert section.endswith("\n  backbone    the facts that hold in every solution")
    assert "--tally" in command("backbone --help").stdout


def test_it_answers_in_text(command):
    assert brute_force(4) == [2, 3]
    ran = command("backbone lamps.py --tally --time-limit 60")
    assert (ran.returncode, ran.stdout) == (0, "Every solution has 2, 3.\n")
    assert ran.stderr == "note: 2 facts\n"


@pytest.mark.parametrize("n", [4, 5])
def test_it_answers_in_json(n, command):
    ran = command(f"backbone lamps.py --set n={n} --backend sat --format json")
    assert json.loads(ran.stdout) == {"version": 1, "puzzle": "lamps", "facts": brute_force(n)}


def test_the_shared_options_reach_its_searches(command):
    ran = command("backbone lamps.py --backend nothing")
    assert ran.returncode == 2 and "unknown back end" in ran.stderr
    ran = command("backbone lamps.py --time-limit 0")
    assert ran.returncode == 3 and "the time limit was reached" in ran.stderr


def test_it_is_a_public_function(python):
    ran = python("-c", "from everyway import *; print(backbone('lamps.py').facts)")
    assert ran.stdout == f"{brute_force(4)}\n"


@pytest.mark.parametrize(
    ("words", "expected"),
    [("backbone lamps.py -o out.json", {"backbone"}), ("count lamps.py", set()), ("--help", set())],
)
def test_a_command_imports_no_other_question(words, expected, python):
    ran = python("-v", "-m", "everyway", *words.split())
    questions = [*COMMANDS, "estimate", "backbone"]
    imported = {name for name in questions if f"import 'everyway.questions.{name}'" in ran.stderr}
    assert (ran.returncode, imported) == (0, expected)


def test_type_checkers_see_the_same_public_names():
    stub = ast.parse((PACKAGE / "__init__.pyi").read_text("utf-8"))
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    exported = {name.asname: node.module for node in imports for name in node.names if name.asname}
    assert exported == everyway._MODULES
