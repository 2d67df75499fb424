"""Tests of reading puzzle files, including bad files and files that exceed a limit."""

import re

import pytest

import everyway
from everyway.support import limits

from helpers.backends import counts
from helpers.paths import ROOT

BOARD = "####\n####\n###.\n###."


def packing(board=BOARD, more="", shape="##/#."):
    return f'''family = "packing"
{more}
board = """
{board}
"""
[pieces]
L = {{ shape = "{shape}", count = "any" }}
D = {{ shape = "##", count = [1, 4] }}
'''


def marbles(board="red blue green\nblue . yellow", more="", stock="red = 2\ngreen = 1\nwhite = 2"):
    return f'family = "neighbours"\n{more}\nboard = """\n{board}\n"""\n[marbles]\n{stock}\n'


def spread(board, gap):
    return "\n".join(map(gap.join, board.split("\n")))


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "indented": lambda text: text.replace("\n", "\n    "),
    "tabbed": lambda text: text.replace("\n", "\n\t"),
    "trailing": lambda text: text.replace("\n", "  \n"),
    "blank lines": lambda text: text.replace('"""\n', '"""\n\n').replace('\n"""', '\n\n"""'),
    "full-width spaces": lambda text: text.replace(" ", "\u3000"),
    "fenced": lambda text: f"```toml\n{text}```\n",
    "version as text": lambda text: f'version = "1"\n{text}',
    "full-width values": lambda text: text.replace('"packing"', '"ｐａｃｋｉｎｇ"'),
    "capitals": str.upper,
    "curly quotes": lambda text: re.sub('"(\\w+)"', "“\\1”", text),
}


def solutions(path):
    found = everyway.solutions(path, symmetry="none")
    return sorted(solution.to_json().lower() for solution in found)


@pytest.mark.parametrize("clean", [packing(), marbles()], ids=["packing", "neighbours"])
@pytest.mark.parametrize("way", SAVED)
def test_files_as_they_are_saved(clean, way, write):
    assert solutions(write(SAVED[way](clean), "typed.toml")) == solutions(write(clean)) != []


@pytest.mark.parametrize(
    "typed",
    [
        *(packing(BOARD.replace("#", mark)) for mark in "Xx*■＃"),
        packing(BOARD.replace("#", "1").replace(".", "0")),
        packing(BOARD.replace(".", "")),
        packing(BOARD.replace("\n", "/")),
        packing(BOARD.replace("\n", " / ")),
        *(packing(spread(BOARD, gap)) for gap in (" ", ",", ", ", "\t", "\u3000")),
        packing(shape="X X/X ."),
        packing(more='orient = " Free"\ngrid = "SQUARE"\ncolors = ""'),
        marbles("Red BLUE green\nblue . Yellow"),
        marbles("red, blue, green\nblue, ., yellow"),
        marbles("red blue green / blue . yellow"),
        marbles(more='adjacency = "King"').replace("neighbours", "Neighbors"),
    ],
)
def test_pictures_as_they_are_typed(typed, write):
    clean = packing() if "packing" in typed else marbles()
    assert solutions(write(typed, "typed.toml")) == solutions(write(clean))


@pytest.mark.parametrize("size", ["5×8", "5 x 8", "5X8", "５ｘ８", " 5*8 "])
def test_sizes(size):
    assert everyway.count(everyway.load("tetromino", {"board": size})).distinct == 783


def test_japanese_colours_need_no_quotes(write):
    path = write(marbles("赤青緑\n青・黄", stock="赤 = 2\n緑 = 1\n白 = 2"), "japanese.toml")
    assert counts(everyway.count(path)) == counts(everyway.count(write(marbles())))


@pytest.mark.parametrize(
    "content, words",
    [
        ("", ["'family' is missing"]),
        ('family = "paking"', ["did you mean 'packing'"]),
        ("family = packing", ["line 1", "needs quotes"]),
        (b'family = "packing"\ntitle = "\xe9"', ["line 2", "UTF-8"]),
        (packing(more="version = 2"), ["version 2", "newer"]),
        (packing(more='oreint = "free"'), ["did you mean 'orient'"]),
        (packing(more="title = 3"), ["title", "text"]),
        (packing(".."), ["board", "no cells"]),
        (packing("#o#"), ["board", "row 1, column 2", "'o'"]),
        (packing("0x5"), ["no cells"]),
        (packing("2x2x2"), ['grid = "cube"']),
        (packing(shape=""), ["pieces.L", "no cells"]),
        (packing(shape="# #"), ["pieces.L", "could be"]),
        (packing().replace("[1, 4]", "-1"), ["pieces.D", "negative"]),
        (packing().replace("[1, 4]", "[4, 1]"), ["pieces.D", "starts above"]),
        (packing().replace("[1, 4]", "1.5"), ["pieces.D", "whole number"]),
        (packing().replace("[1, 4]", "true"), ["pieces.D", "whole number"]),
        (packing() + 'G = { at = "....#" }', ["pieces.G", "not on the board"]),
        (packing() + 'orient = "fixed"', ["above [pieces]"]),
        (packing() + '[conditions]\nrim = ["Q"]', ["conditions", "unknown piece"]),
        (packing() + "[expect]\nal = 1", ["expect", "did you mean 'all'"]),
        (packing(more='grid = "hex"'), ["every second column"]),
        (packing(" ###\n ###", 'grid = "triangle"'), ['"###/###" or ".###/.###"']),
        (packing("##\n\n##", 'grid = "cube"'), ["blank line"]),
        (marbles(". ."), ["board", "no holes"]),
        (marbles(stock="red = -2"), ["marbles.red", "negative"]),
        (marbles(stock="red = 1\nRed = 1"), ["again"]),
        (marbles("red blue red\n    blue red"), ["blue red .", ". blue red"]),
        (marbles(more='adjacency = "queen"'), ["king, rook"]),
        ("a = " + "[" * 5000, ["nested"]),
        # Limits
        (packing("100000x100000"), ["too many cells", "100,000"]),
        (packing().replace("[1, 4]", "1000000000000"), ["too many copies"]),
        (marbles(stock="red = 1000000000000"), ["too many copies"]),
        (marbles("red blue " * 300), ["too many holes"]),
        (packing("300x300"), ["too many placements"]),
        (packing(more="#" * 600_000), ["too many characters"]),
        ('family = "packing"\nboard = "5x5"\npieces = "30-ominoes"', ["from 1 to 9"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_bad_files(content, words, run, write):
    run("count", write(content, "bad.toml")).refused("bad.toml", *words)


def test_missing_files_and_folders(run, tmp_path):
    run("count", "gone.toml").refused("gone.toml", "no such file")
    run("count", tmp_path).refused("is a directory")


def test_real_puzzles_are_well_within_the_limits():
    assert everyway.load("dominoes", {"board": "60x60"}).model().variables == 7080
    hexominoes = everyway.packing("/".join(["?" * 15] * 15), "hexominoes")
    assert hexominoes.model().variables > 30_000


def test_the_docs_state_every_limit():
    docs = "".join(path.read_text("utf-8") for path in ROOT.glob("docs/**/*.md"))
    stated = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert not [
        name
        for name, value in stated.items()
        if not re.search(rf"(?<![\d,]){value:,}(?![\d]|,\d)", docs)
    ]
