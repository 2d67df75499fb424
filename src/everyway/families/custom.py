"""A puzzle made from a model of one's own."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Self

from everyway.families.facts import Facts, Pair, Tints, as_list, drawn_rows, flat_grid, jsonable
from everyway.families.puzzle import Origin, Puzzle, Solution
from everyway.families.toml import expectations
from everyway.games.declared.game import Game
from everyway.grids.grid import Cell
from everyway.modelling.constraints import IMPOSSIBLE
from everyway.modelling.formula import is_derived
from everyway.modelling.model import Model
from everyway.modelling.rules import Fact, Move, Rules
from everyway.pictures.scene import Patch, Scene, Setup, Step
from everyway.support.errors import InputError, brief, place
from everyway.support.text import json_text
from everyway.symmetry.group import Symmetry, listed_symmetries, permutation_of, refuse_idle

Labels = frozenset[Any]
Rows = Iterable[Iterable[object]]


class Custom(Puzzle):
    """Only the model is needed, or a game. A dict of models, by name, offers several encodings.

    `draw` turns the labels of the true shown variables into rows of labels, with None for no cell,
    and `edges` turns them into pairs of cells to join. `moves` turns the labels of all true
    variables into a move order for `rules` to replay; without it, the moves are the labels of the
    true shown variables.
    """

    family = "custom"
    symmetries_are_proven = moves_are_facts = False

    def __init__(
        self,
        model: Model | Mapping[str, Model] | Game,
        *,
        symmetries: Iterable[Symmetry] = (),
        draw: Callable[[Labels], Rows] | None = None,
        edges: Callable[[Labels], Iterable[Pair]] | None = None,
        grid: str = "square",
        rules: Rules | None = None,
        moves: Callable[[Labels], Iterable[Move]] | None = None,
        title: str = "",
        source: str = "",
        expect: Mapping[str, int] | None = None,
    ) -> None:
        self._encoded = _by_encoding(model)
        self._symmetries = listed_symmetries(symmetries)
        self.encodings, self.knows_symmetries = tuple(self._encoded), bool(self._symmetries)
        self._model = self._encoded[self.encodings[0]]
        self._draw, self._edges, self._grid = draw, edges, flat_grid(grid)
        self._rules, self._moves = rules, moves
        self._tints = Tints()
        self._clues: tuple[Fact, ...] = ()
        self._unclued: Origin | None = None  # the file that the clues were added to
        self.title, self.source, self.expect = title, source, expectations(expect or {})
        self.has_moves = rules is not None or moves is not None
        self.shows_each_move = bool(rules and draw and moves)
        self.replays_when_counted = rules is not None
        if edges and self.shows_each_move:
            raise InputError("`edges` cannot be drawn in a picture of each move")
        self._check_objective()
        refuse_idle(self._symmetries, [self._model.labels[n] for n in self._model.shown])

    if not TYPE_CHECKING:  # a type checker takes every call of a class to give an instance of it

        @wraps(__init__)  # so that `help` shows the real arguments
        def __new__(cls, model: object = None, *others: object, **keys: Any) -> Puzzle:
            # A game brings its own model and rules, so it becomes a puzzle of another class.
            is_subclass = "__new__" not in vars(cls)
            if isinstance(model, Game) and not is_subclass:
                from everyway.games.declared.puzzle import DeclaredGame

                return DeclaredGame(model, *others, **keys)
            return super().__new__(cls)

    def _check_objective(self) -> None:
        """Refuses a symmetry that plainly changes the objective, while the user's line is known."""
        if (objective := self._model.objective) is None:
            return
        from everyway.symmetry.proving import keeps_sum

        shown = {self._model.labels[variable]: variable for variable in self._model.shown}
        if {abs(term.domain.literals[0]) for term in objective.cost} <= set(shown.values()):
            for number, symmetry in enumerate(self._symmetries, 1):
                generator = permutation_of(symmetry, shown, self._model.variables + 1)
                if not keeps_sum(objective.cost, generator):
                    fault = f"symmetry {number} changes the objective as it is written"
                    raise InputError(f"{fault}; leave it out, or write a sum that it keeps")

    def build(self, encoding: str) -> Model:
        model = self._encoded[encoding]
        if self._clues:
            model = model.copy()
            for clue in self._clues:
                model.add_clause([model.numbers[clue]])
        return model

    @property
    def optimises(self) -> bool:
        return self._model.objective is not None and not self.aim

    @property
    def rules(self) -> Rules | None:
        return self._rules

    def obstacle(self) -> str | None:
        is_hopeless = IMPOSSIBLE in self._model.constraints
        return "one of its constraints is false whatever the variables are" if is_hopeless else None

    def beyond_rules(self) -> str | None:
        return "its objective" if self._model.objective else "its clues" if self._clues else None

    @property
    def facts_give_moves(self) -> bool:
        return not any(model.has_helpers for model in self._encoded.values())

    def symmetries(self) -> Sequence[Symmetry]:
        return self._symmetries

    def decode(self, true: Sequence[Hashable]) -> tuple[Move, ...]:
        if self._moves:
            return tuple(self._moves(frozenset(x for x in true if not is_derived(x))))
        return tuple(filter(self._facts.shown.__contains__, true)) if self.has_moves else ()

    @cached_property
    def _facts(self) -> Facts:
        return Facts(self._model)

    def values(self, facts: Collection[Fact]) -> dict[Hashable, int]:
        return self._facts.values(facts)

    def describe(self, solution: Solution) -> dict[str, Any]:
        return {"true": jsonable(solution.facts), **self._further_fields(solution)}

    def json_fields(self, solution: Solution) -> str:
        true = f'"true": [{", ".join(map(self._facts.json, solution.facts))}]'
        further = self._further_fields(solution)
        return f"{true}, {json_text(further)[1:-1]}" if further else true

    def _further_fields(self, solution: Solution) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        if self._model.integers and (values := self._facts.json_values(solution.facts)):
            fields["values"] = values
        if self._draw:
            fields["picture"] = jsonable(self._rows(solution.facts))
        if self._moves:
            fields["moves"] = jsonable(solution.moves)
        return fields

    # Hints and clues

    def move_parser(self) -> Callable[[Any], Fact]:
        return self._facts.parse

    def move_text(self, move: Fact) -> str:
        return self._facts.text(move)

    def given(self) -> list[Fact]:
        return list(self._clues)

    def with_clues(self, clues: Iterable[Any]) -> Self:
        """The puzzle in which these facts hold too. It has no symmetries and expects no counts."""
        variant = copy(self)
        variant._clues = tuple(dict.fromkeys([*self._clues, *map(self._facts.parse, clues)]))
        variant._unclued, variant.origin = self.origin or self._unclued, None
        variant._symmetries, variant.knows_symmetries, variant.expect = [], False, {}
        return variant

    def to_file(self, format: str) -> str | None:
        from everyway.families.clued import source

        return source(self.origin or self._unclued, self, self._clues) if format == "py" else None

    # Pictures

    def _patches(self, facts: Collection[Fact], *, plain: bool = False) -> tuple[Patch, ...]:
        """The picture of these facts: the user's own, or with `plain` the one that needs none."""
        tiles: dict[Cell, object]
        span: Callable[[Cell], frozenset[Cell]] = self._facts.span
        if self._draw and not plain:
            rows = enumerate(self._rows(facts))
            tiles = {(y, x): label for y, row in rows for x, label in enumerate(row)}
            pairs, span = [], lambda cell: frozenset([cell])
        else:
            tiles, pairs = self._facts.tiles(facts), self._facts.edges(facts)
        if self._edges and not plain:
            with place(self.name):
                listed = as_list(self._edges(frozenset(facts)), "what `edges` gives")
            pairs = list(map(_pair, listed))
        tiles = {**{cell: "." for pair in pairs for cell in pair}, **tiles}
        drawn = [(cell, label) for cell, label in tiles.items() if label is not None]
        patches = [Patch("tile", span(cell), str(x), self._tint(x)) for cell, x in drawn]
        return (*patches, *(Patch("edge", frozenset(pair)) for pair in sorted(pairs)))

    def _rows(self, facts: Collection[Fact]) -> list[list[object]]:
        assert self._draw
        with place(self.name):
            return drawn_rows(self._draw, facts)

    def _tint(self, label: object) -> int | None:
        return self._tints.of(label) if self._draw else None

    def board(self) -> Scene:
        if self.shows_each_move and self._rules:
            return Scene(self._grid, self._patches(self._rules.facts(self._rules.start)))
        return Scene(self._grid, ())

    def position(self, moves: Sequence[Fact]) -> Scene:
        facts = list(dict.fromkeys([*self._clues, *moves]))
        with suppress(Exception):  # a user's `draw` need not cope with half a solution
            return Scene(self._grid, self._patches(facts))
        return Scene(self._grid, self._patches(facts, plain=True))

    def setup(self) -> Setup:
        constraints = len(self._model.constraints) + len(self._model.compounds)
        size = f"{self._model.variables} variables, {constraints} constraints"
        setup = super().setup()._replace(remark=size)
        return setup._replace(board=self.position(())) if self._clues else setup

    def steps(self, moves: Sequence[Move], facts: Collection[Fact]) -> list[Step]:
        if not (self.shows_each_move and self._rules):
            return [Step("", self._patches(facts))]
        state, before, steps = self._rules.start, set(self.board().patches), []
        for move in moves:
            state = self._rules.after(state, move)
            tiles = self._patches(self._rules.facts(state))
            steps.append(Step(str(move), tuple(tile for tile in tiles if tile not in before)))
            before = set(tiles)
        return steps


