"""Counts a puzzle's solutions for every date of its calendar, or every throw of its dice.

Such a puzzle has labelled cells, and the labels fall into kinds: months and days, or the faces of
each die. A date is a choice of one label of each kind, whose cells stay uncovered.
"""

import math
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from time import perf_counter
from typing import Any

from everyway.cli.command import CHECKPOINT, OPEN, PUZZLE, SET, SOLVING, TABLE_FORMATS, command
from everyway.cli.console import note
from everyway.cli.inputs import load_puzzle, search_options
from everyway.cli.output import output
from everyway.families.labels import kinds_to_choose, month_of
from everyway.families.puzzle import Puzzle
from everyway.formats.loading import PuzzleLike
from everyway.questions.dates import Blocks, Date, dated
from everyway.questions.inquiry import Inquiry
from everyway.search.options import Options, Progress
from everyway.support import limits
from everyway.support.errors import ResourceError, errors_at
from everyway.support.files import FilePath
from everyway.support.tables import Table, TableValue
from everyway.support.text import grouped, printable

_DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
# A table with more lines than this is left out of the text, where it would bury the summary.
_MOST_LINES = 60
# The summary names this many of the dates with the fewest or the most solutions, to fit a line.
_DATES_NAMED = 3
# It names more of the dates that have no solution, because those are faults of the puzzle.
_UNSOLVABLE_DATES_NAMED = 20


