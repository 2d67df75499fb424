"""Other programs' files: reading them, and having other programs read ours."""

import gzip
from itertools import combinations

import brute
import miniexact
import pytest
from hypothesis import given
from strategies import (
    marble_games,
    model_puzzle,
    models,
    neighbours_puzzle,
    packing_puzzle,
    packings,
    randoms,
)
from support import BACKENDS, counts

import everyway


def reread(folder, puzzle, format):
    path = folder.getbasetemp() / f"exported.{format}"
    path.write_text(everyway.export(puzzle, format), encoding="utf-8")
    return everyway.load(path)


@given(packings())
def test_packings_survive_export(tmp_path_factory, case):
    puzzle = packing_puzzle(case[0])
    assert counts(everyway.count(reread(tmp_path_factory, puzzle, "toml"))) == counts(
        everyway.count(puzzle)
    )
    for format in ("dlx", "dimacs"):
        assert everyway.count(reread(tmp_path_factory, puzzle, format)).all == len(case[1])


@given(marble_games())
def test_neighbours_survive_export(tmp_path_factory, game):
    puzzle = neighbours_puzzle(*game)
    assert reread(tmp_path_factory, puzzle, "toml").spec == puzzle.spec
    assert everyway.count(reread(tmp_path_factory, puzzle, "dimacs")).all == len(
        brute.neighbours(*game)
    )


def ganak(text):
    counter = pytest.importorskip("pyganak").Counter()
    lines = [line.split() for line in text.splitlines()]
    counter.new_vars(int(lines[0][2]))
    counter.add_clauses([list(map(int, line[:-1])) for line in lines[1:] if line[0] != "c"])
    counter.set_sampling_set(
        next(list(map(int, w[3:-1])) for w in lines if w[:3] == ["c", "p", "show"])
    )
    return counter.count()


@given(models())
def test_ganak_counts_random_exports(data):
    assert ganak(everyway.export(model_puzzle(*data))) == len(brute.assignments(*data))


@pytest.mark.parametrize("name, expected", [("neighbours", 1), ("queens", 92), ("tetrahexes", 18)])
def test_ganak_counts_classics(name, expected):
    assert ganak(everyway.export(name)) == expected


@pytest.mark.parametrize("name, expected", [("tetromino", 3106), ("queens", 92), ("langford", 52)])
def test_miniexact_counts_our_dlx(name, expected):
    items, *options = map(str.split, everyway.export(name, "dlx").splitlines())
    solver, numbers, secondary = miniexact.miniexacts_m(), {}, False
    for word in items:
        bounds, _, item = word.rpartition("|")
        if word == "|":
            secondary = True
        elif secondary:
            numbers[item] = solver.secondary(item)
        else:
            numbers[item] = solver.primary(item, *map(int, (bounds or "1:1").split(":")))
    for option in options:
        solver.add([numbers[item] for item in option])
    assert sum(1 for _ in iter(solver.solve, 20)) == expected


@given(randoms)
def test_dlx_with_colours_and_multiplicities(tmp_path_factory, rng):
    bounds = {item: sorted([rng.randint(0, 2), rng.randint(1, 2)]) for item in "abc"}
    options = [
        dict.fromkeys(rng.sample("abc", rng.randint(1, 2)), "")
        | {item: rng.choice(["", ":1", ":1", ":2"]) for item in rng.sample("xy", rng.randint(0, 2))}
        for _ in range(8)
    ]

    def covers(chosen):
        uses = {i: [options[n - 1][i] for n in chosen if i in options[n - 1]] for i in "abcxy"}
        agreed = all(len(uses[i]) < 2 or set(uses[i]) in ({":1"}, {":2"}) for i in "xy")
        return agreed and all(low <= len(uses[i]) <= high for i, (low, high) in bounds.items())

    expected = [c for size in range(9) for c in combinations(range(1, 9), size) if covers(c)]
    items = " ".join(f"{low}:{high}|{item}" for item, (low, high) in bounds.items())
    lines = ["| a comment", f"{items} | x y", *(" ".join(map("".join, o.items())) for o in options)]
    path = tmp_path_factory.getbasetemp() / "random.dlx"
    path.write_text("\n".join(lines))
    for backend in BACKENDS:
        found = [solution.facts for solution in everyway.solutions(path, backend=backend)]
        assert sorted(found) == sorted(expected)
        assert everyway.count(path, backend=backend).all == len(expected)
    assert everyway.count(reread(tmp_path_factory, everyway.load(path), "dlx")).all == len(expected)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("p cnf 3 1\n1 2 0\n", 6),
        ("c p show 1 0\np cnf 3 1\n1 2 0\n", 2),
        ("p cnf 3 1\nc ind 1 0\nc ind 2 0\n1\n2 0\n%\n0\n", 3),
        ("p cnf 3 1\nc p show 0\n1 2", 1),
        ("p cnf 1 1\n0\n", 0),
        ("p cnf 2 2\n1 -1 0 2 2 0", 2),
    ],
)
def test_dimacs(text, expected, write):
    assert everyway.count(write(text, "f.cnf")).all == expected


