"""Packing as constraints: one variable for each placement of a piece."""

from collections import defaultdict

from everyway.families.packing.footprints import Footprints
from everyway.families.packing.spec import Piece, Spec
from everyway.grids.grid import Cell
from everyway.modelling.model import Model
from everyway.modelling.terms import indicator
from everyway.support.cancelling import cancellable

# A count that follows from the area is still stated up to this many copies, because it then takes
# few clauses and helps a solver.
_FEW_COPIES = 12


def build(spec: Spec, footprints: Footprints) -> Model:
    """Returns the model, which is an exact cover with a variable for each placement."""
    model = Model()
    scan = footprints.scan
    placements = footprints.placements
    by_rank: list[list[int]] = [[] for _ in scan]  # for each cell, the variables that cover it
    for laid, (footprint, _) in zip(
        model.add_variables(placements), cancellable(footprints.in_order), strict=True
    ):
        for rank in footprint:
            by_rank[rank].append(laid)
    covering = dict(zip(scan, by_rank, strict=True))

    # Each cell is covered once. One that may stay empty is covered once at most.
    for cell in scan:
        model.add_constraint(0 if cell in spec.optional else 1, 1, covering[cell])

    # Each piece is used as often as its count says. Copies share their variables, so swapping
    # two of them makes no new solution.
    filler = _counted_by_area(spec)
    for piece in spec.pieces:
        if piece is not filler:
            most = len(placements) if piece.high is None else piece.high
            model.add_constraint(piece.low, most, [*footprints.numbers[piece.name].values()])

    # A piece that must touch the rim lies nowhere else.
    if spec.rim:
        rim = spec.rim_cells()
        inland = [p for p in placements if p.piece in spec.rim and rim.isdisjoint(p.cells)]
        model.add_constraint(0, 0, [model.numbers[placement] for placement in inland])

    # Pieces that must stay apart do not lie on the two sides of any edge.
    def ending_at(cell: Cell, beyond: Cell) -> dict[str, list[int]]:
        """Returns, by piece, the variables that cover the cell but not the one beyond it."""
        by_piece = defaultdict(list)
        for laid in covering[cell]:
            if beyond not in placements[laid - 1].cells:  # Variables are numbered from 1.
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

    # Only the packings that are worth the most count.
    if spec.maximise:
        numbered = ((v, p) for p in spec.pieces for v in footprints.numbers[p.name].values())
        model.set_objective([indicator(v, spec.worth(p)) for v, p in cancellable(numbered)], -1)
    return model


def _counted_by_area(spec: Spec) -> Piece | None:
    """Returns a piece with many copies whose count follows from the area, if there is one.

    The model leaves that count out, because it would only cost clauses.
    """
    piece = max(spec.pieces, key=lambda piece: piece.low)
    fills_board = not spec.optional and not spec.has_ranges and spec.least_area == len(spec.cells)
    return piece if fills_board and piece.low > _FEW_COPIES else None
