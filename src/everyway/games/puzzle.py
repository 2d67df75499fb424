"""The base class of all games, which builds a model of the moves and turns its answers into plays.

A game has two descriptions, as every puzzle does. Its `system` gives the time-indexed model and
feeds the compiled search. Its rules name the moves of each solution, and replay them.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from functools import lru_cache, partial, reduce
from typing import TYPE_CHECKING, Any, Self

from everyway.families.puzzle import Find, Puzzle, Solution, shared_property
from everyway.games import timeline
from everyway.games.detours import tokens_among
from everyway.games.invariants import invariants
from everyway.games.lengths import Lengths, lengths
from everyway.games.scenes import CACHED_MOVES, GameScenes, states_after
from everyway.games.system import System
from everyway.games.timeline import Spent, Turn
from everyway.modelling.aim import BEST, Aim
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.modelling.rules import Fact, Move, Rules, State
from everyway.support import limits
from everyway.support.cancelling import cancellable
from everyway.support.errors import CheckFailed, IllegalMove, errors_at
from everyway.support.text import plural
from everyway.symmetry.chain import TooLarge
from everyway.symmetry.group import TRIVIAL, Group, Symmetry, images
from everyway.symmetry.large import group_of

if TYPE_CHECKING:
    from everyway.games.unrolling import Unrolling


class GamePuzzle(Puzzle):
    """A puzzle whose solutions are its shortest plays, or else the goal states that plays reach."""

    search_method = "everyway.games.method.for_game"
    why_no_clues = "a game has no clues or placements; `hardest` finds positions to start from"
    #: The objective, if it has one, is the cost of a play.
    aim = BEST
    #: Whether some move has another cost than 1.
    has_costs = False
    #: The user's limit on the length of a play.
    most_moves: int | None = None
    #: The number of moves for which its model has room, once a search has chosen that.
    horizon: int | None = None
    #: With costs, its model has no play that is worse than this. In the end, that is the optimum.
    ceiling: Spent | None = None
    #: Whether it is known that no solution needs more moves than the horizon.
    horizon_suffices = True
    #: The most actions that one move can consist of, as when a block slides over several cells.
    chain = 1
    _played: tuple[Move, ...] = ()  # the moves before its start, if it is the rest of another game

    @property
    @abstractmethod
    def system(self) -> System:
        """The game as a transition system, with numbered facts and actions."""

    @property
    @abstractmethod
    def rules(self) -> Rules:
        """Its moves as they are played. The facts of a state are those of the system."""

    @property
    @abstractmethod
    def scenes(self) -> GameScenes:
        """The object that draws its states and its plays."""

    @abstractmethod
    def state_symmetries(self) -> Sequence[Symmetry]:
        """Returns symmetries of the facts that are known to keep the start, moves and goals."""

    @abstractmethod
    def as_start(self, facts: Collection[Fact]) -> Any:
        """Returns any state in the form in which a user would give it as a start."""

    @abstractmethod
    def state_with(self, facts: Collection[Fact]) -> State:
        """Returns a state of its rules that has these facts."""

    @abstractmethod
    def parse_move(self, move: Any) -> Move:
        """Returns the move that a user has typed, or has taken from a solution."""

    def move_text(self, move: Move) -> str:
        return self.scenes.caption(move)

    def cost_of(self, state: State, move: Move) -> int:
        return 1

    def spent_on(self, moves: Sequence[Move]) -> Spent:
        """Returns what a play with these legal moves uses up."""
        if not self.has_costs:
            return Spent(len(moves), 0, len(moves))
        costs = map(self.cost_of, states_after(self.rules, moves), moves)
        return reduce(Spent.after, costs, Spent())

    def longest_play(self, cost: int | None) -> int | None:
        """Returns a bound on the moves of any play that costs at most this, if one is known."""
        least = min((action.declared.cost for action in self.system.actions), default=1)
        bounds = [self.lengths.most, cost // least if least and cost is not None else None]
        return min((bound for bound in bounds if bound is not None), default=None)

    @property
    def shortest(self) -> bool:
        """Whether its solutions are the cheapest plays. Otherwise they are its finals."""
        return self.aim.has_objective

    # Variants

    def within(
        self, horizon: int | None, ceiling: Spent | None = None, *, suffices: bool = True
    ) -> Self:
        """Returns the game whose model has the plays of up to this many moves."""
        variant = self._variant()
        variant.horizon = horizon
        variant.ceiling = ceiling
        variant.horizon_suffices = suffices
        variant.aim = BEST if self.shortest else Aim()
        return variant

    def at_optimum(self, best: Spent) -> Self:
        """Returns the game with this proved optimum. No play that is as good has more moves."""
        variant = self.within(best.moves, best)
        variant.aim = Aim.at_optimum(best.cost)
        return variant

    def bounded(self, optimum: int | None, free_moves: int = 0) -> Self:
        """Returns the game with a horizon that a proof can rely on, given any optimum it claims."""
        optimum = optimum if self.shortest else None
        if (horizon := self.longest_play(optimum)) is None:
            raise self.refusal(
                "a certificate needs a bound on the length of plays; give most_moves"
            )
        if optimum is None:
            return self.within(horizon)
        if not self.has_costs and optimum > horizon:
            raise self.refusal("the optimum is past most_moves, or past the longest play")
        return self.at_optimum(Spent(optimum, free_moves, horizon))

    def after(self, moves: Sequence[Move], *, shortest: bool) -> Self:
        """Returns the rest of the game after these moves. Raises IllegalMove at an illegal one."""
        with errors_at(self.name):
            if self.most_moves is not None and len(moves) > self.most_moves:
                raise IllegalMove(f"move {self.most_moves + 1} is past most_moves")
            rules = copy(self.rules)
            rules.start = rules.play(moves)
        variant = self.within(None)
        variant.aim = BEST if shortest else Aim()
        variant._played = (*self._played, *moves)
        if self.most_moves is not None:
            variant.most_moves = self.most_moves - len(moves)
        # Replace or forget the only three cached properties that depend on the start.
        vars(variant)["rules"] = rules
        vars(variant).pop("lengths", None)
        vars(variant).pop("unrolling", None)
        return variant

    # States and their symmetries

    @property
    def start(self) -> Key:
        return self.system.key(self.rules.facts(self.rules.start))

    def facts_of(self, state: Key) -> tuple[Fact, ...]:
        return images(self.system.facts, state)

    @shared_property
    def lengths(self) -> Lengths:
        """Bounds on the number of moves in a solution, which are found without a search."""
        derived = lengths(self.system, self.start)
        bounds = [bound for bound in (derived.most, self.most_moves) if bound is not None]
        return derived._replace(most=min(bounds, default=None))

    def tokens(self, most_work: int) -> Iterable[Collection[int]]:
        """Returns sets of facts of which exactly one is always true, such as one tile's places.

        It may look at about `most_work` actions to find them.
        """
        return tokens_among(invariants(self.system, self.start, most_work), self.start)

    @shared_property
    def _whole_group(self) -> Group | None:
        """The symmetries of its states, or None if they are too many to list."""
        try:
            group = group_of(self.state_symmetries(), self.system.numbers)
        except TooLarge:
            return None
        return group.listed

    @property
    def is_past_limit(self) -> bool:
        """Whether its symmetries are too many to use, so that only `all` can be counted."""
        return self._whole_group is None

    @property
    def group(self) -> Group:
        """The symmetries of states that map solutions to solutions."""
        return TRIVIAL if self._played else self._whole_group or TRIVIAL

    @property
    def search_group(self) -> Group:
        """The symmetries under which a search may skip the images of a state.

        The distance to a goal is the same for all images, even after moves that break the symmetry.
        """
        return (self._whole_group or TRIVIAL) if self.shortest else self.group

    def symmetries(self) -> Sequence[Symmetry]:
        if self.is_past_limit:
            raise TooLarge
        of_states = () if self._played else self.state_symmetries()
        if not self.shortest:
            return of_states
        return [Symmetry(partial(_at_each_time, apply), mirror) for apply, mirror in of_states]

    def why_unsolvable(self, *, has_seen_all_states: bool) -> str:
        """Returns the reason to give when a complete search has found no play."""
        if has_seen_all_states:
            return "a search of all the states that moves can reach finds no goal"
        most = plural(self.lengths.most or 0, "move")
        if self.lengths.most == self.most_moves:
            return f"no play of up to {most} reaches a goal, and most_moves allows no more"
        return f"a play to a goal would have at most {most}, and there is no such play"

    # The model

    def _horizon(self) -> int:
        horizon = self.lengths.most if self.horizon is None else self.horizon
        if horizon is None:
            raise self.refusal("nothing bounds the length of its plays; give most_moves")
        return horizon

    @shared_property
    def unrolling(self) -> "Unrolling":
        """The writer of its time-indexed models."""
        from everyway.games.unrolling import Unrolling

        weighs = self.shortest and self.has_costs
        return Unrolling(
            self.system, self.start, self.lengths, self.chain, whole=self.shortest, weighs=weighs
        )

    def _build(self, encoding: str) -> Model:
        horizon = self._horizon()
        with errors_at(f"{self.name}: the model for {plural(horizon, 'move')}"):
            limits.require(horizon * len(self.system.numbers), limits.VARIABLES, "variables")
            minimising = self.shortest and self.horizon is None
            return self.unrolling.model(horizon, self.ceiling, minimising=minimising)

    def shown(self) -> dict[Fact, int]:
        if not self.shortest:
            return self.system.numbers
        horizon = self._horizon()
        size = horizon * timeline.stride(self.system)
        with errors_at(f"{self.name}: a play of {horizon:,} moves can be counted, not listed"):
            limits.require(size, limits.LITERALS, "moves times values of all places")
        labels = timeline.play_labels(self.system, horizon)
        return {label: number for number, label in enumerate(cancellable(labels), 1)}

    # From states to moves

    def moves_to(self, facts: Sequence[Fact], find: Find) -> tuple[Move, ...]:
        if self.shortest:  # the facts are those of every state of the play
            return self.moves_through(timeline.turns(self.system, facts, whole=True))
        moves = find.moves
        if moves is None:
            moves = self.moves_through(timeline.turns(self.system, find.labels(), whole=False))
        return self.turned_to(facts, moves)

    def turned_to(self, final: Collection[Fact], moves: Sequence[Move]) -> tuple[Move, ...]:
        """Returns a play that ends in this final, given one that ends in any image of it."""
        rules, key, group = self.rules, self.system.key, self.group
        states = [key(rules.facts(state)) for state in states_after(rules, moves)]
        element = group.orbit(states[-1]).index(key(final))
        if not element:  # The symmetry with the number 0 is the identity.
            return tuple(moves)
        return self.moves_through(Turn(tuple(sorted(group.image(element, s)))) for s in states)

    def moves_through(self, turns: Iterable[Turn]) -> tuple[Move, ...]:
        """Returns the moves that go through these states. A turn that changes nothing has none."""
        moves = []
        state, key = self.rules.start, self.start
        for turn in cancellable(turns):
            if turn.state != key:
                move, state = self._move_for(state, turn)
                key = turn.state
                moves.append(move)
        return tuple(moves)

    @shared_property
    def _move_for(self) -> Callable[[State, Turn], tuple[Move, State]]:
        """A cached function from a state and a turn to the rules' move and their next state."""
        rules, key = self.rules, self.system.key

        def move_for(state: State, turn: Turn) -> tuple[Move, State]:
            with errors_at(self.name):
                onward = [(move, rules.after(state, move)) for move in rules.moves(state)]
            fitting = [pair for pair in onward if key(rules.facts(pair[1])) == turn.state]
            least = min((self.cost_of(state, move) for move, _ in fitting), default=0)
            twins = [pair for pair in fitting if self.cost_of(state, pair[0]) == least]
            if turn.twin < len(twins):
                return twins[turn.twin]
            raise CheckFailed(f"{self.name}: the rules have no move for a step of a solution")

        return lru_cache(CACHED_MOVES)(move_for)

    def check(self, solution: Solution) -> None:
        if not self.shortest:
            super().check(solution)
            return
        self._replay(self.rules, solution)
        if self.ceiling and not self.spent_on(solution.moves).ties(self.ceiling):
            raise CheckFailed(f"{self.name}: a solution is better or worse than the optimum")


def _at_each_time(apply: Callable[[Any], Any], label: Any) -> Any:
    """Applies a symmetry of facts to the label `(t, place, value)`. A twin's `(t, k)` is kept."""
    return (label[0], *apply(label[1:])) if len(label) == 3 else label
