"""Tests that the manual's examples run, its figures are right and its links lead somewhere."""

import inspect
import re
import shlex
import shutil

import pytest

import everyway
from everyway.registry import COMMANDS

from helpers.effort import long_but_last
from helpers.paths import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
REFERENCE = sorted(DOCS.glob("reference/*.md"))


def text_of(page):
    """Returns a page's Markdown. The page is a path, or a name such as `how-to/design`."""
    return (DOCS / page).with_suffix(".md").read_text("utf-8")


def blocks(page, language):
    """Returns the page's blocks of code in this language."""
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.S)


def code_spans(page):
    """Returns the code that stands within the page's sentences and tables."""
    return re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text_of(page), flags=re.S))


def commands_of(page):
    """Returns the page's `everyway` commands: those in blocks, and then those in sentences."""
    lines = [*"".join(blocks(page, "sh")).splitlines(), *code_spans(page)]
    return [line for line in lines if re.match(r"everyway [a-z]", line)]


def save_files(page, write):
    """Saves each block that the page tells its reader to save, and returns the paths."""
    pattern = r"\b[Ss]ave\s[^.`]*\sas\s+`(\S+)`.*?```\w+\n(.*?)```"
    return [write(text, name) for name, text in re.findall(pattern, text_of(page), re.S)]


def arguments(command):
    return shlex.split(command, comments=True)[1:]


def test_the_example_models_give_the_counts_that_they_expect(run, write):
    pages = "getting-started/model", "getting-started/game", "how-to/checking", "how-to/or-tools"
    pages += ("how-to/isomorphism",)
    paths = [path for page in pages for path in save_files(page, write)]
    assert len(paths) == 8
    for path in paths:
        assert run("verify", path).code == 0


def test_the_example_files(write):
    packing, neighbours, expect = blocks("reference/files", "toml")
    assert everyway.count(write(packing)).all > 0
    assert everyway.count(write(neighbours)).all > 0
    assert everyway.load(write(packing + expect)).expect
    assert everyway.count(write(*blocks("reference/games", "toml"))).optimum == 81


def test_the_first_puzzles_take_the_fast_path(run, write):
    page = "getting-started/first-count"
    save_files(page, write)
    searches = [run(*arguments(line)) for line in blocks(page, "sh")[-1].splitlines()]
    assert all(ran.code == 0 and "(native, " in ran.out + ran.err for ran in searches)
    assert "724 in all" in searches[2].out and "256 in all" in searches[3].out


# It takes a minute. The tests of calendars cover dice.
TOO_LONG = "calendar genius-square"

# The guide to long runs is left out, because its commands take minutes or need a cluster.
PAGES_WITH_COMMANDS = [
    *(f"how-to/{name}" for name in ("design", "pictures", "making", "checking", "or-tools")),
    *(f"reference/{name}" for name in ("commands", "json", "files", "other-formats", "games")),
    *(f"getting-started/{name}" for name in ("first-count", "toy", "model", "game")),
    "explanation/models",
    *(["how-to/minizinc"] if shutil.which("minizinc") else []),
    "reference/solids",
]


@pytest.mark.parametrize("page", long_but_last(PAGES_WITH_COMMANDS))
def test_the_commands_of_a_page_give_the_figures_in_their_comments(page, run, write):
    save_files(page, write)
    commands = [line for line in commands_of(page) if TOO_LONG not in line]
    assert commands
    for line in commands:
        ran = run(*arguments(line))
        said = re.findall(r"\d+", (ran.out + ran.err).replace(",", ""))
        figures = re.findall(r"\d+", line.partition("  # ")[2].replace(",", ""))
        assert ran.code == 0 and set(figures) <= set(said), line


def test_quoted_output_is_real(run):
    last_line = run("count", "sheaf", "--take-apart").out.splitlines()[-1]
    assert last_line in text_of("reference/solids")
    command, message = blocks("reference/limits", "text")[0].splitlines()
    run(*arguments(command.removeprefix("$ "))).refused(message)


def test_the_page_on_toys(run, write):
    save_files("getting-started/toy", write)
    for line in commands_of("getting-started/toy"):
        assert run(*arguments(line)).code == 0, line
    assert "36 in all" in run("count", "card.toml").out


def test_the_python_examples_of_the_reference(capsys):
    for page in REFERENCE:
        for source in blocks(page, "python"):
            exec(source, {})
    assert capsys.readouterr().out.count("orbit") == 2


def test_every_public_name_and_command_is_described():
    api = "".join(text_of(f"reference/{name}") for name in ("api", "modelling", "games"))
    assert [name for name in everyway.__all__ if f"`{name}" not in api] == []
    assert [name for name in COMMANDS if f"`{name}" not in text_of("reference/commands")] == []


# The reference writes a method as `model.exactly(...)`. These make the objects before the dot.
OWNERS = {
    "": lambda: everyway,
    "Model": lambda: everyway.Model,
    "model": lambda: everyway.Model(),
    "x": lambda: everyway.Model().integer("x", 0, 1),
    "game": lambda: everyway.Game({0: 0}),
    "puzzle": lambda: everyway.load("queens"),
    "rules": lambda: everyway.Rules,
    "search": lambda: everyway.solutions("soma"),
    "result": lambda: everyway.count("soma"),
    "solution": lambda: next(everyway.solutions("soma")),
    "comparison": lambda: everyway.compare("neighbours", backends=["dfs"]),
    "dates": lambda: everyway.calendar(),
    "orders": lambda: everyway.move_orders("neighbours"),
}
PYTHONS_OWN_CALLS = {
    "set()",
    "abs(x)",
    "divmod(x, y)",
    "max(a, b)",
    "sys.set_int_max_str_digits(0)",
}
SIGNATURES = [
    span
    for page in REFERENCE
    for span in code_spans(page)
    if re.fullmatch(r"[\w.]+\(.*\)", span, re.S) and span not in PYTHONS_OWN_CALLS
]


def parameters_of(function):
    """Returns the name, kind and default of each parameter but `self`, in order."""
    parameters = inspect.signature(function).parameters.values()
    return [(each.name, each.kind, each.default) for each in parameters if each.name != "self"]


@pytest.mark.parametrize("signature", SIGNATURES, ids=lambda text: text.partition("(")[0])
def test_a_signature_in_the_reference_is_the_real_one(signature):
    path, _, parameters = signature.removesuffix(")").partition("(")
    owner, _, name = path.rpartition(".")
    documented = eval(f"lambda {parameters}: None", {})
    assert parameters_of(documented) == parameters_of(getattr(OWNERS[owner](), name))


def test_the_reference_shows_the_signature_of_every_public_function():
    shown = {signature.partition("(")[0] for signature in SIGNATURES}
    functions = {name for name in everyway.__all__ if name.islower()}
    assert functions | {"Custom", "Game", "Symmetry"} <= shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert anchor in anchors, path


def test_the_readme_links_to_every_page():
    readme = text_of(ROOT / "README.md")
    pages = [page.relative_to(ROOT).as_posix() for page in DOCS.rglob("*.md")]
    assert [page for page in pages if f"({page})" not in readme] == []


def test_dask_is_started_on_this_machine_only():
    lines = "".join(blocks("how-to/long-runs", "sh")).splitlines()
    commands = [line for line in lines if line.startswith("dask ")]
    assert len(commands) == 2
    assert all("--host 127.0.0.1 --dashboard-address 127.0.0.1:" in line for line in commands)
