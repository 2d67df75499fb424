"""Tests that a grid is one file and one line of registration."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import pytest

import everyway
from everyway import models
from everyway.grids import GRIDS, grid_named

from helpers.paths import ROOT

PACKAGE = Path(everyway.__file__).parent

BOARD = "#.#.#.#/.#.#.#./#.#.#.#/.#.#.#./#.#.#.#"
PIECES = {"D": "#./.#", "V": "#.#/.#.", "J": "#.#./...#"}
WALL = f'family = "packing"\ngrid = "brick"\nboard = "{BOARD}"\n[pieces]\n' + "".join(
    f'{name} = {{ shape = "{shape}", count = "any" }}\n' for name, shape in PIECES.items()
)
PAIR = """family = "packing"
grid = "brick"
board = "#.#.#/.#.#."
pieces = { A = "#.#/.#.", B = "#./.#" }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A folder with some puzzles, and a copy of the package to which the brick wall is added."""
    folder = tmp_path_factory.mktemp("bricks")
    copy = shutil.copytree(PACKAGE, folder / "everyway")
    shutil.copytree(Path(models.__file__).parent, copy / "models", dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/additions/grids/brick.py", copy / "grids")
    with (copy / "grids/__init__.py").open("a") as file:
        file.write('GRIDS["brick"] = "everyway.grids.brick"\n')
    (folder / "wall.toml").write_text(WALL)
    (folder / "pair.toml").write_text(PAIR)
    return folder


def run(folder, command, code=0):
    """Runs a command of the copy, and returns its output, or its message if it is to fail."""
    words = [sys.executable, "-m", "everyway", *command.split()]
    settings = {**os.environ, "PYTHONPATH": str(folder)}
    ran = subprocess.run(words, cwd=folder, env=settings, capture_output=True, encoding="utf-8")
    assert ran.returncode == code, ran.stderr
    return ran.stderr if code else ran.stdout


def three_counts(folder, arguments):
    result = json.loads(run(folder, f"count {arguments} --format json"))
    return result["all"], result["rotations"], result["distinct"]


def cells_of(picture):
    rows = enumerate(picture.split("/"))
    return frozenset((y, x) for y, row in rows for x, mark in enumerate(row) if mark == "#")


def counts_by_brute_force():
    """Returns the three counts of the wall, without any code of the package."""
    board = cells_of(BOARD)
    rotations = [(1, 1), (-1, -1)]
    motions = [*rotations, (1, -1), (-1, 1)]
    places = {
        frozenset((row + down * y, column + right * x) for y, x in cells_of(shape))
        for shape, (down, right), (row, column) in product(PIECES.values(), motions, board)
    }

    def tilings(free):
        if not free:
            yield frozenset()
        for place in places:
            if place <= free and min(free) in place:
                yield from (rest | {place} for rest in tilings(free - place))

    def image(tiling, down, right):
        """Returns the tiling after a motion about the board's centre, which is (2, 3)."""
        return frozenset(
            frozenset((2 + down * (y - 2), 3 + right * (x - 3)) for y, x in place)
            for place in tiling
        )

    found = list(tilings(board))
    return tuple(
        len({frozenset(image(tiling, *motion) for motion in group) for tiling in found})
        for group in ([(1, 1)], rotations, motions)
    )


def test_the_counts_are_those_of_a_brute_force(folder):
    expected = counts_by_brute_force()
    assert expected[0] > expected[1] > expected[2] > 1
    for backend in ("auto", "dfs"):
        assert three_counts(folder, f"wall.toml --backend {backend}") == expected
    # Hexagons have the same neighbours and more motions, so the grid's own motions were used.
    (folder / "hexagons.toml").write_text(WALL.replace("brick", "hex"))
    assert three_counts(folder, "hexagons.toml")[0] > expected[0]


def test_an_exported_file_reads_back_as_the_same_puzzle(folder):
    text = run(folder, "export wall.toml --format toml")
    assert 'grid = "brick"' in text
    (folder / "again.toml").write_text(text)
    assert run(folder, "export again.toml --format toml") == text
    assert three_counts(folder, "again.toml") == counts_by_brute_force()


