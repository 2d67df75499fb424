"""Tests of the web page, in a real browser."""

from ast import literal_eval
from itertools import islice

import pytest
from playwright.sync_api import expect

import everyway

from helpers.pages import printed_pages, type_into
from helpers.sample_puzzles import COLOURS, HOSTILE, PUBLISHED

# Each choice on offer, as its text and the cells of its patch.
CHOICES = """() => {
  const names = data.cells.map(([name]) => name);
  const buttons = [...document.querySelectorAll("#choices button")];
  const cellsFor = (button) => {
    const patch = Number(button.dataset.key.split(" ")[1]);
    return cellsOf(patch).map((number) => names[number]);
  };
  return buttons.map((button) => [button.textContent, cellsFor(button)]);
}"""
# The shapes that each picture is made of, with their places.
STAMPS = "nodes => nodes.map((n) => [...n.querySelectorAll('use')].map((use) => use.outerHTML))"


def choices(page, cell):
    """The moves that the filter offers for the cell, in order, each with its number."""
    page.get_by_label(f"cell {cell}", exact=True).click()
    offered = [(*text.rsplit(": ", 1), cells) for text, cells in page.evaluate(CHOICES)]
    return {f"{label} {' '.join(cells)}": int(number) for label, number, cells in offered}


def pin(page, move):
    number = list(choices(page, move.split()[1])).index(move)
    page.locator("#choices button").nth(number).click()


def test_the_filter_matches_every_image(show):
    page = show(everyway.solutions("tetromino"))
    page.click("#tab-filter")
    assert choices(page, "0,0")["I 0,0 0,1 0,2 0,3"] == 351
    played = ["I 4,4 4,5 4,6 4,7", "O 0,0 0,1 1,0 1,1"]
    for move in played:
        pin(page, move)
    assert everyway.hint("tetromino", played).ways == 77
    expect(page.locator("#count")).to_have_text("77 of 3106 shown")
    # The pieces lie in each tile, and in the player, just where they were put.
    expect(page.locator("#status")).to_contain_text("77 of 3,106 ways match")
    (board,) = page.locator("#board").evaluate_all(STAMPS)
    tiles = page.locator(".tile").evaluate_all(STAMPS)
    page.locator(".tile", has_text="image").first.click()
    tiles.append(page.locator("#board").evaluate_all(STAMPS)[0][:-1])  # the last marks a piece
    pinned = set(board).intersection(*tiles)
    assert len(pinned) >= 2 and len(set(map(frozenset, tiles))) == len(tiles) - 1
    page.click("#tab-filter")
    page.click("#clear")
    expect(page.locator("#count")).to_have_text("783 of 783 shown")
    assert not pinned.intersection(*page.locator("#board").evaluate_all(STAMPS))


TWINS = {"L": {"shape": "###/#..", "count": [0, 4]}, "J": {"shape": "###/..#", "count": [0, 4]}}


@pytest.mark.parametrize(
    "puzzle, symmetry",
    [
        (everyway.packing("4x4", TWINS, orient="rotate"), "full"),
        (everyway.packing("4x4", TWINS, orient="rotate"), "rotations"),
        (everyway.load("dominoes", {"board": "4x4"}), "none"),
        (everyway.load("dominoes", {"board": "2x2x3", "grid": "cube"}), "full"),
        (everyway.packing("???/???/???", {"V": {"shape": "##/#.", "count": 2}}), "full"),
    ],
)
def test_each_choice_has_the_number_that_hint_gives(puzzle, symmetry, show):
    page, played = show(everyway.solutions(puzzle, symmetry=symmetry)), []
    page.click("#tab-filter")
    cells = [",".join(map(str, cell)) for cell in sorted(puzzle.spec.cells)]
    for _ in range(2):
        cell = next(cell for cell in reversed(cells) if cell not in " ".join(played).split())
        offered = choices(page, cell)
        assert sum(offered.values()) == everyway.hint(puzzle, played).ways
        moves = [move for move in offered if not move.startswith("empty")]
        for move in moves:
            assert offered[move] == everyway.hint(puzzle, [*played, move]).ways
        played.append(moves[0])
        pin(page, moves[0])


def test_the_filter_on_neighbours(show):
    puzzle = everyway.neighbours("aaa/aba/aaa", {"r": 2, "g": 2, "w": 1}, adjacency="rook")
    page = show(everyway.solutions(puzzle))
    page.click("#tab-filter")
    offered = choices(page, "2,1")
    assert sum(offered.values()) == everyway.count(puzzle).all
    for colour in "rgw":
        assert offered[f"{colour} 2,1"] == everyway.hint(puzzle, [f"2,1 {colour}"]).ways


def test_the_filter_on_a_model_of_ones_own(show, monkeypatch):
    page = show(everyway.solutions("queens"))
    page.click("#tab-filter")
    assert choices(page, "7,3") == {". 7,3": 74, "Q 7,3": 18}
    monkeypatch.setattr("everyway.output.orbits._MOST_PATCHES", 1)
    page = show(everyway.solutions("queens"))
    page.click("#tab-filter")
    expect(page.locator("#help")).to_contain_text("Incomplete: 11 solutions")


