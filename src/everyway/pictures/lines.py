"""Draws labelled cells with edges between them, in characters.

An edge to the next cell in a row or a column is a straight stroke. Any other is a line of Braille
dots, of which a character has two across and four down.
"""

from collections import defaultdict

from everyway.grids.grid import bounds
from everyway.pictures.canvas import Block, tint
from everyway.pictures.colours import colour_of
from everyway.pictures.scene import Scene
from everyway.support.text import printable, width

_BRAILLE = 0x2800  # the character with no dot
_DOTS = [(0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80)]  # the bit of each, by line
_ACROSS, _DOWN = 2, 4


def with_edges(scene: Scene, colour: bool) -> Block:
    """The scene's tiles and edges."""
    tiles = {min(patch.cells): patch for patch in scene.patches if patch.kind != "edge"}
    edges = [sorted(patch.cells) for patch in scene.patches if patch.kind == "edge"]
    size = max((width(printable(patch.label)) for patch in tiles.values()), default=1)
    slanted = any(abs(a[0] - b[0]) + abs(a[1] - b[1]) > 1 for a, b in edges)
    lines, columns = (3, size + 4) if slanted else (2, size + 2)  # from one cell to the next
    low, high = bounds(scene.cells)
    spots = {
        c: ((c[0] - low[0]) * lines, (c[1] - low[1]) * columns + size - 1) for c in scene.cells
    }
    dots: dict[tuple[int, int], int] = defaultdict(int)
    marks: dict[tuple[int, int], str] = {}
    for a, b in edges:
        (top, left), (bottom, right) = spots[a], spots[b]
        if not slanted:
            between = [(y, x) for y in range(top, bottom + 1) for x in range(left, right + 1)]
            marks |= dict.fromkeys(between[1:-1], "─" if top == bottom else "│")
            continue
        steps = max((bottom - top) * _DOWN, abs(right - left) * _ACROSS)
        for part in (step / steps for step in range(steps + 1)):
            y = int((top + (bottom - top) * part + 0.5) * _DOWN)
            x = int((left + (right - left) * part + 0.5) * _ACROSS)
            dots[y // _DOWN, x // _ACROSS] |= _DOTS[y % _DOWN][x % _ACROSS]
    marks |= {spot: chr(_BRAILLE + bits) for spot, bits in dots.items()}
    for cell, patch in tiles.items():  # a label ends at its spot, and takes the places before it
        (y, x), label = spots[cell], printable(patch.label)
        marks |= {(y, x - back): "" for back in range(1, width(label))}
        marks[y, x] = tint(label, colour_of(patch) if colour else None) if width(label) else " "
    tall, wide = (high[0] - low[0]) * lines + 1, (high[1] - low[1]) * columns + size
    return Block(["".join(marks.get((y, x), " ") for x in range(wide)) for y in range(tall)], wide)
