"""The facts of a user's model as people see them: in text, in JSON, and in a plain picture."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from everyway.grids import GRIDS, grid_named
from everyway.grids.grid import Cell, Grid
from everyway.modelling.expressions import Literal
from everyway.modelling.model import Model
from everyway.modelling.rules import Fact
from everyway.support.errors import InputError, brief, unknown
from everyway.support.text import json_text
from everyway.symmetry.ready import is_cell

Pair = tuple[Cell, Cell]

_SEPARATORS = re.compile(r"""[\s,=:()\[\]'"]+""")
_EMPTIEST = 4  # a grid may have this many cells for each that has a label
_LONGEST_ROW = 30  # of labels that are numbers; about the width of a terminal
_LETTERS_A_CELL, _WIDEST_LINE = 3, 15  # for a line of text in a sheet, which takes several cells


class Facts:
    """An integer's fact is `(label, value)`, and a Boolean's is its label."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.shown = {model.labels[variable]: variable for variable in model.shown}
        #: A fact as JSON. The same ones recur in solution after solution.
        self.json: Callable[[Fact], str] = cache(lambda fact: json_text(jsonable(fact)))
        self._of_integers: set[Any] = {
            model.labels[variable] for own in model.integers.values() for variable in own.literals
        }

    def values(self, facts: Iterable[Any]) -> dict[Hashable, int]:
        """The value of each integer among the facts, by its label."""
        return dict(filter(self._of_integers.__contains__, facts))

    def json_values(self, facts: Iterable[Fact]) -> dict[str, int]:
        """The same, with text for the labels."""
        values = self.values(facts)
        by_text = {str(label): value for label, value in values.items()}
        return by_text if len(by_text) == len(values) else {repr(k): v for k, v in values.items()}

    def text(self, fact: Any) -> str:
        """The fact as a user would type it, such as `0,3=5`."""
        return f"{plain_name(fact[0])}={fact[1]}" if fact in self._of_integers else plain_name(fact)

    def parse(self, given: Any) -> Fact:
        """The fact that is given as itself, or as text with any brackets and separators."""
        return self._spelling.parse(given)

    @cached_property
    def _spelling(self) -> "Spelling":
        return Spelling(self.shown, self.text, self._unknown)

    def _unknown(self, given: object) -> InputError:
        example = "".join(f"; one is {self.text(fact)}" for fact in list(self.shown)[:1])
        return InputError(f"{brief(given)} is no shown variable, and no value of one{example}")

    # The picture of a model that has no `draw`

    @cached_property
    def _route(self) -> dict[Fact, Any]:
        """The ends of each edge of a cycle or a path, by its fact, if all those edges are shown."""
        labels, edges = self._model.labels, self._model.edges
        own = {labels[x]: ends for ends, x in edges if 0 < x < len(labels)}
        whole = (
            len(own) == len({literal for _, literal in edges}) and own.keys() <= self.shown.keys()
        )
        return own if whole else {}

    @cached_property
    def _nodes(self) -> dict[Any, Cell]:
        """The cell of each end of those edges, if all their names are cells."""
        return as_grid({end: end for ends in self._route.values() for end in ends})

    @cached_property
    def _cells(self) -> dict[Fact, Cell]:
        """The cell of each other fact, if all their labels are `(row, column)`, or all a column."""
        others: list[Any] = [fact for fact in self.shown if fact not in self._route]
        if len({fact in self._of_integers for fact in others}) != 1 or (
            self._route and not self._nodes
        ):
            return {}
        labels = {fact: fact[0] if fact in self._of_integers else fact for fact in others}
        return as_grid(labels) or ({} if self._route else as_row(labels))

    def edges(self, facts: Iterable[Fact]) -> list[Pair]:
        """The true edges between cells."""
        true = (self._route[fact] for fact in facts if self._nodes and fact in self._route)
        return [(self._nodes[a], self._nodes[b]) for a, b in true]

    def tiles(self, facts: Collection[Any]) -> dict[Cell, object]:
        """A grid of values or marks, where labels are cells; below it, a line for each other."""
        tiles: dict[Cell, object] = dict.fromkeys(
            [*self._nodes.values(), *self._cells.values()], "."
        )
        order = _in_order([self._route[fact] for fact in facts if fact in self._route])
        if self._nodes:
            tiles |= {self._nodes[node]: number for number, node in enumerate(order, 1)}
        lines = (
            [] if self._nodes else [f"{n}. {plain_name(node)}" for n, node in enumerate(order, 1)]
        )
        for fact in facts:
            if fact in self._cells:
                tiles[self._cells[fact]] = fact[1] if fact in self._of_integers else "#"
            elif not (fact in self._route and (order or self._nodes)):
                lines.append(self._line(fact))
        row, column = (max(r for r, _ in tiles) + 1, min(c for _, c in tiles)) if tiles else (0, 0)
        return tiles | {(row + n, column): line for n, line in enumerate(lines)}

    def _line(self, fact: Any) -> str:
        return f"{fact[0]} = {fact[1]}" if fact in self._of_integers else str(fact)

    def span(self, cell: Cell) -> frozenset[Cell]:
        """The cells of the tile that starts here. One that holds a line of text takes several."""
        if self._cells or self._nodes:
            return frozenset([cell])
        return frozenset((cell[0], cell[1] + n) for n in range(self._line_cells))

    @cached_property
    def _line_cells(self) -> int:
        return cells_for_line(map(self._line, self.shown))


class Spelling:
    """Finds a user's label from what they type. `text` spells one; `unknown` makes the error."""

    def __init__(
        self,
        labels: Iterable[Hashable],
        text: Callable[[Any], str],
        unknown: Callable[[Any], InputError],
    ) -> None:
        self._labels, self._text, self._unknown = {x: x for x in labels}, text, unknown

    def parse(self, given: Any) -> Hashable:
        """The label that is given as itself, or as text with any brackets and separators."""
        with suppress(KeyError, TypeError):
            return self._labels[given]
        found = self._by_words.get(_words(given), []) if isinstance(given, str) else []
        found = [label for label in found if self._text(label) == given] or found
        if len(found) > 1:
            raise InputError(f"{brief(given)} could be {brief(found[0])} or {brief(found[1])}")
        if not found:
            raise self._unknown(given)
        return found[0]

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], list[Hashable]]:
        found = defaultdict(list)
        for label in self._labels:
            found[_words(self._text(label))].append(label)
        return found