def burr(piece="##", problem="", grid=0, count='count="2"'):
    return f"""<?xml version="1.0"?><puzzle version="2"><gridType type="{grid}"/><shapes>
    <voxel x="2" y="2" z="1">####</voxel><voxel x="2" y="1" z="1">{piece}</voxel></shapes>
    <problems><problem {problem}><shapes><shape id="1" {count}/></shapes><result id="0"/>
    </problem></problems></puzzle>"""


@pytest.mark.parametrize("data", [burr(), gzip.compress(burr().encode())], ids=["plain", "gzip"])
def test_burrtools(data, write):
    assert counts(everyway.count(write(data, "two.xmpuzzle"))) == (2, 1, 1)


@pytest.mark.parametrize(
    "name, expected",
    [
        ("PelikanBurr", 12),
        ("CubeInCage", 96),
        ("AlPackino", 1),
        ("DraculasDentalDesaster", 84),
        ("DemoMirrorParadox", 1),
        ("SolidSixPieceBurrs", 588),
    ],
)
def test_assemblies_as_burrtools_counts_them(name, expected, outside):
    assert counts(everyway.count(outside(f"burrtools/{name}.xmpuzzle")))[2] == expected


def test_prisms_are_refused_for_their_grid(run, outside):
    run("count", outside("burrtools/Prisgon.xmpuzzle")).refused("triangular prisms")


@pytest.mark.parametrize(
    "name, content, words",
    [
        ("f.cnf", "1 2 0", "line 1: the header"),
        ("f.cnf", "p cnf 2 2\n1 2 0", "announces 2 clauses"),
        ("f.cnf", "p cnf 2 1\n1 3 0", "line 2: variable 3"),
        ("f.cnf", "p cnf 2 1\nx1 2 0", "XOR"),
        ("f.cnf", "p wcnf 2 1 9\n9 1 0", "weights"),
        ("f.cnf", "p cnf 1000000000000 0", "too many variables"),
        ("f.dlx", "", "items is missing"),
        ("f.dlx", "a b\na c", "line 2: unknown item 'c'"),
        ("f.dlx", "a b\na:red", "only a secondary item"),
        ("f.dlx", "a\na $3", "costs"),
        ("f.dlx", "% a b\na b\na\nb", "could start a comment"),
        ("f.dlx", "c a b\na b\na\nb", "could start a comment"),
        ("f.dlx", "a b # items\na\nb", "could start a comment"),
        ("f.dlx", "Items a b\na\nb", "could start a comment"),
        ("f.dlx", "# title\na b\na\nb", "a comment starts with"),
        ("f.cnf", "p cnf 3 0\nc ind: 1, 2", "'c p show 1 2 0'"),
        ("f.cnf", "p pcnf 3 0 2\nvp 1 0", "announces 2 shown"),
        ("f.dlx", "a b\n# both\na b", "a comment starts with"),
        ("f.cnf", "p cnf 3 0\nc projection 1 2 0", "'c p show 1 2 0'"),
        ("f.cnf", "p cnf 3 0\nc p ind 1 2 0", "'c p show 1 2 0'"),
        ("f.cnf", "p pcnf 3 0 2", "announces a projection"),
        ("f.cnf", "p cnf 3 0\nc ind 1 0\nc p show 2 0", "different variables"),
        ("f.scad", "cube([1, 1, 1]);", "a .scad file cannot be read"),
        ("f.lp", 'family = "packing"', "a .lp file cannot be read"),
        ("f.xmpuzzle", "<puzzle", "not valid XML"),
        ("f.xmpuzzle", burr(grid=1), "triangular prisms"),
        ("f.xmpuzzle", burr("#+"), "variable cubes"),
        ("f.xmpuzzle", burr("###"), "shape S2"),
        ("f.xmpuzzle", '<!DOCTYPE x [<!ENTITY a "b">]><puzzle/>', "entities"),
        ("f.xmpuzzle", gzip.compress(burr().encode())[:-20], "damaged"),
        ("f.xmpuzzle", gzip.compress(bytes(10**7)) * 100, "unpacks to more"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_what_is_not_supported_is_named(name, content, words, run, write):
    run("count", write(content, name)).refused(name, words)


def test_what_cannot_be_exported(run):
    run("export", "neighbours", "--format", "dlx").refused("exact covers")
    run("export", "queens", "--format", "toml").refused("only a puzzle of a built-in family")
