"""Tests of writing BurrTools files, and of the results that such files store."""

from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

import everyway

from helpers import brute_force as brute
from helpers.backends import counts
from helpers.effort import tries
from helpers.sample_puzzles import HOSTILE
from helpers.solid_puzzles import SHELL, cubes, dissections


def written(puzzle, write):
    return everyway.load(write(everyway.export(puzzle, "xmpuzzle"), "written.xmpuzzle"))


def tilings(puzzle):
    """As sets of cubes, since the pieces' names and a flat puzzle's grid are not kept."""
    found = everyway.solutions(puzzle, symmetry="none")
    return sorted(sorted(sorted((0, *c)[-3:] for c in m.cells) for m in s.moves) for s in found)


def stored(puzzle, state=2, **numbers):
    figures = "".join(f' {name}="{number}"' for name, number in numbers.items())
    return everyway.export(puzzle, "xmpuzzle").replace('state="0"', f'state="{state}"{figures}')


@pytest.mark.parametrize("name", ["sheaf", "soma", "tetromino", "scott", "slothouber-graatsma"])
def test_the_catalogue_reads_back(name, run):
    assert run("export", name, "-o", "a.xmpuzzle").code == 0
    ours, back = everyway.count(name), everyway.count("a.xmpuzzle")
    assert (back.all, back.distinct) == (ours.all, ours.distinct)


def test_a_shape_runs_along_x_then_y_then_z():
    root = fromstring(everyway.export(cubes(["##?/#..", "#../..."], {"dot": "#"}), "xmpuzzle"))
    dot, board = root.findall("shapes/voxel")
    assert (dot.get("name"), dot.text, root.find("problems/problem/result").get("id")) == (
        "dot",
        "#",
        "1",
    )
    assert ([board.get(axis) for axis in "xyz"], board.text) == (["3", "2", "2"], "##+#__#_____")


@tries(40)
@given(dissections(), st.data())
def test_colours_counts_and_given_pieces_read_back(tmp_path_factory, dissection, data):
    _, pieces = dissection
    board, marks = frozenset().union(*pieces), st.sampled_from("..rb")
    low = [min(axis) for axis in zip(*board, strict=True)]

    def picture(cells, mark):
        own = {
            tuple(a - b for a, b in zip(cell, low, strict=True)): mark() for cell in sorted(cells)
        }
        rows = [
            ["".join(own.get((z, y, x), ".") for x in range(3)) for y in range(3)] for z in range(3)
        ]
        return ["/".join(layer) for layer in rows]

    shapes = {}
    for number, cells in enumerate(pieces):
        kind = data.draw(st.sampled_from(["shape", "shape", "at"]))
        shapes[f"P{number}"] = own = {kind: picture(cells, lambda: "#")}
        own |= {"count": data.draw(st.sampled_from([1, [0, 2]]))} if kind == "shape" else {}
        own |= {"colours": picture(cells, lambda: data.draw(marks))} if number < 2 else {}
    keys = {"colours": picture(board, lambda: data.draw(marks))}
    puzzle = cubes(picture(board, lambda: data.draw(st.sampled_from("##?"))), shapes, **keys)
    path = tmp_path_factory.mktemp("burr") / "a.xmpuzzle"
    path.write_text(everyway.export(puzzle, "xmpuzzle"))
    assert everyway.count(path).all == everyway.count(puzzle).all


def test_a_challenge_and_a_date_keep_their_solutions(write):
    for puzzle in (everyway.clues("soma"), everyway.load("calendar", open=["Oct", "6"])):
        assert tilings(written(puzzle, write)) == tilings(puzzle) != []


@pytest.mark.parametrize(
    ("together", "expected"),
    [([["box", "dot"]], 1), ([{"box": 2, "dot": 1}], 0), ([{"box": 1, "dot": 1}] * 2, 1)],
)
def test_groups_survive_both_formats(together, expected, write):
    pieces = {"box": {"shape": SHELL, "count": 2}, "dot": {"shape": "#", "count": 2}}
    back = written(cubes("3x3x6", pieces, conditions={"together": together}), write)
    for puzzle in (back, write(everyway.export(back, "toml"))):
        assert everyway.count(puzzle, take_apart=True).all == expected


def test_a_whole_shape_in_a_group_as_burrtools_saves_it(write):
    text = everyway.export(
        cubes("3x3x4", {"box": SHELL, "dot": "#", "lid": "###/###/###"}), "xmpuzzle"
    )
    for group, expected in ((0, 0), (7, 2)):
        grouped = text.replace('count="1" />', f'count="1" group="{group}"/>', 2)
        found = list(
            everyway.solutions(write(grouped, "a.xmpuzzle"), take_apart=True, symmetry="none")
        )
        assert len(found) == expected and all(
            len(brute.separations(s.to_dict())) == 1 for s in found
        )


