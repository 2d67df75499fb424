"""The web page, in a real browser."""

import shutil
from itertools import islice

import pytest
from playwright.sync_api import expect, sync_playwright
from test_neighbours import COLOURS, PUBLISHED
from test_pictures import HOSTILE

import everyway

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]

pytestmark = pytest.mark.skipif(not BROWSER, reason="no Chromium is on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    troubles, pages = [], []

    def page_of(solutions, **options):
        everyway.save(solutions, tmp_path / "page.html")
        page = browser.new_page(**options)
        pages.append(page)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda r: r.url.startswith("file:") or troubles.append(r.url))
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield page_of
    for page in pages:
        page.close()
    assert not troubles


def test_filtering(show):
    solutions = list(everyway.solutions("tetromino"))
    page = show(solutions)
    page.click("#tab-filter")
    page.get_by_label("cell 2,3").click()
    page.locator("#choices button").first.click()
    there = [next(move for move in s.moves if (2, 3) in move.cells) for s in solutions]
    expect(page.locator("#count")).to_have_text(f"{max(map(there.count, there))} of 783 shown")
    page.click("#clear")
    expect(page.locator("#count")).to_have_text("783 of 783 shown")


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
    expect(page.locator("#status")).to_contain_text("next to its own colour")
    for row, column, colour in PUBLISHED.split():
        page.locator("#marbles button", has_text=COLOURS[colour]).click()
        page.get_by_label(f"cell {row},{column}").click()
    expect(page.locator("#status")).to_have_text("Solved!")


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
