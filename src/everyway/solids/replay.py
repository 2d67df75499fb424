"""Plays slides cube by cube. It shares nothing with the search that finds them."""

from collections.abc import Collection, Iterable, Sequence

from everyway.modelling.grids import Cell, bounds, translate
from everyway.solids.slides import Group, Slide, fit_groups
from everyway.support.errors import CheckFailed, IllegalMove


def check(
    pieces: Sequence[tuple[str, Collection[Cell]]], slides: Iterable[Slide], groups: Sequence[Group]
) -> None:
    """Raises CheckFailed unless the slides can be made, and leave only what may stay together."""
    try:
        parts = replay([cells for _, cells in pieces], slides)
        names = [[pieces[piece][0] for piece in part] for part in parts]
        if len(parts) == 1 < len(pieces) or not fit_groups(names, groups):
            raise IllegalMove("pieces are left together")
    except IllegalMove as error:
        raise CheckFailed(f"the slides that were found do not take it apart: {error}") from None


def replay(
    pieces: Sequence[Collection[Cell]], slides: Iterable[tuple[Sequence[int], Cell, bool]]
) -> list[set[int]]:
    """The parts that are left. Raises IllegalMove at the first slide that cannot be made."""
    lying, cubes = list(pieces), set[Cell]().union(*pieces)
    parts = [(set(range(len(pieces))), cubes)]  # each with the cells that it takes up
    low, high = bounds(cubes or [(0, 0, 0)])
    spans = [b - a for a, b in zip(low, high, strict=True)]  # no two cubes lie further apart
    for number, (listed, by, leaves) in enumerate(slides, 1):
        moved = set(listed)
        part, cubes = next((own for own in parts if own[0] > moved), (set(), set()))
        if not (moved and part) or len(by) != 3 or by.count(0) != 2:
            raise IllegalMove(f"slide {number} does not move some of one part along one axis")
        axis, going = by.index(sum(by)), [cell for piece in moved for cell in lying[piece]]
        step = tuple([(n > 0) - (n < 0) for n in by])
        cubes.difference_update(going)
        if leaves:
            part -= moved
            parts.append((moved, set(going)))
        for _ in range(spans[axis] if leaves else abs(by[axis])):
            if not cubes.isdisjoint(going := translate(going, step)):
                raise IllegalMove(
                    f"slide {number} hits a piece at {min(cubes.intersection(going))}"
                )
        if not leaves:
            cubes.update(going)
            spans[axis] += abs(by[axis])
            for piece in moved:
                lying[piece] = translate(lying[piece], by)
    return [part for part, _ in parts]
