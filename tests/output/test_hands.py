"""Tests of playing a packing by hand in the web page, in a real browser."""

from ast import literal_eval

import pytest
from hypothesis import given
from playwright.sync_api import expect

import everyway

from helpers.effort import tries
from helpers.pages import PHONE, button, cell, middle, printed_pages, swipe
from helpers.random_puzzles import packing_puzzle, packings, randoms
from helpers.sample_puzzles import HOSTILE

SMALL = everyway.packing("2x4", {"L": "###/#..", "J": {"shape": "##", "count": 2}}, orient="free")


# Presses a key, and gives the status once any search has ended.
ASK = """async (key) => {
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  while (byId("status").textContent === "Searching…") await new Promise((go) => setTimeout(go));
  return byId("status").textContent;
}"""


def lying(page):
    """The cells of each piece that the player has laid."""
    moves = page.evaluate("playing.position().moves.map(({ cells }) => cells.map(cellName))")
    return [" ".join(sorted(cells)) for cells in moves]


def in_ways(number):
    if not number:
        return "It cannot be finished from here."
    return f"It can be finished in {number:,} way{'s' * (number != 1)}."


@pytest.mark.firefox
def test_by_mouse(show):
    page = show(SMALL)
    status = page.locator("#status")
    expect(page.locator("#rules")).to_contain_text("Cover every cell")
    page.get_by_label("piece L").click()
    button(page, "Turn").click()
    cell(page, "0,0").click()
    expect(status).to_contain_text("L would stick out of the board at cell 0,0.")
    button(page, "Turn").click()
    button(page, "Flip").click()
    cell(page, "1,0").click()
    assert lying(page) == ["0,0 1,0 1,1 1,2"]
    page.get_by_label("piece J").drag_to(cell(page, "0,3"))
    assert lying(page)[1] == "0,2 0,3"
    button(page, "Can it be finished?").click()
    expect(status).to_have_text(in_ways(0))
    cell(page, "0,2").drag_to(cell(page, "0,0"))
    expect(status).to_have_text("J would overlap L at cell 0,0.")
    cell(page, "0,2").drag_to(cell(page, "0,1"))
    cell(page, "1,3").click(button="right")
    cell(page, "1,3").click()
    expect(status).to_have_text("Solved!")
    page.reload()
    expect(status).to_have_text("Solved!")
    for _ in range(2):
        page.click("#undo")
    assert lying(page) == ["0,0 1,0 1,1 1,2", "0,2 0,3"]
    cell(page, "1,1").click()
    assert lying(page) == ["0,2 0,3"]
    expect(page.get_by_label("piece L")).to_have_attribute("aria-pressed", "true")


def test_by_keyboard(show):
    page = show(SMALL)
    for key in ["n", "ArrowRight", "Enter", "n", "R", *["ArrowRight"] * 3, "Space"]:
        page.keyboard.press(key)
    assert lying(page) == ["0,0 0,1 0,2 1,0", "0,3 1,3"]
    for key in ["r", "ArrowDown", "ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#status")).to_have_text("Solved!")
    page.keyboard.press("Control+z")
    assert page.evaluate(ASK, "c") == in_ways(1)


