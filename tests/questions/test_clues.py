"""Tests of choosing clues that leave one solution, and of booklets of such challenges."""

import os
import re
import tomllib
from itertools import combinations
from xml.etree.ElementTree import parse

import pytest
from hypothesis import assume, given

import everyway
from everyway import InputError

from helpers.backends import MODEL_BACKENDS, counts
from helpers.effort import tries
from helpers.random_puzzles import packing_puzzle, packings


@tries(60)
@given(packings())
def test_clues_leave_one_solution_and_none_can_go(tmp_path_factory, case):
    data, solutions = case
    assume(0 < len(solutions) < 200)
    puzzle, path = packing_puzzle(data), tmp_path_factory.getbasetemp() / "challenge.toml"

    def left(clues):
        return sum(solution.issuperset(clues) for solution in solutions)

    (challenge,), (shortest,) = (everyway.challenges(puzzle, 1, fewest=f) for f in (False, True))
    for clues in (challenge.clues, shortest.clues):
        assert left(clues) == 1 and all(left(set(clues) - {clue}) > 1 for clue in clues)
    fewer = (c for s in solutions for n in range(len(shortest.clues)) for c in combinations(s, n))
    assert 1 not in map(left, fewer)
    path.write_text(everyway.export(challenge.puzzle, "toml"))
    assert counts(everyway.count(path)) == (1, 1, 1)


def test_clues_are_repeatable(run):
    first, again, other = (run("clues", "tetromino", "--seed", n).out for n in (5, 5, 6))
    assert first == again != other
    assert run("clues", "tetromino", "--seed", 5, "--backend", "cpsat").out == first
    assert any("at" in piece for piece in tomllib.loads(first)["pieces"].values())


def test_a_booklet_is_ordered_and_has_answers(run):
    run("clues", "tetromino", "-n", 4, "-o", "booklet.svg")
    texts = [node.text or "" for node in parse("booklet.svg").iter()]
    levels = [int(text.split()[-1]) for text in texts if text.startswith("Challenge ")]
    assert len(levels) == 4 and levels == sorted(levels) and "Answers" in texts


@pytest.mark.parametrize(
    "words, message, code",
    [
        ("clues mutilated-chessboard", "no solution", 2),
        ("clues neighbours", "for packings", 2),
        ("clues one-sided-9x10 --time-limit 0.3", "time limit", 3),
        ("sample mutilated-chessboard", "no solution", 2),
        ("sample dominoes --set board=40x40 --memory 5", "memory limit", 3),
        ("count calendar --open Okt,6", "did you mean 'Oct'", 2),
        ("count tetromino --open Oct", "no labels", 2),
        ("calendar tetromino", "labels", 2),
        ("generate 2x2 --marbles red=4", "cannot all lie", 2),
        ("generate 9x9 --marbles a=20,b=20,c=20,d=21,e=9 --time-limit 0.2", "time limit", 3),
        ("sweep queens --over n=5..1", "range", 2),
        ("smallest y-pentominoes --cells 40", "up to 40 cells", 3),
    ],
)
def test_questions_without_an_answer_leave_no_file(words, message, code, run):
    run(*words.split(), "-o", "out").refused(message, code=code)
    assert not os.listdir()


@pytest.mark.parametrize("backend", MODEL_BACKENDS)
def test_clues_leave_one_sudoku_and_none_can_go(backend):
    (challenge,) = everyway.challenges("sudoku", 1, seed=3, backend=backend)
    grids = [set(solution.facts) for solution in everyway.solutions("sudoku")]
    clues = set(challenge.clues)
    assert [grid for grid in grids if clues <= grid] == [set(challenge.answer.facts)]
    assert all(sum(clues - {clue} <= grid for grid in grids) > 1 for clue in clues)
    assert challenge.clues == everyway.challenges("sudoku", 1, seed=3)[0].clues


def test_a_challenge_is_a_file_of_its_own(run):
    assert run("clues", "sudoku", "--set", "box=3", "-o", "mine.py").code == 0
    assert run("verify", "mine.py", "--backend", "sat").code == 0
    assert 17 <= len(re.findall(r"\b[1-9]\b", run("show", "mine.py").out.partition("\n")[2])) < 35
    assert run("clues", "mine.py", "-o", "again.py").code == run("verify", "again.py").code == 0
    assert "with 4 clues" in run("clues", "sudoku", "--fewest").out
    run("clues", "sudoku", "-o", "mine.toml").refused("-o NAME.py")
    assert run("clues", "sudoku", "-n", 2, "-o", "booklet.svg").code == 0


def test_rules_alone_cannot_count_a_model_with_clues():
    clued = everyway.clues("pegs")
    assert everyway.count(clued).all == 1
    with pytest.raises(InputError, match="know nothing of its clues"):
        everyway.count(clued, backend="dfs")


def test_the_answer_to_a_challenge_may_be_symmetric():
    (challenge,) = everyway.challenges(everyway.load("dominoes", {"board": "2x3"}), 1, fewest=True)
    assert challenge.answer.symmetric == next(everyway.solutions(challenge.puzzle)).symmetric
    (challenge,) = everyway.challenges(everyway.packing("3x3", {"M": "#", "R": "###/#.#/###"}), 1)
    assert challenge.answer.symmetric
