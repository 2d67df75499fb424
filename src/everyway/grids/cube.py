"""The grid of cubes."""

from everyway.grids.grid import Polyforms
from everyway.grids.square import LETTERS, SQUARE, CartesianGrid

_SOLID_TETRACUBES = "A=##/#.|.#/.. B=##/#.|../#. P=##/#.|#./.."


class CubeGrid(CartesianGrid):
    """The grid of cubes, in layers of squares."""

    name = "cube"
    dimensions = 3
    layer_grid = SQUARE
    polyforms = Polyforms(
        suffix="cubes",
        prefixes="mono di tri tetra penta hexa hepta",
        largest=7,
        letters=f"{_SOLID_TETRACUBES} {LETTERS}",  # A flat polycube has its polyomino's letter.
        classics={"soma": f"V=##/#. L=###/#.. T=###/.#. Z=.##/##. {_SOLID_TETRACUBES}"},
    )


CUBE = CubeGrid()
