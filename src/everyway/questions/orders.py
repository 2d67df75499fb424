"""Counts and lists the orders of moves that solve a puzzle.

In Neighbours, once a solution is fixed, the only rule left is that some moves wait for others. Its
move orders are the linear extensions of that partial order. `waits` holds, for each move, a bit
mask of the moves that must come before it. Games are handled in game_orders.py.
"""

import math
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, Protocol, runtime_checkable

from everyway.cli.command import LIMIT, PUZZLE, SET, SOLVING, command
from everyway.cli.console import note
from everyway.cli.inputs import puzzle_and_output, search_options
from everyway.families.puzzle import Solution, require
from everyway.formats.loading import PuzzleLike
from everyway.games.puzzle import GamePuzzle
from everyway.modelling.rules import Move
from everyway.questions.game_orders import GameOrders
from everyway.questions.inquiry import Inquiry
from everyway.support.bits import mask_of, members
from everyway.support.graphs import reachable
from everyway.support.text import json_document, plural, printable


@runtime_checkable
class _HasPrecedence(Protocol):
    """A puzzle in which some moves of a solution must wait for others."""

    def precedence(self, moves: Sequence[Move]) -> list[int]:
        """Returns for each move a bit mask of the positions of the moves that must come earlier."""


class MoveOrders:
    """The move orders of a puzzle. Iterate to get each as a solution, or call `count`."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._puzzle = inquiry.puzzle
        self._inquiry = inquiry
        what_is_for = "move orders are for games and for Neighbours"
        ordered: _HasPrecedence = require(self._puzzle, _HasPrecedence, what_is_for)
        self._precedence = ordered.precedence

    def count(self) -> int:
        """Returns the number of orders, summed over all solutions."""
        finals = self._inquiry.every(self._inquiry.search(self._puzzle))
        return sum(final.orbit * self._count_orders(final) for final in finals)

    def __iter__(self) -> Iterator[Solution]:
        for final in self._inquiry.every(self._inquiry.search(self._puzzle, symmetry="none")):
            for order in _orders(self._precedence(final.moves), 0):
                self._inquiry.check_time()
                solution = final._replace(moves=tuple(final.moves[number] for number in order))
                self._puzzle.check(solution)
                yield solution

    def _count_orders(self, solution: Solution) -> int:
        """Counts the orders of the solution's moves, without listing them."""
        waits = self._precedence(solution.moves)
        # For each move, a bit mask of the moves that it waits for or that wait for it.
        linked = [
            earlier | mask_of(other for other, needed in enumerate(waits) if needed >> move & 1)
            for move, earlier in enumerate(waits)
        ]

        @cache
        def ways(left: int) -> int:
            """Counts the orders of the moves in the bit mask `left`."""
            if left.bit_count() <= 1:
                return 1
            self._inquiry.check_time()
            # Find the moves that are connected to the last one, through any chain of links.
            last = left.bit_length() - 1
            component = [*reachable(last, lambda move: members(linked[move] & left))]
            related = mask_of(component)
            if related != left:  # unrelated sets of moves interleave freely
                interleavings = math.comb(left.bit_count(), len(component))
                return interleavings * ways(related) * ways(left ^ related)
            return sum(ways(left ^ 1 << first) for first in component if not waits[first] & left)

        return ways((1 << len(waits)) - 1)


def _orders(waits: list[int], played: int) -> Iterator[tuple[int, ...]]:
    """Yields each order of the moves that are not yet in the bit mask `played`."""
    if played.bit_count() == len(waits):
        yield ()
    for number, needed in enumerate(waits):
        if not played >> number & 1 and not needed & ~played:
            yield from ((number, *rest) for rest in _orders(waits, played | 1 << number))


def move_orders(puzzle: PuzzleLike, **options: Any) -> MoveOrders | GameOrders:
    """Returns the orders of moves that solve the puzzle, to iterate over or to count."""
    inquiry = Inquiry(puzzle, options)
    if isinstance(inquiry.puzzle, GamePuzzle):
        return GameOrders(inquiry.puzzle, inquiry)
    return MoveOrders(inquiry)


@command(PUZZLE, SET, *SOLVING, LIMIT)
def run_orders(arguments: Namespace) -> None:
    """Writes the number of move orders or, with --limit, the first few orders."""
    limit = arguments.limit
    with puzzle_and_output(arguments) as (puzzle, out):
        orders = move_orders(puzzle, **search_options(arguments, "limit"))
        if not limit and out.format == "json":
            out.line(json_document(puzzle.name, orders=orders.count()))
        elif not limit:
            out.line(printable(f"{puzzle.name}: {plural(orders.count(), 'move order')}"))
        elif out.format == "json":
            solutions = [solution.to_dict() for solution in islice(orders, limit)]
            out.line(json_document(puzzle.name, solutions=solutions))
        else:
            solution = None
            for solution in islice(orders, limit):
                out.line(printable("; ".join(map(puzzle.scenes.caption, solution.moves))))
            if solution is None:
                note(f"{puzzle.name}: no move order solves it")
