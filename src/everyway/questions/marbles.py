"""Neighbours for designers: the move orders of a board, and new boards with one final colouring.

Once the final colouring is fixed, the only rule left is that a marble waits for the neighbours that
began in its colour. Its move orders are the ways to line up that partial order.
"""

import math
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from everyway.families.neighbours.puzzle import Neighbours
from everyway.families.neighbours.spec import Drop, Spec
from everyway.families.puzzle import COUNTS, Puzzle, Solution
from everyway.formats.loading import PuzzleLike, neighbours
from everyway.modelling.grids import Cell
from everyway.search.searches import Searches
from everyway.support import limits
from everyway.support.bits import mask_of, members
from everyway.support.errors import InputError, ResourceError

_ATTEMPTS = 300


class MoveOrders:
    """Iterate for the orders, each as a solution; or call `count`."""

    def __init__(self, puzzle: Neighbours, searches: Searches) -> None:
        self._puzzle, self._asker = puzzle, searches

    def count(self) -> int:
        finals = self._asker.every(self._asker.search(self._puzzle))
        return sum(final.orbit * self._line_ups(self._waits(final.moves)) for final in finals)

    def __iter__(self) -> Iterator[Solution]:
        for final in self._asker.every(self._asker.search(self._puzzle, symmetry="none")):
            for order in _orders(self._waits(final.moves), 0):
                self._asker.check_time()
                solution = final._replace(moves=tuple(final.moves[number] for number in order))
                self._puzzle.check(solution)
                yield solution

    def _waits(self, drops: Sequence[Drop]) -> list[int]:
        spec, number = self._puzzle.spec, {drop.hole: n for n, drop in enumerate(drops)}
        return [mask_of(number[hole] for hole in _blockers(spec, drop)) for drop in drops]

    def _line_ups(self, waits: list[int]) -> int:
        linked = [
            own | mask_of(m for m, w in enumerate(waits) if w >> n & 1)
            for n, own in enumerate(waits)
        ]

        @cache
        def ways(left: int) -> int:
            if not left & (left - 1):
                return 1
            self._asker.check_time()
            group = [left.bit_length() - 1]
            for member in group:
                group += [other for other in members(linked[member] & left) if other not in group]
            if (own := mask_of(group)) != left:  # unrelated groups interleave freely
                return math.comb(left.bit_count(), len(group)) * ways(own) * ways(left ^ own)
            return sum(ways(left ^ 1 << first) for first in group if not waits[first] & left)

        return ways((1 << len(waits)) - 1)


def _orders(waits: list[int], played: int) -> Iterator[tuple[int, ...]]:
    if played.bit_count() == len(waits):
        yield ()
    for number, needed in enumerate(waits):
        if not played >> number & 1 and not needed & ~played:
            yield from ((number, *rest) for rest in _orders(waits, played | 1 << number))


def move_orders(puzzle: PuzzleLike, **options: Any) -> MoveOrders:
    searches = Searches(puzzle, options)
    if not isinstance(puzzle := searches.puzzle, Neighbours):
        raise InputError(f"{puzzle.name}: move orders are counted for Neighbours puzzles")
    return MoveOrders(puzzle, searches)


def _blockers(spec: Spec, drop: Drop) -> list[Cell]:
    return [
        hole for hole in (drop.hole, *spec.adjacent(drop.hole)) if spec.holes[hole] == drop.colour
    ]


def _stuck(spec: Spec, final: Collection[Drop]) -> list[Drop]:
    """The marbles of a colouring that can never be played."""
    waiting = {drop: set(_blockers(spec, drop)) for drop in final}
    filled: set[Cell] = set()
    while ready := [drop for drop, blockers in waiting.items() if blockers <= filled]:
        for drop in ready:
            filled.add(drop.hole)
            del waiting[drop]
    return list(waiting)


def new_neighbours(
    rows: int,
    columns: int,
    marbles: Mapping[str, int],
    *,
    adjacency: str = "king",
    seed: int = 0,
    time_limit: float | None = 60,
) -> Puzzle:
    """A board in the marbles' colours with exactly one final colouring. Some marbles have none."""
    if min(rows, columns) < 1:
        raise InputError("a board needs at least one row and one column")
    limits.require(rows * columns, limits.HOLES, "holes")
    # On a board of a colour that no marble has, every conceivable colouring is reachable.
    blank = "?" * (max(map(len, marbles), default=0) + 1)
    empty = neighbours(
        f"{blank}," * columns + f"\n{f'{blank},' * columns}" * (rows - 1),
        marbles,
        adjacency=adjacency,
    )
    assert isinstance(empty, Neighbours)
    empty.name = f"neighbours-{rows}x{columns}"
    # CP-SAT's fixed search finds the same rivals every time, which keeps the result repeatable.
    searches = Searches(empty, {"time_limit": time_limit, "backend": "cpsat", "jobs": 1})
    rng, within = random.Random(seed), f"{_ATTEMPTS} attempts"
    try:
        with searches.watching():
            if not searches.some(empty, 1):
                raise InputError(
                    "these marbles cannot all lie on such a board without like ones side by side"
                )
            for _ in range(_ATTEMPTS):
                if made := _pin_down(empty, _random_final(empty, searches, rng), searches, rng):
                    made.expect = dict.fromkeys(COUNTS, 1)
                    made.title = f"Neighbours {rows}x{columns}, seed {seed}"
                    return made
    except ResourceError:
        within = "the time limit"
    raise ResourceError(
        f"no board with one final colouring turned up within {within}, and there may be none; "
        "try other marbles"
    )


def _random_final(empty: Neighbours, searches: Searches, rng: random.Random) -> list[Drop]:
    drops = empty.spec.drops()
    known: Sequence[Drop] = ()  # a whole colouring that has all of `final`
    final: list[Drop] = []
    for drop in rng.sample(drops, len(drops)):
        if not empty.rules.objection(empty.rules.play(final), drop):
            if drop not in known and (found := searches.some(empty, 1, [*final, drop])):
                known = found[0].moves
            final += [drop] * (drop in known)
    return final


def _pin_down(
    empty: Neighbours, target: list[Drop], searches: Searches, rng: random.Random
) -> Neighbours | None:
    """Recolours one hole at a time, until the target is reachable and no known rival is."""
    colours = list(empty.spec.marbles)
    holes = {hole: rng.choice(colours) for hole in empty.spec.holes}
    spec = empty.spec._replace(holes=holes)
    rivals: list[Collection[Drop]] = []

    def faults() -> int:
        return 2 * len(_stuck(spec, target)) + sum(not _stuck(spec, rival) for rival in rivals)

    worst = faults()
    for _ in range(120 * len(holes)):
        searches.check_time()
        if not worst:
            puzzle = Neighbours(spec._replace(holes=dict(holes)))
            puzzle.name = empty.name
            found = [s.moves for s in searches.some(puzzle, 2) if set(s.moves) != set(target)]
            if not found:
                return puzzle
            rivals.append(found[0])
            worst = 1
        hole = rng.choice(list(holes))
        before, holes[hole] = holes[hole], rng.choice(colours)
        if (now := faults()) <= worst or rng.random() < math.exp((worst - now) / 0.5):
            worst = now
        else:
            holes[hole] = before
    return None
