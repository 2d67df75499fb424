"""Games for the benchmark, and plain searches of them. Each peer returns seconds and a count."""

import os
import re
import subprocess
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from time import perf_counter

from _measure import preload

import everyway


def ours(make, *arguments, jobs=1, **options):
    """Times making the game and counting it with everyway. The count is `all`."""
    preload("games")
    started = perf_counter()
    result = everyway.count(make(*arguments), jobs=jobs, **options)
    return perf_counter() - started, result.all if result.complete else None


def neighbours():
    """The built-in puzzle, stated as a game."""
    spec = everyway.load("neighbours").spec
    game = everyway.Game({**spec.holes, **spec.marbles}, most_moves=len(spec.holes))
    for hole, first in spec.holes.items():
        for colour in (colour for colour in spec.marbles if colour != first):
            needs = {other: set(spec.marbles) - {colour} for other in spec.adjacent(hole)}
            for left in range(spec.marbles[colour]):
                before = {hole: first, colour: left + 1}
                game.move((hole, colour), needs | before, {hole: colour, colour: left})
    game.goal(dict.fromkeys(spec.marbles, 0))
    return everyway.Custom(game)


def _shortest_plays(start, is_goal, successors):
    """Times a breadth-first search, and counts the shortest plays to a goal."""
    started = perf_counter()
    layer = {start: 1}  # the number of shortest plays to each state at this distance
    seen = {start}
    while layer and not any(map(is_goal, layer)):
        before, layer = layer, Counter()
        for state, plays in before.items():
            for after in successors(state):
                if after not in seen:
                    layer[after] += plays
        seen.update(layer)
    return perf_counter() - started, sum(plays for s, plays in layer.items() if is_goal(s))


def plain_eight_puzzle():
    """A position is a string, in which the blank changes places with a neighbour."""

    def successors(state):
        blank = state.index(".")
        row, column = divmod(blank, 3)
        for y, x in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if 0 <= y < 3 and 0 <= x < 3:
                tiles = list(state)
                tiles[blank], tiles[3 * y + x] = tiles[3 * y + x], "."
                yield "".join(tiles)

    return _shortest_plays("8672543.1", "12345678.".__eq__, successors)


def _slides(board, state):
    """Yields each position to which one piece can slide."""
    empty = board.difference(*state)
    for piece in state:
        room, reached = empty | piece, [piece]
        for cells in reached:
            for y, x in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                moved = frozenset([(row + y, column + x) for row, column in cells])
                if moved <= room and moved not in reached:
                    reached.append(moved)
                    yield state - {piece} | {moved}


def plain_klotski():
    """A position is a set of pieces, each a set of cells. A piece moves by any route."""
    start = everyway.load("klotski").spec
    board, goal = frozenset(start.cells), frozenset(start.goal["B"])

    first = frozenset(map(frozenset, start.start.values()))
    return _shortest_plays(first, lambda state: goal in state, partial(_slides, board))


def handwritten(name, *words):
    """Compiles and runs a C++ program, which prints its count. The seconds are those of the run."""
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).with_name(f"_{name}.cpp"), Path(folder, name)
        compiler = os.environ.get("CXX", "c++")
        subprocess.run([compiler, "-O3", "-std=c++17", source, "-o", program], check=True)
        started = perf_counter()
        ran = subprocess.run([program, *words], check=True, capture_output=True, text=True)
    return perf_counter() - started, int(re.search(r"(?:plays|found) (\d+)", ran.stdout)[1])


#: A shuffled 15-puzzle, and the first five of Korf's (1985). The goal has the blank first.
FIFTEENS = [
    "14 9 8 11 5 0 1 4 3 6 2 13 10 15 12 7",
    "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3",
    "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6",
    "14 7 8 2 13 11 10 4 9 12 5 0 3 6 1 15",
    "5 12 10 7 15 11 14 0 8 2 1 13 3 4 9 6",
    "4 7 14 13 10 3 9 12 11 5 6 15 1 2 8 0",
]
BLOCKS = "ACDE/BBFE/BBFI/GHHI/JJ..", "..../..../..../.BB./.BB."


def fifteen(tiles):
    start, goal = list(map(int, tiles.split())), list(range(16))
    rows = ([board[n : n + 4] for n in range(0, 16, 4)] for board in (start, goal))
    return everyway.sliding(*rows, metric="step")


def pancakes():
    game = everyway.Game({n: n for n in range(10)}, find="shortest")
    for size in range(2, 11):
        game.move(size, copies={n: size - 1 - n for n in range(size)})
    game.goal({n: n for n in range(10)})
    return game


def hardest(make, *arguments, **options):
    """Times making the game and finding its hardest states. The count is their number."""
    preload("games", "questions.hardest")
    started = perf_counter()
    found = everyway.hardest(make(*arguments), jobs=1, **options)
    return perf_counter() - started, found.counts[-1]


def plain_all_starts():
    """Lists the goals, and searches backwards from all of them. Positions are as for Klotski."""
    spec = everyway.sliding(*BLOCKS).spec
    started = perf_counter()
    board = frozenset(spec.cells)
    layer = {frozenset([frozenset(spec.goal["B"])])}
    others = (cells for name, cells in spec.start.items() if name != "B")
    for cells in sorted(others, key=len, reverse=True):
        y, x = cells[0]
        spots = [
            frozenset((r - y + row, c - x + column) for r, c in cells) for row, column in board
        ]
        rooms = ((state, board.difference(*state)) for state in layer)
        layer = {state | {spot} for state, room in rooms for spot in spots if spot <= room}
    seen = set(layer)
    while onward := {after for state in layer for after in _slides(board, state)} - seen:
        seen |= (layer := onward)
    return perf_counter() - started, len(layer)
