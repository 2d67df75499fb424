"""The symmetries that many models have: those of a board, and those of interchangeable values."""

from collections.abc import Callable, Hashable, Iterable, Sized
from functools import partial
from numbers import Integral
from typing import Any

from everyway.support.errors import InputError, brief
from everyway.symmetry.group import Symmetry, unchanged

Motion = Callable[[int, int], tuple[int, int]]


def board_symmetries(rows: int, columns: int | None = None) -> list[Symmetry]:
    """The turns and mirrors of a board, whose cells are `(row, column)` from `(0, 0)`.

    They move the first cell in a label, which may stand there as a pair or as two numbers. Two
    cells side by side are an edge, with the lesser first. A label with no cell stays.
    """
    columns = rows if columns is None else columns
    if not all(_is_whole(side) and side > 0 for side in (rows, columns)):
        raise InputError(
            f"a board's sides must be whole numbers above 0, not {brief((rows, columns))}"
        )
    turn = partial(_quarter_turn if rows == columns else _half_turn, rows, columns)
    return [
        Symmetry(partial(_moved, turn) if rows * columns > 1 else unchanged),
        Symmetry(partial(_moved, partial(_flip, columns)) if columns > 1 else unchanged, True),
    ]


def value_symmetries(values: Iterable[Hashable]) -> list[Symmetry]:
    """Every order of these values, wherever one is the last item of a label, as an integer's is."""
    listed = list(dict.fromkeys(values))
    swap, shift = [*listed[1::-1], *listed[2:]], [*listed[1:], *listed[:1]]
    orders = (dict(zip(listed, order, strict=True)) for order in (swap, shift))
    # A single value has only one order, unless it is really several, as in [range(3)] or ["RGB"].
    if len(listed) < 2 and not any(isinstance(own, Sized) and len(own) > 1 for own in listed):
        return [Symmetry(unchanged)]
    return [Symmetry(partial(_renamed, order)) for order in orders]


def is_cell(label: object) -> bool:
    """Whether the label is a row and a column."""
    return isinstance(label, tuple) and len(label) == 2 and all(map(_is_whole, label))


def _is_whole(value: object) -> bool:
    """Whether it is an integer of Python's or of NumPy's."""
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def _quarter_turn(rows: int, columns: int, row: int, column: int) -> tuple[int, int]:
    return column, rows - 1 - row


def _half_turn(rows: int, columns: int, row: int, column: int) -> tuple[int, int]:
    return rows - 1 - row, columns - 1 - column


def _flip(columns: int, row: int, column: int) -> tuple[int, int]:
    return row, columns - 1 - column


def _moved(motion: Motion, label: Any) -> Any:
    """The label with its first cell or edge moved; the very same object, if it has none."""
    if isinstance(label, frozenset):
        return frozenset(_moved(motion, item) for item in label)
    for n, item in enumerate(label) if isinstance(label, tuple) else ():
        if is_cell(pair := label[n : n + 2]):
            return (*label[:n], *motion(*pair), *label[n + 2 :])
        if len(pair) == 2 and all(map(is_cell, pair)):
            return (*label[:n], *sorted(motion(*cell) for cell in pair), *label[n + 2 :])
        if (image := _moved(motion, item)) is not item:
            return (*label[:n], image, *label[n + 1 :])
    return label


def _renamed(order: dict[Hashable, Hashable], label: Hashable) -> Hashable:
    """The label with its last item renamed."""
    if isinstance(label, tuple) and label:
        return (*label[:-1], order.get(label[-1], label[-1]))
    return label
