"""Tests of the editor's page, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import everyway

from helpers.pages import PHONE, button, cell, drag_over, middle, swipe, type_into
from helpers.sample_puzzles import HOSTILE, TWINS

PATIENCE = {"timeout": 60_000}  # It only turns a hang into a failure.


def settled(page):
    page.wait_for_function("() => view && !waiting.length")


def shows(page, *counts):
    settled(page)
    expect(page.locator("#counts dd")).to_have_text([*map("{:,}".format, counts)], **PATIENCE)


def enter(page, label, value):
    """Sets a field or a menu, as a user does who then waits for the page to follow."""
    field = page.get_by_label(label, exact=True)
    if field.evaluate("node => node.tagName") == "SELECT":
        field.select_option(value)
    else:
        type_into(field, str(value))
    settled(page)


def stroke(page, names):
    drag_over(page, *names.split())
    settled(page)


def shape(page, caption):
    page.locator(".shape", has_text=re.compile(rf"^{caption}\b")).click()


def saved(page, path):
    page.keyboard.press("Control+s")
    expect(page.locator("#saved")).to_have_text("saved")
    return everyway.count(path)


@pytest.mark.firefox
@pytest.mark.long
def test_drawing_the_tetromino_box_from_nothing(edit, show, tmp_path):
    page = show(edit("box.toml").address)
    expect(page.locator("#verdict")).to_have_text("Draw a piece, or add a set of pieces.")
    enter(page, "Add a set", "tetrominoes")
    shows(page, 0, 0, 0)
    expect(page.locator("#verdict")).to_contain_text("No solution: ")
    for label, value in (("Rows", 5), ("Columns", 8)):
        enter(page, label, value)
    for name in "ILOST":
        shape(page, name)
        enter(page, "Copies", 2)
    shows(page, 783, 1566, 3106)
    solutions = page.frame_locator("iframe:not(.loading)")
    expect(solutions.locator(".tile")).to_have_count(6, **PATIENCE)
    assert saved(page, tmp_path / "box.toml").distinct == 783
    shape(page, "Board")
    enter(page, "Place a piece", "place I")
    stroke(page, "0,0 0,3")
    shows(page, 351, 351, 351)
    page.reload()
    shows(page, 351, 351, 351)
    expect(page.locator("#saved")).to_have_text("not saved")
    page.click("#undo")
    shows(page, 783, 1566, 3106)
    expect(page.locator("#saved")).to_have_text("saved")
    page.keyboard.press("Control+y")
    shows(page, 351, 351, 351)


@pytest.mark.parametrize(
    "grid, size, board, piece, total",
    [
        ("hex", {"Rows": 2, "Columns": 4}, [], "0,0 0,2", 2),  # a rhombus of four
        ("triangle", {"Rows": 2, "Columns": 3}, [], "0,0 0,1", 2),  # a hexagon of six
        ("cube", {"Layers": 2, "Rows": 2, "Columns": 2}, [], "0,0,0 0,0,1", 9),
        ("square", {"Rows": 3, "Columns": 3}, ["1,1"], "1,1 1,2", 2),  # a ring of eight
    ],
)
@pytest.mark.long
def test_dominoes_on_each_grid(grid, size, board, piece, total, edit, show, tmp_path):
    page = show(edit("a.toml").address)
    enter(page, "Kind", grid)
    for label, side in size.items():
        enter(page, label, side)
    for names in board:
        stroke(page, names)
    page.locator(".shape").nth(1).click()
    stroke(page, piece)
    enter(page, "up to", "")
    expect(page.locator("#all")).to_have_text(str(total), **PATIENCE)
    assert saved(page, tmp_path / "a.toml").all == total


@pytest.mark.long
def test_colours_optional_cells_and_orientations_by_keyboard(edit, show, write):
    page = show(edit(write(TWINS)).address)
    shows(page, 1, 1, 2)
    button(page, "colour r").click()
    cell(page, "0,0").focus()
    for key in ("Enter", "ArrowRight", "Space"):
        page.keyboard.press(key)
    shape(page, "D")
    button(page, "colour b").click()
    stroke(page, "0,0")
    shows(page, 1, 1, 1)  # A domino in the red row would put its blue cell on red.
    enter(page, "It may", "fixed")
    shows(page, 0, 0, 0)
    enter(page, "Copies", 1)
    shape(page, "Board")
    button(page, "Optional cell").click()
    stroke(page, "0,0 0,1")
    shows(page, 1, 1, 1)


@pytest.mark.firefox
def test_a_burr_is_taken_apart_in_the_3d_view(edit, show):
    page = show(edit("sheaf").address)
    expect(page.locator("#distinct")).to_have_text("12", **PATIENCE)
    page.get_by_label("Count only what comes apart").check()
    expect(page.locator("#verdict")).to_contain_text("Of 12 assemblies, 1 comes apart", **PATIENCE)
    player = page.frame_locator("iframe:not(.loading)")
    expect(player.locator("#status")).to_contain_text("move 27 of 27", **PATIENCE)
    expect(player.locator(".legend button")).to_have_count(5)


@pytest.mark.long
def test_sliding_blocks_and_neighbours(edit, show, tmp_path):
    page = show(edit("a.toml").address)
    enter(page, "Kind", "sliding")
    for names in ("0,0 0,1", "1,0 1,3"):
        stroke(page, names)
    shape(page, "Goal")
    stroke(page, "0,3")
    expect(page.locator("#verdict")).to_contain_text("Optimum: 1, proved", **PATIENCE)
    assert saved(page, tmp_path / "a.toml").optimum == 1
    assert everyway.load(tmp_path / "a.toml").spec.goal == {"A": ((0, 2), (0, 3))}
    enter(page, "Kind", "neighbours")
    stroke(page, "0,0 0,2")
    for colour in ("red", "yellow"):
        enter(page, f"{colour} marbles", 0)
    enter(page, "white marbles", 1)
    shows(page, 1, 1, 1)  # The two blue marbles must go at the ends.
    assert saved(page, tmp_path / "a.toml").all == 1


def test_names_stay_text_and_a_refusal_is_shown(edit, show, write):
    path = write(TWINS + "\n[conditions]\napart = []\n")
    page = show(edit(path).address)
    enter(page, "Title", HOSTILE)
    shape(page, "D")
    enter(page, "Name", HOSTILE)
    expect(page.locator(".shape").nth(1)).to_have_text(f"{HOSTILE} ×2")
    status = page.frame_locator("iframe:not(.loading)").locator("#status")
    expect(status).to_contain_text(HOSTILE, **PATIENCE)
    expect(page.locator("#others")).to_contain_text("conditions")
    enter(page, "Rows", 300)
    expect(page.locator("#message")).to_contain_text("the limit is 200")
    expect(page.get_by_label("Rows")).to_have_value("4")
    path.write_text(TWINS.replace("2x2", "1x4"))
    page.click("#save")
    expect(page.locator("#message")).to_contain_text("has changed on disk")
    page.click("#read")
    shows(page, 1, 1, 1)


@pytest.mark.long
def test_a_long_search_shows_its_progress_and_can_be_stopped(edit, show):
    page = show(edit("y-pentacubes", "--jobs", 1).address)
    expect(page.locator("progress")).to_be_visible(**PATIENCE)
    expect(page.locator("#verdict")).to_contain_text("lower bounds")
    page.click("#stop")
    expect(page.locator("#verdict")).to_contain_text("was stopped")
    expect(page.locator("#all")).to_contain_text("+")
    expect(page.locator("#again")).to_be_visible()


@pytest.mark.long
def test_a_finger_paints_on_a_phone(chromium_only, edit, show):
    page = show(edit("tetromino").address, color_scheme="dark", **PHONE)
    shows(page, 783, 1566, 3106)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    cell(page, "4,0").scroll_into_view_if_needed()
    swipe(page, (middle(cell(page, "4,0")), middle(cell(page, "4,7"))))
    shows(page, 0, 0, 0)
    assert 'board = "4x8"' in page.evaluate("view.text")
    expect(page.locator("#counts")).to_be_in_viewport()


def test_typed_text_survives_a_reload_and_is_saved_only_if_it_is_a_puzzle(edit, show, write):
    path = write(TWINS)
    page = show(edit(path).address)
    page.click("summary")
    page.fill("#text", "family = 3")
    page.reload()
    expect(page.locator("#text")).to_have_value("family = 3")
    expect(page.locator("#verdict")).to_contain_text("Apply the text")
    page.click("#save")
    expect(page.locator("#message")).to_contain_text("unknown family")
    assert page.inner_text("#saved") == "not saved" and page.inner_text("#all") == "…"
    page.fill("#text", text := f"# Mine\n{TWINS}")
    assert saved(page, path).all == 2 and path.read_text("utf-8") == text


def test_a_second_tab_follows_the_drawing_with_its_counts(edit, show, write):
    editor = edit(write(TWINS))
    page = show(editor.address)
    shows(page, 1, 1, 2)
    assert editor.act("type", TWINS.replace("2x2", "1x4")) is None
    shows(page, 1, 1, 1)
    expect(page.get_by_label("Columns")).to_have_value("4")


@pytest.mark.long
def test_the_text_can_be_downloaded_after_the_editor_has_ended(chromium_only, edit, show, write):
    editor = edit(write(TWINS))
    page = show(editor.address)
    shows(page, 1, 1, 2)
    editor.process.kill()
    editor.process.communicate()
    expect(page.locator("#message")).to_contain_text("does not answer")
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.path().read_text("utf-8") == TWINS
