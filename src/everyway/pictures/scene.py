"""The data from which all pictures are drawn: labelled patches of cells on a grid."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from everyway.grids.grid import Cell, Grid
from everyway.grids.slides import Slide

# A "cell" is an uncovered cell of a board, and a "spare" is one that may stay so. A "tile" is one
# labelled cell of a user's picture, and an "edge" is a line between two tiles, covering neither.
# A "mark" is a tile that has only its label, with no background. The label "." is then a dot.
Kind = Literal["cell", "spare", "piece", "hole", "marble", "tile", "mark", "edge"]


class Patch(NamedTuple):
    """Cells that are drawn as one thing."""

    kind: Kind
    cells: frozenset[Cell]
    label: str = ""
    colour: int | str | None = None  # #rrggbb, or a number that is the same in every picture
    # The names of the colours of single cells, in a puzzle where they limit where a piece may lie.
    paint: tuple[tuple[Cell, str], ...] = ()


class Step(NamedTuple):
    """One move, as the patches that it lays over the picture so far."""

    caption: str
    patches: tuple[Patch, ...]
    remark: str = ""

    @property
    def marked(self) -> list[Patch]:
        """The patches to highlight, which are all but the cells that it leaves empty."""
        return [patch for patch in self.patches if patch.kind != "cell"]


class Scene(NamedTuple):
    """A board with what lies on it. Later patches cover earlier ones."""

    grid: Grid
    patches: tuple[Patch, ...]

    def then(self, *steps: Step) -> "Scene":
        """Returns the scene after the steps, without the patches that they hide."""
        covered: set[Cell] = set()
        visible = []
        for patch in reversed([*self.patches, *[p for step in steps for p in step.patches]]):
            if patch.kind == "edge":
                visible.append(patch)
            elif not patch.cells <= covered:
                covered |= patch.cells
                visible.append(patch)
        return Scene(self.grid, tuple(reversed(visible)))

    @property
    def cells(self) -> set[Cell]:
        return {cell for patch in self.patches for cell in patch.cells}


class Setup(NamedTuple):
    """A puzzle before the first move."""

    title: str
    board: Scene
    tray: list[tuple[str, Scene]]  # what there is to place, with captions
    remark: str = ""  # shown as text in place of an empty board
    rules: Sequence[str] = ()  # sentences for what the pictures do not show


class Play(NamedTuple):
    """A solution, as the steps that lead to it from the board."""

    board: Scene
    steps: list[Step]
    orbit: int  # how many solutions it stands for, or 0 if the puzzle has no symmetries
    symmetric: bool
    shows_each_move: bool  # it is drawn as a strip of boards, and not as one
    filled: frozenset[Cell] | None = None  # the board's cells, if pieces are known to tile them all
    shows_start: bool = False  # the first board stands above the strip, in place of the last
    remark: str = ""
    slides: Sequence[Slide] = ()  # the slides that take its pieces apart

    @property
    def final(self) -> Scene:
        """The board after the last step."""
        if self.filled:
            return Scene(self.board.grid, tuple([step.patches[0] for step in self.steps]))
        return self.board.then(*self.steps)