def test_stepping_and_playing(show):
    page = show(everyway.solutions("soma"))
    status = page.locator("#status")
    page.locator(".tile").nth(2).click()
    for key, move in (("Home", 0), ("ArrowRight", 1), ("End", 7), ("ArrowLeft", 6)):
        page.keyboard.press(key)
        expect(status).to_contain_text(f"Solution 3, move {move} of 7")
    page.click("#back")
    expect(status).to_contain_text("move 5 of 7")
    page.click("#run")
    expect(status).to_contain_text("move 7 of 7", timeout=60_000)
    expect(page.locator("#run")).to_have_text("Play")


def test_neighbours_by_hand(show):
    page = show(everyway.solutions("neighbours"))
    page.keyboard.press("Home")
    expect(page.locator("#marbles")).to_contain_text("white 4")
    expect(page.locator(".forbidden")).to_have_count(15)  # white may only go top left
    page.click("#tab-play")
    page.get_by_label("cell 0,0").click()
    expect(page.locator("#status")).to_contain_text("Hole 0,0 is beside red at 1,1")
    expect(page.locator("#rules")).to_contain_text("may not go into a hole of its own colour")
    expect(page.locator("#gallery")).to_be_hidden()
    for row, column, colour in PUBLISHED.split():
        page.locator("#marbles button", has_text=COLOURS[colour]).click()
        page.get_by_label(f"cell {row},{column}").click()
        assert not page.locator("#marbles button[aria-pressed=true]:disabled").count()
    expect(page.locator("#status")).to_have_text("Solved!")


def test_the_player_shows_each_move_of_a_game(show):
    page = show(everyway.solutions("river-crossing"))
    page.keyboard.press("Home")
    before = page.locator("#board").inner_html()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#status")).to_contain_text("move 1 of 11: ")
    assert page.locator("#board").inner_html() != before
    forks = {text.split("move ")[1] for text in page.locator(".tile").all_inner_texts()}
    assert forks <= {"1", "10"}  # the plays differ only in their first two and last two crossings


@pytest.mark.long
def test_twenty_thousand_solutions_need_few_tiles(show):
    page = show(islice(everyway.solutions("dominoes"), 20_000))
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(page.locator(".tile", has_text="20000")).to_be_visible()
    assert page.locator(".tile").count() < 100


def test_phone_width_and_dark_mode(chromium_only, show):
    page = show(
        everyway.solutions("soma"), viewport={"width": 340, "height": 640}, color_scheme="dark"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 23, 27)")


def test_names_stay_text(show):
    page = show(everyway.solutions(everyway.packing("1x2", {HOSTILE: "##"}, title=HOSTILE)))
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator("#status")).to_contain_text(HOSTILE)


def test_a_page_with_no_solution(show):
    page = show(everyway.solutions("mutilated-chessboard"))
    expect(page.locator("header")).to_contain_text("No solution")


def test_edges_neither_hide_tiles_nor_each_other(show):
    page = show(list(everyway.solutions("knights-tours", limit=2)))
    first, second = page.eval_on_selector_all("#gallery svg", STAMPS)
    assert len(first) == len(second) == 36 + 36 and first != second
    page.click("#tab-filter")
    assert choices(page, "0,0") == {"1 0,0": 16}


def test_the_player_marks_the_piece_that_was_just_laid(show):
    page = show(islice(everyway.solutions("tetromino"), 1))
    marks = """() => [...byId("board").children].filter((use) =>
      document.querySelector(`${use.getAttribute("href")} [stroke="#e6007e"]`)).length"""
    page.keyboard.press("Home")
    assert page.evaluate(marks) == 0
    page.keyboard.press("ArrowRight")
    assert page.evaluate(marks) == 1


def test_a_tour_is_played_jump_by_jump(show):
    page = show(everyway.solutions("knights-tours", limit=1))
    page.keyboard.press("Home")
    cells = []
    for number in range(1, 37):
        page.keyboard.press("ArrowRight")
        jump = page.inner_text("#status").split(f"move {number} of 36: ")[1]
        cells.append([literal_eval(name) for name in jump.split(" to ")])
    starts, ends = zip(*cells, strict=True)
    assert starts[1:] + starts[:1] == ends and len(set(starts)) == 36
    assert all(abs((a[0] - b[0]) * (a[1] - b[1])) == 2 for a, b in cells)


@pytest.fixture(scope="module")
def tetromino(tmp_path_factory):
    everyway.save(
        everyway.solutions("tetromino"), path := tmp_path_factory.mktemp("all") / "a.html"
    )
    return path


