"""Counts over a range of sizes or parameters, and the smallest rectangle that pieces fill."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from everyway.design.asking import Asker
from everyway.errors import InputError, ResourceError
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.spec import Spec
from everyway.geometry import CUBE, SQUARE
from everyway.loading import load
from everyway.puzzle import Solution
from everyway.result import Result
from everyway.run import PuzzleLike, as_puzzle, count


def sweep(
    puzzle: str | os.PathLike[str],
    name: str,
    values: Iterable[int],
    parameters: Mapping[str, Any] | None = None,
    **options: Any,
) -> Iterator[tuple[int, Result]]:
    """Each value is put for `{name}` in the parameters, or is itself the parameter of that name.

    A time limit is for each value.
    """
    fixed, slot = dict(parameters or {}), "{" + name + "}"
    templates = {key: text for key, text in fixed.items() if isinstance(text, str) and slot in text}
    for value in values:
        filled = {key: text.replace(slot, str(value)) for key, text in templates.items()}
        varied = {key: int(text) if text.isdecimal() else text for key, text in filled.items()}
        yield value, count(load(puzzle, {**fixed, **(varied or {name: value})}), **options)


def smallest_rectangle(
    puzzle: PuzzleLike, *, most_cells: int = 400, **options: Any
) -> dict[tuple[int, ...], Solution]:
    """Each rectangle or box of the least area that the pieces fill, with one solution."""
    puzzle, asker = as_puzzle(puzzle), Asker(options)
    if not isinstance(puzzle, Packing) or puzzle.spec.grid not in (SQUARE, CUBE):
        raise InputError(f"{puzzle.name}: rectangles are for packings of squares or cubes")
    spec = puzzle.spec
    if spec.given():
        raise InputError(f"{puzzle.name}: a piece placed in advance belongs to one board")
    turns = all(piece.orient != "fixed" for piece in spec.pieces)
    for area in range(1, most_cells + 1):
        found = {}
        for size in _sizes(area, spec.grid.dimensions):
            asker.check_time(puzzle)
            if turns and list(size) != sorted(size):
                continue
            cells = frozenset(product(*map(range, size)))
            box = Packing(Spec(spec.grid, cells, spec.pieces, apart=spec.apart, rim=spec.rim))
            box.name, box.title = puzzle.name, "x".join(map(str, size))
            if not box.obstacle() and (first := list(asker.every(asker.search(box, limit=1)))):
                found[size] = first[0]
        if found:
            return found
    if all(p.high is not None for p in spec.pieces) and most_cells >= sum(
        (piece.high or 0) * len(piece.cells) for piece in spec.pieces
    ):
        return {}
    raise ResourceError(f"{puzzle.name}: the pieces fill no rectangle of up to {most_cells} cells")


def _sizes(area: int, dimensions: int) -> Iterator[tuple[int, ...]]:
    if dimensions == 1:
        yield (area,)
        return
    for side in range(1, area + 1):
        if not area % side:
            yield from ((side, *rest) for rest in _sizes(area // side, dimensions - 1))
