"""Tests of the counts and symmetries of packings, mostly against brute force."""

import pytest
from hypothesis import given

import everyway
from everyway.backends.engine import Monitor
from everyway.backends.native.frontier.counting import counter_for
from everyway.backends.native.kernel import Kernel
from everyway.backends.plan import Plan
from everyway.families.packing.sets import named_set
from everyway.grids import grid_named
from everyway.support.cancelling import Deadline
from everyway.symmetry.large import group_of

from helpers import brute_force as brute
from helpers.backends import MODEL_BACKENDS, counts
from helpers.random_puzzles import KINDS, packing_puzzle, packings, randoms


def listed(puzzle, **options):
    return [frozenset(solution.facts) for solution in everyway.solutions(puzzle, **options)]


@pytest.mark.parametrize("kind", KINDS)
def test_every_back_end_agrees_with_brute_force(kind):
    @given(packings([kind]))
    def agree(case):
        data, solutions = case
        puzzle, symmetries = packing_puzzle(data), list(brute.packing_symmetries(data))
        expected = brute.three_counts(solutions, symmetries)
        for backend in [*MODEL_BACKENDS, "dfs"]:
            found = listed(puzzle, backend=backend, symmetry="none")
            assert set(found) == solutions and len(found) == len(solutions)
            assert counts(everyway.count(puzzle, backend=backend)) == expected
        assert counts(result := everyway.count(puzzle, pruning=False)) == expected
        best = [brute.worth(data, solution) for solution in solutions if data.maximise]
        assert result.optimum == max(best, default=None)
        assert len(listed(puzzle, symmetry="rotations")) == expected[1]
        classes = list(everyway.solutions(puzzle))
        orbits = [{move(solution.facts) for move, _ in symmetries} for solution in classes]
        assert [solution.orbit for solution in classes] == list(map(len, orbits))
        assert set().union(*orbits) == solutions and len(classes) == expected[2]

    agree()


@given(packings())
def test_counting_without_listing_agrees_with_brute_force(case):
    data, solutions = case
    puzzle = packing_puzzle(data)
    group = group_of(puzzle.symmetries(), puzzle.shown())
    problem = puzzle.model().problem()
    count = counter_for(problem, Plan("native", group=group, memory_mb=100), Kernel(problem))
    counted = count.counts(1000, Monitor(Deadline()))
    assert counted == brute.three_counts(solutions, brute.packing_symmetries(data))


@given(packings(["square", "cube"]), randoms)
def test_turning_renaming_and_reordering_change_no_count(case, rng):
    data, _ = case
    axes = rng.sample(range(len(min(data.board))), len(min(data.board)))
    names = {piece.name: f"piece {rng.random()} {piece.name}" for piece in data.pieces}

    def turned(cells):
        last = max(cell[axes[0]] for cell in data.board)
        return {(last - c[axes[0]], *(c[a] for a in axes[1:])): cells[c] for c in cells}

    pieces = [p._replace(name=names[p.name], cells=turned(p.cells)) for p in data.pieces]
    other = brute.Packing(
        data.grid,
        turned(data.board),
        frozenset(turned(dict.fromkeys(data.optional))),
        rng.sample(pieces, len(pieces)),
        frozenset((names[a], names[b]) for a, b in data.apart),
        frozenset(map(names.get, data.rim)),
    )
    assert counts(everyway.count(packing_puzzle(other))) == counts(
        everyway.count(packing_puzzle(data))
    )


def test_a_mirror_that_swaps_twins_is_a_symmetry():
    left, right = "###/#..", "###/..#"
    both = {"L": {"shape": left, "count": [0, 2]}, "J": {"shape": right, "count": [0, 2]}}
    assert counts(everyway.count(everyway.packing("2x4", both, orient="rotate"))) == (2, 2, 1)
    both["J"]["count"] = [0, 3]
    assert counts(everyway.count(everyway.packing("2x4", both, orient="rotate"))) == (2, 2, 2)


def test_copies_under_two_names_are_one_piece():
    puzzle = everyway.packing("2x2", {"a": "##", "b": "#/#"})
    assert everyway.count(puzzle).all == 2
    assert not puzzle.notes


@pytest.mark.parametrize(
    "pieces, expected",
    [
        ({"red": "##", "blue": "##"}, 4),
        ({"red": "##", "red2": "##"}, 2),
        ({"blue": "##", "light blue": "##"}, 4),
        ({"purple": "##", "violet": "##"}, 4),
        ({"red": "##", "D": "##"}, 4),
        ({"RedBar": "##", "redL": "##"}, 2),
        *(
            (dict.fromkeys(names.split(), "##"), 4)
            for names in ("RedBar BlueBar", "pale_blue blue", "skyblue hotpink", "🟥 🟦")
        ),
        ({"red": {"set": "dominoes"}, "blue": {"set": "dominoes"}}, 4),
        ({"grey": "##", "D": {"shape": "##", "colour": "Gray"}}, 2),
        ({"A": {"shape": "##", "colour": "#000001"}, "B": {"shape": "##", "colour": "#000002"}}, 4),
    ],
)
def test_like_shapes_of_different_colours_stay_apart(pieces, expected, write):
    puzzle = everyway.packing("2x2", pieces)
    exported = (
        write(everyway.export(puzzle, "toml")),
        write(everyway.export(puzzle, "xmpuzzle"), "a.xmpuzzle"),
    )
    assert [everyway.count(form).all for form in (puzzle, *exported)] == [expected] * 3


def test_a_board_in_two_parts():
    puzzle = everyway.packing("##.##/##.##", {"D": {"shape": "##", "count": 4}})
    assert counts(everyway.count(puzzle)) == (4, 3, 3)


@pytest.mark.parametrize(
    "name, grid, expected",
    [  # the sizes are OEIS A000105, A000988, A000162, A000228 and A000577
        ("tetrominoes", "square", "ILOST"),
        ("pentominoes", "square", "FILNPTUVWXYZ"),
        ("one-sided-tetrominoes", "square", 7),
        ("one-sided pentominoes", "square", 18),
        ("hexominoes", "square", 35),
        ("7-ominoes", "square", 108),
        ("tetracubes", "cube", "ABILOPST"),
        ("pentacubes", "cube", 29),
        ("soma", "cube", "VLTZABP"),
        ("tetrahexes", "hex", "IJOPSUY"),
        ("pentahexes", "hex", 22),
        ("hexiamonds", "triangle", "CEFGHIJOPSVX"),
        ("heptiamonds", "triangle", 24),
    ],
)
def test_named_sets(name, grid, expected):
    shapes, _ = named_set(name, grid_named(grid))
    assert expected in ("".join(shapes), len(shapes))
