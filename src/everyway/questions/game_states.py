"""What the questions about games share: a finished search of the states, or a finite model."""

from dataclasses import replace

from everyway.backends import auto
from everyway.games.method import searches_states
from everyway.games.puzzle import GamePuzzle
from everyway.games.state_search import new_graph, state_searcher
from everyway.games.states.graph import StateGraph, Survey
from everyway.questions.inquiry import Inquiry
from everyway.search.search import Search
from everyway.support.cancelling import Cancelled
from everyway.support.errors import ResourceError
from everyway.support.text import plural


def state_graph(
    inquiry: Inquiry, game: GamePuzzle, most_moves: int | None, *, shortest: bool
) -> StateGraph:
    """Searches the game's states breadth first, up to `most_moves` moves, and returns their graph.

    With `shortest`, the search ends at the first depth that has a goal.
    """
    options, deadline = inquiry.options, inquiry.deadline
    if not searches_states(options):
        able = " or ".join(sorted(auto.STATE_SEARCHERS))
        raise game.refusal(f"this takes a search of the states, so it needs {able}")
    survey = Survey(shortest, False, options.pruning, options.memory, deadline.check)
    graph = new_graph(state_searcher(game, options), game, survey)
    try:
        while graph.grow(most_moves):
            deadline.check()
    except (Cancelled, MemoryError) as stop:
        error = inquiry.out_of(stop.reason if isinstance(stop, Cancelled) else "memory")
        visited = f"{graph.states} states were visited, all up to {plural(graph.depth, 'move')}"
        raise ResourceError(f"{error}; {visited} from the start") from None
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
