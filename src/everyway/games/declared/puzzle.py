"""Joins a game's system, its rules, its symmetries and its pictures."""

from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import Any

from everyway.families.facts import Spelling, drawn_rows, flat_grid, jsonable
from everyway.families.puzzle import Solution
from everyway.families.toml import expectations
from everyway.games.declared import symmetries as checking
from everyway.games.declared.game import Game, Needs
from everyway.games.declared.pictures import Artist, changes, spelt
from everyway.games.declared.rules import DeclaredRules
from everyway.games.declared.slips import refuse_slips
from everyway.games.puzzle import KEPT_MOVES, GamePuzzle
from everyway.games.system import System
from everyway.modelling.rules import Fact, Move, State
from everyway.pictures.scene import Scene, Setup, Step
from everyway.support.errors import InputError, brief, place, unknown
from everyway.support.text import json_text, plural
from everyway.symmetry.group import Renumbering, Symmetry, listed_symmetries, refuse_idle

# States in which labels are checked while the game is read. A search checks all that it visits.
_PROBED = 300


class DeclaredGame(GamePuzzle):
    """What `Custom` makes of a game. It keeps the game as that stands now."""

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
        self._declared = dict(game.start), moves, [goal.needs for goal in goals]
        self.shortest, self.most_moves = game.find == "shortest", game.most_moves
        self._draw, self._grid = draw, flat_grid(grid)
        self.title, self.source, self.expect = title, source, expectations(expect or {})
        refuse_slips(self.system, moves, goals)
        if self.system.may_clash:
            deque(islice(checking.states(self.rules), _PROBED), 0)
        refuse_idle(listed := listed_symmetries(symmetries), self.system.facts[1:])
        self._symmetries = list(map(self._checked, enumerate(listed, 1)))
        self.knows_symmetries = bool(listed)

    def _checked(self, numbered: tuple[int, Symmetry]) -> Symmetry:
        number, symmetry = numbered
        with place(f"symmetry {number} is not one"):
            moved = checking.checked(symmetry, self.system, self.rules)
        return Symmetry(Renumbering(self.system.facts[1:], moved), symmetry.mirror)

    def _never(self, needs: Needs) -> str | None:
        """Why no state can meet the needs, if a place never has any of its values."""
        for where, values in needs.items():
            if not any((where, value) in self.system.numbers for value in values):
                wanted = " or ".join(sorted(map(brief, values))[:3]) or "in an empty set"
                return f"{brief(where)} is never {wanted}"
        return None

    @cached_property
    def system(self) -> System:
        return System(*self._declared)

    @cached_property
    def rules(self) -> DeclaredRules:
        return DeclaredRules(*self._declared)

    def state_symmetries(self) -> Sequence[Symmetry]:
        return self._symmetries

    def obstacle(self) -> str | None:
        return None if self.system.goals else self._never(self._declared[2][0])

    def values(self, facts: Collection[Any]) -> dict[Hashable, Any]:
        last = dict(self._declared[0])
        return last | dict(fact[-2:] for fact in facts if len(fact) == 2 + self.shortest)

    def as_start(self, facts: Collection[Any]) -> dict[Any, Any]:
        return dict(facts)

    def describe(self, solution: Solution) -> dict[str, Any]:
        return {**self._board_fields(solution), "moves": jsonable(solution.moves)}

    def json_fields(self, solution: Solution) -> str:
        moves = f'"moves": [{", ".join(map(self._json, solution.moves))}]'
        fields = self._board_fields(solution)
        return f"{json_text(fields)[1:-1]}, {moves}" if fields else moves

    def _board_fields(self, solution: Solution) -> dict[str, Any]:
        fields = {} if self.shortest else {"true": jsonable(solution.facts)}
        if self._draw:
            fields["picture"] = jsonable(drawn_rows(self._draw, solution.values.items()))
        return fields

    @cached_property
    def _json(self) -> Callable[[Move], str]:
        return cache(lambda move: json_text(jsonable(move)))

    def move_text(self, move: Move) -> str:
        return spelt(move)

    caption = move_text

    def move_parser(self) -> Callable[[Any], Move]:
        labels = dict.fromkeys(move.label for move in self._declared[1])
        return Spelling(
            labels, spelt, lambda given: unknown("move", given, map(spelt, labels))
        ).parse

    # Pictures

    @cached_property
    def _artist(self) -> Artist:
        return Artist(self.system.facts[1:], self._draw)

    def scene(self, facts: Collection[Fact]) -> tuple[Scene, str]:
        with place(self.name):
            tiles = self._artist.tiles(facts)
        return Scene(self._grid, tuple(tiles.values())), self._artist.remark(facts)

    def board(self) -> Scene:
        return self._board

    @cached_property
    def _board(self) -> Scene:
        return self.scene(self.rules.facts(self.rules.start))[0]

    def setup(self) -> Setup:
        size = (
            f"{plural(len(self._declared[0]), 'place')}, {plural(len(self._declared[1]), 'move')}"
        )
        return super().setup()._replace(remark=size)

    def steps(self, moves: Sequence[Move], facts: Collection[Fact]) -> list[Step]:
        with place(self.name):
            return list(map(self._step, self.states_after(moves), moves))

    @cached_property
    def _step(self) -> Callable[[State, Move], Step]:
        def step(state: State, move: Move) -> Step:
            before, after = map(self.rules.facts, (state, self.rules.after(state, move)))
            laid = changes(self._artist.tiles(before), self._artist.tiles(after))
            return Step(spelt(move), laid, self._artist.remark(after))

        return lru_cache(KEPT_MOVES)(step)
