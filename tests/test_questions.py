"""Every way to an answer gives what plain counting by brute force gives."""

from collections import Counter
from itertools import product
from unittest import mock

import brute
import pytest
from hypothesis import assume, given
from strategies import (
    marble_games,
    model_puzzle,
    neighbours_puzzle,
    packing_data,
    packing_puzzle,
    packings,
    randoms,
    some_packings,
    symmetric_models,
)
from support import MODEL_BACKENDS, counts, tries

import everyway
from everyway.questions.tree import grow
from everyway.support.cancelling import Deadline

KINDS = [["Jan", "Feb"], ["1", "2", "3"], ["Mon"]]


def as_if_too_many_to_list(so):
    size = (1, 1e12 if so else 0)
    return mock.patch("everyway.backends.native.engine.Native.size", lambda self: size)


@tries(50)
@given(randoms)
def test_a_calendar_counts_each_date_as_open_does(rng):
    data = packing_data(rng, rng.choice(["square", "hex", "triangle"]))
    kinds = KINDS[: rng.randint(1, 3)]
    names = [label for kind in kinds for label in kind]
    assume(len(names) < len(data.board) <= 12)
    cell_of = dict(zip(names, rng.sample(sorted(data.board), len(names)), strict=True))
    # Pieces that may be left out, and single cells, give most dates a solution.
    pieces = [p if p.orient == "at" else p._replace(low=0) for p in data.pieces if len(p.cells) > 1]
    pieces.append(brute.Piece("M", {min(data.board): None}, 0, 3))
    kept = {piece.name for piece in pieces}
    data = data._replace(
        pieces=pieces,
        apart=frozenset(pair for pair in data.apart if kept.issuperset(pair)),
        rim=frozenset(rng.choice([[], ["M"], kept])),
    )
    label_of, rows = {cell: name for name, cell in cell_of.items()}, {}
    for row, last in dict(sorted(data.board)).items():
        rows[row] = [label_of.get((row, column), ".") for column in range(last + 1)]
    puzzle = packing_puzzle(data, labels="/".join(map(" ".join, rows.values())))
    found = everyway.calendar(puzzle).counts
    assert set(found) == set(product(*kinds))
    for date, number in found.items():
        opened = set(map(cell_of.get, date))
        board = {cell: colour for cell, colour in data.board.items() if cell not in opened}
        covered = any(p.orient == "at" and opened & set(p.cells) for p in pieces)
        one_date = data._replace(board=board, optional=data.optional - opened)
        assert number == (0 if covered else len(some_packings(one_date, None)))


@tries(50)
@given(packings(), randoms)
def test_samples_and_placements(case, rng):
    data, solutions = case
    assume(solutions)
    puzzle, symmetries = packing_puzzle(data), list(brute.packing_symmetries(data))
    having = Counter(move for solution in solutions for move in solution)
    assert +Counter(everyway.placement_counts(puzzle)) == having
    symmetric = {
        frozenset(s.facts): s.symmetric for s in everyway.solutions(puzzle, symmetry="none")
    }
    largest = max(len({move(s) for move, _ in symmetries}) for s in solutions)
    with as_if_too_many_to_list(rng.random() < 0.5):
        for sample in everyway.sample(puzzle, 8, seed=rng.randrange(100)):
            orbit = {move(sample.facts) for move, _ in symmetries}
            assert sample.symmetric == symmetric[frozenset(sample.facts)]
            assert sample.symmetric or len(orbit) == largest


def test_every_tiling_of_a_strip_is_symmetric():
    """Turning it over along its length changes no domino."""
    samples = everyway.sample(everyway.load("dominoes", {"board": "2x30"}), 20)
    assert all(sample.symmetric for sample in samples)


