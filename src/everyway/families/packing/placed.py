"""Turns the letters of `placed`, as on a challenge card, into pieces that lie on the board."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from everyway.families.marks import position
from everyway.families.packing.footprints import Footprints
from everyway.families.packing.poses import Poses
from everyway.families.packing.spec import Piece, Placement, Region, Spec
from everyway.families.packing.variants import with_clues
from everyway.grids.grid import Cell
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError
from everyway.support.text import plural


def with_placed(
    spec: Spec, letters: Mapping[Cell, tuple[str, str]], names: Mapping[str, str]
) -> Spec:
    """Returns the puzzle with the pieces that the letters show placed in advance.

    `letters` has each cell's mark, with the name of the piece that the mark stands for. `names`
    maps the name of each piece in the file to its name after copies were merged.
    """
    pieces = {piece.name: piece for piece in spec.pieces}
    regions = defaultdict(list)
    for cell in sorted(letters):
        regions[letters[cell]].append(cell)
    poses = Poses(spec)
    given = spec.given()
    laid = []
    for (mark, name), cells in regions.items():
        piece = pieces[names[name]]
        where = f"{mark!r}, from {position(cells[0])}"
        for region in _copies(spec, piece, cells, where):
            covered = sorted(region)
            paints = poses.paints(piece.name, covered)
            if not paints:
                raise InputError(f"{where}, is not the shape of {name}, as that may be turned")
            if not any(spec.suits(paint, covered) for paint in paints):
                raise InputError(f"{where}, lies on colours that {name} does not match")
            for other in given:
                if other.cells & region and other.piece != piece.name:
                    raise InputError(f"{where}, overlaps {other.piece}, which is given with 'at'")
            laid.append(Placement(piece.name, region))
    for name, count in Counter(placement.piece for placement in laid).items():
        most = pieces[name].high
        if most is not None and count > most:
            raise InputError(f"{name} is placed {plural(count, 'time')}, and its count is {most}")
    return with_clues(spec, laid) if laid else spec


def _copies(spec: Spec, piece: Piece, cells: list[Cell], where: str) -> list[Region]:
    """Divides the cells that have one letter into copies of the piece.

    It repeatedly finds a cell that only one placement can cover, and lays a copy there. If cells
    remain but none is such a cell, it refuses the picture. `where` describes them for messages.
    """
    size = len(piece.cells)
    region = frozenset(cells)
    if len(cells) == size:
        return [region]
    if len(cells) % size or piece.high == 1:
        raise InputError(f"{where}, has {plural(len(cells), 'cell')}, and {piece.name} has {size}")
    # For each cell that no copy covers yet, the placements that could still cover it.
    through: dict[Cell, set[Region]] = {cell: set() for cell in cells}
    for _, lying in Footprints(Spec(spec.grid, region, (piece,))).placements:
        for cell in lying:
            through[cell].add(lying)
    copies: list[Region] = []
    forced = [cell for cell in cells if len(through[cell]) < 2]
    for cell in forced:  # The list grows, as more cells are left with one placement or none.
        check_cancelled()
        if cell not in through:
            continue
        if not through[cell]:
            raise InputError(f"{where}, is not made of the shape of {piece.name}")
        copies.append(min(through[cell]))
        for rival in set[Region]().union(*map(through.pop, copies[-1])):
            for other in filter(through.__contains__, rival):
                through[other].discard(rival)
                if len(through[other]) < 2:
                    forced.append(other)
    if through:
        raise InputError(
            f"it is not plain where one {piece.name} ends and the next begins, near "
            f"{position(min(through))}; draw one in the other letter case, or give it with 'at'"
        )
    return sorted(copies, key=min)
