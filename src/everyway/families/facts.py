"""Reads, writes and lays out the labels that a user gives to the parts of a model or a game."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from everyway.grids import GRIDS, grid_named
from everyway.grids.grid import Cell, Grid
from everyway.modelling.expressions import Literal
from everyway.modelling.rules import Fact
from everyway.pictures.colours import named
from everyway.support.errors import InputError, brief, unknown
from everyway.symmetry.ready import is_cell

_SEPARATORS = re.compile(r"""[\s,=:()\[\]'"]+""")
# Labels are drawn as a grid only if it has at most this many positions for each label. A sparser
# grid is harder to read than a list.
_MOST_POSITIONS_PER_LABEL = 4
# Labels that are numbers are drawn as one row if there are at most this many, which is about what a
# terminal has room for.
_LONGEST_ROW = 30
# In SVG a line of text takes several cells. About this many letters fit across one.
_LETTERS_PER_CELL = 3
# A longer line is set in smaller letters, so that it does not make the whole picture wide.
_MOST_CELLS_PER_LINE = 15


class Spelling:
    """An index that finds a label from what a user types.

    `text` returns the usual spelling of a label, and `unknown` makes the error for input that
    matches none.
    """

    def __init__(
        self,
        labels: Iterable[Hashable],
        text: Callable[[Any], str],
        unknown: Callable[[Any], InputError],
    ) -> None:
        self._labels = {label: label for label in labels}
        self._text = text
        self._unknown = unknown

    def parse(self, given: Any) -> Hashable:
        """Returns the label that `given` is, or that it spells with any brackets and separators."""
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
    """A numbering of the labels that a user draws, in order of first use, to choose colours by."""

    def of(self, label: object) -> int | None:
        """Returns the label's number, or None for a blank label, which gets no colour."""
        return None if _is_blank(label) else self.setdefault(str(label), len(self))

    def of_picture(self, labels: Mapping[Any, object]) -> dict[Cell, int | str | None]:
        """Returns the colour of each cell of a picture that a user's `draw` has given.

        A word such as "red" gets that colour. So does an initial such as "R", but only in a picture
        of nothing but colours, since among other letters it is just a letter.
        """
        colours = {
            str(label): named(str(label)) for label in labels.values() if not _is_blank(label)
        }
        if not all(colours.values()):
            colours = {text: colour for text, colour in colours.items() if len(text.encode()) > 1}
        return {cell: colours.get(str(label)) or self.of(label) for cell, label in labels.items()}


def _is_blank(label: object) -> bool:
    return label is None or str(label).strip() in ("", ".", "0")


def flat_grid(name: str) -> Grid:
    """Returns the flat grid of this name, on which a user's rows are drawn."""
    if name not in GRIDS or grid_named(name).dimensions != 2:
        raise unknown("grid", name, [other for other in GRIDS if grid_named(other).dimensions == 2])
    return grid_named(name)


def drawn_rows(draw: Callable[[Any], Any], facts: Iterable[Fact]) -> list[list[object]]:
    """Calls a user's `draw` on the facts, and returns its rows as lists."""
    rows = as_list(draw(frozenset(facts)), "what `draw` gives")
    return [as_list(row, "each row from `draw`") for row in rows]


def as_list(items: object, what: str) -> list[Any]:
    """Returns the items as a list. `what` names them in the error if they are not iterable."""
    if not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list, not {brief(items)}")
    return list(items)


def cells_for_line(lines: Iterable[str]) -> int:
    """Returns how many cells the longest line takes in SVG, made odd so that one is the middle."""
    return min(max(map(len, lines), default=0) // _LETTERS_PER_CELL, _MOST_CELLS_PER_LINE) | 1


def as_grid(labels: Mapping[Any, Any], *, partly: bool = False) -> dict[Any, Cell]:
    """Returns the mapping if its values are cells that lie close together, and else an empty one.

    With `partly`, values that are not cells are left out first.
    """
    if partly:
        labels = {key: label for key, label in labels.items() if is_cell(label)}
    cells = set(labels.values())
    if not cells or not all(map(is_cell, cells)):
        return {}
    tall, wide = (max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True))
    plain: dict[Any, Cell] = {key: (int(row), int(column)) for key, (row, column) in labels.items()}
    return plain if tall * wide <= _MOST_POSITIONS_PER_LABEL * len(cells) else {}


def as_row(labels: Mapping[Any, Any]) -> dict[Any, Cell]:
    """Returns the cell (0, value) for each key if the values are a few close integers, or {}."""
    row = as_grid({key: (0, label) for key, label in labels.items()})
    return row if len(set(row.values())) <= _LONGEST_ROW else {}


def plain_name(label: object) -> str:
    """Returns a label as text without brackets and quotes."""
    if not isinstance(label, tuple):
        return str(label)
    separator = " " if any(isinstance(item, tuple) for item in label) else ","
    return separator.join(map(plain_name, label))


def _words(text: str) -> tuple[str, ...]:
    return tuple(filter(None, _SEPARATORS.split(text)))


def jsonable(value: object) -> Any:
    """Converts a user's label to a value that JSON can hold."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Literal):
        return value.number
    if isinstance(value, set | frozenset):
        return sorted(map(jsonable, value), key=repr)
    if isinstance(value, tuple | list):
        return [item if type(item) in (int, str) else jsonable(item) for item in value]
    return str(value)
