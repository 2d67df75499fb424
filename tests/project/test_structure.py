"""Tests of what docs/internals.md promises to someone who extends everyway."""

import ast
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import everyway
from everyway import models
from everyway.backends import backend_named
from everyway.backends.engine import Monitor
from everyway.formats.loading import FAMILIES
from everyway.search.execution import execute
from everyway.search.formulation import PuzzleFormulation
from everyway.support.cancelling import Deadline
from everyway.symmetry.census import ListedCensus

from helpers.backends import BACKENDS
from helpers.paths import ROOT

PACKAGE = Path(everyway.__file__).parent
SOURCES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text("utf-8"))
    for path in PACKAGE.rglob("*.py")
    if "models" not in path.relative_to(PACKAGE).parts
}
REGISTRATIONS = [
    ("formats/loading.py", 'FAMILIES["lamps"] = "everyway.families.lamps.file"'),
    ("backends/__init__.py", 'BACKENDS += ("subsets",)'),
]


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs the command of a copy that has the two folders in additions/, and a line for each."""
    folder = tmp_path_factory.mktemp("extended")
    copy = shutil.copytree(PACKAGE, folder / "everyway")
    shutil.copytree(Path(models.__file__).parent, copy / "models", dirs_exist_ok=True)
    shutil.copytree(ROOT / "tests/additions", copy, dirs_exist_ok=True)
    for registry, line in REGISTRATIONS:
        with (copy / registry).open("a") as file:
            file.write(f"{line}\n")
    (folder / "row.toml").write_text('family = "lamps"\nlamps = 7\n[expect]\nall = 34\n')

    def command(words):
        words = [sys.executable, "-m", "everyway", *words.split()]
        settings = {**os.environ, "PYTHONPATH": str(folder)}
        return subprocess.run(words, cwd=folder, env=settings, capture_output=True, text=True)

    return command


@pytest.mark.parametrize(
    "options", ["", "--backend subsets", "--backend subsets --jobs 2 --checkpoint run.db"]
)
def test_a_new_family_and_a_new_back_end_count(options, extended):
    result = json.loads(extended(f"count row.toml --format json {options}").stdout)
    # A Fibonacci number, of which 8 read the same both ways.
    assert (result["all"], result["distinct"], result["complete"]) == (34, (34 + 8) // 2, True)


@pytest.mark.long
def test_compare_takes_a_new_back_end_where_it_can(extended):
    for puzzle, joins in (("row.toml", True), ("neighbours", False)):
        ran = extended(f"compare {puzzle}")
        assert ran.returncode == 0 and ("subsets" in ran.stdout) == joins
    assert "20 variables at most" in extended("count soma --backend subsets").stderr


def test_a_new_family_works_in_each_command_or_is_refused_by_name(extended):
    for command in ("show", "enumerate -o all.html", "verify", "sample", "export", "certify -o p"):
        assert extended(f"{command} row.toml").returncode == 0, command
    for command in ("clues", "placements", "hint"):
        assert extended(f"{command} row.toml").returncode == 0, command
    assert "34 in all" in extended("check p").stdout
    assert "row.toml: " in extended("edit row.toml").stderr
    for command in ("tree", "calendar", "smallest", "orders"):
        ran = extended(f"{command} row.toml")
        assert ran.returncode == 2 and ran.stderr.startswith("everyway: row: "), command


def test_no_code_tests_which_family_or_back_end_it_has():
    names = {*FAMILIES, "custom", *BACKENDS}
    classes = {"Neighbours", "Custom", "ExactCover", "Sliding", "DeclaredGame"}
    classes |= {
        "CoverEngine",
        "DomainEngine",
        "DfsEngine",
        "SatEngine",
        "CpSatEngine",
        "ClaspEngine",
        "Packing",
    }
    found = []
    for name, tree in SOURCES.items():
        for node in ast.walk(tree):
            is_test = isinstance(node, ast.Compare) or (
                isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"
            )
            for part in ast.walk(node) if is_test else ():
                word = getattr(part, "id", None) or getattr(part, "attr", None)
                if word in classes or (isinstance(part, ast.Constant) and part.value in names):
                    found.append(name)
    # The editor has only the public API, and so has its own way to draw each family.
    assert [name for name in found if not name.startswith("editor/")] == []


def test_only_questions_and_exports_ask_whether_a_puzzle_is_a_game():
    """Some questions have another answer for a game. The import contracts cover all lower code."""
    folders = {
        name.partition("/")[0] for name, tree in SOURCES.items() if mentions(tree, "GamePuzzle")
    }
    assert folders == {"games", "questions", "proof"}


def mentions(tree, name):
    return any(getattr(node, "id", None) == name for node in ast.walk(tree))


def test_a_puzzle_has_few_methods_and_no_flags():
    members = {name: value for name, value in vars(everyway.Puzzle).items() if name[0] != "_"}
    assert sum(map(callable, members.values())) <= 13
    assert not [name for name, value in members.items() if isinstance(value, bool)]


def test_every_class_has_a_docstring_and_every_type_a_name_of_its_own():
    nodes = (node for tree in SOURCES.values() for node in ast.walk(tree))
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    assert [node.name for node in classes if not ast.get_docstring(node)] == []
    names = Counter(node.name for node in classes)
    assigned = (n for tree in SOURCES.values() for n in tree.body if isinstance(n, ast.Assign))
    targets = (ast.unparse(node.targets[0]) for node in assigned)
    names.update(name for name in targets if re.fullmatch(r"[A-Z][a-z]\w+", name))  # type aliases
    assert [name for name, number in names.items() if number > 1] == []


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_plan_is_data_that_a_fresh_engine_can_execute(backend):
    puzzle = everyway.packing("3x4", {"D": {"shape": "##", "count": "any"}})
    search = everyway.solutions(puzzle, backend=backend)
    search.finish()
    plan = pickle.loads(pickle.dumps(search.method.findings.plan))
    chosen = backend_named(backend)
    problem = chosen.problem(PuzzleFormulation(puzzle, None))
    census = ListedCensus(plan.group, plan.cases)
    for batch in execute(plan, chosen.engine(problem), Monitor(Deadline()), problem):
        for witness in batch.found:
            list(census.add(witness, batch.case))
    assert census.all == 11  # OEIS A001835


def test_the_walk_through_names_real_functions():
    page = (ROOT / "docs/internals.md").read_text("utf-8")
    links = re.findall(r"\[`([\w.]+)`\]\((\.\./src/\S+\.py)\)", page)
    functions = [(name, path) for name, path in links if not name.endswith(".py")]
    assert len(functions) > 15
    for name, path in functions:
        source = (ROOT / "docs" / path).read_text("utf-8")
        assert all(re.search(rf"\b(def|class) {part}\b", source) for part in name.split(".")), name
