"""Exactly uniform random solutions: rank them all, and draw ranks."""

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
    """All solutions in some fixed order."""

    total: int
    # The one of a rank. Given a generator, it may be a random member of that one's orbit instead,
    # which in a very large orbit is far quicker to find.
    at: Callable[[int, random.Random | None], Solution]

    def draw(self, rng: random.Random) -> Solution:
        """Any one, each with the same chance."""
        return self.at(rng.randrange(self.total), rng)


def ranking(inquiry: Inquiry) -> Ranked:
    """All solutions in some fixed order. A puzzle that has none is refused."""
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
    """Shortest plays are read off the states, if those are searched. All else is listed."""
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
    """The back end's own ranking, which needs no list; or None, if it has none to offer."""
    puzzle, options = inquiry.puzzle, inquiry.options
    backend, monitor = choose_backend(puzzle, options, counting=True), Monitor(inquiry.deadline)
    own, alone = choose_sweeper(options), bool(backend.objection(puzzle, options.encoding))
    if own and backend.reads_model and (alone or backend is not own):
        count = own.count(puzzle.model(options.encoding), TRIVIAL, Part(), options.memory)
        ranked = count.ranking(monitor, alone=alone) if count else None
    else:
        engine = backend.engine(backend.problem(puzzle, options.encoding))
        ranked = engine.ranking(options.memory, monitor)
    if not ranked:
        return None
    decoder = inquiry.decoder()

    def solution_at(rank: int, rng: random.Random | None) -> Solution:
        key = ranked[1](rank)
        if not decoder.proven:
            decoder.check_images(key)
        witness = decoder.witness(key) if puzzle.model(options.encoding).has_helpers else key
        return decoder.solution(Member(key, symmetric=decoder.group.is_symmetric(key)), witness)

    return Ranked(ranked[0], solution_at)


def _by_listing(inquiry: Inquiry) -> Ranked:
    """Lists one solution of each orbit, and ranks the members of an orbit by their keys."""
    decoder, found, room = inquiry.decoder(), [], inquiry.options.memory * 10**6
    for solution in inquiry.every(inquiry.search(inquiry.puzzle, decoder)):
        found.append(solution)
        if (room := room - solution.size) < 0:
            raise inquiry.out_of("memory")
    key_of = decoder.numbering.key_of
    found.sort(key=lambda solution: key_of(solution.facts))  # whichever back end found them
    starts = [0, *accumulate(solution.orbit for solution in found)]

    group, members = decoder.group, lru_cache(1)(decoder.group.members)

    def solution_at(rank: int, rng: random.Random | None) -> Solution:
        number = bisect_right(starts, rank) - 1
        key, listed = key_of(found[number].facts), found[number]
        if isinstance(group, Group):
            image = sorted(set(orbit := group.orbit(key)))[rank - starts[number]]
            element = orbit.index(image)
        else:
            image = group.random_member(key, rng) if rng else members(key)[rank - starts[number]]
            element = SOME_ELEMENT
        return decoder.solution(
            Member(image, element, symmetric=listed.symmetric), key, listed.moves
        )

    return Ranked(starts[-1], solution_at)
