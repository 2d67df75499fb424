"""Converts SVG to PNG. The renderer ignores Ctrl-C for seconds, so it runs as a child process."""

import re

from everyway.support.errors import ResourceError
from everyway.support.processes import Child

_MOST_PIXELS = 60e6  # the renderer holds them all in memory, at four bytes each


def from_svg(svg: str) -> bytes:
    """The picture as PNG, drawn by a child process."""
    try:
        with Child(quiet=True) as child:
            return child.call(_render, svg)
    except Exception:
        raise ResourceError("the PNG could not be drawn; memory may have run out") from None


def _render(svg: str) -> bytes:
    """Runs in the child. It draws at twice the size, or smaller if that takes too many pixels."""
    import font_roboto
    import resvg_py

    size = re.search(r'viewBox="0 0 (\d+) (\d+)"', svg)
    assert size
    zoom = min(2, (_MOST_PIXELS / (int(size[1]) * int(size[2]))) ** 0.5)
    # The system's fonts, if it has any, supply the characters that Roboto lacks.
    return bytes(resvg_py.svg_to_bytes(svg, zoom=zoom, font_files=[font_roboto.Roboto]))
