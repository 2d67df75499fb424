"""Tests of the pictures of solids, which judge the isometric view by its pixels."""

import io
import re
from itertools import product
from xml.etree.ElementTree import fromstring, tostring

import numpy as np
import pytest
import resvg_py
from PIL import Image

import everyway
from everyway.grids.cube import CUBE
from everyway.grids.slides import Slide
from everyway.pictures.isometric import project
from everyway.pictures.scene import Patch
from everyway.pictures.slides import instructions, stages
from everyway.pictures.stamps import BRIGHT, Shapes, element
from everyway.pictures.svg import Painter

from helpers import brute_force as brute
from helpers.solid_puzzles import cubes
from helpers.svg import SVG, texts

WORDS = {"up": (1, 0, 0), "forward": (0, 1, 0), "right": (0, 0, 1)}
WORDS |= {"down": (-1, 0, 0), "back": (0, -1, 0), "left": (0, 0, -1)}
PAINTED = {"bar": {"shape": "###", "colours": "r.b"}, "dot": {"shape": "#", "count": 3}}
ZOOM = 4


def rendered(patches, box):
    """A function from a point in space to the colour that the isometric view has there."""
    shapes = Shapes()
    painter = Painter(shapes, CUBE, box, layers=False)
    size = {"width": round(painter.width), "height": round(painter.height)}
    root = element(None, "svg", xmlns=SVG[1:-1], stroke_linecap="round", **size)
    element(root, "rect", fill="#fff", **size)
    root.append(shapes.defs)
    painter.paint(root, patches, ())
    png = bytes(resvg_py.svg_to_bytes(tostring(root, encoding="unicode"), zoom=ZOOM))
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))

    def colour_at(point):
        x, y = (np.array(project(point)) + painter.isometric.origin) * ZOOM
        return tuple(pixels[int(y), int(x)])

    return colour_at


def test_a_flat_surface_has_no_seams():
    """Behind the piece's faces lie the lines of the cubes that it hides."""
    box = set(product(range(3), repeat=3))
    shell = frozenset(cell for cell in box if 2 in cell)
    hidden = [Patch("piece", frozenset([cell]), "", 1) for cell in sorted(box - shell)]
    colour_at, steps = (
        rendered([*hidden, Patch("piece", shell, "", 0)], box),
        np.arange(0.15, 2.85, 0.01),
    )
    for axis in range(3):
        assert (
            len({colour_at(np.insert([a, b], axis, 3)) for a, b in product(steps, repeat=2)}) == 1
        )


def test_an_empty_box_is_open_towards_the_viewer():
    box = set(product(range(3), repeat=3))
    walls = [Patch("cell", frozenset([cell])) for cell in sorted(box)]
    colour_at = rendered(walls, box)
    # The floor is one shade throughout, where two near walls would meet in the middle of it.
    (floor,) = {
        colour_at((0, row + 0.5, column + 0.5)) for row, column in product(range(3), repeat=2)
    }
    assert floor > colour_at((1.5, 0, 1.5)) > colour_at((1.5, 1.5, 0))
    piece = Patch("piece", frozenset([(0, 0, 0)]), "", 0)
    alone = rendered([piece], box)
    assert rendered([*walls, piece], box)((1, 0.5, 0.5)) == alone((1, 0.5, 0.5)) == (230, 159, 0)


@pytest.mark.parametrize(
    "words", ["show", "enumerate --limit 1", "tree --depth 1", "sample", "clues -n 1"]
)
def test_every_picture_labels_its_layers(words, run):
    root = fromstring(run(*words.split(), "soma", "--format", "svg").out)
    assert {"layer 0", "layer 1", "layer 2"} <= set(texts(root))


def test_a_thick_piece_is_shown_in_layers_too():
    """Seen from the front, these two are alike."""
    puzzle = cubes("3x2x2", {"whole": ["##/##", "##/##"], "bitten": [".#/##", "##/##"]})
    root = fromstring(puzzle._repr_svg_())
    flat = [g for g in root.iter(f"{SVG}g") if g.get("id") and texts(g) == ["bitten"]]
    assert len(flat) == 2


