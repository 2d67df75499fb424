"""Counts the solutions of a puzzle for each value in a range of sizes or of a parameter."""

import re
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from everyway.cli.command import (
    LOADING,
    SOLVING,
    STOP_CODES,
    TABLE_FORMATS,
    TAKE_APART,
    Argument,
    command,
    split_names,
)
from everyway.cli.console import note
from everyway.cli.inputs import refuse_overwriting, search_options, set_values
from everyway.cli.output import output
from everyway.families.puzzle import COUNTS
from everyway.formats.loading import load, load_in_time, setting
from everyway.search.options import Options
from everyway.search.result import Result, with_extras
from everyway.search.search import Search
from everyway.support.errors import InputError, brief, unknown
from everyway.support.files import FilePath, listed_paths
from everyway.support.tables import Table, TableValue


def sweep(
    puzzle: FilePath,
    name: str,
    values: Iterable[int],
    parameters: Mapping[str, Any] | None = None,
    *,
    data: FilePath | Iterable[FilePath] = (),
    **options: Any,
) -> Iterator[tuple[int, Result]]:
    """Yields each value with the result of counting the puzzle for that value.

    The value replaces `{name}` in the parameters. If `{name}` occurs in none of them, the value is
    itself the parameter of that name. A time limit applies to each value separately.
    """
    given = dict(parameters or {})
    files = listed_paths(data)
    settings = Options(**options)
    for value in values:
        filled = {key: _filled(item, "{" + name + "}", value) for key, item in given.items()}
        filled = filled if filled != given else {**given, name: value}
        loader = partial(load, parameters=filled, data=files)
        loaded, seconds = load_in_time(
            puzzle, settings.time_limit, settings.on_note, loader, take_apart=settings.take_apart
        )
        yield value, Search(loaded, replace(settings, time_limit=seconds), listing=False).finish()


def _filled(parameter: Any, slot: str, value: int) -> Any:
    """Returns the parameter with the value in place of the slot, parsed as `--set` parses it."""
    if isinstance(parameter, str) and slot in parameter:
        text = parameter.replace(slot, str(value))
        return int(text) if text.isdecimal() else setting(text)
    if isinstance(parameter, Mapping):
        return {key: _filled(item, slot, value) for key, item in parameter.items()}
    if type(parameter) in (list, tuple):
        return type(parameter)(_filled(item, slot, value) for item in parameter)
    return parameter


def _parse_range(text: str) -> tuple[str, range]:
    """Returns the name and the values that --over gives."""
    pattern = r"(\w+)=(\d{1,9})\.\.(\d{1,9})(?::([1-9]\d{0,8}))?"
    over = re.fullmatch(pattern, text.replace(" ", ""))
    if not over or int(over[2]) > int(over[3]):
        raise InputError(f"--over takes a range such as n=1..10 or n=2..20:2, not {brief(text)}")
    return over[1], range(int(over[2]), int(over[3]) + 1, int(over[4] or 1))


@command(
    *LOADING,
    Argument(
        "--over",
        "such as n=1..10, or n=2..20:2; also fills {n} in --set",
        metavar="NAME=RANGE",
        required=True,
    ),
    Argument(
        "--count",
        "for a b-file: all (default), rotations, distinct or optimum",
        metavar="NAME",
        default="all",
    ),
    *SOLVING,
    TAKE_APART,
    formats=(*TABLE_FORMATS, "bfile"),
)
def run_sweep(arguments: Namespace) -> int:
    """Writes a b-file line by line, or a table at the end. Ctrl-C keeps the finished values."""
    name, values = _parse_range(arguments.over)
    count = arguments.count
    counts = [*COUNTS, "optimum"]
    if count not in counts:
        raise unknown("count", count, counts)
    refuse_overwriting(arguments, arguments.puzzle)
    # A b-file is the format of the OEIS: each line has an index and the term of a sequence.
    if arguments.format == "bfile" and values.step > 1:
        rule = f"{values.step}k + {values.start % values.step}".removesuffix(" + 0")
        note(f"a b-file's indices rise by 1, so the index k stands for {name} = {rule}")
    given = set_values(arguments)
    if arguments.open:
        given["open"] = split_names(arguments.open)
    results = sweep(
        arguments.puzzle, name, values, given, data=arguments.data, **search_options(arguments)
    )
    finished: dict[int, Result] = {}
    code = 0
    with output(arguments) as out:
        try:
            for value, result in results:
                code = max(code, STOP_CODES[result.stop])
                if out.format != "bfile":
                    finished[value] = result
                elif not result.complete:
                    note(f"{name}={value} did not finish, so the b-file ends before it")
                    break
                elif getattr(result, count) is None:
                    note(f"{name}={value} has no {count!r}, so the b-file ends here")
                    code = 3
                    break
                else:
                    out.line(f"{value // values.step} {result.shown(count)}")
        except KeyboardInterrupt:
            code = 130
        if out.format != "bfile":
            rows: list[list[TableValue]] = [
                [value, *result.row(), result.complete] for value, result in finished.items()
            ]
            listed = list(finished.values())
            out.table(with_extras(Table([name, *COUNTS, "complete"], rows), listed), listed)
    return code
