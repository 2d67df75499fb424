"""A generic breadth-first search, used for groups, orbits, regions and the states of games."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from everyway.support.cancelling import check_cancelled

T = TypeVar("T", bound=Hashable)


def reachable(start: T, successors: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """Yields the start and every node that can be reached from it, each once."""
    found = [start]
    seen = {start}
    yield start
    for node in found:
        check_cancelled()
        for successor in successors(node):
            if successor not in seen:
                seen.add(successor)
                found.append(successor)
                yield successor
