"""Lays out puzzles and solutions for a terminal."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, repeat
from typing import NamedTuple

from everyway.grids.grid import Cell, bounds, box_size
from everyway.pictures import ball_text
from everyway.pictures.canvas import GAP, STARS, Block, Number, beside, layers, tint
from everyway.pictures.colours import colour_of
from everyway.pictures.lines import with_edges
from everyway.pictures.scene import Patch, Play, Scene, Setup, Step
from everyway.pictures.slides import instructions, stages
from everyway.support.cancelling import cancellable
from everyway.support.text import pad, printable, width


class Style(NamedTuple):
    """The width of the terminal, and whether to use its colours."""

    columns: int = 100
    colour: bool = False


# Labels, remarks and boards recur in many solutions, so this many of each are cached. More would
# cost memory in a long listing.
_CACHED_BLOCKS = 10_000
_PLAIN = ("tile", "mark")  # the kinds that are drawn as just their labels
_LABELLED = ("hole", "marble", *_PLAIN)  # the kinds that are drawn as words, without borders
# Columns of plain labels are equally wide, so that a grid looks square, unless some label is longer
# than this. Each column is then only as wide as it must be.
_LONGEST_IN_EVEN_COLUMNS = 4
PLAIN = Style()  # for a file or a pipe
_BLANK = Block([""], 0)


def words(items: Iterable[str], columns: int, gap: str = "  ") -> Block:
    """Returns the items as lines of up to this many columns, never splitting an item."""
    texts = [*items]
    whole = "".join(texts)
    # Each solution's legend comes through here, and plain text needs no escapes or measuring.
    is_plain = whole.isascii() and whole.isprintable()
    measure: Callable[[str], int] = len if is_plain else width
    lines = []
    line = ""
    for item in texts if is_plain else map(printable, texts):
        if not line:
            line = item
        elif measure(longer := line + gap + item) <= columns:
            line = longer
        else:
            lines.append(line)
            line = item
    if line:
        lines.append(line)
    size = max(map(measure, lines), default=0)
    return Block([*map(str.ljust if is_plain else pad, lines, repeat(size))], size)


def above(*blocks: Block) -> Block:
    """Returns the blocks one above the other, aligned at the left."""
    size = max([block.width for block in blocks], default=0)
    lines = []
    for block_lines, columns in blocks:
        padding = " " * (size - columns)
        lines += [line + padding for line in block_lines] if padding else block_lines
    return Block(lines, size)


def fits(row: Iterable[Block], block: Block, columns: int) -> bool:
    """Returns whether the row has room for one more block."""
    return sum(other.width + GAP for other in row) + block.width <= columns


def flow(blocks: Iterable[Block], columns: int) -> Block:
    """Returns the blocks in rows, with as many in each row as fit."""
    rows: list[list[Block]] = []
    for block in blocks:
        if not rows or not fits(rows[-1], block, columns):
            rows.append([])
        rows[-1].append(block)
    return above(*[b for row in rows for b in (beside(row), _BLANK)][:-1])  # blank lines between


def text(block: Block) -> str:
    """Returns the block's lines without their padding."""
    return "\n".join(map(str.rstrip, block.lines))


def scene_block(
    scene: Scene, style: Style, order: Sequence[Patch] = (), filled: frozenset[Cell] | None = None
) -> Block:
    """Draws the scene. Pieces in `order` are numbered from 1, and marbles in it are highlighted."""
    if scene.patches and scene.patches[-1].kind == "edge":
        return with_edges(scene, style.colour)
    if scene.patches and scene.patches[0].kind in _LABELLED:
        return _WordGrid(scene, style).block(order)
    return _pieces_block(scene, dict(zip(order, count(1))), style, filled)


def position_block(scene: Scene, latest: Sequence[Patch], style: Style) -> Block:
    """Draws the scene. On a solid board, the latest pieces are marked with stars."""
    if not scene.grid.is_solid:
        return scene_block(scene, style)
    return _pieces_block(*_starred(scene, {patch: patch.label for patch in latest}, latest), style)


