"""Declares the moves of a sliding puzzle, from which its model and compiled search are made.

A place is a cell. Its value is either empty, or `(kind, part)`, which says that cell number `part`
of a piece of that kind lies on it. So positions that differ only by exchanging copies of a piece
are the same state.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from everyway.games.game import Declaration, Value
from everyway.games.sliding.spec import EMPTY, SlidingSpec, form, shifted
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


def placements(spec: SlidingSpec, anywhere: bool) -> dict[str, dict[Shape, list[Cell]]]:
    """Returns for each kind its placements, and the steps from each.

    Unless `anywhere` is set, they are only those that its pieces could reach if they were alone.
    """
    found: dict[str, dict[Shape, list[Cell]]] = {}
    steps = 0
    for name, kind in spec.kinds().items():
        check_cancelled()
        reached = found.setdefault(kind, {})
        ways = spec.directions(name)
        board = spec.room(name)
        queue = [spec.start[name]]
        if anywhere:
            everywhere = (shifted(form(queue[0]), *cell) for cell in spec.cells)
            queue += filter(board.issuperset, everywhere)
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


def system(spec: SlidingSpec, anywhere: bool) -> System:
    """Builds the puzzle's transition system, within the limits on its size."""
    kinds, placed = spec.kinds(), placements(spec, anywhere)
    start: dict[Any, Value] = dict.fromkeys(spec.cells, EMPTY)
    for name, kind in kinds.items():
        start |= values(kind, spec.start[name])
    moves = []
    size = 0
    for move in _declarations(spec, placed):
        moves.append(move)
        limits.require(len(moves), limits.MOVES, "moves of pieces")
        size += len(move.needs)
        limits.require(size, limits.LITERALS, "cells in all moves")
    goal: dict[Any, frozenset[Value]] = {
        cell: frozenset([value])
        for name, cells in spec.goal.items()
        for cell, value in values(kinds[name], cells).items()
    }
    # No move leads to a placement that is walled in, or empties its cells.
    stuck = [(k, cells) for k, steps in placed.items() for cells, ways in steps.items() if not ways]
    facts = [fact for kind, cells in stuck for fact in values(kind, cells).items()]
    facts += [(cell, EMPTY) for cell in spec.cells]
    return System(start, moves, [goal], facts if anywhere else ())


def _declarations(
    spec: SlidingSpec, placed: Mapping[str, Mapping[Shape, list[Cell]]]
) -> Iterator[Declaration]:
    """Yields a move for each step of one cell, or for each slide under the metric `straight`.

    Under the metric `piece`, the steps are linked, so that one move can be a whole route.
    """
    reach = spec.empty if spec.metric == "straight" else 1
    is_linked = longest_route(spec) > 1
    for kind, steps in placed.items():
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

    They map each kind to a kind with the same doors, and keep the goal and the kinds that it has.
    """
    found = []
    kinds = spec.kinds()
    at_start = {cells: kinds[name] for name, cells in spec.start.items()}
    goal = {(kinds[name], cells) for name, cells in spec.goal.items()}
    rooms = {kind: tuple(sorted(spec.room(kind))) for kind in at_start.values()}
    _identity, *motions = SQUARE.symmetries(spec.cells)
    for motion, moved in motions:
        image = partial(_image, moved)
        pairs = {(kind, at_start.get(image(cells), "")) for cells, kind in at_start.items()}
        onto = dict(pairs)
        is_one_to_one = len(pairs) == len(onto) and set(onto.values()) == onto.keys()
        if (
            is_one_to_one
            and all(onto[kind] == kind and (kind, image(cells)) in goal for kind, cells in goal)
            and all(image(room) == rooms[onto[kind]] for kind, room in rooms.items())
        ):
            new: dict[Value, Value] = {EMPTY: EMPTY}
            for kind in onto:
                cells = spec.start[kind]
                there = values(onto[kind], image(cells))
                new |= {value: there[moved[cell]] for cell, value in values(kind, cells).items()}
            found.append(Symmetry(partial(_moved_fact, moved, new), motion.mirror))
    return found


def _image(moved: dict[Cell, Cell], cells: Sequence[Cell]) -> Shape:
    return tuple(sorted(map(moved.__getitem__, cells)))


def _moved_fact(moved: dict[Cell, Cell], new: dict[Value, Value], fact: Any) -> tuple[Cell, Value]:
    return moved[fact[0]], new[fact[1]]
