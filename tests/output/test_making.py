"""Tests of the files for printing and cutting pieces, which independent code reads back."""

import math
import re
from collections import Counter
from itertools import combinations, pairwise, product
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from manifold3d import Manifold, Mesh64

import everyway
from everyway.output.making.parts import Sizes, solid

from helpers import brute_force as brute
from helpers.effort import tries
from helpers.sample_puzzles import HOSTILE
from helpers.solid_puzzles import SHELL, cubes, dissections, listed
from helpers.svg import SVG

AREAS = {"square": 1, "hex": 3 * brute.HEIGHT, "triangle": brute.HEIGHT / 2}  # with sides of 1
FLAT = {"tetromino": "square", "tetrahexes": "hex", "hexiamonds": "triangle"}


def shells(text):
    """The connected surfaces of an STL file, in order. Each must be watertight."""
    assert text.startswith("solid ") and text.count("endsolid") == 1
    numbers = r"\s+(\S+) (\S+) (\S+)"
    facets = re.findall(rf"facet normal{numbers}\s+outer loop" + rf"\s+vertex{numbers}" * 3, text)
    assert len(facets) == text.count("endfacet")
    # An STL reader keeps single precision, and joins the corners that are then equal.
    facets = np.array(facets, dtype=np.float32).astype(float).reshape(-1, 4, 3)
    normals, triangles = facets[:, 0], facets[:, 1:]
    crosses = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    assert ((crosses * normals).sum(axis=1) > 0).all()
    corners = [list(map(tuple, triangle)) for triangle in triangles.tolist()]
    owner = {}
    for number, own in enumerate(corners):
        for edge in pairwise([*own, own[0]]):
            assert owner.setdefault(edge, number) == number, "two faces run along an edge alike"
    found, left = [], set(range(len(corners)))
    while left:
        shell = [min(left)]
        left.remove(shell[0])
        for number in shell:
            beyond = {owner[b, a] for a, b in pairwise([*corners[number], corners[number][0]])}
            shell += beyond & left
            left -= beyond
        found.append(triangles[shell])
    return found


def volume(triangles):
    return np.linalg.det(triangles - triangles[0, 0]).sum() / 6


def as_solid(triangles):
    points, corners = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
    return Manifold(Mesh64(points, corners.reshape(-1, 3).astype(np.uint64)))


def shrunk_volume(cells, cell, clearance):
    """A cube's core, or a strip between cubes, is there if every cube that it touches is."""
    total = 0
    for first, spans in product(cells, product((0, 1), repeat=3)):
        touched = product(*(range(x, x + 1 + span) for x, span in zip(first, spans, strict=True)))
        if cells.issuperset(touched):
            total += clearance ** sum(spans) * (cell - clearance) ** (3 - sum(spans))
    return total


def put_in_place(piece, cells, cell, clearance):
    """The solid, turned but not mirrored, so that it lies within the cells."""
    corners = [(cell * column, -cell * (row + 1), cell * layer) for layer, row, column in cells]
    room = sum((Manifold.cube((cell,) * 3).translate(corner) for corner in corners), Manifold())
    for matrix in brute.turnings("cube", "rotate"):
        turned = piece.transform(np.hstack([np.array(matrix, float), np.zeros((3, 1))]))
        shift = np.array(room.bounding_box()[:3]) + clearance / 2 - turned.bounding_box()[:3]
        if ((placed := turned.translate(shift)) - room).volume() < 1e-3:
            return placed
    raise AssertionError("the solid does not fit its place")


@tries(25)
@given(dissections(), st.sampled_from([(10, 0.2), (7.3, 1.5), (19, 0)]))
def test_each_piece_is_watertight_and_of_its_size(dissection, sizes):
    (_, pieces), (cell, clearance) = dissection, sizes
    given = {f"P{n}": {"at": listed(cells)} for n, cells in enumerate(pieces)}
    text = everyway.export(cubes("3x3x3", given), "stl", cell=cell, clearance=clearance)
    expected = [shrunk_volume(cells, cell, clearance) for cells in pieces]
    assert [*map(volume, shells(text))] == pytest.approx(expected, rel=1e-5 if clearance else 1e-3)


@pytest.mark.parametrize(("name", "cell", "clearance"), [("sheaf", 10, 0.2), ("soma", 12.5, 0.75)])
def test_neighbours_keep_their_clearance(name, cell, clearance, run, tmp_path):
    assert run("export", name, "--cell", cell, "--clearance", clearance, "-o", "a.stl").code == 0
    made = list(map(as_solid, shells((tmp_path / "a.stl").read_text("utf-8"))))
    assert all(a.min_gap(b, cell) >= cell / 2 - 1e-3 for a, b in combinations(made, 2))
    assert all(own.bounding_box()[2] == 0 for own in made)
    by_name = dict(zip((p.name for p in everyway.load(name).spec.pieces), made, strict=True))
    moves = next(everyway.solutions(name)).moves
    placed = {m.cells: put_in_place(by_name[m.piece], m.cells, cell, clearance) for m in moves}
    for a, b in combinations(placed, 2):
        gap = placed[a].min_gap(placed[b], cell)
        touch = any(math.dist(x, y) == 1 for x, y in product(a, b))
        assert gap == pytest.approx(clearance, abs=1e-4) if touch else gap > clearance


