"""Tests of sliding-block puzzles and their files, against a plain breadth-first search."""

from collections import Counter
from itertools import permutations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import everyway
from everyway import sliding

from helpers.backends import BACKENDS, counts
from helpers.effort import tries
from helpers.random_games import Board, boards
from helpers.sample_games import deepening_at_once


@tries(40)
@given(boards())
def test_random_boards_on_every_back_end(board):
    plain, puzzle = board.plain(), board.puzzle()
    plays, expected = Counter(moves for moves, _ in plain.shortest()), plain.counts("shortest")
    assume(len(plays) < 200)
    for backend in BACKENDS:
        search = everyway.solutions(puzzle, backend=backend, symmetry="none")
        found = Counter(tuple(map(board.read, s.to_dict()["positions"][1:])) for s in search)
        assert (found, counts(search.result)) == (plays, expected), backend
        assert search.result.optimum == next(map(len, plays), None)
    assert counts(everyway.count(puzzle)) == expected


@given(boards(), st.sampled_from([None, None, 2, 4]))
def test_random_boards_with_states_left_out_by_their_distance(board, most_moves):
    plain, puzzle = board.plain(), board.puzzle()
    plain.most_moves = puzzle.most_moves = most_moves
    with deepening_at_once():
        assert counts(everyway.count(puzzle, backend="native")) == plain.counts("shortest")


@pytest.mark.parametrize("metric", ["step", "straight"])
def test_a_bounded_search_still_shows_that_there_is_no_solution(metric):
    """Tiles in a ring keep their order, though parity allows this goal."""
    result = everyway.count(sliding("123/4#5/67.", "231/4#5/67.", metric=metric))
    assert counts(result) == (0, 0, 0) and "all the states" in result.reason


@tries(40)
@given(boards())
def test_the_hardest_positions_of_random_boards(board):
    distances, found = board.plain().distances(), everyway.hardest(board.puzzle(), 10_000)
    tally = Counter(distances.values())
    assert (found.dead, dict(enumerate(found.counts))) == (tally.pop(None, 0), tally)
    farthest = {state for state, own in distances.items() if own == max(tally, default=-1)}
    assert set(map(board.read, found.farthest)) == farthest


@pytest.mark.parametrize("named", ["ABCDE", "ABCD", "ABC"])
def test_parity_is_named_just_where_it_holds(named):
    """On a board of 2x3, parity is the only obstacle."""
    cells = [(r, c) for r in range(2) for c in range(3)]
    start = {name: {cell} for name, cell in zip("ABCDE", cells, strict=False)}
    board = Board((2, 3), set(), start, start, "step", False)
    reached = [dict(state) for layer in board.plain().layers(None) for state in layer]
    possible = {tuple(min(state[name]) for name in named) for state in reached}
    for order in permutations(cells, len(named)):
        goal = {name: {cell} for name, cell in zip(named, order, strict=True)}
        reason = board._replace(goal=goal).puzzle().obstacle()
        assert ("parity" in (reason or "")) == (order not in possible)


def test_loyds_puzzle_needs_no_search():
    rows = "1 2 3 4/5 6 7 8/9 10 11 12/13 {} ."
    for backend in BACKENDS:
        result = everyway.count(
            sliding(rows.format("15 14"), rows.format("14 15")), backend=backend
        )
        assert counts(result) == (0, 0, 0) and "parity" in result.reason


