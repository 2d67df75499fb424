"""Generic breadth-first searches, used for groups, orbits, regions and the states of games."""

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


def distances_from(starts: Iterable[T], successors: Callable[[T], Iterable[T]]) -> dict[T, int]:
    """Returns the fewest steps from a start to each node that can be reached, nearest first."""
    distance = dict.fromkeys(starts, 0)
    queue = list(distance)
    for node in queue:
        for successor in successors(node):
            if successor not in distance:
                distance[successor] = distance[node] + 1
                queue.append(successor)
    return distance
