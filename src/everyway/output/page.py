"""Writes the web page: one HTML file in which to browse the solutions and play the puzzle.

The page gets its data as JSON, and page.js runs it. A *patch* is one drawn thing, such as a piece
in its place, and a *step* is a move with the patches that it lays. Cells, patches and steps recur
in many solutions, so each is written once and referred to by its number.
"""

import json
import re
import zlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any, Protocol, runtime_checkable
from xml.etree.ElementTree import tostring

from everyway.families.puzzle import Puzzle, Solution
from everyway.grids.grid import Cell
from everyway.grids.slides import Slide
from everyway.modelling.rules import Move
from everyway.output.orbits import Orbits
from everyway.pictures import isometric
from everyway.pictures.scene import Patch, Step
from everyway.pictures.slides import WAYS
from everyway.pictures.stamps import UNIT, Shapes
from everyway.pictures.svg import Painter
from everyway.support.text import printable

Starts = Sequence[tuple[str, Sequence[Move]]]  # challenges, each as its heading and its clues


@runtime_checkable
class _Playable(Protocol):
    """A puzzle that a user may be able to play on the page."""

    def page_data(self, cells: Mapping[Cell, int], patches: Mapping[Patch, int]) -> dict[str, Any]:
        """Returns the data for its script in hands/, or {} if it cannot be played.

        The mappings give the numbers of cells and patches.
        """


@runtime_checkable
class _BuiltInOrder(Protocol):
    """A puzzle whose pieces may have to be put in another order when the page turns a solution."""

    def building_rules(self) -> dict[str, Any] | None:
        """Returns the data with which building.js reorders them, or None if it need not."""


def _playing_data(
    puzzle: Puzzle, cells: Mapping[Cell, int], patches: Mapping[Patch, int]
) -> dict[str, Any]:
    return puzzle.page_data(cells, patches) if isinstance(puzzle, _Playable) else {}


