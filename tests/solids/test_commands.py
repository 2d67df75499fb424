"""Tests that each command takes assemblies apart, or refuses with a clear message."""

import pytest

import everyway

from helpers import brute_force as brute
from helpers.backends import BACKENDS, MODEL_BACKENDS
from helpers.paths import ROOT
from helpers.solid_puzzles import SHELL, apart, cubes

SEALED = ROOT / "tests/cases/sealed-box.toml"


def test_json_and_text(run):
    found = run("enumerate", "sheaf", "--take-apart", "--format", "json").json
    (solution,) = found["solutions"]
    assert (found["distinct"], found["assemblies"], found["level"]) == (1, 12, solution["level"])
    assert [moves for moves, _ in brute.separations(solution)] == solution["level"]
    assert "undecided" not in found and "buildable" not in solution
    assert "assemblies" not in run("count", "sheaf", "--format", "json").json
    assert (
        "Of 12 assemblies, 1 comes apart. Highest level: 9."
        in run("count", "sheaf", "--take-apart").out
    )


def test_counting_without_listing_does_not_bypass_it():
    """Without taking apart, dynamic programming counts these."""
    pieces = {"box": {"shape": SHELL, "count": [0, 1]}, "dot": {"shape": "#", "count": "any"}}
    puzzle = cubes("3x3x5", pieces)
    for backend in ("auto", *MODEL_BACKENDS):
        assert everyway.count(puzzle, backend=backend).all == 4
        assert everyway.count(puzzle, backend=backend, take_apart=True).all == 1


def test_the_questions_that_take_it(run):
    one = {solution.facts for solution in apart("sheaf", symmetry="none")[0]}
    drawn = everyway.sample("sheaf", 30, take_apart=True)
    assert len(one) == 8 and {s.facts for s in drawn} <= one and len({s.facts for s in drawn}) > 4
    assert all(brute.separations(solution.to_dict())[0][0] == 9 for solution in drawn)
    assert everyway.hint("sheaf", take_apart=True).ways == 8
    assert everyway.hint("sheaf", drawn[0].moves[:1], take_apart=True).ways == 1
    assert sum(everyway.placement_counts("sheaf", take_apart=True).values()) == 8 * 5
    assert everyway.smallest_rectangle(SEALED) and not everyway.smallest_rectangle(
        SEALED, take_apart=True
    )
    rows = run("compare", "sheaf", "--take-apart", "--format", "json").json
    assert [row["distinct"] for row in rows] == [1] * len(BACKENDS)
    words = "--over", "n=3..3", "--set", "board=3x3x{n}", "--take-apart", "--format", "json"
    assert [(r["all"], r["assemblies"]) for r in run("sweep", SEALED, *words).json] == [(0, 1)]


def test_the_questions_that_refuse_it(run, tmp_path):
    for command in ("clues", "calendar", "certify -o p", "orders", "tree", "export", "show"):
        run(*command.split(), "sheaf", "--take-apart").refused("does not take --take-apart")
    for question in (everyway.clues, everyway.calendar):
        with pytest.raises(everyway.InputError, match="cannot take assemblies apart"):
            question("sheaf", take_apart=True)
    with pytest.raises(everyway.InputError, match="cannot take assemblies apart"):
        everyway.certify("sheaf", tmp_path / "proof", take_apart=True)
    with pytest.raises(everyway.InputError, match="which come apart"):
        everyway.estimate("bedlam", seconds=0.3, take_apart=True)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("tetromino", "square"),
        ("tetrahexes", "hex"),
        ("neighbours", "neighbours"),
        ("klotski", "sliding"),
        ("queens", "custom"),
        ("river-crossing", "game"),
    ],
)
def test_another_grid_or_family_is_refused_by_name(name, kind, run):
    for command in ("count", "enumerate", "verify", "compare", "sample"):
        run(command, name, "--take-apart").refused(name, "--take-apart", kind)


def test_limits():
    dots = {"M": {"shape": "#", "count": "any"}}
    for board, words in (("1x1x1001", "along the board"), ("7x7x7", "pieces in")):
        with pytest.raises(everyway.InputError, match=words):
            everyway.count(cubes(board, dots), take_apart=True)


def test_a_long_piece_is_refused_and_a_long_board_is_not():
    with pytest.raises(everyway.InputError, match="along a piece"):
        everyway.count(cubes("1x1x61", {"I": "#" * 61}), take_apart=True)
    bars = cubes("1x1x1", {"I": {"shape": "####", "count": 16}})
    assert len(everyway.smallest_rectangle(bars, take_apart=True)) == 7


def test_verify(run, write):
    text = (ROOT / "models/sheaf.toml").read_text("utf-8")
    rows = run("verify", "sheaf", "--format", "json").json
    assert [(row["distinct"], row["verdict"]) for row in rows] == [(12, "ok"), (1, "ok")]
    assert [row["puzzle"] for row in run("verify", "--take-apart", "--format", "json").json] == [
        "sheaf"
    ]
    for old, new in (("level = 9", "level = 8"), ("assemblies = 12", "assemblies = 1")):
        ran = run("verify", write(text.replace(old, new)))
        assert ran.code == 1 and new.replace("=", "should be") in ran.out
    run("verify", write(text.replace("level =", "levle ="))).refused("take_apart", "'level'")
    assert everyway.load(write(everyway.export("sheaf", "toml"))).expect_apart["level"] == 9
    sealed = write(SEALED.read_text("utf-8") + "[expect]\ndistinct = 1\n")
    assert (run("verify", sealed).code, run("verify", sealed, "--take-apart").code) == (0, 1)
