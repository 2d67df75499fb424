"""Breadth-first search, for whatever is closed under some step: a group, an orbit or a region."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from everyway.support.cancelling import check_cancelled

T = TypeVar("T", bound=Hashable)


def reachable(start: T, successors: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """The start and all that steps lead to from it, each once and as soon as it is found."""
    found, seen = [start], {start}
    yield start
    for node in found:
        check_cancelled()
        for successor in successors(node):
            if successor not in seen:
                seen.add(successor)
                found.append(successor)
                yield successor