def _starred(
    scene: Scene, numbers: Mapping[Patch, Number], marked: Sequence[Patch]
) -> tuple[Scene, Mapping[Patch, Number]]:
    """Returns the scene and its numbers, with stars in each cell of the marked pieces."""
    stars = {patch: patch._replace(label=STARS) for patch in marked}
    patches = tuple([stars.get(patch, patch) for patch in scene.patches])
    numbers = {stars.get(p, p): f"*{n}" if p in stars else n for p, n in numbers.items()}
    return Scene(scene.grid, patches), numbers


def _pieces_block(
    scene: Scene,
    numbers: Mapping[Patch, Number],
    style: Style,
    filled: frozenset[Cell] | None = None,
) -> Block:
    """Draws a scene of pieces. Each layer gets a heading, unless layer 0 is the only one."""
    if scene.grid.has_balls:
        drawn = ball_text.layers(scene, numbers, style.colour)
    else:
        drawn = layers(scene, numbers, style.colour, filled)
    first = min(filled or scene.cells)[0] if drawn and scene.grid.is_solid else 0
    if first or len(drawn) > 1:
        drawn = [above(words([f"layer {n}"], 0), block) for n, block in enumerate(drawn, first)]
    return drawn[0] if len(drawn) == 1 else flow(drawn, style.columns)


class _WordGrid:
    """A board whose cells are drawn as words, and on which further patches can be laid.

    It leaves room for the patches in `others`, which will be laid later.
    """

    def __init__(self, scene: Scene, style: Style, others: Sequence[Patch] = ()) -> None:
        patches = [*scene.patches, *others] or [Patch("tile", frozenset([(0, 0)]))]
        marbles = patches[0].kind not in _PLAIN
        self._colour = style.colour
        labels = {patch.label for patch in patches}
        size = max(width(printable(label)) for label in labels) + (2 if marbles else 0)
        self._gap = "" if marbles else scene.grid.text_layout.word_gap
        self._low, high = bounds([min(patch.cells) for patch in patches])
        lines, columns = box_size([self._low, high])
        self._sizes = [size] * columns
        if size > _LONGEST_IN_EVEN_COLUMNS and not (marbles or others):
            self._sizes = [0] * columns
            for patch in patches:
                column = min(patch.cells)[1] - self._low[1]
                self._sizes[column] = max(self._sizes[column], width(printable(patch.label)))
        self._rows = [[" " * size for size in self._sizes] for _ in range(lines)]
        self.width = sum(self._sizes) + len(self._gap) * (columns - 1)
        self.lay(scene.patches)

    def lay(self, patches: Iterable[Patch], latest: bool = False) -> None:
        """Puts the patches in place of what is there."""
        top, left = self._low
        for patch in patches:
            row, column = min(patch.cells)
            size = self._sizes[column - left]
            self._rows[row - top][column - left] = _label(patch, latest, size, self._colour)

    def block(self, latest: Sequence[Patch] = ()) -> Block:
        """Lays these patches, and returns the board with them marked as the latest."""
        self.lay(latest, True)
        lines = [*map(self._gap.join, self._rows)]
        self.lay(latest)
        return Block(lines, self.width)


@lru_cache(_CACHED_BLOCKS)
def _label(patch: Patch, latest: bool, size: int, colour: bool) -> str:
    """Returns the text of one cell. A marble is in round brackets, or square ones if latest."""
    label = printable(patch.label)
    if patch.kind not in _PLAIN:
        marble = f"[{label}]" if latest else f"({label})"
        label = f" {label} " if patch.kind == "hole" else marble
    return tint(pad(label, size), colour_of(patch) if colour else None)


@lru_cache(_CACHED_BLOCKS)
def _remark(text: str, columns: int) -> Block:
    """Returns the text as a block, wrapped after commas."""
    return words(re.split(r"(?<=,) ", text), columns, " ")


@lru_cache(_CACHED_BLOCKS)
def _caption(number: int, text: str) -> Block:
    return words([f"{number}. {text}"], 0)


