"""Exactly uniform random solutions: rank them all, and draw ranks."""

import random
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from everyway import limits
from everyway.decoding import Decoder
from everyway.design.asking import Asker, out_of
from everyway.errors import InputError
from everyway.halt import Halted
from everyway.parts import Part
from everyway.puzzle import Puzzle, Solution
from everyway.run import PuzzleLike, as_puzzle, choose_backend

Ranking = tuple[int, Callable[[int], Solution]]  # how many there are, and the one of each rank


def sample(puzzle: PuzzleLike, n: int = 1, *, seed: int = 0, **options: Any) -> list[Solution]:
    """Drawn from `all`, with replacement."""
    if not isinstance(n, int) or n < 0:
        raise InputError(f"the number of samples must be a whole number, not {n!r}")
    limits.require(n, limits.COUNT, "samples")
    puzzle, asker, rng = as_puzzle(puzzle), Asker(options), random.Random(seed)
    total, solution = ranking(puzzle, asker)
    drawn = []
    for _ in range(n):
        asker.check_time(puzzle)
        drawn.append(solution(rng.randrange(total)))
    return drawn


def ranking(puzzle: Puzzle, asker: Asker) -> Ranking:
    reason = puzzle.obstacle()
    total, solution = (None if reason else _by_counting(puzzle, asker)) or _by_listing(
        puzzle, asker
    )
    if not total:
        raise InputError(
            f"{puzzle.name}: the puzzle has no solution" + f": {reason}" * bool(reason)
        )
    return total, solution


def _by_counting(puzzle: Puzzle, asker: Asker) -> Ranking | None:
    """Walks the kept layers of a sweep, where a search would find solutions thick and fast."""
    if choose_backend(puzzle, asker.options) != "native":
        return None
    from everyway.backends.native.counting import Sweeper
    from everyway.backends.native.engine import Native

    engine = Native(puzzle.model(), asker.options.memory)
    seconds, solutions = engine.size()
    if solutions < 20_000 or (solutions < 1e6 * seconds and solutions < 1e6):
        return None
    sweeper = Sweeper(asker.halt, asker.options.memory, float("inf"), lambda fraction: None)
    try:
        counter = sweeper.sweep(engine.cover, Part(), keep=True)
    except Halted as halted:
        raise out_of(str(halted), puzzle) from None
    if counter is None or counter.total is None:
        if solutions > 1e9:
            raise out_of("memory", puzzle)
        return None
    decoder = Decoder(puzzle, puzzle.encoding(None), asker.halt, symmetric=False)
    return counter.total, lambda rank: decoder.solution((counter.solution(rank), 0, 1, False), ())


def _by_listing(puzzle: Puzzle, asker: Asker) -> Ranking:
    search, classes = asker.search(puzzle), []
    room = asker.options.memory * 10**6
    for solution in asker.every(search):
        assert search.decoder
        classes.append((search.decoder.key_of(solution.facts), solution.moves, solution.orbit))
        if (room := room - 200 - 16 * len(solution.facts)) < 0:
            raise out_of("memory", puzzle)
    classes.sort(key=lambda found: found[0])  # so that ranks do not depend on the back end
    starts = [0, *accumulate(orbit for _, _, orbit in classes)]

    def solution_at(rank: int) -> Solution:
        assert search.decoder
        number = bisect_right(starts, rank) - 1
        key, moves, size = classes[number]
        orbit = search.decoder.group.orbit(key)
        image = sorted(set(orbit))[rank - starts[number]]
        return search.decoder.solution(
            (image, orbit.index(image), 1, size < len(orbit)), key, moves
        )

    return starts[-1], solution_at
