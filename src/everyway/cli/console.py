"""What the commands share: loading the puzzle, notes and progress, and where output goes."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from time import monotonic
from typing import TYPE_CHECKING, Any

from everyway.cli.arguments import named_format
from everyway.cli.process import keep_the_model, tell
from everyway.families.puzzle import Puzzle
from everyway.families.standin import Unread
from everyway.formats.loading import load, load_in_time, locate, setting
from everyway.support.drafts import whole_file
from everyway.support.errors import InputError, ResourceError, brief, place
from everyway.support.files import same_file
from everyway.support.text import duration, printable

if TYPE_CHECKING:
    from everyway.pictures.terminal import Style
    from everyway.search.options import Progress
    from everyway.support.tables import Table

PICTURES = ("svg", "png", "html")
STOP_CODES = {"exhausted": 0, "limit": 0, "time-limit": 3, "memory": 3, "interrupted": 130}

_SEARCH_OPTIONS = (
    "backend solver encoding symmetry limit time_limit jobs memory checkpoint scheduler pruning"
)

# Seconds before the first progress line and between two, on a terminal and in a log. A log's lines
# also thin out as the run goes on, so that it stays short.
_ON_A_TERMINAL, _IN_A_LOG, _LOG_THINNING = (1, 0.2), (5, 5), 10


class _Status:
    """The progress line: redrawn in place on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._due, self._showing = 0.0, False

    def show(self, progress: "Progress") -> None:
        keep_the_model()
        terminal = sys.stderr.isatty()
        first, pause = _ON_A_TERMINAL if terminal else _IN_A_LOG
        if progress.seconds < first or monotonic() < self._due:
            return
        self._due = monotonic() + max(pause, 0 if terminal else progress.seconds / _LOG_THINNING)
        rate = progress.distinct / progress.seconds
        parts = [duration(progress.seconds), f"{progress.distinct:,}+ distinct", f"{rate:,.0f}/s"]
        if progress.fraction is not None and (left := progress.seconds_left) is not None:
            parts += [f"about {progress.fraction:.1%} done", f"{duration(left)} left"]
        line = ", ".join(parts)
        tell(f"\r{line[:79]}\x1b[K" if terminal else line + "\n", end="")
        self._showing = terminal

    def clear(self) -> None:
        if self._showing:
            tell("\r\x1b[K", end="")
            self._showing = False


status = _Status()


def note(text: str) -> None:
    status.clear()
    tell(f"note: {printable(text)}")


def parameters(arguments: Namespace) -> dict[str, Any]:
    settings = {}
    for assignment in arguments.set:
        name, equals, text = assignment.partition("=")
        if not (name and equals):
            raise InputError(f"--set takes NAME=VALUE, not {brief(assignment)}")
        settings[name.strip()] = setting(text)
    return settings


def names(text: str | None) -> list[str]:
    return [name for name in re.split(r"[,\s]+", text or "") if name]


def load_puzzle(arguments: Namespace, name: str | None = None) -> Puzzle:
    """The command's puzzle, whose reading comes off the time limit; or one of several, by name."""

    def checked(path: str | os.PathLike[str]) -> Puzzle:
        puzzle = load(path, parameters(arguments), open=names(getattr(arguments, "open", None)))
        for text in puzzle.notes:
            note(f"{path}: {text}")
        with place(path):
            puzzle.check_size()
        return puzzle

    path = arguments.puzzle if name is None else name
    protect(arguments, path)
    puzzle, left = load_in_time(path, getattr(arguments, "time_limit", None), None, checked)
    if name is None:
        arguments.time_limit = left
    arguments.held = puzzle  # so that it is not freed, which is slow, before the command has ended
    if isinstance(puzzle, Unread):
        if arguments.command not in ("count", "enumerate"):  # these two give lower bounds
            raise ResourceError(f"{path}: {puzzle.why}")
        note(f"{path}: {puzzle.why}")
    return puzzle


def protect(arguments: Namespace, puzzle: str) -> None:
    """Refuses to write over the file that is read."""
    source = locate(puzzle)
    for option in ("output", "checkpoint", "plot"):
        if (path := getattr(arguments, option, None)) and same_file(path, source):
            raise InputError(f"{path}: this is the puzzle's own file; write to another")


def search_options(arguments: Namespace, *without: str) -> dict[str, Any]:
    given = {name: getattr(arguments, name, None) for name in _SEARCH_OPTIONS.split()}
    said: set[str] = set()

    def note_once(text: str) -> None:
        if text not in said:
            said.add(text)
            note(text)

    given |= {"on_progress": status.show, "on_note": note_once}
    return {name: v for name, v in given.items() if v is not None and name not in without}


class Output:
    def __init__(self, arguments: Namespace, file: Any) -> None:
        self.format: str = arguments.format
        self._file, self._to_screen = file, arguments.output is None and sys.stdout.isatty()

    @property
    def style(self) -> "Style":
        from shutil import get_terminal_size

        from everyway.pictures.terminal import Style

        if not self._to_screen:
            return Style()
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        return Style(get_terminal_size().columns, colour=not plain)

    def write(self, data: str | bytes) -> None:
        if self._to_screen:
            status.clear()
        rest: bytes | memoryview
        rest = data if isinstance(data, bytes) else data.encode(errors="backslashreplace")
        # Under PYTHONUNBUFFERED, a signal cuts a write short without any error.
        while (written := self._file.write(rest) or 0) < len(rest):
            rest = memoryview(rest)[written:]
        if self._to_screen:
            self.flush()

    def line(self, text: object) -> None:
        self.write(f"{text}\n")

    def table(self, table: "Table") -> None:
        self.write(table.render(self.format))

    def answer(self, answer: Any) -> None:
        """Writes something that has a `to_json`, as that or as text."""
        self.line(answer if self.format == "text" else answer.to_json())

    def flush(self) -> None:
        self._file.flush()


@contextmanager
def output(arguments: Namespace) -> Iterator[Output]:
    """Enter this before any long work, so that a bad path fails at once."""
    path = None if arguments.output == "-" else arguments.output
    if path in (None, "/dev/stdout", "/dev/fd/1") and sys.__stdout__ is None:
        raise InputError("standard output is closed, so there is nowhere to write the result")
    if path and (named := named_format(path)) not in (None, arguments.format):
        note(f"{path}: it is written as {arguments.format}, although its suffix names {named}")
    if arguments.format == "png":
        from everyway.output.saving import require

        require("png")
        if path is None and sys.stdout.isatty():
            raise InputError("a PNG cannot be shown on a terminal; name a file with -o")
    for option in ("checkpoint", "plot"):
        if path and (other := getattr(arguments, option, None)) and same_file(path, other):
            raise InputError(f"{path}: the output and the {option} cannot be one file")
    sys.stdout.flush()
    with nullcontext(sys.stdout.buffer) if path is None else whole_file(path) as file:
        try:
            yield Output(arguments, file)
        finally:
            status.clear()
        file.flush()


@contextmanager
def puzzle_and_output(arguments: Namespace) -> Iterator[tuple[Puzzle, Output]]:
    puzzle = load_puzzle(arguments)
    with output(arguments) as out:
        yield puzzle, out
