"""Solid puzzles that several test files use."""

from itertools import product

from hypothesis import assume
from hypothesis import strategies as st

import everyway

from helpers.random_puzzles import picture

SHELL = ["###/###/###", "###/#.#/###", "###/###/###"]


def cubes(board, pieces, **keys):
    return everyway.packing(board, pieces, grid="cube", **keys)


def listed(cells):
    return [list(cell) for cell in sorted(cells)]


def drawn(cells):
    """A picture, for cells whose list could pass for rows of 1 and 0."""
    return picture(dict.fromkeys(cells, "#"))


def spare(*size):
    """A box whose cells may all stay empty."""
    return ["/".join(["?" * size[2]] * size[1])] * size[0]


def as_it_lies(pieces, size, **keys):
    """The puzzle whose one solution has these pieces."""
    given = {f"P{n}": {"at": listed(cells)} for n, cells in enumerate(pieces)}
    return cubes(spare(*size), given, **keys)


def rattle(loose, side=5):
    """Cubes that rattle in a closed shell. The search has to go through all their positions."""
    inside = list(product(range(1, side - 1), repeat=3))
    shell = set(product(range(side), repeat=3)).difference(inside)
    return as_it_lies([shell, *([cell] for cell in inside[:loose])], (side,) * 3)


@st.composite
def dissections(draw):
    """The size of a small box, and pieces that wind through it and may leave gaps."""
    rng, size = draw(st.randoms()), draw(st.sampled_from([(2, 2, 3), (2, 3, 3), (3, 3, 3)]))
    left = list(product(*map(range, size)))
    pieces = [[left.pop(rng.randrange(len(left)))] for _ in range(draw(st.integers(2, 4)))]
    for _ in range(draw(st.integers(20, 80))):
        piece = rng.choice(pieces)
        end = piece[-1] if rng.random() < 0.7 else rng.choice(piece)
        if beside := [c for c in left if sum(abs(a - b) for a, b in zip(c, end, strict=True)) == 1]:
            piece.append(rng.choice(beside))
            left.remove(piece[-1])
    # Three cells that have only the coordinates 0 and 1 could be read as a picture, and are
    # refused.
    assume(not any(len(piece) == 3 and {max(cell) for cell in piece} == {1} for piece in pieces))
    return size, [frozenset(piece) for piece in pieces]


def apart(puzzle, **options):
    search = everyway.solutions(puzzle, take_apart=True, **options)
    return list(search), search.result