def test_the_answer_to_a_challenge_may_be_symmetric():
    (challenge,) = everyway.challenges(everyway.load("dominoes", {"board": "2x3"}), 1, fewest=True)
    assert challenge.answer.symmetric == next(everyway.solutions(challenge.puzzle)).symmetric
    (challenge,) = everyway.challenges(everyway.packing("3x3", {"M": "#", "R": "###/#.#/###"}), 1)
    assert challenge.answer.symmetric


@tries(40)
@given(packings())
def test_a_tree_of_a_packing(case):
    data, solutions = case
    tree = grow(packing_puzzle(data), 2, 12, Deadline())
    assert tree.root.solutions == len(solutions)
    for node in tree.root.walk():
        if len(node.children) == node.branches:
            assert node.solutions == node.solved + sum(child.solutions for child in node.children)
        if not data.optional:
            assert node.solutions == sum(s.issuperset(node.moves) for s in solutions)


@tries(40)
@given(marble_games())
def test_a_tree_and_the_orders_of_neighbours(game):
    puzzle, finals = neighbours_puzzle(*game), brute.neighbours(*game)
    for node in grow(puzzle, 2, 8, Deadline()).root.walk():
        assert node.solutions == sum(final.issuperset(node.moves) for final in finals)
    assert everyway.move_orders(puzzle).count() == sum(finals.values())


@given(randoms)
def test_the_order_of_pieces_that_differ_only_on_paper(rng):
    """A colour that the board lacks keeps two pieces apart, although they lie alike."""
    shapes = {"H": "##", "V": "#/#", "M": "#"}
    pieces = {
        f"{name}{number}": {"shape": shape, "count": [0, rng.choice([1, 1, 2])], "colours": colour}
        for name, shape in shapes.items()
        for number, colour in enumerate(["", "r"][: rng.choice([1, 2, 2])])
    }
    apart = [[rng.choice(list(pieces)) for _ in "ab"] for _ in range(rng.randint(1, 3))]
    found = set()
    for _ in range(4):
        shuffled = {name: pieces[name] for name in rng.sample(list(pieces), len(pieces))}
        puzzle = everyway.packing("2x2", shuffled, orient="fixed", conditions={"apart": apart})
        found.add(counts(everyway.count(puzzle)))
    assert len(found) == 1


@tries(60)
@given(symmetric_models(), randoms)
def test_a_users_symmetries(case, rng):
    data, generators = case
    solutions, group = brute.assignments(*data), brute.closure(generators, data[0])
    symmetries = [everyway.Symmetry(image.__getitem__, mirror) for image, mirror in generators]
    puzzle = everyway.Custom(model_puzzle(*data).model(), symmetries=symmetries)
    moves = [(lambda s, g=g: frozenset(g[v] for v in s), mirror) for g, mirror in group]
    expected = brute.three_counts(solutions, moves)
    for backend in ("cpsat", "sat", "clasp", "auto"):
        assert counts(everyway.count(puzzle, backend=backend)) == expected
    assert counts(everyway.count(puzzle, pruning=False)) == expected
    assert sum(solution.orbit for solution in everyway.solutions(puzzle)) == len(solutions)
    others = {image for image, _ in group} - {tuple(range(data[0] + 1))}
    with as_if_too_many_to_list(rng.random() < 0.5):
        for sample in everyway.sample(puzzle, 5) if solutions else ():
            facts = frozenset(sample.facts)
            assert facts in solutions
            assert sample.symmetric == any({g[v] for v in facts} == facts for g in others)


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_one_finished_run_agrees_only_if_it_is_the_only_one(backend):
    assert everyway.compare("queens", backends=[backend]).agree
    assert not everyway.compare("queens", backends=[backend], time_limit=0).agree


def test_unfinished_runs_do_not_agree(run):
    comparison = everyway.compare("dominoes", backends=["cpsat", "sat"], time_limit=0.2)
    assert not comparison.agree and comparison.difference is None
    ran = run("compare", "dominoes", "--time-limit", 0.1)
    assert ran.code == 3 and "too few runs finished" in ran.err