def test_names_stay_text():
    puzzle = everyway.packing("1x2", {HOSTILE + "\0": "##"}, title=HOSTILE, source=HOSTILE)
    root = fromstring(everyway.export(puzzle, "xmpuzzle"))
    assert root.find("shapes/voxel").get("name") == HOSTILE + "\\x00"
    assert root.find("problems/problem").get("name") == root.find("comment").text == HOSTILE


def test_the_credit_goes_both_ways(write):
    puzzle = everyway.packing("1x2", {"D": "##"}, source="Designed by\nsomeone")
    assert written(written(puzzle, write), write).source == puzzle.source


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("hexiamonds", "triangle grid"),
        ("neighbours", "family neighbours"),
        ("queens", "family custom"),
        ("one-sided-3x30", 'orient = "rotate"'),
        ("soma --set orient=free", 'orient = "free"'),
        ("soma --set orient=fixed", 'orient = "fixed"'),
        ("soma --set conditions={apart='all'}", "'apart'"),
        ("soma --set pieces={A={shape='#',count=0}}", "needs a piece"),
        ("soma --cell 5", "stl and svg"),
    ],
)
def test_what_burrtools_cannot_say_is_refused(words, why, run, tmp_path):
    run("export", *words.split(), "-o", "a.xmpuzzle").refused(why)
    assert not (tmp_path / "a.xmpuzzle").exists()


@pytest.mark.parametrize(
    ("numbers", "code"),
    [
        ({"assemblies": 12}, 0),
        ({"assemblies": 12, "solutions": 0}, 0),  # nothing was taken apart
        ({"assemblies": 12, "solutions": 1}, 0),
        ({"assemblies": 96, "solutions": 8}, 0),  # rotations were kept
        ({"assemblies": 13}, 1),
        ({"assemblies": 13, "solutions": 1}, 1),
        ({"assemblies": 12, "solutions": 2}, 1),
        ({"assemblies": 12, "solutions": 8}, 1),
    ],
)
@pytest.mark.parametrize("flag", [[], ["--take-apart"]])
def test_verify_reads_the_stored_counts(numbers, code, flag, run, write):
    ran = run("verify", write(stored("sheaf", **numbers), "a.xmpuzzle"), *flag)
    assert (ran.code, "WRONG" in ran.out, ran.err) == (code, bool(code), "")


def test_counts_that_are_not_final_are_not_verified(run, write):
    for text in (
        stored("sheaf", 0),
        stored("sheaf", 1, assemblies=12),
        stored("sheaf", assemblies="x"),
    ):
        run("verify", write(text, "a.xmpuzzle")).refused("no expected counts")


def test_like_shapes_that_are_listed_apart_stay_apart(run, write):
    text = stored(cubes("1x1x4", {"dot": "#", "bar": "##"}), assemblies=3, solutions=3)
    text = text.replace('<shape id="0" count="1" />', '<shape id="0" count="1" />' * 2)
    path = write(text, "a.xmpuzzle")
    for own in (path, write(everyway.export(path, "toml"))):
        assert counts(everyway.count(own)) == (6, 3, 3)
    assert run("verify", path)[::2] == (0, "")


def test_a_stored_analysis_gets_a_note_unless_it_is_taken_apart(run, write):
    path, notes = write(stored("sheaf", assemblies=12, solutions=1), "a.xmpuzzle"), []
    assert "leaves 1 of 12; without --take-apart" in run("count", path).err
    assert run("count", path, "--take-apart").err == ""
    assert everyway.count(path, take_apart=True, on_note=notes.append).distinct == 1 and not notes
    assert everyway.count(path, on_note=notes.append).distinct == 12 and len(notes) == 1
    assert run("count", write(stored("sheaf", assemblies=12, solutions=0), "b.xmpuzzle")).err == ""


@pytest.mark.parametrize(
    "name",
    ["AlPackino", "CubeInCage", "SolidSixPieceBurrs", "demirhan.burrloop", "eyckmans.rhinoceros"],
)
def test_the_samples_verify_and_read_back(name, run, outside, write):
    path = outside(f"burrtools/{name}.xmpuzzle")
    assert run("verify", path).code == 0 and "--take-apart" in run("show", path).err
    ours, back = (everyway.count(p, take_apart=True) for p in (path, written(path, write)))
    assert (counts(back), back.assemblies) == (counts(ours), ours.assemblies)
