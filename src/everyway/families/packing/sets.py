"""Makes the named sets of pieces, such as "pentominoes", by growing shapes cell by cell."""

import re
from collections.abc import Iterator
from itertools import chain
from string import ascii_uppercase

from everyway.grids import GRIDS, grid_named
from everyway.grids.grid import Grid, Polyforms, Shape
from everyway.support.errors import InputError, unknown


def named_set(name: str, grid: Grid) -> tuple[dict[str, Shape], str | None]:
    """Returns the pieces of the set by their names, and the `orient` that the set implies, if any.

    A solid grid also accepts the sets of its `layer_grid`, such as pentominoes made of cubes.
    """
    words = re.sub(r"[\s_]+", "-", name.strip().casefold())
    one_sided = words.startswith("one-sided-")
    words = words.removeprefix("one-sided-")
    owner, names, size = _find_set(name, words, grid)
    is_flat_in_solid = owner is grid.layer_grid
    if size is not None and not 1 <= size <= names.largest:
        raise InputError(f"{name}: sets of poly{names.suffix} go from 1 to {names.largest} cells")
    if owner is not grid and not is_flat_in_solid:
        raise InputError(f'the set {name!r} needs grid = "{owner.name}"')
    if size is None:
        return dict(_read_shapes(names.classics[words], owner)), None
    if is_flat_in_solid and one_sided:
        raise InputError(f"{name}: a flat piece can always be turned over on {grid}")
    shapes = _lettered(owner, size, one_sided)
    if is_flat_in_solid:
        shapes = {letter: tuple((0, *cell) for cell in shape) for letter, shape in shapes.items()}
    return shapes, "rotate" if one_sided else None


def _find_set(name: str, words: str, first: Grid) -> tuple[Grid, Polyforms, int | None]:
    """Returns the grid that has the set, its names for sets, and the size of the set's pieces.

    `words` is the normalised name, and the grid `first` is searched before the others. The size is
    5 for "pentominoes" or "5-ominoes", and None for a classic set such as "soma".
    """
    choices = ["one-sided-pentominoes"]
    for grid in chain([first], map(grid_named, GRIDS)):
        if names := grid.polyforms:
            sizes = {prefix + names.suffix: n for n, prefix in enumerate(names.prefixes.split(), 1)}
            if numbered := re.fullmatch(rf"(\d{{1,9}})-{names.suffix}", words):
                return grid, names, int(numbered[1])
            if words in sizes or words in names.classics:
                return grid, names, sizes.get(words)
            choices += [*sizes, *names.classics]
    raise unknown("set of pieces", name, choices)


def _connected_shapes(grid: Grid, size: int, orient: str) -> list[Shape]:
    """Returns every connected shape of this many cells, in one orientation each."""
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
    """Yields each customary letter of this grid, with its shape."""
    return _read_shapes(grid.polyforms.letters if grid.polyforms else "", grid)


def _read_shapes(text: str, grid: Grid) -> Iterator[tuple[str, Shape]]:
    """Yields the letters and shapes of a text such as "D=## L=##/#."."""
    for entry in text.split():
        letter, picture = entry.split("=")
        cells = (
            (layer, row, column)[-grid.dimensions :]
            for layer, rows in enumerate(picture.split("|"))
            for row, marks in enumerate(rows.split("/"))
            for column, mark in enumerate(marks)
            if mark == "#"
        )
        yield letter, tuple(cells)


def _lettered(grid: Grid, size: int, one_sided: bool) -> dict[str, Shape]:
    """Returns all shapes of this size, each under its customary letter or else a spare name.

    With `one_sided`, a shape's mirror image is a further piece, named in lower case.
    """
    orient = grid.usual_orient
    customary = {
        min(grid.orientations(cells, orient)): (letter, cells)
        for letter, cells in customary_shapes(grid)
        if len(cells) == size
    }
    shapes = _connected_shapes(grid, size, orient)
    spare = [letter for letter in ascii_uppercase if letter not in dict(customary.values())]
    named = {}
    for number, shape in enumerate(shapes, 1):
        if shape in customary:
            letter, shape = customary[shape]
        elif len(shapes) <= len(ascii_uppercase):
            letter = spare.pop(0)
        else:
            letter = str(number)
        named[letter] = shape
        if not one_sided:
            continue
        if mirrored := grid.orientations(shape, "free") - grid.orientations(shape, "rotate"):
            named[letter.lower() if letter.isalpha() else f"{letter}m"] = min(mirrored)
    order = sorted(named, key=lambda name: (len(name), name.upper(), name))
    return {name: named[name] for name in order}
