"""Finds how many moves the time-indexed model of a game must have room for.

A horizon that is too short looks like "no solution", so a count is complete only if the horizon
is known to suffice. That is known from `most_moves`, from a potential that each move lowers, or
from a short search of the states. For shortest plays, any play that a solver finds shows it too.
"""

from collections.abc import Callable
from contextlib import suppress

from everyway.backends.plan import Witness
from everyway.games.findings import Findings
from everyway.games.puzzle import GamePuzzle
from everyway.games.states.graph import StateGraph, Survey
from everyway.search.decoding import Decoder
from everyway.search.options import Options
from everyway.search.planning import choose_backend
from everyway.search.progress import Meter
from everyway.support.cancelling import Cancelled
from everyway.support.text import plural
from everyway.symmetry.census import Member

#: Has a solver find one solution of a game within its horizon, if there is any.
AnySolution = Callable[[GamePuzzle, Decoder], Witness | None]

_SHORT = 32  # moves; a known bound of up to this many is not worth improving on, or warning of
# With no bound, finals are sought within this many moves, or twice as deep as the states were seen;
# and shortest plays up to this length.
_GUESS, _LAST_TRY = 12, 100
_GROWTH = 8  # a horizon grows by this part of itself, so that a long play takes few tries


def find_horizon(known: Findings, options: Options, meter: Meter, solve: AnySolution) -> bool:
    """Gives `known.searched` its horizon. False if there is no solution. It may raise Cancelled."""
    game = known.searched
    if game.horizon is not None and not game.optimises:
        return True
    most, depth = game.lengths.most, 0
    if most is None or most > _SHORT:
        graph, is_finished = _glance(game, options, meter)
        if graph and is_finished and not graph.finals.all:
            known.find_none(is_exhausted=graph.is_exhausted)
            return False
        depth = graph.depth if graph else 0
        most = depth if is_finished else most
        if is_finished and depth > _SHORT:
            advice = "which is long for a solver; --backend auto searches the states at once"
            meter.note(f"{game.name}: its plays take up to {depth} moves, {advice}")
    room = game.unrolling.room
    if most is not None and most > room:
        meter.note(f"{game.name}: within its limits, a model has room for {plural(room, 'move')}")
    if not game.shortest:
        horizon = min(max(_GUESS, 2 * depth) if most is None else most, room)
        known.searched = game.within(horizon, suffices=horizon == most)
        return True
    if _lengthen(known, min(_LAST_TRY if most is None else most, room), meter, solve):
        return True
    if most is None or most > room:
        raise Cancelled("horizon")
    known.searched = game
    known.find_none(is_exhausted=False)
    return False


def _glance(game: GamePuzzle, options: Options, meter: Meter) -> tuple[StateGraph | None, bool]:
    """A search of a few states, and whether it came to its end."""
    backend, graph = choose_backend(game, Options()), None

    def poll() -> None:
        meter.poll()
        if graph and graph.states > graph.few_states:
            raise Cancelled("full")

    with suppress(Cancelled, MemoryError):
        graph = backend.graph(game, Survey(game.shortest, False, True, options.memory, poll))
        while graph.grow(game.most_moves):
            poll()
        return graph, True
    meter.deadline.check()
    return graph, False


def _lengthen(known: Findings, last: int, meter: Meter, solve: AnySolution) -> bool:
    """Tries longer horizons until one has a play, and then shorter ones until none has."""
    game = known.searched
    known.at_least = least = game.unrolling.least
    while known.best != least:
        if least > last:
            return False
        horizon = min(least + least // _GROWTH, last) if known.best is None else known.best - 1
        known.searched = game.within(horizon, suffices=False)
        decoder = Decoder(known.searched, None, meter.deadline)
        if (witness := solve(known.searched, decoder)) is None:
            known.at_least = least = horizon + 1
        else:
            known.best = len(
                decoder.solution(Member(decoder.numbering.key(witness)), witness).moves
            )
    known.searched = game.aiming_at(least, exact=True)
    return True
