"""The pictures of a packing: its board, its pieces, and each piece where it is laid."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from everyway.families.packing.spec import Piece, Placement, Spec
from everyway.modelling.grids import Cell, into_picture
from everyway.pictures.scene import Patch, Scene, Step


class Scenes:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._numbers = {piece.name: number for number, piece in enumerate(spec.pieces)}
        # The same placements recur in solution after solution.
        self.step = cache(self._find_step)
        self._poses = cache(lambda n: sorted(spec.pieces[n].poses(spec.grid), key=repr))

    @cached_property
    def board(self) -> Scene:
        spec, patches = self._spec, []
        labels = {**spec.labels, **spec.opened}
        for cell in sorted(spec.cells.union(spec.opened)):
            paint = ((cell, spec.colours[cell]),) if cell in spec.colours else ()
            patch = Patch("cell", frozenset([cell]), labels.get(cell, ""), paint=paint)
            patches.append(patch._replace(kind="spare") if cell in spec.optional else patch)
        return Scene(spec.grid, tuple(patches)).then(*map(self.step, spec.given()))

    def _find_step(self, move: Placement) -> Step:
        """The move as the patch that it lays."""
        return Step(move.piece, (self._patch(move.piece, move.cells, self._paint(move)),))

    def _patch(self, name: str, cells: Iterable[Cell], paint: Mapping[Cell, str]) -> Patch:
        colours = tuple(sorted(paint.items()))
        return Patch("piece", frozenset(cells), name, self._numbers[name], colours)

    def _paint(self, move: Placement) -> Mapping[Cell, str]:
        """The piece's colours where it lies: one way, if they can lie there in several."""
        spec, cells = self._spec, sorted(move.cells)
        piece = spec.pieces[number := self._numbers[move.piece]]
        if not piece.colours or piece.only is not None:
            return piece.colours
        home = tuple(spec.grid.at_home(cells))
        paints = (paint for shape, paint in self._poses(number) if shape == home)
        paint = next((paint for paint in paints if all(map(spec.may_lie, paint, cells))), ())
        return {cell: colour for cell, colour in zip(cells, paint, strict=False) if colour}

    def tray(self) -> list[tuple[str, Scene]]:
        """The pieces that are to be laid, with captions."""
        grid, tray = self._spec.grid, []
        for piece in self._spec.pieces:
            if piece.only is None and piece.high != 0:
                drawn = dict(zip(piece.cells, into_picture(grid, piece.cells), strict=True))
                paint = {drawn[cell]: colour for cell, colour in piece.colours.items()}
                patch = self._patch(piece.name, drawn.values(), paint)
                tray.append((piece.name + _copies(piece), Scene(grid, (patch,))))
        return tray


def _copies(piece: Piece) -> str:
    if piece.high is None:
        return f", {piece.low} or more" if piece.low else ", any number"
    if piece.low < piece.high:
        return f" x{piece.low}-{piece.high}"
    return "" if piece.low == 1 else f" x{piece.low}"
