"""Tests of what docs/internals.md promises to someone who extends everyway."""

import ast
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import everyway
from everyway import models
from everyway.backends import backend_named
from everyway.formats.loading import FAMILIES
from everyway.search.execution import execute
from everyway.search.options import Options
from everyway.search.progress import Meter
from everyway.support.cancelling import Deadline
from everyway.symmetry.census import ListedCensus

from helpers.backends import BACKENDS
from helpers.paths import ROOT

PACKAGE = Path(everyway.__file__).parent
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
    for command in ("tree", "calendar", "smallest", "orders"):
        ran = extended(f"{command} row.toml")
        assert ran.returncode == 2 and ran.stderr.startswith("everyway: row: "), command


def test_no_code_tests_which_family_or_back_end_it_has():
    names = {*FAMILIES, "custom", *BACKENDS}
    classes = {"Packing", "Neighbours", "Custom", "ExactCover", "Sliding", "DeclaredGame"}
    classes |= {"Solver", "Native", "Dfs", "Sat"}
    found = []
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            is_test = isinstance(node, ast.Compare) or (
                isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"
            )
            for part in ast.walk(node) if is_test else ():
                word = getattr(part, "id", None) or getattr(part, "attr", None)
                if word in classes or (isinstance(part, ast.Constant) and part.value in names):
                    found.append(f"{path}:{node.lineno}")
    assert found == []


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_plan_is_data_that_a_fresh_engine_can_execute(backend):
    puzzle = everyway.packing("3x4", {"D": {"shape": "##", "count": "any"}})
    search = everyway.solutions(puzzle, backend=backend)
    search.finish()
    plan = pickle.loads(pickle.dumps(search.plan))
    engine = (own := backend_named(backend)).engine(own.problem(puzzle, None))
    census, meter = ListedCensus(plan.group, plan.cases), Meter(Deadline(), Options(), lambda: None)
    for batch in execute(plan, engine, meter, None, None):
        for witness in batch.found:
            list(census.add(witness, batch.case))
    assert census.all == 11  # OEIS A001835


def test_the_walk_through_names_real_functions():
    page = (ROOT / "docs/internals.md").read_text()
    links = re.findall(r"\[`([\w.]+)`\]\((\.\./src/\S+\.py)\)", page)
    functions = [(name, path) for name, path in links if not name.endswith(".py")]
    assert len(functions) > 15
    for name, path in functions:
        source = (ROOT / "docs" / path).read_text()
        assert all(re.search(rf"\b(def|class) {part}\b", source) for part in name.split(".")), name
