"""Writes solutions as they come, in any format."""

from time import monotonic
from typing import TYPE_CHECKING

from everyway.cli.console import PICTURES, Output, note
from everyway.halt import Halt, Halted
from everyway.puzzle import Puzzle, Solution
from everyway.result import Result

if TYPE_CHECKING:
    from everyway.pictures.canvas import Block


class Listing:
    """JSON and JSON Lines; the other formats build on it."""

    def __init__(self, out: Output, puzzle: Puzzle, limit: int | None) -> None:
        self.out, self.puzzle, self.limit, self.count = out, puzzle, limit, 0
        self.halt = Halt()  # gives up a picture that takes seconds to draw
        self.cut: str | None = None  # why the drawing stopped, if it did

    def add(self, solution: Solution) -> None:
        self.count += 1
        if self.out.format == "jsonl":
            self.out.write(solution.to_json() + "\n")
        else:
            self.out.write(('{"solutions": [\n' if self.count == 1 else ",\n") + solution.to_json())
        if self.count == 1:
            self.out.flush()

    def idle(self) -> None:
        """Called several times a second."""
        self.out.flush()

    def finish(self, summary: str, fields: str, result: Result | None) -> None:
        """`summary` is the last word in text, and the object `fields` in JSON."""
        if self.out.format == "json":
            fields = ("\n], " if self.count else '{"solutions": [], ') + fields[1:]
        self.out.line(fields)


class _Text(Listing):
    def __init__(self, out: Output, puzzle: Puzzle, limit: int | None) -> None:
        from everyway.pictures import terminal

        super().__init__(out, puzzle, limit)
        self._terminal, self._style, self._since = terminal, out.style, 0.0
        self._row: list[Block] = []

    def add(self, solution: Solution) -> None:
        self.count += 1
        if self.cut:
            return
        try:
            with self.halt.watching():
                block = self._terminal.solution_block(solution, self.count, self._style)
        except Halted as halted:
            note(f"stopped while drawing solution {self.count}")
            self.cut = str(halted)
            return
        if sum(other.width + 3 for other in self._row) + block.width > self._style.columns:
            self._end_row()
        self._since = self._since if self._row else monotonic()
        self._row.append(block)

    def _end_row(self) -> None:
        if self._row:
            self.out.write(
                self._terminal.text(self._terminal.flow(self._row, self._style.columns)) + "\n\n"
            )
        self._row = []

    def idle(self) -> None:
        if monotonic() > self._since + 2:  # a short row is better than a long wait
            self._end_row()
        self.out.flush()

    def finish(self, summary: str, fields: str, result: Result | None) -> None:
        self._end_row()
        self.out.line(summary)


class _Pictures(Listing):
    def __init__(self, out: Output, puzzle: Puzzle, limit: int | None) -> None:
        from everyway.pictures.saving import Drawing, cap

        super().__init__(out, puzzle, limit or cap(puzzle, out.format))
        self._drawing = Drawing(puzzle, out.format)

    def add(self, solution: Solution) -> None:
        self.count += 1
        if self._drawing.count != self.limit:
            self._drawing.add(solution)
        elif self.count == self.limit + 1:
            note(f"only the first {self.limit} solutions are drawn; --limit N draws up to N")

    def finish(self, summary: str, fields: str, result: Result | None) -> None:
        self.out.write(self._drawing.render(result, self.count))


def listing(out: Output, puzzle: Puzzle, limit: int | None = None) -> Listing:
    kind = _Pictures if out.format in PICTURES else _Text if out.format == "text" else Listing
    return kind(out, puzzle, limit)
