"""Tests that text with one sensible reading is read, and that ambiguous text is refused."""

import re
import tomllib

import pytest

import everyway

ANY = {"D": {"shape": "##", "count": "any"}}


def packing(board="4x4", pieces=ANY, **keys):
    return everyway.packing(board, pieces, **keys)


def shape(value, **keys):
    return packing("4x4", {"A": {"shape": value}}, **keys)


def at(value, **keys):
    return packing("4x4", {"A": {"at": value}}, **keys)


def placed(value):
    return packing(placed=value)


def marbles(value):
    return everyway.neighbours(value, {"red": 1, "blue": 1})


def on(grid, make=packing):
    keys = {"pieces": {"M": "#"}} if make is packing else {}
    return lambda value: make(value, grid=grid, **keys)


@pytest.mark.parametrize(
    "make, typed, clean",
    [
        (packing, "####/ ###./ ####", "####/###./####"),
        (packing, "#### / ## / ####", "####/##../####"),
        (packing, "# # #\n# # #", "###/###"),
        (packing, "# # #\n#   #", "###/#.#"),
        (packing, "XXXX/XXXX/XXX.", "####/####/###."),
        (packing, "○○×/○○○", "##./###"),
        (packing, "##\n  \n##", "##/../##"),
        (packing, "\n    ###\n     #\n    ", "###/.#."),
        (packing, "#….#", "#....#"),
        (shape, "###/ # ", "###/.#."),
        (shape, "###/  #", "###/..#"),
        (shape, [[0, 1], [0, 2]], ".##"),
        (at, [[1, 1]], "./.#"),
        (at, "\n    ..##\n    ", "..##"),
        (at, " ##", ".##"),
        (on("hex"), "# #\n # #", "#.#/.#.#"),
        (on("hex"), "2x2", "#.#/.#.#"),
        (on("triangle"), "\n\n..#\n.###\n\n", "..#./.###"),
        (on("cube"), ["\n  ##\n  ", "\n      #.\n      "], ["##", "#"]),
        (marbles, "RB / BR", "red blue/blue red"),
        (marbles, "red   blue\ngreen red", "red blue/green red"),
    ],
)
def test_one_reading(make, typed, clean):
    assert make(typed).spec == make(clean).spec


@pytest.mark.parametrize(
    "make, typed, readings",
    [
        (packing, "###/ ##", ["###/##.", "###/.##"]),
        (packing, "##\n\n##", ["##/##", "##/../##"]),
        (packing, "##.\n ##", ["##/##", "##./.##"]),
        (packing, "#0./###", ["#../###", "##./###"]),
        (packing, "■□□/□□□", ["#", ".##/###"]),
        (packing, "XX??/????", ["##??/????", "..??/????"]),
        (packing, "##○/###", ["##./###", "###/###"]),
        (packing, "⬛⬛⬛\n  ⬛", ["###/.#.", "###/..#"]),
        (packing, "|#|#|\n|-|-|\n|#|#|", ["##/##", "##/../##"]),
        (packing, "##../..../..../....", ["..##/####/####/####", [[0, 0], [0, 1]]]),
        (shape, "# #", ["##", "#.#"]),
        (shape, "## / ##", ["##/##", "##./.##"]),
        (at, "\n  ##\n", ["##", ".##", "..##"]),
        (at, "/##", ["##", "../##"]),
        (placed, "DD../..../....", ["DD../..../..../....", "..../DD../..../...."]),
        (packing, "#.#/.../#.#", [".#./###/.#.", [[0, 0], [0, 2], [2, 0], [2, 2]]]),
        (packing, ".../.#./...", ["###/#.#/###", "#"]),
        (on("triangle"), ".#./###", ["..#./.###", [[0, 1], [1, 0], [1, 1], [1, 2]]]),
        (on("triangle"), "\t#\t#\t#\n\t#\t#\t#\n", ["###/###", ".###/.###"]),
        (on("hex"), "3x1", ["#../.#./..#", "#./.#/#."]),
        (on("cube"), "##\n\n#.", [["##", "#."], "##/../#."]),
        (on("cube", shape), [[1, 1, 1]], [["../..", "../.#"], "###"]),
        (marbles, "red\t\tblue\nblue\t\tred", ["red blue/blue red", "red . blue/blue . red"]),
        (
            marbles,
            "red blue red\nred      red",
            ["red blue red/red red .", "red blue red/red . red"],
        ),
    ],
)
def test_two_readings(make, typed, readings):
    with pytest.raises(everyway.InputError) as refusal:
        make(typed)
    texts = str(refusal.value).partition("; write ")[2].replace("the cells as drawn, ", "")
    advised = [tomllib.loads(f"value = {text}")["value"] for text in texts.split(" or ")]
    assert advised == readings
    assert all(make(text) for text in advised)


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"board": ["###/###/###", "##./##./...", ".../.#./..."], "grid": "sphere"}, "no pyramid"),
        ({"board": ["###/##/#", "##/#", "#"], "grid": "sphere"}, '[".../.../###", ".../##./##.", '),
        ({"board": "3x2x2", "grid": "sphere"}, "leans"),
        *(
            ({"board": board, "grid": "cube"}, "one layer or several")
            for board in ("##\n--\n##", "##/##\n##/##", "## ##\n## ##")
        ),
        ({"board": "|---|---|"}, "no cells"),
        ({"board": "2x2", "colours": "#o/o#"}, "'#' could be a colour or none"),
        ({"board": "1,1;1,0"}, "two kinds of separator"),
        ({"board": ".###", "labels": ". a b"}, '". . a b" or ". a b ."'),
        ({"labels": "a b c d\n\ne f g h"}, "2 rows of words for 4 rows"),
        ({"colours": "blue"}, '"b,l,u,e"'),
        ({"pieces": {"A": {"shape": "###", "colour": "red"}}, "colours": "r e d"}, '"r,e,d"'),
        ({"pieces": {"A": {"shape": "##", "colour": "wb"}}}, "under `colours`"),
        ({"pieces": {"J": "j"}}, "name of a shape"),
        *(({"pieces": {**ANY, key: key[0]}}, "must stand") for key in ("labels", "title", "rim")),
    ],
)
def test_slips_in_a_packing(keys, words):
    with pytest.raises(everyway.InputError, match=re.escape(words)):
        packing(**keys)


def test_the_first_row_on_the_line_of_the_quotes(run, write):
    text = 'family = "packing"\nboard = "2x3"\n[pieces]\nZ = """##\n        ##"""'
    run("count", write(text)).refused("pieces.Z", '"##/##" or "##/.##"')


@pytest.mark.parametrize("colour", ["0", "⬜", "R", "gray", "bleu", "none"])
def test_a_hole_of_a_strange_colour_must_be_listed(colour):
    board, stock = f"red blue/{colour} grey", {"red": 1, "blue": 1, "grey": 1}
    with pytest.raises(everyway.InputError, match=r"= 0 under \[marbles\]"):
        everyway.neighbours(board, stock)
    assert everyway.neighbours(board, stock | {colour: 0}).spec.holes[1, 0] == colour


@pytest.mark.parametrize(
    "comment", ["find solutions with seed 0", "index starts at 0", "show 2 ways"]
)
def test_ordinary_comments_stay_comments(comment, write):
    assert everyway.count(write(f"c {comment}\np cnf 2 0\n", "f.cnf")).all == 4


def test_an_exported_cover_may_have_an_item_with_no_option(write):
    text = everyway.export(packing("#.##", {"A": "##"}), "dlx")
    assert everyway.count(write(text, "f.dlx")).all == 0
