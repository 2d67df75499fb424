"""Turns the letters of `placed`, as on a challenge card, into pieces that lie on the board."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from everyway.families.marks import position
from everyway.families.packing.places import Places
from everyway.families.packing.poses import Poses
from everyway.families.packing.spec import Piece, Placement, Region, Spec
from everyway.families.packing.variants import with_clues
from everyway.grids.grid import Cell
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError
from everyway.support.text import plural

#: For each cell, the mark that is drawn there and the name of the piece that it stands for.
Letters = Mapping[Cell, tuple[str, str]]


def with_placed(spec: Spec, letters: Letters, names: Mapping[str, str]) -> Spec:
    """The puzzle with those pieces in place. `names` has the name that each goes by as a copy."""
    regions, pieces = defaultdict(list), {piece.name: piece for piece in spec.pieces}
    for cell in sorted(letters):
        regions[letters[cell]].append(cell)
    poses, given, laid = Poses(spec.grid, spec.pieces), spec.given(), []
    for (mark, name), cells in regions.items():
        piece, where = pieces[names[name]], f"{mark!r}, from {position(cells[0])}"
        for region in _copies(spec, piece, cells, where):
            if not (paints := poses.paints(piece.name, own := sorted(region))):
                raise InputError(f"{where}, is not the shape of {name}, as that may be turned")
            if not any(all(map(spec.may_lie, paint, own)) for paint in paints):
                raise InputError(f"{where}, lies on colours that {name} does not match")
            if under := next(
                (p for p in given if p.cells & region and p.piece != piece.name), None
            ):
                raise InputError(f"{where}, overlaps {under.piece}, which is given with 'at'")
            laid.append(Placement(piece.name, region))
    for name, count in Counter(placement.piece for placement in laid).items():
        if (most := pieces[name].high) is not None and count > most:
            raise InputError(f"{name} is placed {plural(count, 'time')}, and its count is {most}")
    return with_clues(spec, laid) if laid else spec


def _copies(spec: Spec, piece: Piece, cells: list[Cell], where: str) -> list[Region]:
    """The cells of each copy. Where several touch, one after another must be plain to see."""
    size, region = len(piece.cells), frozenset(cells)
    if len(cells) == size:
        return [region]
    if len(cells) % size or piece.high == 1:
        raise InputError(f"{where}, has {plural(len(cells), 'cell')}, and {piece.name} has {size}")
    through: dict[Cell, set[Region]] = {cell: set() for cell in cells}
    for _, lying in Places(Spec(spec.grid, region, (piece,))).placements:
        for cell in lying:
            through[cell].add(lying)
    copies: list[Region] = []
    sure = [cell for cell in cells if len(through[cell]) < 2]
    for cell in sure:  # it grows, as cells are left with one way or none
        check_cancelled()
        if cell in through and not through[cell]:
            raise InputError(f"{where}, is not made of the shape of {piece.name}")
        if cell in through:
            copies.append(min(through[cell]))
            for rival in set[Region]().union(*map(through.pop, copies[-1])):
                for other in filter(through.__contains__, rival):
                    through[other].discard(rival)
                    sure += [other] if len(through[other]) < 2 else []
    if through:
        raise InputError(
            f"it is not plain where one {piece.name} ends and the next begins, near "
            f"{position(min(through))}; draw one in the other letter case, or give it with 'at'"
        )
    return sorted(copies, key=min)