def test_a_cavity_is_a_shell_that_faces_inwards():
    text = everyway.export(cubes("3x3x3", {"box": SHELL}), "stl", clearance=1)
    assert sorted(map(volume, shells(text))) == pytest.approx([-(11**3), 29**3])


@pytest.mark.parametrize("name", FLAT)
def test_flat_pieces_are_slabs_that_keep_their_clearance(name):
    spec, moves = everyway.load(name).spec, next(everyway.solutions(name)).moves
    slabs = shells(everyway.export(name, "stl", cell=20, clearance=0))
    areas = sorted(len(move.cells) * AREAS[FLAT[name]] * 20**2 for move in moves)
    assert sorted(volume(slab) / 10 for slab in slabs) == pytest.approx(areas, rel=1e-3)
    assert all({*slab[:, :, 2].flat} == {0, 10} for slab in slabs)
    assert len(shells(everyway.export(name, "stl", clearance=2.5))) == len(moves)
    lying = {m.cells: spec.pieces[0]._replace(cells=tuple(m.cells)) for m in moves}
    placed = {cells: solid(spec.grid, piece, Sizes(10, 0.6)) for cells, piece in lying.items()}
    for a, b in combinations(placed, 2):
        gap = placed[a].min_gap(placed[b], 10)
        touch = any(brute.share_an_edge(FLAT[name], x, y) for x, y in product(a, b))
        assert gap == pytest.approx(0.6, abs=1e-5) if touch else gap > 0.6 - 1e-5


def cuts(text):
    """For each part of a sheet: its name, and the loops that are cut."""
    for group in fromstring(text).iter(f"{SVG}g"):
        (path,) = [p for p in group.iter(f"{SVG}path") if p.get("stroke") == "#ff0000"]
        loops = (loop.split() for loop in re.findall(r"M([^Z]+)Z", path.get("d")))
        yield (
            group.findtext(f"{SVG}title"),
            [np.array([p.split(",") for p in own], float) for own in loops],
        )


def area(loop):
    x, y = loop.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def test_a_sheet_to_cut_is_true_to_scale():
    puzzle = everyway.packing("####/#.##/####", {"D": {"shape": "##", "count": 4}, "I": "###"})
    text = everyway.export(puzzle, "svg", cell=20, clearance=1)
    root, parts = fromstring(text), list(cuts(text))
    wide, tall = root.get("viewBox").split()[2:]
    assert (root.get("width"), root.get("height")) == (f"{wide}mm", f"{tall}mm")
    sizes = Counter(
        (name, *sorted(tuple(np.ptp(own, axis=0)) for own in loops)) for name, loops in parts
    )
    assert sizes == {
        ("frame", (19, 19), (81, 61), (121, 101)): 1,  # an island, the opening and the outside
        ("base", (121, 101)): 1,
        ("piece D", (39, 19)): 4,
        ("piece I", (59, 19)): 1,
    }
    boxes = [(np.vstack(loops).min(axis=0), np.vstack(loops).max(axis=0)) for _, loops in parts]
    assert all(low.min() > 0 and (high < [float(wide), float(tall)]).all() for low, high in boxes)
    assert all((a[1] < b[0]).any() or (b[1] < a[0]).any() for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("name", FLAT)
def test_the_pieces_fill_the_tray_on_every_grid(name):
    (_, frame), _, *pieces = cuts(everyway.export(name, "svg", clearance=0))
    outside, *inside = sorted(map(area, frame), reverse=True)
    opening = len(everyway.load(name).spec.cells) * AREAS[FLAT[name]] * 100
    assert inside[0] - sum(inside[1:]) == pytest.approx(opening, rel=1e-3) and outside > opening
    assert sum(area(loop) for _, (loop,) in pieces) == pytest.approx(opening, rel=1e-3)


def test_a_flat_puzzle_from_burrtools_can_be_cut(write):
    path = write(everyway.export("tetromino", "xmpuzzle"), "flat.xmpuzzle")
    ours, theirs = ([*cuts(everyway.export(puzzle, "svg"))] for puzzle in ("tetromino", path))
    areas = [[area(loop) for _, loops in own for loop in loops] for own in (ours, theirs)]
    assert areas[0] == pytest.approx(areas[1]) and len(ours) == 12


def test_labels_and_names_are_engraved_as_text():
    root = fromstring(everyway.export("calendar", "svg"))
    assert {"Jan", "31", "L"} <= {text.text for text in root.iter(f"{SVG}text")}
    root = fromstring(
        everyway.export(everyway.packing("1x2", {HOSTILE: "##"}, title=HOSTILE), "svg")
    )
    assert root.findtext(f"{SVG}title") == HOSTILE == root.findtext(f"{SVG}g/{SVG}text")


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("neighbours -o a.stl", "family neighbours"),
        ("klotski -o a.svg", "family sliding"),
        ("soma -o a.svg", "flat pieces"),
        ("soma -o a.stl --cell 0", "the cell must be from 1"),
        ("soma -o a.stl --cell big", "--cell"),
        ("soma -o a.stl --clearance 3", "the clearance must be from 0 to 2.5"),
        ("soma -o a.stl --set pieces={A='#.#'}", "A is in several parts"),
        ("dominoes -o a.stl --set board=200x200", "too many cells"),
    ],
)
def test_what_cannot_be_made_is_refused(words, why, run, tmp_path):
    run("export", *words.split()).refused(why)
    assert not list(tmp_path.iterdir())
