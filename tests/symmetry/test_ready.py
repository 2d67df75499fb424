"""Tests of the ready-made symmetries of boards and of interchangeable values."""

from itertools import product

import numpy
import pytest

import everyway
from everyway import Custom, Model, board_symmetries, value_symmetries

from helpers.backends import counts


@pytest.mark.parametrize("rows, columns, expected", [(3, 3, (512, 140, 102)), (2, 3, (64, 36, 24))])
def test_the_symmetries_of_a_board(rows, columns, expected):
    """Two-colourings of a grid: OEIS A047937, A054247 and A225910."""
    cells = list(product(range(rows), range(columns)))
    for declare in (
        lambda model, cell: model.variable(cell),
        lambda model, cell: model.integer(cell, 0, 1),
        lambda model, cell: model.exactly(1, [model.variable((*cell, k)) for k in "RB"]),
    ):
        model = Model()
        for cell in cells:
            declare(model, cell)
        assert (
            counts(everyway.count(Custom(model, symmetries=board_symmetries(rows, columns))))
            == expected
        )


def test_interchangeable_values():
    """Partitions of five things into three parts at most."""
    model = Model()
    for thing in range(5):
        model.integer(thing, 1, 3)
    assert counts(everyway.count(Custom(model, symmetries=value_symmetries([1, 2, 3])))) == (
        243,
        41,
        41,
    )


@pytest.mark.parametrize(
    "label",
    [
        lambda r, c: ("q", r, c),
        lambda r, c: ("q", (r, c)),
        lambda r, c: (numpy.int64(r), numpy.int64(c)),
    ],
)
def test_a_cell_is_found_anywhere_in_a_label(label):
    model = Model()
    model.exactly(1, [model.variable(label(r, c)) for r, c in product(range(3), repeat=2)])
    puzzle = Custom(model, symmetries=[board_symmetries(3)])
    assert counts(everyway.count(puzzle)) == (9, 3, 3) and not puzzle.notes


def test_a_symmetry_that_moves_nothing_or_is_wrong_is_refused(run, write):
    source = (
        "from everyway import *\ndef puzzle():\n m = Model(); m.variable('a1'), m.variable('b1')\n"
    )
    ran = run("count", write(source + " return Custom(m, symmetries=board_symmetries(2))", "s.py"))
    ran.refused("s.py: line 4", "symmetry 1 moves no fact", "'a1'")
    path = write(source + " return Custom(m, symmetries=[Symmetry(lambda x: x.upper())])", "s.py")
    run("count", path).refused("s: line 4: a symmetry maps 'a1' to 'A1'")


@pytest.mark.parametrize("rows, columns, distinct", [(1, 1, 2), (3, 1, 6), (1, 3, 6)])
def test_ready_made_symmetries_may_have_nothing_to_move(rows, columns, distinct):
    model = Model()
    for cell in product(range(rows), range(columns)):
        model.integer(cell, 0, 1)
    symmetries = [*everyway.board_symmetries(rows, columns), *everyway.value_symmetries([0])]
    assert everyway.count(Custom(model, symmetries=symmetries)).distinct == distinct
