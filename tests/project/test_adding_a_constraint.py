"""Tests that a new kind of constraint is one file and one line, and then works everywhere."""

import json
import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

import everyway

from helpers.paths import ROOT

REGISTRATION = 'Model.no_triples = Verb("no_triples", "no_triples")'
PUZZLE = """
from everyway import Custom, Model, Symmetry

def puzzle(rows=3, columns=3, shifted=0):
    model = Model()
    cells = [(row, column) for row in range(rows) for column in range(columns)]
    grid = [[model.variable((row, column)) for column in range(columns)] for row in range(rows)]
    for line in [*grid, *zip(*grid)]:
        model.no_triples(line)
    symmetries = [Symmetry(lambda cell: (cell[0], columns - 1 - cell[1]), mirror=True)]
    if rows == columns:
        symmetries.append(Symmetry(lambda cell: (cell[1], rows - 1 - cell[0])))
    if shifted:
        symmetries = [Symmetry(lambda cell: (cell[0], (cell[1] + 1) % columns))]
    return Custom(model, symmetries=symmetries)
"""


def turns(grid):
    for _ in range(4):
        grid = tuple(zip(*grid[::-1], strict=True))
        yield grid


# On a board of 3x3, the rule says that every row and every column has both values.
GRIDS = [
    grid
    for grid in product(product((0, 1), repeat=3), repeat=3)
    if all(len(set(line)) == 2 for line in (*grid, *zip(*grid, strict=True)))
]
COUNTS = (
    len(GRIDS),
    len({min(turns(grid)) for grid in GRIDS}),
    len({min(*turns(grid), *turns(grid[::-1])) for grid in GRIDS}),
)


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs the command of a copy of the package that has the new file and its line."""
    folder = tmp_path_factory.mktemp("extended")
    copy = shutil.copytree(Path(everyway.__file__).parent, folder / "everyway")
    shutil.copy(ROOT / "tests/additions/constraints/no_triples.py", copy / "modelling/verbs")
    with (copy / "modelling/model.py").open("a") as file:
        file.write(f"{REGISTRATION}\n")
    (folder / "binairo.py").write_text(PUZZLE)

    def command(words):
        words = [sys.executable, "-m", "everyway", *words.split()]
        settings = {**os.environ, "PYTHONPATH": str(folder)}
        return subprocess.run(words, cwd=folder, env=settings, capture_output=True, text=True)

    return command


def result_of(ran):
    assert ran.returncode == 0, ran.stderr
    result = json.loads(ran.stdout)
    assert result["complete"]
    return result


def counts(result):
    return result["all"], result["rotations"], result["distinct"]


# `native` counts by Burnside's lemma, and refuses to count unless the symmetries are proven.
@pytest.mark.parametrize("backend", ["cpsat", "sat", "clasp", "native", "auto"])
def test_each_back_end_counts(backend, extended):
    result = result_of(extended(f"count binairo.py --backend {backend} --format json"))
    assert counts(result) == COUNTS


@pytest.mark.parametrize("backend", ["cpsat", "sat", "clasp"])
def test_each_solver_lists(backend, extended):
    words = f"enumerate binairo.py --backend {backend} --symmetry none --format json"
    found = [sorted(solution["true"]) for solution in result_of(extended(words))["solutions"]]
    cells = list(product(range(3), repeat=2))
    expected = [[[row, column] for row, column in cells if grid[row][column]] for grid in GRIDS]
    assert sorted(found) == sorted(expected)


def test_a_count_of_far_too_many_to_list(extended):
    # After its first value, a line is a sequence of runs of length 1 or 2.
    fibonacci = [0, 1]
    while len(fibonacci) <= 101:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    lines = 2 * fibonacci[101]
    palindromes = 2 * fibonacci[50]  # The run in the middle has length 2.
    result = result_of(extended("count binairo.py --set rows=1 --set columns=100 --format json"))
    assert counts(result) == (lines, lines, (lines + palindromes) // 2)


def test_a_false_symmetry_is_refused(extended):
    ran = extended("count binairo.py --set rows=1 --set columns=5 --set shifted=1")
    assert ran.returncode == 2 and "a symmetry is not one" in ran.stderr


def test_jobs_and_a_checkpoint_that_is_resumed(extended):
    words = "count binairo.py --backend sat --jobs 2 --checkpoint run.db --format json"
    for _ in range(2):
        assert counts(result_of(extended(words))) == COUNTS


def test_a_model_counter_agrees_on_the_exported_clauses(extended):
    lines = [line.split() for line in extended("export binairo.py").stdout.splitlines()]
    counter = pytest.importorskip("pyganak").Counter()
    counter.add_clauses([list(map(int, line[:-1])) for line in lines if line[0] not in ("c", "p")])
    counter.set_sampling_set(list(range(1, 10)))
    assert counter.count() == len(GRIDS)


def test_a_certificate(extended):
    assert extended("certify binairo.py -o proof").returncode == 0
    assert f"{len(GRIDS)} in all" in extended("check proof --model binairo.py").stdout


def test_an_exact_cover_is_refused_in_the_words_of_the_constraint(extended):
    ran = extended("export binairo.py --format dlx")
    assert ran.returncode == 2 and "it has a line with no triples" in ran.stderr
