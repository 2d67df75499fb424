"""A calendar puzzle's count for every date, from one search.

Each kind of label gets a one-cell piece that may lie only on those labels: the window through which
the date shows. The search then meets each solution of each date once.
"""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from everyway.design.asking import Asker
from everyway.errors import InputError
from everyway.families.packing.puzzle import Packing
from everyway.families.packing.spec import Piece
from everyway.geometry import Cell
from everyway.run import PuzzleLike, as_puzzle
from everyway.tables import Table, Value

_MONTHS = "january february march april may june july august september october november december"
_DAYS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


@dataclass(frozen=True)
class Calendar:
    kinds: dict[str, list[str]]  # the labels that are a month, a day or other
    counts: dict[tuple[str, ...], int]  # `all`, for each choice of one label of every kind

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
    puzzle, asker = as_puzzle(puzzle), Asker(options)
    if not isinstance(puzzle, Packing) or not puzzle.spec.labels:
        raise InputError(f"{puzzle.name}: a calendar is a packing whose cells have labels")
    spec = puzzle.spec
    cells: dict[str, list[Cell]] = {"month": [], "day": [], "other": []}
    for cell, label in sorted(spec.labels.items()):
        kind = "day" if label.isdecimal() else "other" if _month(label) is None else "month"
        cells[kind].append(cell)
    cells = {kind: own for kind, own in cells.items() if own and spec.cells.issuperset(own)}
    # The spaces keep these names clear of any from a file.
    windows = {
        f" {kind} ": Piece(f" {kind} ", (own[0],), only=tuple(frozenset([cell]) for cell in own))
        for kind, own in cells.items()
    }
    every_date = Packing(replace(spec, pieces=(*spec.pieces, *windows.values())))
    every_date.name = puzzle.name
    found: Counter[tuple[str, ...]] = Counter()
    for solution in asker.every(asker.search(every_date, symmetry="none")):
        lies = dict(solution.moves)
        found[tuple([spec.labels[min(lies[name])] for name in windows])] += 1
    kinds = {kind: [spec.labels[cell] for cell in own] for kind, own in cells.items()}
    return Calendar(kinds, {date: found[date] for date in product(*kinds.values())})
