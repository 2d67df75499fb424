"""Draws the states of a declared game.

It uses the author's `draw` function if there is one. Otherwise, places that are coordinates form a
grid. Failing that, each place gets a line of text.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from everyway.families.facts import Tints, as_grid, as_row, cells_for_line, drawn_rows, plain_name
from everyway.games.scenes import CACHED_MOVES, GameScenes, states_after
from everyway.grids.grid import Cell, Grid
from everyway.modelling.rules import Fact, Move, Rules, State
from everyway.pictures.colours import is_colour_name
from everyway.pictures.scene import Patch, Scene, Setup, Step
from everyway.support.errors import errors_at

Tiles = dict[Cell, Patch]


def spelt(label: object) -> str:
    """A user's label or value as text, which is the same in every run."""
    if isinstance(label, frozenset):
        return "{" + ",".join(sorted(map(spelt, label))) + "}"
    if isinstance(label, tuple) and any(isinstance(item, tuple | frozenset) for item in label):
        return " ".join(map(spelt, label))
    return plain_name(label)


class Artist:
    """A converter of states into tiles. `every_fact` has each place with each of its values."""

    def __init__(self, every_fact: Collection[Any], draw: Callable[[Any], Any] | None) -> None:
        self._draw = draw
        self._tints = Tints()
        places = {place: place for place, _ in every_fact}
        self._cells = as_grid(places, partly=True) or as_row(places)
        self._span = cells_for_line(map(_line, every_fact))  # the width of a line of text, in cells
        # A tile that says "red" must not be tinted blue, so values that name colours switch the
        # tints off. A single letter is not taken as the name of a colour.
        names = {str(value) for place, value in every_fact if place in self._cells}
        self._is_tinted = not any(is_colour_name(n) for n in names if len(n.encode()) > 1)

    def tiles(self, facts: Collection[Any]) -> Tiles:
        """Returns the tiles that draw a state, each under its first cell."""
        if self._draw:
            rows = enumerate(drawn_rows(self._draw, facts))
            labels = {(y, x): label for y, row in rows for x, label in enumerate(row)}
            colours = self._tints.of_picture(labels)
            return {
                cell: _tile([cell], label)._replace(colour=colours[cell])
                for cell, label in labels.items()
                if label is not None
            }
        if cells := self._cells:
            return {cells[p]: self._cell(cells[p], value) for p, value in facts if p in cells}
        lines = enumerate(map(_line, facts))
        return {(y, 0): _tile([(y, x) for x in range(self._span)], line) for y, line in lines}

    def _cell(self, cell: Cell, value: object) -> Patch:
        tile = _tile([cell], "." if value is None else spelt(value))
        if value and self._is_tinted:
            return tile._replace(colour=self._tints.of(tile.label))
        return tile

    def remark(self, facts: Collection[Any]) -> str:
        """Returns as text the values of the places that the grid does not show."""
        others = (fact for fact in facts if fact[0] not in self._cells)
        return ", ".join(map(_line, others)) if self._cells and not self._draw else ""


class DeclaredScenes(GameScenes):
    """The pictures of a user's game. `name` is the puzzle's, for messages."""

    def __init__(self, name: str, rules: Rules, artist: Artist, grid: Grid, remark: str) -> None:
        self._name = name
        self._rules = rules
        self._artist = artist
        self._grid = grid
        self._remark = remark
        self._step = lru_cache(CACHED_MOVES)(self._make_step)

    def state(self, facts: Collection[Fact]) -> tuple[Scene, str]:
        with errors_at(self._name):
            tiles = self._artist.tiles(facts)
        return Scene(self._grid, tuple(tiles.values())), self._artist.remark(facts)

    @cached_property
    def board(self) -> Scene:
        return self.state(self._rules.facts(self._rules.start))[0]

    def setup(self, heading: str) -> Setup:
        return Setup(heading, self.board, [], self._remark)

    def caption(self, move: Move) -> str:
        return spelt(move)

    def steps(self, moves: Sequence[Move], facts: Collection[Fact]) -> list[Step]:
        with errors_at(self._name):
            return list(map(self._step, states_after(self._rules, moves), moves))

    def _make_step(self, state: State, move: Move) -> Step:
        before, after = map(self._rules.facts, (state, self._rules.after(state, move)))
        laid = _changes(self._artist.tiles(before), self._artist.tiles(after))
        return Step(spelt(move), laid, self._artist.remark(after))


def _changes(before: Tiles, after: Tiles) -> tuple[Patch, ...]:
    """Returns the patches that turn the picture `before` into the picture `after`."""
    blanks = [_tile(tile.cells, " ") for cell, tile in before.items() if cell not in after]
    return (*blanks, *(tile for cell, tile in after.items() if before.get(cell) != tile))


def _tile(cells: Iterable[Cell], label: object) -> Patch:
    return Patch("tile", frozenset(cells), str(label))


def _line(fact: Any) -> str:
    return f"{spelt(fact[0])} = {spelt(fact[1])}"
