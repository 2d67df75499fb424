"""Balls, tubes, cards and choices of pieces: the keys that toys need."""

import re
from collections import defaultdict

import brute
import pytest
from hypothesis import assume, given
from strategies import KINDS, packing_puzzle, packings, picture, randoms
from support import BACKENDS, counts

import everyway
from everyway.grids.spheres import SPHERE
from everyway.pictures.colours import PALETTE, colour_of, named

ANY = {"shape": "##", "count": "any"}
PYRAMID = ["###/###/###", "##/##", "#"]
CARD = "CCCC......./CKK......../GKK......../G........../GGGJJJJ...."
FIVE = {"five": {"set": "pentominoes", "count": [0, 1]}}


def test_outside_toys(outside):
    for path in sorted(outside("toys").glob("*.toml")):
        result = everyway.count(puzzle := everyway.load(path))
        assert {name: getattr(result, name) for name in puzzle.expect} == puzzle.expect, path


@pytest.mark.parametrize("backend", BACKENDS)
def test_each_kind_on_each_back_end(backend):
    tees = {"T": {"shape": "###/.#.", "count": "any"}}
    for puzzle, expected in [
        (everyway.packing(PYRAMID, {"pair": ANY}, grid="sphere"), (128, 32, 16)),
        (everyway.packing("4x5", "tetrominoes", wrap="columns"), (140, 14, 7)),
        (everyway.packing("5x5", tees, maximise="pieces"), (196, 49, 25)),
        (everyway.load("kanoodle", {"placed": CARD}), (36, 36, 36)),
    ]:
        assert counts(everyway.count(puzzle, backend=backend)) == expected


def test_dominoes_on_a_torus():
    result = everyway.count(everyway.packing("8x8", {"D": ANY}, wrap="both"))
    assert counts(result) == (311_853_312, 1_224_518, 628_931)  # the first by Kasteleyn


def test_the_gaps_that_a_board_draws_count_towards_its_lap():
    ring, broken = (
        everyway.packing(board, {"D": ANY}, wrap="columns") for board in ("####", "####.")
    )
    assert (everyway.count(ring).all, everyway.count(broken).all) == (2, 1)


@pytest.mark.parametrize("shape", [[(0, 0, 0), (0, 0, 3)], [(0, 0, 0), (0, 0, 3), (0, 3, 0)]])
def test_balls_that_do_not_touch_may_lie_where_no_motion_of_the_grid_puts_them(shape):
    board = [(z, y, x) for z in range(4) for y in range(-2, 4) for x in range(-2, 4)]
    found = brute.ways_to_lie("sphere", "rotate", shape, board)
    expected = {tuple(sorted(SPHERE.at_home([*moved.values()]))) for moved in found}
    by_grid = {tuple(sorted(SPHERE.at_home(motion.apply(shape)))) for motion in SPHERE.motions}
    assert SPHERE.orientations(shape, "rotate") >= expected > by_grid & expected


@pytest.mark.parametrize("problem, assemblies", [(1, 2), (2, 1), (3, 3)])
def test_spheres_from_burrtools(outside, problem, assemblies):
    puzzle = everyway.load(outside("burrtools/BallRoom.xmpuzzle"), {"problem": problem})
    assert everyway.count(puzzle).distinct == assemblies


def test_balls_are_drawn_as_balls_in_labelled_layers():
    solution = next(everyway.solutions("kanoodle-pyramid"))
    text, svg = str(solution), solution._repr_svg_()
    assert len(re.findall(r"\([A-L]\)", text)) == 55
    assert all(f"layer {n}" in text and f">layer {n}<" in svg for n in range(5))
    assert "<circle" in svg


def test_a_piece_is_drawn_open_where_it_goes_round():
    (solution,) = everyway.solutions(everyway.packing("#.#", {"D": "##"}, wrap="columns"))
    assert str(solution).splitlines()[2].split() == ["1", "│", "│", "D"]


