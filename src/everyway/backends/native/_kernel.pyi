from collections.abc import Iterable, Sequence

_Masks = tuple[int, int]  # options that are chosen, and that are banned; bit i is option i
_Level = tuple[int, list[int], int, int]  # chosen, those before it, branches after it, branches

class Cover:
    """Options 1 to `options`. Each item is its options, and how many it needs and has room for."""

    def __init__(self, options: int, items: Iterable[tuple[Sequence[int], int, int]]) -> None: ...
    def dead(self, part: _Masks) -> list[int]:
        """Options that clash with every option of some item that the part still needs."""

    def masks(self) -> list[int]:
        """The options of each item."""

class Histogram:
    """Takes solutions, and keeps only their weights. Option i has weight i of the list."""

    def __init__(self, weights: Sequence[int]) -> None: ...
    def counts(self) -> dict[int, int]:
        """For each sum of weights, how many solutions have it."""

class Searcher:
    """Lists or counts solutions within a part, by depth-first search. Threads may share one.

    Raises NotImplementedError if the method does not suit the cover.
    """

    def __init__(self, cover: Cover, part: _Masks, method: int, cache_bytes: int = 0) -> None: ...
    def estimate(self, width: int, seed: int = 0) -> tuple[float, float]:
        """Seconds without a cache, and solutions, estimated from `width` random paths."""

    def search(
        self, masks: _Masks, seconds: float, capacity: int, histogram: Histogram | None = None
    ) -> tuple[int, list[tuple[int, ...]], list[_Level] | None, int] | None:
        """The count, the solutions, the trail from the root if it stopped early, and the nodes.

        A capacity of 0 only counts, and a histogram takes every solution in place of the list. The
        result is None if this searcher cannot take the part.
        """

class Counter:
    """Counts the solutions within a part, by dynamic programming.

    Raises NotImplementedError if the method does not suit the cover.
    """

    total: int | None  # None until the count is done
    def __init__(
        self, cover: Cover, part: _Masks, greedy: bool, memory: int, keep: bool = False
    ) -> None: ...
    def advance(self, seconds: float) -> tuple[float, float, float]:
        """The fraction done, and the states behind and ahead. Raises MemoryError at the cap."""

    def solution(self, rank: int) -> tuple[int, ...]:
        """The solution of this rank, from 0. It needs `keep`, and a count that is done."""
