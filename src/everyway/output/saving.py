"""Saves pictures of puzzles and solutions as SVG, PNG, PDF or HTML files."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from everyway.families.custom.puzzle import Custom
from everyway.families.puzzle import Puzzle, Solution
from everyway.games.game import Game
from everyway.modelling.model import Model
from everyway.output.page import Gallery, printable_page, puzzle_page
from everyway.pictures.sheet import Sheet, puzzle_sheet, solutions_sheet
from everyway.search.result import Result
from everyway.search.search import Search
from everyway.support.drafts import whole_file
from everyway.support.errors import InputError, unknown
from everyway.support.extras import require_extra
from everyway.support.files import FilePath

Drawable = Puzzle | Model | Game | Solution | Iterable[Solution]

#: The formats, each with the most boards to draw by default. More would make a file slow to open.
FORMATS = {"svg": 1000, "png": 200, "pdf": 1000, "html": 100_000}
# A solution that is drawn move by move takes about this many boards.
_BOARDS_PER_SOLUTION = 20
# A play of a game is usually longer, and takes about this many.
_BOARDS_PER_PLAY = 50


def cap(puzzle: Puzzle, format: str) -> int:
    """How many solutions are drawn, unless the user sets a limit."""
    scenes = puzzle.scenes
    if scenes.shows_start:  # It is a game. Even the web page stores each move of each image.
        return FORMATS[format] // _BOARDS_PER_PLAY
    draws_each_move = (scenes.shows_each_move or scenes.shows_slides) and format != "html"
    return FORMATS[format] // (_BOARDS_PER_SOLUTION if draws_each_move else 1)


def require(format: str) -> None:
    """Raises InputError if the format is unknown or its package fails. Call it before a search."""
    if format not in FORMATS:
        raise unknown("picture format", format, FORMATS)
    if format == "png":
        require_extra("png", "PNG", "font_roboto", "resvg_py")
    elif format == "pdf":
        require_extra("pdf", "PDF", "font_roboto", "typst")


def encode(sheet: Sheet, format: str) -> bytes:
    """A sheet as the content of a file in this format."""
    if format == "svg":
        return sheet.svg().encode()
    if format == "html":
        return printable_page([sheet]).encode()
    from everyway.output.rendering import render

    return render(sheet, format)


def puzzle_file(puzzle: Puzzle, format: str) -> bytes:
    """The unsolved puzzle as the content of a file."""
    sheet = puzzle_sheet(puzzle.scenes.setup(puzzle.heading), puzzle.source)
    return puzzle_page(puzzle, sheet).encode() if format == "html" else encode(sheet, format)


class PictureFile:
    """A collection of solutions that is drawn as one picture file when it is complete."""

    def __init__(self, puzzle: Puzzle, format: str, solutions: Iterable[Solution] = ()) -> None:
        self._puzzle = puzzle
        self._format = format
        self.count = 0
        self._solutions: list[Solution] = []
        self._gallery = Gallery(puzzle) if format == "html" else None
        for solution in solutions:
            self.add(solution)

    def add(self, solution: Solution) -> None:
        if self._gallery:
            self._gallery.add(solution)
        else:
            self._solutions.append(solution)
        self.count += 1

    def render(self, result: Result | None, total: int) -> bytes:
        """The file's content. `total` solutions were found, whether drawn or not."""
        caption = result.caption() if result else ""
        sentences = [caption] if caption else []
        if self.count < total:
            sentences.append(f"Only the first {self.count} are drawn")
        subtitle = ". ".join(sentences)
        if self._gallery:
            counted = result.all if result and result.complete else None
            return self._gallery.html(subtitle, total=counted).encode()
        board = self._puzzle.scenes.board
        plays = [solution.play() for solution in self._solutions]
        return encode(solutions_sheet(self._puzzle.heading, subtitle, board, plays), self._format)


def save(what: Drawable, path: FilePath) -> None:
    """Draws a puzzle, a solution or several, in the format that the path's suffix names."""
    format = Path(path).suffix.lower().lstrip(".")
    require(format)
    with whole_file(path) as file:
        file.write(_drawn(what, format, f"{path}: there is no solution to draw"))


def draw(what: Drawable, format: str = "svg") -> bytes:
    """Returns the content of the file that `save` would write in this format."""
    require(format)
    return _drawn(what, format, "there is no solution to draw")


def _drawn(what: Drawable, format: str, complaint_if_empty: str) -> bytes:
    what = Custom(what) if isinstance(what, Model | Game) else what
    if isinstance(what, Puzzle):
        return puzzle_file(what, format)
    if isinstance(what, Search):
        pictures = PictureFile(what.puzzle, format, islice(what, cap(what.puzzle, format)))
        total = pictures.count + sum(1 for _ in what)
        return pictures.render(what.result, total)
    drawn = [what] if isinstance(what, Solution) else list(what)
    if not drawn:
        raise InputError(complaint_if_empty)
    return PictureFile(drawn[0].puzzle, format, drawn).render(None, len(drawn))
