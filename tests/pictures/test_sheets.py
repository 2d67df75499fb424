"""Tests of the pictures of puzzles and the sheets of solutions, in every format."""

import io
from xml.etree.ElementTree import fromstring, parse

import pytest

import everyway
from everyway.pictures.colours import colour_of
from everyway.pictures.scene import Patch

from helpers.sample_puzzles import HOSTILE
from helpers.svg import SVG, texts

EVERY_KIND = ["tetromino", "soma", "tetrahexes", "hexiamonds", "neighbours", "queens", "pegs"]


@pytest.mark.parametrize("name", EVERY_KIND)
def test_every_kind_in_every_format(name, run, tmp_path):
    for format in ("svg", "png", "html"):
        assert (
            run("enumerate", name, "--backend", "auto", "--limit", 2, "-o", f"a.{format}").code == 0
        )
        assert run("show", name, "-o", f"b.{format}").code == 0
    root = parse("a.svg").getroot()
    used = {use.get("href")[1:] for use in root.iter(f"{SVG}use")}
    assert used and used <= {group.get("id") for group in root.iter(f"{SVG}g")}
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "http" not in (tmp_path / "a.html").read_text("utf-8").replace(
        "http://www.w3.org", ""
    ).replace("http-equiv", "")


def test_the_sheet_of_the_tetromino_box(run):
    run("enumerate", "tetromino", "--backend", "native", "-o", "all.svg")
    root = parse("all.svg").getroot()
    assert sum("symmetric" in text for text in texts(root)) == 13 and "783" in " ".join(
        texts(root)[-1:]
    )
    letters = {
        f"#{g.get('id')}": texts(g)[0] for g in root.iter(f"{SVG}g") if g.get("id") and texts(g)
    }
    pieces = [(letters[use.get("href")], use.get("fill")) for use in root.iter(f"{SVG}use")]
    assert len(pieces) == 7830 and len(set(pieces)) == len(dict(pieces)) == 5


def test_a_sheet_says_when_it_is_cut(run):
    ran = run("enumerate", "pentominoes", "--backend", "native", "-o", "cut.svg")
    assert "only the first 1000" in ran.err
    assert (
        "2339 distinct, 4678 up to rotation, 9356 in all. Only the first 1000 are drawn"
        in texts(parse("cut.svg"))
    )


def test_names_stay_text():
    puzzle = everyway.packing("1x2", {HOSTILE + "\0": "##"}, title=HOSTILE)
    root = fromstring(next(everyway.solutions(puzzle))._repr_svg_())
    assert HOSTILE in texts(root) and not list(root.iter(f"{SVG}script"))


def test_colour_names_in_english_and_japanese():
    def colour(name):
        return colour_of(Patch("marble", frozenset(), name, 0))

    assert colour("Red") == colour("赤") != colour("青") == colour("blue")


def test_notebooks_show_pictures():
    search = everyway.solutions("soma")
    for shown in (search.puzzle, search, next(search), everyway.count("soma")):
        assert list(parse(io.StringIO(shown._repr_svg_())).iter(f"{SVG}use"))
    assert sum(1 for _ in search) == 239  # showing a search uses up none of it
