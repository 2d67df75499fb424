"""The base class of all grids, and functions on the cells of any grid.

A cell is named by its position in a picture: (row, column), or (layer, row, column). The picture
"##/#." has the cells (0, 0), (0, 1) and (1, 0). A shape is a tuple of cells.

A *motion* is a rotation or a reflection. A cell's *home* is the cell nearest the origin to which a
translation can carry it. That is the origin itself, except that a triangle which points down has
the home (0, 1). A shape is *at home* if its least cell is, which is its normal form.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product
from operator import sub
from typing import Any, NamedTuple

from everyway.support.cancelling import cancellable, check_cancelled
from everyway.support.graphs import reachable

Cell = tuple[int, ...]
Shape = tuple[Cell, ...]
#: A corner of a cell in a drawing: across in columns, and down in thirds of a row. In these units
#: the corners of hexagons are whole numbers, so neighbours share their corners exactly.
Corner = tuple[int, int]
#: A colouring of a board in dark and light: its description, the number of light cells for each
#: dark one in the pattern, and the dark cells.
Colouring = tuple[str, int, frozenset[Cell]]
#: Why a picture looks like a mistake, and the cells that its author probably meant.
Correction = tuple[str, Collection[Cell]]

#: How a piece may be turned, from the most freedom to the least.
ORIENTS = ("free", "rotate", "fixed")
# The orientations of this many shapes are cached, because the reader, the model and the rules all
# turn the same pieces. Few puzzles have more.
_CACHED_SHAPES = 100


class Motion(NamedTuple):
    """A rotation or a reflection of a grid, up to a translation."""

    apply: Callable[[Sequence[Cell]], list[Cell]]  # returns the images of cells, in the same order
    mirror: bool  # whether it is a reflection


class TextLayout(NamedTuple):
    """The scale and the strokes with which a grid's outlines are drawn in a terminal."""

    lines: int = 2  # lines of text for each row of the grid
    columns: int = 4  # characters for each column of the grid
    shift: float = 0  # 0.5 if the corners of cells lie between characters, and not on them
    level: str = "─"  # the stroke for a horizontal side
    upright: str = "│"  # the stroke for a vertical side
    word_gap: str = ""  # what separates the columns when cells are shown as words without borders


class Polyforms(NamedTuple):
    """The names of the sets of all connected shapes of one size, such as "pentominoes"."""

    suffix: str  # as in "5-ominoes"
    prefixes: str  # for the sizes from 1 up, separated by spaces
    largest: int  # the largest size whose set stays within the limit on the cells of all pieces
    letters: str  # the customary letters, as in "L=##/#. D=##"; '|' separates layers
    classics: Mapping[str, str] = {}  # further named sets, each written as `letters` is


