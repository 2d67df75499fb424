"""Tests that each command works on a game, or refuses it with a clear message."""

import json
import pickle
from xml.etree import ElementTree

import pytest

import everyway

from helpers.backends import SOLVER_BACKENDS, counts
from helpers.sample_puzzles import HOSTILE

TRIANGLE = """
from everyway import Custom, Game, Symmetry

def puzzle(find="shortest", side=4):
    holes = [(r, c) for r in range(side) for c in range(r + 1)]
    game = Game({hole: "." if hole == (0, 0) else "o" for hole in holes}, find=find)
    for r, c in holes:
        for y, x in [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]:
            line = [(r + i * y, c + i * x) for i in range(3)]
            if line[2] in holes:
                game.move((line[0], line[2]), dict(zip(line, "oo.")), dict(zip(line, "..o")))
        game.goal(dict.fromkeys(holes, ".") | {(r, c): "o"})
    mirror = Symmetry(lambda fact: ((fact[0][0], fact[0][0] - fact[0][1]), fact[1]), mirror=True)
    return Custom(game, symmetries=[mirror])
"""
SMALL = 'family = "sliding"\nstart = "BAC/D.E/..."\ngoal = ".../.../.A."\nmetric = "step"\n'
SWAP = 'family = "sliding"\nstart = "A.B/#.#"\ngoal = "B.A/..."\n'


@pytest.fixture
def triangle(write):
    return write(TRIANGLE, "triangle.py")


def test_the_triangle_of_pegs(triangle, run):
    """29,760 is the figure that programs for the Cracker Barrel puzzle report."""
    assert counts(everyway.count(everyway.load(triangle, {"side": 5}))) == (29760, 29760, 14880)
    finals = everyway.load(triangle, {"side": 5, "find": "finals"})
    assert counts(everyway.count(finals)) == (4, 4, 3)
    assert everyway.move_orders(finals).count() == everyway.count(finals, backend="dfs").orders
    assert everyway.move_orders(finals).count() == 29760
    rows = run("sweep", triangle, "--over", "side=4..5", "--format", "json").json
    assert [(row["all"], row["optimum"]) for row in rows] == [(0, None), (29760, 13)]


@pytest.mark.parametrize(
    "name",
    ["river-crossing", "bridge", "swap.toml", pytest.param("triangle.py", marks=pytest.mark.long)],
)
def test_each_command_works_or_refuses_by_name(name, run, write, triangle):
    write(SWAP, "swap.toml")
    settings = ["--set", "side=5", "--set", "find=finals"] if name == triangle.name else []
    works = "show count enumerate compare tree export hint sample orders hardest"
    for words in (*works.split(), "count --estimate", "certify -o proof"):
        assert run(*words.split(), name, *settings).code == 0, words
    assert "Proved" in run("check", "proof", "--model", name).out
    for words in ("show -o a.svg", "enumerate -o b.svg", "tree -o c.svg", "sample -o d.svg"):
        assert run(*words.split(), name, *settings).code == 0, words
        assert len(ElementTree.parse(words.split()[-1]).findall(".//{*}use")) > 3
    for words in ("clues", "placements", "calendar", "smallest", "export --format dlx"):
        run(*words.split(), name, *settings).refused(name.partition(".")[0])
    assert run("count", name, *settings, "--checkpoint", "run.db").code == 0
    run("hardest", name, "--backend", "sat").refused("native")


def test_only_games_have_distances(run):
    run("hardest", "tetromino").refused("tetromino", "games")


@pytest.mark.parametrize("backend", SOLVER_BACKENDS)
def test_solvers_take_jobs_and_a_checkpoint(backend, run):
    words = ["river-crossing", "--backend", backend, "--checkpoint", "run.db", "--format", "json"]
    assert run("enumerate", *words, "--limit", 1).json["stop"] == "limit"
    found = run("enumerate", *words, "--jobs", 2).json
    assert len({tuple(own["moves"]) for own in found["solutions"]}) == found["all"] == 4


def test_a_certificate_cannot_claim_another_length(run, write, tmp_path):
    assert run("certify", write(SWAP), "-o", "proof").code == 0
    path = tmp_path / "proof/manifest.json"
    manifest = json.loads(path.read_text("utf-8"))
    for optimum in (manifest["optimum"] + 1, manifest["optimum"] - 1, None, "3", -1, 10**9):
        path.write_text(json.dumps(manifest | {"optimum": optimum}))
        run("check", "proof").refused(code=1)


def test_no_solution_is_certified_within_a_bound(run, write):
    assert run("certify", write(SWAP), "--set", "most_moves=2", "-o", "proof").code == 0
    assert "0 in all" in run("check", "proof").out


def test_text_shows_the_board_after_each_move(run, write):
    text = run(
        "enumerate", write('family = "sliding"\nstart = "A.."\ngoal = "..A"\nmetric = "step"')
    ).out
    assert "1. A right" in text and "2. A right" in text
    assert [line.count("A") for line in text.splitlines() if "│" in line] == [1, 2]


def test_a_tree_counts_the_shortest_plays_through_each_node(run):
    lines = run("tree", "klotski", "--depth", 1).out.splitlines()
    assert lines[0] == "start: 256 solutions"
    assert sum(int(line.split(": ")[1].split()[0]) for line in lines[1:]) == 256


def test_a_listed_play_is_the_same_on_every_back_end_up_to_rotation(write):
    for symmetry in ("full", "rotations", "none"):
        assert everyway.compare(write(SMALL), symmetry=symmetry).agree


def test_a_result_can_be_pickled():
    (solution,) = search = everyway.solutions("rush-hour", limit=1)
    again = pickle.loads(pickle.dumps(search.result))
    assert str(again._first[0]) == str(solution)


def test_names_stay_text(tmp_path):
    game = everyway.Game({HOSTILE: HOSTILE}, find="shortest")
    game.move(HOSTILE, {}, {HOSTILE: "\x1b[2J"})
    game.goal({HOSTILE: "\x1b[2J"})
    (solution,) = everyway.solutions(puzzle := everyway.Custom(game))
    assert "\x1b" not in f"{solution}{everyway.hint(puzzle)}{solution.to_json()}"
    everyway.save(solution, tmp_path / "play.svg")
    assert not ElementTree.parse(tmp_path / "play.svg").findall(".//{*}script")
