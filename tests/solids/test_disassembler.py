"""Tests of the search that takes assemblies apart, against brute force and BurrTools."""

import pickle
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import everyway
from everyway.grids.slides import Slide
from everyway.solids.slides import level

from helpers import brute_force as brute
from helpers.backends import BACKENDS, counts
from helpers.effort import tries
from helpers.solid_puzzles import apart, as_it_lies, cubes, dissections, drawn, listed, rattle


def cells_of(solution):
    return [move.cells for move in solution.moves]


def has_the_fewest_moves(solution):
    """Its slides work, leave single pieces, and no separation could come sooner."""
    found = brute.separations(solution.to_dict())
    assert len(found) == len(solution.moves) - 1 and solution.level[0] == found[0][0]
    return all(moves == brute.first_separation(pieces)[0] for moves, pieces in found)


@tries(40)
@given(dissections(), st.sampled_from(["full", "rotations", "none"]))
def test_the_assemblies_that_come_apart_by_brute_force(dissection, symmetry):
    _, pieces = dissection
    shapes = {f"P{n}": {"shape": drawn(piece)} for n, piece in enumerate(pieces)}
    puzzle = cubes(listed(frozenset().union(*pieces)), shapes)
    every = list(everyway.solutions(puzzle, symmetry=symmetry))
    expected = {s.facts: s.orbit for s in every if brute.comes_apart(cells_of(s))}
    found, result = apart(puzzle, symmetry=symmetry)
    assert {s.facts: s.orbit for s in found} == expected and len(found) == len(expected)
    assert all(map(has_the_fewest_moves, found))
    assert (result.all, result.assemblies) == (
        sum(expected.values()),
        everyway.count(puzzle).distinct,
    )
    assert result.level == max((s.level for s in found), default=None)
    assert counts(everyway.count(puzzle, take_apart=True)) == counts(result)


@cache
def sheaves():
    return [cells_of(solution) for solution in everyway.solutions("sheaf")]


@tries(25)
@given(st.randoms())
def test_the_levels_of_assemblies_that_interlock(rng):
    """Sheaf's twelve, with a few cubes filed off."""
    pieces = rng.choice(sheaves())
    inner = [cell for piece in pieces for cell in sorted(piece) if cell[0] in (2, 3)]
    filed = rng.sample(inner, rng.randrange(4))
    pieces = [piece.difference(filed) for piece in pieces]
    found, _ = apart(as_it_lies(pieces, (6, 6, 6)))
    assert len(found) == brute.comes_apart(pieces) and all(map(has_the_fewest_moves, found))


@pytest.mark.parametrize("backend", BACKENDS)
def test_sheaf_on_every_back_end(backend):
    (solution,), result = apart("sheaf", backend=backend)
    assert counts(result) == (8, 1, 1) and (result.assemblies, result.level[0]) == (12, 9)
    assert solution.to_json() == apart("sheaf", pruning=False)[0][0].to_json()
    assert pickle.loads(pickle.dumps(solution)).slides == solution.slides


def test_sheaf_by_brute_force():
    assert sum(map(brute.comes_apart, sheaves())) == 1
    assert has_the_fewest_moves(apart("sheaf")[0][0])


def test_a_level_leaves_out_the_parts_that_fall_apart():
    def out(*pieces):
        return Slide(pieces, (1, 0, 0), True)

    def nudge(piece):
        return Slide((piece,), (0, 1, 0))

    assert level(1, []) == (0,) and level(3, [out(2), out(1)]) == (1,)
    assert level(4, [nudge(3), out(3), out(2), nudge(1), nudge(1), out(1)]) == (2, 1, 3)
    assert level(5, [out(3, 4), out(2), out(1), nudge(4), out(4)]) == (1, 2)


def test_one_piece_and_many():
    (solution,), result = apart(cubes("1x1x2", {"D": "##"}))
    assert (solution.slides, result.level) == ((), (0,)) and "level 0" in str(solution)
    assert len(apart(cubes("???", {"D": "##"}), symmetry="none")[0]) == 2
    (solution,), _ = apart(cubes("4x5x6", {"M": {"shape": "#", "count": "any"}}))
    assert len(brute.separations(solution.to_dict())) == 119
    shell, *others = rattle(0, 3).spec.pieces
    ring = [[cell] for cell in product(range(5), range(5), range(4)) if max(cell) > 2]
    assert len(ring) > 64 and not others
    assert apart(as_it_lies([*ring, shell.cells, [(1, 1, 1)]], (5, 5, 4)))[1].all == 0


@pytest.mark.parametrize(
    ("name", "assemblies", "levels"),
    [
        ("PelikanBurr", 12, [98]),
        ("CubeInCage", 96, [4]),
        ("AlPackino", 1, [1]),
        ("DraculasDentalDesaster", 84, [3]),
        ("SolidSixPieceBurrs", 588, [1] * 179),
        ("eyckmans.rhinoceros", 72, [31]),
        ("eyckmans.ankes-cube", 17_136, [23, 24]),
        ("eyckmans.aracna", 299_192, [13]),
        ("eyckmans.moiras-cube", 700, [43]),
        ("demirhan.burrloop", 192, [7] * 12),
    ],
)
def test_levels_as_burrtools_finds_them(name, assemblies, levels, outside):
    found, result = apart(outside(f"burrtools/{name}.xmpuzzle"))
    assert result.complete and result.assemblies == assemblies
    assert sorted(brute.separations(solution.to_dict())[0][0] for solution in found) == levels
    assert sorted(solution.level[0] for solution in found) == levels