@given(packings(KINDS), randoms)
def test_placed_pieces_count_as_those_given_with_at(case, rng):
    data, solutions = case
    assume(solutions)
    movable = {piece.name for piece in data.pieces if piece.orient != "at"}
    laid = sorted(rng.choice(sorted(solutions, key=sorted)), key=lambda own: sorted(own[1]))
    chosen = dict(own for own in laid if own[0] in movable and rng.random() < 0.6)
    assume(chosen)
    marks = dict.fromkeys(data.board, ".") | {c: n for n, cells in chosen.items() for c in cells}
    result = everyway.count(packing_puzzle(data, placed=picture(marks)))
    assert result.all == sum(solution.issuperset(chosen.items()) for solution in solutions)
    pieces = [
        brute.Piece(f"{name}'", dict.fromkeys(cells), orient="at") for name, cells in chosen.items()
    ]
    for piece in data.pieces:
        if piece.name in chosen:
            piece = piece._replace(low=max(piece.low - 1, 0), high=piece.high and piece.high - 1)
        pieces += [piece] * (piece.high != 0)
    if not (data.apart or data.rim):
        assert counts(result) == counts(
            everyway.count(packing_puzzle(data._replace(pieces=pieces)))
        )


@pytest.mark.parametrize(
    "placed",
    [
        CARD.lower(),
        CARD.replace(".", "#"),
        "\n".join(" ".join(row) for row in CARD.split("/")),
        "\n" + "".join(f"    {row}\r\n" for row in CARD.split("/")) + "    ",
        "\n".join(",".join(row).replace(".", "") for row in CARD.split("/")),
        "\n".join(f"| {' | '.join(row)} |" for row in CARD.split("/")),
    ],
)
def test_a_card_as_people_type_it(placed):
    puzzle = everyway.load("kanoodle", {"placed": placed})
    assert (everyway.count(puzzle).all, puzzle.notes) == (36, [])


def test_a_card_in_words_and_with_copies():
    pieces = {"red": "##./.##", "blue": {"shape": "#", "count": "any"}}
    puzzle = everyway.packing("2x3", pieces, placed="red  red  blue/.    red  red")
    assert [len(move.cells) for move in puzzle.given()] == [4, 1]
    for board, placed, keys, cells in [
        (".###/####", "    .   red red\n.   .   .   .", {}, "0,2 0,3"),
        ("##.###", "--  --      --  red red", {}, "0,4 0,5"),
        ("#.#.#/.#.#.", ". . .\n red red", {"grid": "hex"}, "1,1 1,3"),
    ]:
        (laid,) = everyway.packing(
            board, {"red": "#.#" if keys else "##"}, placed=placed, **keys
        ).given()
        assert str(laid) == f"red {cells}"
    with pytest.raises(everyway.InputError, match="placed: row 1 has 2 words for 4 cells"):
        everyway.packing("2x4", {"red": "##"}, placed="     red  red\n.    .    .    .")
    assert list(everyway.piece_sets(everyway.packing("2x3", {"D": ANY}, placed="DD./..."))) == [
        ("D",) * 3
    ]
    for placed, ways in (("DDDD/..../....", 5), ("DD../dd../....", 3), ("D..D/D..D/....", 2)):
        assert everyway.count(everyway.packing("3x4", {"D": ANY}, placed=placed)).all == ways


@pytest.mark.parametrize("only", ["LPTWY", "l p t w y", "Y, W, T, P, L", list("LPTWY")])
def test_only_some_of_a_set(only):
    puzzle = everyway.packing("5x5", {"five": {"set": "pentominoes", "only": only}})
    assert counts(everyway.count(puzzle)) == (8, 2, 1)


