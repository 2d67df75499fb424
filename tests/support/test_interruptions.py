"""Tests that deliver a signal at a chosen step, since one can come between any two steps."""

import gc
import itertools
import json
import os
import subprocess
import sys

import pytest

from everyway.support import drafts

from helpers.processes import WINDOWS

KILLS = ["SIGBREAK"] if WINDOWS else ["SIGTERM", "SIGHUP"]


def interrupted(work, step):
    """Whether the work lasted until that step. Python acts on a signal at a call or after it."""
    steps = itertools.count()

    def profile(frame, event, argument):
        if event in ("call", "c_return") and next(steps) == step:
            del argument  # It may be a file's method, which the traceback would keep open.
            raise KeyboardInterrupt

    gc.disable()  # or other tests' finalisers would take some of the steps
    try:
        try:
            sys.setprofile(profile)
            work()
        finally:
            sys.setprofile(None)
    except (KeyboardInterrupt, AssertionError):
        drafts.discard_drafts()  # as the command does, while the error still holds the writer open
    finally:
        gc.enable()
    return next(steps) > step


def write_file(path, fails):
    with drafts.whole_file(path) as file:
        file.write(b"new")
        assert not fails


def write_folder(path, fails):
    with drafts.whole_folder(path, last="a") as draft:
        for name in "abc":
            (draft / name).write_text("new")
        assert not fails


def content(path):
    if path.is_dir():
        return {inner.name: content(inner) for inner in path.iterdir()}
    return path.read_text("utf-8")


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("fails", [False, True])
@pytest.mark.parametrize(
    "writer, prepare, whole",
    [
        (write_file, lambda path: None, "new"),
        (write_file, lambda path: path.write_text("old"), "new"),
        (write_folder, lambda path: None, dict.fromkeys("abc", "new")),
        (write_folder, lambda path: path.mkdir(), dict.fromkeys("abc", "new")),
    ],
    ids=["new file", "old file", "new folder", "empty folder"],
)
def test_output_is_whole_or_absent_after_ctrl_c_at_any_step(
    writer, prepare, whole, fails, tmp_path
):
    writer(tmp_path / "first", False)  # it fills caches, so it takes more steps than later ones
    for step in itertools.count():
        (folder := tmp_path / str(step)).mkdir()
        prepare(out := folder / "out")
        before = content(folder)
        after = before if fails else {"out": whole}
        if not interrupted(lambda out=out: writer(out, fails), step):
            break
        assert content(folder) in (before, after), step
    assert step > 20 and content(folder) == after


def python(source, folder, *words):
    command = [sys.executable, "-c", source, *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


# The command, which signals itself when a chosen function first returns.
SIGNALLED = """
import os, pathlib, signal, sys
sys.dont_write_bytecode = True  # which would make folders too
from everyway.cli import main

def after(module, name, way):
    original = getattr(module, name)
    def call(*arguments, **keywords):
        setattr(module, name, original)
        result = original(*arguments, **keywords)
        signal.raise_signal(way)
        return result
    setattr(module, name, call)

{}
sys.exit(main.main())
"""


@pytest.mark.parametrize("way", ["SIGINT", *KILLS])
@pytest.mark.parametrize(
    "moments",
    [
        ["os, 'mkdir'"],
        ["pathlib.Path, 'write_bytes'", "os, 'unlink'"],
        ["os, 'mkdir'", "main, 'printable'"],
    ],
    ids=["as the draft is made", "again as it is removed", "again as the message is written"],
)
def test_the_command_leaves_no_draft_and_no_traceback(moments, way, tmp_path):
    hooks = "\n".join(f"after({moment}, signal.{way})" for moment in moments)
    ran = python(SIGNALLED.format(hooks), tmp_path, "certify", "soma", "-o", "out")
    assert (ran.returncode, os.listdir(tmp_path)) == (130, []) and "Traceback" not in ran.stderr


def test_a_program_leaves_no_draft_when_it_exits(tmp_path):
    source = (
        "import everyway, os\n"
        "def interrupt(*arguments): os.rmdir = rmdir; raise KeyboardInterrupt\n"
        "rmdir, os.rmdir = os.rmdir, interrupt\n"
        "everyway.certify('soma', 'out', proof_limit=0)"
    )
    assert python(source, tmp_path).stderr.rstrip().endswith("KeyboardInterrupt")
    assert not os.listdir(tmp_path)


def test_a_kill_that_comes_twice_keeps_what_was_found(tmp_path):
    hooks = (
        "from everyway.cli.listing import Listing\n"
        f"after(Listing, '_write', signal.{KILLS[0]})\n"
        f"after(Listing, 'finish', signal.{KILLS[0]})"
    )
    ran = python(SIGNALLED.format(hooks), tmp_path, "enumerate", "dominoes", "-o", "out.json")
    result = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert (ran.returncode, result["stop"]) == (130, "interrupted") and result["solutions"]


FINALISER = """
import signal, time

class Slow:
    def __del__(self):
        {}

def puzzle():
    Slow()
    while True:
        time.sleep(0.01)
"""


@pytest.mark.parametrize(
    "line, words, code",
    [("signal.raise_signal(signal.SIGINT)", [], 130), ("while 1: pass", ["--time-limit=0"], 3)],
)
def test_a_stop_that_lands_in_a_finaliser_is_not_lost(line, words, code, write):
    path = write(FINALISER.format(line), "model.py")
    ran = python(SIGNALLED.format(""), path.parent, "count", path, *words)
    assert ran.returncode == code and "Traceback" not in ran.stderr
