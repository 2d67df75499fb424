"""Draws packed balls in characters, layer by layer. The balls of a piece stand in brackets."""

from collections import Counter
from collections.abc import Mapping

from everyway.grids.grid import Cell, bounds
from everyway.pictures.canvas import STARS, Block, Number, tint
from everyway.pictures.colours import colour_of
from everyway.pictures.scene import Patch, Scene
from everyway.support.text import pad, printable, width

# Every ball is as wide as the longest name, so pieces with wider names than this are numbered.
_WIDEST_NAME = 2


def layers(scene: Scene, numbers: Mapping[Patch, Number], colour: bool) -> list[Block]:
    """Returns one block for each layer, from the lowest that has a ball.

    Pieces show their names if all are short and different, and otherwise their `numbers`.
    """
    names = Counter(patch.label for patch in scene.patches if patch.kind == "piece")
    shows_names = all(n == 1 and width(name) <= _WIDEST_NAME for name, n in names.items())
    marks = {}
    for patch in scene.patches:
        paint = dict(patch.paint)
        label = printable(patch.label)
        if patch.kind == "piece":
            label = "*" if label == STARS else label
            label = label if shows_names else str(numbers.get(patch, label))
        blank = "?" if patch.kind == "spare" else "○"
        for cell in patch.cells:
            text = label + (f":{printable(paint[cell])}" if cell in paint else "")
            text = f"({text})" if patch.kind == "piece" else f" {text or blank} "
            marks[cell] = text, colour_of(patch) if colour else None
    size = max(width(text) for text, _ in marks.values())
    (first, top, left), (last, _, _) = bounds(marks)
    texts: dict[int, dict[Cell, str]] = {layer: {} for layer in range(first, last + 1)}
    for (layer, row, column), (text, background) in marks.items():
        texts[layer][row - top, column - left] = tint(pad(text, size), background)
    return [_block(layer, size) for layer in texts.values()]


def _block(texts: Mapping[Cell, str], size: int) -> Block:
    """Returns one layer, given the texts of its balls by row and column, each `size` wide."""
    # For a layer with no ball, the cell (0, -1) gives one line with no columns.
    rows, columns = (range(last + 1) for last in bounds(texts or [(0, -1)])[1])
    lines = ["".join(texts.get((y, x), " " * size) for x in columns) for y in rows]
    return Block(lines, size * len(columns))
