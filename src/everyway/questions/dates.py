"""Counts the solutions of many dates, or throws of dice, a block at a time.

A date has one label of each *kind*, such as a month and a day. A *block* is all the dates that
begin with the same labels, its *start*: the start ("Jan",) gives every day of January. One search
counts a whole block. For each remaining kind it gets an extra piece of one cell, which must lie on
a label of that kind, and so chooses the date. That saves repeating the same dead ends for each
date. A block that would take long is cut into smaller ones, so that a stop loses little.
"""

import math
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import product
from typing import Protocol, runtime_checkable

from everyway.backends.counting import CompiledBackend
from everyway.backends.engine import Monitor
from everyway.backends.plan import Plan
from everyway.families.puzzle import Puzzle
from everyway.modelling.rules import Fact
from everyway.questions.inquiry import Inquiry
from everyway.search.execution import execute
from everyway.search.formulation import PuzzleFormulation
from everyway.support.background import usable_cores

# The longest estimated time of a block on one core, which is the work that a killed run loses. With
# more cores a block may be larger, but not in proportion, since its threads wait for each other.
_LONGEST_BLOCK_SECONDS = 1.7
# A block may take this share of the time that is left, so that a time limit wastes little work.
_SHARE_OF_TIME_LEFT = 0.25
# If a block would take longer than this for each date, counting each date alone may be quicker.
_SECONDS_PER_DATE = 0.05


#: One label of each kind, such as a month and a day.
Date = tuple[str, ...]


@runtime_checkable
class HasDates(Protocol):
    """A puzzle whose board has labelled cells, some of which stay uncovered to show a date."""

    def labels(self) -> dict[str, bool]:
        """Returns the labels in reading order, each with whether it stays uncovered already."""

    def dice(self) -> Sequence[Sequence[str]]:
        """Returns the labels on the faces of each die. It is empty if the puzzle has no dice."""

    def on_date(self, date: Date) -> Puzzle | int:
        """Returns the puzzle with these labels uncovered, or its count if no move is possible."""

    def on_any_date(
        self, kinds: Sequence[Sequence[str]]
    ) -> tuple[Puzzle, Mapping[str, Fact]] | None:
        """Returns one puzzle with the solutions of all dates, or None if they cannot be combined.

        With it comes, for each label, the fact which says that a solution leaves it uncovered.
        """

    def fingerprint(self) -> str:
        """Returns a text that differs between any two puzzles whose dates have different counts."""


def dated(puzzle: Puzzle) -> HasDates:
    """Returns the puzzle if it has dates, and refuses it otherwise."""
    if isinstance(puzzle, HasDates) and puzzle.labels():
        return puzzle
    raise puzzle.refusal("a calendar is for packings whose cells have labels, and this has none")


class Blocks(Monitor):
    """A counter of the solutions of all dates, which calls `tick` several times a second."""

    def __init__(
        self, inquiry: Inquiry, kinds: Sequence[Sequence[str]], tick: Callable[[], None]
    ) -> None:
        super().__init__(inquiry.deadline)
        self._inquiry = inquiry
        self._kinds = kinds
        self._tick = tick
        self._puzzle = dated(inquiry.puzzle)

    def progress(self, fraction: float) -> None:
        self._tick()

    def dates(self, start: Date) -> list[Date]:
        """Returns the dates that begin with these labels."""
        return [(*start, *rest) for rest in product(*self._kinds[len(start) :])]

    def count(self, counted: Container[Date], start: Date = ()) -> Iterator[tuple[Date, list[int]]]:
        """Counts the dates that begin with `start` and are not in `counted`.

        It yields the start of each block, with the block's counts in the order of `dates`.
        """
        self.deadline.check()
        self._tick()
        are_counted = [*map(counted.__contains__, self.dates(start))]
        if not any(are_counted) and (counts := self._at_once(start)) is not None:
            yield start, counts
        elif not all(are_counted):
            for label in self._kinds[len(start)]:
                yield from self.count(counted, (*start, label))

    def _at_once(self, start: Date) -> list[int] | None:
        """Returns the block's counts, or None if it must be cut into smaller blocks."""
        kinds = self._kinds[len(start) :]
        size = math.prod(map(len, kinds))
        opened = self._puzzle.on_date(start)
        if isinstance(opened, int):  # the count is evident without a search
            return [opened] * size
        if not kinds:
            return [self._inquiry.total(opened)]
        combined = dated(opened).on_any_date(kinds)
        if not combined:
            return None
        puzzle, facts = combined
        # A date's index in the block is a mixed-radix number, with one digit for each label. The
        # weights are chosen so that those of a solution's facts add up to the index of its date.
        weights = {
            facts[label]: place * math.prod(map(len, kinds[number + 1 :]))
            for number, labels in enumerate(kinds)
            for place, label in enumerate(labels)
        }
        found = {} if puzzle.obstacle() else self._by_weight(puzzle, weights, size)
        return None if found is None else [found.get(place, 0) for place in range(size)]

    def _by_weight(
        self, puzzle: Puzzle, weights: Mapping[Fact, int], size: int
    ) -> Mapping[int, int] | None:
        """Returns how many solutions have each sum of weights, or None if that would take long."""
        options = self._inquiry.options
        formulation = PuzzleFormulation(puzzle, options.encoding)
        backend = formulation.choose_backend(options)
        # A general solver cannot tell how long a block would take, so it counts date by date.
        if (
            options.scheduler
            or not isinstance(backend, CompiledBackend)
            or formulation.why_no_cover
        ):
            return None
        variable_weights = [weights.get(label, 0) for label in formulation.model.labels]
        weigher = backend.weigher(formulation.problem, variable_weights)
        jobs = options.jobs or usable_cores()
        allowed = min(
            _LONGEST_BLOCK_SECONDS * jobs**0.5,
            _SHARE_OF_TIME_LEFT * self.deadline.remaining(),
            size * _SECONDS_PER_DATE,
        )
        if weigher.seconds > allowed:
            return None
        plan = Plan(backend.name, listing=False, memory_mb=options.memory, jobs=jobs)
        for _ in execute(weigher.settle(plan, self), weigher, self):
            pass
        return weigher.counts()