class Tints(dict[str, int]):
    """The numbers of the colours for what a user draws, in order of first use."""

    def of(self, label: object) -> int | None:
        """A blank has none."""
        is_blank = str(label).strip() in ("", ".", "0")
        return None if is_blank else self.setdefault(str(label), len(self))


def flat_grid(name: str) -> Grid:
    """The grid on which a user's rows are drawn."""
    if name not in GRIDS or grid_named(name).dimensions != 2:
        raise unknown("grid", name, [other for other in GRIDS if grid_named(other).dimensions == 2])
    return grid_named(name)


def drawn_rows(draw: Callable[[Any], Any], facts: Iterable[Fact]) -> list[list[object]]:
    """What a user's `draw` makes of the facts."""
    rows = as_list(draw(frozenset(facts)), "what `draw` gives")
    return [as_list(row, "each row from `draw`") for row in rows]


def as_list(items: object, what: str) -> list[Any]:
    if not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list, not {brief(items)}")
    return list(items)


def cells_for_line(lines: Iterable[str]) -> int:
    """How many the longest takes in a sheet. It is odd, so that the text has a middle cell."""
    return min(max(map(len, lines), default=0) // _LETTERS_A_CELL, _WIDEST_LINE) | 1


def as_grid(labels: Mapping[Any, Any], *, partly: bool = False) -> dict[Any, Cell]:
    """The same dict, if its values are cells that lie close together; otherwise an empty one.

    With `partly`, values that are no cells are left out.
    """
    labels = {key: label for key, label in labels.items() if is_cell(label)} if partly else labels
    if not labels or not all(map(is_cell, cells := set(labels.values()))):
        return {}
    tall, wide = (max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True))
    plain: dict[Any, Cell] = {key: (int(row), int(column)) for key, (row, column) in labels.items()}
    return plain if tall * wide <= _EMPTIEST * len(cells) else {}


def as_row(labels: Mapping[Any, Any]) -> dict[Any, Cell]:
    """The cells of one row, if the dict's values are a few numbers; otherwise an empty dict."""
    row = as_grid({key: (0, label) for key, label in labels.items()})
    return row if len(set(row.values())) <= _LONGEST_ROW else {}


def _in_order(edges: Iterable[tuple[Any, Any]]) -> list[Any]:
    """The nodes along the edges, if those form one path or one cycle; otherwise none."""
    neighbours = defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    order: dict[Any, None] = {}
    onward = sorted(neighbours, key=lambda node: len(neighbours[node]))
    while onward and len(neighbours[onward[0]]) <= 2:
        order[onward[0]] = None
        onward = [other for other in neighbours[onward[0]] if other not in order]
    return list(order) if len(order) == len(neighbours) else []


def plain_name(label: object) -> str:
    """A label without brackets and quotes."""
    if not isinstance(label, tuple):
        return str(label)
    return (" " if any(isinstance(item, tuple) for item in label) else ",").join(
        map(plain_name, label)
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(filter(None, _SEPARATORS.split(text)))


def jsonable(value: object) -> Any:
    """A user's label as a value that JSON can hold."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Literal):
        return value.number
    if isinstance(value, set | frozenset):
        return sorted(map(jsonable, value), key=repr)
    if isinstance(value, tuple | list):
        return [item if type(item) in (int, str) else jsonable(item) for item in value]
    return str(value)