def test_a_booklet_by_touch(chromium_only, show, run, tmp_path):
    assert run("clues", "tetromino", "-n", 2, "-o", "booklet.html").code == 0
    page = show(tmp_path / "booklet.html", **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    expect(page.locator("#sheets details svg")).to_be_hidden()
    page.select_option("#challenge", index=1)
    clue = everyway.challenges("tetromino", 2)[1].clues[0]
    cell(page, "{},{}".format(*min(clue.cells))).tap()
    expect(page.locator("#status")).to_contain_text("belongs to the challenge")
    assert page.evaluate(ASK, "c") == in_ways(1)
    while page.inner_text("#status") != "Solved!":
        page.get_by_role("button", name="Hint").tap()
        expect(page.locator("#status")).to_contain_text("Try ")
        cell(page, page.inner_text("#status").split()[-1].rstrip(".")).tap()


def test_the_page_counts_as_brute_force_does(show):
    """From the start and after each of some random moves; by its own search, or in its gallery."""
    lay = """([name, cells]) => {
      const piece = data.game.pieces.findIndex((own) => own.name === name);
      const numbers = cells.map((cell) => data.cells.findIndex(([own]) => own === cell));
      const spots = cells.map((cell) => cell.split(",").map(Number));
      const moves = [...playing.position().moves, { piece, pose: 0, spots, cells: numbers }];
      playing.play({ moves, opened: [] });
    }"""

    @tries(40)
    @given(packings(["square", "hex", "triangle", "wrap", "maximise"]), randoms)
    def agree(case, rng):
        data, solutions = case
        if data.grid in ("cube", "sphere"):
            return
        puzzle = packing_puzzle(data)
        limited, whole = everyway.solutions(puzzle, limit=1), everyway.solutions(puzzle)
        page = show(rng.choice([puzzle, limited, whole]))
        page.evaluate("update({ tab: 'play' })")
        played, rules = [], puzzle.rules
        for _ in range(3):
            left = sum(solution.issuperset(played) for solution in solutions)
            assert page.evaluate(ASK, "c") == in_ways(left)
            if not left:
                return
            if (hint := page.evaluate(ASK, "h")).startswith("Try"):
                cells = frozenset(map(literal_eval, hint.rstrip(".").split(": ")[1].split()))
                assert any(own.issuperset([*played, (hint.split()[1], cells)]) for own in solutions)
            state = rules.play([*puzzle.given(), *played])
            if not (legal := [move for move in puzzle.shown() if not rules.objection(state, move)]):
                return
            played.append(move := rng.choice(legal))
            page.evaluate(lay, [move.piece, ["{},{}".format(*own) for own in move.cells]])

    agree()


@pytest.mark.parametrize(
    "keys, cells, refusal",
    [
        ({"conditions": {"apart": "twins"}}, "0,0 1,0", "may not share an edge with D at cell 0,"),
        ({"colours": "bbbb/bbbb/bbbb"}, "0,0", "would have the wrong colour at cell 0,0"),
        ({"labels": "a b c d", "open": "a"}, "0,0", "Cell a stays uncovered."),
        (
            {"labels": "a b c", "open": "b", "board": "1x3"},
            "0,0",
            "would cover cell b, which stays",
        ),
        ({"wrap": "columns", "board": "3x1"}, "0,0", "would overlap itself at cell 0,0"),
    ],
)
def test_a_refusal_names_the_cell(keys, cells, refusal, show):
    pieces = {"D": {"shape": "##", "count": "any", "colours": "a."}}
    page = show(everyway.packing(**{"board": "3x4", "pieces": pieces, **keys}))
    page.get_by_label("piece D").click()
    for name in cells.split():
        cell(page, name).click()
    expect(page.locator("#status")).to_contain_text(refusal)


def test_the_player_chooses_the_date(show):
    page = show(everyway.solutions("calendar"))
    assert page.evaluate(ASK, "c").startswith("Click 2 cells to leave uncovered")
    for name in ("0,0", "0,0", "1,3", "2,5"):  # Jan is taken back, and then come Oct and 6
        cell(page, name).click()
    assert page.evaluate(ASK, "c") == in_ways(7)


def test_a_finger_scrolls_from_the_tray_and_drags_the_piece_in_hand(chromium_only, show):
    page = show(SMALL, viewport={"width": 340, "height": 560}, has_touch=True)
    piece = page.get_by_label("piece J")
    piece.scroll_into_view_if_needed()
    before = page.evaluate("scrollY")
    swipe(page, (middle(piece), (middle(piece)[0], middle(cell(page, "1,2"))[1])))
    page.wait_for_function(f"() => scrollY > {before}")
    assert lying(page) == [] and piece.get_attribute("aria-pressed") == "false"
    page = show(SMALL, **PHONE)
    piece = page.get_by_label("piece J")
    piece.tap()
    swipe(page, (middle(piece), middle(cell(page, "1,2"))))
    expect(page.get_by_label("piece J ×1")).to_be_visible()
    assert lying(page) == ["1,2 1,3"]
    button(page, "Put back").dispatch_event("click")
    expect(page.locator("#status")).to_have_text("Pick a piece.")


def test_a_double_tap_drops_once(chromium_only, show):
    page = show(SMALL, **PHONE)
    page.evaluate("() => { performance.now = () => 1; }")  # so that the taps are always quick
    page.get_by_label("piece J").tap()
    for _ in range(2):
        cell(page, "0,0").tap()
    assert lying(page) == ["0,0 0,1"]


def test_a_double_click_drops_once_and_a_hint_goes_with_its_piece(show):
    page = show(SMALL)
    page.evaluate("() => { performance.now = () => 1; }")  # so that the clicks are always quick
    page.get_by_label("piece J").click()
    cell(page, "0,3").dblclick()
    assert lying(page) == ["0,2 0,3"]
    page.click("#undo")
    hinted = page.evaluate(ASK, "h").split()[1]
    assert page.locator(".hinted").count()
    page.get_by_label(f"piece {'J' if hinted == 'L' else 'L'}").click()
    assert not page.locator(".hinted").count() and page.inner_text("#status").startswith("Put ")


def test_the_board_has_coordinates_and_solved_stands_out(show):
    page = show(everyway.packing("1x2", {"D": "##"}))
    assert page.locator(".coordinate").all_text_contents() == ["0", "0", "1"]
    page.get_by_label("piece D").click()
    cell(page, "0,0").click()
    expect(page.locator("#status.solved")).to_have_text("Solved!")


def test_a_dark_piece_has_a_light_border_in_the_dark(chromium_only, show):
    page = show(everyway.packing("2x2", {"black": "##", "yellow": "##"}), color_scheme="dark")
    rims = page.locator("#tray .rim").evaluate_all(
        "all => all.map(n => getComputedStyle(n).stroke)"
    )
    assert rims == ["rgb(213, 213, 219)", "rgb(28, 28, 34)"]


@pytest.fixture
def booklet(run, tmp_path):
    assert run("clues", "tetromino", "-n", 4, "-o", "booklet.html").code == 0
    return tmp_path / "booklet.html"


@pytest.mark.long
def test_each_challenge_keeps_its_progress_and_the_arrows_aim(show, booklet):
    page = show(booklet)
    while page.inner_text("#status") != "Solved!":
        cell(page, page.evaluate(ASK, "h").split()[-1].rstrip(".")).click()
    page.focus("#challenge")
    page.select_option("#challenge", index=1)
    before = page.evaluate("state.cursor")
    page.keyboard.press(
        "ArrowUp" if page.evaluate("cellName(state.cursor)")[0] != "0" else "ArrowDown"
    )
    assert page.evaluate("state.cursor") != before
    page.reload()
    assert page.evaluate("byId('challenge').selectedIndex") == 1 and lying(page) == []
    assert [text[-1] == "✓" for text in page.locator("option").all_text_contents()] == [1, 0, 0, 0]
    page.select_option("#challenge", index=0)
    expect(page.locator("#status")).to_have_text("Solved!")


def test_a_booklet_prints_its_answers_on_a_new_page_and_closes_them(chromium_only, show, booklet):
    page = show(booklet)
    *questions, answers = printed_pages(page)
    assert answers.startswith("Answers") and "Challenge" not in answers
    assert [text.count("Challenge ") for text in questions] == [3, 1]
    expect(page.locator("#sheets details svg")).to_be_hidden()


def test_a_date_has_one_month_and_is_part_of_the_history(show):
    page = show(everyway.load("calendar"))
    opened = "playing.position().opened.map(cellName)"
    for name in ("0,0", "0,1", "2,5"):  # Feb takes the place of Jan.
        cell(page, name).click()
    assert page.evaluate(opened) == ["0,1", "2,5"]
    page.get_by_label("piece R").drag_to(cell(page, "4,1"))
    cell(page, "0,1").click()
    assert page.evaluate(opened) == ["2,5"]
    page.click("#undo")
    assert page.evaluate(opened) == ["0,1", "2,5"] and len(lying(page)) == 1
    page.click("#undo")
    assert lying(page) == []


@pytest.mark.parametrize(
    "puzzle, source, target",
    [
        (SMALL, "[aria-label='piece L']", "0,1"),
        (everyway.load("neighbours"), "#marbles button:has-text('white')", "0,0"),
        (everyway.load("klotski"), "[aria-label='cell 4,0']", "4,1"),
    ],
    ids=["packing", "neighbours", "sliding"],
)
@pytest.mark.long
def test_every_family_has_the_same_history_and_ways_to_move(puzzle, source, target, show):
    page = show(puzzle)
    start = page.evaluate("playing.position()")
    page.click(source)
    cell(page, target).click()
    moved = page.evaluate("playing.position()")
    assert moved != start
    for control, position in [("clear", start), ("undo", moved), ("undo", start), ("redo", moved)]:
        page.click(f"#{control}")
        page.reload()
        assert page.evaluate("playing.position()") == position
    page.keyboard.press("Control+z")
    page.keyboard.press("Escape")
    page.locator(source).drag_to(cell(page, target))
    assert page.evaluate("playing.position()") == moved
    expect(page.locator("#redo")).to_be_disabled()


def test_a_triangle_that_points_the_wrong_way_stays_where_it_was(show):
    page = show(everyway.packing("1x4", {"T": {"shape": "#", "count": "any"}}, grid="triangle"))
    page.get_by_label("piece T").click()
    cell(page, "0,0").click()
    cell(page, "0,0").drag_to(cell(page, "0,1"))
    assert lying(page) == ["0,0"] and "wrong way for cell 0,1" in page.inner_text("#status")


def test_a_gallery_that_lacks_solutions_is_not_taken_for_all(show):
    search = everyway.solutions(everyway.load("dominoes", {"board": "4x4"}))
    next(search)  # so the search ends complete, and the page never sees this one
    page = show(search)
    page.click("#tab-play")
    assert page.evaluate(ASK, "c") == in_ways(36)


def test_a_count_that_is_cut_short_says_so(show):
    page = show(everyway.load("kanoodle"))
    page.evaluate("() => { const now = Date.now; let n = 0; Date.now = () => now() + 400 * n++; }")
    assert page.evaluate(ASK, "c").startswith("It can be finished in at least ")


def test_names_stay_text(show):
    page = show(everyway.packing("1x2", {HOSTILE: "##"}, title=HOSTILE))
    assert HOSTILE in page.evaluate(ASK, "h")
