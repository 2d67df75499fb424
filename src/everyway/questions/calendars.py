"""A calendar puzzle's count for every date."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import Any

from everyway.families.optional import Date
from everyway.families.puzzle import Puzzle
from everyway.formats.loading import PuzzleLike
from everyway.search.inquiry import Inquiry
from everyway.search.options import Progress
from everyway.support.tables import Table, Value

_MONTHS = "january february march april may june july august september october november december"
_DAYS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
_SLACK = 10  # the factor by which the estimate of the time left may be wrong


@dataclass(frozen=True)
class Calendar:
    kinds: dict[str, list[str]]  # the labels that are a month, a day or other
    counts: dict[Date, int]  # `all`, for each choice of one label of every kind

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
        table = self.table()
        if len(self.counts) < self.choices:
            return f"{table}\n\nIncomplete: only {len(self.counts)} of {self.choices} choices."
        if len(self.kinds) == 2:
            across, down = self.kinds.values()
            table = Table(["", *across], [[b, *(self.counts[a, b] for a in across)] for b in down])
        real = [count for date, count in self.counts.items() if self.is_real(date)]
        total = f"{sum(self.counts.values()):,} solutions over {len(self.counts)} choices"
        if len(real) < len(self.counts):
            total += f"; {sum(real):,} over the {len(real)} real dates"
        return f"{table}\n\n{total}"


def _month(label: str) -> int | None:
    """The number from 0 of the month that the label names or abbreviates, if any."""
    word = label.casefold().rstrip(".")
    months = (n for n, name in enumerate(_MONTHS.split()) if name.startswith(word))
    return next(months, None) if len(word) > 2 else None


def calendar(puzzle: PuzzleLike = "calendar", **options: Any) -> Calendar:
    """The count for every choice of one uncovered label of each kind."""
    inquiry = Inquiry(puzzle, options)
    inquiry.refuse_taking_apart("a calendar")
    counted = blank(inquiry.puzzle)
    fill(counted, inquiry)
    return counted


def blank(puzzle: Puzzle) -> Calendar:
    """The puzzle's kinds of labels, with no count yet. A kind with an open cell is settled."""
    if not (labels := puzzle.labels()):
        raise puzzle.refusal("a calendar is a packing whose cells have labels")
    kinds: dict[str, list[str]] = {"month": [], "day": [], "other": []}
    for label in labels:
        kind = "day" if label.isdecimal() else "other" if _month(label) is None else "month"
        kinds[kind].append(label)
    unsettled = {kind: own for kind, own in kinds.items() if own and not any(map(labels.get, own))}
    return Calendar(unsettled, {})


def fill(calendar: Calendar, inquiry: Inquiry) -> None:
    """Adds the counts. If it is stopped, the calendar keeps those of the dates that finished."""
    dates = product(*calendar.kinds.values())
    with inquiry.watching():
        if (found := _all_at_once(calendar, inquiry)) is not None:
            calendar.counts.update({date: found[date] for date in dates})
            return
        for date in dates:
            opened = inquiry.puzzle.on_date(date)
            calendar.counts[date] = opened if isinstance(opened, int) else inquiry.total(opened)


def _all_at_once(calendar: Calendar, inquiry: Inquiry) -> Counter[Date] | None:
    """One search, ten times quicker than one for each date. None if it will not end in time."""
    if not (combined := inquiry.puzzle.on_any_date(calendar.kinds.values())):
        return None
    (puzzle, date_of), allowed = combined, inquiry.deadline.remaining()

    def watch(progress: Progress) -> None:
        # With no estimate at all, the last tenth of the time is saved.
        done = progress.fraction
        left = progress.seconds * (1 - done) / done if done else allowed
        if progress.seconds > allowed / _SLACK and left > _SLACK * inquiry.deadline.remaining():
            search.interrupt()
        if inquiry.options.on_progress:
            inquiry.options.on_progress(progress)

    with inquiry.search(puzzle, symmetry="none", on_progress=watch) as search:
        found = Counter(date_of(solution.moves) for solution in search)
    return found if search.result.complete else None
