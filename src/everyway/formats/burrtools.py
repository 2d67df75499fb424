"""Reads BurrTools' .xmpuzzle files of cubes and of spheres."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from everyway.families.packing.file import merge_groups
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.spec import Piece, Spec
from everyway.formats import assemblies
from everyway.grids.cube import CUBE
from everyway.grids.grid import Cell, Grid, into_picture
from everyway.grids.spheres import SPHERE, to_cell
from everyway.pictures.colours import unique_colour
from everyway.support import limits
from everyway.support.errors import InputError, brief, errors_at, unknown

_GRIDS = {0: CUBE, 2: SPHERE}  # by BurrTools' number for the type of grid
_OTHER_GRIDS = {1: "triangular prisms", 3: "rhombic tetrahedra", 4: "tetrahedra and octahedra"}
# XML forbids these, and BurrTools writes them as they are typed into names and comments.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|&#0*(?:[12]?\d|3[01]|x0*1?[0-9a-fA-F]);")
_VOXEL = re.compile(r"([_#+])(\d*)")  # empty, fixed or variable, and then any colour's number
_SOLVED = "2"  # the state of a problem whose stored counts are final


def read(text: str, parameters: Mapping[str, Any]) -> Packing:
    """Returns the problem that the parameter `problem` names, or the first."""
    if stray := parameters.keys() - {"problem"}:
        raise unknown("parameter", min(stray), ["problem"])
    root = _parse(text)
    if (kind := _number(root.find("gridType"), "type", 0)) not in _GRIDS:
        name = _OTHER_GRIDS.get(kind, f"type {kind}")
        raise InputError(f"the grid of {name} is not supported, only those of cubes and spheres")
    problems, chosen = root.findall("problems/problem"), parameters.get("problem", 1)
    if type(chosen) is not int or not 1 <= chosen <= len(problems):
        raise InputError(f"there is no problem {brief(chosen)}: the file has {len(problems)}")
    with errors_at(f"problem {chosen}"):
        puzzle = _problem(problems[chosen - 1], root.findall("shapes/voxel"), _GRIDS[kind])
    puzzle.source = root.findtext("comment", "").strip()  # it often names the designer
    if len(problems) > 1 and not parameters:
        note = f"this is problem 1 of {len(problems)}; choose another with --set problem=2"
        puzzle.notes = [*puzzle.notes, note]
    return puzzle


def _parse(text: str) -> Element:
    """Returns the root element. XML that could expand without bound is refused."""
    if "<!DOCTYPE" in text or "<!ENTITY" in text:
        raise InputError("XML with a document type or entities is not supported")
    limits.require(text.count("<"), 2 * limits.VARIABLES, "XML tags")
    try:
        root = fromstring(_CONTROLS.sub(" ", text).lstrip())
    except ParseError as error:
        raise InputError(f"not valid XML: {error}") from None
    if root.tag != "puzzle":
        raise InputError(f"not a BurrTools file: its root is {brief(root.tag)}")
    return root


def _problem(problem: Element, shapes: list[Element], grid: Grid) -> Packing:
    """Reads one problem of the file. It refers to the shapes by their positions in `shapes`."""

    def voxels(reference: Element | None) -> tuple[str, dict[Cell, str], dict[Cell, str]]:
        """Returns the name, the marks and the colours of the shape that the element refers to."""
        number = _number(reference, "id")
        if number >= len(shapes):
            raise InputError(f"there is no shape with the id {number}")
        with errors_at(f"shape S{number + 1}"):
            return f"S{number + 1}", *_voxels(shapes[number], grid)

    _, board, colours = voxels(problem.find("result"))
    pieces: list[Piece] = []
    total_cells = 0
    groups = defaultdict(list)  # for each group: pairs of an index into `pieces` and its copies
    for entry in problem.findall("shapes/shape"):
        low, high = _range(entry)
        try:
            name, cells, paint = voxels(entry)
        except InputError:
            if high:
                raise
            continue  # BurrTools never looks at a shape that is not used
        if "+" in cells.values():
            if not high:
                continue
            raise InputError(f"shape {name}: variable cubes in a piece are not supported")
        total_cells += len(cells)
        limits.require(total_cells, limits.PIECE_CELLS, "cells in all the pieces")
        if low > high:
            raise InputError(f"shape {name}: its min is above its max")
        for group, copies in _groups(entry, high):
            groups[group].append((len(pieces), copies))
        pieces.append(Piece(name, tuple(sorted(cells)), low, high, "rotate", paint))
    if not pieces:
        raise InputError("there are no pieces")
    optional = frozenset(cell for cell, mark in board.items() if mark == "+")
    listed = _told_apart(pieces, grid)
    spec = Spec(grid, frozenset(board), listed, optional, colours)
    holes = min(len(board) - spec.least_area, len(optional))
    # With fixed counts the number of holes is fixed too, and BurrTools ignores the bound.
    if spec.has_ranges and _number(problem, "maxHoles", holes) < holes:
        raise InputError("maxHoles is not supported")
    # The bitmap lists which colour of a piece may lie on which of the board. It counts colours from
    # 0, and shapes count them from 1. It is kept only if it differs from matching equal colours.
    pairs = [(_number(p, "piece"), _number(p, "result")) for p in problem.findall("bitmap/pair")]
    matches = frozenset((str(a + 1), str(b + 1)) for a, b in pairs)
    used = product(spec.piece_paints, set(colours.values()))
    if any(((a, b) in matches) != (a == b) for a, b in used):
        spec = spec._replace(matches=matches)
    members = [[(listed[n].name, copies) for n, copies in group] for group in groups.values()]
    names = {piece.name: piece.name for piece in listed}
    puzzle = Packing(spec._replace(groups=merge_groups(members, listed, names)))
    puzzle.notes = assemblies.notes(puzzle)
    _read_results(problem, puzzle)
    return puzzle


def _told_apart(pieces: Sequence[Piece], grid: Grid) -> tuple[Piece, ...]:
    """Gives each piece a unique name, and pieces of equal shape different colours.

    BurrTools distinguishes equal shapes that are listed separately. The colours keep them distinct
    here, and also in an exported TOML file.
    """
    forms = [frozenset(piece.poses(grid)) for piece in pieces]
    alike = Counter(forms)
    seen = Counter[str]()
    listed = []
    for number, (piece, form) in enumerate(zip(pieces, forms, strict=True)):
        seen[piece.name] += 1
        name = piece.name if seen[piece.name] == 1 else f"{piece.name}-{seen[piece.name]}"
        tint = unique_colour(number) if alike[form] > 1 else None
        listed.append(piece._replace(name=name, tint=tint))
    return tuple(listed)


def _groups(entry: Element, copies: int) -> Iterator[tuple[int, int]]:
    """Yields each group that the shape is in, and how many of its copies. Group 0 means none."""
    if entry.get("group") and (group := _number(entry, "group")):
        yield group, copies
        return
    for membership in entry.findall("group"):
        if group := _number(membership, "group"):
            yield group, min(_number(membership, "count"), copies)


def _read_results(problem: Element, puzzle: Packing) -> None:
    """Copies the problem's stored counts to the puzzle.

    A stored count of 0 solutions is ignored, because BurrTools also writes that when it did not try
    to take anything apart.
    """

    def stored(attribute: str) -> int | None:
        text = problem.get(attribute, "")
        return int(text) if re.fullmatch("[0-9]{1,18}", text) else None

    assemblies = stored("assemblies")
    apart = stored("solutions") or None
    if problem.get("state") == _SOLVED and assemblies is not None:
        puzzle.stored_by_burrtools = assemblies, apart
    if apart or any(node.tag.startswith("separation") for node in problem.iter()):
        is_final = apart and puzzle.stored_by_burrtools
        found = f", which leaves {apart} of {assemblies}" if is_final else ""
        note = f"the file stores an analysis of which assemblies come apart{found}"
        puzzle.note_unless_apart = f"{note}; without --take-apart, every assembly counts"
        puzzle.notes = [*puzzle.notes, puzzle.note_unless_apart]


def _range(entry: Element) -> tuple[int, int]:
    """Returns how often a shape is used. As in BurrTools, once unless the entry says otherwise."""
    low = high = 1
    if entry.get("count"):
        low = high = _number(entry, "count")
    elif entry.get("min") and entry.get("max"):
        low, high = _number(entry, "min"), _number(entry, "max")
    limits.require(high, limits.COUNT, "copies")
    return low, high


def _voxels(shape: Element, grid: Grid) -> tuple[dict[Cell, str], dict[Cell, str]]:
    """Returns each cell's mark, "#" or "+" if it may stay empty, and the cells' colours."""
    x, y, _ = sizes = [_number(shape, axis) for axis in "xyz"]
    limits.require(math.prod(sizes), limits.PICTURE_AREA, "positions in a shape")
    text = "".join((shape.text or "").split())
    if sum(map(text.count, "_#+")) != math.prod(sizes) or re.search(r"^\d|[^_#+0-9]|\d{4}", text):
        raise InputError(f"its text does not describe {math.prod(sizes)} positions")
    limits.require(text.count("#") + text.count("+"), limits.CELLS, "cells")
    marks, colours = {}, {}
    for index, (mark, colour) in enumerate(_VOXEL.findall(text)):
        cell: Cell = (index // (x * y), index // x % y, index % x)
        # BurrTools' spheres stand where the coordinates have an even sum, and it ignores the rest.
        if mark != "_" and not (grid.has_balls and sum(cell) % 2):
            cell = to_cell(cell[::-1]) if grid.has_balls else cell
            marks[cell] = mark
            if int(colour or 0):
                colours[cell] = str(int(colour))
    if not marks:
        raise InputError("it is empty")
    if grid.has_balls:  # rows and columns run along diagonals, and so may be negative
        moved = dict(zip(marks, into_picture(grid, [*marks]), strict=True))
        marks = {moved[cell]: mark for cell, mark in marks.items()}
        colours = {moved[cell]: colour for cell, colour in colours.items()}
    return marks, colours


def _number(element: Element | None, attribute: str, default: int | None = None) -> int:
    """Returns the whole number in an attribute. With no default, it must be there."""
    value = None if element is None else element.get(attribute)
    if value is None and default is not None:
        return default
    if value is None or not re.fullmatch(r"[0-9]{1,18}", value):
        tag = "result" if element is None else element.tag
        raise InputError(f"<{tag}> needs a whole number for {attribute!r}, not {brief(value)}")
    return int(value)