def test_a_piece_has_the_colour_of_its_name_or_its_key():
    pieces = {"red": "#", "dark green 2": "##", "Y": "###", "赤": "####"}
    pieces |= {
        "A": {"shape": "##/#.", "color": "Teal"},
        "blue": {"shape": "2x2", "colour": "#AB12cd"},
    }
    puzzle = everyway.packing("4x5", pieces)
    expected = [
        named("red"),
        named("dark green"),
        PALETTE[2],
        named("red"),
        named("teal"),
        "#ab12cd",
    ]
    assert [colour_of(scene.patches[0]) for _, scene in puzzle.tray()] == expected
    assert not puzzle.notes and f'fill="{named("red")}"' in puzzle._repr_svg_()


def test_colour_is_a_picture_if_it_can_be_nothing_else():
    puzzle = everyway.packing("2x3", {"A": {"shape": "###", "colour": "dre"}}, colours="dre/edr")
    assert len(puzzle.shown()) == 1


def test_one_character_is_a_picture_on_a_board_with_colours():
    pieces = {"A": {"shape": "#", "colour": "白"}, "B": {"shape": "#", "colour": "青"}}
    assert everyway.count(everyway.packing("1x2", pieces, colours="赤青")).all == 0


@pytest.mark.parametrize(
    "board", [PYRAMID, ["./.#", "##/##"], ["././..#", "./.##/.##", PYRAMID[0]]]
)
def test_a_pyramid_may_stand_either_way_up(board):
    assert everyway.packing(board, {"D": ANY}, grid="sphere").spec.cells


def test_the_new_keys_survive_export(write):
    pieces = {"D": {**ANY, "colour": "gold"}}
    keys = {"wrap": "both", "maximise": "cells", "labels": "a b c/d e f", "dice": ["a b", "c f"]}
    puzzle = everyway.packing("###./###.", pieces, **keys)
    assert everyway.load(write(everyway.export(puzzle, "toml"))).spec == puzzle.spec


LABELS = 'labels = "a b c d/e f g h"'


@pytest.mark.parametrize(
    "keys, pieces, words",
    [
        ('placed = "..Q./...."', "", ["placed: row 1, column 3", "unknown piece 'Q'"]),
        ('placed = "LLLL/...."', "", ["placed: 'L', from row 1, column 1", "not the shape of L"]),
        ('placed = ".LL./.L.."', "", ["placed: 'L', from row 1, column 2", "has 3 cells"]),
        ('placed = "..LLL/..L.."', "", ["placed: row 1, column 5", "no cell there"]),
        ('placed = "LLLl/Llll"', "", ["placed: L is placed 2 times"]),
        ('placed = "DD../DD.."', "", ["placed: ", "where one D ends", "row 1, column 1"]),
        ('placed = "DDD./.D.."', "", ["placed: 'D'", "not made of the shape"]),
        ("", 'placed = "LLL./L..."', ["pieces.placed", "above [pieces]"]),
        ("", 'placed = "PP../PPP."', ["pieces.placed", "above [pieces]"]),
        ('placed = "DD../...."', 'M = { at = "#" }', ["placed: 'D'", "overlaps M"]),
        ("", 'M = { shape = "#", colour = "mint" }', ["pieces.M: unknown colour 'mint'"]),
        ('only = "LT"', "", ["only: it stands beside a set"]),
        ("", 'F = { set = "pentominoes", only = "FQ" }', ["pieces.F: only: unknown piece 'Q'"]),
        ("", 'F = { set = "pentominoes", only = "FF" }', ["pieces.F: only: F is named twice"]),
        ("", 'F = { set = "pentominoes", only = [] }', ["pieces.F: only: it names no piece"]),
        ("", 'F = { shape = "#", only = "F" }', ["pieces.F", "beside 'set'"]),
        (f'{LABELS}\ndice = ["a b", "c a"]', "", ["dice: die 2: the label 'a' is on die 1 too"]),
        (f'{LABELS}\ndice = ["a z"]', "", ["dice: die 1: unknown label 'z'"]),
        (f'{LABELS}\ndice = ["a", ""]', "", ["dice: die 2: it has no label"]),
        ('dice = ["a b"]', "", ["dice: the board has no labels"]),
        ('grid = "hex"\nwrap = "rows"', "", ["wrap: only the square grid", "the hex grid"]),
        ('wrap = "round"', "", ["unknown wrap 'round'"]),
        ("maximise = true", "", ["unknown maximise True"]),
    ],
)
def test_bad_input(keys, pieces, words, run, write):
    known = 'L = "###/#.."\nD = { shape = "##", count = "any" }'
    path = write(f'family = "packing"\nboard = "2x4"\n{keys}\n[pieces]\n{known}\n{pieces}')
    run("count", path).refused("puzzle.toml", *words)


