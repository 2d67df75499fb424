"""Simple proofs that a sliding puzzle has no solution."""

from collections.abc import Mapping
from itertools import permutations

from everyway.games.sliding.spec import EMPTY, SlidingSpec, shifted
from everyway.grids.grid import Cell
from everyway.support.graphs import reachable
from everyway.symmetry.burnside import cycle_starts

_PARITY = (
    "by parity, since each move exchanges the empty cell with a tile and takes it to the other "
    "colour of a chessboard, and the goal needs an odd number of the one and an even number of the "
    "other"
)


def obstacle(spec: SlidingSpec) -> str | None:
    """Returns the reason why the goal cannot be reached, if a simple argument shows that."""
    if all(spec.start[name] == cells for name, cells in spec.goal.items()):
        return None
    if not spec.empty:
        return "no cell is empty, so nothing can move"
    if _has_wrong_parity(spec):
        return _PARITY
    for name in spec.goal:
        if not _can_arrive(spec, name):
            return f"{name} could not slide to its goal even if it were alone on the board"
    return None


def _can_arrive(spec: SlidingSpec, name: str) -> bool:
    board, ways = set(spec.cells), spec.directions(name)
    return spec.goal[name] in reachable(
        spec.start[name], lambda cells: filter(board.issuperset, (shifted(cells, *w) for w in ways))
    )


def _has_wrong_parity(spec: SlidingSpec) -> bool:
    """Whether Johnson and Story's parity argument for the 15-puzzle rules the goal out.

    It applies to tiles of one cell with one empty cell. It proves nothing if the goal omits two
    tiles, because exchanging those changes the parity.
    """
    free = [EMPTY, *(name for name in spec.start if name not in spec.goal)]
    if spec.empty > 1 or len(free) > 2 or any(len(cells) > 1 for cells in spec.start.values()):
        return False
    start = {name: cells[0] for name, cells in spec.start.items()}
    goal = {name: cells[0] for name, cells in spec.goal.items()}
    start[EMPTY] = set(spec.cells).difference(start.values()).pop()
    left = set(spec.cells).difference(goal.values())
    ends = (goal | dict(zip(free, order, strict=True)) for order in permutations(left))
    return all(_parity(start, end) for end in ends)


def _parity(start: Mapping[str, Cell], end: Mapping[str, Cell]) -> int:
    """Returns 1 if no moves can lead from `start` to `end` by the parity argument, and else 0.

    It adds the parity of the permutation to that of the empty cell's distance. A move flips both.
    """
    number = {cell: n for n, cell in enumerate(start.values())}
    cycles = set(cycle_starts(tuple(number[end[name]] for name in start), len(start)))
    return (len(start) - len(cycles) + sum(start[EMPTY]) + sum(end[EMPTY])) % 2
