"""Exactly uniform random solutions: rank them all, and draw ranks."""

import random
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from everyway.families.puzzle import Puzzle, Solution
from everyway.formats.loading import PuzzleLike
from everyway.modelling.parts import Part
from everyway.search.decoding import Decoder
from everyway.search.search import choose_backend
from everyway.search.searches import Searches
from everyway.support import limits
from everyway.support.errors import InputError

Ranking = tuple[int, Callable[[int], Solution]]  # how many there are, and the one of each rank


def sample(puzzle: PuzzleLike, n: int = 1, *, seed: int = 0, **options: Any) -> list[Solution]:
    """Drawn from `all`, with replacement."""
    if not isinstance(n, int) or n < 0:
        raise InputError(f"the number of samples must be a whole number, not {n!r}")
    limits.require(n, limits.COUNT, "samples")
    drawn, rng = [], random.Random(seed)
    with (searches := Searches(puzzle, options)).watching():
        total, solution = ranking(searches)
        for _ in range(n):
            searches.check_time()
            drawn.append(solution(rng.randrange(total)))
    return drawn


def ranking(searches: Searches) -> Ranking:
    puzzle = searches.puzzle
    reason = puzzle.obstacle()
    total, solution = (None if reason else _by_counting(puzzle, searches)) or _by_listing(
        puzzle, searches
    )
    if not total:
        raise InputError(
            f"{puzzle.name}: the puzzle has no solution" + f": {reason}" * bool(reason)
        )
    return total, solution


def _by_counting(puzzle: Puzzle, searches: Searches) -> Ranking | None:
    """Walks the kept layers of a sweep, where a search would find solutions thick and fast."""
    if choose_backend(puzzle, searches.options) != "native":
        return None
    from everyway.backends.native.counting import Sweeper
    from everyway.backends.native.engine import Native

    engine = Native(puzzle.model(), searches.options.memory)
    seconds, solutions = engine.size()
    if solutions < 20_000 or (solutions < 1e6 * seconds and solutions < 1e6):
        return None
    sweeper = Sweeper(
        searches.deadline, searches.options.memory, float("inf"), lambda fraction: None
    )
    counter = sweeper.sweep(engine.cover, Part(), keep=True)
    if counter is None or counter.total is None:
        if solutions > 1e9:
            raise searches.out_of("memory")
        return None
    decoder = Decoder(puzzle, puzzle.encoding(None), searches.deadline)

    def solution_at(rank: int) -> Solution:
        key = counter.solution(rank)
        if not decoder.proven:
            decoder.check_images(key)
        return decoder.solution((key, 0, 1, key in decoder.group.orbit(key)[1:]), key)

    return counter.total, solution_at


def _by_listing(puzzle: Puzzle, searches: Searches) -> Ranking:
    search, classes = searches.search(puzzle), []
    room = searches.options.memory * 10**6
    for solution in searches.every(search):
        assert search.decoder
        classes.append((search.decoder.key_of(solution.facts), solution.moves, solution.orbit))
        if (room := room - 200 - 16 * len(solution.facts)) < 0:
            raise searches.out_of("memory")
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
