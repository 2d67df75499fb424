"""The slides that take an assembly apart, and what can be read off them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from everyway.modelling.grids import Cell

#: Pieces that need not come apart: how many copies of each, by name. None is all of them.
Group = Mapping[str, int | None]
Part = tuple[int, ...]  # pieces, by their positions in a solution


class Slide(NamedTuple):
    """Pieces that move together along one axis."""

    pieces: Part
    by: Cell  # layers, rows and columns
    leaves: bool = False  # it goes on for ever, which splits the part that it moves in


def parts_moved_in(pieces: int, slides: Iterable[Slide]) -> Iterator[Part]:
    """For each slide, all the pieces that are still together with those that it moves."""
    part_of = dict.fromkeys(whole := tuple(range(pieces)), whole)
    for slide in slides:
        yield (part := part_of[slide.pieces[0]])
        if slide.leaves:
            staying = tuple([piece for piece in part if piece not in slide.pieces])
            part_of |= dict.fromkeys(staying, staying) | dict.fromkeys(slide.pieces, slide.pieces)


def final_parts(pieces: int, slides: Iterable[Slide]) -> list[Part]:
    """What is left in the end. Of two halves, the one that stayed comes first."""
    left_in: list[list[int]] = [[] for _ in range(pieces)]
    for number, slide in enumerate(slides):
        for piece in slide.pieces if slide.leaves else ():
            left_in[piece].append(-number)
    parts: dict[tuple[int, ...], list[int]] = {}
    for piece, history in enumerate(left_in):
        parts.setdefault(tuple(history), []).append(piece)
    return [tuple(parts[history]) for history in sorted(parts)]


def level(pieces: int, slides: Sequence[Slide]) -> tuple[int, ...]:
    """The moves to each separation, as BurrTools gives them.

    After the first, it leaves out each part in which every separation is a single move.
    """
    if all(slide.leaves for slide in slides):
        return (min(len(slides), 1),)
    moves = Counter(parts_moved_in(pieces, slides))
    hard = [set(part) for part, number in moves.items() if number > 1]
    return tuple(n for part, n in moves.items() if any(own.issubset(part) for own in hard))


def fit_groups(parts: Sequence[Sequence[str]], groups: Sequence[Group]) -> bool:
    """Whether each of the parts, given by its pieces' names, can have its pieces in one group.

    Several parts may share a group, as far as its copies go.
    """
    if not parts:
        return True
    needed = Counter(parts[0])
    for number, group in enumerate(groups):
        if needed.keys() <= group.keys():
            left = {name: n and n - needed[name] for name, n in group.items() if n != 0}
            is_enough = needed.keys() <= left.keys() and all((n or 0) >= 0 for n in left.values())
            if is_enough and fit_groups(parts[1:], [*groups[:number], left, *groups[number + 1 :]]):
                return True
    return False
