"""What the families of games share: from moves to a model, and from a model's answer to moves.

A game has two descriptions, as every puzzle does. Its `system` gives the time-indexed model and
feeds the compiled search. Its rules name the moves of each solution, and replay them.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from copy import copy
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from everyway.families.puzzle import Puzzle, Solution
from everyway.games import timeline
from everyway.games.detours import tokens_among
from everyway.games.invariants import invariants
from everyway.games.lengths import Lengths, lengths
from everyway.games.system import System
from everyway.games.timeline import Turn
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.modelling.rules import Fact, Move, Rules, State
from everyway.pictures.scene import Scene
from everyway.support import limits
from everyway.support.cancelling import cancellable
from everyway.support.errors import CheckFailed, IllegalMove, place
from everyway.support.text import plural
from everyway.symmetry.chain import TooLarge
from everyway.symmetry.group import TRIVIAL, Group, Symmetry, images
from everyway.symmetry.large import group_of

if TYPE_CHECKING:
    from everyway.games.unrolling import Unrolling

KEPT_MOVES = 50_000  # of which something is remembered; solutions share most of theirs
_SHARED = (
    "system",
    "rules",
    "lengths",
    "unrolling",
    "_whole_group",
    "_named",
)  # by the variants of a game


class GamePuzzle(Puzzle):
    """A puzzle whose solutions are the goal states that plays reach, or the shortest plays."""

    moves_are_facts = False
    is_game = maps_moves = True
    shows_each_move = shows_start = replays_when_counted = True

    shortest = True
    most_moves: int | None = None
    #: The moves that its model has room for, once a search has chosen.
    horizon: int | None = None
    horizon_suffices = True
    #: The most linked steps that one move can need.
    chain = 1
    _is_optimum = False
    _played: tuple[Move, ...] = ()  # before its start, if it is what remains of another

    @property
    @abstractmethod
    def system(self) -> System:
        """Its moves in numbers."""

    @property
    @abstractmethod
    def rules(self) -> Rules:
        """The facts of a state are those of the system."""

    @abstractmethod
    def state_symmetries(self) -> Sequence[Symmetry]:
        """Symmetries of the facts, which are known to keep the start, the moves and the goals."""

    @abstractmethod
    def scene(self, facts: Collection[Fact]) -> tuple[Scene, str]:
        """The picture of any state, with a remark for what that leaves out."""

    @abstractmethod
    def as_start(self, facts: Collection[Fact]) -> Any:
        """Any state, as a user would give it to start from there."""

    # Variants

    def _variant(self, **changes: object) -> Self:
        variant = copy(self)
        vars(variant).update({k: v for k, v in vars(self).items() if k in _SHARED}, **changes)
        return variant

    def within(self, horizon: int | None, *, suffices: bool = True) -> Self:
        """The game whose model has the plays of up to this many moves."""
        return self._variant(horizon=horizon, horizon_suffices=suffices, _is_optimum=False)

    def aiming_at(self, value: int | None, *, exact: bool) -> Self:
        variant = self.within(value)
        variant._is_optimum = exact and value is not None
        return variant

    def bounded(self, optimum: int | None) -> Self:
        """The game with a horizon that takes no search on trust: this optimum, or its own bound."""
        if optimum is None or not self.shortest:
            return self.within(self.within(None)._horizon())
        if self.most_moves is not None and optimum > self.most_moves:
            raise self.refusal("the optimum is past most_moves")
        return self.aiming_at(optimum, exact=True)

    def after(self, moves: Sequence[Move], *, shortest: bool) -> Self:
        """What remains of the game after these moves. Raises IllegalMove at an illegal one."""
        with place(self.name):
            if self.most_moves is not None and len(moves) > self.most_moves:
                raise IllegalMove(f"move {self.most_moves + 1} is past most_moves")
            rules = copy(self.rules)
            rules.start = rules.play(moves)
        most = None if self.most_moves is None else self.most_moves - len(moves)
        variant = self.within(None)._variant(rules=rules, most_moves=most, shortest=shortest)
        variant._played = (*self._played, *moves)
        for name in ("lengths", "unrolling"):  # they depend on the start
            vars(variant).pop(name, None)
        return variant

    @property
    def optimises(self) -> bool:
        return self.shortest and not self._is_optimum

    @property
    def has_objective(self) -> bool:
        return self.shortest

    @property
    def optimum(self) -> int | None:
        return self.horizon if self._is_optimum else None

    # States and their symmetries

    @property
    def start(self) -> Key:
        return self.system.key(self.rules.facts(self.rules.start))

    def facts_of(self, state: Key) -> tuple[Fact, ...]:
        return images(self.system.facts, state)

    @cached_property
    def lengths(self) -> Lengths:
        """Bounds on the moves of a solution that need no search."""
        own = lengths(self.system, self.start)
        bounds = [bound for bound in (own.most, self.most_moves) if bound is not None]
        return own._replace(most=min(bounds, default=None))

    def tokens(self) -> Iterable[Collection[int]]:
        """Sets of facts of which just one is always true, such as the places of one tile."""
        return tokens_among(invariants(self.system, self.start), self.start)

    @cached_property
    def _whole_group(self) -> Group | None:
        """The symmetries of states; None if they are too many to list."""
        try:
            group = group_of(self.state_symmetries(), self.system.numbers)
        except TooLarge:
            return None
        return group if isinstance(group, Group) else None

    @property
    def is_past_limit(self) -> bool:
        """Whether its symmetries are left out, so that only `all` can be counted."""
        return self._whole_group is None

    @property
    def group(self) -> Group:
        """The symmetries of states that map solutions to solutions."""
        return TRIVIAL if self._played else self._whole_group or TRIVIAL

    @property
    def search_group(self) -> Group:
        """Those whose images need no visit. A distance to a goal is the same from any start."""
        return (self._whole_group or TRIVIAL) if self.shortest else self.group

    def symmetries(self) -> Sequence[Symmetry]:
        if self.is_past_limit:
            raise TooLarge
        own = () if self._played else self.state_symmetries()
        return [Symmetry(partial(_timed, f), m) for f, m in own] if self.shortest else own

    # The model

    def _horizon(self) -> int:
        if (horizon := self.lengths.most if self.horizon is None else self.horizon) is None:
            raise self.refusal("nothing bounds the length of its plays; give most_moves")
        return horizon

    @cached_property
    def unrolling(self) -> "Unrolling":
        from everyway.games.unrolling import Unrolling

        return Unrolling(self.system, self.start, self.lengths, self.chain, whole=self.shortest)

    def build(self, encoding: str) -> Model:
        horizon = self._horizon()
        with place(f"{self.name}: the model for {plural(horizon, 'move')}"):
            limits.require(horizon * len(self.system.numbers), limits.VARIABLES, "variables")
            return self.unrolling.model(horizon, minimising=self.shortest and self.horizon is None)

    def why_no_exact_cover(self, encoding: str | None = None) -> str | None:
        return "it is a game"

    def shown(self) -> dict[Fact, int]:
        if not self.shortest:
            return self.system.numbers
        size = self._horizon() * timeline.stride(self.system)
        with place(f"{self.name}: a play of {self._horizon():,} moves can be counted, not listed"):
            limits.require(size, limits.LITERALS, "moves times values of all places")
        labels = timeline.play_labels(self.system, self._horizon())
        return {label: number for number, label in enumerate(cancellable(labels), 1)}

    @property
    def facts_give_moves(self) -> bool:
        return self.shortest

    # From states to moves

    def decode(self, true: Sequence[Hashable]) -> tuple[Move, ...]:
        return self.moves_through(timeline.turns(self.system, true, whole=self.shortest))

    def moves_through(self, turns: Iterable[Turn]) -> tuple[Move, ...]:
        """The moves that the rules offer for going through these states. Waiting is no move."""
        state, key, moves = self.rules.start, self.start, []
        for turn in cancellable(turns):
            if turn.state != key:
                (move, state), key = self._named(state, turn), turn.state
                moves.append(move)
        return tuple(moves)

    @cached_property
    def _named(self) -> Callable[[State, Turn], tuple[Move, State]]:
        """From a state and what becomes of it, the move and the state after that."""
        rules, key = self.rules, self.system.key

        def named(state: State, turn: Turn) -> tuple[Move, State]:
            with place(self.name):
                onward = [(move, rules.after(state, move)) for move in rules.moves(state)]
            fitting = (pair for pair in onward if key(rules.facts(pair[1])) == turn.state)
            if found := next(islice(fitting, turn.twin, None), None):
                return found
            raise CheckFailed(f"{self.name}: the rules have no move for a step of a solution")

        return lru_cache(KEPT_MOVES)(named)

    def moves_to(self, facts: Collection[Fact], moves: Sequence[Move]) -> tuple[Move, ...]:
        rules, key, group = self.rules, self.system.key, self.group
        states = [key(rules.facts(state)) for state in self.states_after(moves)]
        if not (element := group.orbit(states[-1]).index(key(facts))):
            return tuple(moves)
        return self.moves_through(Turn(tuple(sorted(group.image(element, s)))) for s in states)

    def states_after(self, moves: Iterable[Move]) -> list[State]:
        """The start, and the state after each of these legal moves."""
        states = [self.rules.start]
        for move in moves:
            states.append(self.rules.after(states[-1], move))
        return states

    def check(self, solution: Solution) -> None:
        if not self.shortest:
            super().check(solution)
            return
        try:
            self.rules.replay(solution.moves)
        except IllegalMove as error:
            raise CheckFailed(f"{self.name}: the rules reject a solution: {error}") from None
        if self.optimum not in (None, len(solution.moves)):
            raise CheckFailed(f"{self.name}: a solution is shorter than the optimum")

    def position(self, moves: Sequence[Move]) -> Scene:
        return self.board().then(*self.steps(moves, ()))

    def with_clues(self, clues: Iterable[Move]) -> Self:
        raise self.refusal(
            "a game has no clues or placements; `hardest` finds positions to start from"
        )


def _timed(apply: Callable[[Any], Any], label: Any) -> Any:
    """A symmetry of facts, on the shown variables of a play."""
    return (label[0], *apply(label[1:])) if len(label) == 3 else label