class Grid(ABC):
    """A regular arrangement of cells, with all that depends on that arrangement.

    A subclass must define `motions`, `sides` and `outline`, and a flat one `turn_and_flip`. The
    rest has defaults. Each grid has one instance, so grids can be compared by identity.
    """

    name: str
    dimensions = 2
    #: The numbers of rows and of columns after which the grid meets itself, or 0 if it never does.
    periods = (0, 0)
    #: Whether it has any such period.
    wraps = False
    #: Whether this is the plain lattice of squares or cubes, with all its motions and no wrapping.
    #: Only such a grid has rectangular boards to try, and can be written for BurrTools.
    is_cartesian = False
    #: Whether the cells are balls, which touch at points and have no sides to draw or to cut.
    has_balls = False
    #: For a solid grid, the flat grid that each of its layers is.
    layer_grid: "Grid | None" = None
    #: The grid's named sets of pieces, if it has any.
    polyforms: Polyforms | None = None

    def __reduce__(self) -> Any:
        """Makes a pickle or a copy refer to the one instance, by its name in its module."""
        return self.name.upper()

    def __str__(self) -> str:
        return f"the {self.name} grid"

    @cached_property
    def is_solid(self) -> bool:
        """Whether the cells lie in layers."""
        return self.dimensions == 3

    @property
    def has_cubes(self) -> bool:
        """Whether the cells are cubes, so that pieces can slide along three axes."""
        return self.is_cartesian and self.is_solid

    # Neighbours

    @abstractmethod
    def sides(self, cell: Cell) -> list[Cell]:
        """Returns the positions that share an edge with the cell, or a face if it is solid."""

    def region(self, start: Cell, cells: Collection[Cell]) -> set[Cell]:
        """Returns those of the cells that can be reached from the start, from side to side."""
        return {*reachable(start, lambda cell: filter(cells.__contains__, self.sides(cell)))}

    def is_connected(self, cells: Collection[Cell]) -> bool:
        """Returns whether the cells form one region."""
        return len(self.region(min(cells), cells)) == len(cells)

    @property
    def unwrapped(self) -> "Grid":
        """The same grid without wrapping, on which a piece lies before it is put on the board."""
        return self

    def wrap(self, cell: Cell) -> Cell:
        """Returns the position in the board's picture that this position stands for."""
        return cell

    # Motions

    #: The indices in `motions` of what the web page does to turn a piece clockwise, and to flip it.
    turn_and_flip: tuple[int, int]

    @cached_property
    @abstractmethod
    def motions(self) -> list[Motion]:
        """Every motion of the whole grid, with the identity first."""

    def motions_of(self, cells: Sequence[Cell]) -> list[Motion]:
        """Returns every motion that takes these cells to cells, with the identity first."""
        return self.motions

    def scan_motions(self, board_size: int) -> list[Motion]:
        """Returns the motions that `scan_order` tries on a board with this many cells."""
        return self.motions

    def home(self, cell: Cell) -> Cell:
        """Returns the cell nearest the origin to which a translation can carry this one."""
        return (0,) * self.dimensions

    def at_home(self, cells: Sequence[Cell]) -> list[Cell]:
        """Translates the cells so that the least is at home. All translates give one result."""
        first = min(cells)
        return translate(cells, minus(self.home(first), first))

    @property
    def usual_orient(self) -> str:
        """The default of `orient`. A flat piece can be turned over, but a solid one cannot."""
        return "rotate" if self.is_solid else "free"

    def turned(self, cells: Sequence[Cell], orient: str) -> list[Shape]:
        """Returns the image of the cells under each motion that `orient` allows.

        Each image is at home, and lists its cells in the order of their originals.
        """
        return _turned(self, tuple(cells), orient)

    def orientations(self, cells: Sequence[Cell], orient: str) -> set[Shape]:
        """Returns the different shapes, each sorted, into which the cells may be turned."""
        return {tuple(sorted(shape)) for shape in self.turned(cells, orient)}

    def onto_itself(self, motion: Motion, cells: Sequence[Cell]) -> dict[Cell, Cell] | None:
        """Returns the image of each cell if the motion maps the set to itself, and else None."""
        image = motion.apply(cells)
        first, target = min(image), min(cells)
        image = translate(image, minus(target, first))
        if self.home(first) != self.home(target) or set(image) != set(cells):
            return None
        return dict(zip(cells, image, strict=True))

    def symmetries(self, cells: Sequence[Cell]) -> Iterator[tuple[Motion, dict[Cell, Cell]]]:
        """Yields each motion that maps the set of cells to itself, with the image of each cell."""
        for motion in self.motions_of(cells):
            check_cancelled()
            if moved := self.onto_itself(motion, cells):
                yield motion, moved

    # Reading and writing pictures

    #: Whether pictures leave positions out between the cells, as "#.#/.#." does for hexagons. Such
    #: a grid defines `sublattice`, and the two messages for cells that do not fit together.
    skips_positions = False
    rule_for_pictures = ""
    rule_for_lists = ""

    def sublattice(self, position: Cell) -> int:
        """Returns a number that two positions share if both can be cells of one shape."""
        return 0

    @property
    def alternates(self) -> bool:
        """Whether the cells of a row are of two kinds in turn, as triangles point up and down."""
        return not self.is_solid and self.home((0, 0)) != self.home((0, 1))

    def boxes(self, sizes: Sequence[int]) -> list[list[Cell]]:
        """Returns the shapes that a size such as 5x8 could mean. It is ambiguous if they differ."""
        return [[*product(*map(range, sizes))]]

    def correct_piece(self, cells: Collection[Cell]) -> Correction | None:
        """Returns a correction if a piece's picture shows a mistake that is common on this grid."""
        return None

    def correct_board(self, cells: Collection[Cell], heights: Sequence[int]) -> Correction | None:
        """Does the same for a board. `heights` has the number of rows drawn in each layer."""
        return self.correct_piece(cells)

    def file_keys(self) -> dict[str, str]:
        """Returns the keys and values by which a puzzle file selects this grid."""
        return {"grid": self.name}

    # Colourings, which can prove that a packing has no solution. The proof is valid for any set of
    # dark cells, so the choice affects only how often one is found.

    def chessboards(self, cells: Collection[Cell]) -> Iterator[Colouring]:
        """Yields the colouring in which neighbours differ, if the grid has one."""
        yield "like a chessboard", 1, frozenset(cell for cell in cells if sum(cell) % 2)

    def stripes(self, cells: Collection[Cell]) -> Iterator[Colouring]:
        """Yields a colouring in stripes for each axis."""
        for axis, name in enumerate(("layers", "rows", "columns")[-self.dimensions :]):
            yield f"in alternate {name}", 1, frozenset(cell for cell in cells if cell[axis] % 2)

    def diagonals(self, cells: Collection[Cell], period: int) -> Iterator[Colouring]:
        """Yields the colourings in which one of every `period` diagonals is dark."""
        for phase in range(period):
            name = f"dark where a cell's coordinates add up to {phase} modulo {period}"
            yield name, period - 1, frozenset(cell for cell in cells if sum(cell) % period == phase)

    # Drawing

    #: The distances between two columns and between two rows, where a square's side is 1.
    spacing = (1.0, 1.0)
    #: The width that a label may take inside a cell, in the same unit.
    label_width = 0.86
    text_layout = TextLayout()

    @abstractmethod
    def outline(self, cell: Cell) -> list[Corner]:
        """Returns the cell's corners as seen from above, clockwise and relative to its position.

        Two neighbours in a layer must have exactly two corners in common.
        """

    def corners(self, cell: Cell) -> list[Corner]:
        """Returns the same corners relative to the origin."""
        return [(cell[-1] + x, 3 * cell[-2] + y) for x, y in self.outline(cell)]

    def in_space(self, cell: Cell) -> tuple[float, ...]:
        """Returns where a solid cell is along the perpendicular axes of layers, rows, columns."""
        return cell


