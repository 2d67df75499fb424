"""The pictures of a packing: its board, its pieces, and each piece where it is laid."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property

from everyway.families.packing.poses import Poses
from everyway.families.packing.spec import Piece, Placement, Spec
from everyway.families.scenes import Scenes
from everyway.grids.grid import Cell, Grid, into_picture
from everyway.modelling.rules import Fact
from everyway.pictures.colours import colour_in_name
from everyway.pictures.scene import Kind, Patch, Scene, Setup, Step

# A remark names at most this many pairs of pieces, because `apart = "all"` can make hundreds.
_MAX_PAIRS_NAMED = 8


class PackingScenes(Scenes):
    """The pictures of one packing, cached so that its solutions can share them."""

    def __init__(self, spec: Spec, is_buildable: Callable[[Sequence[Placement]], bool]) -> None:
        self._spec = spec
        self._is_buildable = is_buildable
        self.filled = None if spec.optional or spec.opened else spec.cells
        self._painted = {piece.name for piece in spec.pieces if piece.colours}
        self._colours = piece_colours(spec)
        # The same placements recur in solution after solution.
        self._step = cache(self._find_step)
        self._poses = Poses(spec)

    @cached_property
    def board(self) -> Scene:
        spec = self._spec
        patches = []
        labels = {**spec.labels, **spec.opened}
        for cell in sorted(spec.cells.union(spec.opened)):
            paint = ((cell, spec.colours[cell]),) if cell in spec.colours else ()
            kind: Kind = "spare" if cell in spec.optional else "cell"
            patches.append(Patch(kind, frozenset([cell]), labels.get(cell, ""), paint=paint))
        return Scene(spec.grid, tuple(patches)).then(*map(self._step, spec.given()))

    def steps(self, moves: Sequence[Placement], facts: Collection[Fact]) -> list[Step]:
        return [*map(self._step, moves)]

    def remark(self, moves: Sequence[Placement]) -> str:
        return "" if self._is_buildable(moves) else why_not_buildable(self._spec.grid)

    def _find_step(self, move: Placement) -> Step:
        """Draws the move. If the piece's colours can lie there in several ways, it takes one."""
        name = move.piece
        cells = sorted(move.cells)
        ways = self._poses.paints(name, cells) if name in self._painted else []
        # A piece that was placed in advance is drawn with its colours even if they do not match.
        way = max(ways, key=lambda way: self._spec.suits(way, cells), default=())
        paint = {cell: colour for cell, colour in zip(cells, way, strict=False) if colour}
        return Step(name, (self._patch(name, move.cells, paint),))

    def _patch(self, name: str, cells: Iterable[Cell], paint: Mapping[Cell, str]) -> Patch:
        colours = tuple(sorted(paint.items()))
        return Patch("piece", frozenset(cells), name, self._colours[name], colours)

    def setup(self, heading: str) -> Setup:
        grid = self._spec.grid.unwrapped
        tray = []
        for piece in self._spec.pieces:
            if piece.only is None and piece.high != 0:
                drawn = piece.moved_to(into_picture(grid, piece.cells))
                patch = self._patch(piece.name, drawn.cells, drawn.colours)
                tray.append((piece.name + _count_suffix(piece), Scene(grid, (patch,))))
        return Setup(heading, self.board, tray, rules=remarks(self._spec))


def why_not_buildable(grid: Grid) -> str:
    """Returns the remark on a solid's solution that cannot be built one piece at a time."""
    way_in = "slide straight in" if grid.has_cubes else "come straight down"
    return f"not buildable: no order lets each piece {way_in} and rest"


def piece_colours(spec: Spec) -> dict[str, int | str]:
    """Returns each piece's tint, or the colour in its name, or else a number to choose one by."""
    numbers = {name: n for n, name in enumerate(dict.fromkeys(p.kind for p in spec.pieces))}
    return {p.name: p.tint or colour_in_name(p.name) or numbers[p.kind] for p in spec.pieces}


def remarks(spec: Spec) -> list[str]:
    """Returns the rules that the pictures of the board and the pieces do not show, as sentences."""
    lines = zip(("row", "column"), spec.grid.periods, strict=True)
    sentences = [f"The last {line} touches the first." for line, period in lines if period]
    if spec.maximise:
        aim = "Lay as many pieces" if spec.maximise == "pieces" else "Cover as many cells"
        sentences.append(f"{aim} as you can.")
    if spec.opened:
        sentences.append(f"Leave uncovered: {', '.join(spec.opened.values())}.")
    if pairs := [f"{a} and {b}" for a, b in sorted(spec.apart) if a <= b]:
        unnamed = len(pairs) - _MAX_PAIRS_NAMED
        rest = f", and {unnamed} more" if unnamed > 0 else ""
        sentences.append(f"These pairs share no edge: {', '.join(pairs[:_MAX_PAIRS_NAMED])}{rest}.")
    if spec.rim:
        sentences.append(f"These touch the rim: {', '.join(sorted(spec.rim))}.")
    return sentences


def _count_suffix(piece: Piece) -> str:
    if piece.high is None:
        return f", {piece.low} or more" if piece.low else ", any number"
    if piece.low < piece.high:
        return f" x{piece.low}-{piece.high}"
    return "" if piece.low == 1 else f" x{piece.low}"
