from collections.abc import Iterable, Sequence

class CountingProblem:
    """The input of the frontier counter for any model, as problem.hpp describes it.

    `hidden[v]` says whether variable v is a helper. Its first entry is unused.
    """

    def __init__(self, hidden: Sequence[bool]) -> None: ...
    def add_constraints(self, constraints: Iterable[tuple[Sequence[int], int, int]]) -> None: ...
    def add_sum(
        self, terms: Iterable[tuple[int, int]], low: int, high: int, kind: int, guard: int
    ) -> None:
        """Adds a `SumConstraint` of problem.hpp. A term is a literal and a positive weight."""

    def add_graph(
        self, kind: int, nodes: Sequence[int], edges: Iterable[tuple[int, int, int]]
    ) -> None: ...
    def simplified(
        self, image: Sequence[int], exponent: Iterable[tuple[int, int]] = ()
    ) -> CountingProblem:
        """Returns a copy that is ready to count, with `image[v]` in place of each variable v.

        `exponent` has literals of shown variables with positive weights. A solution counts as 2 to
        the power of the weights of its true ones. Such a count can give no solution by rank.
        """

class ModelCounter:
    """The frontier counter for any model, in one order of the variables.

    With `keep`, it can give solutions by rank. With a `beam`, it keeps only about that many states
    of each layer, and gives a rough count. At the limit on memory it raises MemoryError, and is of
    no further use. Its seconds are estimates, which are the same in every run.
    """

    factors: list[int] | None  # their product is the count; None until the count is done
    fraction: float  # of the steps that are done
    spent: float  # the seconds so far
    seconds: float  # the seconds in all, if the layers stay as large as they are
    memory: int  # the bytes in use
    skipped: float  # a count with a beam must be multiplied by 2 to this power
    def __init__(
        self, problem: CountingProblem, order: int, memory: int, keep: bool, beam: int
    ) -> None: ...
    def advance(self, seconds: float, memory: int) -> None:
        """Works for about this long, in at most `memory` bytes, and updates the fields above."""

    def solution(self, rank: int) -> tuple[int, ...]:
        """Returns the shown variables that are true in the solution of this rank."""
