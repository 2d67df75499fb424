"""Which of a picture's marks are cells. Most can mean either "here" or "blocked"."""

from collections.abc import Collection, Mapping

from everyway.families.picture_parser import without_style
from everyway.modelling.grids import HEX, Cell, Grid, bounds
from everyway.support.errors import InputError

_CELL = "#Xx*1■█◼⬛●×"
_GAP = ".0_-□·・◻⬜○"
#: The marks for a cell with no piece on it, or for no cell, in a picture of placed pieces.
UNCOVERED = _GAP + "#?"
_CIRCLES, _CROSSES = "○◯〇⭕", "×Xx✕✖❌"


def _meanings(used: Collection[str], name: str | None) -> tuple[str, str]:
    """The marks for cells and those for gaps, in a picture that uses these."""
    solid = {mark for mark in used if mark in _CELL}
    # In Japan and Korea a circle is yes and a cross is no.
    circles = any(mark in _CIRCLES for mark in used)
    if circles and solid <= set(_CROSSES) and (solid or "?" not in used):
        cells, gaps = _CIRCLES, _GAP + _CROSSES
    elif name and not solid and (letter := without_style(name.strip())[:1]).isalnum():
        cells, gaps = letter + letter.swapcase(), _GAP
    else:
        cells, gaps = _CELL, _GAP
    return cells + ("?" if name is None else ""), "".join(gap for gap in gaps if gap not in cells)


def position(cell: Cell) -> str:
    """The cell's place in a picture, as a reader counts. Layers go by their labels, from 0."""
    return "".join(f"layer {n}, " for n in cell[:-2]) + f"row {cell[-2] + 1}, column {cell[-1] + 1}"


def gaps_in(value: object, name: str | None) -> str:
    """The marks that mean no cell in this picture, of a piece with this name or of the board."""
    texts = value if isinstance(value, list | tuple) else [value]
    return _meanings({mark for text in texts for mark in without_style(str(text))}, name)[1]


def cells_among(
    marks: Mapping[Cell, str], name: str | None, grid: Grid
) -> tuple[dict[Cell, str], list[str]]:
    """The cells of a piece with this name, or of the board, and any doubts about them."""
    used = dict.fromkeys(marks.values())
    solid, gaps = _meanings(used, name)
    for cell, mark in marks.items():
        if mark not in solid and mark not in gaps:
            raise InputError(
                f"{position(cell)}: cannot read {mark!r}; draw a cell as '#' and no cell as '.'"
            )
    cells = {cell: "?" if mark == "?" else "#" for cell, mark in marks.items() if mark in solid}
    if not cells:
        raise InputError("the picture has no cells; draw a cell as '#' and no cell as '.'")
    yes = [mark for mark in used if mark in solid and mark != "?"]
    no = [mark for mark in used if mark in gaps]
    doubts = []
    if (
        len({mark.lower() for mark in yes}) > 1
        or len(no) > 1
        or set(no) & set(_CROSSES)
        or (name is None and ("×" in yes or ("○" in no and "●" not in yes)))
        or (name is None and no and _may_be_inside_out(cells, marks, yes, grid))
    ):
        kinds = {"cells": yes, "gaps": no}
        readings = [f"{_listed(own)} as {kind}" for kind, own in kinds.items() if own]
        doubts.append(
            f"the picture was read with {', and '.join(readings)}; to leave no doubt, draw each "
            "cell to be covered as '#', and each blocked one as '.'"
        )
    if name and len(marks) == 1 and yes[0].isalpha() and yes[0].upper() == name.upper():
        doubts.append("a piece's letter alone was read as one cell, not as the name of a shape")
    return cells, doubts


def _listed(marks: Collection[str]) -> str:
    return " and ".join(map(repr, marks))


def _may_be_inside_out(
    cells: Collection[Cell], marks: Collection[Cell], yes: Collection[str], grid: Grid
) -> bool:
    """Whether the gaps would make a likely board, and the cells its obstacles."""
    parity = sum(min(cells)) % 2  # between hexagons stand gaps that could never be cells
    gaps = [c for c in marks if c not in cells and (grid is not HEX or sum(c) % 2 == parity)]
    if not set(yes) <= {"#", "1"}:  # a cross or a black square as often means "blocked"
        return 3 * len(gaps) >= len(cells)
    if len(gaps) <= len(cells):
        return False
    region = grid.region(min(cells), cells)
    return len(region) < len(cells) or bounds(cells) != bounds([*cells, *gaps])
