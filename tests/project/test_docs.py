"""Tests that the manual's examples run, its figures are right and its links lead somewhere."""

import re
import shlex

import pytest

import everyway
from everyway.cli.arguments import COMMANDS

from helpers.effort import long_but_last
from helpers.paths import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def test_the_tutorial(run, write):
    sources = blocks("docs/tutorial.md", "python")
    assert len(sources) == 5
    for source in sources:
        assert run("verify", write(source, "mine.py")).code == 0


def test_the_page_on_games(run, write):
    assert run("verify", write(*blocks("docs/games.md", "python"), "hanoi.py")).code == 0
    assert everyway.count(write(*blocks("docs/games.md", "toml"))).optimum == 81


def test_the_example_files(write):
    for text in blocks("docs/files.md", "toml"):
        assert everyway.count(write(text)).all > 0


def test_the_readme_takes_the_fast_path(run, write):
    files = *blocks("README.md", "toml"), *blocks("README.md", "python")
    for text, name in zip(files, ["mine.toml", "game.toml", "mine.py"], strict=True):
        write(text, name)
    lines = blocks("README.md", "sh")[1].splitlines()
    *searches, _ = [run(*shlex.split(line, comments=True)[1:]) for line in lines]
    assert all(ran.code == 0 and "(native, " in ran.out + ran.err for ran in searches)
    assert "724 in all" in searches[2].out and "256 in all" in searches[3].out


# It takes a minute. The tests of calendars cover dice.
TOO_LONG = "calendar genius-square"


@pytest.mark.parametrize(
    "page", long_but_last(["design", "pictures", "games", "tutorial", "certificates", "solids"])
)
def test_the_commands_of_a_page_give_the_figures_in_their_comments(page, run, write):
    if page == "tutorial":
        write(blocks("docs/tutorial.md", "python")[0], "mine.py")
    for line in "".join(blocks(f"docs/{page}.md", "sh")).splitlines():
        if TOO_LONG not in line:
            ran = run(*shlex.split(line, comments=True)[1:])
            said = re.findall(r"\d+", (ran.out + ran.err).replace(",", ""))
            figures = re.findall(r"\d+", line.partition("  # ")[2].replace(",", ""))
            assert ran.code == 0 and set(figures) <= set(said), line


def test_the_page_on_solids_quotes_its_result(run):
    last_line = run("count", "sheaf", "--take-apart").out.splitlines()[-1]
    assert last_line in (ROOT / "docs/solids.md").read_text()


def test_the_page_on_toys(run, write):
    write(*blocks("docs/toys.md", "toml"), "card.toml")
    page, (commands,) = (ROOT / "docs/toys.md").read_text(), blocks("docs/toys.md", "sh")
    inline = re.findall(r"`(everyway \w+ [^`]*)`", page)
    for line in [*commands.splitlines(), *inline]:
        assert run(*shlex.split(line, comments=True)[1:]).code == 0, line
    assert "36 in all" in run("count", "card.toml").out


def test_the_api_example(capsys):
    exec(*blocks("docs/api.md", "python"), {})
    assert capsys.readouterr().out.count("orbit") == 2


def test_every_public_name_and_command_is_described():
    api, commands = ((ROOT / "docs" / page).read_text() for page in ("api.md", "commands.md"))
    assert [name for name in everyway.__all__ if f"`{name}" not in api] == []
    assert [name for name in COMMANDS if f"`{name}" not in commands] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        headings = re.findall(r"^#+ (.*)", target.read_text().lower().replace("'", ""), re.M)
        headings = [heading.replace("-", " ") for heading in headings]
        assert not anchor or anchor.replace("-", " ") in headings


def test_dask_is_started_on_this_machine_only():
    lines = "".join(blocks("docs/long-runs.md", "sh")).splitlines()
    commands = [line for line in lines if line.startswith("dask ")]
    assert len(commands) == 2
    assert all("--host 127.0.0.1 --dashboard-address 127.0.0.1:" in line for line in commands)
