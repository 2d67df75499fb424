"""What the questions about games share: a finished search of the states, or a finite model."""

from collections.abc import Iterable
from dataclasses import replace

from everyway.backends import auto
from everyway.games.method import searches_states
from everyway.games.puzzle import GamePuzzle
from everyway.games.state_search import new_graph, state_searcher
from everyway.games.states.graph import StateGraph, Survey
from everyway.modelling.numbering import Key
from everyway.questions.inquiry import Inquiry
from everyway.search.search import Search
from everyway.support.cancelling import Cancelled
from everyway.support.errors import ResourceError
from everyway.support.text import plural


def state_graph(
    inquiry: Inquiry,
    game: GamePuzzle,
    most_moves: int | None,
    *,
    shortest: bool,
    goals: Iterable[Key] | None = None,
) -> StateGraph:
    """Searches the game's states, and returns their graph. `Survey` describes the arguments."""
    options, deadline = inquiry.options, inquiry.deadline
    if not searches_states(options):
        able = " or ".join(sorted(auto.STATE_SEARCHERS))
        raise game.refusal(f"this takes a search of the states, so it needs {able}")
    survey = Survey(options, deadline.check, shortest, most_moves, goals=goals)
    graph = new_graph(state_searcher(game, options), game, survey)
    try:
        while graph.grow():
            deadline.check()
    except (Cancelled, MemoryError) as stop:
        error = inquiry.out_of(stop.reason if isinstance(stop, Cancelled) else "memory")
        reach = (
            f"a cost of {graph.spent.cost}" if graph.weighs else plural(graph.spent.moves, "move")
        )
        origin = "the start" if goals is None else "a goal"
        visited = f"{graph.states} states were visited, up to {reach} from {origin}"
        raise ResourceError(f"{error}; {visited}") from None
    return graph


def with_horizon(inquiry: Inquiry, game: GamePuzzle) -> GamePuzzle:
    """Solves the game, and returns it with a bound on the moves that loses no solution.

    That bound is the *horizon*. A game needs one in order to have a finite model.
    """
    options = inquiry.options
    if not searches_states(options):  # A solver knows the horizon once it has one solution.
        options = replace(options, limit=1)
    search = Search(game, options, listing=False, deadline=inquiry.deadline)
    inquiry.finished(search.finish())
    bounded = search.method.findings.searched
    assert isinstance(bounded, GamePuzzle)
    if not bounded.horizon_suffices:
        raise inquiry.out_of("horizon")
    return bounded
