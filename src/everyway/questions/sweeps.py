"""Counts over a range of sizes or parameters, and the smallest rectangle that pieces fill."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from everyway.families.packing.puzzle import Packing
from everyway.families.packing.spec import Spec
from everyway.families.puzzle import Puzzle, Solution
from everyway.formats.loading import PuzzleLike, load, load_in_time, setting
from everyway.modelling.grids import CUBE, SQUARE
from everyway.search.options import Options
from everyway.search.result import Result
from everyway.search.search import Search
from everyway.search.searches import Searches
from everyway.support.errors import InputError, ResourceError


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
    given, settings = dict(parameters or {}), Options(**options)
    for value in values:
        filled = {key: _filled(item, "{" + name + "}", value) for key, item in given.items()}
        loader = partial(load, parameters=filled if filled != given else {**given, name: value})
        loaded, seconds = load_in_time(puzzle, settings.time_limit, settings.on_note, loader)
        yield value, Search(loaded, replace(settings, time_limit=seconds), listing=False).finish()


def _filled(parameter: Any, slot: str, value: int) -> Any:
    """Text with the slot in it is read as `--set` would read it once the value stands there."""
    if isinstance(parameter, str) and slot in parameter:
        text = parameter.replace(slot, str(value))
        return int(text) if text.isdecimal() else setting(text)
    if isinstance(parameter, Mapping):
        return {key: _filled(item, slot, value) for key, item in parameter.items()}
    if type(parameter) in (list, tuple):
        return type(parameter)(_filled(item, slot, value) for item in parameter)
    return parameter


def smallest_rectangle(
    puzzle: PuzzleLike, *, most_cells: int = 400, **options: Any
) -> dict[tuple[int, ...], Solution]:
    """Each rectangle or box of the least area that the pieces fill, with one solution."""
    with (searches := Searches(puzzle, options)).watching():
        return _smallest(searches.puzzle, most_cells, searches)


def _smallest(
    puzzle: Puzzle, most_cells: int, searches: Searches
) -> dict[tuple[int, ...], Solution]:
    if not isinstance(puzzle, Packing) or puzzle.spec.grid not in (SQUARE, CUBE):
        raise InputError(f"{puzzle.name}: rectangles are for packings of squares or cubes")
    spec = puzzle.spec
    if spec.given():
        raise InputError(f"{puzzle.name}: a piece placed in advance belongs to one board")
    turns = all(piece.orient != "fixed" for piece in spec.pieces)
    for area in range(1, most_cells + 1):
        found = {}
        for size in _sizes(area, spec.grid.dimensions):
            searches.check_time()
            if turns and list(size) != sorted(size):
                continue
            cells = frozenset(product(*map(range, size)))
            box = Packing(Spec(spec.grid, cells, spec.pieces, apart=spec.apart, rim=spec.rim))
            box.name, box.title = puzzle.name, "x".join(map(str, size))
            if not box.obstacle() and (
                first := list(searches.every(searches.search(box, limit=1)))
            ):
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