def solution_block(play: Play, number: int | None, style: Style) -> Block:
    """Draws a solution: a heading, the final board, and a legend or a board for each move."""
    titles = [f"#{number}"] if number else []
    if play.orbit:
        titles.append(f"orbit {play.orbit}")
    titles = titles or ["solution"]
    if play.symmetric:
        titles.append("symmetric")
    heading = words(titles, style.columns)
    final = play.board if play.shows_start else play.final
    if not play.shows_each_move:
        order = [step.patches[0] for step in play.steps if step.caption]
        picture = scene_block(final, style, order, play.filled)
        legend = [f"{n} {patch.label}" for n, patch in enumerate(order, 1)]
        room = max(picture.width, 24)
        below = [words(legend, room)]
        if play.remark:
            below.append(words(play.remark.split(), room, " "))
        if play.slides:
            below += _slides(play, style)
        return above(heading, picture, *below)
    strips = []
    for number, (step, board) in enumerate(zip(play.steps, _boards(play, style), strict=True), 1):
        remark = _remark(step.remark, max(board.width, 22))
        strips.append((_caption(number, step.caption), board, remark))
    # This block has no lines. It only pads the picture of every move to the same width.
    widest = Block([], max([block.width for parts in strips for block in parts], default=0))
    strip = flow([above(*parts, widest) for parts in strips], style.columns)
    return above(heading, scene_block(final, style), _BLANK, strip)


def _slides(play: Play, style: Style) -> Iterator[Block]:
    """Yields the slides that take an assembly apart as words, and their reverse as pictures."""
    # A cell has no room for most names, so the pictures show numbers and the captions give both.
    names = [f"{step.patches[0].label} ({n})" for n, step in enumerate(play.steps, 1)]
    apart, together = (instructions(play.slides, names, apart=way) for way in (True, False))
    lines = (f"{n}. {instruction}" for n, instruction in enumerate(apart, 1))
    yield above(_BLANK, words(["To take it apart:"], 0))
    yield words(lines, style.columns, "   ")
    pictures: list[Block] = []
    for stage in stages(play):
        cells = frozenset[Cell]().union(*(frame.scene.cells for frame in stage))
        for frame in cancellable(stage):
            numbers = dict(zip(frame.scene.patches, frame.numbers, strict=True))
            picture = _pieces_block(*_starred(frame.scene, numbers, frame.moved), style, cells)
            caption = f"{len(pictures) + 1}. {next(together)}"
            pictures.append(above(_remark(caption, max(picture.width, 24)), picture))
    yield above(_BLANK, words(["To put it together (* has just moved):"], 0))
    yield flow(pictures, style.columns)


def _boards(play: Play, style: Style) -> Iterator[Block]:
    """Yields the board after each step."""
    scene = play.board
    laid = [patch for step in play.steps for patch in step.patches]
    if all(patch.kind in _LABELLED for patch in (*scene.patches[:1], *laid[:1])):
        labels = _WordGrid(scene, style, laid)
        yield from (labels.block(step.patches) for step in cancellable(play.steps))
        return
    for step in cancellable(play.steps):
        scene, block = _after(scene, step, style)
        yield block


@lru_cache(_CACHED_BLOCKS)
def _after(scene: Scene, step: Step, style: Style) -> tuple[Scene, Block]:
    """Returns the scene after the step, and its drawing."""
    after = scene.then(step)
    return after, scene_block(after, style)


def solution_text(play: Play, style: Style = PLAIN) -> str:
    """Returns the drawing of a solution as text."""
    return text(solution_block(play, None, style))


def puzzle_text(setup: Setup, style: Style = PLAIN) -> str:
    """Returns the drawing of an unsolved puzzle: its title, rules, board and pieces."""
    tray = [above(words([name], 0), scene_block(scene, style)) for name, scene in setup.tray]
    board = scene_block(setup.board, style) if setup.board.patches else words([setup.remark], 0)
    rules = words(" ".join(setup.rules).split(), style.columns, " ")
    blocks = words([setup.title], 0), rules, board, _BLANK, flow(tray, style.columns)
    return text(above(*blocks)).rstrip()
