"""Tests that the easily misread files in tests/cases give the right count or refusal."""

import re

import pytest

import everyway

from helpers.paths import ROOT

CASES = ROOT / "tests/cases"


@pytest.mark.parametrize(
    "name, expected",
    {
        "or-operator.py": 6,
        "true-constant.py": 2,
        "at-tsv.toml": 2,
        "cube-layer-blank-row.toml": 44,
        "first-row-on-quote-line.toml": 46,
        "nb-tsv-gap.toml": 13,
        "nb-md.toml": 13,
        "nb-emoji.toml": 2,
        "dlx-bar-glued.dlx": 3,
        "dlx-empty-low.dlx": 4,
        "dlx-slash-comment.dlx": 2,
        "dlx-bracket-range.dlx": 3,
        "cnf-gzip.cnf.gz": 3,
        "cnf-latin1-comment.cnf": 3,
        "cnf-comment-ind.cnf": 3,
        "pieces-in-letters.toml": 16,
        "pieces-as-coordinates.toml": 16,
        "maru-batsu.toml": 46,
        "nb-initials.toml": 13,
        "colour-word.toml": 2,
        "like-pieces-colour-key.toml": 4,
        "bt-twin-shapes.xmpuzzle": 6,
        "eight-0.toml": 40,
        "eight-array.toml": 40,
        "cnf-c-show.cnf": 3,
        "pcnf-vp.cnf": 5,
    }.items(),
)
def test_read_right(name, expected, run):
    ran = run("count", CASES / name, "--format", "json")
    assert (ran.json["all"], ran.err) == (expected, "")


# Each file, a part of it, what the refusal says to write in its place, and the count that gives.
MENDED = [
    ("and-keyword.py", " and ", "&", 6),
    ("bool-or.py", " or ", "|", 6),
    ("int-if-in-set.py", r"if x in.*\n.*", "m.implies((x == 1) | (x == 2), y == 1)", 15),
    ("bool-if-a-eq-b.py", r"if a == b.*\n.*", "m.implies(a == b, c)", 6),
    ("plain-number.py", r"(?<=c, )1", "True", 4),
    ("game-range-choice.py", r"range\(2\)", "set(range(0, 2))", 1),
    ("game-misspelt.py", '"opened"', "'open'", 1),
    ("x-means-blocked.toml", '(?s)""".*"""', '"..###/#####/#####/#####"', 41),
    ("x-among-hashes.toml", '(?s)""".*"""', '"..###/#####/#####/#####"', 41),
    ("board-hash-and-x.toml", '(?s)""".*"""', '"..##/####/####/####"', 18),
    ("board-slash-space2.toml", '"####/.*', '"####/####/####/####"', 36),
    ("colours-leading-space.toml", '"  b/ b"', '"..b/.b."', 10),
    ("cube-layers-flat.toml", '"##/.*', '["##/##", "##/##"]', 9),
    ("pyramid-top-down.toml", r'\["#".*', '["###/###/###", "##./##./...", "#../.../..."]', 128),
    ("piece-lists-rows.toml", r"\[\[.*\]\]", '"##/#."', 2),
    ("neighbours-typo.toml", "rde", "red", 4),
    ("neighbours-x-gap.toml", "(?<=/)x", ".", 6),
    ("rush-x-wall.toml", "x(?=/)", "#", 1),
    ("dlx-hash-comment.dlx", "#", "//", 1),
]


@pytest.mark.parametrize("name, slip, mended, expected", MENDED, ids=[row[0] for row in MENDED])
def test_a_refusal_says_how_to_get_the_count_that_was_meant(
    name, slip, mended, expected, run, write
):
    advice = "implies(" if "implies" in mended and "|" not in mended else mended
    run("count", CASES / name).refused(name, "(x == 1) | (x == 2)" if "(x" in mended else advice)
    with pytest.raises(everyway.InputError):
        everyway.count(CASES / name)
    text = re.sub(slip, mended, (CASES / name).read_text("utf-8"))
    ran = run("count", write(text, name), "--format", "json")
    assert (ran.json["all"], ran.err) == (expected, "")


@pytest.mark.parametrize(
    "name, distinct, note",
    [
        ("piece-order-a.toml", 3, ""),
        ("piece-order-b.toml", 3, ""),
        ("bt-no-count.xmpuzzle", 1, ""),
        ("bt-unused-empty.xmpuzzle", 1, ""),
        ("bt-control-char.xmpuzzle", 1, ""),
        ("bt-painted-piece.xmpuzzle", 1, "counts 2 assemblies here, since it counts each way"),
        ("bt-twin-shapes.xmpuzzle", 3, ""),
    ],
)
def test_distinct(name, distinct, note, run):
    ran = run("count", CASES / name, "--format", "json")
    assert ran.json["distinct"] == distinct and note in ran.err and bool(note) == bool(ran.err)


@pytest.mark.parametrize(
    "name, words",
    [
        ("weighted-sum.py", ["line 8", "the operator *"]),
        ("value-symmetry-wrong-type.py", ["line 8", "symmetry 1 moves no fact"]),
        ("piece-letter.toml", ["pieces.P", '"#" or "###/##."']),
        ("piece-colour-typo.toml", ["pieces.A", "unknown colour 'bleu'"]),
        ("open-below.toml", ["pieces.open", "above [pieces]"]),
        ("cnf-multiplier.cnf", ["line 4", "multipliers"]),
        ("dlx5-cost.dlx", ["line 2", "costs"]),
        ("no-zeros.cnf", ["line 3", "the zero that ends each clause is missing"]),
    ],
)
def test_refused_for_the_right_reason(name, words, run):
    run("count", CASES / name).refused(name, *words)


@pytest.mark.parametrize("command", ["count", "verify"])
@pytest.mark.parametrize("backend", ["auto", "native", "sat", "cpsat"])
def test_rules_that_reject_a_solution(command, backend, run):
    ran = run(command, CASES / "rules-disagree.py", "--backend", backend)
    ran.refused("the rules reject a solution", code=1)


def test_an_open_cell_has_a_rim(run):
    path = CASES / "calendar-rim.toml"
    assert run("calendar", path, "--format", "json").json[0]["all"] == 1
    assert run("count", path, "--open", "a", "--format", "json").json["all"] == 1


def test_spare_room_is_explained(run):
    assert "'?'" in run("count", CASES / "spare-room.toml", "--format", "json").json["reason"]


@pytest.mark.parametrize("count", ["{n}", '"{n}"', "[{n},{n}]"])
def test_a_sweep_over_a_count(count, run):
    pieces = f'pieces={{T={{shape="###/.#.",count={count}}}}}'
    words = ["sweep", CASES / "sweep-a-count.toml", "--over", "n=5..6", "--set", pieces]
    assert [row["all"] for row in run(*words, "--format", "json").json] == [196, 0]


def test_a_tree_of_rules_whose_start_is_a_property(run):
    out = run("tree", CASES / "start-is-a-property.py").out
    assert out == "start: 2 solutions\n  a: solved\n  b: solved\n"


def test_dfs_keeps_to_its_memory_in_a_deep_search(run):
    words = ["--backend", "dfs", "--memory", 50, "--format", "json"]
    ran = run("count", CASES / "mono30k.toml", *words)
    assert (ran.code, ran.json["stop"]) == (3, "memory")


def test_a_row_of_dashes_in_a_table():
    rows = ["|#|#|#|", "|#|#|#|", "|-|-|-|", "|#|#|#|"]
    puzzle = everyway.packing("\n".join(rows), {"M": {"shape": "#", "count": "any"}})
    assert {row for row, _ in puzzle.spec.cells} == {0, 1, 3}
