"""Tests of the keys of a packing file for placed pieces, choices of pieces and colours."""

import pytest
from hypothesis import assume, given

import everyway
from everyway.pictures.colours import PALETTE, colour_of, named

from helpers import brute_force as brute
from helpers.backends import counts
from helpers.random_puzzles import KINDS, packing_puzzle, packings, picture, randoms
from helpers.sample_puzzles import ANY, CARD


@given(packings(KINDS), randoms)
def test_placed_pieces_count_as_those_given_with_at(case, rng):
    data, solutions = case
    assume(solutions)
    movable = {piece.name for piece in data.pieces if piece.orient != "at"}
    laid = sorted(rng.choice(sorted(solutions, key=sorted)), key=lambda move: sorted(move[1]))
    chosen = dict(move for move in laid if move[0] in movable and rng.random() < 0.6)
    assume(chosen)
    marks = dict.fromkeys(data.board, ".") | {c: n for n, cells in chosen.items() for c in cells}
    result = everyway.count(packing_puzzle(data, placed=picture(marks)))
    assert result.all == sum(solution.issuperset(chosen.items()) for solution in solutions)
    pieces = [
        brute.Piece(f"{name}'", dict.fromkeys(cells), orient="at") for name, cells in chosen.items()
    ]
    for piece in data.pieces:
        if piece.name in chosen:
            piece = piece._replace(low=max(piece.low - 1, 0), high=piece.high and piece.high - 1)
        pieces += [piece] * (piece.high != 0)
    if not (data.apart or data.rim):
        assert counts(result) == counts(
            everyway.count(packing_puzzle(data._replace(pieces=pieces)))
        )


@pytest.mark.parametrize(
    "placed",
    [
        CARD.lower(),
        CARD.replace(".", "#"),
        "\n".join(" ".join(row) for row in CARD.split("/")),
        "\n" + "".join(f"    {row}\r\n" for row in CARD.split("/")) + "    ",
        "\n".join(",".join(row).replace(".", "") for row in CARD.split("/")),
        "\n".join(f"| {' | '.join(row)} |" for row in CARD.split("/")),
    ],
)
def test_a_card_as_people_type_it(placed):
    puzzle = everyway.load("kanoodle", {"placed": placed})
    assert (everyway.count(puzzle).all, puzzle.notes) == (36, [])


def test_a_card_in_words_and_with_copies():
    pieces = {"red": "##./.##", "blue": {"shape": "#", "count": "any"}}
    puzzle = everyway.packing("2x3", pieces, placed="red  red  blue/.    red  red")
    assert [len(move.cells) for move in puzzle.given()] == [4, 1]
    for board, placed, keys, cells in [
        (".###/####", "    .   red red\n.   .   .   .", {}, "0,2 0,3"),
        ("##.###", "--  --      --  red red", {}, "0,4 0,5"),
        ("#.#.#/.#.#.", ". . .\n red red", {"grid": "hex"}, "1,1 1,3"),
    ]:
        (laid,) = everyway.packing(
            board, {"red": "#.#" if keys else "##"}, placed=placed, **keys
        ).given()
        assert str(laid) == f"red {cells}"
    with pytest.raises(everyway.InputError, match="placed: row 1 has 2 words for 4 cells"):
        everyway.packing("2x4", {"red": "##"}, placed="     red  red\n.    .    .    .")
    assert list(everyway.piece_sets(everyway.packing("2x3", {"D": ANY}, placed="DD./..."))) == [
        ("D",) * 3
    ]
    for placed, ways in (("DDDD/..../....", 5), ("DD../dd../....", 3), ("D..D/D..D/....", 2)):
        assert everyway.count(everyway.packing("3x4", {"D": ANY}, placed=placed)).all == ways


@pytest.mark.parametrize("only", ["LPTWY", "l p t w y", "Y, W, T, P, L", list("LPTWY")])
def test_only_some_of_a_set(only):
    puzzle = everyway.packing("5x5", {"five": {"set": "pentominoes", "only": only}})
    assert counts(everyway.count(puzzle)) == (8, 2, 1)


def test_a_piece_has_the_colour_of_its_name_or_its_key():
    pieces = {"red": "#", "dark green 2": "##", "Y": "###", "赤": "####"}
    pieces |= {
        "A": {"shape": "##/#.", "color": "Teal"},
        "blue": {"shape": "2x2", "colour": "#AB12cd"},
    }
    puzzle = everyway.packing("4x5", pieces)
    expected = [
        named("red"),
        named("dark green"),
        PALETTE[2],
        named("red"),
        named("teal"),
        "#ab12cd",
    ]
    assert [colour_of(scene.patches[0]) for _, scene in puzzle.scenes.setup("").tray] == expected
    assert not puzzle.notes and f'fill="{named("red")}"' in puzzle._repr_svg_()


