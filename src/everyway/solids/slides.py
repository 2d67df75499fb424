"""Works out, from the slides that take an assembly apart, its level and what is left together."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from everyway.families.packing.spec import PieceGroup
from everyway.grids.slides import Pieces, Slide, parts_moved_in
from everyway.support.cancelling import check_cancelled


def final_parts(pieces: int, slides: Iterable[Slide]) -> list[Pieces]:
    """Returns the parts after all the slides. Where a part split, the half that stayed is first."""
    # Pieces end in the same part if they left in the same slides. The slides' numbers are negated,
    # so that a part which left earlier is sorted later.
    left_in: list[list[int]] = [[] for _ in range(pieces)]
    for number, slide in enumerate(slides):
        for piece in slide.pieces if slide.leaves else ():
            left_in[piece].append(-number)
    parts: dict[tuple[int, ...], list[int]] = {}
    for piece, history in enumerate(left_in):
        parts.setdefault(tuple(history), []).append(piece)
    return [tuple(parts[history]) for history in sorted(parts)]


def level(pieces: int, slides: Sequence[Slide]) -> tuple[int, ...]:
    """Returns the number of moves before each separation, which BurrTools calls the level.

    It omits each part in which every separation takes a single move. If that is so of the whole
    assembly, the level is `(1,)`, or `(0,)` if there is no slide.
    """
    if all(slide.leaves for slide in slides):
        return (min(len(slides), 1),)
    moves = Counter(parts_moved_in(pieces, slides))
    hard = [set(part) for part, number in moves.items() if number > 1]
    return tuple(n for part, n in moves.items() if any(inner.issubset(part) for inner in hard))


def fit_groups(
    parts: Sequence[Sequence[str]],
    groups: Sequence[PieceGroup],
    poll: Callable[[], None] = check_cancelled,
) -> bool:
    """Whether each of the parts, given by its pieces' names, can have its pieces in one group.

    A part of one piece needs no group. Several parts may share a group if it has enough copies.
    """
    needs = [Counter(part) for part in parts if len(part) > 1]

    # This fits the parts from index `done` on into the copies that each group has `left`. The
    # groups are kept sorted, so that taking either of two equal ones hits the same cache entry.
    @cache
    def fit(done: int, left: tuple[tuple[tuple[str, float], ...], ...]) -> bool:
        poll()
        if done == len(needs):
            return True
        for number, group in enumerate(left):
            after = {name: copies - needs[done][name] for name, copies in group}
            if needs[done].keys() <= after.keys() and min(after.values()) >= 0:
                others = *left[:number], *left[number + 1 :]
                if fit(done + 1, tuple(sorted([*others, tuple(after.items())]))):
                    return True
        return False

    copies = (sorted((name, n or math.inf) for name, n in group.items()) for group in groups)
    return not needs or fit(0, tuple(sorted(map(tuple, copies))))
