"""Tests of the command edit: what its server refuses, what it saves, and how it counts."""

import gzip
import json
import os
import re
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

import everyway
from everyway.support import limits

from helpers.processes import has_ended, interrupt, needs_unix, start, wait_for
from helpers.sample_puzzles import TWINS


def retitle(editor, title):
    drawing = editor.view["drawing"]
    assert (
        editor.act("draw", drawing | {"settings": drawing["settings"] | {"title": title}}) is None
    )


def test_the_server_answers_only_its_own_page(edit, tmp_path):
    editor = edit("new.toml")
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/", editor.address)
    sockets = psutil.Process(editor.process.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
    port = editor.host.partition(":")[2]
    body = json.dumps({"action": "start", "value": "hex", "revision": 0})
    for route in ("", "editor.js", "view", "count?0", "preview", "act"):
        content = body if route == "act" else None
        for path in (f"/{route}", f"/{'x' * 32}/{route}", f"{editor.path[:-2]}/{route}"):
            assert editor.request(path, content)[0] == 403
        for header in (
            {"Host": "puzzles.example"},
            {"Host": f"localhost:{port}"},
            {"Origin": "http://puzzles.example"},
            {"Origin": "null"},
        ):
            assert editor.request(editor.path + route, content, **header)[0] == 403
    assert editor.view["revision"] == 0 and not os.listdir(tmp_path)
    assert editor.request("/", method="PUT")[0] == 403
    assert editor.request(editor.path + "../pyproject.toml")[0] == 404
    assert editor.request(editor.path + "act", body, Origin=f"http://{editor.host}")[0] == 200
    assert editor.request(editor.path + "act", body)[0] == 409  # Its revision is now out of date.

    status, answer = editor.request(editor.path + "act", b" " * (limits.REQUEST_BYTES + 1))
    assert status == 413 and b"the limit is 4,000,000" in answer
    for content in (b"[]", b"\xff", b"[" * 100_000):
        assert editor.request(editor.path + "act", content)[0] == 400
    drawing = editor.view["drawing"]
    for action, value, words in [
        ("draw", drawing | {"size": [150, 150]}, "22,500, and the limit is 10,000"),
        ("draw", drawing | {"pieces": drawing["pieces"] * 2}, "'A' is empty or already taken"),
        ("draw", drawing | {"size": [1, "x"]}, "does not hold a drawing"),
        ("draw", None, "does not hold a drawing"),
        ("type", 'family = "packing"\nboard = "400x400"\npieces = "dominoes"', "limit is 100,000"),
        ("add set", "dominoes", 'needs grid = "square"'),
        ("save", None, "not saved, because it is no puzzle yet"),
        ("run", None, "unknown action"),
    ]:
        assert words in editor.act(action, value)
    assert editor.view["drawing"] == drawing


@needs_unix
def test_the_address_that_a_browser_is_started_with_works_once(tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/address"\n')
    browser.chmod(0o755)
    with start(
        "edit", "soma", env={**os.environ, "BROWSER": str(browser)}, cwd=tmp_path
    ) as process:
        try:
            address, seen = process.stdout.readline().strip(), tmp_path / "address"
            once = wait_for(lambda: seen.exists() and seen.read_text().strip())
            opener = build_opener(ProxyHandler({}))
            assert once != address and opener.open(once).url == address
            with pytest.raises(HTTPError, match="403"):
                opener.open(once)
        finally:
            process.kill()


def test_a_file_that_changed_on_disk_is_never_overwritten(edit, write):
    path = write(TWINS.replace("\n", "\r\n"))
    editor = edit(path)
    retitle(editor, "Mine")
    assert editor.act("save") is None and editor.view["isSaved"]
    assert everyway.load(path).title == "Mine" and b"\n" not in path.read_bytes().replace(
        b"\r\n", b""
    )
    write(theirs := f'title = "Theirs"\n{TWINS}')
    retitle(editor, "Mine again")
    assert "has changed on disk" in editor.act("save") and path.read_text("utf-8") == theirs
    assert os.listdir(path.parent) == [path.name]
    assert editor.act("read") is None and editor.view["text"] == theirs
    assert editor.act("step", -1) is None and editor.act("save") is None
    assert everyway.load(path).title == "Mine again"


@pytest.mark.parametrize("name", ["soma", "soma.xmpuzzle", "soma.toml", "soma.toml.gz"])
def test_only_plain_toml_is_saved_in_place(name, edit, write, tmp_path):
    """The file soma.toml here holds BurrTools' XML."""
    burr = everyway.export("soma", "xmpuzzle").encode()
    contents = {"soma.xmpuzzle": burr, "soma.toml": burr}
    contents["soma.toml.gz"] = gzip.compress(everyway.export("soma", "toml").encode())
    for own, content in contents.items():
        write(content, own)
    editor = edit(name)
    retitle(editor, "Mine")
    assert editor.act("save") is None
    assert {own: (tmp_path / own).read_bytes() for own in contents} == contents
    assert everyway.count(tmp_path / "soma-2.toml").distinct == 240


def test_what_cannot_be_edited_is_refused_before_anything_runs(run, write, tmp_path):
    model = write(f"open({str(tmp_path / 'ran')!r}, 'w')", "model.py")
    for name in (model, "queens"):
        run("edit", name).refused("and not a Python model")
    assert not (tmp_path / "ran").exists()
    run("edit", write("", "a.cnf")).refused("a.cnf", "not a .cnf file")
    run("edit", "tetromnio").refused("did you mean 'tetromino'")
    run("edit", "absent.xmpuzzle").refused("absent.xmpuzzle", "no such file")
    run("edit", write(TWINS.replace("2x2", "2y2"))).refused("puzzle.toml: board")
    run("edit", write(TWINS.replace("2x2", "150x150"))).refused("puzzle.toml", "for the editor")
    run("edit", "soma", "-o", write(TWINS)).refused("exists already")
    run("edit", "soma", "--set", "board=2x2").refused("BurrTools")


@pytest.mark.long
def test_a_change_cancels_a_long_search_whose_counts_are_marked_as_bounds(edit):
    editor = edit("y-pentacubes", "--jobs", 1)
    running = editor.until(lambda state: "fraction" in state)
    assert running["isRunning"] and all(n.endswith("+") for n in running["counts"].values())
    children = psutil.Process(editor.process.pid).children()
    assert editor.act("type", TWINS) is None
    assert editor.counted["counts"] == {"distinct": "1", "rotations": "1", "all": "2"}
    wait_for(lambda: any(map(has_ended, children)))
    assert editor.act("step", -1) is None
    editor.until(lambda state: "fraction" in state)
    assert editor.act("stop") is None
    stopped = editor.counted
    assert stopped["counts"]["all"].endswith("+") and "lower bounds" in stopped["sentences"][0]


@pytest.mark.long
def test_a_search_keeps_to_the_limit_on_memory(edit, write):
    text = 'family = "sliding"\ntiles = true\nstart = "AABBC/CDDEE/FFGGH/HIIJ./....."\n'
    editor = edit(
        write(text + 'goal = "...../.JIIH/HGGFF/EEDDC/CBBAA"\nmetric = "step"'), "--memory", 50
    )
    state = editor.counted
    assert state["stop"] == "memory" and state["counts"]["all"] == "0+"
    assert "limit of 50 MB" in state["sentences"][0]


@pytest.mark.long
def test_a_counting_process_that_dies_is_replaced(edit):
    editor = edit("y-pentacubes", "--jobs", 1)
    editor.until(lambda state: "fraction" in state)
    for child in psutil.Process(editor.process.pid).children():
        child.kill()
    assert "ended early" in editor.counted["fault"]
    assert editor.act("type", TWINS) is None and editor.counted["counts"]["all"] == "2"


def test_ctrl_c_ends_it_and_prints_what_was_not_saved(edit):
    editor = edit("tetromino")
    retitle(editor, "Mine")
    interrupt(editor.process)
    out, err = editor.process.communicate()
    assert editor.process.returncode == 0 and "were not saved" in err
    assert everyway.from_table(everyway.read_table(out)).title == "Mine"