def test_going_to_a_solution_on_a_phone_and_keeping_the_place(chromium_only, show, tetromino):
    page = show(tetromino, viewport={"width": 340, "height": 640}, has_touch=True)
    status = page.locator("#status")
    for number, text in (("784", "There are solutions 1 to 783."), ("500", "Solution 500,")):
        page.get_by_label("Go to solution").fill(number)
        page.keyboard.press("Enter")
        expect(status).to_contain_text(text)
    for button in ("#next", "#next", "#previous", "#back"):
        page.tap(button)
    page.reload()
    expect(status).to_contain_text("Solution 501, move 9 of 10")
    for target in ("#tab-filter", "[aria-label='cell 0,0']", "#tab-player"):
        page.tap(target)
    expect(status).to_contain_text("Solution 501,")
    page.goto(f"{tetromino.as_uri()}#7")
    expect(status).to_contain_text("Solution 7,")


def test_the_filter_is_in_order_and_shows_in_the_player(show, tetromino):
    page = show(tetromino)
    page.click("#tab-filter")
    page.get_by_label("cell 2,3").click()
    offered = [text.split(": ") for text in page.locator("#choices button").all_text_contents()]
    assert offered == sorted(offered, key=lambda own: (own[0], -int(own[1])))
    assert page.locator("#clear").bounding_box()["y"] < page.locator("#choices").bounding_box()["y"]
    page.locator("#kinds button", has_text="O").click()
    expect(page.locator("#choices button")).to_have_count(4)
    page.locator("#choices button").first.click()
    page.click("#tab-player")
    page.reload()
    expect(page.locator("#filtered")).to_contain_text("A filter is on")
    page.click("#unfilter")
    expect(page.locator("#filtered")).to_be_hidden()


def test_a_gallery_prints_whole(chromium_only, show):
    page = show(islice(everyway.solutions("tetromino"), 150))
    page.evaluate(
        "addEventListener('beforeprint', () => (printedTiles = byId('printed').children.length))"
    )
    pages = page.pdf().count(b"/Type /Page\n")
    assert page.evaluate("printedTiles") == 150 and 5 <= pages <= 7


def test_capitals_the_space_bar_and_the_order_of_tab(show, tetromino):
    page = show(tetromino)
    page.locator(".tile").nth(2).click()
    for key, number in (("N", 4), ("N", 5), ("B", 4)):
        page.keyboard.press(key)
        expect(page.locator("#status")).to_contain_text(f"Solution {number},")
    for key, text in ((" ", "Pause"), ("P", "Play")):
        page.keyboard.press(key)
        expect(page.locator("#run")).to_have_text(text)
    for top in (3000, 2700):
        page.evaluate(f"scrollTo(0, {top}), drawGallery(false)")
    numbers = page.evaluate("[...byId('gallery').children].map((tile) => parseInt(tile.innerText))")
    assert numbers == list(range(numbers[0], numbers[-1] + 1)) and numbers[0] > 50


def test_the_arrows_step_after_a_number_is_entered_and_the_filter_keeps_the_move(show, tetromino):
    page = show(tetromino)
    type_into(page.get_by_label("Go to solution"), "21")
    for key in ("ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    for target in ("#tab-filter", "[aria-label='cell 0,0']", "#tab-player"):
        page.click(target)
    expect(page.locator("#status")).to_contain_text("Solution 21, move 8 of 10")


def test_an_address_names_an_image_or_is_refused(show, tetromino):
    page = show(tetromino)
    page.click("#tab-filter")
    pin(page, "I 0,0 0,1 0,2 0,3")
    page.locator(".tile", has_text="image").first.click()
    address, shown = page.evaluate("location.href"), page.locator("#board").inner_html()
    assert "." in address.partition("#")[2]
    page.goto("about:blank")
    page.goto(address)
    assert page.locator("#board").inner_html() == shown
    for number, words in (("9999", "There is no solution 9999."), ("2.7", "has only 4 images")):
        page.goto("about:blank")
        page.goto(f"{tetromino.as_uri()}#{number}")
        expect(page.locator("#status")).to_contain_text(words)


def test_filtering_from_the_last_solution_brings_the_number_into_sight(show, tetromino):
    page = show(f"{tetromino.as_uri()}#783")
    assert page.evaluate("scrollY") > 1000
    page.click("#tab-filter")
    pin(page, "I 0,0 0,1 0,2 0,3")
    expect(page.locator("#count")).to_be_in_viewport()
    for control, text in (("#undo", "783 of 783"), ("#redo", "351 of 3106")):
        page.click(control)
        expect(page.locator("#count")).to_contain_text(text)


def test_choices_are_drawn_only_in_sight_and_a_printed_filter_is_stated(
    chromium_only, show, tetromino
):
    page = show(tetromino, viewport={"width": 1000, "height": 600})
    page.click("#tab-filter")
    offered = choices(page, "2,3")
    expect(page.locator("#choices svg").first).to_be_attached()
    assert page.locator("#choices svg").count() < len(offered) / 2
    rarest = min(offered, key=offered.get)
    pin(page, rarest)
    words = f"Only the {offered[rarest]} of 3,106 ways with {rarest.replace(' ', ' on ', 1)}."
    assert words in printed_pages(page)[0]
