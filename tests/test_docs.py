import re

import pytest
from support import ROOT

import everyway
from everyway.cli.arguments import COMMANDS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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
    for text in (*blocks("docs/files.md", "toml"), *blocks("README.md", "toml")):
        assert everyway.count(write(text)).all > 0


def test_the_page_on_solids(run):
    (commands,) = blocks("docs/solids.md", "sh")
    for line in commands.splitlines():
        assert run(*line.partition("#")[0].split()[1:]).code == 0
    last_line = run("count", "sheaf", "--take-apart").out.splitlines()[-1]
    assert last_line in (ROOT / "docs/solids.md").read_text()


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
