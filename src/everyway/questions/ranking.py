"""Numbers the solutions of a puzzle, so that one can be drawn with exactly uniform chances.

The number of a solution, counted from 0, is its rank.
"""

import random
from bisect import bisect_right
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, cast

from everyway.backends.engine import Monitor
from everyway.families.puzzle import Solution
from everyway.modelling.parts import Part
from everyway.questions.inquiry import Inquiry
from everyway.search.planning import choose_backend, choose_sweeper
from everyway.symmetry.census import SOME_ELEMENT, Member
from everyway.symmetry.group import TRIVIAL, Group

if TYPE_CHECKING:
    from everyway.games.puzzle import GamePuzzle


class Ranked(NamedTuple):
    """The solutions of a puzzle in a fixed order, with access to each by its rank."""

    total: int
    # Returns the solution of a rank. If it is given a random generator, it may return a random
    # member of that solution's orbit instead, which is far quicker to find in a very large orbit.
    at: Callable[[int, random.Random | None], Solution]

    def draw(self, rng: random.Random) -> Solution:
        """Returns a random solution. Each has the same chance."""
        return self.at(rng.randrange(self.total), rng)


def ranking(inquiry: Inquiry) -> Ranked:
    """Ranks the solutions of the inquiry's puzzle. A puzzle that has none is refused."""
    if reason := inquiry.puzzle.obstacle():
        raise inquiry.puzzle.refusal(f"the puzzle has no solution: {reason}")
    if inquiry.puzzle.is_game:
        ranked = _by_states(inquiry)
    elif inquiry.puzzle.takes_apart:
        ranked = _by_listing(inquiry)
    else:
        ranked = _by_counting(inquiry) or _by_listing(inquiry)
    if not ranked.total:
        raise inquiry.puzzle.refusal("the puzzle has no solution")
    return ranked


def _by_states(inquiry: Inquiry) -> Ranked:
    """Ranks a game's shortest plays from its state graph if it can, and lists them otherwise."""
    from everyway.games.plays import Plays

    game = cast("GamePuzzle", inquiry.puzzle)
    if not (game.shortest and inquiry.explores):
        inquiry.fix_horizon()
        return _by_listing(inquiry)
    plays = Plays(inquiry.graph(game, game.most_moves, shortest=True))
    inquiry.puzzle = game.aiming_at(plays.length, exact=True)
    decoder = cache(inquiry.decoder)

    def play_at(rank: int, rng: random.Random | None) -> Solution:
        key = plays.at(rank)
        return decoder().solution(Member(key, symmetric=decoder().group.is_symmetric(key)), key)

    return Ranked(plays.total, play_at)


def _by_counting(inquiry: Inquiry) -> Ranked | None:
    """Returns a ranking from a count without listing, or None if no back end can give one."""
    puzzle = inquiry.puzzle
    options = inquiry.options
    backend = choose_backend(puzzle, options, counting=True)
    monitor = Monitor(inquiry.deadline)
    counter = choose_sweeper(options)
    # If the back end cannot search this puzzle, the counter is the only way to rank it.
    alone = bool(backend.objection(puzzle, options.encoding))
    if counter and backend.reads_model and (alone or backend is not counter):
        count = counter.count(puzzle.model(options.encoding), TRIVIAL, Part(), options.memory)
        ranked = count.ranking(monitor, alone=alone) if count else None
    else:
        engine = backend.engine(backend.problem(puzzle, options.encoding))
        ranked = engine.ranking(options.memory, monitor)
    if not ranked:
        return None
    total, key_at = ranked
    decoder = inquiry.decoder()

    def solution_at(rank: int, rng: random.Random | None) -> Solution:
        key = key_at(rank)
        if not decoder.proven:
            decoder.check_images(key)
        witness = decoder.witness(key) if puzzle.model(options.encoding).has_helpers else key
        return decoder.solution(Member(key, symmetric=decoder.group.is_symmetric(key)), witness)

    return Ranked(total, solution_at)


def _by_listing(inquiry: Inquiry) -> Ranked:
    """Lists one solution of each orbit, and ranks the members of an orbit by their keys."""
    decoder = inquiry.decoder()
    found = []
    bytes_left = inquiry.options.memory * 10**6
    for solution in inquiry.every(inquiry.search(inquiry.puzzle, decoder)):
        found.append(solution)
        bytes_left -= solution.size
        if bytes_left < 0:
            raise inquiry.out_of("memory")
    key_of = decoder.numbering.key_of
    # Sorting makes the order independent of the back end.
    found.sort(key=lambda solution: key_of(solution.facts))
    first_ranks = [0, *accumulate(solution.orbit for solution in found)]
    group = decoder.group
    members = lru_cache(1)(group.members)

    def solution_at(rank: int, rng: random.Random | None) -> Solution:
        number = bisect_right(first_ranks, rank) - 1
        listed = found[number]
        key = key_of(listed.facts)
        offset = rank - first_ranks[number]
        if isinstance(group, Group):
            orbit = group.orbit(key)
            image = sorted(set(orbit))[offset]
            element = orbit.index(image)
        else:
            image = group.random_member(key, rng) if rng else members(key)[offset]
            element = SOME_ELEMENT
        return decoder.solution(
            Member(image, element, symmetric=listed.symmetric), key, listed.moves
        )

    return Ranked(first_ranks[-1], solution_at)