def _by_encoding(given: Any) -> dict[str, Model]:
    """The models by name. Several get the same numbers for their shown variables."""
    named: dict[Any, Any] = (
        dict(given) if isinstance(given, Mapping) and given else {"direct": given}
    )
    for name, model in named.items():
        if not isinstance(model, Model):
            raise InputError(f"expected a Model, or a dict of them by name, not {brief(model)}")
        if not isinstance(name, str) or not name.strip() or "," in name:
            raise InputError(f"an encoding's name must be text with no comma, not {brief(name)}")
    models: dict[str, Model] = {name.casefold(): model for name, model in named.items()}
    if len(models) < len(named):
        raise InputError("two encodings have the same name, but for letter case")
    (first_name, first), *others = models.items()
    labels = [first.labels[variable] for variable in first.shown] if others else []
    for name, model in others:
        both = f"the encodings {brief(first_name)} and {brief(name)}"
        if stray := set(labels) ^ {model.labels[variable] for variable in model.shown}:
            label = brief(min(stray, key=repr))
            raise InputError(f"{both} must show the same variables, and only one has {label}")
        if bool(first.objective) != bool(model.objective):
            raise InputError(f"of {both}, only one has an objective")
    return {name: model.renumbered(labels) for name, model in models.items()} if others else models


def _pair(edge: Any) -> Pair:
    """What a user's `edges` gave, as two cells."""
    with suppress(TypeError, ValueError):
        (a, b), (c, d) = edge
        if all(isinstance(n, int) for n in (a, b, c, d)) and (a, b) != (c, d):
            return (a, b), (c, d)
    raise InputError(f"`edges` must give pairs of two cells, each (row, column), not {brief(edge)}")
