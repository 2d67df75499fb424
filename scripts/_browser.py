"""The editor and the 3D view in headless Chromium, for the benchmark. All times are in seconds."""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from time import perf_counter

import everyway

REPEATS = 21

# Resolves to the milliseconds from the next release of the pointer until the counts have this text.
UNTIL_COUNTS = """(text) => {
  window.measured = new Promise((done) => {
    addEventListener("pointerup", ({ timeStamp }) => {
      const observer = new MutationObserver(() => {
        if (byId("distinct").textContent !== text) return;
        observer.disconnect();
        done(performance.now() - timeStamp);
      });
      observer.observe(byId("counts"), { childList: true, subtree: true });
    }, { once: true, capture: true });
  });
}"""
# Returns the milliseconds that each of some frames takes to draw while the assembly turns.
FRAMES = """async (pace) => {
  const show = solid.viewer.show;
  let scene;
  solid.viewer.show = (shown) => (scene = shown);
  update({});
  solid.viewer.show = show;
  const times = [];
  for (let frame = 0; frame < 60; frame++) {
    await new Promise(requestAnimationFrame);
    solid.viewer.save().camera.turn += 0.1;
    const started = performance.now();
    show(scene, pace);
    // Reading a pixel makes the browser finish its drawing.
    document.querySelector(".viewer canvas").getContext("2d").getImageData(0, 0, 1, 1);
    times.push(performance.now() - started);
  }
  return times;
}"""


@contextmanager
def new_page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path, flags = shutil.which("chromium"), ["--disable-gpu", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        yield browser.new_page(viewport={"width": 1280, "height": 800})
        browser.close()


def warm_count():
    """Returns the median time of counting the tetromino box in a warm process."""
    times = []
    for _ in range(REPEATS + 1):
        started = perf_counter()
        everyway.count("tetromino")
        times.append(perf_counter() - started)
    return median(times[1:])


def clicks():
    """Returns the times from a click that completes the tetromino box until the page shows 783."""
    command = [sys.executable, "-m", "everyway", "edit", "tetromino", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as editor, new_page() as page:
        try:
            page.goto(editor.stdout.readline())
            times = []
            for number in range(2 * REPEATS):  # Each other click takes a corner away.
                page.wait_for_timeout(1000)
                page.evaluate(UNTIL_COUNTS, "783" if number % 2 else "0")
                page.get_by_label("cell 4,7").click()
                times.append(page.evaluate("measured") / 1000)
            return times[1::2]
        finally:
            editor.kill()


def largest_burr(folder):
    """Returns the first solution, with its slides, of the file whose pieces have the most cubes."""
    puzzles = []
    for path in folder.glob("*.xmpuzzle"):
        with suppress(everyway.InputError):  # A file may have a grid that is not supported.
            puzzles.append(everyway.load(path))
    cubic = (puzzle for puzzle in puzzles if puzzle.spec.grid.has_cubes)
    largest = max(cubic, key=lambda puzzle: puzzle.spec.least_area)
    return next(everyway.solutions(largest, take_apart=True, limit=1))


def frames(solution):
    """Returns the times of frames of the 3D view, while it moves and for a still picture."""
    with tempfile.TemporaryDirectory() as folder, new_page() as page:
        everyway.save(solution, path := Path(folder, "burr.html"))
        page.goto(path.as_uri())
        paces = ("moving", "still")
        return {pace: [time / 1000 for time in page.evaluate(FRAMES, pace)] for pace in paces}
