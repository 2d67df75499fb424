"""Lays out solutions or a puzzle on an SVG sheet that is as wide as a printed page."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from textwrap import wrap
from typing import NamedTuple
from xml.etree.ElementTree import tostring

from everyway.grids.grid import Cell
from everyway.pictures.paging import Break, BreakKind, pages
from everyway.pictures.scene import Patch, Play, Scene, Setup
from everyway.pictures.slides import instructions, stages, with_unique_names
from everyway.pictures.stamps import INK, Shapes, element
from everyway.pictures.svg import Painter
from everyway.support.text import width

PAGE = 760.0  # the width of a sheet, which fits on A4 and on letter paper
MARGIN = 24.0  # the blank border of a sheet, as wide as one square
_GAP = 14.0  # the room that keeps two figures apart
_FONTS = "Roboto, Helvetica, Arial, sans-serif"
_ROOT = {"xmlns": "http://www.w3.org/2000/svg", "font_family": _FONTS}
_ROOT |= {"stroke_linejoin": "round", "stroke_linecap": "round", "color": INK}
LETTER = 0.55  # the width of an average letter, as a fraction of its size
_LEAST_FIGURE_WIDTH = 56  # Even a tiny figure needs this much room for its caption.
_LETTERS_PER_LINE = 125  # About this many letters of ordinary text fit across a sheet.
_MOST_SUBTITLE_LINES = 4  # A BurrTools file may have a whole essay as its source.
_SMALLEST_SCALE = 0.6  # A row takes fewer figures rather than shrink their labels further.
_SMALLEST_SCALE_OF_SLIDES = 0.3  # Their pictures have no labels, so they may be smaller.


class Figure(NamedTuple):
    """A scene with the text above and below it, and the patches to highlight."""

    painter: Painter
    scene: Scene
    caption: str = ""
    remark: str = ""
    marked: Sequence[Patch] = ()
    numbers: Sequence[tuple[int, Patch]] = ()  # pieces, each with a number to write on it
    arrow: Cell | None = None  # the direction in which the marked pieces moved


class Sheet:
    """An SVG document that is filled from the top down. ElementTree escapes all its text."""

    def __init__(self, title: str, subtitle: str = "") -> None:
        self.title = title
        self.shapes = Shapes()
        self.root = element(None, "svg", **_ROOT)
        element(self.root, "title", title)
        self.root.append(self.shapes.defs)
        element(self.root, "rect", width="100%", height="100%", fill="#fff")
        self.right = PAGE
        self._breaks = [Break(len(self.root), 0, "page")]
        self.top = MARGIN - 6  # where the next content starts
        self.write(title, 18)
        self.write(subtitle)

    def may_break(self, kind: BreakKind = "row") -> None:
        """Marks the end of the content so far as a place where a page may end, or must."""
        self._breaks.append(Break(len(self.root), self.top, kind))

    def write(self, line: str, size: float = 11) -> None:
        """Adds a line of text, made smaller if it would not fit the page."""
        if line:
            size = min(size, (PAGE - 2 * MARGIN) / (LETTER * max(width(line), 1)))
            self.label(line, MARGIN, self.top + size, size)
            self.top += size + 9

    def paragraph(self, items: Iterable[str], size: float = 9) -> None:
        """Adds the items side by side, on as many lines as they need."""
        line = ""
        room = (PAGE - 2 * MARGIN) / (LETTER * size)
        for item in items:
            if line and width(line + item) + 3 > room:
                self.write(line, size)
                line = ""
                self.top -= 5
                self.may_break()
            line += f" • {item}" if line else item
        self.write(line, size)
        self.may_break()

    def label(self, text: str, x: float, y: float, size: float = 10, **style: object) -> None:
        element(self.root, "text", text, x=x, y=y, font_size=size, **{"fill": INK, **style})

    def painter(
        self, scenes: Iterable[Scene], *, layers: bool = True, solid: Collection[Cell] = ()
    ) -> Painter:
        """Returns a painter whose board is large enough for all these scenes."""
        listed = list(scenes)
        cells = set().union(*(scene.cells for scene in listed))
        return Painter(self.shapes, listed[0].grid, cells, layers, solid)

    def draw(self, figure: Figure, x: float, y: float, scale: float) -> None:
        """Puts the figure's scene at a point."""
        group = element(self.root, "g", transform=f"translate({x:.1f} {y:.1f}) scale({scale:.3g})")
        painter = figure.painter
        extra = [stamp for patch in figure.marked for stamp in painter.marks(patch)]
        extra += (painter.number(patch, number) for number, patch in figure.numbers)
        if figure.arrow and painter.isometric:
            extra.append(painter.isometric.arrow(figure.arrow))
        painter.paint(group, figure.scene.patches, extra)

    def grid(
        self,
        figures: Sequence[Figure],
        most: int,
        largest: float = 1.5,
        smallest: float = _SMALLEST_SCALE,
    ) -> None:
        """Adds the figures in rows, at a scale of up to `largest`.

        A row has up to `most` figures if they fit at the smallest scale, or more if they fit at the
        largest.
        """
        if not figures:
            return
        wide = max(max(f.painter.width for f in figures), _LEAST_FIGURE_WIDTH)
        room = PAGE - 2 * MARGIN + _GAP
        shrunk, whole = (int(room / (wide * size + _GAP)) for size in (smallest, largest))
        columns = max(1, min(most, shrunk), whole)
        scale = min((room / columns - _GAP) / wide, largest)
        for start in range(0, len(figures), columns):
            row = figures[start : start + columns]
            tall = max(figure.painter.height for figure in row) * scale
            for column, figure in enumerate(row):
                x = MARGIN + column * room / columns
                space = room / columns - _GAP / 2
                size = min(10, space / (LETTER * width(figure.caption) + 1))
                if figure.caption:
                    self.label(figure.caption, x + 1, self.top + 9, size)
                self.draw(figure, x, self.top + 13, scale)
                if figure.remark:
                    size = min(8, space / (0.48 * width(figure.remark) + 1))
                    self.label(figure.remark, x + 1, self.top + tall + 22, size, fill="#55555c")
            self.top += tall + 13 + _GAP * 0.6 + (11 if any(f.remark for f in row) else 0)
            self.may_break()

    def svg(self) -> str:
        """Returns the sheet as a document that is as large as its content."""
        right, bottom = str(round(self.right)), str(round(self.top + MARGIN / 2))
        self.root.attrib.update(width=right, height=bottom, viewBox=f"0 0 {right} {bottom}")
        return tostring(self.root, encoding="unicode") + "\n"

    def pages(self) -> list[str]:
        """Returns the sheet as an SVG document for each printed page."""
        end = Break(len(self.root), self.top + MARGIN / 2, "page")
        return pages(self.root, self.right, [*self._breaks, end])


