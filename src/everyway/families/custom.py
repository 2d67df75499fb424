"""A puzzle made from a model of one's own."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any

from everyway.families.puzzle import Puzzle, Solution
from everyway.families.toml import expectations
from everyway.modelling.grids import GRIDS
from everyway.modelling.literals import Literal
from everyway.modelling.model import Gate, Model
from everyway.modelling.rules import Fact, Move, Rules
from everyway.pictures.scene import Patch, Scene, Setup, Step
from everyway.support.errors import CheckFailed, InputError, brief, unknown
from everyway.symmetry.group import Symmetry

Labels = frozenset[Any]
Rows = Iterable[Iterable[object]]


class Custom(Puzzle):
    """Only the model is needed.

    `draw` turns the labels of the true shown variables into rows of labels, with None for no cell.
    `moves` turns the labels of all true variables into a move order for `rules` to replay; without
    it, the moves are the labels of the true shown variables.
    """

    family = "custom"
    symmetries_are_proven = moves_are_facts = False

    def __init__(
        self,
        model: Model,
        *,
        symmetries: Iterable[Symmetry] = (),
        draw: Callable[[Labels], Rows] | None = None,
        grid: str = "square",
        rules: Rules | None = None,
        moves: Callable[[Labels], Iterable[Move]] | None = None,
        title: str = "",
        source: str = "",
        expect: Mapping[str, int] | None = None,
    ) -> None:
        self._symmetries = list(symmetries)
        if not isinstance(model, Model):
            raise InputError(f"expected a Model, not {brief(model)}")
        if not all(isinstance(symmetry, Symmetry) for symmetry in self._symmetries):
            raise InputError("wrap each symmetry's function: Symmetry(function, mirror=...)")
        if grid not in GRIDS or grid == "cube":
            raise unknown("grid", grid, ["square", "hex", "triangle"])
        self._model, self._draw, self._grid = model, draw, GRIDS[grid]
        self._rules, self._moves = rules, moves
        self._colours: dict[str, int] = {}
        self.title, self.source, self.expect = title, source, expectations(expect or {})
        self.shows_each_move = bool(rules and draw and moves)
        self.replays_when_counted = rules is not None
        self.notes = model.notes

    def build(self, encoding: str) -> Model:
        return self._model

    @property
    def rules(self) -> Rules | None:
        return self._rules

    def symmetries(self) -> Sequence[Symmetry]:
        return self._symmetries

    def decode(self, true: Sequence[Hashable]) -> tuple[Move, ...]:
        model = self._model
        numbers = [model.numbers[label] for label in true]
        if self._rules is None and not model.accepts(numbers):
            raise CheckFailed(f"{self.name}: a solver's answer breaks a constraint of the model")
        if self._moves:
            return tuple(self._moves(frozenset(x for x in true if type(x) is not Gate)))
        if self._rules is None:
            return ()
        shown = set(model.shown)
        return tuple(model.labels[number] for number in numbers if number in shown)

    def describe(self, solution: Solution) -> dict[str, Any]:
        fields: dict[str, Any] = {"true": jsonable(solution.facts)}
        if self._draw:
            fields["picture"] = jsonable([list(r) for r in self._draw(frozenset(solution.facts))])
        if self._moves:
            fields["moves"] = jsonable(solution.moves)
        return fields

    def _tiles(self, facts: Collection[Fact]) -> tuple[Patch, ...]:
        """The picture of these facts: the user's own, or one fact to a row."""
        rows = self._draw(frozenset(facts)) if self._draw else [[fact] for fact in facts]
        labels = {(y, x): label for y, row in enumerate(rows) for x, label in enumerate(row)}
        drawn = ((cell, label) for cell, label in labels.items() if label is not None)
        return tuple(Patch("tile", frozenset([cell]), str(x), self._tint(x)) for cell, x in drawn)

    def _tint(self, label: object) -> int | None:
        """The number of the label's colour, in order of first use. A blank has none."""
        if not self._draw or str(label).strip() in ("", ".", "0"):
            return None
        return self._colours.setdefault(str(label), len(self._colours))

    def board(self) -> Scene:
        if self.shows_each_move and self._rules:
            return Scene(self._grid, self._tiles(self._rules.facts(self._rules.start)))
        return Scene(self._grid, ())

    def setup(self) -> Setup:
        size = f"{self._model.variables} variables, {len(self._model.constraints)} constraints"
        return super().setup()._replace(remark=size)

    def steps(self, moves: Sequence[Move], facts: Collection[Fact]) -> list[Step]:
        if not (self.shows_each_move and self._rules):
            return [Step("", self._tiles(facts))]
        state, before, steps = self._rules.start, set(self.board().patches), []
        for move in moves:
            state = self._rules.after(state, move)
            tiles = self._tiles(self._rules.facts(state))
            steps.append(Step(str(move), tuple(tile for tile in tiles if tile not in before)))
            before = set(tiles)
        return steps


def jsonable(value: object) -> Any:
    """A user's label as a value that JSON can hold."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Literal):
        return value.number
    if isinstance(value, set | frozenset):
        return sorted(map(jsonable, value), key=repr)
    if isinstance(value, tuple | list):
        return [jsonable(item) for item in value]
    return str(value)