def test_colour_is_a_picture_if_it_can_be_nothing_else():
    puzzle = everyway.packing("2x3", {"A": {"shape": "###", "colour": "dre"}}, colours="dre/edr")
    assert len(puzzle.shown()) == 1


def test_one_character_is_a_picture_on_a_board_with_colours():
    pieces = {"A": {"shape": "#", "colour": "白"}, "B": {"shape": "#", "colour": "青"}}
    assert everyway.count(everyway.packing("1x2", pieces, colours="赤青")).all == 0


def test_the_new_keys_survive_export(write):
    pieces = {"D": {**ANY, "colour": "gold"}}
    keys = {"wrap": "both", "maximise": "cells", "labels": "a b c/d e f", "dice": ["a b", "c f"]}
    puzzle = everyway.packing("###./###.", pieces, **keys)
    assert everyway.load(write(everyway.export(puzzle, "toml"))).spec == puzzle.spec


LABELS = 'labels = "a b c d/e f g h"'


@pytest.mark.parametrize(
    "keys, pieces, words",
    [
        ('placed = "..Q./...."', "", ["placed: row 1, column 3", "unknown piece 'Q'"]),
        ('placed = "LLLL/...."', "", ["placed: 'L', from row 1, column 1", "not the shape of L"]),
        ('placed = ".LL./.L.."', "", ["placed: 'L', from row 1, column 2", "has 3 cells"]),
        ('placed = "..LLL/..L.."', "", ["placed: row 1, column 5", "no cell there"]),
        ('placed = "LLLl/Llll"', "", ["placed: L is placed 2 times"]),
        ('placed = "DD../DD.."', "", ["placed: ", "where one D ends", "row 1, column 1"]),
        ('placed = "DDD./.D.."', "", ["placed: 'D'", "not made of the shape"]),
        ("", 'placed = "LLL./L..."', ["pieces.placed", "above [pieces]"]),
        ("", 'placed = "PP../PPP."', ["pieces.placed", "above [pieces]"]),
        ('placed = "DD../...."', 'M = { at = "#" }', ["placed: 'D'", "overlaps M"]),
        ("", 'M = { shape = "#", colour = "mint" }', ["pieces.M: unknown colour 'mint'"]),
        ('only = "LT"', "", ["only: it stands beside a set"]),
        ("", 'F = { set = "pentominoes", only = "FQ" }', ["pieces.F: only: unknown piece 'Q'"]),
        ("", 'F = { set = "pentominoes", only = "FF" }', ["pieces.F: only: F is named twice"]),
        ("", 'F = { set = "pentominoes", only = [] }', ["pieces.F: only: it names no piece"]),
        ("", 'F = { shape = "#", only = "F" }', ["pieces.F", "beside 'set'"]),
        (f'{LABELS}\ndice = ["a b", "c a"]', "", ["dice: die 2: the label 'a' is on die 1 too"]),
        (f'{LABELS}\ndice = ["a z"]', "", ["dice: die 1: unknown label 'z'"]),
        (f'{LABELS}\ndice = ["a", ""]', "", ["dice: die 2: it has no label"]),
        ('dice = ["a b"]', "", ["dice: the board has no labels"]),
        ('grid = "hex"\nwrap = "rows"', "", ["wrap: only the square grid", "the hex grid"]),
        ('wrap = "round"', "", ["unknown wrap 'round'"]),
        ("maximise = true", "", ["unknown maximise True"]),
    ],
)
def test_bad_input(keys, pieces, words, run, write):
    known = 'L = "###/#.."\nD = { shape = "##", count = "any" }'
    path = write(f'family = "packing"\nboard = "2x4"\n{keys}\n[pieces]\n{known}\n{pieces}')
    run("count", path).refused("puzzle.toml", *words)


@pytest.mark.parametrize(
    "keys, name",
    [
        ({"grid": "sphere"}, "the sphere grid"),
        ({"wrap": "both"}, "'wrap'"),
        ({"maximise": "pieces", "grid": "cube"}, "'maximise'"),
    ],
)
def test_each_command_works_or_refuses_by_name(keys, name, run, write):
    path = write(everyway.export(everyway.packing("2x3", {"D": ANY}, **keys), "toml"))
    working = (
        "count; enumerate -o a.svg; show -o a.html; sample; hint --finish; tree -o a.svg; sets"
    )
    working += (
        "; placements; clues -n 2 -o a.html; export; export -o a.dlx; certify -o proof; compare"
    )
    for command, *words in map(str.split, working.split(";")):
        assert run(command, path, *words).code == 0, command
    assert run("check", "proof").code == 0
    for command, *words in map(
        str.split, ["smallest", "count --take-apart", "export -o a.xmpuzzle"]
    ):
        run(command, path, *words).refused(name)
