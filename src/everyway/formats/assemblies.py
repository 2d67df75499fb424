"""Explains where BurrTools' number of assemblies may differ from the count `distinct`.

The two programs treat mirror images and partly coloured pieces differently. For a small puzzle,
this module also works out the number that BurrTools gives.
"""

from collections.abc import Mapping
from itertools import islice, product

from everyway.backends.dfs.walk import Walk
from everyway.families.packing.poses import Poses
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.rules import PackingRules
from everyway.families.packing.spec import Piece, Placement, Spec
from everyway.grids.grid import Cell
from everyway.support.cancelling import Deadline, check_cancelled
from everyway.support.memory import default_mb

Painted = frozenset[tuple[Cell, str | None]]  # the cells of a placed piece, with their colours
PaintedAssembly = frozenset[tuple[str, Painted]]  # each placed piece, with its name

# BurrTools' number is worked out while a file is being read, so it may take only a moment.
_MOST_CELLS = 27  # on the board; a 3x3x3 cube still fits
_MOST_STEPS = 1_000  # the states visited plus the assemblies found


def notes(puzzle: Packing) -> list[str]:
    """Returns a note on BurrTools' count if that may differ from `distinct`, and otherwise none."""
    pieces = [piece for piece in puzzle.spec.pieces if piece.high]
    spec = puzzle.spec._replace(pieces=tuple(pieces))
    grid = spec.grid
    poses = {piece.name: frozenset(piece.poses(grid)) for piece in pieces}
    by_poses = {shapes: name for name, shapes in poses.items()}
    mirrored = {piece.name: frozenset(_mirrored(piece).poses(grid)) for piece in pieces}
    # A piece's partner is its mirror image: the piece itself, another piece, or None.
    partners = {
        n: n if shapes == poses[n] else by_poses.get(shapes) for n, shapes in mirrored.items()
    }
    counts = {piece.name: (piece.low, piece.high) for piece in pieces}
    reasons = []
    # A pose is a pair of a shape and its colours, so `dict` merges the poses that have one shape.
    if any(len(dict(shapes)) < len(shapes) for shapes in poses.values()):
        reasons.append("it counts each way that a partly coloured piece lies on the same cells")
    unpaired = [p for p in pieces if counts.get(partners[p.name] or "") != counts[p.name]]
    if any(motion.mirror for motion, _ in spec.board_motions()) and not puzzle.obstacle():
        can_mirror = all(partners[piece.name] or not piece.low for piece in pieces)
        if any(symmetry.mirror for symmetry in puzzle.symmetries()):
            # A piece can differ from its mirror image in its colours alone.
            chiral = (name for name in poses if partners[name] != name)
            if unpaired or any(dict(poses[n]).keys() == dict(mirrored[n]).keys() for n in chiral):
                reasons.append("it pairs mirror pieces by shape and colour, not by where they fit")
        elif not unpaired or (can_mirror and spec.has_ranges):
            reasons.append("it drops each assembly whose mirror image the pieces can also build")
    if not reasons:
        return []
    number = _count(spec, partners) if len(spec.cells) <= _MOST_CELLS else None
    head = "may count other assemblies than our distinct solutions"
    if number is not None:
        head = f"counts {number} {'assembly' if number == 1 else 'assemblies'} here"
    return [f"BurrTools {head}, since {', and '.join(reasons)}"]


def _mirrored(piece: Piece) -> Piece:
    """Returns the piece's mirror image, with its colours. Its rows and columns change places."""
    return piece.moved_to((layer, column, row) for layer, row, column in piece.cells)


def _count(spec: Spec, partners: Mapping[str, str | None]) -> int | None:
    """Counts the assemblies up to symmetry as BurrTools does, or returns None if that is slow."""
    if (found := _assemblies(spec)) is None:
        return None
    motions = list(spec.board_motions())
    left = set(found)
    classes = 0
    while left:
        assembly = left.pop()
        classes += 1
        for (_, mirror), moved in motions:
            names = [(partners[name] or "") if mirror else name for name, _ in assembly]
            images = [frozenset((moved[c], colour) for c, colour in cells) for _, cells in assembly]
            left.discard(frozenset(zip(names, images, strict=True)))
    return classes


def _assemblies(spec: Spec) -> list[PaintedAssembly] | None:
    """Returns every assembly with each way that its colours can lie, or None if that is slow."""
    poses = Poses(spec)

    def paintings(placement: Placement) -> list[tuple[str, Painted]]:
        cells = sorted(placement.cells)
        paints = poses.paints(placement.piece, cells)
        fitting = (paint for paint in paints if spec.suits(paint, cells))
        return [(placement.piece, frozenset(zip(cells, paint, strict=True))) for paint in fitting]

    rules = PackingRules(spec, sorted(spec.cells))
    search = Walk(rules, rules.start, default_mb())
    found: list[PaintedAssembly] = []
    for solved in search.solved_states(Deadline()):  # a state with its moves, or at times None
        check_cancelled()
        if solved:
            found += map(frozenset, islice(product(*map(paintings, solved[1])), _MOST_STEPS))
        if search.states + len(found) > _MOST_STEPS:
            return None
    return found
