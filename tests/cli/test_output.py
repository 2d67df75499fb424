"""Tests that output never destroys a file, and is never mislabelled or left half written."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

import everyway
from everyway.support.drafts import discard_drafts, whole_file, whole_folder

from helpers.processes import WINDOWS, needs_unix, start, wait_for

TWINS = 'family = "packing"\nboard = "2x2"\n[pieces]\nD = { shape = "##", count = 2 }\n'


def shell(line, folder):
    line = line.replace("everyway", f'"{sys.executable}" -m everyway')
    return subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True)


@needs_unix
@pytest.mark.parametrize(
    "target",
    [
        "/dev/stdout >>",
        "/dev/stderr 2>>",
        "/dev/fd/3 3>>",
        "/proc/self/fd/1 >>",
        "log >>",
        "log 3>>",
    ],
)
def test_a_log_that_the_shell_opened_is_appended_to(target, write):
    if "/proc" in target and sys.platform != "linux":
        pytest.skip("only Linux has /proc")
    log = write("before\n", "log")
    assert shell(f"everyway count queens -o {target} log", log.parent).returncode == 0
    assert log.read_text("utf-8").startswith("before\nqueens: 12 distinct")


def test_a_certificate_in_the_working_folder(run):
    before = os.stat(".")
    assert run("certify", "neighbours", "-o", ".").code == 0
    assert os.path.samestat(before, os.stat(os.getcwd())) and run("check", ".").code == 0
    assert not [name for name in os.listdir() if name.startswith(".")]
    run("certify", "neighbours", "-o", ".").refused("not an empty folder")
    run("check", ".", "-o", "manifest.json").refused("part of the certificate")


def test_a_failed_certificate_leaves_the_folder_empty(run):
    run("certify", "tetromino", "-o", ".", "--proof-limit", 0).refused("too large", code=3)
    assert not os.listdir()


@pytest.mark.parametrize(
    "words",
    [
        "show soma -o x.xmpuzzle",
        "export soma -o x.cnf.gz",
        "show soma -o x.dxf",
        "show soma -o X.STL",
        "count soma -o x.xlsx",
        "count soma -o x.dlx",
        "enumerate soma -o x.cnf",
        "list -o x.py",
    ],
)
def test_a_suffix_that_names_another_format(words, run):
    run(*words.split()).refused(words.split()[-1], "cannot write")
    assert not os.listdir()


def test_suffixes_that_name_no_format_and_formats_that_are_asked_for(run, tmp_path):
    for name in ("x.txt", "x.out", "run.1", "plain"):
        assert run("count", "queens", "-o", name).code == 0
        assert (tmp_path / name).read_text("utf-8").startswith("queens: 12 distinct")
    ran = run("count", "queens", "-o", "x.xml", "--format", "json")
    assert "its suffix names xml" in ran.err and json.loads((tmp_path / "x.xml").read_text("utf-8"))


@pytest.mark.parametrize(
    "words",
    [
        "export puzzle.toml -o puzzle.toml",
        "export puzzle.toml -o link.toml",
        "sweep puzzle.toml --over n=1..2 --set board=2x{n} -o puzzle.toml --format csv",
        "count puzzle.toml --checkpoint puzzle.toml",
    ],
)
def test_the_puzzle_is_never_written_over(words, run, write):
    path = write(TWINS)
    link = path.with_name("link.toml")
    link.hardlink_to(path) if WINDOWS else link.symlink_to(path)  # Symbolic ones need a privilege.
    run(*words.split()).refused("the puzzle's own file")
    assert path.read_text("utf-8") == TWINS


def test_two_outputs_cannot_be_one_file(run):
    run("compare", "queens", "-o", "a.svg", "--plot", "./a.svg").refused("one file")


def test_the_indices_of_a_b_file_rise_by_one(run):
    words = ["sweep", "dominoes", "--set", "board={n}x{n}", "--format", "bfile"]
    ran = run(*words, "--over", "n=2..8:2")
    assert ran.out == "1 2\n2 36\n3 6728\n4 12988816\n" and "n = 2k\n" in ran.err  # OEIS A004003
    assert "n = 2k + 1" in run(*words, "--over", "n=3..5:2").err


@pytest.mark.parametrize("control", ["\x1b", "\x9b", "\u202e"])
def test_no_format_passes_a_control_character_on(control, run, write):
    name = f"a{control}[2J"
    cover = write(f"{name} b\n{name} b\n", "f.dlx")
    packing = write(TWINS.replace("D =", f"{json.dumps(name)} ="))
    exported = run("export", cover, "--format", "dlx").out
    assert control not in exported and everyway.count(write(exported, "again.dlx")).all == 1
    for format in ("toml", "dlx", "dimacs"):
        assert control not in run("export", packing, "--format", format).out
    for path in (cover, packing):
        ran = run("enumerate", path, "--format", "json")
        assert control not in ran.out and json.dumps(name) in json.dumps(ran.json)


@needs_unix
def test_a_signal_cuts_no_write_short():
    unbuffered = {**os.environ, "PYTHONUNBUFFERED": "1"}
    with start("export", "tetromino", env=unbuffered) as process:
        first = process.stdout.read(1)  # the rest is too much for the pipe, so it waits in a write
        process.send_signal(signal.SIGALRM)
        time.sleep(0.1)
        assert first + process.stdout.read() == everyway.export("tetromino")


def test_a_models_own_files_are_flushed_after_a_stop(write):
    source = "import everyway\nlog = open('log', 'w')\nlog.write('kept')\n"
    path = write(source + "def puzzle(): return everyway.load('dominoes')", "logs.py")
    assert shell("everyway enumerate logs.py --time-limit 0", path.parent).returncode == 3
    assert path.with_name("log").read_text("utf-8") == "kept"


@needs_unix
def test_closed_streams(tmp_path):
    for option in ("", "-o /dev/stdout"):
        ran = shell(f"everyway count queens {option} >&-", tmp_path)
        assert ran.returncode == 2 and ran.stderr.startswith("everyway: standard output is closed")
    assert shell("everyway enumerate queens -o all.json >&- 2>&- <&-", tmp_path).returncode == 0
    assert json.loads((tmp_path / "all.json").read_text("utf-8"))["all"] == 92
    ran = shell("everyway count nothing 2>&-", tmp_path)
    assert (ran.returncode, ran.stdout) == (2, "")


@needs_unix
@pytest.mark.parametrize("way", ["SIGHUP", "SIGTERM"])
@pytest.mark.parametrize("command", ["enumerate dominoes", "certify pentominoes"])
def test_a_hang_up_leaves_no_draft(command, way, tmp_path):
    with start(*command.split(), "-o", "out", cwd=tmp_path) as process:
        wait_for(lambda: list(tmp_path.glob(".everyway-*")))
        process.send_signal(signal.Signals[way])
        assert process.wait() == 130
    assert set(os.listdir(tmp_path)) <= {"out"}


def test_a_result_that_cannot_take_its_place_is_kept_beside_it(tmp_path):
    refusal = pytest.raises(everyway.ResourceError, match="the result is in")
    with refusal as failure, whole_file(tmp_path / "out.txt") as file:
        file.write(b"hours of work")
        (tmp_path / "out.txt").mkdir()
    (spare,) = tmp_path.glob("everyway-*.txt")
    assert spare.read_bytes() == b"hours of work" and spare.name in str(failure.value)
    assert len(os.listdir(tmp_path)) == 2


def test_a_file_that_another_program_has_open(run, write):
    path = write("old", "out.txt")
    with path.open() as reader:
        ran = run("count", "queens", "-o", path)
        assert reader.read() == "old"
    if WINDOWS:  # It cannot replace such a file, so the command refuses before it searches.
        ran.refused("out.txt", "another program has it open")
        ran = run("count", "queens", "-o", path)
    assert ran.code == 0 and path.read_text("utf-8").startswith("queens: 12 distinct")
    assert os.listdir() == ["out.txt"]


def test_the_null_device_is_not_taken_for_standard_output():
    with start("count", "queens", "-o", os.devnull) as process:
        assert process.communicate()[0] == "" and process.returncode == 0


def test_paths_with_spaces_and_accents(run, tmp_path):
    folder = tmp_path / "Mes énigmes 日本"
    folder.mkdir()
    (puzzle := folder / "deux dés.toml").write_text(TWINS)
    options = ["--backend", "sat", "--jobs", 2, "--checkpoint", folder / "déjà vu"]
    assert run("count", puzzle, *options, "-o", folder / "résultat.json").code == 0
    assert json.loads((folder / "résultat.json").read_text("utf-8"))["all"] == 2
    assert run("certify", puzzle, "-o", folder / "la preuve é").code == 0
    assert run("check", folder / "la preuve é").out.startswith("deux dés: ")


@pytest.mark.parametrize("encoding", ["cp437", "cp1252", "ascii"])
def test_both_streams_are_utf_8_whatever_the_system_uses(encoding):
    environment = {**os.environ, "PYTHONIOENCODING": encoding}
    with start("enumerate", "tetromino", "--limit", 1, env=environment) as process:
        assert "─" in process.communicate()[0]
    with start("count", "énigme 日本.toml", env=environment) as process:
        assert "énigme 日本.toml" in process.communicate()[1]


def test_a_folder_that_is_used_meanwhile_keeps_both_results(tmp_path):
    refusal = pytest.raises(everyway.ResourceError, match="meanwhile; the result is in")
    with refusal, whole_folder(tmp_path, last="a") as draft:
        (draft / "a").write_text("ours")
        (tmp_path / "a").write_text("theirs")
    assert sorted(path.read_text() for path in tmp_path.rglob("a")) == ["ours", "theirs"]


def test_a_draft_that_cannot_be_renamed_at_all_is_kept(tmp_path, monkeypatch):
    def refuse(*paths):
        raise OSError("it is busy")

    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(os, "rename", refuse)
    with pytest.raises(everyway.ResourceError) as failure, whole_file(tmp_path / "out") as file:
        file.write(b"hours of work")
    discard_drafts()
    (kept,) = tmp_path.iterdir()
    assert kept.read_bytes() == b"hours of work" and str(failure.value).endswith(kept.name)
