"""Writes solutions as they come, in any format."""

from time import perf_counter
from typing import Any

from everyway.cli.command import PICTURE_FORMATS
from everyway.cli.console import note
from everyway.cli.output import Output
from everyway.families.puzzle import Puzzle, Solution
from everyway.pictures import terminal
from everyway.pictures.canvas import Block, beside
from everyway.search.result import Result
from everyway.support.cancelling import Deadline, Stop, Stopped, watched

# This many texts are written together. Each real write may have to wait for a solver's thread, so
# larger batches are quicker, but they reach the reader later.
_TEXTS_PER_WRITE = 100
# A row of pictures that is not full is written after this long, so that the reader need not wait.
_ROW_WAIT_SECONDS = 2


class Listing:
    """A writer of solutions as JSON or JSON Lines. Its subclasses write the other formats."""

    def __init__(self, out: Output, deadline: Deadline) -> None:
        self.out = out
        self.count = 0
        self._deadline = deadline
        self._waiting: list[str] = []

    def add(self, solution: Solution) -> Stop | None:
        """Draws and writes a solution, and returns None.

        Drawing can take seconds. If a stop interrupts it, this writes nothing and returns the
        reason for the stop.
        """
        token = watched.set(self._deadline)
        try:
            drawn = self._draw(solution)
        except Stopped as stop:
            return stop.reason
        finally:
            watched.reset(token)
        self.count += 1
        self._write(drawn)
        return None

    def _draw(self, solution: Solution) -> Any:
        """Returns the solution in the form that `_write` takes. A stop may interrupt this."""
        return solution.to_json()

    def _write(self, drawn: Any) -> None:
        """Writes what `_draw` returned. A stop never interrupts this."""
        if self.out.format == "jsonl":
            self._put(drawn + "\n")
        else:
            self._put(('{"solutions": [\n' if self.count == 1 else ",\n") + drawn)
        if self.count == 1:
            self.flush()

    def _put(self, text: str) -> None:
        """Queues the text, and writes the queue if it is full or goes to a screen."""
        self._waiting.append(text)
        if len(self._waiting) >= _TEXTS_PER_WRITE or self.out.is_screen:
            self.flush()

    def flush(self) -> None:
        text = "".join(self._waiting)
        self._waiting = []
        if text:
            self.out.write(text)
        self.out.flush()

    def idle(self) -> None:
        """Writes output that has waited too long. The search calls it several times a second."""
        self.flush()

    def finish(self, summary: str, fields: str, result: Result | None) -> None:
        """Ends the listing. Each format uses one of the three arguments.

        Text ends with `summary`, JSON with the JSON object `fields`, and pictures show `result`.
        """
        if self.out.format == "json":  # The fields, without their "{", continue the open object.
            fields = ("\n], " if self.count else '{"solutions": [], ') + fields[1:]
        self.flush()
        self.out.line(fields)


class _TextListing(Listing):
    """A writer of solutions as text pictures, with as many in a row as fit."""

    def __init__(self, out: Output, deadline: Deadline) -> None:
        super().__init__(out, deadline)
        self._style = out.style
        self._row_started = 0.0
        self._row: list[Block] = []

    def _draw(self, solution: Solution) -> Block:
        return terminal.solution_block(solution.play(), self.count + 1, self._style)

    def _write(self, block: Block) -> None:
        if not terminal.fits(self._row, block, self._style.columns):
            self._end_row()
        if not self._row:
            self._row_started = perf_counter()
        self._row.append(block)

    def _end_row(self) -> None:
        """Queues the pictures of the current row side by side, and starts a new row."""
        if self._row:
            self._put(terminal.text(beside(self._row)) + "\n\n")
        self._row = []

    def idle(self) -> None:
        if perf_counter() > self._row_started + _ROW_WAIT_SECONDS:
            self._end_row()
        self.flush()

    def finish(self, summary: str, fields: str, result: Result | None) -> None:
        self._end_row()
        self.flush()
        self.out.line(summary)


class _PictureListing(Listing):
    """A writer of solutions as a picture file, which is rendered at the end."""

    def __init__(self, out: Output, puzzle: Puzzle, limit: int | None, deadline: Deadline) -> None:
        from everyway.output.saving import PictureFile, cap

        super().__init__(out, deadline)
        self._limit = limit or cap(puzzle, out.format)
        self._file = PictureFile(puzzle, out.format)

    def _draw(self, solution: Solution) -> None:
        if self._file.count != self._limit:
            self._file.add(solution)

    def _write(self, drawn: None) -> None:
        if self.count == self._file.count + 1:  # This is the first solution that was left out.
            note(f"only the first {self._limit} solutions are drawn; --limit N draws up to N")

    def finish(self, summary: str, fields: str, result: Result | None) -> None:
        self.out.write(self._file.render(result, self.count))


def listing(out: Output, puzzle: Puzzle, limit: int | None, deadline: Deadline) -> Listing:
    """Returns a writer of solutions for the output's format."""
    if out.format == "text":
        return _TextListing(out, deadline)
    if out.format in PICTURE_FORMATS:
        return _PictureListing(out, puzzle, limit, deadline)
    return Listing(out, deadline)
