"""Reads the doors of a sliding puzzle, which are cells that only certain pieces may enter."""

from typing import Any

from everyway.families import toml
from everyway.families.marks import position
from everyway.games.sliding.boards import read_board
from everyway.games.sliding.spec import EMPTY, WALL, SlidingSpec, mark_of
from everyway.grids.grid import Shape
from everyway.support.errors import InputError, brief, errors_at, unknown


def with_doors(spec: SlidingSpec, value: object) -> SlidingSpec:
    """Returns the puzzle with the doors of this table, which has the cells for each mark."""
    marks = dict.fromkeys(map(mark_of, spec.start))
    doors = {}
    for mark, given in toml.table(value).items():
        if mark not in marks:
            raise unknown("piece", mark, marks)
        with errors_at(mark):
            doors[mark] = _cells(spec, given)
    spec = spec._replace(doors=doors)
    for name, cells in spec.start.items():
        if shut := set(cells) - spec.room(name):
            fault = f"{brief(mark_of(name))} starts on a door that is not for it"
            raise InputError(f"{position(min(shut))}: {fault}")
    return spec


def _cells(spec: SlidingSpec, given: Any) -> Shape:
    """Reads a list of cells, each as its row and its column from 0, or a picture of the board."""
    rows, columns = spec.size
    if isinstance(given, list | tuple) and not any(isinstance(item, str) for item in given):
        for cell in given:
            if not (isinstance(cell, list | tuple) and [*map(type, cell)] == [int, int]):
                raise InputError(f"a cell is a row and a column, as in [[1, 2]], not {brief(cell)}")
            if not (0 <= cell[0] < rows and 0 <= cell[1] < columns):
                fault = f"the cell {brief(list(cell))} is off the board of {rows}x{columns}"
                raise InputError(f"{fault}; rows and columns count from 0")
        cells = set(map(tuple, given))
    else:
        size, drawn = read_board(given)
        if size != spec.size:
            fault = f"it is {size[0]}x{size[1]} and the start is {rows}x{columns}"
            raise InputError(f"{fault}; draw the whole board")
        # The picture may repeat the walls. If `#` is its only mark, that is how it draws the doors.
        hashes = set(drawn.pop(WALL, ())) - spec.walls
        if len(drawn) + bool(hashes) > 1:
            raise InputError(f"draw the doors with one mark, and the other cells as {EMPTY!r}")
        cells = hashes.union(*drawn.values())
    if not cells:
        raise InputError("it has no cell")
    if walled := cells & spec.walls:
        advice = f"draw a door as {EMPTY!r} in the start"
        raise InputError(f"the cell {list(min(walled))} is a wall; {advice}")
    return tuple(sorted(cells))
