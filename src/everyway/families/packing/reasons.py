"""Simple proofs that a packing has no solution."""

from collections.abc import Iterator
from itertools import repeat

from everyway.families.packing.places import Places
from everyway.families.packing.spec import Region, Spec
from everyway.support.cancelling import check_cancelled

# With many kinds of piece to choose from, stripes hardly ever tell. Diagonals tell only with very
# few, such as bars of these lengths.
_MANY_KINDS, _FEW_KINDS, _PERIODS = 8, 2, range(3, 9)
_MOST_WORK = 2_000_000  # copies times cells; beyond it, deciding a colouring is too slow


def area_reason(spec: Spec) -> str | None:
    """Why the pieces cannot have the board's area, or None if they can."""
    most, least = len(spec.cells), len(spec.cells) - len(spec.optional)
    board = f"the board has {most} cells"
    board += f", of which {least} must be covered" if least < most else ""
    smallest = sum(piece.low * len(piece.cells) for piece in spec.pieces)
    largest = sum(spec.most(piece) * len(piece.cells) for piece in spec.pieces)
    exact = all(piece.low == piece.high for piece in spec.pieces)
    if smallest > most:
        covered = smallest if exact else f"at least {smallest}"
        if spec.maximise:
            board = f"the board has {most} cells; a piece that may be left out has count = [0, 1]"
        return f"the areas differ: the pieces cover {covered}; {board}"
    advice = "; draw a cell that may stay empty as '?'"
    if spec.labels:
        advice += ", or name the labels that stay uncovered with --open"
    if spec.dice:
        advice = "; name a throw of the dice with --open, or count them all with `calendar`"
    if largest < least and exact:
        return f"the areas differ: the pieces cover {largest}; {board}{advice}"
    areas = 1 << smallest  # bit n is set if some choice of pieces covers n cells
    for piece in spec.pieces:
        spare, batch = spec.most(piece) - piece.low, 1
        while spare > 0:
            areas |= areas << min(batch, spare) * len(piece.cells)
            areas &= (2 << most) - 1
            spare, batch = spare - batch, batch * 2
    if not areas >> least:
        return f"the areas differ: {board}, and no choice of the pieces adds up to that{advice}"
    return None


def placement_reason(spec: Spec, places: Places) -> str | None:
    """A piece or a cell with no placement, or a colouring that rules all packings out."""
    for piece in spec.pieces:
        if piece.low and not places.by_piece[piece.name]:
            return f"piece {piece.name} fits nowhere on the board"
    usable = [place for p in spec.pieces if p.high != 0 for place in places.by_piece[p.name]]
    if bare := set(places.ranks(spec.cells - spec.optional)).difference(*usable):
        return f"no piece can cover cell {list(min(map(places.scan.__getitem__, bare)))}"
    for name, ratio, dark in _colourings(spec):
        check_cancelled()
        if not _can_balance(spec, places, ratio, dark):
            return (
                f"coloured {name}, the board has {len(dark)} dark and "
                f"{len(spec.cells) - len(dark)} light cells, and however the pieces lie they "
                "cannot cover them in those numbers"
            )
    return None


def _colourings(spec: Spec) -> Iterator[tuple[str, int, Region]]:
    """Each is a name, how many light cells there are to a dark one, and the dark cells."""
    if spec.grid.name != "hex":
        yield "like a chessboard", 1, frozenset(c for c in spec.cells if sum(c) % 2)
    if len(spec.pieces) > _MANY_KINDS:
        return
    for axis, name in enumerate(("layers", "rows", "columns")[-spec.grid.dimensions :]):
        yield f"in alternate {name}", 1, frozenset(c for c in spec.cells if c[axis] % 2)
    period = max(len(piece.cells) for piece in spec.pieces)
    if period in _PERIODS and len(spec.pieces) <= _FEW_KINDS:
        for phase in range(period):
            dark = frozenset(c for c in spec.cells if sum(c) % period == phase)
            name = f"dark where a cell's coordinates add up to {phase} modulo {period}"
            yield name, period - 1, dark


def _can_balance(spec: Spec, places: Places, ratio: int, dark: Region) -> bool:
    """With a dark cell worth `ratio` and a light one -1, can the pieces add up to the board?"""
    worth = [ratio if cell in dark else -1 for cell in places.scan].__getitem__
    required = spec.cells - spec.optional
    supply = sum(spec.most(piece) * len(piece.cells) for piece in spec.pieces)
    sums, lowest = 1, 0  # bit n of `sums` is set if the pieces so far can be worth lowest + n
    for piece in spec.pieces:
        size, most = len(piece.cells), spec.most(piece)
        least = max(piece.low, -((supply - most * size - len(required)) // size))
        worths = set(map(sum, map(map, repeat(worth), places.by_piece[piece.name])))
        if not worths:
            continue
        if len(worths) > 1 and most * len(spec.cells) > _MOST_WORK:
            return True
        for copy in range(most):
            choices = worths if copy < least else worths | {0}
            before, sums, smallest = sums, 0, min(choices)
            for choice in choices:
                sums |= before << choice - smallest
            lowest += smallest
    whole = sum(map(worth, places.ranks(required)))
    low = whole - len(spec.optional - dark) - lowest
    high = whole + ratio * len(spec.optional & dark) - lowest
    return high >= 0 and bool((sums & (2 << high) - 1) >> max(low, 0))
