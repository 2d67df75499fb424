"""The grids on which puzzles lie.

To add a grid, derive it from `grid.Grid` in a new file of this folder, and add a line to `GRIDS`.
Code outside this folder asks a grid what it needs to know, and never tests which grid it has.
"""

from importlib import import_module

from everyway.grids.grid import Grid

#: For each value of `grid` in a puzzle file, the module that holds the grid under that name in
#: capitals. A module is imported only when a puzzle needs it.
GRIDS = {
    "square": "everyway.grids.square",
    "cube": "everyway.grids.cube",
    "hex": "everyway.grids.hex",
    "triangle": "everyway.grids.triangle",
    "sphere": "everyway.grids.spheres",
}


def grid_named(name: str) -> Grid:
    grid: Grid = getattr(import_module(GRIDS[name]), name.upper())
    return grid