class _Numbering(dict[Any, int]):
    """A dictionary that gives each new key the next number when it is first looked up."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self)
        return self[key]


class Gallery:
    """The page with a puzzle's solutions.

    It converts each solution when it arrives, so that little work is left if the search is stopped.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._steps = _Numbering()
        self._solutions: list[list[int]] = []  # each as the numbers of its steps
        self._symmetric: list[int] = []  # the indices of the symmetric solutions
        self._remarks: dict[int, str] = {}
        self._slides: list[Sequence[Slide]] = []
        self._orbits = Orbits(puzzle, self._numbered)

    def _numbered(self, steps: Iterable[Step]) -> list[int]:
        """The number of each step among all that the page has."""
        if self._puzzle.scenes.shows_start:  # In a game, a step's remark joins its caption.
            steps = (
                s._replace(caption=f"{s.caption} ({s.remark})") if s.remark else s for s in steps
            )
        # Other remarks, such as the marbles left, are dropped so that more steps are equal. The
        # page works them out again.
        return [self._steps[step.caption, step.patches] for step in steps]

    def add(self, solution: Solution) -> None:
        steps = self._numbered(solution.steps())
        # A stop may interrupt the work up to the end of this call. The solution is stored only
        # afterwards, so that it is never half added.
        self._orbits.add(solution)
        if solution.symmetric:
            self._symmetric.append(len(self._solutions))
        if remark := solution.puzzle.scenes.remark(solution.moves):
            self._remarks[len(self._solutions)] = remark
        self._slides.append(solution.slides or ())
        self._solutions.append(steps)
        self._puzzle = solution.puzzle  # it has the optimum, if there is an objective

    def _stage(self, shapes: Shapes, view: isometric.Isometric) -> dict[str, Any]:
        """Returns the data with which slides.js animates taking an assembly apart."""
        ways = ([tuple(sign * n for n in axis) for sign in (-1, 1)] for axis in isometric.AXES)
        return {
            "slides": [
                [[slide.pieces, slide.by, int(slide.leaves)] for slide in slides]
                for slides in self._slides
            ],
            "turns": self._orbits.turns(),
            "ways": WAYS,
            "arrows": [[isometric.arrow(shapes, way) for way in both] for both in ways],
            "axes": list(map(isometric.project, isometric.AXES)),
            "origin": view.origin,
            "unit": UNIT,
            "leastDepth": isometric.LEAST_DEPTH,
            "depthPerStep": isometric.DEPTH_PER_STEP,
        }

    def html(
        self, subtitle: str, *, total: int | None = None, sheets: str = "", starts: Starts = ()
    ) -> str:
        """Returns the whole page, with its scripts and its data inside.

        `total` is the count `all`, if that is known. `sheets` are SVG pictures that are shown in
        place of the gallery. `starts` are the challenges from which the user can play.
        """
        puzzle = self._puzzle
        patches = _Numbering()
        board = puzzle.scenes.board
        data: dict[str, Any] = {
            "solutions": self._solutions,
            "symmetric": self._symmetric,
            "remarks": self._remarks,
            "hasAll": total == self._orbits.images,
            "challenges": [
                [caption, [patches[step.patches[0]] for step in puzzle.scenes.steps(clues, ())]]
                for caption, clues in starts
            ],
            "plays": puzzle.scenes.shows_start and puzzle.aim.has_objective,
            **self._orbits.data(),
            "board": [patches[patch] for patch in board.patches],
            "steps": [[printable(text), [patches[p] for p in laid]] for text, laid in self._steps],
        }
        cells = _Numbering()
        data |= _playing_data(puzzle, cells, patches)
        shapes = Shapes()
        painter = Painter(shapes, board.grid, {cell for patch in patches for cell in patch.cells})
        data["patches"] = [
            [
                printable(p.label),
                [cells[c] for c in sorted(p.cells) if p.kind != "edge"],
                painter.stamps(p),
                *([painter.marks(p)] if p.kind == "piece" else []),
            ]
            for p in patches
        ]
        data["cells"] = [
            [",".join(map(str, cell)), painter.outline(cell), painter.centre(cell)]
            for cell in cells
        ]
        data["backdrop"] = painter.backdrop
        scripts = ["page.js", "gallery.js"]
        if game := data.get("game"):
            scripts += [f"hands/{name}.js" for name in game["scripts"]]
        if painter.isometric and any(self._slides):
            data["stage"] = self._stage(shapes, painter.isometric)
            scripts.append("slides.js")
        if isinstance(puzzle, _BuiltInOrder) and (building := puzzle.building_rules()):
            data["building"] = building
            scripts.append("building.js")
        data["size"] = [round(painter.width, 1), round(painter.height, 1)]
        # With no "<" in it, nothing in the data can end its script element.
        text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        return Template(_asset("page.html")).substitute(
            title=escape(printable(puzzle.heading)),
            subtitle=escape(printable(subtitle)),
            style=_asset("page.css"),
            script="".join(map(_asset, scripts)) + "start();\n",
            sheets=sheets,
            defs=tostring(shapes.defs, encoding="unicode"),
            data=text,
            digest=zlib.crc32(text.encode()),
        )


def puzzle_page(puzzle: Puzzle, sheets: Sequence[str], starts: Starts = ()) -> str:
    """Returns a page that shows these SVG sheets, and lets the user play if the puzzle allows it.

    If there are challenges in `starts`, the last sheet must hold their answers.
    """
    if not _playing_data(puzzle, _Numbering(), _Numbering()):
        return printable_page(sheets)
    *questions, last = _in_one_document(sheets)
    last = f"<details><summary>Answers</summary>{last}</details>" if starts else last
    return Gallery(puzzle).html(puzzle.source, sheets="".join([*questions, last]), starts=starts)


def printable_page(sheets: Sequence[str]) -> str:
    """SVG sheets as a page to print, none of them split by a page break."""
    title = sheets[0].partition("<title>")[2].partition("</title>")[0]
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
        '<meta name="viewport" content="width=device-width">\n'
        "<style>svg { display: block; max-width: 100%; height: auto; margin: auto; "
        "break-inside: avoid }\n"
        "svg:last-of-type:not(:first-of-type) { break-before: page }</style>\n"
        f"{''.join(_in_one_document(sheets))}</html>\n"
    )


def _in_one_document(sheets: Sequence[str]) -> list[str]:
    """Makes the ids of the shapes unique across the sheets. Each sheet numbers them from 0."""
    return [re.sub('(<g id="|<use href="#)s', rf"\1p{n}s", svg) for n, svg in enumerate(sheets)]


def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
