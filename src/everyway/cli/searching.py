"""The commands enumerate and count."""

import signal
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import everyway
from everyway.cli.command import (
    CHECKPOINT,
    LIMIT,
    LOADING,
    SOLUTION_FORMATS,
    SOLVING,
    STOP_CODES,
    SYMMETRY,
    TABLE_FORMATS,
    TAKE_APART,
    Argument,
    command,
)
from everyway.cli.console import status
from everyway.cli.inputs import load_puzzle, search_options
from everyway.cli.output import output, plot_writer
from everyway.cli.process import enforce_stops, tell
from everyway.families.puzzle import Puzzle
from everyway.search.options import Options, Progress
from everyway.search.search import Search
from everyway.support.errors import InputError

# These formats hold only a table, so the rest of a result goes to standard error.
_ONLY_TABLES = ("markdown", "csv")

_ARGUMENTS = (
    *LOADING,
    *SOLVING,
    SYMMETRY,
    LIMIT,
    TAKE_APART,
    Argument(
        "--no-pruning",
        "break no symmetry and drop no dead placement",
        action="store_false",
        dest="pruning",
        default=None,
    ),
    CHECKPOINT,
    Argument("--scheduler", "run on this Dask scheduler", metavar="ADDRESS"),
    Argument("--estimate", "only guess the time and the count, from samples", action="store_true"),
)


@command(
    *_ARGUMENTS,
    Argument(
        "--by",
        "count for each value of a model's statistic; for a packing: pieces, cells or a piece",
        metavar="NAME",
    ),
    Argument("--plot", "with --by, also draw a bar chart, as SVG, PNG or PDF", metavar="FILE"),
    formats=(*TABLE_FORMATS, "jsonl"),
)
def run_count(arguments: Namespace) -> int:
    """Writes the three counts, in all or for each value of a statistic."""
    if arguments.plot and arguments.by is None:
        raise InputError("--plot draws the counts for each value of a statistic, so it needs --by")
    if arguments.estimate and (arguments.by is not None or arguments.format in _ONLY_TABLES):
        raise InputError("an estimate is no table; leave out --by, and write it as text or JSON")
    puzzle, options = _prepare(arguments)
    # Freeing a large search is slow, so `held` keeps it alive until the command ends.
    search = arguments.held = Search(puzzle, options, listing=False, by=arguments.by)
    if arguments.estimate:
        return _estimate(arguments, puzzle, listing=False)
    with output(arguments) as out, plot_writer(arguments) as write_plot:
        with _interruptible(search):
            search.finish()
        result = search.result
        if out.format in _ONLY_TABLES:
            out.table(result.table(), [result])
            tell(replace(result, by=None))
        else:
            out.answer(result)
        if write_plot:
            from everyway.output.bars import bar_chart

            write_plot(bar_chart(result))
    return STOP_CODES[result.stop]


@command(*_ARGUMENTS, formats=SOLUTION_FORMATS)
def run_enumerate(arguments: Namespace) -> int:
    """Writes each solution as it is found, and then the counts."""
    from everyway.cli.listing import listing

    def show(progress: Progress) -> None:
        writer.idle()
        status.show(progress)

    puzzle, options = _prepare(arguments)
    search = arguments.held = Search(puzzle, replace(options, on_progress=show))
    if arguments.estimate:
        return _estimate(arguments, puzzle, listing=True)
    with output(arguments) as out:
        writer = listing(out, puzzle, arguments.limit, search.deadline)
        stop = None
        try:
            with _interruptible(search):
                for solution in search:
                    if stop := writer.add(solution):
                        break
        finally:
            writer.flush()
        # If a stop kept a solution from being written, report that, even if the search finished.
        result = replace(search.result, stop=stop) if stop else search.result
        writer.finish(str(result), result.to_json(), result)
    if arguments.output:
        tell(result)
    return STOP_CODES[result.stop]


def _prepare(arguments: Namespace) -> tuple[Puzzle, Options]:
    """Returns the puzzle and the options. It checks the options first, since reading is slow."""
    options = Options(**search_options(arguments))
    puzzle = load_puzzle(arguments)
    # `load_puzzle` has taken the time for reading off `arguments.time_limit`.
    return puzzle, replace(options, time_limit=arguments.time_limit)


def _estimate(arguments: Namespace, puzzle: Puzzle, *, listing: bool) -> int:
    """Writes an estimate in place of the command's own answer."""
    if arguments.output and listing:
        raise InputError("an estimate lists no solutions; leave out -o")
    options = search_options(arguments, "time_limit", "on_progress")
    if arguments.time_limit is not None:
        options["seconds"] = arguments.time_limit
    with output(arguments) as out:
        out.answer(everyway.estimate(puzzle, listing=listing, **options))
    return 0


@contextmanager
def _interruptible(search: Search) -> Iterator[None]:
    """Makes Ctrl-C ask the search to end, so that a line of output is never left half written."""

    def handle(number: int, frame: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second Ctrl-C stops at once
        enforce_stops(0)
        if not search.interrupt():
            raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        with search:
            yield
        return
    before = signal.signal(signal.SIGINT, handle)
    try:
        with suppress(KeyboardInterrupt), search:
            yield
    finally:
        signal.signal(signal.SIGINT, before)
    if search.result.stop == "running":  # interrupted before it began
        raise KeyboardInterrupt
