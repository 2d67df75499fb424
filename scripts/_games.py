"""Games for the benchmark, and plain searches of them. Each peer returns seconds and a count."""

import os
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from time import perf_counter

from _measure import preload

import everyway


def ours(make, *arguments, **options):
    """Times making the game and counting it with everyway. The count is `all`."""
    preload("games")
    started = perf_counter()
    result = everyway.count(make(*arguments), jobs=1, **options)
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


def plain_klotski():
    """A position is a set of pieces, each a set of cells. A piece moves by any route."""
    start = everyway.load("klotski").spec
    board, goal = frozenset(start.cells), frozenset(start.goal["B"])

    def successors(state):
        empty = board.difference(*state)
        for piece in state:
            room, reached = empty | piece, [piece]
            for cells in reached:
                for y, x in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                    moved = frozenset([(row + y, column + x) for row, column in cells])
                    if moved <= room and moved not in reached:
                        reached.append(moved)
                        yield state - {piece} | {moved}

    first = frozenset(map(frozenset, start.start.values()))
    return _shortest_plays(first, lambda state: goal in state, successors)


def handwritten_pegs():
    """Compiles and runs _pegs.cpp. The seconds are those of the run."""
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).with_name("_pegs.cpp"), Path(folder, "pegs")
        compiler = os.environ.get("CXX", "c++")
        subprocess.run([compiler, "-O3", "-std=c++17", source, "-o", program], check=True)
        started = perf_counter()
        printed = subprocess.run([program], check=True, capture_output=True, text=True).stdout
    return perf_counter() - started, int(re.search(r"plays (\d+)", printed)[1])