@lru_cache(_CACHED_SHAPES)
def _turned(grid: Grid, cells: Shape, orient: str) -> list[Shape]:
    motions = grid.motions[:1] if orient == "fixed" else grid.motions_of(cells)
    allowed = (motion for motion in motions if orient == "free" or not motion.mirror)
    return [tuple(grid.at_home(motion.apply(cells))) for motion in allowed]


def minus(end: Cell, start: Cell) -> Cell:
    """Returns the offset that leads from the start to the end."""
    return tuple(map(sub, end, start))


def in_layers(cell: Cell) -> Cell:
    """Returns the cell as (layer, row, column). A flat cell lies in layer 0."""
    return (0, *cell)[-3:]


def translate(cells: Iterable[Cell], offset: Cell) -> list[Cell]:
    if len(offset) == 2:
        down, right = offset
        return [(row + down, column + right) for row, column in cells]
    up, down, right = offset
    return [(layer + up, row + down, column + right) for layer, row, column in cells]


def bounds(cells: Iterable[Cell]) -> tuple[Cell, Cell]:
    """Returns the lowest coordinate on each axis, and the highest."""
    axes = list(zip(*cells, strict=True))
    return tuple(map(min, axes)), tuple(map(max, axes))


def box_size(cells: Iterable[Cell]) -> list[int]:
    """Returns how many positions the cells span on each axis."""
    return [high - low + 1 for low, high in zip(*bounds(cells), strict=True)]


def into_picture(grid: Grid, cells: Sequence[Cell]) -> list[Cell]:
    """Translates the cells as close to the origin as they go without a negative coordinate."""
    low = bounds(cells)[0]
    return translate(cells, minus(grid.home(low), low))


def scan_order(grid: Grid, cells: Collection[Cell]) -> list[Cell]:
    """Returns the cells line by line, in the direction that keeps neighbours closest together.

    A search that fills a board in this order meets its dead ends early.
    """
    listed = sorted(cells)
    number = {cell: i for i, cell in enumerate(listed)}
    sides = ((a, b) for a in cancellable(listed) for b in grid.sides(a))
    pairs = [(number[a], number[b]) for a, b in sides if a < b and b in number]
    # Two motions with one image differ by a symmetry, so they tie and only the first is kept.
    orders: dict[frozenset[Cell], list[int]] = {}
    for motion in grid.scan_motions(len(listed)):
        check_cancelled()
        image = grid.at_home(motion.apply(listed))
        if (shape := frozenset(image)) not in orders:
            orders[shape] = sorted(range(len(listed)), key=image.__getitem__)

    def distance(order: list[int]) -> int:
        check_cancelled()
        # Invert the order, and add up how far apart it puts each two neighbours.
        rank = sorted(range(len(listed)), key=order.__getitem__)
        return sum([abs(rank[a] - rank[b]) for a, b in pairs])

    return [listed[i] for i in min(orders.values(), key=distance)]
