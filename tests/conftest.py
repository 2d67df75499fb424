import json
import os
import shutil
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings

import everyway
from everyway.cli.main import main

pytest.register_assert_rewrite("helpers")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate, Phase.shrink],
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("ci", settings.get_profile("seeded"), max_examples=80)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=500
)
settings.load_profile(PROFILE := os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


def pytest_runtest_setup(item):
    if PROFILE == "seeded" and item.get_closest_marker("long"):
        pytest.skip("it is long; HYPOTHESIS_PROFILE=ci runs it, as .ci/run does")
    is_in_firefox = hasattr(item, "callspec") and item.callspec.params.get("browser") == "firefox"
    if is_in_firefox and PROFILE != "thorough" and not item.get_closest_marker("firefox"):
        pytest.skip("Firefox is slow to drive; HYPOTHESIS_PROFILE=thorough runs every test in it")


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words, code=2):
        """Asserts one clear message, and no result."""
        assert (self.code, self.out) == (code, ""), self
        lines = [line for line in self.err.splitlines() if not line.startswith("note: ")]
        assert len(lines) == 1 and lines[0].startswith("everyway: "), self
        assert all(word in lines[0] for word in words), self


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*words):
        try:
            code = main(list(map(str, words)))
        except SystemExit as stop:
            code = stop.code
        return Ran(code, *capfd.readouterr())

    return command


@pytest.fixture
def write(tmp_path):
    def file(content, name="puzzle.toml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file


@pytest.fixture
def outside():
    """Other people's files, which are not ours to ship."""
    folder = Path(os.environ.get("EVERYWAY_SAMPLES", Path(__file__).parents[2] / "shared"))

    def path(name):
        if not (folder / name).exists():
            pytest.skip(f"{name} is not in the folder that EVERYWAY_SAMPLES names")
        return folder / name

    return path


BROWSERS = {
    "chromium": ["chromium", "chromium-browser", "google-chrome"],
    "firefox": ["firefox-esr", "firefox"],
}
QUIET = ["background-networking", "component-update", "sync", "gpu"]


@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.long)]
)
def browser(request):
    from playwright.sync_api import sync_playwright

    if not (path := next(filter(None, map(shutil.which, BROWSERS[request.param])), None)):
        pytest.skip(f"no {request.param.title()} is on the PATH")
    with sync_playwright() as playwright:
        if request.param == "firefox":  # An ordinary Firefox is driven through WebDriver BiDi.
            launched = playwright.firefox.launch(executable_path=path, channel="moz-firefox")
        else:
            flags = [f"--disable-{feature}" for feature in QUIET]
            launched = playwright.chromium.launch(executable_path=path, args=flags)
        yield launched
        launched.close()


@pytest.fixture
def chromium_only(browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright can touch, print and switch to dark mode only in Chromium")


@pytest.fixture
def show(browser, tmp_path):
    """Opens the page of a puzzle or of solutions, or the one at a path or an address."""
    troubles, pages = [], {}

    def page_of(what, **options):
        path = what if isinstance(what, Path | str) else tmp_path / f"{next(numbers)}.html"
        if path is not what:
            everyway.save(what, path)
        address = path if isinstance(path, str) else path.as_uri()
        allowed.append(address.partition("#")[0] if address is path else "file:")
        if (key := repr(options)) not in pages:
            page = pages[key] = browser.new_page(**options)
            for event in ("pageerror", "dialog"):
                page.on(event, lambda trouble: troubles.append(trouble))
            page.on("request", lambda r: r.url.startswith((*allowed,)) or troubles.append(r.url))
        pages[key].goto(address)
        return pages[key]

    numbers, allowed = count(), ["data:", "blob:"]
    yield page_of
    for page in pages.values():
        page.close()
    assert not troubles
