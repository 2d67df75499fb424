"""Reads a board of Rush Hour in the form that the public databases use: 36 characters in a row."""

import re
from collections import defaultdict

from everyway.families.grammar import without_style
from everyway.families.marks import position
from everyway.games.sliding.spec import SlidingSpec, shifted
from everyway.grids.grid import Cell
from everyway.support.errors import InputError, brief

_SIDE = 6
_RED_CAR = "A"


def read_rush_hour(value: object) -> SlidingSpec:
    """Returns the puzzle in which car A must reach the right edge. Rows may be set apart."""
    if not isinstance(value, str):
        raise InputError(f"must be a string of {_SIDE**2} characters, not {brief(value)}")
    text = re.sub(r"[\s/]", "", without_style(value))
    if len(text) != _SIDE**2:
        advice = "; leave out the numbers around the board" if re.search(r"\d", text) else ""
        raise InputError(f"it has {len(text)} characters, and a board has {_SIDE**2}{advice}")
    cells = defaultdict[str, list[Cell]](list)
    for number, mark in enumerate(text):
        cell = divmod(number, _SIDE)
        if not re.fullmatch("[A-Zox.]", mark):
            how = "write a car as a capital letter, an empty cell as 'o' or '.', and a wall as 'x'"
            raise InputError(f"{position(cell)}: cannot read {brief(mark)}; {how}")
        cells[mark].append(cell)
    cars = {mark: tuple(shape) for mark, shape in cells.items() if mark.isupper()}
    for mark, shape in cars.items():
        row, column = shape[0]
        across = tuple((row, column + n) for n in range(len(shape)))
        down = tuple((row + n, column) for n in range(len(shape)))
        if len(shape) < 2 or shape not in (across, down):
            raise InputError(
                f"{position(shape[0])}: the car {mark!r} is no bar of two or more cells"
            )
    if (red := cars.get(_RED_CAR)) is None:
        raise InputError(f"there is no car {_RED_CAR!r}, which is the one that must get out")
    if red[0][0] != red[1][0]:
        raise InputError(f"{position(red[0])}: the car {_RED_CAR!r} must lie along a row")
    goal = shifted(red, 0, _SIDE - 1 - red[-1][1])
    if blocked := [cell for cell in goal if cell in cells["x"]]:
        raise InputError(
            f"{position(blocked[0])}: a wall stands where the car {_RED_CAR!r} must end"
        )
    return SlidingSpec(
        (_SIDE, _SIDE), frozenset(cells["x"]), cars, {_RED_CAR: goal}, "straight", True
    )
