"""Tests that the text which the editor writes means what was drawn, and keeps all else."""

import tomllib

import pytest
from hypothesis import assume, given

import everyway
from everyway.editor import versions
from everyway.editor.drawing import DrawnPiece, from_page, to_page
from everyway.editor.reading import normal_form
from everyway.editor.storage import Storage
from everyway.editor.writing import extent

from helpers import brute_force as brute
from helpers.effort import tries
from helpers.paths import ROOT
from helpers.random_puzzles import KINDS, marble_games, packings, randoms, some_packings


def puzzle_of(version):
    assert not version.fault
    return everyway.from_table(everyway.read_table(version.text))


def new(family, grid="square"):
    return versions.started(versions.from_text(""), family, grid)


def redrawn(version, **changes):
    """The drawing goes by way of JSON, as it does from the page."""
    return versions.redrawn(version, from_page(to_page(version.drawing._replace(**changes))))


def with_piece(version, index, **changes):
    pieces = [*version.drawing.pieces]
    pieces[index] = pieces[index]._replace(**changes)
    return redrawn(version, pieces=tuple(pieces))


def with_pictures(version, **pictures):
    return redrawn(version, pictures={**version.drawing.pictures, **pictures})


def coloured(cells):
    return {cell: colour for cell, colour in cells.items() if colour}


@tries(50)
@given(packings(KINDS), randoms)
def test_a_drawn_packing_has_the_solutions_of_brute_force(case, rng):
    data = case[0]._replace(apart=frozenset(), rim=frozenset())
    solutions = some_packings(data, 1201)
    assume(len(solutions) <= 1200)
    wraps = any(data.periods)

    margin = 0 if wraps else 2 * rng.randint(0, 2)

    def moved(cells):
        return {tuple(n + margin for n in cell): mark for cell, mark in cells.items()}

    board = moved({cell: "?" if cell in data.optional else "#" for cell in data.board})
    size = tuple(map(max, extent(board), data.periods)) if wraps else extent(board)
    pieces = tuple(
        DrawnPiece(
            piece.name,
            extent(moved(piece.cells)),
            moved(dict.fromkeys(piece.cells, "#")),
            moved(coloured(piece.cells)),
            piece.low,
            piece.high,
            "" if piece.orient == "at" else piece.orient,
            is_fixed=piece.orient == "at",
        )
        for piece in data.pieces
    )
    first = new("packing", data.grid)
    wrap = "both" if all(data.periods) else "rows" if data.periods[0] else "columns" * wraps
    settings = {**first.drawing.settings, "wrap": wrap, "maximise": data.maximise}
    pictures = {**first.drawing.pictures, "board": board, "colours": moved(coloured(data.board))}
    version = redrawn(first, size=size, pieces=pieces, pictures=pictures, settings=settings)
    assume("so these fall apart" not in version.fault)  # loose triangles with optional cells
    assert everyway.count(puzzle_of(version)).all == len(set(solutions))
    reopened = versions.from_text(version.text)
    assert normal_form(reopened.values) == normal_form(version.values)


@given(marble_games())
def test_a_drawn_neighbours_board_has_the_solutions_of_brute_force(game):
    holes, marbles, adjacency = game
    listed = tuple(({**dict.fromkeys(holes.values(), 0), **marbles}).items())
    changes = {"size": extent(holes), "marbles": listed, "settings": {"adjacency": adjacency}}
    version = redrawn(new("neighbours"), pictures={"board": holes}, **changes)
    assert puzzle_of(version).spec.holes == holes
    assert everyway.count(puzzle_of(version)).all == len(brute.neighbours(*game))
    assert versions.from_text(version.text).drawing.pictures == {"board": holes}


