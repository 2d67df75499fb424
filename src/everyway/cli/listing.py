"""Writes solutions as they come, in any format."""

from time import monotonic
from typing import TYPE_CHECKING, Any

from everyway.cli.console import note
from everyway.cli.output import Output
from everyway.families.puzzle import Puzzle, Solution
from everyway.search.result import Result
from everyway.support.cancelling import Cancelled, Deadline, Overdue, watched

if TYPE_CHECKING:
    from everyway.pictures.canvas import Block

_WAITING = 100  # texts that are written together
_ROW_SECONDS = 2  # after which a short row is better than a longer wait


class Listing:
    """JSON and JSON Lines; the other formats build on it."""

    def __init__(self, out: Output, puzzle: Puzzle, limit: int | None, deadline: Deadline) -> None:
        self.out, self.limit, self.count, self._deadline = out, limit, 0, deadline
        self._waiting: list[str] = []

    def add(self, solution: Solution) -> str | None:
        """If a stop ends the drawing, which can take seconds, nothing is written; it says why."""
        token = watched.set(self._deadline)
        try:
            drawn = self._draw(solution)
        except (Cancelled, Overdue) as stop:
            return str(stop)
        finally:
            watched.reset(token)
        self.count += 1
        self._write(drawn)
        return None

    def _draw(self, solution: Solution) -> Any:
        """The solution in the form that `_write` takes. A stop may cut this short."""
        return solution.to_json()

    def _write(self, drawn: Any) -> None:
        """Writes what was drawn, which a stop never cuts in two."""
        if self.out.format == "jsonl":
            self._put(drawn + "\n")
        else:
            self._put(('{"solutions": [\n' if self.count == 1 else ",\n") + drawn)
        if self.count == 1:
            self.flush()

    def _put(self, text: str) -> None:
        """Writes the text soon. Each real write may have to wait for a solver's thread."""
        self._waiting.append(text)
        if len(self._waiting) >= _WAITING or self.out.is_screen:
            self.flush()

    def flush(self) -> None:
        """Writes all that waits."""
        text, self._waiting = "".join(self._waiting), []
        if text:
            self.out.write(text)
        self.out.flush()

    def idle(self) -> None:
        """Called several times a second."""
        self.flush()

    def finish(self, summary: str, fields: str, result: Result | None) -> None:
        """`summary` is the last word in text, and the object `fields` in JSON."""
        if self.out.format == "json":
            fields = ("\n], " if self.count else '{"solutions": [], ') + fields[1:]
        self.flush()
        self.out.line(fields)


class _Text(Listing):
    """Pictures in characters, as many to a row as fit."""

    def __init__(self, out: Output, puzzle: Puzzle, limit: int | None, deadline: Deadline) -> None:
        from everyway.pictures import canvas, terminal

        super().__init__(out, puzzle, limit, deadline)
        self._terminal, self._style, self._since = terminal, out.style, 0.0
        self._beside = canvas.beside
        self._row: list[Block] = []

    def _draw(self, solution: Solution) -> "Block":
        return self._terminal.solution_block(solution.play(), self.count + 1, self._style)

    def _write(self, block: "Block") -> None:
        if not self._terminal.fits(self._row, block, self._style.columns):
            self._end_row()
        self._since = self._since if self._row else monotonic()
        self._row.append(block)

    def _end_row(self) -> None:
        """Writes the pictures that are waiting, side by side."""
        if self._row:
            self._put(self._terminal.text(self._beside(self._row)) + "\n\n")
        self._row = []

    def idle(self) -> None:
        if monotonic() > self._since + _ROW_SECONDS:
            self._end_row()
        self.flush()

    def finish(self, summary: str, fields: str, result: Result | None) -> None:
        self._end_row()
        self.flush()
        self.out.line(summary)


class _Pictures(Listing):
    """An SVG, PNG or HTML file, which is written at the end."""

    def __init__(self, out: Output, puzzle: Puzzle, limit: int | None, deadline: Deadline) -> None:
        from everyway.output.saving import PictureFile, cap

        super().__init__(out, puzzle, limit or cap(puzzle, out.format), deadline)
        self._file = PictureFile(puzzle, out.format)

    def _draw(self, solution: Solution) -> None:
        if self._file.count != self.limit:
            self._file.add(solution)

    def _write(self, drawn: None) -> None:
        if self.count == self._file.count + 1:
            note(f"only the first {self.limit} solutions are drawn; --limit N draws up to N")

    def finish(self, summary: str, fields: str, result: Result | None) -> None:
        self.out.write(self._file.render(result, self.count))


def listing(out: Output, puzzle: Puzzle, limit: int | None, deadline: Deadline) -> Listing:
    """A writer for the output's format."""
    kinds = {"text": _Text, "svg": _Pictures, "png": _Pictures, "html": _Pictures}
    return kinds.get(out.format, Listing)(out, puzzle, limit, deadline)
