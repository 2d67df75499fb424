"""Plays slides cube by cube. It shares nothing with the search that finds them."""

from collections.abc import Collection, Iterable, Sequence

from everyway.modelling.grids import Cell, bounds, translate
from everyway.support.errors import IllegalMove


def replay(
    pieces: Sequence[Collection[Cell]], slides: Iterable[tuple[Sequence[int], Cell, bool]]
) -> list[set[int]]:
    """The parts that are left. Raises IllegalMove at the first slide that cannot be made."""
    lying, parts = list(pieces), [set(range(len(pieces)))]
    low, high = bounds([cell for piece in pieces for cell in piece] or [(0, 0, 0)])
    spans = [b - a for a, b in zip(low, high, strict=True)]  # no two cubes lie further apart
    for number, (moved, by, leaves) in enumerate(slides, 1):
        part = next((part for part in parts if part > set(moved)), None)
        if not moved or part is None or len(by) != 3 or by.count(0) != 2:
            raise IllegalMove(f"slide {number} does not move some of one part along one axis")
        axis = by.index(sum(by))
        step = tuple([(n > 0) - (n < 0) for n in by])
        still = set[Cell]().union(*[lying[piece] for piece in part.difference(moved)])
        going = [cell for piece in moved for cell in lying[piece]]
        for _ in range(spans[axis] if leaves else abs(by[axis])):
            going = translate(going, step)
            if not still.isdisjoint(going):
                raise IllegalMove(
                    f"slide {number} hits a piece at {min(still.intersection(going))}"
                )
        if leaves:
            part.difference_update(moved)
            parts.append(set(moved))
        else:
            spans[axis] += abs(by[axis])
            for piece in set(moved):
                lying[piece] = translate(lying[piece], by)
    return parts
