"""Defines SVG shapes once, so that they can be stamped wherever they recur.

Sheets, search trees and the web page all draw with stamps, so they look alike and stay small.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from everyway.pictures.colours import is_dark, paint_colour
from everyway.support.text import printable, width

Point = tuple[float, float]

UNIT = 24.0  # the side of a square in SVG units, in which all other sizes are given
INK = "#1c1c22"
FAINT: dict[str, Any] = {"stroke": "#9a9aa2", "stroke_width": 0.6}
BRIGHT: dict[str, Any] = {"fill": "none", "stroke": "#e6007e", "stroke_width": 2.4}


class Stamp(NamedTuple):
    """One use of a defined shape, with its position and its colour."""

    depth: int  # lower ones are drawn first
    shape: int  # its number in `Shapes`
    x: float
    y: float
    fill: str


def stamp_at(point: Iterable[float], depth: int, shape: int, fill: str = "none") -> Stamp:
    """Returns a stamp at the point, which is rounded to keep the document small."""
    x, y = point
    return Stamp(depth, shape, round(x, 1), round(y, 1), fill)


def element(parent: Element | None, tag: str, text: str | None = None, **style: object) -> Element:
    """Makes an SVG element, in the parent if there is one. In `style`, '_' stands for '-'."""
    values = {
        name.replace("_", "-"): f"{round(value, 2):g}" if isinstance(value, float) else str(value)
        for name, value in style.items()
    }
    child = Element(tag, values) if parent is None else SubElement(parent, tag, values)
    child.text = None if text is None else printable(text)
    return child


def ink_on(colour: str) -> str:
    """Returns the colour for text on this background."""
    return "#fff" if is_dark(colour) else INK


def path(lines: Iterable[Sequence[Point]], end: str = "Z") -> str:
    """Returns the lines as SVG path data. Each is closed unless `end` is empty."""
    return "".join(
        "M" + " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in line) + end for line in lines
    )


class Shapes:
    """The numbered shapes that one SVG document defines."""

    def __init__(self) -> None:
        self.defs = Element("defs")
        self._numbers: dict[bytes, int] = {}

    def number(self, group: Element) -> int:
        """Returns the number of the shape that draws this group, and defines it if it is new."""
        key = tostring(group)
        if key not in self._numbers:
            self._numbers[key] = len(self._numbers)
            group.set("id", f"s{self._numbers[key]}")
            self.defs.append(group)
        return self._numbers[key]

    def of(self, tag: str, text: str | None = None, **style: object) -> int:
        """Returns the number of the shape that is this single element."""
        group = Element("g")
        element(group, tag, text, **style)
        return self.number(group)

    def dot(self, name: str, radius: float) -> int:
        """Returns the number of a dot in the colour of this name, with the name written in it."""
        colour = paint_colour(name)
        group = Element("g")
        element(group, "circle", r=radius, fill=colour, stroke=INK, stroke_width=0.5)
        size = radius * (1.5 if width(printable(name)) < 2 else 1.2)
        ink = ink_on(colour)
        element(group, "text", name, y=size * 0.35, font_size=size, fill=ink, text_anchor="middle")
        return self.number(group)
