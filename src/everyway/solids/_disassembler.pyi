from collections.abc import Callable, Mapping, Sequence

_Numbers = tuple[int, ...]

class Disassembler:
    """For one thread at a time. A key is the numbers of an assembly's placements, from 1.

    A place is the numbers of its cells, with the name of its piece. `groups` has, for each name, a
    bit for each group that the piece may be in, and whether all its copies are in just one.
    """

    def __init__(
        self,
        cells: Sequence[_Numbers],
        places: Sequence[tuple[_Numbers, str]],
        groups: Mapping[str, tuple[int, bool]],
        most_pieces: int,
    ) -> None: ...
    def sift(self, keys: Sequence[_Numbers], seconds: float) -> list[bool]:
        """For as many as there is time for: whether a short search shows that it is locked."""

    def take_apart(
        self, key: _Numbers, memory: int, poll: Callable[[], None]
    ) -> list[tuple[list[int], int, int, bool]] | None:
        """Each slide's pieces, axis and distance, and whether it leaves; or None, if it is locked.

        Past the memory, in bytes, it raises MemoryError. `poll` may raise an error to stop it.
        """