def _caption(number: int, play: Play) -> str:
    return f"{number}  • symmetric" if play.symmetric else str(number)


def final_figure(painter: Painter, play: Play, caption: str) -> Figure:
    """Returns a solution as one figure. Pieces of cubes are numbered in order of building."""
    order = [step.patches[0] for step in play.steps] if painter.isometric else []
    return Figure(painter, play.final, caption, play.remark, numbers=[*enumerate(order, 1)])


def _draw_assembly(sheet: Sheet, painter: Painter, play: Play) -> None:
    """Adds an assembly, its pieces as a key to the colours, and its slides in both directions."""
    play = with_unique_names(play)
    sheet.grid([Figure(painter, play.final, "", play.remark)], 1, 1)
    pieces = [Scene(play.board.grid, step.patches) for step in play.steps]
    names = [piece.patches[0].label for piece in pieces]
    key = zip(pieces, names, strict=True)
    sheet.grid(
        [Figure(sheet.painter([p], layers=False), p, name) for p, name in key], 8, 0.5, smallest=0.2
    )
    sheet.write("To take it apart")
    apart = instructions(play.slides, names, apart=True)
    sheet.paragraph(f"{n}. {instruction}" for n, instruction in enumerate(apart, 1))
    sheet.write("To put it together")
    together = enumerate(instructions(play.slides, names, apart=False), 1)
    for stage in stages(play):
        # Frames share a painter, so that unmoved pieces stay in place. Only the frame in which
        # pieces come in has the layers too, which show how those pieces are turned.
        shared = sheet.painter((frame.scene for frame in stage), layers=False)
        for comes_in, frames in groupby(stage, lambda frame: frame.leaves):
            figures = []
            for frame, (number, (preparation, slide)) in zip(frames, together, strict=False):
                sheet.write(preparation)
                fitting = sheet.painter([frame.scene]) if comes_in else shared
                caption = f"{number}. {slide}"
                figures.append(
                    Figure(fitting, frame.scene, caption, "", frame.moved, (), frame.back)
                )
            sheet.grid(figures, 1 if comes_in else 4, 1, smallest=_SMALLEST_SCALE_OF_SLIDES)


