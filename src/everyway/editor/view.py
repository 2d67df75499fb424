"""Works out what the page needs beside the drawing: the geometry of its cells, and its colours."""

from itertools import product
from string import digits
from typing import Any

import everyway
from everyway.editor.drawing import GRID_USES, Drawing, to_page

_PAINTS = "rgbykw"  # the colours that are offered for the cells of a board or a piece
_PALETTE_SIZE = 18  # After this many, the colours repeat.


def geometry(drawing: Drawing) -> dict[str, Any]:
    """Returns the outline of each position in a layer, and the centre of each cell of a solid."""
    sizes = [drawing.size, *(piece.size for piece in drawing.pieces)]
    layer = (0,) * (len(drawing.size) - 2)
    places = {
        place for size in {size[-2:] for size in sizes} for place in product(*map(range, size))
    }
    flat = {place: everyway.cell_geometry(drawing.grid, layer + place) for place in places}
    sketches = [*drawing.pictures.values(), *(piece.cells for piece in drawing.pieces)]
    solid = set().union(*sketches) if layer else set()
    return {
        "outlines": to_page({place: shape.corners for place, shape in flat.items()}),
        "lattices": to_page({place: shape.lattice for place, shape in flat.items()}),
        "centres": to_page({c: everyway.cell_geometry(drawing.grid, c).centre for c in solid}),
        "step": GRID_USES[drawing.grid].step,
    }


def colours(drawing: Drawing) -> dict[str, Any]:
    """Returns the colours of the pieces or marbles, of the paints on cells, and the palette."""
    names = [name for name, _ in drawing.marbles]
    # A piece of one letter is named for its shape, and not for a colour.
    stems = (piece.name.rstrip(digits) for piece in drawing.pieces)
    names += [
        p.colour or stem * (len(stem) > 1) for p, stem in zip(drawing.pieces, stems, strict=True)
    ]
    sketches = [drawing.pictures.get("colours", {}), *(piece.colours for piece in drawing.pieces)]
    paints = dict.fromkeys([*_PAINTS, *sorted({m for sketch in sketches for m in sketch.values()})])
    code = everyway.colour_code
    return {
        "fills": [code(name) or code(number) for number, name in enumerate(names)],
        "paints": [[paint, code(paint) or code(sum(map(ord, paint)))] for paint in paints],
        "palette": [code(number) for number in range(_PALETTE_SIZE)],
    }
