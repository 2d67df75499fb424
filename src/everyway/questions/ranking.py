"""Numbers the solutions of a puzzle, so that one can be drawn with exactly uniform chances.

The number of a solution, counted from 0, is its *rank*. A *key* is a solution given as its sorted
true variables, and a decoder turns it into a `Solution`.
"""

import random
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from everyway.backends import auto
from everyway.backends.engine import Monitor
from everyway.families.puzzle import Solution
from everyway.games.puzzle import GamePuzzle
from everyway.questions.inquiry import Inquiry
from everyway.search.formulation import PuzzleFormulation
from everyway.symmetry.group import Member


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
    """Ranks the solutions of the inquiry's puzzle. A puzzle that has none is refused.

    For a game, it also replaces `inquiry.puzzle` by one with a known bound on the number of moves.
    """
    if reason := inquiry.puzzle.obstacle():
        raise inquiry.puzzle.refusal(f"the puzzle has no solution: {reason}")
    if isinstance(inquiry.puzzle, GamePuzzle):
        ranked = _by_states(inquiry, inquiry.puzzle)
    elif inquiry.options.take_apart:
        ranked = _by_listing(inquiry)
    else:
        ranked = _by_counting(inquiry) or _by_listing(inquiry)
    if not ranked.total:
        raise inquiry.puzzle.refusal("the puzzle has no solution")
    return ranked


def _by_states(inquiry: Inquiry, game: GamePuzzle) -> Ranked:
    """Ranks a game's shortest plays from its state graph if it can, and lists them otherwise."""
    from everyway.games.method import searches_states
    from everyway.games.plays import Plays
    from everyway.questions.game_states import state_graph, with_horizon

    if not (game.shortest and searches_states(inquiry.options)):
        inquiry.puzzle = with_horizon(inquiry, game)
        return _by_listing(inquiry)
    plays = Plays(state_graph(inquiry, game, game.most_moves, shortest=True))
    inquiry.puzzle = game.at_optimum(plays.best)
    decoder = cache(inquiry.decoder)

    def play_at(rank: int, rng: random.Random | None) -> Solution:
        key = plays.at(rank)
        return decoder().solution(Member(key, symmetric=decoder().group.is_symmetric(key)), key)

    return Ranked(plays.total, play_at)


def _by_counting(inquiry: Inquiry) -> Ranked | None:
    """Returns a ranking from a count without listing, or None if no back end can give one."""
    options = inquiry.options
    formulation = PuzzleFormulation(inquiry.puzzle, options.encoding)
    backend = formulation.choose_backend(options, counting=True)
    monitor = Monitor(inquiry.deadline)
    ranked = auto.ranking(formulation, options.backend, backend, options.memory, monitor)
    if not ranked:
        return None
    total, key_at = ranked
    decoder = inquiry.decoder()

    def solution_at(rank: int, rng: random.Random | None) -> Solution:
        key = key_at(rank)
        if not decoder.is_proved:  # Unproved symmetries are checked on each solution.
            decoder.check_images(key)
        member = Member(key, symmetric=decoder.group.is_symmetric(key))
        return decoder.solution(member, decoder.witness(key))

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
    # Each orbit takes a run of consecutive ranks. The last entry is the number of all solutions.
    first_ranks = [0, *accumulate(solution.orbit for solution in found)]
    group = decoder.group

    def solution_at(rank: int, rng: random.Random | None) -> Solution:
        number = bisect_right(first_ranks, rank) - 1
        listed = found[number]
        key = key_of(listed.facts)
        offset = rank - first_ranks[number]
        image, element, _, _ = group.pick_member(key, offset, rng)
        return decoder.solution(
            Member(image, element, symmetric=listed.symmetric), key, listed.moves
        )

    return Ranked(first_ranks[-1], solution_at)
