from collections.abc import Callable, Mapping, Sequence

_Numbers = tuple[int, ...]

class Disassembler:
    """A compiled search that takes assemblies apart. Only one thread may use it at a time.

    `footprints` has each placement's indices into `cells`, and the name of its piece. A key lists
    the placements of an assembly by their numbers, from 1. For each name, `groups` has a bit mask
    of the groups that the piece may be in, and whether all its copies are in exactly one.
    """

    def __init__(
        self,
        cells: Sequence[_Numbers],
        footprints: Sequence[tuple[_Numbers, str]],
        groups: Mapping[str, tuple[int, bool]],
        most_pieces: int,
    ) -> None: ...
    def sift(self, keys: Sequence[_Numbers], seconds: float) -> list[bool]:
        """Says of each assembly whether a short search shows that it is locked.

        The list ends early if the time runs out.
        """

    def take_apart(
        self, key: _Numbers, memory: int, poll: Callable[[], None]
    ) -> list[tuple[list[int], int, int, bool]] | None:
        """Returns the slides that take the assembly apart, or None if it is locked.

        A slide is its pieces, its axis, its distance, and whether they leave. `poll` may raise
        an error to stop the search. If it needs more than `memory` bytes, it raises MemoryError.
        """
