"""Declares the moves of a sliding puzzle, from which its model and compiled search are made.

A place is a cell. Its value is either empty, or `(kind, part)`, which says that cell number `part`
of a piece of that kind lies on it. So positions that differ only by exchanging copies of a piece
are the same state.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from everyway.games.game import Declaration, Value
from everyway.games.sliding.spec import EMPTY, SlidingSpec, shifted
from everyway.games.system import System
from everyway.grids.grid import Cell, Shape
from everyway.grids.square import SQUARE
from everyway.support import limits
from everyway.support.cancelling import check_cancelled
from everyway.symmetry.group import Symmetry

_FREE = frozenset([EMPTY])


def values(kind: str, cells: Shape) -> dict[Cell, Value]:
    """What a piece of this kind puts on its cells."""
    return {cell: (kind, part) for part, cell in enumerate(cells)}


def placements(spec: SlidingSpec) -> dict[str, dict[Shape, list[Cell]]]:
    """Returns for each kind the placements that it could reach alone, and the steps from each."""
    board = set(spec.cells)
    found: dict[str, dict[Shape, list[Cell]]] = {}
    steps = 0
    for name, kind in spec.kinds().items():
        check_cancelled()
        reached = found.setdefault(kind, {})
        ways = spec.directions(name)
        queue = [spec.start[name]]
        for cells in queue:
            if cells not in reached:
                reached[cells] = [way for way in ways if board.issuperset(shifted(cells, *way))]
                queue += [shifted(cells, *way) for way in reached[cells]]
                steps += len(reached[cells])
        limits.require(steps, limits.MOVES, "moves of pieces")
    return found


def longest_route(spec: SlidingSpec) -> int:
    """Returns the most actions that one move can need.

    A piece that visits n new placements covers at least n cells that were empty before the move.
    """
    return max(spec.empty, 1) if spec.metric == "piece" else 1


def system(spec: SlidingSpec) -> System:
    """Builds the puzzle's transition system, within the limits on its size."""
    start: dict[Any, Value] = dict.fromkeys(spec.cells, EMPTY)
    for name, kind in spec.kinds().items():
        start |= values(kind, spec.start[name])
    moves = []
    size = 0
    for move in _declarations(spec):
        moves.append(move)
        limits.require(len(moves), limits.MOVES, "moves of pieces")
        size += len(move.needs)
        limits.require(size, limits.LITERALS, "cells in all moves")
    goal: dict[Any, frozenset[Value]] = {
        cell: frozenset([value])
        for name, cells in spec.goal.items()
        for cell, value in values(name, cells).items()
    }
    return System(start, moves, [goal])


def _declarations(spec: SlidingSpec) -> Iterator[Declaration]:
    """Yields a move for each step of one cell, or for each slide under the metric `straight`.

    Under the metric `piece`, the steps are linked, so that one move can be a whole route.
    """
    reach = spec.empty if spec.metric == "straight" else 1
    is_linked = longest_route(spec) > 1
    for kind, steps in placements(spec).items():
        for cells, ways in steps.items():
            check_cancelled()
            here: dict[Any, Any] = {c: frozenset([v]) for c, v in values(kind, cells).items()}
            for way in ways:
                target, needs = cells, here
                for _ in range(reach):
                    target = shifted(target, *way)
                    # The needs add up, so that a slide needs all the cells that it passes over.
                    needs = dict.fromkeys(target, _FREE) | needs
                    sets: dict[Any, Value] = dict.fromkeys(cells, EMPTY) | values(kind, target)
                    link = (kind, cells[0]), (kind, target[0])
                    yield Declaration(
                        (cells[0], target[0]), needs, sets, link=link if is_linked else None
                    )
                    if way not in steps[target]:
                        break


def symmetries(spec: SlidingSpec) -> list[Symmetry]:
    """Returns the turns and reflections of the board that map the start onto itself.

    Each piece that has a goal must keep its cells, both in the start and in the goal.
    """
    found = []
    kinds = spec.kinds()
    at_start = {cells: name for name, cells in spec.start.items()}
    _identity, *motions = SQUARE.symmetries(spec.cells)
    for motion, moved in motions:
        image = partial(_image, moved)
        named = (shape for name, cells in spec.goal.items() for shape in (cells, spec.start[name]))
        if all(image(c) in at_start for c in at_start) and all(image(c) == c for c in named):
            new: dict[Value, Value] = {EMPTY: EMPTY}
            for kind in set(kinds.values()):
                cells = spec.start[kind]
                there = values(kinds[at_start[image(cells)]], image(cells))
                new |= {value: there[moved[cell]] for cell, value in values(kind, cells).items()}
            found.append(Symmetry(partial(_moved_fact, moved, new), motion.mirror))
    return found


def _image(moved: dict[Cell, Cell], cells: Sequence[Cell]) -> Shape:
    return tuple(sorted(map(moved.__getitem__, cells)))


def _moved_fact(moved: dict[Cell, Cell], new: dict[Value, Value], fact: Any) -> tuple[Cell, Value]:
    return moved[fact[0]], new[fact[1]]
