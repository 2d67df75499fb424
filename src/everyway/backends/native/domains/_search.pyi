from collections.abc import Iterable, Sequence

class Description:
    """A problem as plain numbers, which network.hpp explains. Threads may share one.

    The Booleans are numbered from 1, and solutions have only the first `reported` of them.
    """

    def __init__(self, booleans: int, reported: int, shown: Sequence[int]) -> None: ...
    def add_integer(
        self, values: Sequence[int], literals: Sequence[int], is_wide: bool, owns_literals: bool
    ) -> int:
        """Adds an integer, and returns its index."""

    def add(
        self, kind: int, terms: Sequence[int], literals: Sequence[int], numbers: Iterable[int]
    ) -> None:
        """Adds a constraint. What the three lists mean depends on its kind."""

    def add_counts(self, constraints: Iterable[tuple[Sequence[int], int, int]]) -> None:
        """Adds plain constraints."""

class DomainSearch:
    """A search for one thread. Its *work* is a measure of time that no machine changes.

    Making one raises OverflowError if a sum might not fit 64 bits.
    """

    #: The solutions and the branching nodes since `start`.
    count: int
    nodes: int
    #: How many decisions on shown variables lead to the current node.
    depth: int

    def __init__(self, description: Description) -> None: ...
    def start(
        self, literals: Sequence[int], heuristic: int, is_lazy: bool, is_in_order: bool
    ) -> None:
        """Begins to search the part in which these literals of shown Booleans are true."""

    def advance(self, work: int, capacity: int) -> tuple[bool, list[tuple[int, ...]]]:
        """Goes on for this much work. Returns whether it has finished, and its new solutions.

        It pauses after `capacity` of them. With a capacity of 0, it only counts them.
        """

    def take_tally(self) -> list[tuple[int, int, bool, int]]:
        """Returns the solutions that were only counted since the last call, as `Tallied` has them.

        There are none unless the search is orderly or has a statistic.
        """

    def estimate(self, work: int, seed: int) -> tuple[float, float]:
        """Estimates the work and the solutions of a search that was just started, and ends it."""

    def remainder(self) -> tuple[list[int], list[tuple[int, float]]]:
        """Returns the literals that lead to the current node, and the pieces that are left.

        A piece is a position in that list, with a share of the search. It has the literals before
        that position, and the negation of the one at it. The last piece is the current node, whose
        position is past the end.
        """
