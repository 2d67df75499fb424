"""Simple proofs that a sliding puzzle has no solution."""

from collections.abc import Mapping
from itertools import permutations

from everyway.games.sliding.spec import EMPTY, TILES_ADVICE, SlidingSpec, mark_of, shifted
from everyway.grids.grid import Cell, Shape
from everyway.support.graphs import reachable
from everyway.symmetry.burnside import cycle_starts

_PARITY = (
    "by parity, since each move exchanges the empty cell with a tile and takes it to the other "
    "colour of a chessboard, and the goal needs an odd number of the one and an even number of the "
    "other"
)


def obstacle(spec: SlidingSpec) -> str | None:
    """Returns the reason why the goal cannot be reached, if a simple argument shows that."""
    if _placed(spec.goal) <= _placed(spec.start):
        return None
    if not spec.empty:
        return "no cell is empty, so nothing can move"
    if _has_wrong_parity(spec):
        return _PARITY
    for mark, cells in sorted(_placed(spec.goal)):
        if not any(_can_arrive(spec, name, cells) for name in spec.start if mark_of(name) == mark):
            return f"{mark} could not slide to its goal even if it were alone on the board"
    return None


def with_advice(spec: SlidingSpec, reason: str) -> str:
    """Adds to the reason for having no solution that a piece may have been meant as tiles."""
    joined = [name for name, cells in spec.start.items() if len(cells) > 1]
    if not joined or spec.lengthwise:
        return reason
    return f"{reason}. The marks {joined[0]} touch and so are one piece; {TILES_ADVICE}"


def _placed(pieces: Mapping[str, Shape]) -> set[tuple[str, Shape]]:
    return {(mark_of(name), cells) for name, cells in pieces.items()}


def _can_arrive(spec: SlidingSpec, name: str, goal: Shape) -> bool:
    board, ways = spec.room(name), spec.directions(name)
    return goal in reachable(
        spec.start[name], lambda cells: filter(board.issuperset, (shifted(cells, *w) for w in ways))
    )


def _has_wrong_parity(spec: SlidingSpec) -> bool:
    """Whether Johnson and Story's parity argument for the 15-puzzle rules the goal out.

    It applies to tiles of one cell with one empty cell. It proves nothing if the goal omits two
    tiles, or if two have one mark, because exchanging those changes the parity.
    """
    if any(mark_of(name) != name for name in spec.start):
        return False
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
