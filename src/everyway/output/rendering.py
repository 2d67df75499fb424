"""Converts a sheet to PNG or PDF. The renderers ignore Ctrl-C for seconds, so a child runs them."""

import re
from pathlib import Path
from typing import Any

from everyway.pictures.paging import PAGE_HEIGHT
from everyway.pictures.sheet import PAGE, Sheet
from everyway.support.errors import ResourceError
from everyway.support.processes import Child
from everyway.support.text import printable

_MOST_PIXELS = 60e6  # the renderer holds them all in memory, at four bytes each

# A document in the language of the typesetter Typst, with one picture on each numbered page. The
# pictures and the title are its inputs, so no text of a user's is ever read as markup. A picture
# that is far too tall, such as a search tree, gets a longer page.
_DOCUMENT = f"""
#set document(title: sys.inputs.title)
#set text(font: "Roboto", size: 9pt)
#set page(paper: "a4", margin: (x: 10mm, top: 12mm, bottom: 20mm), numbering: "1 / 1")
#for number in range(int(sys.inputs.pages)) {{
  let svg = bytes(sys.inputs.at(str(number)))
  context {{
    let size = measure(image(svg))
    let excess = size.height / size.width / {PAGE_HEIGHT / PAGE}
    if excess > 2 {{ page(height: auto, image(svg, width: 100%)) }}
    else {{ page(image(svg, width: 100% / calc.max(excess, 1))) }}
  }}
}}
""".encode()


def render(sheet: Sheet, format: str) -> bytes:
    """Returns the sheet as the content of a PNG or PDF file."""
    try:
        with Child(quiet=True) as child:
            if format == "pdf":
                return child.call(_pdf, printable(sheet.title), sheet.pages())
            return child.call(_png, sheet.svg())
    except Exception:
        fault = f"the {format.upper()} could not be drawn; memory may have run out"
        raise ResourceError(fault) from None


def _pdf(title: str, pages: list[str]) -> bytes:
    """Runs in the child. The pictures stay vectors, and their labels stay text."""
    import font_roboto
    import typst

    inputs = {str(number): svg for number, svg in enumerate(pages)}
    inputs |= {"title": title, "pages": str(len(pages))}
    fonts: Any = [Path(font_roboto.Roboto).parent]
    return typst.compile(_DOCUMENT, font_paths=fonts, sys_inputs=inputs, pdf_tags=False)


def _png(svg: str) -> bytes:
    """Runs in the child. It draws at twice the size, or smaller if that takes too many pixels."""
    import font_roboto
    import resvg_py

    size = re.search(r'viewBox="0 0 (\d+) (\d+)"', svg)
    assert size
    zoom = min(2, (_MOST_PIXELS / (int(size[1]) * int(size[2]))) ** 0.5)
    # The system's fonts, if it has any, supply the characters that Roboto lacks.
    return bytes(resvg_py.svg_to_bytes(svg, zoom=zoom, font_files=[font_roboto.Roboto]))
