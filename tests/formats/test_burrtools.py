"""Tests of reading BurrTools files."""

import gzip

import pytest

import everyway

from helpers.backends import counts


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


@pytest.mark.parametrize("problem, assemblies", [(1, 2), (2, 1), (3, 3)])
def test_spheres_from_burrtools(outside, problem, assemblies):
    puzzle = everyway.load(outside("burrtools/BallRoom.xmpuzzle"), {"problem": problem})
    assert everyway.count(puzzle).distinct == assemblies


def test_a_colour_with_two_digits_is_exported_so_that_it_reads_back(write):
    coloured = burr(
        "#11#", '><bitmap><pair piece="10" result="10"/><pair piece="0" result="0"/></bitmap'
    )
    path = write(coloured.replace(">####<", ">#11#1#1#11<"), "two.xmpuzzle")
    exported = write(everyway.export(path, "toml"))
    assert counts(everyway.count(exported)) == counts(everyway.count(path)) == (2, 1, 1)
    assert len(set(everyway.load(exported).spec.colours.values())) == 2
