"""Chooses how a game is solved: by a search of its states, or by a solver on its model.

Under `auto` the states are searched. If that is slow, a solver, the *rival*, gets a limited time in
which to finish first. backends/auto.py gives the reasons.
"""

from contextlib import suppress
from dataclasses import replace
from time import perf_counter

from everyway.backends import auto
from everyway.families.puzzle import Solution
from everyway.games.puzzle import GamePuzzle
from everyway.games.state_search import StateSearch
from everyway.search.method import Findings, Method, Request, Solutions
from everyway.search.options import Options
from everyway.search.search import Search
from everyway.support.cancelling import Cancelled
from everyway.support.errors import InputError


def for_game(game: GamePuzzle, request: Request) -> Method:
    """Returns the method that solves the game under the request's options."""
    game.encoding(request.options.encoding)  # an unknown one is refused, even if no model is needed
    if not searches_states(request.options):
        from everyway.games.horizon import HorizonSearch

        return HorizonSearch(game, request)
    return (StateSearch if request.options.named_backend else RivalledSearch)(game, request)


def searches_states(options: Options) -> bool:
    """Whether these options lead to a search of the states, and not to a solver."""
    if options.named_backend:
        return options.backend in auto.STATE_SEARCHERS
    if options.checkpoint is None:
        return True
    from everyway.search.checkpoint import stored_identity

    stored = stored_identity(options.checkpoint)
    return stored is None or stored.backend in auto.STATE_SEARCHERS


class _Overtaken(Exception):
    """The signal that ends a search of the states, because the solver has finished first."""


class RivalledSearch(StateSearch):
    """A search of the states that lets a solver try once early on, and again if memory runs out.

    What the solver finds is used only if it finishes.
    """

    def __init__(self, game: GamePuzzle, request: Request) -> None:
        super().__init__(game, request)
        self._has_tried_early = False
        self._has_listed = False
        # The solver's findings and solutions, once it has finished.
        self._winner: tuple[Findings, list[Solution]] | None = None

    def solutions(self) -> Solutions:
        try:
            for solution in super().solutions():
                self._has_listed = True
                yield solution
            return
        except (_Overtaken, MemoryError):
            pass  # the states are freed only after this block, so the solver must not run in it
        except Cancelled as cancelled:
            if cancelled.reason != "memory":
                raise
        if not (self._winner or self._rival_finishes()):
            raise Cancelled(self.monitor.deadline.reason() or "memory")
        assert self._winner
        self.findings, solutions = self._winner
        yield from solutions

    def _while_searching(self) -> None:
        if not self._has_tried_early and self._seconds_so_far() > auto.RIVAL_SECONDS:
            self._has_tried_early = True
            at_least = self.findings.game.at_least if self.findings.game else None
            is_long = not self.puzzle.has_costs and (at_least or 0) > auto.RIVAL_MOVES
            if not is_long and self._rival_finishes():
                raise _Overtaken

    def _seconds_so_far(self) -> float:
        return perf_counter() - self.monitor.search_started

    def _rival_finishes(self) -> bool:
        """Runs the solver for as long as the search has run, and returns whether it finished."""
        if self._has_listed:  # the solver would list the same solutions again
            return False
        seconds = max(self._seconds_so_far(), auto.RIVAL_SECONDS)
        options = replace(self.options, backend=auto.RIVAL_SOLVER, time_limit=seconds)
        with suppress(InputError, MemoryError):  # the model may be past a limit
            rival = Search(
                self.puzzle,
                replace(options, jobs=1, checkpoint=None, on_note=None, on_progress=None),
                listing=self.request.wants_solutions,
                deadline=self.monitor.deadline,
                decoder=self.request.decoder,
            )
            solutions = list(rival)
            if rival.result.stop in ("exhausted", "limit"):
                self._winner = rival.method.findings, solutions
        return self._winner is not None
