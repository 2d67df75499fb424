"""Tests of the pictures of the solutions of users' models."""

import pytest

import everyway
from everyway import Custom, Model


def test_routes_are_drawn_as_edges(run, tmp_path):
    run("enumerate", "knights-tours", "--limit", 1, "-o", "tour.svg")
    svg = (tmp_path / "tour.svg").read_text("utf-8")
    assert svg.count('fill="none"') == 36 and all(f">{n}</text>" in svg for n in range(1, 37))
    model = Model()
    model.path(
        {edge: model.variable(edge) for edge in [((0, 0), (0, 1)), ((0, 1), (1, 1))]},
        (0, 0),
        (1, 1),
    )
    (solution,) = everyway.solutions(Custom(model))
    assert str(solution).splitlines()[1:] == ["1──2", "   │", "   3"]
    (solution,) = everyway.solutions(
        Custom(model, draw=lambda true: ["ab", "cd"], edges=lambda true: true)
    )
    assert str(solution).splitlines()[1:] == ["a──b", "   │", "c  d"]


def test_plain_pictures_of_rows_and_of_named_stops():
    model = Model()
    for place, value in enumerate([3, 1, 2]):
        model.integer(place, value, value)
    assert str(next(everyway.solutions(Custom(model)))).splitlines()[1:] == ["3 1 2"]
    model = Model()
    roads = [("Bath", "York"), ("Ely", "York"), ("Ely", "Hull")]
    model.path({road: model.variable(road) for road in roads}, "Bath", "Hull")
    lines = str(next(everyway.solutions(Custom(model)))).splitlines()[1:]
    assert [line.strip() for line in lines] == ["1. Bath", "2. York", "3. Ely", "4. Hull"]


@pytest.mark.parametrize(
    "keyword",
    [
        "draw=lambda true: [1, 2]",
        "draw=lambda true: None",
        "edges=lambda true: None",
        "edges=lambda true: [1]",
    ],
)
def test_a_picture_that_is_none_is_refused(keyword, run, write):
    source = f"from everyway import *\ndef puzzle(): return Custom(Model(), {keyword})"
    ran = run("enumerate", write(source, "p.py"))
    ran.refused(keyword.partition("=")[0])


@pytest.mark.parametrize(
    "row, expected",
    [
        ("RGW.", ["red", "green", "white", None]),
        (["red", "wall"], ["red", 0]),
        ("RQK", [0, 1, 2]),  # These are chessmen.
    ],
)
def test_labels_that_name_colours_are_drawn_in_them(row, expected):
    model = Model()
    model.require(model.variable("x"))
    game = everyway.Game({"x": 0})
    game.goal({"x": 0})
    for what in (model, game):
        (solution,) = everyway.solutions(Custom(what, draw=lambda facts: [row]))
        patches = sorted(solution.play().final.patches, key=lambda patch: min(patch.cells))
        codes = [everyway.colour_code(c) if isinstance(c, str) else c for c in expected]
        assert [patch.colour for patch in patches] == codes