def test_it_is_drawn_as_text(folder):
    drawing = """\
┌───────────────┬───────┐
│   1       A   │   2   │
└───┐       ┌───┘   ┌───┘
    │   A   │   B   │
    └───────┴───────┘"""
    assert drawing in run(folder, "enumerate pair.toml")


def test_it_is_drawn_as_svg(folder):
    run(folder, "enumerate pair.toml -o pair.svg")
    sizes = set()
    for path in ElementTree.parse(folder / "pair.svg").iterfind(".//{*}path"):
        corners = re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d"))
        axes = ([*map(float, axis)] for axis in zip(*corners, strict=True))
        sizes.add(tuple(max(axis) - min(axis) for axis in axes))
    assert sizes == {(96, 48), (72, 48)}  # A brick is 48 wide and 24 tall.


def test_it_can_be_played_in_the_web_page(folder):
    run(folder, "enumerate pair.toml -o pair.html")
    page = (folder / "pair.html").read_text(encoding="utf-8")
    data = json.JSONDecoder().raw_decode(page, page.index('{"solutions":'))[0]
    assert len(data["solutions"]) == 1
    game = data["game"]
    assert sorted(len(cell["sides"]) for cell in game["board"]) == [2, 2, 3, 3, 4]
    assert [len(outline) for outline in game["outlines"]] == [6, 6]
    # A half turn leaves the slanted domino as it is, and a flip makes it lean the other way.
    domino = game["pieces"][1]["poses"]
    assert sorted(domino[domino[0]["turn"]]["cells"]) == [[0, 0], [1, 1]]
    assert sorted(domino[domino[0]["flip"]]["cells"]) == [[0, 0], [1, -1]]


@pytest.mark.parametrize("command", ["export --format xmpuzzle", "count --take-apart", "smallest"])
def test_what_is_only_for_other_grids_refuses_it_by_name(command, folder):
    assert "not for the brick grid" in run(folder, f"{command} pair.toml", code=2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("board =", 'wrap = "rows"\nboard =', "this is the brick grid"),
        ("#./.#", "##", "bricks stand on every second column"),
        ('"#./.#"', '{ set = "trihexes" }', 'needs grid = "hex"'),
    ],
)
def test_a_file_that_does_not_suit_it_is_refused(old, new, message, folder):
    (folder / "wrong.toml").write_text(PAIR.replace(old, new))
    assert message in run(folder, "count wrong.toml", code=2)


def lines_that_test_a_grid(source):
    """Returns the lines that compare with a grid's object, class or name, or look its name up."""
    objects = {name.upper() for name in GRIDS}
    objects |= {cls.__name__ for name in GRIDS for cls in type(grid_named(name)).__mro__[:-3]}
    lines = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Subscript):
            tested = node.slice
        elif isinstance(node, ast.Compare | ast.MatchValue | ast.MatchClass) or (
            isinstance(node, ast.Call) and re.search(r"^isinstance$|\.get$", ast.unparse(node.func))
        ):
            tested = node
        else:
            continue
        for part in ast.walk(tested):
            is_object = getattr(part, "id", None) in objects or getattr(part, "attr", 0) in objects
            is_name = isinstance(part, ast.Constant) and part.value in GRIDS
            reads_name = isinstance(part, ast.Attribute) and ast.unparse(part).endswith("grid.name")
            if is_object or is_name or reads_name:
                lines.add(node.lineno)
    return sorted(lines)


def test_no_code_outside_the_folder_tests_which_grid_it_has():
    for test in ("g is HEX", "name == 'cube'", "table[spec.grid.name]", "isinstance(g, HexGrid)"):
        assert lines_that_test_a_grid(test) == [1]
    found = {}
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        # The editor has only the public API, in which a grid is its name.
        if not name.startswith(("grids/", "editor/")):
            found[name] = lines_that_test_a_grid(path.read_text(encoding="utf-8"))
    assert {name: lines for name, lines in found.items() if lines} == {}
