"""A slide, in which some pieces of a solid move together along one axis.

The folder `solids` finds the slides that take an assembly apart, and `pictures` draws them.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from everyway.grids.grid import Cell

#: Some pieces of a solution, by their indices in its list of moves.
Pieces = tuple[int, ...]


class Slide(NamedTuple):
    """A move in which some pieces slide together along one axis."""

    pieces: Pieces
    by: Cell  # layers, rows and columns
    leaves: bool = False  # whether the pieces slide all the way out, away from the others


def parts_moved_in(pieces: int, slides: Iterable[Slide]) -> Iterator[Pieces]:
    """Yields, for each slide, its part: the moving pieces and all that are still with them.

    At first there is one part, whose size is `pieces`. A slide that `leaves` splits a part in two.
    """
    whole = tuple(range(pieces))
    part_of = dict.fromkeys(whole, whole)
    for slide in slides:
        part = part_of[slide.pieces[0]]
        yield part
        if slide.leaves:
            staying = tuple([piece for piece in part if piece not in slide.pieces])
            part_of |= dict.fromkeys(staying, staying) | dict.fromkeys(slide.pieces, slide.pieces)
