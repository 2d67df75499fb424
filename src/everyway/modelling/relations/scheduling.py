"""The constraints on tasks and boxes, which imported models have."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

from everyway.modelling.constraints import Assignment, Gates
from everyway.modelling.encoding import equals, is_at_most, new_integer, require_between
from everyway.modelling.relations.product import Product
from everyway.modelling.relations.relation import Relation
from everyway.modelling.terms import FALSE, Term, indicator

T = TypeVar("T")


class Span(NamedTuple, Generic[T]):
    """The time or the stretch of a line from `start` up to, but without, `end`.

    `present` is 0 or 1. If it is 1, other constraints must ensure that `start + size == end` and
    that the size is not negative.
    """

    start: T
    size: T
    end: T
    present: T


def spans_in(items: Sequence[T]) -> list[Span[T]]:
    """Returns the spans whose fields stand one after another in the list."""
    return [Span(*items[n : n + 4]) for n in range(0, len(items), 4)]


def _are_present(spans: Iterable[Span[Term]]) -> bool:
    """Returns whether no span is optional. CP-SAT 9.15 loses solutions if some are."""
    return all(span.present.bounds == (1, 1) for span in spans)


@dataclass
class NoOverlap(Relation):
    """The rule that no two boxes overlap. For each box, the terms have a `Span` on each axis.

    Two boxes are apart if, on some axis, one ends no later than the other starts. So not even a box
    of size 0 may lie inside another. A box counts only if all of its spans are present.
    """

    axes: int = 1

    noun = "a no-overlap constraint"

    def _pairs(self, items: Sequence[T]) -> Iterator[list[tuple[Span[T], Span[T]]]]:
        """Yields for each two boxes their spans on each axis."""
        spans = spans_in(items)
        boxes = [spans[n : n + self.axes] for n in range(0, len(spans), self.axes)]
        return (list(zip(*pair, strict=True)) for pair in combinations(boxes, 2))

    def holds(self, assignment: Assignment) -> bool:
        values = self.values(assignment)
        return not any(
            all(a.present and b.present and a.end > b.start and b.end > a.start for a, b in pair)
            for pair in self._pairs(values)
        )

    def is_standard(self) -> bool:
        return _are_present(spans_in(self.terms))

    def decompose(self, gates: Gates) -> None:
        for pair in self._pairs(self.terms):
            ways_out = []
            for a, b in pair:
                ways_out += [equals(gates, a.present, 0), equals(gates, b.present, 0)]
                ways_out += [is_at_most(gates, a.end, b.start), is_at_most(gates, b.end, a.start)]
            gates.clause(*ways_out)

    def clauses_for_digits(self) -> int:
        return super().clauses_for_digits() * len(self.terms) // (4 * self.axes)


@dataclass
class Cumulative(Relation):
    """The rule that at no time do the running tasks together need more than the capacity.

    The terms are the capacity, each task's demand, and each task's `Span`. Other constraints must
    ensure that no demand is negative, and that the capacity is not.
    """

    noun = "a cumulative constraint"

    @staticmethod
    def parts(items: Sequence[T]) -> tuple[T, list[tuple[T, Span[T]]]]:
        """Returns the capacity, and each task's demand with its span."""
        spans_start = 1 + len(items) // 5
        return items[0], list(zip(items[1:spans_start], spans_in(items[spans_start:]), strict=True))

    def holds(self, assignment: Assignment) -> bool:
        values = self.values(assignment)
        capacity, tasks = self.parts(values)
        present = [(demand, span) for demand, span in tasks if span.present]
        return all(
            sum(demand for demand, span in present if span.start <= time < span.end) <= capacity
            for time in {span.start for _, span in present}
        )

    def is_standard(self) -> bool:
        """CP-SAT 9.15 also loses solutions if the capacity, demands and sizes vary."""
        capacity, tasks = self.parts(self.terms)
        amounts = [capacity, *(x for demand, span in tasks for x in (demand, span.size))]
        return _are_present(span for _, span in tasks) and all(x.is_constant for x in amounts)

    def decompose(self, gates: Gates) -> None:
        """Adds that the capacity suffices whenever a task starts, since only then can need rise."""
        capacity, tasks = self.parts(self.terms)
        for _, starting in tasks:
            needs = [capacity.times(-1)]
            for demand, span in tasks:
                is_running = gates.all_of(
                    equals(gates, span.present, 1),
                    is_at_most(gates, span.start, starting.start),
                    is_at_most(gates, starting.start, span.end, 1),
                )
                if is_running == FALSE or demand.bounds[1] <= 0:
                    continue
                if demand.is_constant:
                    needs.append(indicator(is_running, demand.bounds[0]))
                else:
                    needs.append(new_integer(gates, 0, demand.bounds[1]))
                    gates.require(Product((demand, indicator(is_running), needs[-1])))
            require_between(gates, needs, None, 0)

    def clauses_for_digits(self) -> int:
        return super().clauses_for_digits() * len(self.terms) // 5
