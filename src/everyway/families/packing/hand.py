"""Prepares the data with which hands/packing.js lets a user play a flat packing in the web page."""

from collections.abc import Mapping
from typing import Any

from everyway.families.labels import kinds_to_choose
from everyway.families.packing.scenes import piece_colours, remarks
from everyway.families.packing.spec import Piece, Spec
from everyway.grids.grid import Cell, Grid, scan_order
from everyway.pictures.colours import fill_colour, paint_colour
from everyway.pictures.stamps import UNIT
from everyway.support.text import printable


def data(spec: Spec, numbers: Mapping[Cell, int], optimum: int | None) -> dict[str, Any]:
    """Returns the board, pieces and rules as JSON data. `numbers` numbers the page's cells."""
    grid = spec.grid
    rim = spec.rim_cells()
    names = [piece.name for piece in spec.pieces]
    paints = sorted(spec.piece_paints)
    fills = map(fill_colour, piece_colours(spec).values())
    pieces = [
        {
            "name": printable(piece.name),
            "low": piece.low,
            "high": piece.high,
            "worth": spec.worth(piece),
            "fill": fill,
            "paint": [piece.colours.get(cell) for cell in piece.cells],
            "onRim": piece.name in spec.rim,
            "shuns": [n for n, other in enumerate(names) if (piece.name, other) in spec.apart],
            "given": [numbers[cell] for cell in piece.cells] if piece.given else None,
            "poses": [] if piece.given else _poses(grid, piece),
        }
        for piece, fill in zip(spec.pieces, fills, strict=True)
    ]
    kinds = _kinds_of_cells(spec)
    cells = [
        {
            "at": cell,
            "number": numbers[cell],
            "label": printable(spec.labels.get(cell, "")),
            "kind": kinds.get(cell),
            "isSpare": cell in spec.optional,
            "isRim": cell in rim,
            "refuses": [colour for colour in paints if not spec.may_lie(colour, cell)],
            "sides": [numbers[side] for side in grid.sides(cell) if side in spec.cells],
        }
        for cell in (*scan_order(grid, spec.cells), *spec.opened)
    ]
    return {
        "scripts": ["packing", "outlines", "hints", "covers"],
        "rules": printable(" ".join([*_basic_rules(spec), *remarks(spec)])),
        "board": cells,
        "open": [numbers[cell] for cell in spec.opened],
        "toOpen": _to_open(spec),
        "pieces": pieces,
        "paints": {colour: paint_colour(colour) for colour in paints},
        "maximise": spec.maximise,
        "optimum": optimum,
        "periods": grid.periods,
        "alternates": grid.alternates,
        "outlines": [grid.outline((0, 0)), grid.outline((0, 1))],  # of the two kinds of cell
        "scale": [UNIT * grid.spacing[0], UNIT * grid.spacing[1] / 3],
    }


def _to_open(spec: Spec) -> int:
    """Returns how many labelled cells the player chooses to leave uncovered, as for a date.

    They are the cells that the pieces are too few to cover. There is no such choice in a puzzle
    with optional cells, a condition on the rim, or a range of counts.
    """
    has_no_choice = spec.optional or spec.rim or spec.has_ranges
    spare = len(spec.cells) - spec.least_area
    return spare if not has_no_choice and 0 < spare <= len(spec.cells & spec.labels.keys()) else 0


def _kinds_of_cells(spec: Spec) -> dict[Cell, str]:
    """Returns each labelled cell's kind, such as "month", if the player leaves one of each open."""
    labels = {label: cell in spec.opened for cell, label in spec.labels.items()}
    kinds = kinds_to_choose(labels, spec.dice)
    kind_of = {label: kind for kind, names in kinds.items() for label in names}
    if len(kinds) != _to_open(spec):
        return {}
    return {cell: kind_of[label] for cell, label in spec.labels.items() if label in kind_of}


def _basic_rules(spec: Spec) -> list[str]:
    """Returns the usual rules as sentences for the player. `remarks` has the unusual ones."""
    sentences = ["Pieces may not overlap."]
    if not spec.maximise:
        spare = " but the dashed ones, which may stay empty" if spec.optional else ""
        spare = f" but {_to_open(spec)} that you choose" if _to_open(spec) else spare
        if len(set(_kinds_of_cells(spec).values())) > 1:
            spare += ", one from each die" if spec.dice else ", which make a date"
        sentences.insert(0, f"Cover every cell{spare}.")
    if any(piece.low and not piece.given for piece in spec.pieces):
        which = "each piece as often as it says" if spec.has_ranges else "all the pieces"
        sentences.append(f"Use {which}.")
    if spec.colours and spec.piece_paints:
        sentences.append("A dot may not lie on another colour.")
    return sentences


def _poses(grid: Grid, piece: Piece) -> list[dict[str, Any]]:
    """Lists the piece's orientations, the drawn one first.

    Each has its cells, and the indices of the orientations that a turn and a flip lead to.
    """
    shapes = list(dict.fromkeys(grid.turned(piece.cells, piece.orient)))
    turn, flip = (grid.motions[number] for number in grid.turn_and_flip)
    allowed = {"fixed": {}, "rotate": {"turn": turn}, "free": {"turn": turn, "flip": flip}}
    return [
        {"cells": shape}
        | {
            key: shapes.index(tuple(grid.at_home(motion.apply(shape))))
            for key, motion in allowed[piece.orient].items()
        }
        for shape in shapes
    ]
