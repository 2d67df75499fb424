"""Tests of playing sliding blocks in the web page, in a real browser."""

import pytest
from playwright.sync_api import expect

import everyway

from helpers.pages import cell, drag, drag_over, middle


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
    page.click("#clear")
    expect(status).to_have_text("0 moves. The fewest is 81.")
    corners = {name: cells[0] for name, cells in solution.puzzle.spec.start.items()}
    centres = {own: middle(cell(page, "{},{}".format(*own))) for own in solution.puzzle.spec.cells}
    for piece, rows, columns in solution.moves:
        start = corners[piece]
        corners[piece] = start[0] + rows, start[1] + columns
        drag(page, centres[start], centres[corners[piece]])
    expect(status).to_contain_text("Solved in 81 moves!")


def test_the_page_counts_slides_in_the_metric(show):
    for metric, count in (("step", "3 moves"), ("straight", "2 moves"), ("piece", "1 move")):
        keys = {"start": "A../##.", "goal": ".../..A", "metric": metric}
        page = show(everyway.solutions(everyway.load("klotski", keys)))
        page.click("#tab-play")
        for name in ("0,0", "1,2"):
            cell(page, name).click()
        expect(page.locator("#status")).to_contain_text(f"Solved in {count}!")


@pytest.mark.parametrize(
    ("keys", "drags", "words"),
    [
        ({"start": "OO.", "goal": "..O", "tiles": True}, ["0,1 0,2"], "Solved in 1 move!"),
        ({"start": "A.B/...", "goal": ".A./...", "doors": {"A": [[0, 1]]}}, ["0,2 0,1"], "0 moves"),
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
    for names in drags:
        drag_over(page, *names.split())
    expect(page.locator("#status")).to_contain_text(words)


@pytest.mark.long
def test_each_move_of_rush_hour_is_a_click_on_a_car_and_one_on_an_empty_cell(show):
    (solution,) = everyway.solutions("rush-hour", limit=1)
    page = show(solution.puzzle)
    expect(page.locator("#rules")).to_contain_text("moves only along its length")
    cars = {name: list(cells) for name, cells in solution.puzzle.spec.start.items()}
    places = {own: middle(cell(page, "{},{}".format(*own))) for own in solution.puzzle.spec.cells}
    for name, rows, columns in solution.moves:
        page.mouse.click(*places[cars[name][0]])
        cars[name] = [(row + rows, column + columns) for row, column in cars[name]]
        page.mouse.click(*places[cars[name][-1 if rows + columns > 0 else 0]])
    expect(page.locator("#status")).to_have_text("Solved in 51 moves!")


def shifts(page):
    return [move["shift"] for move in page.evaluate("playing.position()")]


def test_undo_takes_back_the_last_drag_even_if_it_cancelled_a_move(show):
    page = show(everyway.load("rush-hour"))
    for start, end in [("0,2", "0,3"), ("2,5", "1,5"), ("1,5", "2,5")]:
        cell(page, start).drag_to(cell(page, end))
    assert shifts(page) == [[0, 1]]
    page.click("#undo")
    assert shifts(page) == [[0, 1], [-1, 0]]


@pytest.mark.firefox
def test_a_block_follows_the_pointer_and_slides_as_far_as_it_can(show):
    page = show(everyway.sliding("AA..B/####.", "..AA./....."))
    (x, y), (next_x, _) = middle(cell(page, "0,0")), middle(cell(page, "0,1"))
    drag(page, (x, y), (x + (next_x - x) / 4, y), release=False)
    moved = page.evaluate("byId('board').querySelector('g:has(use)').transform.baseVal[0].matrix.e")
    assert moved == pytest.approx(6, abs=0.3)  # a quarter of a cell
    page.mouse.move(x + 4.4 * (next_x - x), 5)  # past the block in its way, and off the board
    page.mouse.up()
    assert shifts(page) == [[0, 2]]


def test_the_limit_on_moves_is_stated_and_holds(show):
    page = show(everyway.sliding("A.../....", "..../...A", metric="step", most_moves=4))
    expect(page.locator("#rules")).to_contain_text("at most 4 moves")
    for name in ("0,0", "1,0", "0,1", "1,3"):
        cell(page, name).click()
    expect(page.locator("#status")).to_contain_text("No play may have more than 4 moves")
    assert len(shifts(page)) == 3