def solutions_sheet(title: str, subtitle: str, board: Scene, plays: Sequence[Play]) -> Sheet:
    """Returns the sheet for the solutions, or for the board alone if there are none."""
    sheet = Sheet(title, subtitle)
    painter = sheet.painter([board, *(play.final for play in plays)])
    if not plays:
        sheet.grid([Figure(painter, board)], 2)
    elif any(play.slides for play in plays):
        for number, play in enumerate(plays, 1):
            sheet.write(f"Solution {_caption(number, play)}", 13)
            _draw_assembly(sheet, painter, play)
            sheet.may_break("section")
    elif not plays[0].shows_each_move:
        figures = [
            final_figure(painter, play, _caption(n, play)) for n, play in enumerate(plays, 1)
        ]
        sheet.grid(figures, min(len(figures), 5))
    else:
        for number, play in enumerate(plays, 1):
            sheet.write(f"Solution {_caption(number, play)}", 13)
            strip = [Figure(painter, board, "start")]
            for count, step in enumerate(play.steps, 1):
                scene = strip[-1].scene.then(step)
                caption = f"{count}. {step.caption}"
                strip.append(Figure(painter, scene, caption, step.remark, step.marked))
            sheet.grid(strip, 6)
            sheet.may_break("section")
    return sheet


def draw_puzzle(sheet: Sheet, setup: Setup, largest: float = 1.5) -> None:
    """Adds the board and the tray to the sheet, the board at a scale of up to `largest`."""
    for line in wrap(" ".join(setup.rules), _LETTERS_PER_LINE):
        sheet.write(line)
    if patches := setup.board.patches:
        # An empty solid board is drawn as a block, which shows its shape best.
        is_empty = all(patch.kind != "piece" for patch in patches)
        solid = {min(patch.cells) for patch in patches if is_empty and patch.kind == "cell"}
        sheet.grid([Figure(sheet.painter([setup.board], solid=solid), setup.board)], 1, largest)
    tray = []
    for caption, scene in setup.tray:
        # A piece of several layers is also drawn layer by layer, since the 3D view hides its back.
        layers = not scene.grid.is_solid or len({cell[0] for cell in scene.cells}) > 1
        tray.append(Figure(sheet.painter([scene], layers=layers), scene, caption))
    sheet.grid(tray, 8, largest * 0.55)


def puzzle_sheet(setup: Setup, subtitle: str) -> Sheet:
    """Returns the sheet for the unsolved puzzle."""
    sheet = Sheet(setup.title)
    for line in wrap(subtitle, _LETTERS_PER_LINE, max_lines=_MOST_SUBTITLE_LINES):
        sheet.write(line)
    draw_puzzle(sheet, setup)
    return sheet
