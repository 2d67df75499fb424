"""Draws labelled cells with edges between them, in characters.

If every edge joins neighbours in a row or a column, they are straight strokes. Otherwise all are
lines of Braille dots, of which a character has two across and four down.
"""

from collections import defaultdict

from everyway.grids.grid import bounds
from everyway.pictures.canvas import Block, tint
from everyway.pictures.colours import colour_of
from everyway.pictures.scene import Scene
from everyway.support.text import printable, width

_BRAILLE = 0x2800  # the character with no dot
_DOTS = [(0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80)]  # [row][column] gives a dot's bit
_DOTS_ACROSS = 2
_DOTS_DOWN = 4


def with_edges(scene: Scene, colour: bool) -> Block:
    """Returns the scene's tiles and edges as a block of text."""
    tiles = {min(patch.cells): patch for patch in scene.patches if patch.kind != "edge"}
    edges = [sorted(patch.cells) for patch in scene.patches if patch.kind == "edge"]
    size = max((width(printable(patch.label)) for patch in tiles.values()), default=1)
    steps_taken = {(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in edges}
    # Edges may also skip an empty cell each, which then has room for their strokes.
    middles = (((a[0] + b[0]) // 2, (a[1] + b[1]) // 2) for a, b in edges)
    skipping = steps_taken <= {(0, 2), (2, 0)} and tiles.keys().isdisjoint(middles)
    slanted = not (skipping or steps_taken <= {(0, 1), (1, 0)})
    lines, columns = (3, size + 4) if slanted else (2, size + 2)  # from one cell to the next
    if skipping:
        lines, columns = 1, size + 1
    low, high = bounds(scene.cells)
    spots = {  # the line and the column at which each cell's label ends
        cell: ((cell[0] - low[0]) * lines, (cell[1] - low[1]) * columns + size - 1)
        for cell in scene.cells
    }
    dots: dict[tuple[int, int], int] = defaultdict(int)
    marks: dict[tuple[int, int], str] = {}
    for a, b in edges:
        (top, left), (bottom, right) = spots[a], spots[b]
        if not slanted:
            between = [(y, x) for y in range(top, bottom + 1) for x in range(left, right + 1)]
            marks |= dict.fromkeys(between[1:-1], "─" if top == bottom else "│")
            continue
        steps = max((bottom - top) * _DOTS_DOWN, abs(right - left) * _DOTS_ACROSS)
        for part in (step / steps for step in range(steps + 1)):
            y = int((top + (bottom - top) * part + 0.5) * _DOTS_DOWN)
            x = int((left + (right - left) * part + 0.5) * _DOTS_ACROSS)
            dots[y // _DOTS_DOWN, x // _DOTS_ACROSS] |= _DOTS[y % _DOTS_DOWN][x % _DOTS_ACROSS]
    marks |= {spot: chr(_BRAILLE + bits) for spot, bits in dots.items()}
    for cell, patch in tiles.items():
        y, x = spots[cell]
        label = printable(patch.label)
        # The whole label stands at its last column, so the columns before that are left empty.
        marks |= {(y, x - back): "" for back in range(1, width(label))}
        marks[y, x] = tint(label, colour_of(patch) if colour else None) if width(label) else " "
    tall = (high[0] - low[0]) * lines + 1
    wide = (high[1] - low[1]) * columns + size
    return Block(["".join(marks.get((y, x), " ") for x in range(wide)) for y in range(tall)], wide)
