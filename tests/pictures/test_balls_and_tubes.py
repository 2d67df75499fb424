"""Tests of the pictures of balls, and of pieces on boards that wrap round."""

import re

import everyway


def test_balls_are_drawn_as_balls_in_labelled_layers():
    solution = next(everyway.solutions("kanoodle-pyramid"))
    text, svg = str(solution), solution._repr_svg_()
    assert len(re.findall(r"\([A-L]\)", text)) == 55
    assert all(f"layer {n}" in text and f">layer {n}<" in svg for n in range(5))
    assert "<circle" in svg


def test_a_piece_is_drawn_open_where_it_goes_round():
    (solution,) = everyway.solutions(everyway.packing("#.#", {"D": "##"}, wrap="columns"))
    assert str(solution).splitlines()[2].split() == ["1", "│", "│", "D"]