def test_a_numbered_cell_keeps_its_colour():
    painted = {"bar": {"shape": "##", "colours": "rb", "count": 2}}
    found = everyway.solutions(cubes("1x1x4", painted, colours="rbrb"), take_apart=True)
    text = str(next(found))
    assert "│1:r :b │" in text and "│*2r *:b│" in text


def test_the_colours_of_the_board_and_the_pieces_are_shown():
    puzzle = cubes("2x1x3", PAINTED, colours=["r.b", "..g"])
    solution = next(s for s in everyway.solutions(puzzle) if min(dict(s.moves)["bar"]) == (0, 0, 0))
    assert all(mark in str(puzzle) for mark in ("·:r", "·:g", "│:r  bar :b │"))
    assert re.search(r":r +\d +:b", str(solution)) and ":g" not in str(solution)
    assert {"r", "g", "b"} <= set(texts(fromstring(puzzle._repr_svg_())))
    assert {"r", "b"} <= set(texts(fromstring(solution._repr_svg_())))


def test_the_piece_that_has_just_moved_is_marked(run):
    moves = next(everyway.solutions("soma")).moves
    picture = run("hint", "soma", *moves[:2]).out
    assert picture.count("***") + picture.count(f"*{moves[1].piece}") == len(moves[1].cells)
    assert BRIGHT["stroke"] in run("tree", "soma", "--depth", 1, "--format", "svg").out


def slides_in(lines, ending, names):
    """The captions as slides, for a list of those in JSON."""
    pattern = rf"\d+\. (?:[^:.]+\. )*([^:.]+): (\w+) (\d+|and {ending})"
    for pieces, word, extent in re.findall(pattern, lines):
        by = [n * (int(extent) if extent.isdigit() else 1) for n in WORDS[word]]
        slide = {"pieces": [names.index(name) for name in re.findall("[A-Z]", pieces)], "by": by}
        yield slide | ({} if extent.isdigit() else {"leaves": True})


def test_text_and_sheets_have_each_slide_both_ways():
    (solution,) = everyway.solutions("sheaf", take_apart=True)
    slides, names = solution.to_dict()["slides"], [move.piece for move in solution.moves]
    back = [{**slide, "by": [-n for n in slide["by"]]} for slide in reversed(slides)]
    sheet = " ".join(texts(fromstring(solution._repr_svg_())))
    for text in (str(solution), sheet):
        apart, together = text.split("To take it apart")[1].split("To put it together")
        assert [*slides_in(apart, "out", names)] == slides
        assert [*slides_in(together, "in", names)] == back
    assert str(solution).count("layer 3") == len(slides) + 1


def test_the_captions_say_when_to_set_a_group_aside():
    slides = [Slide(pieces, (0, 0, 1), leaves=True) for pieces in [(2, 3), (3,), (1,)]]
    assert [*map(str, instructions(slides, "ABCD", apart=True))] == [
        "C, D: right and out",
        "Set the group of A and B aside. D: right and out",
        "Take up the group of A and B. B: right and out",
    ]
    assert [*map(str, instructions(slides, "ABCD", apart=False))] == [
        "Start with A. B: left and in",
        "Set the group of A and B aside. Start with C. D: left and in",
        "Take up the group of A and B. C, D: left and in",
    ]


def test_the_pictures_of_putting_together_follow_from_each_other():
    (solution,) = everyway.solutions("sheaf", take_apart=True)
    lying = {}
    for frame in (frame for stage in stages(solution.play()) for frame in stage):
        for number, patch in zip(frame.numbers, frame.scene.patches, strict=True):
            way = frame.back if patch in frame.moved and not frame.leaves else (0, 0, 0)
            assert number not in lying or brute.shifted(lying[number], way) == patch.cells
            lying[number] = patch.cells
    assert [lying[n] for n in sorted(lying)] == [move.cells for move in solution.moves]
