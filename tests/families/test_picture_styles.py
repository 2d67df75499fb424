"""Tests that random puzzles, typed in many styles, are either read correctly or refused."""

from operator import sub

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import everyway

from helpers.effort import tries
from helpers.picture_styles import SEPARATORS, picture, random_style, rows_of, typed
from helpers.random_puzzles import BOARDS, marble_games, packing_data, packing_puzzle, randoms

NAMES = {"R": "red", "G": "green", "B": "blue", "Y": "yellow", "W": "white", "K": "black"}
EMOJI = {"R": "🔴", "G": "🟢", "B": "🔵", "Y": "🟡", "W": "⚪️", "K": "⚫️", "Z": "❤️‍🔥"}


def packing_file(data, style, rng):
    def drawn(cells, mark=style.cell):
        return picture(dict.fromkeys(cells, mark), style)

    def colours(cells):
        painted = {cell: colour for cell, colour in cells.items() if colour}
        blank = style._replace(gap=style.gap if style.gap in " _" else ".")
        return [f"colours = {picture(dict.fromkeys(cells) | painted, blank)}"] if painted else []

    board = {cell: "?" if cell in data.optional else style.cell for cell in data.board}
    lines = ['family = "packing"', f'grid = "{data.grid}"', f"board = {picture(board, style)}"]
    lines += colours(data.board)
    for piece in data.pieces:
        form = rng.choice(["marks", "marks", "letter", "list"])
        if piece.orient == "at" and any(min(axis) for axis in zip(*data.board, strict=True)):
            form = "marks"  # coordinates count from the first row and column that are drawn
        letter = piece.name if form == "letter" and style.gap in ". " else style.cell
        shape = [list(c) for c in piece.cells] if form == "list" else drawn(piece.cells, letter)
        lines += [f"[pieces.{piece.name}]", *colours(piece.cells)]
        if piece.orient == "at":
            lines.append(f"at = {shape}")
        else:
            count = [piece.low, "any" if piece.high is None else piece.high]
            lines += [f"shape = {shape}", f"count = {count}", f'orient = "{piece.orient}"']
    return "\n".join(lines)


def meaning(puzzle):
    """All that the pictures of a packing say, wherever its board lies."""
    spec = puzzle.spec
    first = min(spec.cells)

    def moved(cells):
        return frozenset(tuple(map(sub, cell, first)) for cell in cells)

    return (
        spec.grid.home(first),
        {(moved([c]), c in spec.optional, spec.colours.get(c)) for c in spec.cells},
        {(piece.name, frozenset(piece.poses(spec.grid))) for piece in spec.pieces},
        {(placement.piece, moved(placement.cells)) for placement in spec.given()},
    )


def read(folder, text):
    """The puzzle, or None if it is refused."""
    path = folder.getbasetemp() / "styled.toml"
    path.write_text(text, encoding="utf-8")
    try:
        puzzle = everyway.load(path)
    except everyway.InputError:
        return None
    assert not puzzle.notes
    return puzzle


@st.composite
def styled_packings(draw, grid):
    rng = draw(randoms)
    data = packing_data(rng, grid)._replace(apart=frozenset(), rim=frozenset())
    if rng.random() > 0.5:  # a piece placed in advance, which must line up with the board
        data.pieces[0] = data.pieces[0]._replace(low=1, high=1, orient="at")
    # Hexagons have their own spacing.
    style = random_style(rng, [s for s in SEPARATORS if grid != "hex" or s != " "])
    return data, style, packing_file(data, style, rng)


@pytest.mark.parametrize("grid", BOARDS)
def test_packings(grid, tmp_path_factory):
    @tries(320)
    @given(styled_packings(grid))
    def check(case):
        data, style, text = case
        if puzzle := read(tmp_path_factory, text):
            assert meaning(puzzle) == meaning(packing_puzzle(data)), text
        else:
            assert not must_be_read(style) or "rows of 1 and 0" in complaint(tmp_path_factory), text

    check()


def complaint(folder):
    with pytest.raises(everyway.InputError) as refusal:
        everyway.load(folder.getbasetemp() / "styled.toml")
    return str(refusal.value)


def must_be_read(style):
    """White space may be gaps in a picture that has no other, and a cross may be an obstacle."""
    blanks = style.separator == " " or style.indent or style.row_end == " / "
    return style.is_plain and not blanks and style.cell in "#＃1"


def marbles_file(game, rng):
    holes, marbles, _ = game
    names = rng.choice([{}, NAMES, EMOJI])
    style = random_style(rng, [s for s in SEPARATORS if s or names is not NAMES])
    style = style._replace(gap=rng.choice(". -・"))
    named = {hole: names.get(colour, colour) for hole, colour in holes.items()}
    size = max(map(len, named.values())) if names is NAMES and rng.random() < 0.7 else 1
    if style.gap == " " and style.separator == " ":
        size = max(map(len, named.values()))  # or nobody could see the gap
        assume(names is not EMOJI)
    if style.gap == " " and style.separator in (
        "",
        " ",
    ):  # "R B" is the usual way to write two holes
        assume(any((row, column + 1) in holes for row, column in holes))
    stock = {names.get(colour, colour).rstrip("\ufe0f"): n for colour, n in marbles.items()}
    lines = ['family = "neighbours"', f"board = {typed(rows_of(named)[0], style, size)}"]
    return named, style, "\n".join([*lines, "[marbles]", *(f'"{k}" = {stock[k]}' for k in stock)])


def layout(holes):
    first = min(holes)
    return {tuple(map(sub, hole, first)): name.rstrip("\ufe0f") for hole, name in holes.items()}


@tries(640)
@given(marble_games(), randoms)
def test_neighbours(tmp_path_factory, game, rng):
    holes, style, text = marbles_file(game, rng)
    if puzzle := read(tmp_path_factory, text):
        assert layout(puzzle.spec.holes) == layout(holes), text
    else:
        has_marbles = all(colour in game[1] for colour in game[0].values())
        assert not (style.is_plain and has_marbles), text
