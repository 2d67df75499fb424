"""Tests of the 3D view and of the slides that it plays, in a real browser."""

import math
from itertools import islice

import numpy as np
import pytest
from playwright.sync_api import expect

import everyway
from everyway.grids.slides import Slide
from everyway.pictures.slides import frames, instructions, with_unique_names

from helpers.pages import PHONE, button, cell, drag, middle, printed_pages, swipe
from helpers.solid_puzzles import cubes

# For each piece in the layers, its name with each cell that it covers.
IN_LAYERS = """() => [...document.querySelectorAll("#layers figure")].flatMap((figure) => {
  const layer = Number(figure.firstChild.textContent.split(" ")[1]);
  const places = [...Array(400).keys()].map((n) => [Math.floor(n / 20) - 7, (n % 20) - 7]);
  return [...figure.querySelectorAll("[data-name]")].flatMap((path) => places
    .filter(([row, column]) => path.isPointInFill(new DOMPoint(22 * column, 22 * row)))
    .map((place) => [path.dataset.name, layer, ...place]));
})"""
# The number of pixels of the view that are red, and that are blue.
SEEN = """() => {
  const canvas = document.querySelector(".viewer canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const seen = { red: 0, blue: 0 };
  for (let n = 0; n < data.length; n += 4) {
    if (data[n] > data[n + 2] + 60 && data[n + 1] > data[n + 2]) seen.red++;
    if (data[n + 2] > data[n] + 60) seen.blue++;
  }
  return seen;
}"""
CAMERA = "solid.viewer.save().camera"
CAGE = cubes("3x3x3", {"blue": ["###/###/###", "###/#.#/###", "###/###/###"], "red": "#"})


def in_layers(page):
    return {tuple(entry) for entry in page.evaluate(IN_LAYERS)}


def in_frame(frame):
    return {(patch.label, *own) for patch in frame.scene.patches for own in patch.cells}


def captions(play, *, apart):
    names = [step.patches[0].label for step in play.steps]
    return [*map(str, instructions(play.slides, names, apart=apart))]


@pytest.mark.parametrize("has_balls", [False, True])
def test_each_pixel_shows_what_a_ray_meets_first(has_balls, show):
    """The bodies have moved by fractions of a cell, so that no order of drawing would do."""
    rng = np.random.default_rng(3)
    points = [np.unique(rng.integers(0, 3, (6, 3)), axis=0) for _ in range(4)]
    shifts = rng.uniform(-1, 1, (4, 3))
    bodies = [
        {"points": own.tolist(), "shift": shift.tolist(), "fill": "#e69f00"}
        for own, shift in zip(points, shifts, strict=True)
    ]
    draw = """([bodies, hasBalls, camera]) => {
      const raster = new Raster(60, 60);
      const settings = { hasBalls, camera, background: "#ffffff", centre: [1, 1, 1] };
      raster.draw(bodies, { ...settings, scale: 10, lineWidth: 1 });
      return [...Array(3600).keys()].map((n) => raster.at(n % 60, Math.floor(n / 60))?.body ?? -1);
    }"""
    page = show(everyway.solutions(CAGE))
    centres = np.concatenate([own + shift for own, shift in zip(points, shifts, strict=True)]) - 1
    owners = np.repeat(range(4), [*map(len, points)])
    for turn, tilt in [(0.55, 0.5), (2.5, -0.9), (-1.2, 1.3)]:
        # In the order up, forward and right. From the front, the viewer looks along -forward.
        right = np.array([0, -math.sin(turn), math.cos(turn)])
        level = np.array([0, math.cos(turn), math.sin(turn)])
        near = level * math.cos(tilt) + np.array([math.sin(tilt), 0, 0])
        down = level * math.sin(tilt) - np.array([math.cos(tilt), 0, 0])
        rows, columns = (np.array(np.divmod(np.arange(3600), 60)) - 30) / 10
        starts = (np.outer(columns, right) + np.outer(rows, down))[:, None] - centres
        if has_balls:
            along = starts @ near
            inside = 0.25 - (starts**2).sum(2) + along**2
            depths = np.where(inside >= 0, np.sqrt(abs(inside)) - along, -np.inf)
        else:
            ends = np.sort([(side - starts) / near for side in (-0.5, 0.5)], axis=0)
            depths = np.where(ends[0].max(2) <= ends[1].min(2), ends[1].min(2), -np.inf)
        met = np.where(depths.max(1) > -np.inf, owners[depths.argmax(1)], -1)
        drawn = page.evaluate(draw, [bodies, has_balls, {"turn": turn, "tilt": tilt}])
        assert (met >= 0).sum() > 400 and (met != drawn).sum() <= 3  # A few lie just on a border.


