"""Counts and lists a game's move orders: its shortest plays, or all plays that reach a goal."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from everyway.backends.dfs.walk import Walk
from everyway.families.puzzle import Solution
from everyway.games.method import searches_states
from everyway.games.puzzle import GamePuzzle
from everyway.games.timeline import Spent
from everyway.modelling.rules import Fact, Move, Rules, State
from everyway.questions.game_states import state_graph
from everyway.questions.inquiry import Inquiry
from everyway.support.errors import errors_at

# A state with the number of moves so far. That number stays 0 if the moves are not limited.
Timed = tuple[State, int]


class _MoveLimitedRules(Rules):
    """A game's rules with a limit on the number of moves. Their states are `Timed`."""

    def __init__(self, rules: Rules, most_moves: int | None) -> None:
        self.start = (rules.start, 0)
        self._rules = rules
        self._most_moves = most_moves

    def moves(self, state: Timed) -> Iterable[Move]:
        return () if state[1] == self._most_moves else self._rules.moves(state[0])

    def after(self, state: Timed, move: Move) -> Timed:
        return self._rules.after(state[0], move), state[1] + (self._most_moves is not None)

    def solved(self, state: Timed) -> bool:
        return self._rules.solved(state[0])

    def facts(self, state: Timed) -> Collection[Fact]:
        return self._rules.facts(state[0])


class GameOrders:
    """The move orders of a game. Iterate to get each as a solution, or call `count`."""

    def __init__(self, game: GamePuzzle, inquiry: Inquiry) -> None:
        self._game = game
        self._inquiry = inquiry
        self._rules = _MoveLimitedRules(game.rules, game.most_moves)

    def count(self) -> int:
        """Returns the number of orders, summed over all solutions."""
        if self._game.shortest:
            return self._inquiry.total(self._game)
        return self._orders_from(self._rules.start, 0)

    def __iter__(self) -> Iterator[Solution]:
        game = self._game
        rules = self._rules
        if game.shortest:
            yield from self._inquiry.every(self._inquiry.search(game, symmetry="none"))
            return
        waiting: list[tuple[Timed, tuple[Move, ...]]] = [(rules.start, ())]
        while waiting:
            self._inquiry.check_time()
            state, moves = waiting.pop()
            if self._orders_from(state, len(moves)):
                if rules.solved(state):
                    yield Solution(game, tuple(rules.facts(state)), moves)
                waiting += [(rules.after(state, m), (*moves, m)) for m in rules.moves(state)][::-1]

    @cached_property
    def _orders_from(self) -> Callable[[Timed, int], int]:
        """A function that counts the plays to a goal from a state, given the moves made so far."""
        game = self._game
        inquiry = self._inquiry
        with inquiry.watching():
            if searches_states(inquiry.options):
                graph = state_graph(inquiry, game, game.most_moves, shortest=False)
                if graph.is_graded:  # All plays that reach a state are equally long.
                    graph.count_plays()
                    key = game.system.key
                    facts = self._rules.facts
                    return lambda state, depth: graph.plays(
                        key(facts(state)), Spent(depth, 0, depth)
                    )
                # Plays of different lengths meet in a state, so the graph's layers cannot count
                # them. Its memory is freed for the depth-first walk below.
                del graph
            walk = Walk(self._rules, self._rules.start, inquiry.options.memory)
            with errors_at(game.name):
                for _ in walk.solved_states(inquiry.deadline):
                    if walk.is_endless:
                        break
        if walk.is_endless:
            raise game.refusal("a play can go round in circles, so give most_moves to count them")
        return lambda state, depth: walk.visited[state] or 0
