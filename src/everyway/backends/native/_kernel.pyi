from collections.abc import Iterable, Sequence

_Masks = tuple[int, int]  # a part: the chosen options and the banned ones; bit i is option i
# One level of a stopped search: the option of the current branch, the options of the branches
# before it, how many branches come after it, and how many there are in all.
_Level = tuple[int, list[int], int, int]

def uses_avx2() -> bool:
    """Whether the kernel runs its build for AVX2, and not the portable one."""

class Cover:
    """An exact cover with multiplicities, whose options are numbered from 1 to `options`.

    Each item is given as its options, the fewest of them it needs, and the most it allows.
    """

    def __init__(self, options: int, items: Iterable[tuple[Sequence[int], int, int]]) -> None: ...
    def dead(self, part: _Masks) -> list[int]:
        """Returns the options that clash with every option of an item that is still needed."""

    def masks(self) -> list[int]:
        """Returns the options of each item, as a mask."""

class WeightCounts:
    """A count of solutions by the sum of their options' weights. Option i has `weights[i]`."""

    def __init__(self, weights: Sequence[int]) -> None: ...
    def counts(self) -> dict[int, int]:
        """Returns, for each sum of weights, how many solutions have it."""

class Searcher:
    """A depth-first search that lists or counts solutions within a part. Threads may share one.

    Raises NotImplementedError if the algorithm does not suit the cover.
    """

    def __init__(
        self, cover: Cover, part: _Masks, algorithm: int, cache_bytes: int = 0
    ) -> None: ...
    def estimate(self, width: int, seed: int = 0) -> tuple[float, float]:
        """Estimates the seconds without a cache, and the solutions, from `width` random paths."""

    def search(
        self, masks: _Masks, seconds: float, capacity: int, histogram: WeightCounts | None = None
    ) -> tuple[int, list[tuple[int, ...]], list[_Level] | None, int] | None:
        """Searches a part for at most `seconds`, or until it has `capacity` solutions.

        It returns the count, the solutions, the levels from the root down if it stopped early, and
        the number of nodes.

        A capacity of 0 only counts, and a histogram takes every solution in place of the list. The
        result is None if this searcher cannot take the part.
        """

class CoverCounter:
    """The frontier counter for exact covers, which counts the solutions within a part.

    `greedy` chooses the greedy order of the items (see layout.hpp), and `memory` is in bytes.
    `shifts` is as in cover.hpp.

    Raises NotImplementedError if the algorithm does not suit the cover.
    """

    total: int | None  # None until the count is done
    def __init__(
        self,
        cover: Cover,
        part: _Masks,
        greedy: bool,
        memory: int,
        keep: bool = False,
        shifts: Sequence[int] = (),
    ) -> None: ...
    def advance(self, seconds: float) -> tuple[float, float, float]:
        """Works for about this long. Raises MemoryError at the limit on memory.

        It returns the fraction that is done, the states so far, and a guess at the states to come.
        """

    def solution(self, rank: int) -> tuple[int, ...]:
        """Returns the solution of this rank, from 0. It needs `keep`, and a finished count."""
