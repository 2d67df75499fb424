"""A game that a user has declared, as a puzzle: its system, rules, symmetries and pictures."""

from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import Any

from everyway.families.facts import Spelling, drawn_rows, flat_grid, jsonable
from everyway.families.puzzle import Solution, shared_property
from everyway.families.toml import expectations
from everyway.games.declared import symmetries as checking
from everyway.games.declared.rules import DeclaredRules
from everyway.games.declared.scenes import Artist, DeclaredScenes, spelt
from everyway.games.declared.slips import refuse_slips
from everyway.games.game import Game, Needs
from everyway.games.puzzle import GamePuzzle
from everyway.games.system import System
from everyway.modelling.aim import BEST, Aim
from everyway.modelling.rules import Move, State
from everyway.support.errors import InputError, brief, errors_at, unknown
from everyway.support.text import json_text, plural
from everyway.symmetry.declared import Renumbering, listed_symmetries, refuse_idle
from everyway.symmetry.group import Symmetry
from everyway.symmetry.ready import on_facts

# Two moves with one label must not both be legal in a state. This many states are checked for that
# while the game is read, which is quick. A search later checks all the states that it visits.
_STATES_CHECKED_AT_ONCE = 300


class DeclaredGame(GamePuzzle):
    """The puzzle that `Custom` makes of a user's game. It ignores later changes to the game."""

    family = "game"

    def __init__(
        self,
        game: Game,
        *,
        symmetries: Iterable[Symmetry] = (),
        draw: Callable[[Any], Any] | None = None,
        grid: str = "square",
        title: str = "",
        source: str = "",
        expect: Mapping[str, int] | None = None,
        **others: object,
    ) -> None:
        if stray := [name for name, value in others.items() if value is not None]:
            taken = "symmetries, draw, grid, title, source and expect"
            raise InputError(f"a game takes no `{stray[0]}`, only {taken}")
        moves, goals = game.declared()
        if not goals:
            raise InputError("the game has no goal; call game.goal(...)")
        self._start = dict(game.start)
        self._moves = moves
        self._goals = [goal.needs for goal in goals]
        self.aim = BEST if game.find == "shortest" else Aim()
        self.most_moves = game.most_moves
        self.has_costs = any(move.cost != 1 for move in moves)
        self._draw = draw
        self._grid = flat_grid(grid)
        self.title = title
        self.source = source
        self.expect = expectations(expect or {})
        refuse_slips(self.system, moves, goals)
        if self.system.may_clash:
            # Visiting the states is the check, because the rules raise an error at a clash.
            deque(islice(checking.states(self.rules), _STATES_CHECKED_AT_ONCE), 0)
        if isinstance(symmetries, str):
            raise InputError('symmetries="auto" is for models; list the symmetries of a game')
        listed = listed_symmetries(symmetries)
        refuse_idle(listed, self.system.facts[1:])
        on_game = [on_facts(symmetry, self.system.numbers.__contains__) for symmetry in listed]
        self.declared_symmetries = [self._checked(*numbered) for numbered in enumerate(on_game, 1)]

    def _checked(self, number: int, symmetry: Symmetry) -> Symmetry:
        """Returns the symmetry as a table of facts, or refuses it unless it keeps the game."""
        with errors_at(f"symmetry {number} is not one"):
            moved = checking.checked(symmetry, self.system, self.rules)
        return Symmetry(Renumbering(self.system.facts[1:], moved), symmetry.mirror)

    def _never(self, needs: Needs) -> str | None:
        """Returns why no state can meet the needs, if some place never has a needed value."""
        for where, values in needs.items():
            if not any((where, value) in self.system.numbers for value in values):
                wanted = " or ".join(sorted(map(brief, values))[:3]) or "in an empty set"
                return f"{brief(where)} is never {wanted}"
        return None

    @shared_property
    def system(self) -> System:
        return System(self._start, self._moves, self._goals)

    @shared_property
    def rules(self) -> DeclaredRules:
        return DeclaredRules(self._start, self._moves, self._goals)

    def cost_of(self, state: State, move: Move) -> int:
        return self.rules.cost(state, move)

    def state_with(self, facts: Collection[Any]) -> State:
        return tuple(map(dict(facts).__getitem__, self._start))

    def state_symmetries(self) -> Sequence[Symmetry]:
        return self.declared_symmetries or ()

    def obstacle(self) -> str | None:
        return None if self.system.goals else self._never(self._goals[0])

    def values(self, facts: Collection[Any]) -> dict[Hashable, Any]:
        # This returns the last state. A shortest play has the facts `(t, place, value)` in order of
        # time, so later values overwrite earlier ones.
        length = 3 if self.shortest else 2
        return self._start | dict(fact[-2:] for fact in facts if len(fact) == length)

    def as_start(self, facts: Collection[Any]) -> dict[Any, Any]:
        return dict(facts)

    def describe(self, solution: Solution) -> str:
        fields = {} if self.shortest else {"true": jsonable(solution.facts)}
        if self._draw:
            fields["picture"] = jsonable(drawn_rows(self._draw, solution.values.items()))
        moves = f'"moves": [{", ".join(map(self._move_as_json, solution.moves))}]'
        return f"{json_text(fields)[1:-1]}, {moves}" if fields else moves

    @cached_property
    def _move_as_json(self) -> Callable[[Move], str]:
        return cache(lambda move: json_text(jsonable(move)))

    def parse_move(self, move: Any) -> Move:
        return self._spelling.parse(move)

    @cached_property
    def _spelling(self) -> Spelling:
        labels = dict.fromkeys(move.label for move in self._moves)
        return Spelling(labels, spelt, lambda given: unknown("move", given, map(spelt, labels)))

    @cached_property
    def scenes(self) -> DeclaredScenes:
        size = f"{plural(len(self._start), 'place')}, {plural(len(self._moves), 'move')}"
        artist = Artist(self.system.facts[1:], self._draw)
        return DeclaredScenes(self.name, self.rules, artist, self._grid, size)
