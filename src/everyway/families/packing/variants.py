"""Derives variants of a packing puzzle from its `Spec`.

A variant lets the pieces turn more freely, leaves some labelled cells uncovered, places some pieces
in advance, or has a rectangle as its board.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product, takewhile

from everyway.families.packing.spec import Piece, Placement, Spec
from everyway.families.toml import match_name
from everyway.grids.grid import ORIENTS
from everyway.support.errors import InputError


def relaxations(spec: Spec) -> Iterator[tuple[str, Spec]]:
    """Yields pairs of a hint and a variant in which the pieces may be turned more freely.

    The hint is the text to show if the puzzle has no solution and that variant has one.
    """
    flipped = "mirrored" if spec.grid.is_solid else "flipped"
    for orient, verb in (("rotate", "turned"), ("free", flipped)):
        tighter = ORIENTS[ORIENTS.index(orient) + 1 :]
        pieces = tuple(
            p._replace(orient=orient) if p.orient in tighter and p.only is None else p
            for p in spec.pieces
        )
        if pieces != spec.pieces:
            hint = f'it is solvable if pieces may be {verb} (orient = "{orient}")'
            yield hint, spec._replace(pieces=pieces)


def open_cells(spec: Spec, names: Sequence[str]) -> Spec:
    """Returns the puzzle in which the cells with these labels stay uncovered."""
    if not names:
        return spec
    cell_of = {label: cell for cell, label in {**spec.labels, **spec.opened}.items()}
    if not cell_of:
        raise InputError("the board has no labels")
    labels = [match_name(name, cell_of, "label") for name in names]
    opened = {**spec.opened, **{cell_of[label]: label for label in labels}}
    for piece in spec.pieces:
        if piece.only and (under := opened.keys() & set(piece.cells)):
            raise InputError(f"{opened[min(under)]!r} lies under the piece {piece.name}")
    if not (cells := spec.cells.difference(opened)):
        raise InputError("no cell of the board is left")
    return spec._replace(cells=cells, optional=spec.optional & cells, opened=opened)


def windows(spec: Spec, kinds: Iterable[Sequence[str]]) -> list[Piece]:
    """Returns, for each kind of label, a one-cell piece that may lie only on those labels.

    A calendar puzzle leaves one label of each kind uncovered, such as one month and one day. Each
    new piece, called a window, stands for that uncovered cell. With the windows among the pieces,
    a single search finds the solutions of all dates, and the windows' positions give the date.
    """
    cell_of = {label: cell for cell, label in spec.labels.items()}
    places = [[cell_of[label] for label in labels] for labels in kinds]
    return [  # the spaces keep these names clear of any from a file
        Piece(f" window {number} ", (cells[0],), only=tuple(frozenset([cell]) for cell in cells))
        for number, cells in enumerate(places)
    ]


def with_clues(spec: Spec, clues: Iterable[Placement]) -> Spec:
    """Returns the puzzle with some copies of its pieces placed in advance.

    Each of these placements, called a clue, becomes a separate piece that can lie only there. The
    original piece has that many copies fewer, and is dropped if none is left.
    """
    laid = defaultdict(list)
    for clue in clues:
        laid[clue.piece].append(clue.cells)
    taken = {piece.name for piece in spec.pieces}
    # `names` maps each original piece to the pieces that replace it, with its unplaced copies
    # first. They inherit its conditions in `apart`, `rim` and `groups`.
    pieces, names = [], defaultdict(list)
    for piece in spec.pieces:
        regions = laid[piece.name]
        high = None if piece.high is None else piece.high - len(regions)
        if high != 0 or not regions:
            pieces.append(piece._replace(low=max(piece.low - len(regions), 0), high=high))
            names[piece.name].append(piece.name)
        for region in regions:
            numbered = (f"{piece.name}{number}" for number in count(1))
            name = piece.name if piece.high == 1 else next(n for n in numbered if n not in taken)
            taken.add(name)
            placed = Piece(name, tuple(sorted(region)), orient="fixed", only=(region,))
            pieces.append(placed._replace(tint=piece.tint, copy_of=piece.kind))
            names[piece.name].append(name)
    apart = frozenset(pair for a, b in spec.apart for pair in product(names[a], names[b]))
    rim = frozenset(name for piece in spec.rim for name in names[piece])
    # A group lists pieces that need not come apart. If it has all copies of a piece (n is None), it
    # gets every replacement. If it has only n, it gets the first, which holds any unplaced copies.
    groups = tuple(
        {name: n for piece, n in group.items() for name in names[piece][: 1 if n else None]}
        for group in spec.groups
    )
    return spec._replace(pieces=tuple(pieces), apart=apart, rim=rim, groups=groups)


def rectangles(spec: Spec) -> Iterator[tuple[tuple[int, ...], Spec]]:
    """Yields the sides of each rectangle or box, by rising area, with the puzzle of filling it.

    It stops at the total area of the pieces, or never if a piece has unlimited copies. If all
    pieces may turn, 3x2 is the same puzzle as 2x3, so only sides in rising order are yielded.
    """
    all_may_turn = all(piece.orient != "fixed" for piece in spec.pieces)
    largest = sum(len(p.cells) * (math.inf if p.high is None else p.high) for p in spec.pieces)
    for area in takewhile(lambda area: area <= largest, count(1)):
        for size in _sizes(area, spec.grid.dimensions):
            if not all_may_turn or list(size) == sorted(size):
                cells = frozenset(product(*map(range, size)))
                box = Spec(spec.grid, cells, spec.pieces)
                yield size, box._replace(apart=spec.apart, rim=spec.rim, groups=spec.groups)


def _sizes(area: int, dimensions: int) -> Iterator[tuple[int, ...]]:
    """Yields each way to write the area as a product of that many sides."""
    if dimensions == 1:
        yield (area,)
        return
    for side in range(1, area + 1):
        if not area % side:
            yield from ((side, *rest) for rest in _sizes(area // side, dimensions - 1))
