"""A calendar puzzle's count for every date."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from everyway.families.packing.file import open_cells
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.spec import Piece
from everyway.families.puzzle import Puzzle
from everyway.formats.loading import PuzzleLike
from everyway.search.options import Progress
from everyway.search.searches import Searches
from everyway.support.errors import InputError
from everyway.support.tables import Table, Value

_MONTHS = "january february march april may june july august september october november december"
_DAYS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


@dataclass(frozen=True)
class Calendar:
    kinds: dict[str, list[str]]  # the labels that are a month, a day or other
    counts: dict[tuple[str, ...], int]  # `all`, for each choice of one label of every kind

    @property
    def choices(self) -> int:
        return math.prod(map(len, self.kinds.values()))

    def is_real(self, date: tuple[str, ...]) -> bool:
        parts = dict(zip(self.kinds, date, strict=True))
        if "month" not in parts or "day" not in parts:
            return True
        return 1 <= int(parts["day"]) <= _DAYS[_month(parts["month"]) or 0]

    def table(self) -> Table:
        rows: list[list[Value]] = [
            [*date, n, self.is_real(date)] for date, n in self.counts.items()
        ]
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
    word = label.casefold().rstrip(".")
    months = [
        n for n, name in enumerate(_MONTHS.split()) if name.startswith(word) and len(word) > 2
    ]
    return months[0] if months else None


def calendar(puzzle: PuzzleLike = "calendar", **options: Any) -> Calendar:
    searches = Searches(puzzle, options)
    counted = blank(searches.puzzle)
    fill(counted, searches)
    return counted


def blank(puzzle: Puzzle) -> Calendar:
    """The puzzle's kinds of labels, with no count yet. A kind with an open cell is settled."""
    if not isinstance(puzzle, Packing) or not puzzle.spec.labels:
        raise InputError(f"{puzzle.name}: a calendar is a packing whose cells have labels")
    kinds: dict[str, list[str]] = {"month": [], "day": [], "other": []}
    for _, label in sorted(puzzle.spec.labels.items()):
        kind = "day" if label.isdecimal() else "other" if _month(label) is None else "month"
        kinds[kind].append(label)
    opened = set(puzzle.spec.opened.values())
    return Calendar(
        {kind: own for kind, own in kinds.items() if own and opened.isdisjoint(own)}, {}
    )


def fill(calendar: Calendar, searches: Searches) -> None:
    """Adds the counts. If it is stopped, the calendar keeps those of the dates that finished."""
    puzzle = searches.puzzle
    assert isinstance(puzzle, Packing)
    dates = product(*calendar.kinds.values())
    with searches.watching():
        # The edges of an open cell belong to the rim, so each date has a rim of its own.
        if not puzzle.spec.rim and (found := _all_at_once(puzzle, calendar, searches)) is not None:
            calendar.counts.update({date: found[date] for date in dates})
            return
        for date in dates:
            calendar.counts[date] = _one_date(puzzle, date, searches)


def _all_at_once(
    puzzle: Packing, calendar: Calendar, searches: Searches
) -> Counter[tuple[str, ...]] | None:
    """One search, ten times quicker than one for each date. None if it will not end in time.

    Each kind of label gets a one-cell piece that may lie only on those labels: the window through
    which the date shows. The search then meets each solution of each date once.
    """
    spec, allowed = puzzle.spec, searches.deadline.remaining()
    cell_of = {label: cell for cell, label in spec.labels.items()}
    windows = []
    for kind, labels in calendar.kinds.items():
        places = tuple(frozenset([cell_of[label]]) for label in labels)
        # The spaces keep these names clear of any from a file.
        windows.append(Piece(f" {kind} ", (cell_of[labels[0]],), only=places))
    every_date = Packing(replace(spec, pieces=(*spec.pieces, *windows)))
    every_date.name = puzzle.name

    def watch(progress: Progress) -> None:
        # The estimate is rough. With none at all, the last tenth of the time is saved.
        left = allowed if progress.seconds_left is None else progress.seconds_left
        if progress.seconds > allowed / 10 and left > 10 * searches.deadline.remaining():
            search.interrupt()
        if searches.options.on_progress:
            searches.options.on_progress(progress)

    found: Counter[tuple[str, ...]] = Counter()
    with searches.search(every_date, symmetry="none", on_progress=watch) as search:
        for solution in search:
            lies = dict(solution.moves)
            found[tuple([spec.labels[min(lies[window.name])] for window in windows])] += 1
    return found if search.result.complete else None


def _one_date(puzzle: Packing, date: tuple[str, ...], searches: Searches) -> int:
    try:
        opened = Packing(open_cells(puzzle.spec, date))
    except InputError:  # the date is under a piece or is the whole board, so nothing may be laid
        return int(not any(piece.low for piece in puzzle.spec.pieces))
    opened.name = puzzle.name
    return searches.total(opened)