@pytest.mark.parametrize("path", sorted(ROOT.glob("models/*.toml")), ids=lambda path: path.stem)
def test_a_built_in_puzzle_opens_and_only_the_line_that_was_edited_changes(path):
    first = versions.from_text(path.read_text("utf-8"))
    table = tomllib.loads(first.text)
    others = {key: table[key] for key in first.drawing.others}
    assert normal_form(first.values | others) == normal_form(table)
    assert redrawn(first) == first
    retitled = redrawn(first, settings={**first.drawing.settings, "title": "New"})
    lines = zip(first.text.splitlines(), retitled.text.splitlines(), strict=True)
    assert [after for before, after in lines if before != after] == ['title = "New"']


HEAD = '# A strip\nfamily = "packing"  # the kind\nboard = "2x4"  # rows by columns\n'
TAIL = "\n# Checked twice\n[expect]\nall = 5  # by brute force\n"
LAYOUTS = {
    "lines": '[pieces]\n# the first\nD = { shape = "##", count = 4 }  # a domino\n',
    "tables": '[pieces.D]  # a domino\nshape = "##"\n# the first\ncount = 4\n',
    "dotted in a table": '[pieces]\n# the first\nD.shape = "##"  # a domino\nD.count = 4\n',
    "out of order": '[pieces.D]  # a domino\nshape = "##"\ncount = 4\n[conditions]\n# the first\n'
    '[pieces.M]\nshape = "#"\ncount = 0\n',
    "dotted": '# the first\npieces.D.shape = "##"  # a domino\npieces.D.count = 4\n',
    "inline": '# the first\npieces = { D = { shape = "##", count = 4 } }  # a domino\n',
    "spelling": '[Piece]\n# the first\nD = { Shape = "XX", COUNT = "4" }  # a domino\n',
    "curled": "[pieces]\n# the first\nD = { shape = “##”, count = 4 }  # a domino\n",
    "set": '[pieces]\n# the first\ntwo = { set = "dominoes", count = 4 }  # a domino\n',
    "list": "[pieces.D]\nshape = [\n  [0, 1],  # the first\n  [0, 2],  # a domino\n]\ncount = 4\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_comments_and_other_keys_survive_every_kind_of_edit(layout):
    text = HEAD + LAYOUTS[layout] + TAIL
    version = versions.from_text(text)
    square = DrawnPiece("O", (2, 2), dict.fromkeys([(0, 0), (0, 1), (1, 0), (1, 1)], "#"), {})
    board = version.drawing.pictures["board"]
    edits = [
        (5, lambda v: with_piece(v, 0, low=0, high=None)),
        (5, lambda v: with_piece(v, 0, name="a <b>")),
        (2 + 1 + 2, lambda v: redrawn(v, pieces=(*v.drawing.pieces, square))),
        (2, lambda v: with_pictures(v, board=dict([*board.items()][:3] + [*board.items()][4:7]))),
        (0, lambda v: with_piece(v, 0, cells={(0, 0): "#", (1, 1): "#"}, colours={(0, 0): "r"})),
        (0, lambda v: redrawn(v, pieces=(square,))),
    ]
    for expected, edit in edits:
        version = edit(version)
        assert everyway.count(puzzle_of(version)).all == expected
        comments = ["A strip", "the kind", "rows by columns", "the first", "a domino", "by brute"]
        assert all(f"# {comment}" in version.text for comment in comments), version.text
        assert tomllib.loads(version.text)["expect"] == {"all": 5}
    assert "expect" not in redrawn(version, others=()).text
    for family in ("packing", "sliding", "neighbours"):
        text = versions.started(versions.from_text(HEAD + LAYOUTS[layout]), family, "hex").text
        assert tomllib.loads(text)["family"] == family and "# a domino" in text


def test_a_new_name_and_a_new_key_leave_each_comment_where_it_was():
    text = (
        'family = "packing"\nboard = "2x3"\n\n# about L\n[pieces.L]  # bent\nshape = "##/#."\n\n'
        '# about I\n[pieces.I]\nshape = "###"\n\n[conditions]\nrim = ["L"]  # "L" only\n'
    )
    version = with_piece(versions.from_text(text), 0, name="V")
    version = redrawn(version, settings={"title": "L"})
    expected = text.replace("pieces.L", "pieces.V").replace('["L"]', '["V"]')
    assert version.text == expected.replace("board", 'title = "L"\nboard')


@pytest.mark.parametrize("placed", ["AAaaA/....A", "BB.../...aa", "aaAA./....."])
def test_placed_pieces_open_with_the_marks_that_were_typed(placed):
    pieces = '[pieces]\nA = { shape = "##", count = 4 }\nB = "##"\n'
    version = versions.from_text(
        f'family = "packing"\nboard = "2x5"\nplaced = "{placed}"\n{pieces}'
    )
    assert version.values["placed"] == placed.replace("/", "\n") + "\n"


def test_a_set_stays_until_one_of_its_pieces_changes():
    first = versions.from_text('family = "packing"\nboard = "3x20"\npieces = "pentominoes"\n')
    turned = redrawn(
        first,
        size=(20, 3),
        pictures={
            **first.drawing.pictures,
            "board": {(x, y): "#" for y, x in first.drawing.pictures["board"]},
        },
    )
    assert turned.text == first.text.replace("3x20", "20x3")
    painted = with_piece(turned, 0, colour="red")
    assert "pentominoes" not in painted.text and everyway.count(puzzle_of(painted)).distinct == 2


def test_pieces_are_written_anew_if_their_style_depended_on_the_board():
    first = versions.from_text('family = "packing"\nboard = "# # #/# # #"\n[pieces]\nI = "# # #"\n')
    cells = {cell: "#" for cell in first.drawing.pictures["board"] if cell[0] == 0}
    version = with_pictures(first, board=cells | {(1, 0): "?"})
    assert everyway.count(puzzle_of(version)).all == 1 and 'I = "###"' in version.text


def test_placed_pieces_and_labels_keep_their_cells_when_the_board_changes():
    text = (ROOT / "models/tetromino.toml").read_text("utf-8")
    version = versions.from_text(
        text.replace('"5x8"', '"5x8"\nplaced = "IIIIiiii/......../......../......../........"')
    )
    assert (
        everyway.count(puzzle_of(version)).all
        == everyway.hint("tetromino", ["I=####", "I=....####"]).ways
    )
    assert {*version.drawing.pictures["placed"].values()} == {"I", "i"}
    calendar = versions.from_text((ROOT / "models/calendar.toml").read_text("utf-8"))
    board = calendar.drawing.pictures["board"]
    without_may = with_pictures(calendar, board={c: m for c, m in board.items() if c != (0, 4)})
    labels = puzzle_of(without_may).spec.labels
    assert (labels[0, 3], labels[0, 5], labels[6, 2]) == ("Apr", "Jun", "31") and len(labels) == 42


def test_a_board_that_looks_like_a_typing_mistake_is_listed():
    first = with_piece(new("packing"), 0, cells={(0, 0): "#"}, low=2, high=2)
    version = with_pictures(first, board={(0, 1): "#", (3, 4): "#", (2, 0): "#"})
    assert puzzle_of(version).spec.cells == {(0, 1), (3, 4), (2, 0)}


def test_a_line_from_a_rush_hour_database_becomes_pictures_when_it_is_drawn_on():
    line = "oooooo" * 2 + "AAoooB" + "oooooB" + "oooooo" * 2
    first = versions.from_text(f'family = "sliding"\nrush_hour = "{line}"  # easy\n')
    start = {cell: mark for cell, mark in first.drawing.pictures["start"].items() if mark == "A"}
    version = with_pictures(first, start=start)
    assert everyway.count(puzzle_of(version)).optimum == 1 and "# easy" in version.text


@pytest.mark.long
@pytest.mark.parametrize("name", ["CubeInCage", "BallRoom", "eyckmans.ankes-cube"])
def test_a_burrtools_file_keeps_its_count(name, outside):
    path = outside(f"burrtools/{name}.xmpuzzle")
    first = versions.from_text(Storage(str(path), None, {}).first_text)
    retitled = redrawn(first, settings={**first.drawing.settings, "title": "New"})
    assert everyway.count(puzzle_of(retitled)).all == everyway.count(path).all
