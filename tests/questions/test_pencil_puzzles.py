"""Tests of setting puzzles in which only some facts may be clues, and of their pictures."""

from itertools import permutations, product

import pytest

import everyway
from everyway import Custom, InputError, Model


def seen(heights):
    return sum(height == max(heights[: n + 1]) for n, height in enumerate(heights))


def skyscraper_views():
    """The numbers round the edge of each Latin square of order 4."""
    for rows in product(permutations(range(1, 5)), repeat=3):
        last = [10 - sum(column) for column in zip(*rows, strict=True)]
        columns = list(zip(*rows, last, strict=True))
        if all(sorted(line) == [1, 2, 3, 4] for line in (last, *columns)):
            views = set()
            for i, (row, column) in enumerate(zip([*rows, last], columns, strict=True), 1):
                lines = {(i, 0): row, (i, 5): row[::-1], (0, i): column, (5, i): column[::-1]}
                views |= {(spot, seen(line)) for spot, line in lines.items()}
            yield views


def slitherlink(n):
    model, corners = Model(), list(product(range(n + 1), repeat=2))
    lines = [((r, c), q) for r, c in corners for q in ((r, c + 1), (r + 1, c)) if q in corners]
    used = {line: model.variable(line) for line in lines}
    model.cycle(used)
    cells = list(product(range(n), repeat=2))
    for r, c in cells:
        square = set(product((r, r + 1), (c, c + 1)))
        sides = [used[line] for line in lines if square.issuperset(line)]
        model.require(model.integer((r, c), 0, 4) == sum(sides))
    return Custom(model, clues=cells)


@pytest.mark.parametrize("seed, fewest", [(0, False), (1, False), (2, False), (0, True)])
def test_skyscrapers_get_just_enough_numbers_round_the_edge(seed, fewest):
    squares = list(skyscraper_views())
    given = set(everyway.clues("skyscrapers", seed=seed, fewest=fewest).given())
    assert len(squares) == 576 and sum(given <= views for views in squares) == 1
    assert all(sum(given - {clue} <= views for views in squares) > 1 for clue in given)
    assert not fewest or len(given) == 3


def test_a_slitherlink_has_one_loop_and_numbers_only_in_its_cells():
    puzzle = slitherlink(3)
    loops = [set(solution.facts) for solution in everyway.solutions(puzzle)]
    assert len(loops) == 213  # OEIS A140517
    for challenge in everyway.challenges(puzzle, 3):
        assert all(isinstance(value, int) for _, value in challenge.clues)
        assert [loop for loop in loops if loop >= {*challenge.clues}] == [{*challenge.answer.facts}]


def test_a_loop_is_drawn_round_the_given_clues():
    challenge = slitherlink(2).with_clues(["0,0=3", "0,1=3", "1,0=1"])
    empty = [".   .   .", "  3   3", ".   .   .", "  1", ".   .   ."]
    assert [line.rstrip() for line in str(challenge).splitlines()[1:]] == empty
    (solution,) = everyway.solutions(challenge)
    solved = [".───.───.", "│ 3   3 │", ".───.───.", "  1", ".   .   ."]
    assert [line.rstrip() for line in str(solution).splitlines()[1:]] == solved
    svg = solution._repr_svg_()
    assert ">3</text>" in svg and "<circle" in svg


def test_a_plain_loop_has_no_numbers():
    model, corners = Model(), [(0, 0), (0, 1), (1, 1), (1, 0)]
    model.cycle(
        {
            (p, q): model.variable((p, q))
            for p, q in zip(corners, [*corners[1:], corners[0]], strict=True)
        }
    )
    (solution,) = everyway.solutions(model)
    assert str(solution).splitlines()[1:] == [".──.", "│  │", ".──."]


@pytest.mark.parametrize("fewest", [False, True])
def test_a_rare_solution_that_clues_can_single_out_is_found(fewest):
    model = Model()
    clue, free = model.integer("clue", 0, 300), model.variable("free")
    model.implies(clue == 123, free)
    assert everyway.clues(Custom(model, clues=["clue"]), fewest=fewest).given() == [("clue", 123)]
    model.require(clue != 123)
    with pytest.raises(InputError, match="no choice of clues leaves exactly one solution"):
        everyway.clues(Custom(model, clues=["clue"]), fewest=fewest)


def test_a_challenge_is_written_as_a_file_that_opens_again(run):
    assert run("clues", "skyscrapers", "-o", "challenge.py").code == 0
    assert run("verify", "challenge.py").code == 0


def test_clues_must_be_labels_of_shown_variables():
    model = Model()
    x, _ = model.integer("x", 0, 1), model.variable("hidden", shown=False)
    for clues in (["y"], ["hidden"], [x], [("x", 0)], [["x"]], "x", 3):
        with pytest.raises(InputError, match="`clues` takes"):
            Custom(model, clues=clues)
