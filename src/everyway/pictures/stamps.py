"""Stamps: SVG shapes that are defined once and used wherever they recur.

Sheets, trees and the web page all draw with these, so they look alike and stay small.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from everyway.pictures.colours import is_dark, paint_colour
from everyway.support.text import printable, width

Point = tuple[float, float]

UNIT = 24.0  # the side of a square
INK = "#1c1c22"
FAINT: dict[str, Any] = {"stroke": "#9a9aa2", "stroke_width": 0.6}
BRIGHT: dict[str, Any] = {"fill": "none", "stroke": "#e6007e", "stroke_width": 2.4}


class Stamp(NamedTuple):
    """One use of a defined shape."""

    depth: int  # lower ones are drawn first
    shape: int
    x: float
    y: float
    fill: str


def element(parent: Element | None, tag: str, text: str | None = None, **style: object) -> Element:
    """A new SVG element. An underscore in an attribute's name stands for a hyphen."""
    values = {
        name.replace("_", "-"): f"{round(value, 2):g}" if isinstance(value, float) else str(value)
        for name, value in style.items()
    }
    child = Element(tag, values) if parent is None else SubElement(parent, tag, values)
    child.text = None if text is None else printable(text)
    return child


def path(lines: Iterable[Sequence[Point]], end: str = "Z") -> str:
    """The lines as SVG path data, each closed unless `end` is empty."""
    return "".join(
        "M" + " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in line) + end for line in lines
    )


class Shapes:
    """The definitions of one document."""

    def __init__(self) -> None:
        self.defs = Element("defs")
        self._numbers: dict[bytes, int] = {}

    def number(self, group: Element) -> int:
        """The number of the definition that draws this group, which is added if it is new."""
        key = tostring(group)
        if key not in self._numbers:
            self._numbers[key] = len(self._numbers)
            group.set("id", f"s{self._numbers[key]}")
            self.defs.append(group)
        return self._numbers[key]

    def of(self, tag: str, text: str | None = None, **style: object) -> int:
        """The same for a single element."""
        element(group := Element("g"), tag, text, **style)
        return self.number(group)

    def dot(self, name: str, radius: float) -> int:
        """The same for a dot of the colour that a cell has under this name, with the name in it."""
        colour, group = paint_colour(name), Element("g")
        element(group, "circle", r=radius, fill=colour, stroke=INK, stroke_width=0.5)
        size = radius * (1.5 if width(printable(name)) < 2 else 1.2)
        ink = "#fff" if is_dark(colour) else INK
        element(group, "text", name, y=size * 0.35, font_size=size, fill=ink, text_anchor="middle")
        return self.number(group)
