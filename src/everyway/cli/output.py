"""Opens a command's output: a terminal, a pipe, or a file that appears only when complete."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any

from everyway.cli.arguments import named_format
from everyway.cli.command import SHEET_FORMATS
from everyway.cli.console import note, status
from everyway.support.drafts import whole_file
from everyway.support.errors import InputError
from everyway.support.files import same_file

if TYPE_CHECKING:
    from everyway.pictures.sheet import Sheet
    from everyway.pictures.terminal import Style
    from everyway.search.result import Result
    from everyway.support.tables import Table


class Output:
    """An open file or standard output, with the format that the user chose."""

    def __init__(self, arguments: Namespace, file: Any) -> None:
        self.format: str = arguments.format
        self.is_screen = arguments.output is None and sys.stdout.isatty()
        self._file = file

    @property
    def style(self) -> "Style":
        """The terminal's width and colours, or the plain style for a file or a pipe."""
        from everyway.pictures.terminal import Style

        if not self.is_screen:
            return Style()
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        return Style(get_terminal_size().columns, colour=not plain)

    def write(self, data: str | bytes) -> None:
        """Writes all of the data, and on a terminal shows it at once."""
        if self.is_screen:
            status.clear()
        rest: bytes | memoryview
        rest = data if isinstance(data, bytes) else data.encode(errors="backslashreplace")
        # Under PYTHONUNBUFFERED, a signal cuts a write short without any error.
        while (written := self._file.write(rest) or 0) < len(rest):
            rest = memoryview(rest)[written:]
        if self.is_screen:
            self.flush()

    def line(self, text: object) -> None:
        self.write(f"{text}\n")

    def table(self, table: "Table", results: "Sequence[Result]" = ()) -> None:
        """Writes a table. Text and Markdown leave out the counts that no result needs."""
        if results and self.format in ("text", "markdown"):
            table = table.without(*min((result.needless_counts for result in results), key=len))
        self.write(table.render(self.format))

    def answer(self, answer: Any) -> None:
        """Writes an object that has a `to_json` method, as JSON or as text."""
        self.line(answer if self.format == "text" else answer.to_json())

    def flush(self) -> None:
        self._file.flush()


@contextmanager
def output(arguments: Namespace) -> Iterator[Output]:
    """Opens the output. Enter this before any long work, so that a bad path fails at once."""
    path = None if arguments.output == "-" else arguments.output
    if path in (None, "/dev/stdout", "/dev/fd/1") and sys.__stdout__ is None:
        raise InputError("standard output is closed, so there is nowhere to write the result")
    if path and (named := named_format(path)) not in (None, arguments.format):
        note(f"{path}: it is written as {arguments.format}, although its suffix names {named}")
    if arguments.format in ("png", "pdf"):
        from everyway.output.saving import require

        require(arguments.format)
        if path is None and sys.stdout.isatty():
            raise InputError(
                f"a {arguments.format.upper()} cannot be shown on a terminal; name a file with -o"
            )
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
def plot_writer(arguments: Namespace) -> Iterator["Callable[[Sheet], object] | None"]:
    """Opens the file of --plot, and yields a function that writes a sheet there, or else None."""
    if not (path := arguments.plot):
        yield None
        return
    from everyway.output.saving import encode, require

    if (format := os.path.splitext(path)[1].lower()[1:]) not in SHEET_FORMATS:
        raise InputError(f"{path}: a plot is written as .svg, .png or .pdf")
    if (checkpoint := getattr(arguments, "checkpoint", None)) and same_file(path, checkpoint):
        raise InputError(f"{path}: the plot and the checkpoint cannot be one file")
    require(format)
    with whole_file(path) as file:
        yield lambda sheet: file.write(encode(sheet, format))