@pytest.mark.parametrize(
    ("metric", "optimum", "plays"), [("step", 116, 4_112_640_000), ("straight", 90, 4096)]
)
def test_klotski_in_other_metrics(metric, optimum, plays):
    result = everyway.count(everyway.load("klotski", {"metric": metric}))
    assert (counts(result), result.optimum) == ((plays, plays, plays // 2), optimum)


def test_the_hardest_of_the_8_puzzle(run):
    found = run("hardest", "eight-puzzle", "--format", "json").json
    assert (found["states"], found["distance"], found["counts"][-3:]) == (
        181_440,
        31,
        [760, 221, 2],
    )
    assert sorted(found["farthest"]) == ["647/85./321", "867/254/3.1"]  # Reinefeld's


@pytest.mark.long
def test_the_8_puzzle_on_cp_sat():
    assert everyway.compare("eight-puzzle", backends=["cpsat", "native"], time_limit=None).agree


@pytest.mark.parametrize(
    "start",
    [
        "AAB\nC.B\n",
        "\n    AAB\n    C.B\n    ",
        "AAB\r\n\r\nC.B\r\n",
        "AAB / C.B",
        "A A B/C . B",
        "A,A,B\nC,.,B",
        "A\tA\tB\nC\t.\tB",
        "|A|A|B|\n|---|---|---|\n|C|.|B|",
        "ＡＡＢ/Ｃ・Ｂ",
        ["AAB", "C.B"],
    ],
)
def test_a_picture_however_it_is_typed(start):
    assert sliding(start, ".../.C.").spec == sliding("AAB/C.B", ".../.C.").spec


@pytest.mark.parametrize(
    ("start", "goal", "words"),
    [
        ("AAB/C.B", ".../.D.", ["goal: row 2, column 2", "unknown piece 'D'"]),
        ("AAB/C.B", ".../.c.", ["did you mean 'C'"]),
        ("AAB/C.B", "A../A..", ["goal: row 1, column 1", "'A' has another shape"]),
        ("AAB/C.B", ".../A..", ["'A' has another shape"]),
        ("AAB/C.B", ".C.", ["goal", "1x3", "2x3"]),
        ("AAB/C.B", ".../...", ["goal", "names no piece"]),
        ("AAB/C.B", "#../.C.", ["goal: row 1, column 1", "no wall"]),
        ("AA#/C..", "..C/...", ["'C' lies on a wall"]),
        ("A.A/C..", ".../.C.", ["start: row 1, column 3", "not joined"]),
        ("AA./C B", ".../.C.", ["start: row 2 has 2 cells"]),
        ("AAB/C.", ".../.C.", ["start: row 2 has 2 cells"]),
        ("123/4_0", "123/40_", ["start", "'0' or '_' could be the empty cell"]),
        ("12/30", "1./.0", ["goal: row 2, column 2", "unknown piece '0'"]),
        ("123405786", "123456780", ["start", "could be a square board"]),
        ("AB/CD", "A./..", ["start", "no cell is empty"]),
        ("AAo/ooo", ".../.AA", ["'o' would be a piece"]),
        ("1 2/3 4", "1 2/4 3", ["'4' would be a piece"]),
        ("AB/⬜C", "../A.", ["'⬜' would be a piece"]),
        ("GBB.L.GHI.LM", "..........A.", ["separate rows with '/'"]),
        (".../...", ".../.C.", ["start", "no piece"]),
        ("", "A", ["start", "empty"]),
        (("A" + "." * 20 + "/") * 21, "A", ["start", "too many cells"]),
    ],
)
def test_bad_pictures(start, goal, words, run, write):
    ran = run("count", write(f'family = "sliding"\nstart = "{start}"\ngoal = "{goal}"\n'))
    ran.refused("puzzle.toml", *words)


@pytest.mark.parametrize("start", ["Axx/...", "A⬛./...", "A_./...", "A+./...", "Ao./..."])
def test_a_piece_that_looks_like_a_wall_or_a_blank_is_refused(start):
    with pytest.raises(everyway.InputError, match=r"column 2: .* could be a piece, an empty cell"):
        sliding(start, "..A/...")


def test_a_cross_that_the_goal_moves_is_a_piece():
    assert everyway.count(sliding("XX./...", ".../.XX")).optimum == 1


@pytest.mark.parametrize(
    "start, goal",
    [
        ("123/405", "123/450"),
        ("123/4_5", "123/45."),
        ("123/4 5", "123/45 "),
        ("1,2,3\n4,,5", "1,2,3\n4,5,"),
        ("1\t2\t3\n4\t\t5", "1\t2\t3\n4\t5\t"),
        ("1 2 3\n4   5", "1 2 3\n4 5 0"),
        ([[1, 2, 3], [4, 0, 5]], [[1, 2, 3], [4, 5, ""]]),
    ],
)
def test_the_blank_where_no_dot_is_drawn(start, goal):
    assert sliding(start, goal).spec == sliding("123/4.5", "123/45.").spec


def test_a_cell_may_be_a_word():
    plain = sliding("11 2 #/12 12 .", ". . ./11 . .").spec
    assert sliding("⑪②#/⑫⑫.", ".../⑪..").spec == plain
    assert sliding("11 2  ##/12 12 ..", ".. .. ../11 .. ..").spec == plain
    assert len(sliding("曹操 曹操 .", ". 曹操 曹操").spec.start["曹操"]) == 2


def test_a_file_is_written_as_it_is_read(write):
    puzzle = sliding(
        "1,red,#/.,2,2", "red,.,./.,.,.", metric="Piece", lengthwise=True, most_moves=9
    )
    again = everyway.load(write(everyway.export(puzzle, "toml")))
    assert (again.spec, again.most_moves) == (puzzle.spec, 9)


def test_moves_as_people_type_them():
    for text in ("G down right", "g d1 r", "Gdr", "G ↓→", "G right, down"):
        assert list(map(str, everyway.hint("klotski", [text]).played)) == ["G down right"]
    for move, why in [("B down", "E is in the way"), ("I down", "leave the board"), ("G", "read")]:
        with pytest.raises(everyway.InputError, match=f"move 1.*{why}"):
            everyway.hint("klotski", [move])
    with pytest.raises(everyway.IllegalMove, match="only along its length"):
        everyway.hint("rush-hour", ["C down"])
