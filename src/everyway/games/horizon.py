"""The method that solves a game with a general solver, on its time-indexed model.

The model needs a horizon, which is the number of moves for which it has room. A horizon that is too
short looks like "no solution", so a count is complete only if the horizon is known to suffice. That
is known from `most_moves`, from a quantity that each move lowers, or from a short search of the
states. For shortest plays, a horizon also suffices once the solver has found any play within it.
With costs, it suffices only if no longer play could be as cheap as the best that was found.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

from everyway.backends import auto, backend_named
from everyway.backends.plan import Plan
from everyway.families.puzzle import Puzzle, Solution
from everyway.games import timeline
from everyway.games.puzzle import GamePuzzle
from everyway.games.state_search import new_graph
from everyway.games.states.graph import StateGraph, Survey
from everyway.games.timeline import Spent, Turn
from everyway.search.decoding import Decoder
from everyway.search.figures import GameFigures
from everyway.search.method import Solutions
from everyway.search.model_search import ReplayingModelSearch
from everyway.support.cancelling import Cancelled
from everyway.support.text import plural

# Solvers cope with a horizon of this many moves. If the bound is higher, a short search of the
# states tries to lower it, and the user is warned if the plays really are longer.
_SHORT_HORIZON = 32
# That short search visits at most this many states, which takes a few tenths of a second.
_FEW_STATES = 1_000_000
# With no bound at all, finals are sought within this many moves, which is still quick to solve.
_GUESSED_HORIZON = 12
# With no bound, shortest plays are sought up to this length. Solvers seldom get that far.
_LONGEST_TRIED = 100
# The next horizon to try is the lower bound n plus n divided by this. Faster growth needs fewer
# tries to reach a long play, but overshoots it by more.
_GROWTH_DIVISOR = 8


class HorizonSearch(ReplayingModelSearch):
    """The method that finds a horizon for a game, and then searches its model like any other."""

    puzzle: GamePuzzle
    _least = 0  # the moves that any play to a goal is known to need
    _horizon_tried = 0  # the last one

    def solutions(self) -> Solutions:
        self.choose_backend()
        if reason := self.puzzle.obstacle():
            self._conclude_unsolvable(reason)
        elif game := self._with_horizon():
            self.findings.searched = game
            yield from self.solve()
            if not game.horizon_suffices:
                self._stop_at_horizon(game.horizon)
            if not self.findings.counts.all:
                self._conclude_unsolvable(game.why_unsolvable(has_seen_all_states=False))

    def choose_backend(self) -> None:
        if self.options.named_backend:
            super().choose_backend()
        else:  # `auto` comes here only to resume a checkpoint, which will name the real back end
            self._backend = self._first_choice = backend_named(auto.RIVAL_SOLVER)
            self.findings.use(self._backend, None)

    def faster_backend(self) -> str | None:
        return auto.STATE_SEARCHER

    def _draft(self, puzzle: Puzzle, decoder: Decoder) -> Plan:
        # The horizon limits the number of moves, so the model has no bound on an objective.
        return super()._draft(puzzle, decoder)._replace(has_bound=False)

    def _conclude_unsolvable(self, reason: str) -> None:
        self.findings.reason = reason
        self.findings.searched = self.puzzle.within(0)

    def _stop_at_horizon(self, horizon: int | None) -> NoReturn:
        self.findings.game = (self.findings.game or GameFigures())._replace(horizon=horizon)
        raise Cancelled("horizon")

    def _with_horizon(self) -> GamePuzzle | None:
        """Returns the game with the horizon to search within, or None if it has no solution."""
        game = self.puzzle
        if game.horizon is not None and not game.aim.is_open:
            return game
        bound = game.lengths.most
        depth = 0
        if bound is None or bound > _SHORT_HORIZON:
            graph, is_finished = self._search_a_few_states()
            if graph and is_finished and not graph.finals.all:
                self._conclude_unsolvable(
                    game.why_unsolvable(has_seen_all_states=graph.is_exhausted)
                )
                return None
            depth = graph.spent.moves if graph else 0
            if graph and is_finished and graph.weighs:
                graph.count_plays()
                depth = graph.longest()
            bound = depth if is_finished else bound
            if is_finished and depth > _SHORT_HORIZON:
                advice = "which is long for a solver; --backend auto searches the states at once"
                self.monitor.note(f"{game.name}: its plays take up to {depth} moves, {advice}")
        room = game.unrolling.room
        if bound is not None and bound > room:
            limit = f"within its limits, a model has room for {plural(room, 'move')}"
            self.monitor.note(f"{game.name}: {limit}")
        if not game.shortest:
            horizon = min(max(_GUESSED_HORIZON, 2 * depth) if bound is None else bound, room)
            return game.within(horizon, suffices=horizon == bound)
        if best := self._first_play(min(_LONGEST_TRIED if bound is None else bound, room)):
            return game.at_optimum(
                self._cheapest(best, bound) if game.has_costs else self._shortest(best)
            )
        if bound is None or bound > room:
            self._stop_at_horizon(self._horizon_tried)
        self._conclude_unsolvable(game.why_unsolvable(has_seen_all_states=False))
        return None

    def _search_a_few_states(self) -> tuple[StateGraph | None, bool]:
        """Searches until `_FEW_STATES` is passed. Returns the graph, and whether it is complete."""
        game = self.puzzle
        graph = None

        def poll() -> None:
            self.monitor.poll()
            if graph and graph.states > _FEW_STATES:
                raise Cancelled("full")

        with suppress(Cancelled, MemoryError):
            options = replace(self.options, pruning=True, jobs=1)
            survey = Survey(options, poll, game.shortest, game.most_moves)
            graph = new_graph(backend_named(auto.STATE_SEARCHER), game, survey)
            while graph.grow():
                poll()
            return graph, True
        self.monitor.deadline.check()
        return graph, False

    def _first_play(self, longest: int) -> Spent | None:
        """Tries longer horizons, up to `longest`, until one has a play."""
        self._least = self.puzzle.unrolling.least
        while self._least <= longest:
            horizon = min(self._least + self._least // _GROWTH_DIVISOR, longest)
            if play := self._any_play(horizon):
                return play
            self._least = horizon + 1
        self._report_least()
        return None

    def _shortest(self, best: Spent) -> Spent:
        """Tries shorter horizons than this play needs, until one has none."""
        while best.moves > self._least and (better := self._any_play(best.moves - 1)):
            best = better
        return best

    def _cheapest(self, best: Spent, bound: int | None) -> Spent:
        """Asks for better plays until there is none. Returns the last, with a sufficient horizon.

        `bound` is a number of moves that no cheapest play exceeds, if one is known.
        """
        game = self.puzzle
        while True:
            bounds = (bound, game.longest_play(best.cost))
            needed = min((moves for moves in bounds if moves is not None), default=None)
            suffices = needed is not None and needed <= game.unrolling.room
            horizon = needed if needed is not None and suffices else self._horizon_tried
            # A better play has fewer free moves, or else costs less and has any number of them.
            ceiling = (
                Spent(best.cost, best.free - 1) if best.free else Spent(best.cost - 1, horizon)
            )
            if better := ceiling.cost >= 0 and self._any_play(horizon, ceiling):
                best = better
            elif suffices or not (best.cost or best.free):
                return best._replace(moves=horizon if suffices else 0)
            else:
                self._stop_at_horizon(horizon)

    def _report_least(self) -> None:
        game = self.puzzle
        cheapest = min((action.declared.cost for action in game.system.actions), default=1)
        self.findings.game = GameFigures(self._least * cheapest, has_costs=game.has_costs)

    def _any_play(self, horizon: int, ceiling: Spent | None = None) -> Spent | None:
        """Returns what some play within these limits uses up, or None if there is none."""
        self._report_least()
        self._horizon_tried = horizon
        game = self.findings.searched = self.puzzle.within(horizon, ceiling, suffices=False)
        decoder = Decoder(game, None, self.monitor.deadline)
        if (witness := self.any_solution(game, decoder)) is None:
            return None
        # The rules take the cheapest move between two states, whichever the solver has made.
        turns = timeline.turns(
            game.system, decoder.numbering.facts(decoder.numbering.key(witness)), whole=True
        )
        moves = game.moves_through(Turn(turn.state) for turn in turns)
        game.within(horizon).check(Solution(game, (), moves))
        spent = game.spent_on(moves)
        self.findings.best = spent.cost
        return spent
