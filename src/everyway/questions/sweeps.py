"""Counts over a range of sizes or parameters, and the smallest rectangle that pieces fill."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from everyway.families.puzzle import Solution
from everyway.formats.loading import PuzzleLike, load, load_in_time, setting
from everyway.questions.inquiry import Inquiry
from everyway.search.options import Options
from everyway.search.result import Result
from everyway.search.search import Search
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import ResourceError
from everyway.support.files import FilePath


def sweep(
    puzzle: FilePath,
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
        loaded, seconds = load_in_time(
            puzzle, settings.time_limit, settings.on_note, loader, take_apart=settings.take_apart
        )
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
    found: dict[tuple[int, ...], Solution] = {}
    with (inquiry := Inquiry(puzzle, options)).watching():
        for size, box in inquiry.puzzle.rectangles():
            check_cancelled()
            if found and math.prod(size) > math.prod(min(found)):
                break
            if math.prod(size) > most_cells:
                fault = f"the pieces fill no rectangle of up to {most_cells} cells"
                raise ResourceError(f"{box.name}: {fault}")
            box.title = "x".join(map(str, size))
            if not box.obstacle() and (first := [*inquiry.every(inquiry.search(box, limit=1))]):
                found[size] = first[0]
    return found
