from collections.abc import Iterable, Sequence

class Problem:
    """`hidden` says of each variable, from an unused 0, whether it is a helper."""

    def __init__(self, hidden: Sequence[bool]) -> None: ...
    def add_constraints(self, constraints: Iterable[tuple[Sequence[int], int, int]]) -> None: ...
    def add_sum(
        self, terms: Iterable[tuple[int, int]], low: int, high: int, kind: int, guard: int
    ) -> None:
        """A term is a literal and a positive weight."""

    def add_graph(
        self, kind: int, nodes: Sequence[int], edges: Iterable[tuple[int, int, int]]
    ) -> None: ...
    def simplified(self, image: Sequence[int]) -> Problem:
        """A copy that can be swept, with `image[v]` in place of each variable v."""

class Sweep:
    """One count in one order. Raises MemoryError at its cap, and is of no further use then."""

    factors: list[int] | None  # whose product is the count; None until that is done
    fraction: float  # of the steps, done
    spent: float  # estimated seconds so far
    seconds: float  # and in all, if the layers stay as large as they are
    memory: int  # bytes
    skipped: float  # a beam's count is too low by about 2 to this power
    def __init__(
        self, problem: Problem, order: int, memory: int, keep: bool, beam: int
    ) -> None: ...
    def advance(self, seconds: float, memory: int) -> None: ...
    def solution(self, rank: int) -> tuple[int, ...]:
        """The shown variables that are true in the solution of this rank. It needs `keep`."""
