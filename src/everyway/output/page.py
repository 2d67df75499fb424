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
from everyway.grids.grid import Cell, Grid
from everyway.grids.slides import Slide
from everyway.modelling.rules import Move
from everyway.output.orbits import Orbits
from everyway.pictures.colours import colour_of, paint_colour
from everyway.pictures.scene import Patch, Step
from everyway.pictures.sheet import Sheet
from everyway.pictures.slides import WAYS
from everyway.pictures.stamps import Shapes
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


def _paints(patch: Patch) -> list[str | None]:
    """Returns the colour of the dot on each of the patch's cells, or nothing if it has no dots."""
    dots = {cell: paint_colour(name) for cell, name in patch.paint}
    return [*map(dots.get, sorted(patch.cells))] if dots else []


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
        steps = self._numbered(solution.puzzle.scenes.player_steps(solution.steps()))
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

    def _solid(self, grid: Grid, patches: Iterable[Patch], cells: Iterable[Cell]) -> dict[str, Any]:
        """Returns the data with which solid.js draws the patches in three dimensions."""
        solid: dict[str, Any] = {
            "hasBalls": grid.has_balls,
            "points": [[round(n, 4) for n in grid.in_space(cell)] for cell in cells],
            "colours": [[colour_of(patch), _paints(patch)] for patch in patches],
        }
        if any(self._slides):
            slides = [[[s.pieces, s.by, int(s.leaves)] for s in slides] for slides in self._slides]
            solid["stage"] = {"slides": slides, "turns": self._orbits.turns(), "ways": WAYS}
        return solid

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
        scripts = ["widgets/elements", "history", "page", "player", "gallery", "filter"]
        styles = ["widgets/elements", "page"]
        if game := data.get("game"):
            scripts += [f"hands/{name}" for name in ("playing", *game["scripts"])]
        if board.grid.is_solid:
            data["solid"] = self._solid(board.grid, patches, cells)
            scripts += ["widgets/raster", "widgets/viewer", "solid"]
            scripts += ["slides"] if any(self._slides) else []
            styles.append("widgets/viewer")
        if isinstance(puzzle, _BuiltInOrder) and (building := puzzle.building_rules()):
            data["building"] = building
            scripts.append("building")
        data["size"] = [round(painter.width, 1), round(painter.height, 1)]
        # With no "<" in it, nothing in the data can end its script element.
        text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        return Template(_asset("page.html")).substitute(
            title=escape(printable(puzzle.heading)),
            subtitle=escape(printable(subtitle)),
            style="".join(_asset(f"{name}.css") for name in styles),
            script="".join(_asset(f"{name}.js") for name in scripts) + "start();\n",
            sheets=sheets,
            defs=tostring(shapes.defs, encoding="unicode"),
            data=text,
            digest=zlib.crc32(text.encode()),
        )


def puzzle_page(
    puzzle: Puzzle, sheet: Sheet, answers: Sheet | None = None, starts: Starts = ()
) -> str:
    """Returns a page that shows the sheet, and lets the user play if the puzzle allows it.

    A booklet has its challenges in `starts`, and a second sheet with their answers.
    """
    if not _playing_data(puzzle, _Numbering(), _Numbering()):
        return printable_page([sheet, answers] if answers else [sheet])
    sheets = _pages(sheet, "q")
    if answers:
        sheets += f"<details><summary>Answers</summary>{_pages(answers, 'a')}</details>"
    return Gallery(puzzle).html(puzzle.source, sheets=sheets, starts=starts)


def printable_page(sheets: Sequence[Sheet]) -> str:
    """Returns the sheets as a web page to print. Each starts on a new page of paper."""
    title = escape(printable(sheets[0].title))
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
        '<meta name="viewport" content="width=device-width">\n'
        "<style>svg { display: block; max-width: 100%; height: auto; margin: auto }\n"
        "svg + svg { break-before: page }</style>\n"
        f"{''.join(_pages(sheet, f'sheet{n}') for n, sheet in enumerate(sheets))}</html>\n"
    )


def _pages(sheet: Sheet, prefix: str) -> str:
    """Returns an SVG element for each page, with ids that begin with the prefix and are unique."""
    pages = enumerate(sheet.pages())
    return "".join(re.sub('(<g id="|<use href="#)s', rf"\1{prefix}p{n}s", svg) for n, svg in pages)


def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