@dataclass(frozen=True)
class Calendar:
    """The number of solutions for each date or throw."""

    kinds: dict[str, list[str]]  # the labels of each kind: "month", "day", "other" or "die 1"
    counts: dict[Date, int]  # the number of all solutions, for each date that was counted
    noun: str = "date"  # or "throw"

    @property
    def choices(self) -> int:
        """The number of dates, including impossible ones such as 30 February."""
        return math.prod(map(len, self.kinds.values()))

    def is_real(self, date: Date) -> bool:
        """Whether the month has that day, in a leap year."""
        parts = dict(zip(self.kinds, date, strict=True))
        if "month" not in parts or "day" not in parts:
            return True
        return 1 <= int(parts["day"]) <= _DAYS_IN_MONTH[month_of(parts["month"]) or 0]

    def table(self) -> Table:
        rows: list[list[TableValue]] = [[*d, n, self.is_real(d)] for d, n in self.counts.items()]
        return Table([*self.kinds, "all", "real"], rows)

    def __str__(self) -> str:
        table = self.table()
        is_whole = len(self.counts) == self.choices
        if is_whole and len(self.kinds) == 2:
            across, down = self.kinds.values()
            rows: list[list[TableValue]] = [
                [row, *(self.counts[column, row] for column in across)] for row in down
            ]
            table = Table(["", *across], rows)
        elif all(map(self.is_real, self.counts)):
            table = Table(table.columns[:-1], [row[:-1] for row in table.rows])
        lines = [f"{table}\n"] if len(table.rows) <= _MOST_LINES else []
        if not is_whole:
            lines.append(
                f"Incomplete: only {len(self.counts)} of {self.choices} choices. Of those:"
            )
        lines += map(printable, self._summary())
        if len(table.rows) > _MOST_LINES:
            lines.append(f"--format csv gives the count of each {self.noun}.")
        return "\n".join(lines)

    def _summary(self) -> Iterator[str]:
        """Yields the totals, and then the fewest, the median and the most over the real dates."""
        real = {date: count for date, count in self.counts.items() if self.is_real(date)}
        total = f"{grouped(sum(self.counts.values()))} solutions over {len(self.counts):,} choice"
        total += "" if len(self.counts) == 1 else "s"
        if len(real) < len(self.counts):
            total += f"; {grouped(sum(real.values()))} over the {len(real):,} real dates"
        yield total
        if not (real and self.kinds):
            return

        def dates_with(count: int, most: int = _DATES_NAMED) -> str:
            dates = [" ".join(date) for date in real if real[date] == count]
            remainder = f", and {len(dates) - most:,} more" if len(dates) > most else ""
            return ", ".join(dates[:most]) + remainder

        ordered = sorted(real.values())
        median, half = divmod(ordered[len(real) // 2] + ordered[(len(real) - 1) // 2], 2)
        yield f"Fewest: {grouped(ordered[0])}, for {dates_with(ordered[0])}"
        yield f"Median: {grouped(median)}{'.5' if half else ''}"
        yield f"Most: {grouped(ordered[-1])}, for {dates_with(ordered[-1])}"
        if unsolvable := ordered.count(0):
            examples = dates_with(0, _UNSOLVABLE_DATES_NAMED)
            yield f"No solution, for {unsolvable:,} of them: {examples}"
        else:
            yield "Each has a solution."


def calendar(puzzle: PuzzleLike = "calendar", **options: Any) -> Calendar:
    """Counts the solutions for every date or throw."""
    checkpoint = Options(**options).checkpoint
    options.pop("checkpoint", None)
    inquiry = Inquiry(puzzle, options)
    inquiry.refuse_taking_apart("a calendar")
    counted = blank(inquiry.puzzle)
    fill(counted, inquiry, checkpoint)
    return counted


def blank(puzzle: Puzzle) -> Calendar:
    """Returns the puzzle's calendar with no counts yet."""
    dice = dated(puzzle).dice()
    to_choose = kinds_to_choose(dated(puzzle).labels(), dice)
    made = Calendar(to_choose, {}, "throw" if dice else "date")
    with errors_at(puzzle.name):
        limits.require(made.choices, limits.COUNT, f"{made.noun}s")
    return made


def fill(calendar: Calendar, inquiry: Inquiry, checkpoint: FilePath | None) -> None:
    """Adds the counts to the calendar. If it is stopped, the finished dates are still added."""
    counted: dict[Date, int] = {}
    report = inquiry.options.on_progress
    started = perf_counter()
    resumed = 0  # the number of dates that came from the checkpoint
    total = 0  # the number of solutions so far

    def tick(*_: object) -> None:
        seconds = perf_counter() - started
        done = len(counted)
        choices = calendar.choices
        left = seconds * (choices - done) / (done - resumed) if done > resumed else None
        remark = f"{done:,} of {choices:,} {calendar.noun}s"
        if report:
            report(Progress(seconds, total, 0, done / choices, left, remark))

    inquiry.options.on_progress = tick
    with inquiry.watching(), ExitStack() as cleanup:
        blocks = Blocks(inquiry, [*calendar.kinds.values()], tick)
        log = None
        cleanup.callback(_keep_in_order, calendar, counted)
        if checkpoint is not None:
            from everyway.search.log import Log

            identity = _identity(inquiry.puzzle)
            log = cleanup.enter_context(closing(Log(checkpoint, identity)))
            if log.first("calendar") != identity:
                raise log.refusal("this checkpoint is for another puzzle")
            for entry in log.entries(1):  # Each entry after the identity holds one block of dates.
                stored = (int(count, 16) for count in entry["counts"])
                counted.update(zip(blocks.dates(tuple(entry["start"])), stored, strict=True))
            resumed = len(counted)
            total = sum(counted.values())
        for start, counts in blocks.count(counted):
            if log:
                log.append({"start": start, "counts": [*map(hex, counts)]})
            counted.update(zip(blocks.dates(start), counts, strict=True))
            total += sum(counts)


def _keep_in_order(calendar: Calendar, counted: dict[Date, int]) -> None:
    dates = product(*calendar.kinds.values())
    calendar.counts.update({date: counted[date] for date in dates if date in counted})


def _identity(puzzle: Puzzle) -> dict[str, str]:
    """Returns a checkpoint's first entry. It names no back end, so any back end can resume."""
    digest = sha256(dated(puzzle).fingerprint().encode(errors="backslashreplace")).hexdigest()
    return {"puzzle": digest, "the command": "calendar"}


@command(
    PUZZLE.changed(nargs="?", default="calendar"),
    SET,
    OPEN,
    *SOLVING,
    CHECKPOINT,
    formats=TABLE_FORMATS,
)
def run_calendar(arguments: Namespace) -> int:
    """Writes the count for each date or throw. After a stop, it writes those that finished."""
    inquiry = Inquiry(load_puzzle(arguments), search_options(arguments, "checkpoint"))
    answer = blank(inquiry.puzzle)
    code = 0
    with output(arguments) as out:
        try:
            fill(answer, inquiry, arguments.checkpoint)
        except (ResourceError, KeyboardInterrupt) as stop:
            if not answer.counts:
                raise
            done = f"{len(answer.counts)} of {answer.choices} {answer.noun}s"
            note(f"incomplete: only {done} finished")
            code = 3 if isinstance(stop, ResourceError) else 130
        out.write(f"{answer}\n" if out.format == "text" else answer.table().render(out.format))
    return code
