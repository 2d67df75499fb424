"""Tests of the ready-made symmetries of boards and of interchangeable values."""

from itertools import combinations, permutations, product

import numpy
import pytest

import everyway
from everyway import Custom, InputError, Model, board_symmetries, value_symmetries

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


@pytest.mark.parametrize(
    "label, names",
    [
        (lambda a, b: (a, b), range(4)),
        (lambda a, b: ("edge", a, b, True), range(4)),
        (lambda a, b: ("edge", (a, b)), "abcd"),
        (lambda a, b: frozenset([a, b]), "abcd"),
        (lambda a, b: (a, b), ["zoe", "al", "max", "bo"]),
        (lambda a, b: tuple(sorted([a, b])), ["zoe", "al", "max", "bo"]),
        (lambda a, b: (a, b), [(0, 0), (0, 1), (1, 0), (1, 1)]),
        (lambda a, b: (a, b), [1, "x", None, 2.5]),
    ],
)
def test_relabellings_find_the_names_in_any_label(label, names):
    model = Model()
    for pair in combinations(names, 2):
        model.variable(label(*pair))
    result = everyway.count(Custom(model, symmetries=everyway.relabellings(names)))
    assert (result.all, result.distinct) == (64, 11)  # OEIS A000088


@pytest.mark.parametrize("n, expected", [(1, 1), (2, 3), (3, 7), (4, 19)])
def test_relabellings_rename_the_values_of_integers_too(n, expected):
    """Mappings of a set into itself, OEIS A001372."""
    model = Model()
    for name in range(n):
        model.integer(name, 0, n - 1)
    assert (
        everyway.count(Custom(model, symmetries=everyway.relabellings(range(n)))).distinct
        == expected
    )


def test_a_renaming_must_stay_among_the_labels_and_move_some():
    model = Model()
    model.variable((0, 1))
    assert everyway.count(Custom(model, symmetries=everyway.relabellings(range(2)))).distinct == 2
    model.variable((1, 2))
    with pytest.raises(InputError, match=r"maps \(1, 2\) to \(0, 2\), which is no shown variable"):
        everyway.count(Custom(model, symmetries=everyway.relabellings(range(3))))
    with pytest.raises(InputError, match="moves no fact"):
        Custom(model, symmetries=everyway.relabellings("abc"))
    with pytest.raises(InputError, match="as a list or a range"):
        everyway.relabellings(3)
    with pytest.raises(InputError, match="as a list or a range"):
        everyway.relabellings([[1], [2]])


def test_relabellings_sort_a_tuple_of_many_edges():
    model, orders = Model(), ((0, *order) for order in permutations(range(1, 7)))
    edges = (zip(order, (*order[1:], 0), strict=True) for order in orders)
    cycles = {tuple(sorted(tuple(sorted(edge)) for edge in cycle)) for cycle in edges}
    model.exactly(1, [model.variable(cycle) for cycle in sorted(cycles)])
    puzzle = Custom(model, symmetries=everyway.relabellings(range(7)))
    assert counts(everyway.count(puzzle)) == (360, 1, 1)
