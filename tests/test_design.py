"""A designer's questions."""

import os
import tomllib
from collections import Counter
from itertools import combinations, islice
from xml.etree.ElementTree import parse

import brute
import pytest
from hypothesis import assume, given
from strategies import marble_games, neighbours_puzzle, packing_puzzle, packings, randoms
from support import BACKENDS, counts, tries

import everyway

MARBLES = {"red": 3, "blue": 3, "yellow": 3, "black": 3, "white": 4}


def test_single_placements_in_the_tetromino_box():
    having = list(everyway.placement_counts("tetromino").values())
    assert (len(having), having.count(1), having.count(0)) == (429, 4, 25)
    assert everyway.clues("tetromino", fewest=True).title.endswith("with 1 clue")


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


@pytest.mark.parametrize(
    "size, marbles, adjacency",
    [((4, 4), MARBLES, "king"), ((3, 3), dict.fromkeys("abc", 3), "rook")],
)
def test_new_boards_have_one_final(size, marbles, adjacency):
    made, again = (
        everyway.new_neighbours(*size, marbles, adjacency=adjacency, seed=3) for _ in "12"
    )
    assert made.spec == again.spec and made.spec.size == size
    assert len(brute.neighbours(made.spec.holes, marbles, adjacency)) == 1


def test_move_orders(run):
    orders = [solution.moves for solution in islice(everyway.move_orders("neighbours"), 20_000)]
    assert len(orders) == len(set(orders)) == 14925
    assert run("orders", "neighbours", "--format", "json").json["orders"] == 14925
    assert len(run("orders", "neighbours", "--limit", 3).out.splitlines()) == 3


def assert_hint(puzzle, played, solutions, given=frozenset()):
    left = [solution for solution in solutions if solution.issuperset(played)]
    hint = everyway.hint(puzzle, map(str, played))
    forced = frozenset.intersection(*left) if left else frozenset()
    assert (hint.ways, set(hint.forced)) == (len(left), forced - set(played) - given)


@given(packings(), randoms)
def test_hints_for_packings(case, rng):
    assume(case[1])
    puzzle = packing_puzzle(case[0])
    moves = next(everyway.solutions(puzzle)).moves
    played = rng.sample(moves, rng.randint(0, len(moves)))
    assert_hint(puzzle, played, case[1], set(puzzle.spec.given()))


@given(marble_games(), randoms)
def test_hints_for_neighbours(game, rng):
    puzzle, played = neighbours_puzzle(*game), []
    while (legal := list(puzzle.rules.moves(puzzle.rules.play(played)))) and rng.random() < 0.6:
        played.append(rng.choice(legal))
    assert_hint(puzzle, played, brute.neighbours(*game))


@pytest.mark.parametrize(
    "words, rule",
    [
        (["neighbours", "0,0 blue"], "rule 1"),
        (["neighbours", "00W", "01W"], "rule 2"),
        (["neighbours", "00W", "00K"], "already filled"),
        (["tetromino", "O=##/##", "I=####"], "overlaps"),
        (["tetromino", "O=####"], "not the shape"),
        (["tetromino", "I=####", "I=....####", "I=./####"], "no I is left"),
        (["tetromino", "I 0,5 0,6 0,7 0,8"], "not lie on the board"),
    ],
)
def test_an_illegal_move_is_named_with_its_rule(words, rule, run):
    run("hint", *words).refused(f"move {len(words) - 1}", rule)


def test_the_calendar(run):
    assert run("count", "calendar", "--open", "oct, 06", "--format", "json").json["all"] == 7
    rows = run("calendar", "--format", "json").json
    real = [row["all"] for row in rows if row["real"]]
    assert (len(rows), sum(row["all"] for row in rows)) == (372, 25061)
    assert (len(real), sum(real)) == (366, 24405)
    for row in rows[::37]:
        assert (
            everyway.count(everyway.load("calendar", open=[row["month"], row["day"]])).all
            == row["all"]
        )


def test_sweeps(run):
    fibonacci = run(
        "sweep", "dominoes", "--set", "board=2x{n}", "--over", "n=1..6", "--format", "bfile"
    )
    assert fibonacci.out == "1 1\n2 2\n3 3\n4 5\n5 8\n6 13\n"
    queens = run("sweep", "queens", "--over", "n=4..8:2", "--format", "csv").out.splitlines()
    assert queens[1:] == ["4,2,2,1,yes", "6,4,2,1,yes", "8,92,24,12,yes"]


def test_a_b_file_holds_no_lower_bound(run):
    ran = run("sweep", "queens", "--over", "n=30..31", "--time-limit", 0.2, "--format", "bfile")
    assert (ran.code, ran.out) == (3, "")


def test_the_smallest_rectangle():
    assert list(everyway.smallest_rectangle("y-pentominoes")) == [(5, 10)]
    assert everyway.smallest_rectangle(everyway.packing("1x1", "tetrominoes")) == {}


@pytest.mark.parametrize("by_counting", [False, True])
def test_samples_are_uniform(by_counting, monkeypatch):
    if by_counting:  # as if there were too many to list
        monkeypatch.setattr("everyway.backends.native.engine.Native.size", lambda self: (1, 1e12))
    drawn = everyway.sample(everyway.load("dominoes", {"board": "4x4"}), 36 * 200, seed=1)
    tally = Counter(solution.facts for solution in drawn)
    # Chi-squared with 35 degrees of freedom lies outside this range one time in 500.
    assert len(tally) == 36 and 14.7 < sum((n - 200) ** 2 / 200 for n in tally.values()) < 66.6


def test_samples_where_there_are_too_many_to_list(run):
    words = ["sample", "dominoes", "--set", "board=16x16", "-n", 3, "--seed", 2, "--format", "json"]
    drawn = run(*words).json["solutions"]
    assert drawn == run(*words).json["solutions"] and drawn[0] != drawn[1]
    assert len({tuple(cell) for piece in drawn[0]["pieces"] for cell in piece["cells"]}) == 256


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    "conditions, expected", [({"apart": "twins"}, (168, 42)), ({"rim": "all"}, (32, 8))]
)
def test_side_conditions(conditions, expected, backend):
    puzzle = everyway.load("tetromino", {"conditions": conditions})
    assert counts(everyway.count(puzzle, backend=backend))[::2] == expected
