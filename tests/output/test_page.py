"""Tests of the web page, in a real browser."""

from itertools import islice

import pytest
from playwright.sync_api import expect

import everyway
from everyway.pictures.slides import frames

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


@pytest.mark.long
def test_sliding_blocks_by_hand(show):
    (solution,) = everyway.solutions("klotski", limit=1)
    page = show([solution])
    status = page.locator("#status")
    page.click("#tab-play")
    page.get_by_label("cell 0,1").click()
    expect(status).to_have_text("B cannot move.")
    page.get_by_label("cell 3,1").click()
    for key, text in (("ArrowDown", "1 move."), ("ArrowRight", "1 move."), ("ArrowUp", "cannot")):
        page.keyboard.press(key)
        expect(status).to_contain_text(text)
    page.click("#undo")
    expect(status).to_have_text("0 moves. The fewest is 81.")
    corners = {name: cells[0] for name, cells in solution.puzzle.spec.start.items()}
    centres = {
        cell: page.get_by_label("cell {},{}".format(*cell)).bounding_box()
        for cell in solution.puzzle.spec.cells
    }
    for piece, rows, columns in solution.moves:
        start = corners[piece]
        corners[piece] = start[0] + rows, start[1] + columns
        for cell, button in ((start, page.mouse.down), (corners[piece], page.mouse.up)):
            page.mouse.move(centres[cell]["x"] + 20, centres[cell]["y"] + 20)
            button()
    expect(status).to_contain_text("Solved in 81 moves!")


def test_the_page_counts_slides_in_the_metric(show):
    for metric, count in (("step", "3 moves"), ("straight", "2 moves"), ("piece", "1 move")):
        keys = {"start": "A../##.", "goal": ".../..A", "metric": metric}
        page = show(everyway.solutions(everyway.load("klotski", keys)))
        page.click("#tab-play")
        for cell in ("0,0", "1,2"):
            page.get_by_label(f"cell {cell}").click()
        expect(page.locator("#status")).to_contain_text(f"Solved in {count}!")


@pytest.mark.parametrize(
    ("keys", "drags", "words"),
    [
        ({"start": "OO.", "goal": "..O", "tiles": True}, ["0,1 0,2"], "Solved in 1 move!"),
        ({"start": "A.B/...", "goal": ".A./...", "doors": {"A": [[0, 1]]}}, ["0,2 0,1"], "cannot"),
        ({"start": "A.B/...", "goal": ".A./...", "doors": {"A": [[0, 1]]}}, ["0,0 0,1"], "Solved"),
        (
            {"rush_hour": "oooooo" * 2 + "AAoooB" + "oooooB" + "oooooo" * 2},
            ["2,5 3,5", "2,0 2,4"],
            "Solved in 2",
        ),
    ],
)
def test_the_page_plays_tiles_doors_and_rush_hour(keys, drags, words, show):
    page = show(everyway.solutions(everyway.sliding(**keys)))
    page.click("#tab-play")
    for drag in drags:
        for cell, button in zip(drag.split(), (page.mouse.down, page.mouse.up), strict=True):
            box = page.get_by_label(f"cell {cell}").bounding_box()
            page.mouse.move(box["x"] + 20, box["y"] + 20)
            button()
    expect(page.locator("#status")).to_contain_text(words)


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


def test_phone_width_and_dark_mode(show):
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


# For each layer of the stage, the cells that each piece's outline holds. And those that are marked.
ON_STAGE = """() => [...document.querySelectorAll("#layers figure")].flatMap((figure) => {
  const layer = Number(figure.firstChild.textContent.split(" ")[1]);
  return [...figure.querySelectorAll("use")].flatMap((use) => {
    const shape = document.querySelector(use.getAttribute("href"));
    const name = shape.querySelector("text")?.textContent ?? "marked";
    const [x, y] = ["x", "y"].map((axis) => Number(use.getAttribute(axis)));
    const places = [...Array(400).keys()].map((n) => [Math.floor(n / 20) - 7, (n % 20) - 7]);
    const holds = ([row, column]) =>
      shape.querySelector("path").isPointInFill(new DOMPoint(24 * column - x, 24 * row - y));
    return places.filter(holds).map((place) => [name, layer, ...place]);
  });
})"""


def on_stage(page):
    return {tuple(cell) for cell in page.evaluate(ON_STAGE)}


def in_frame(frame, moved):
    marked = {
        ("marked", *cell) for p in frame.scene.patches if p.label in moved for cell in p.cells
    }
    return marked | {(p.label, *cell) for p in frame.scene.patches for cell in p.cells}


@pytest.mark.long
def test_the_player_puts_an_assembly_together_and_takes_it_apart(show):
    (solution,) = found = list(everyway.solutions("sheaf", take_apart=True))
    page, each = show(found), list(frames(solution.play()))
    names = [[patch.label for patch in frame.moved] for frame in each]
    expect(page.locator("#status")).to_contain_text(f"(level 9.11.5.2), move {len(each)} of")
    page.keyboard.press("Home")
    for frame, moved in zip(each[::-1], names[::-1], strict=True):
        page.keyboard.press("ArrowRight")
        assert on_stage(page) == in_frame(frame, moved)
        assert page.inner_text("#status").endswith(frame.caption(apart=False))
    page.click("#apart")
    page.reload()
    assert on_stage(page) == in_frame(each[0], []) and "move 0 of" in page.inner_text("#status")
    for number, (frame, moved) in enumerate(zip(each, names, strict=True)):
        page.click("#forward")
        assert on_stage(page) == in_frame(each[number + (not frame.leaves)], moved)
        assert page.inner_text("#status").endswith(frame.caption(apart=True))


def test_each_image_of_an_assembly_has_its_slides_turned_along(show):
    page = show(everyway.solutions("sheaf", take_apart=True))
    seen = set()
    for view in page.evaluate("matching([])"):
        page.evaluate(f"select({view}), goTo(lengthOf({view}) - 5)")
        seen.add(frozenset(on_stage(page)))
    images = everyway.solutions("sheaf", take_apart=True, symmetry="none")
    fifth = [list(frames(image.play()))[5] for image in images]
    assert seen == {frozenset(in_frame(f, [p.label for p in f.moved])) for f in fifth}


@pytest.mark.parametrize("name", ["soma", "tetromino", "kanoodle-pyramid"])
def test_the_player_marks_the_piece_that_was_just_laid(name, show):
    page = show(islice(everyway.solutions(name), 1))
    marks = """() => [...byId("board").children].filter((use) =>
      document.querySelector(`${use.getAttribute("href")} [stroke="#e6007e"]`)).length"""
    page.keyboard.press("Home")
    assert page.evaluate(marks) == 0
    page.keyboard.press("ArrowRight")
    assert page.evaluate(marks) > 0 and page.locator("#layers").is_hidden()


@pytest.fixture(scope="module")
def tetromino(tmp_path_factory):
    everyway.save(
        everyway.solutions("tetromino"), path := tmp_path_factory.mktemp("all") / "a.html"
    )
    return path


def test_going_to_a_solution_on_a_phone_and_keeping_the_place(show, tetromino):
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


def test_a_gallery_prints_whole(show):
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