def test_a_piece_in_a_cage_can_be_seen_in_four_ways(show):
    page = show(everyway.solutions(CAGE))
    page.evaluate("solid.show(laidBy(stepsOf(0)))")  # with no piece marked
    closed = page.evaluate(SEEN)
    assert closed["red"] == 0 < closed["blue"]
    page.locator(".legend button", has_text="blue").click()
    expect(page.locator(".legend")).to_contain_text("see-through")
    through = page.evaluate(SEEN)
    page.locator(".legend button", has_text="blue").click()
    alone = page.evaluate(SEEN)
    assert 0 < through["red"] <= alone["red"] and alone["blue"] == 0
    button(page, "Reset view").click()
    page.keyboard.press("e")
    assert min(page.evaluate(SEEN).values()) > 0
    page.keyboard.press("0")
    # A piece that has just moved shows through whatever is in front of it.
    pictures = {
        page.evaluate(f"""() => {{
          const laid = laidBy(stepsOf(0));
          solid.show(laid, laid.filter((patch) => labelOf(patch) === "{name}"));
          return document.querySelector(".viewer canvas").toDataURL();
        }}""")
        for name in ("red", "none")
    }
    assert len(pictures) == 2


@pytest.mark.firefox
def test_the_mouse_and_the_keys_turn_and_zoom(show):
    page = show(islice(everyway.solutions("kanoodle-pyramid"), 1))
    first, (x, y) = page.evaluate(CAMERA), middle(page.locator(".viewer canvas"))
    drag(page, (x, y), (x + 40, y + 20))
    page.mouse.wheel(0, -100)
    page.wait_for_function(f"() => {CAMERA}.zoom > 1")
    turned = page.evaluate(CAMERA)
    assert turned["turn"] < first["turn"] and turned["tilt"] > first["tilt"]
    page.keyboard.press("ArrowLeft")  # which still steps
    expect(page.locator("#status")).to_contain_text("move 11 of 12")
    page.reload()
    assert page.evaluate(CAMERA) == turned
    for key in ("0", "Shift+ArrowRight", "-"):
        page.keyboard.press(key)
    assert page.evaluate(CAMERA) == pytest.approx(
        first | {"turn": first["turn"] - math.pi / 12, "zoom": 0.8}
    )


