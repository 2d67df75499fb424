"""A puzzle's count for every date of its calendar, or every throw of its dice."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from time import monotonic
from typing import Any

from everyway.families.optional import Date
from everyway.families.puzzle import Puzzle
from everyway.formats.loading import PuzzleLike
from everyway.questions import command
from everyway.questions.command import Command
from everyway.questions.dates import Blocks
from everyway.questions.inquiry import Inquiry
from everyway.questions.replies import (
    ExitCode,
    Reply,
    Request,
)
from everyway.search.options import Options, Progress
from everyway.support import limits
from everyway.support.errors import ResourceError, place
from everyway.support.files import FilePath
from everyway.support.tables import Table, Value
from everyway.support.text import grouped, printable

_MONTHS = "january february march april may june july august september october november december"
_DAYS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
_MOST_LINES = 60  # of a table in text; a longer one gives way to its summary
_NAMED, _NAMED_WITH_NONE = 3, 20  # dates that the summary names for one count, and for 0


@dataclass(frozen=True)
class Calendar:
    kinds: dict[str, list[str]]  # the labels that are a month, a day or other; or those of each die
    counts: dict[Date, int]  # `all`, for each choice of one label of every kind
    noun: str = "date"  # or "throw"

    @property
    def choices(self) -> int:
        """How many dates there are, real or not."""
        return math.prod(map(len, self.kinds.values()))

    def is_real(self, date: Date) -> bool:
        """Whether the month has that day, in a leap year."""
        parts = dict(zip(self.kinds, date, strict=True))
        if "month" not in parts or "day" not in parts:
            return True
        return 1 <= int(parts["day"]) <= _DAYS[_month(parts["month"]) or 0]

    def table(self) -> Table:
        rows: list[list[Value]] = [[*d, n, self.is_real(d)] for d, n in self.counts.items()]
        return Table([*self.kinds, "all", "real"], rows)

    def __str__(self) -> str:
        table, is_whole = self.table(), len(self.counts) == self.choices
        if is_whole and len(self.kinds) == 2:
            across, down = self.kinds.values()
            table = Table(["", *across], [[b, *(self.counts[a, b] for a in across)] for b in down])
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
        """The totals, and then the fewest, the median and the most over the real dates."""
        real = {date: count for date, count in self.counts.items() if self.is_real(date)}
        total = f"{grouped(sum(self.counts.values()))} solutions over {len(self.counts):,} choice"
        total += "" if len(self.counts) == 1 else "s"
        if len(real) < len(self.counts):
            total += f"; {grouped(sum(real.values()))} over the {len(real):,} real dates"
        yield total
        if not (real and self.kinds):
            return

        def having(count: int, most: int = _NAMED) -> str:
            dates = [" ".join(date) for date, own in real.items() if own == count]
            more = f", and {len(dates) - most:,} more" if len(dates) > most else ""
            return ", ".join(dates[:most]) + more

        ordered = sorted(real.values())
        median, half = divmod(ordered[len(real) // 2] + ordered[(len(real) - 1) // 2], 2)
        yield f"Fewest: {grouped(ordered[0])}, for {having(ordered[0])}"
        yield f"Median: {grouped(median)}{'.5' if half else ''}"
        yield f"Most: {grouped(ordered[-1])}, for {having(ordered[-1])}"
        if none := ordered.count(0):
            yield f"No solution, for {none:,} of them: {having(0, _NAMED_WITH_NONE)}"
        else:
            yield "Each has a solution."


def _month(label: str) -> int | None:
    """The number from 0 of the month that the label names or abbreviates, if any."""
    word = label.casefold().rstrip(".")
    months = (n for n, name in enumerate(_MONTHS.split()) if name.startswith(word))
    return next(months, None) if len(word) > 2 else None


def calendar(puzzle: PuzzleLike = "calendar", **options: Any) -> Calendar:
    """The count for every choice of one uncovered label of each kind, or of each die."""
    checkpoint = Options(**options).checkpoint
    inquiry = Inquiry(puzzle, {key: options[key] for key in options.keys() - {"checkpoint"}})
    inquiry.refuse_taking_apart("a calendar")
    counted = blank(inquiry.puzzle)
    fill(counted, inquiry, checkpoint)
    return counted


def blank(puzzle: Puzzle) -> Calendar:
    """The puzzle's kinds of labels, with no count yet. A kind with an open cell is settled."""
    if not (labels := puzzle.labels()):
        raise puzzle.refusal(
            "a calendar is for packings whose cells have labels, and this has none"
        )
    kinds = {f"die {number}": list(die) for number, die in enumerate(puzzle.dice(), 1)}
    if not kinds:
        kinds = {"month": [], "day": [], "other": []}
        for label in labels:
            kind = "day" if label.isdecimal() else "other" if _month(label) is None else "month"
            kinds[kind].append(label)
    unsettled = {kind: own for kind, own in kinds.items() if own and not any(map(labels.get, own))}
    made = Calendar(unsettled, {}, "throw" if puzzle.dice() else "date")
    with place(puzzle.name):
        limits.require(made.choices, limits.COUNT, f"{made.noun}s")
    return made


