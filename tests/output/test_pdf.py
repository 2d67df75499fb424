"""Tests of sheets that are cut into pages, and written as PDF."""

import re
from xml.etree.ElementTree import fromstring

import pytest

import everyway
from everyway.pictures.paging import PAGE_HEIGHT
from everyway.pictures.sheet import solutions_sheet

from helpers.pages import pdf_pages
from helpers.sample_puzzles import HOSTILE
from helpers.svg import SVG, texts


def test_the_pages_have_all_of_a_sheet_and_the_shapes_that_they_use():
    plays = [solution.play() for solution in everyway.solutions("tetromino", limit=100)]
    sheet = solutions_sheet("Title", "", plays[0].board, plays)
    pages = [*map(fromstring, sheet.pages())]
    assert len(pages) == 3 and all(int(page.get("height")) <= PAGE_HEIGHT for page in pages)
    captions = [text.text.split()[0] for page in pages for text in page.findall(f"{SVG}text")]
    assert captions == ["Title", *map(str, range(1, 101))]
    for page in pages:
        used = {use.get("href")[1:] for use in page.iter(f"{SVG}use")}
        assert used == {shape.get("id") for shape in page.find(f"{SVG}defs")} and texts(page)


def test_a_burr_is_written_with_several_slides_to_a_page():
    (solution,) = everyway.solutions("sheaf", take_apart=True)
    pages = pdf_pages(everyway.draw(solution, "pdf"))
    together = " ".join(pages).split("To put it together")[1]
    assert re.findall(r"(\d+)\. [A-Z]", together) == [str(n + 1) for n in range(27)]
    assert 1 < len(pages) <= 5


def test_a_booklet_has_its_answers_on_a_page_of_their_own(run, tmp_path):
    assert run("clues", "tetromino", "-n", 4, "-o", "booklet.pdf").code == 0
    *questions, answers = pdf_pages((tmp_path / "booklet.pdf").read_bytes())
    assert [text.count("Challenge ") for text in questions] == [3, 1]
    assert answers.startswith("Answers") and "Challenge" not in answers


def test_a_title_stays_text(tmp_path):
    title = f'{HOSTILE} #read("secret") $x$'
    everyway.save(everyway.packing("1x2", {"D": "##"}, title=title), tmp_path / "a.pdf")
    assert '#read("secret") $x$' in pdf_pages((tmp_path / "a.pdf").read_bytes())[0]


@pytest.mark.long
@pytest.mark.parametrize(
    "words",
    ["show soma -o", "tree neighbours -o", "sample queens -o", "count graphs --by edges --plot"],
)
def test_each_command_that_draws_writes_pdf(words, run, tmp_path):
    assert run(*words.split(), "a.pdf").code == 0
    assert pdf_pages((tmp_path / "a.pdf").read_bytes())[0]
