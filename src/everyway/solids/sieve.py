"""Decides which assemblies come apart, by calling the compiled disassembler."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from everyway.families.packing.spec import PieceGroup
from everyway.grids.grid import Cell, Shape, bounds, box_size, translate
from everyway.grids.slides import Slide
from everyway.modelling.numbering import Key
from everyway.solids import replay
from everyway.solids.slides import final_parts, fit_groups
from everyway.support import limits

if TYPE_CHECKING:
    from everyway.solids._disassembler import Disassembler


def require(
    board: Iterable[Cell], shapes: Iterable[Shape], most_pieces: int, groups: Sequence[PieceGroup]
) -> None:
    """Raises InputError if the puzzle is too large to take apart."""
    longest_side = max(box_size(board))
    longest_piece = max(max(box_size(shape)) for shape in shapes)
    limits.require(longest_side, limits.BOARD_APART, "cubes along the board to take it apart")
    limits.require(longest_piece, limits.PIECE_APART, "cubes along a piece to slide it")
    limits.require(most_pieces, limits.PIECES_APART, "pieces in an assembly to take it apart")
    limits.require(len(groups), limits.GROUPS, "groups of pieces")


class Sieve:
    """The test of whether an assembly of one puzzle comes apart.

    An assembly is given by its true variables. Variable n stands for `footprints[n - 1]`, which
    holds the indices of a placed piece's cells and the piece's name. `copies` gives the most copies
    of each piece. A sieve can be sent to a worker process, and several threads may use it at once.
    """

    def __init__(
        self,
        cells: Sequence[Cell],
        footprints: Sequence[tuple[tuple[int, ...], str]],
        copies: Mapping[str, int],
        most_pieces: int,
        groups: Sequence[PieceGroup],
    ) -> None:
        self._cells = translate(cells, tuple(-n for n in bounds(cells)[0]))
        self._footprints = footprints
        self._most_pieces = most_pieces
        self._groups = groups
        # For each piece: a bit mask of its groups, and whether it has one group for all its copies.
        self._memberships = {}
        for name, most in copies.items():
            allowed = {n: group[name] for n, group in enumerate(groups) if name in group}
            is_always = len(allowed) == 1 and all(n is None or n >= most for n in allowed.values())
            self._memberships[name] = sum(1 << number for number in allowed), is_always
        self._local = threading.local()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_local": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _local=threading.local())

    def fingerprint(self) -> str:
        """A digest of all that its verdicts depend on."""
        return sha256(repr((self._cells, self._footprints, self._groups)).encode()).hexdigest()

    @contextmanager
    def _disassembler(self) -> Iterator["Disassembler"]:
        """Yields this thread's disassembler. Threads cannot share one, so each makes its own."""
        from everyway.solids._disassembler import Disassembler

        disassembler = vars(self._local).pop("disassembler", None)
        disassembler = disassembler or Disassembler(
            self._cells, self._footprints, self._memberships, self._most_pieces
        )
        yield disassembler
        self._local.disassembler = disassembler  # skipped after an error, which frees its memory

    def plainly_locked(self, keys: Sequence[Key], seconds: float) -> list[bool]:
        """Returns for each assembly whether a short search proves that it cannot come apart.

        If the time runs out, the list covers only the first assemblies.
        """
        with self._disassembler() as disassembler:
            return disassembler.sift(keys, seconds)

    def slides(self, key: Key, memory: int, poll: Callable[[], None]) -> list[Slide] | None:
        """Returns the slides that take the assembly apart, or None if there are none.

        Raises MemoryError if the search needs more than `memory` bytes.
        """
        with self._disassembler() as disassembler:
            if (found := disassembler.take_apart(key, memory, poll)) is None:
                return None
        slides = [
            Slide(tuple(pieces), tuple([distance if n == axis else 0 for n in range(3)]), leaves)
            for pieces, axis, distance, leaves in found
        ]
        # The search knows which groups a piece may be in, but not how many copies each takes.
        parts = final_parts(len(key), slides) if self._groups else ()
        names = [[self._footprints[key[n] - 1][1] for n in part] for part in parts]
        return slides if fit_groups(names, self._groups, poll) else None

    def check(self, key: Key, slides: Sequence[Slide]) -> None:
        """Raises CheckFailed unless the slides take the assembly apart."""
        footprints = (self._footprints[number - 1] for number in key)
        pieces = [
            (name, [*map(self._cells.__getitem__, footprint)]) for footprint, name in footprints
        ]
        replay.check(pieces, slides, self._groups)
