"""Writes a packing puzzle as a file that reads back as the same puzzle."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from everyway.families import toml
from everyway.families.grammar import without_style
from everyway.families.marks import Marks, rows_of_marks, spelt_out, spelt_shape
from everyway.families.packing.spec import Piece, PieceGroup, Spec
from everyway.grids.grid import Cell, bounds, into_picture
from everyway.support.errors import InputError
from everyway.support.text import characters


def lines(spec: Spec) -> Iterator[str]:
    """Yields the lines of the file, apart from those that all families have."""
    if spec.matches is not None:
        raise InputError("in TOML a colour can only lie on the same colour, and here others may")
    spec = _with_short_colours(spec)
    board = spec.cells.union(spec.opened)
    corner = bounds(board)[1]
    if spec.grid.wraps:  # The size of the picture sets the periods, so it draws all gaps.
        corner = tuple(max(n, p - 1) for n, p in zip(corner, spec.grid.periods, strict=True))
    for key, value in spec.grid.file_keys().items():
        yield f"{key} = {toml.quoted(value)}"
    if spec.maximise:
        yield f"maximise = {toml.quoted(spec.maximise)}"
    marks = {cell: "?" if cell in spec.optional else "#" for cell in board}
    yield f"board = {_block(marks, corner)}"
    if spec.colours:
        yield f"colours = {_block(spec.colours, corner)}"
    if spec.labels:
        rows = defaultdict(list)
        for cell in sorted(board):
            rows[cell[:-1]].append(spec.labels.get(cell, "."))
        yield f"labels = {toml.block(' '.join(row) for row in rows.values())}"
    if spec.dice:
        yield f"dice = {toml.quoted([' '.join(die) for die in spec.dice])}"
    if spec.opened:
        yield f"open = {toml.quoted([*spec.opened.values()])}"
    yield "\n[pieces]"
    for piece in spec.pieces:
        yield f"{toml.key(piece.name)} = {{ {', '.join(_fields(spec, piece, corner))} }}"
    if spec.apart or spec.rim or spec.groups:
        yield "\n[conditions]"
    if spec.apart or spec.rim:
        yield f"apart = {toml.quoted([(a, b) for a, b in sorted(spec.apart) if a <= b])}"
        yield f"rim = {toml.quoted(sorted(spec.rim))}"
    if spec.groups:
        yield f"together = [{', '.join(_group(spec, group) for group in spec.groups)}]"


def _with_short_colours(spec: Spec) -> Spec:
    """Renames the colours that BurrTools numbers from 10 up, since a picture has one character."""
    used = {*spec.colours.values(), *spec.piece_paints}
    long = sorted(colour for colour in used if len(characters(colour)) > 1)
    spare = (mark for mark in map(chr, count(ord("a"))) if mark.isalpha() and mark.islower())
    unused = (mark for mark in spare if mark not in used and without_style(mark) == mark)
    short = dict(zip(long, unused, strict=False))

    def renamed(colours: Marks) -> Marks:
        return {cell: short.get(colour, colour) for cell, colour in colours.items()}

    pieces = tuple(piece._replace(colours=renamed(piece.colours)) for piece in spec.pieces)
    return spec._replace(colours=renamed(spec.colours), pieces=pieces)


def _group(spec: Spec, group: PieceGroup) -> str:
    """Returns a group as an array of names, or as a table of counts if it lacks some copies."""
    if not any(group.values()):
        return toml.quoted([*group])
    members = (piece for piece in spec.pieces if piece.name in group)
    counts = (f"{toml.key(p.name)} = {group[p.name] or max(spec.most(p), 1)}" for p in members)
    return f"{{ {', '.join(counts)} }}"


def _fields(spec: Spec, piece: Piece, corner: Cell) -> Iterator[str]:
    """Yields the keys and values of the piece's inline table."""
    if piece.given:
        yield f"at = {spelt_shape(piece.cells, corner)}"
    else:
        piece = piece.moved_to(into_picture(spec.grid, piece.cells))
        yield f"shape = {spelt_shape(piece.cells)}"
        if piece.high is None:
            yield f'count = [{piece.low}, "any"]' if piece.low else 'count = "any"'
        elif piece.low < piece.high:
            yield f"count = [{piece.low}, {piece.high}]"
        elif piece.low != 1:
            yield f"count = {piece.low}"
        if piece.orient != spec.grid.usual_orient:
            yield f"orient = {toml.quoted(piece.orient)}"
    if piece.tint:
        yield f"colour = {toml.quoted(piece.tint)}"
    if piece.colours:
        yield f"colours = {spelt_out(piece.colours)}"


def _block(marks: Marks, corner: Cell) -> str:
    """Returns a flat picture as a string with a line for each row, and a solid one as an array."""
    layers = rows_of_marks(marks, corner)
    return toml.block(layers[0]) if len(layers) == 1 else spelt_out(marks, corner)