@pytest.mark.parametrize(
    "keys, name",
    [
        ({"grid": "sphere"}, "the sphere grid"),
        ({"wrap": "both"}, "'wrap'"),
        ({"maximise": "pieces", "grid": "cube"}, "'maximise'"),
    ],
)
def test_each_command_works_or_refuses_by_name(keys, name, run, write):
    path = write(everyway.export(everyway.packing("2x3", {"D": ANY}, **keys), "toml"))
    working = (
        "count; enumerate -o a.svg; show -o a.html; sample; hint --finish; tree -o a.svg; sets"
    )
    working += (
        "; placements; clues -n 2 -o a.html; export; export -o a.dlx; certify -o proof; compare"
    )
    for command, *words in map(str.split, working.split(";")):
        assert run(command, path, *words).code == 0, command
    assert run("check", "proof").code == 0
    for command, *words in map(
        str.split, ["smallest", "count --take-apart", "export -o a.xmpuzzle"]
    ):
        run(command, path, *words).refused(name)


def test_which_five_pentominoes_fill_a_square(run, write):
    ran = run(
        "sets", write(everyway.export(everyway.packing("5x5", FIVE), "toml")), "--format=json"
    )
    distinct = [row["distinct"] for row in ran.json]
    assert (len(distinct), distinct.count(1), sum(distinct)) == (45, 19, 107)
    assert {"pieces": "L, P, T, W, Y", "all": 8, "rotations": 2, "distinct": 1} in ran.json
    assert "45 sets of pieces, 19 with just one" in ran.err
    run("sets", "queens").refused("sets of pieces are for packings")


TWINS = [
    brute.Piece(name, dict.fromkeys([(0, 0), (0, 1), (0, 2), (1, column)]), 0, 4, "rotate")
    for name, column in (("L", 0), ("J", 2))
]


def check_sets(data, solutions):
    by_set, symmetries = defaultdict(set), list(brute.packing_symmetries(data))
    for solution in solutions:
        by_set[tuple(sorted(name for name, _ in solution))].add(solution)
    expected = {}
    for names, own in by_set.items():
        keeping = [(move, mirror) for move, mirror in symmetries if move(min(own)) in own]
        expected[names] = brute.three_counts(own, keeping)
    found = everyway.piece_sets(packing_puzzle(data))
    assert {tuple(sorted(names)): own for names, own in found.items()} == expected


@given(packings(KINDS))
def test_sets_of_pieces_against_brute_force(case):
    check_sets(*case)


def test_a_mirror_may_take_one_set_of_pieces_to_another():
    board = dict.fromkeys((row, column) for row in range(4) for column in range(4))
    data = brute.Packing("square", board, frozenset(), TWINS)
    check_sets(data, set(brute.packings(data)))


@pytest.mark.parametrize(
    "name, played",
    [("tetromino", ["I 0,0 0,1 0,2 0,3"]), ("neighbours", ["0,0 white"]), ("klotski", ["I right"])],
)
def test_a_hint_shows_one_way_to_finish(name, played, run):
    hint = everyway.hint(name, played)
    assert hint.puzzle.rules.replay([*hint.played, *hint.finish])
    assert len(run("hint", name, *played, "--finish", "--format=json").json["finish"]) == len(
        hint.finish
    )
    assert "One way to finish:" in run("hint", name, *played, "--finish").out
    assert "finish" not in run("hint", name, *played, "--format=json").json