def fill(calendar: Calendar, inquiry: Inquiry, checkpoint: FilePath | None) -> None:
    """Adds the counts. If it is stopped, the calendar keeps those of the dates that finished."""
    known: dict[Date, int] = {}
    report, started, resumed, total = inquiry.options.on_progress, monotonic(), 0, 0

    def tick(*_: object) -> None:
        seconds, done, choices = monotonic() - started, len(known), calendar.choices
        left = seconds * (choices - done) / (done - resumed) if done > resumed else None
        remark = f"{done:,} of {choices:,} {calendar.noun}s"
        if report:
            report(Progress(seconds, total, 0, done / choices, left, remark))

    inquiry.options.on_progress = tick
    with inquiry.watching(), ExitStack() as cleanup:
        blocks, log = Blocks(inquiry, [*calendar.kinds.values()], tick), None
        cleanup.callback(_keep_in_order, calendar, known)
        if checkpoint is not None:
            from everyway.search.log import Log

            identity = _identity(inquiry.puzzle)
            log = cleanup.enter_context(closing(Log(checkpoint, identity)))
            if log.first("calendar") != identity:
                raise log.refusal("this checkpoint is for another puzzle")
            for entry in log.entries(1):
                stored = (int(count, 16) for count in entry["counts"])
                known.update(zip(blocks.dates(tuple(entry["start"])), stored, strict=True))
            resumed, total = len(known), sum(known.values())
        for start, counts in blocks.count(known):
            if log:
                log.append({"start": start, "counts": [*map(hex, counts)]})
            known.update(zip(blocks.dates(start), counts, strict=True))
            total += sum(counts)


def _keep_in_order(calendar: Calendar, known: dict[Date, int]) -> None:
    dates = product(*calendar.kinds.values())
    calendar.counts.update({date: known[date] for date in dates if date in known})


def _identity(puzzle: Puzzle) -> dict[str, str]:
    """The first entry of a checkpoint. Counts are the same on any back end, so it names none."""
    digest = sha256(puzzle.fingerprint().encode(errors="backslashreplace")).hexdigest()
    return {"puzzle": digest, "the command": "calendar"}


def _prepare(request: Request) -> tuple[Inquiry, Calendar]:
    inquiry = Inquiry(request.load(), request.options("checkpoint"))
    return inquiry, blank(inquiry.puzzle)


def _reply(request: Request, prepared: tuple[Inquiry, Calendar]) -> Reply:
    """Yields the count for each date or throw. After a stop, it yields those that finished."""
    inquiry, answer = prepared
    try:
        fill(answer, inquiry, request.arguments.checkpoint)
    except (ResourceError, KeyboardInterrupt) as stop:
        if not answer.counts:
            raise
        done = f"{len(answer.counts)} of {answer.choices} {answer.noun}s"
        request.note(f"incomplete: only {done} finished")
        yield ExitCode(3 if isinstance(stop, ResourceError) else 130)
    yield str(answer) if request.format == "text" else answer.table()


COMMAND = Command(
    summary="the count for every date, or every throw of the dice",
    heading=command.DESIGNING,
    arguments=(
        command.PUZZLE.changed(nargs="?", default="calendar"),
        command.SET,
        command.OPEN,
        *command.SOLVING,
        command.CHECKPOINT,
    ),
    formats=command.TABLE_FORMATS,
    prepare=_prepare,
    reply=_reply,
)
