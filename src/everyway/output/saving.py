"""Saves pictures of puzzles and solutions as SVG, PNG or HTML files."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from everyway.families.custom.puzzle import Custom
from everyway.families.puzzle import Puzzle, Solution
from everyway.games.game import Game
from everyway.modelling.model import Model
from everyway.output.page import Gallery, printable_page, puzzle_page
from everyway.pictures.sheet import puzzle_sheet, solutions_sheet
from everyway.search.result import Result
from everyway.search.search import Search
from everyway.support.drafts import whole_file
from everyway.support.errors import InputError, unknown
from everyway.support.extras import require_extra
from everyway.support.files import FilePath

#: The formats, each with the most boards to draw by default. More would make a file slow to open.
FORMATS = {"svg": 1000, "png": 200, "html": 100_000}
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
    """Raises InputError if the format needs a package that fails. Call it before a search."""
    if format == "png":
        require_extra("png", "PNG", "font_roboto", "resvg_py")


def encode(svg: str, format: str) -> bytes:
    """An SVG sheet as the content of a file in this format."""
    if format == "svg":
        return svg.encode()
    if format == "html":
        return printable_page([svg]).encode()
    from everyway.output import png

    return png.from_svg(svg)


def puzzle_file(puzzle: Puzzle, format: str) -> bytes:
    """The unsolved puzzle as the content of a file."""
    sheet = puzzle_sheet(puzzle.scenes.setup(puzzle.heading), puzzle.source)
    return puzzle_page(puzzle, [sheet]).encode() if format == "html" else encode(sheet, format)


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


def save(what: Puzzle | Model | Game | Solution | Iterable[Solution], path: FilePath) -> None:
    """Draws a puzzle, a solution or several, in the format that the path's suffix names."""
    format = Path(path).suffix.lower().lstrip(".")
    if format not in FORMATS:
        raise unknown("picture format", format, FORMATS)
    require(format)
    what = Custom(what) if isinstance(what, Model | Game) else what
    with whole_file(path) as file:
        if isinstance(what, Puzzle):
            file.write(puzzle_file(what, format))
        elif isinstance(what, Search):
            pictures = PictureFile(what.puzzle, format, islice(what, cap(what.puzzle, format)))
            total = pictures.count + sum(1 for _ in what)
            file.write(pictures.render(what.result, total))
        else:
            drawn = [what] if isinstance(what, Solution) else list(what)
            if not drawn:
                raise InputError(f"{path}: there is no solution to draw")
            file.write(PictureFile(drawn[0].puzzle, format, drawn).render(None, len(drawn)))
