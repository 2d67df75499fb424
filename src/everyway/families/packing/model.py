"""Packing as constraints: one variable for each place where a piece can lie."""

from collections import defaultdict
from collections.abc import Sequence

from everyway.families.packing.spec import Piece, Placement, Region, Spec
from everyway.modelling.grids import Bitboard, Cell
from everyway.modelling.model import Model
from everyway.support import limits

_FEW_COPIES = 12  # up to this many, a count is cheap as clauses and helps a solver


def build(spec: Spec, placements: Sequence[Placement], scan: Sequence[Cell]) -> Model:
    """The exact cover, with a variable for each placement in this order."""
    model = Model()
    covering: dict[Cell, list[int]] = {cell: [] for cell in scan}
    uses: dict[str, list[int]] = {piece.name: [] for piece in spec.pieces}
    for placement in placements:
        laid = model.add_variable(placement)
        uses[placement.piece].append(laid)
        for cell in placement.cells:
            covering[cell].append(laid)

    # Each cell is covered once. One that may stay empty is covered once at most.
    for cell in scan:
        model.add_constraint(0 if cell in spec.optional else 1, 1, covering[cell])

    # Each piece is used as often as its count says. Copies share their variables, so swapping
    # two of them makes no new solution.
    filler = _counted_by_area(spec)
    for piece in spec.pieces:
        if piece is not filler:
            most = len(placements) if piece.high is None else piece.high
            model.add_constraint(piece.low, most, uses[piece.name])

    # A piece that must touch the rim lies nowhere else.
    if spec.rim:
        rim = spec.rim_cells()
        inland = [p for p in placements if p.piece in spec.rim and rim.isdisjoint(p.cells)]
        model.add_constraint(0, 0, [model.numbers[placement] for placement in inland])

    # Pieces that must stay apart do not lie on the two sides of any edge.
    def ending_at(cell: Cell, beyond: Cell) -> dict[str, list[int]]:
        by_piece = defaultdict(list)
        for laid in covering[cell]:
            if beyond not in placements[laid - 1].cells:
                by_piece[placements[laid - 1].piece].append(laid)
        return by_piece

    for cell in scan if spec.apart else ():
        for side in spec.grid.sides(cell):
            if cell < side and side in spec.cells:
                here, there = ending_at(cell, side), ending_at(side, cell)
                for name, lying in here.items():
                    rivals = [v for o in there if (name, o) in spec.apart for v in there[o]]
                    if rivals:
                        model.add_constraint(0, 1, lying + rivals)
    return model


def _counted_by_area(spec: Spec) -> Piece | None:
    """A numerous piece whose count follows from the others'. Saying it would only cost clauses."""
    piece = max(spec.pieces, key=lambda piece: piece.low)
    others = [other for other in spec.pieces if other is not piece]
    if piece.low <= _FEW_COPIES or spec.optional or any(p.low != p.high for p in spec.pieces):
        return None
    area = sum(other.low * len(other.cells) for other in others) + piece.low * len(piece.cells)
    return piece if area == len(spec.cells) else None


def find_placements(spec: Spec) -> dict[str, list[Region]]:
    """Everywhere that each piece fits on the empty board."""
    board, grid = Bitboard(spec.cells), spec.grid
    colours = {None, *(colour for piece in spec.pieces for colour in piece.colours.values())}
    limits.require(len(colours) - 1, limits.COLOURS, "colours")
    allowed = {k: board.mask(c for c in spec.cells if spec.may_lie(k, c)) for k in colours}
    alike = defaultdict(list)
    for cell in spec.cells:
        alike[grid.home(cell)].append(cell)
    starts = {home: board.mask(cells) for home, cells in alike.items()}

    fits = []
    count = literals = 0
    for piece in spec.pieces:
        for shape, paint in piece.poses(grid) if piece.only is None else ():
            anchors = board.anchors(shape, [allowed[k] for k in paint], starts.get(shape[0], 0))
            count += anchors.bit_count()
            literals += anchors.bit_count() * (len(shape) + 1)
            limits.require(count, limits.VARIABLES, "placements")
            limits.require(literals, limits.LITERALS, "literals in the model")
            fits.append((piece.name, shape, anchors))

    found: dict[str, set[Region]] = {piece.name: set() for piece in spec.pieces}
    for piece in spec.pieces:
        for region in piece.only or ():
            if all(spec.may_lie(piece.colours.get(cell), cell) for cell in region):
                found[piece.name].add(region)
    for name, shape, anchors in fits:
        found[name].update(board.placements(shape, anchors))
    return {name: list(regions) for name, regions in found.items()}
