"""Simple proofs that a packing has no solution."""

from collections.abc import Iterator
from functools import reduce
from itertools import repeat
from operator import or_

from everyway.families.packing.footprints import Footprints
from everyway.families.packing.spec import Region, Spec
from everyway.grids.grid import Colouring
from everyway.support.cancelling import check_cancelled

# Each colouring costs a pass over all placements. With more kinds of piece than this, the pieces
# can nearly always balance stripes, so those are not tried.
_MOST_KINDS_FOR_STRIPES = 8
# Diagonals prove something only with very few kinds of piece, such as bars of one length.
_MOST_KINDS_FOR_DIAGONALS = 2
# Diagonals repeat with the size of the largest piece as their period, and are tried only for these
# periods. A period of 2 would be the chessboard again, and a period of n costs n colourings.
_DIAGONAL_PERIODS = range(3, 9)
# A colouring is given up if the copies of a piece times the board's cells exceed this, because the
# work of adding up their worths grows with that product.
_MOST_COPIES_TIMES_CELLS = 2_000_000


def area_reason(spec: Spec) -> str | None:
    """Returns why no choice of the pieces has the board's area, or None if one has."""
    most, least = len(spec.cells), len(spec.required)
    board = f"the board has {most} cells"
    board += f", of which {least} must be covered" if least < most else ""
    smallest = spec.least_area
    if smallest > most:
        covered = f"at least {smallest}" if spec.has_ranges else smallest
        if spec.maximise:
            board = f"the board has {most} cells; a piece that may be left out has count = [0, 1]"
        return f"the areas differ: the pieces cover {covered}; {board}"
    advice = "; draw a cell that may stay empty as '?'"
    if spec.labels:
        advice += ", or name the labels that stay uncovered with --open"
    if spec.dice:
        advice = "; name a throw of the dice with --open, or count them all with `calendar`"
    if smallest < least and not spec.has_ranges:
        return f"the areas differ: the pieces cover {smallest}; {board}{advice}"
    areas = 1 << smallest  # bit n is set if some choice of pieces covers n cells
    for piece in spec.pieces:
        # Batches of 1, 2, 4 and so on copies can add up to any number of the spare copies.
        spare = spec.most(piece) - piece.low
        batch = 1
        while spare > 0:
            areas |= areas << min(batch, spare) * len(piece.cells)
            areas &= (2 << most) - 1
            spare -= batch
            batch *= 2
    if not areas >> least:
        return f"the areas differ: {board}, and no choice of the pieces adds up to that{advice}"
    return None


def placement_reason(spec: Spec, footprints: Footprints) -> str | None:
    """Returns a reason that follows from where the pieces can lie, or None.

    The reason is a piece that fits nowhere, a cell that nothing covers, or a colouring.
    """
    for piece in spec.pieces:
        if piece.low and not footprints.by_piece[piece.name]:
            return f"piece {piece.name} fits nowhere on the board"
    usable = [
        footprint for p in spec.pieces if p.high != 0 for footprint in footprints.by_piece[p.name]
    ]
    if bare := set(footprints.ranks(spec.required)).difference(*usable):
        return f"no piece can cover cell {list(min(map(footprints.scan.__getitem__, bare)))}"
    for name, ratio, dark in _colourings(spec):
        check_cancelled()
        if not _can_balance(spec, footprints, ratio, dark):
            return (
                f"coloured {name}, the board has {len(dark)} dark and "
                f"{len(spec.cells) - len(dark)} light cells, and however the pieces lie they "
                "cannot cover them in those numbers"
            )
    return None


def _colourings(spec: Spec) -> Iterator[Colouring]:
    """Yields those of the grid's colourings that are worth trying with these pieces."""
    yield from spec.grid.chessboards(spec.cells)
    if len(spec.pieces) <= _MOST_KINDS_FOR_STRIPES:
        yield from spec.grid.stripes(spec.cells)
    period = max(len(piece.cells) for piece in spec.pieces)
    if len(spec.pieces) <= _MOST_KINDS_FOR_DIAGONALS and period in _DIAGONAL_PERIODS:
        yield from spec.grid.diagonals(spec.cells, period)


def _can_balance(spec: Spec, footprints: Footprints, ratio: int, dark: Region) -> bool:
    """Returns whether the pieces can cover the board's numbers of dark and light cells.

    A dark cell is worth `ratio` and a light one -1. The worths of the pieces, each in any of its
    footprints, must add up to the worth of the covered cells. If that takes too long to decide, the
    answer is True. This worth has nothing to do with `Spec.worth`.
    """
    worth = [ratio if cell in dark else -1 for cell in footprints.scan].__getitem__
    required = spec.required
    supply = sum(spec.most(piece) * len(piece.cells) for piece in spec.pieces)
    sums = 1  # Bit n is set if the pieces so far can be worth lowest + n.
    lowest = 0
    for piece in spec.pieces:
        size = len(piece.cells)
        most = spec.most(piece)
        # This many copies are needed even if all other pieces are used as often as they may be.
        least = max(piece.low, -((supply - most * size - len(required)) // size))
        worths = set(map(sum, map(map, repeat(worth), footprints.by_piece[piece.name])))
        if not worths:
            continue
        if len(worths) > 1 and most * len(spec.cells) > _MOST_COPIES_TIMES_CELLS:
            return True
        for copy in range(most):
            choices = worths if copy < least else worths | {0}
            smallest = min(choices)
            sums = reduce(or_, [sums << choice - smallest for choice in choices])
            lowest += smallest
    required_worth = sum(map(worth, footprints.ranks(required)))
    # Covering optional cells can lower or raise the total. Some bit of `sums` from `low` to `high`
    # must be set.
    low = required_worth - len(spec.optional - dark) - lowest
    high = required_worth + ratio * len(spec.optional & dark) - lowest
    return high >= 0 and bool((sums & (2 << high) - 1) >> max(low, 0))