def test_a_finger_turns_and_two_zoom(chromium_only, show):
    page = show(everyway.solutions("sheaf", take_apart=True), **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    first, (x, y) = page.evaluate(CAMERA), middle(page.locator(".viewer canvas"))
    swipe(page, ((x, y), (x + 60, y)))
    swipe(page, ((x - 20, y), (x - 40, y)), ((x + 20, y), (x + 40, y)))
    camera = page.evaluate(CAMERA)
    assert camera["turn"] < first["turn"] - 0.4 and camera["zoom"] == pytest.approx(2, abs=0.1)


def test_the_filter_takes_a_cell_in_space_and_draws_large_choices(show):
    page = show(everyway.solutions("soma"))
    page.click("#tab-filter")
    page.locator(".viewer canvas").click()  # The middle of the view is the middle of the cube.
    expect(cell(page, "1,1,1")).to_have_class("cell picked")
    page.locator("#choices button").first.scroll_into_view_if_needed()
    assert page.locator("#choices canvas").first.bounding_box()["width"] > 100
    page.locator("#choices button").first.click()
    assert len(in_layers(page)) == 4 and page.locator(".legend button").count() == 1


def test_a_flat_page_has_no_3d_code():
    flat, solid = (
        everyway.draw(everyway.solutions(n, limit=1), "html") for n in ("tetromino", "soma")
    )
    for name in (b"class Raster", b"function makeViewer", b"function makeSolid"):
        assert name in solid and name not in flat


@pytest.mark.long
def test_the_player_puts_an_assembly_together_and_takes_it_apart(show):
    (solution,) = found = list(everyway.solutions("sheaf", take_apart=True))
    play = with_unique_names(solution.play())
    page, each = show(found), list(frames(play))
    expect(page.locator("#status")).to_contain_text(f"(level 9.11.5.2), move {len(each)} of")
    page.keyboard.press("Home")
    for frame, caption in zip(each[::-1], captions(play, apart=False), strict=True):
        page.keyboard.press("ArrowRight")
        assert in_layers(page) == in_frame(frame) and page.inner_text("#status").endswith(caption)
    page.click("#apart")
    page.reload()
    assert in_layers(page) == in_frame(each[0]) and "move 0 of" in page.inner_text("#status")
    for number, caption in enumerate(captions(play, apart=True)):
        page.click("#forward")
        assert in_layers(page) == in_frame(each[number + (not each[number].leaves)])
        assert page.inner_text("#status").endswith(caption)


def test_copies_have_one_name_each_and_the_page_sets_groups_aside_as_the_sheets_do(show):
    puzzle = cubes("2x2x4", {"V": {"shape": "##/#.", "count": 4}, "D": {"shape": "##", "count": 2}})
    (solution,) = found = list(everyway.solutions(puzzle, take_apart=True, limit=1))
    play = with_unique_names(solution.play())
    for groups in ([(3, 4, 5), (4, 5), (5,), (2,), (1,)], [(1, 2, 3, 4, 5), (4, 5), (5,), (3,)]):
        slides = [Slide(pieces, (0, 1, 0), leaves=True) for pieces in groups]
        page = show(found)
        page.evaluate("slides => { data.solid.stage.slides[1] = slides; }", slides)
        for direction in ("together", "apart"):
            shown = page.evaluate(f"""() => {{
              data.solutions[1] = data.solutions[0];
              byId("{direction}").click();
              const view = mostImages;
              return [...Array(lengthOf(view)).keys()].map((n) => stage.show(view, n + 1));
            }}""")
            assert shown == captions(play._replace(slides=slides), apart=direction == "apart")
            assert any("aside" in text for text in shown)
    names = page.locator(".legend button").all_text_contents()
    assert sorted(names) == ["D#1", "D#2", "V#1", "V#2", "V#3", "V#4"]


def test_a_slide_is_animated(show):
    page = show(everyway.solutions("sheaf", take_apart=True))
    shifts = page.evaluate("""async () => {
      let clock = 0;
      performance.now = () => (clock += 50);
      const [shifts, show] = [[], solid.viewer.show];
      await new Promise((done) => {
        solid.viewer.show = (scene, pace) => {
          show(scene, pace);
          if (pace) shifts.push(`${scene.bodies.map(({ shift }) => shift)}`);
          else done();
        };
        goTo(state.step - 1);
      });
      return shifts;
    }""")
    assert len(set(shifts)) == len(shifts) > 3


def test_each_image_of_an_assembly_has_its_slides_turned_along(show):
    page = show(everyway.solutions("sheaf", take_apart=True))
    seen = set()
    for view in page.evaluate("matching([])"):
        page.evaluate(f"select({view}), goTo(lengthOf({view}) - 5)")
        seen.add(frozenset(in_layers(page)))
    images = everyway.solutions("sheaf", take_apart=True, symmetry="none")
    assert seen == {frozenset(in_frame(list(frames(image.play()))[5])) for image in images}


def test_a_burr_prints_all_its_slides_several_to_a_sheet(chromium_only, show):
    (solution,) = found = list(everyway.solutions("sheaf", take_apart=True))
    pages = printed_pages(show(found))
    assert len(pages) == 3 and "Solution 1: putting it together" in pages[0]
    for number, caption in enumerate(captions(solution.play(), apart=False), 1):
        assert f"{number}. {caption}" in pages[(number + 2) // 12]
