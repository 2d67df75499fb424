from collections.abc import Iterable, Sequence

class ComponentCounter:
    """A count of plain constraints' solutions on the shown variables, with its cache."""

    #: The work done so far, which is a measure of time that no machine changes.
    work: int
    #: The number of components in the cache.
    cached: int

    def __init__(
        self,
        variables: int,
        shown: Sequence[int],
        constraints: Iterable[tuple[Sequence[int], int, int]],
    ) -> None: ...
    def advance(self, assumptions: Sequence[int], work: int, memory: int) -> int | None:
        """Counts the solutions with these true literals. Returns None if that needs more work.

        It raises MemoryError if the cache outgrows `memory` bytes, or the search gets too deep.
        """
