"""Named sets of pieces, grown cell by cell and given their customary letters."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from everyway.grids.grid import CUBE, GRIDS, Grid, Shape
from everyway.support.errors import InputError, unknown

_PREFIXES = ["mon", "d", "tr", "tetr", "pent", "hex", "hept", "oct", "non"]
_GREEK = ["mono", "di", "tri", "tetra", "penta", "hexa", "hepta", "octa", "nona"]
# Each kind's grid, and its largest size whose pieces stay within the limit on their cells.
_KINDS = {"ominoes": ("square", 9), "cubes": ("cube", 7), "hexes": ("hex", 7)}
_KINDS |= {"iamonds": ("triangle", 11)}
_NAMES = {f"{prefix}ominoes": (n, "ominoes") for n, prefix in enumerate(_PREFIXES, 1)}
_NAMES |= {f"{prefix}iamonds": (n, "iamonds") for n, prefix in enumerate(_PREFIXES, 1)}
_NAMES |= {p + kind: (n, kind) for kind in ("cubes", "hexes") for n, p in enumerate(_GREEK[:7], 1)}

# Only names for the generated shapes: a shape that is missing here gets a numbered name.
_LETTERS = {
    "square": "M=# D=## I=### L=##/#. I=#### O=##/## T=###/.#. L=###/#.. S=.##/##. "
    "F=.##/##./.#. I=##### L=####/#... N=###./..## P=###/##. T=###/.#./.#. U=#.#/### "
    "V=###/#../#.. W=#../##./.## X=.#./###/.#. Y=####/.#.. Z=##./.#./.##",
    "cube": "A=##/#.|.#/.. B=##/#.|../#. P=##/#.|#./..",
    "hex": "I=#.#.#.# J=#.#.#./.....# O=#.#./.#.# P=#.#.#/.#... S=#.#..../...#.#. "
    "U=#...#/.#.#. Y=...#/#.#./...#",
    "triangle": "C=..####/.##... E=#####/..#.. F=####/#.#. G=####/.##. H=.####/.##.. I=###### "
    "J=#####/#.... O=###/### P=..#.../.##### S=..###/###.. V=..###/.##.# X=.###/.###",
}
_LETTERS["cube"] += " " + _LETTERS["square"]  # a flat polycube goes by its polyomino's letter


def named_set(name: str, grid: Grid) -> tuple[dict[str, Shape], str | None]:
    """The set's pieces, and the `orient` that its name calls for, if any."""
    words = re.sub(r"[\s_]+", "-", name.strip().casefold())
    one_sided = words.startswith("one-sided-")
    words = words.removeprefix("one-sided-")
    if words == "soma":
        _require_grid(name, "cube", grid)
        shapes = {"V": _letter(CUBE, 3)["L"], **_letter(CUBE, 4)}
        shapes["Z"] = shapes.pop("S")
        return {letter: shapes[letter] for letter in "VLTZABP"}, None
    numbered = re.fullmatch(r"(\d{1,9})-(ominoes|cubes|hexes|iamonds)", words)
    if not numbered and words not in _NAMES:
        raise unknown("set of pieces", name, [*_NAMES, "soma", "one-sided-pentominoes"])
    size, kind = (int(numbered[1]), numbered[2]) if numbered else _NAMES[words]
    home, largest = _KINDS[kind]
    if not 1 <= size <= largest:
        raise InputError(f"{name}: sets of poly{kind} go from 1 to {largest} cells")
    solid = grid.dimensions == 3 and home == "square"
    if not solid:
        _require_grid(name, home, grid)
    elif one_sided:
        raise InputError(f"{name}: a flat piece can always be turned over on {grid}")
    shapes = _letter(GRIDS[home], size, one_sided)
    if solid:
        shapes = {letter: tuple((0, *cell) for cell in shape) for letter, shape in shapes.items()}
    return shapes, "rotate" if one_sided else None


def _require_grid(name: str, needed: str, grid: Grid) -> None:
    """Refuses the set of this name on any other grid than its own."""
    if grid.name != needed:
        raise InputError(f'the set {name!r} needs grid = "{needed}"')


def polyforms(grid: Grid, size: int, orient: str) -> list[Shape]:
    """Every connected shape of this many cells, once."""
    shapes: list[Shape] = [(grid.home((0,) * grid.dimensions),)]
    for _ in range(size - 1):
        seen: set[Shape] = set()
        grown = []
        for shape in shapes:
            for side in {side for cell in shape for side in grid.sides(cell)} - set(shape):
                if tuple(sorted(grid.at_home([*shape, side]))) not in seen:
                    orientations = grid.orientations([*shape, side], orient)
                    seen |= orientations
                    grown.append(min(orientations))
        shapes = grown
    return sorted(shapes)


def customary_shapes(grid: Grid) -> Iterator[tuple[str, Shape]]:
    """Each shape that has a customary letter on this grid, after that letter."""
    for entry in _LETTERS.get(grid.name, "").split():
        letter, picture = entry.split("=")
        cells = (
            (layer, row, column)[-grid.dimensions :]
            for layer, rows in enumerate(picture.split("|"))
            for row, marks in enumerate(rows.split("/"))
            for column, mark in enumerate(marks)
            if mark == "#"
        )
        yield letter, tuple(cells)


def _letter(grid: Grid, size: int, one_sided: bool = False) -> dict[str, Shape]:
    """All shapes of this size, each under its customary letter or a spare one."""
    orient = grid.usual_orient
    customary = {
        min(grid.orientations(cells, orient)): (letter, cells)
        for letter, cells in customary_shapes(grid)
        if len(cells) == size
    }
    shapes = polyforms(grid, size, orient)
    spare = [letter for letter in ascii_uppercase if letter not in dict(customary.values())]
    named = {}
    for number, shape in enumerate(shapes, 1):
        if shape in customary:
            letter, shape = customary[shape]
        else:
            letter = spare.pop(0) if len(shapes) <= len(ascii_uppercase) else str(number)
        named[letter] = shape
        if one_sided and (
            mirrored := grid.orientations(shape, "free") - grid.orientations(shape, "rotate")
        ):
            named[letter.lower() if letter.isalpha() else f"{letter}m"] = min(mirrored)
    order = sorted(named, key=lambda name: (len(name), name.upper(), name))
    return {name: named[name] for name in order}
