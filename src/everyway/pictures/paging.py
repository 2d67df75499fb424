"""Cuts a long SVG sheet into pages, between its rows of pictures."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, tostring

#: The greatest height of a page of the sheets' width, with which it fits on A4 and on letter paper.
PAGE_HEIGHT = 1000

#: A page may end after a "row". It must end at a break of the kind "page". A "section", such as one
#: challenge, starts a new page if that keeps it in one piece.
BreakKind = Literal["row", "section", "page"]


class Break(NamedTuple):
    """A place in a sheet at which a page may end."""

    children: int  # how many children of the root come before it
    y: float
    kind: BreakKind


def pages(root: Element, width: float, breaks: Sequence[Break]) -> list[str]:
    """Returns an SVG document for each page. The breaks begin and end with one of the kind "page".

    A page defines only the shapes that it uses, so all pages together are as large as the sheet.
    """
    shapes = {f"#{shape.get('id')}": shape for shape in root.iterfind("defs/g")}
    documents = []
    for start, end in _cuts(breaks):
        content = root[start.children : end.children]
        wide, tall = str(round(width)), str(round(end.y - start.y))
        size = {"width": wide, "height": tall, "viewBox": f"0 {round(start.y)} {wide} {tall}"}
        used = dict.fromkeys(use.attrib["href"] for child in content for use in child.iter("use"))
        defs = Element("defs")
        defs.extend([shapes[name] for name in used])
        page = Element("svg", root.attrib | size)
        page.extend([defs, *content])
        documents.append(tostring(page, encoding="unicode") + "\n")
    return documents


def _cuts(breaks: Sequence[Break]) -> Iterator[tuple[Break, Break]]:
    """Yields the first and the last break of each page that has any content."""
    start = 0
    while start < len(breaks) - 1:
        fitting = _fitting(breaks, start) or [start + 1]  # A row that is too tall gets a tall page.
        forced = [n for n in fitting if breaks[n].kind == "page"]
        end = forced[0] if forced else fitting[-1]
        sections = [n for n in fitting if breaks[n].kind == "section"]
        if sections and not forced:
            following = _fitting(breaks, sections[-1])
            if any(breaks[n].kind != "row" for n in following):
                end = sections[-1]
        if breaks[start].children < breaks[end].children:
            yield breaks[start], breaks[end]
        start = end


def _fitting(breaks: Sequence[Break], start: int) -> list[int]:
    """Returns the indices of the breaks at which a page that begins at this one could end."""
    bottom = breaks[start].y + PAGE_HEIGHT
    return list(takewhile(lambda n: breaks[n].y <= bottom, range(start + 1, len(breaks))))
