"""Ready-made symmetries for users' models: those of a board, and of renaming things."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sized
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from numbers import Integral
from typing import Any

from everyway.support.errors import InputError, brief
from everyway.symmetry.declared import unchanged
from everyway.symmetry.group import Symmetry

# A relabelling sorts tuples that are nested up to this deep, such as the edges in a list of cycles.
_SORTED_DEPTHS = 4

CellMap = Callable[[int, int], tuple[int, int]]


def board_symmetries(rows: int, columns: int | None = None) -> list[Symmetry]:
    """Returns generators of the rotations and reflections of a rectangular board.

    Cells are `(row, column)`, from `(0, 0)`. A symmetry moves the first cell in each label, which
    may stand there as a pair or as two numbers. Two cells side by side are an edge, with the lesser
    cell first. A label without a cell is unchanged.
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
    """Returns generators of all permutations of these values.

    They rename the last item of each label, which is where an integer's fact has its value.
    """
    return _permuting(values, lambda order: partial(_renamed, order))


def relabellings(names: Iterable[Hashable]) -> list[Symmetry]:
    """Returns generators of all renamings of these names, wherever they stand in a fact.

    If an image is not a label but its sorted form is, as with the edges of a graph, that is used.
    """
    return _permuting(names, _Relabelling)


def on_facts(symmetry: Symmetry, is_fact: Callable[[Hashable], bool]) -> Symmetry:
    """Returns the symmetry for a puzzle with these facts, which a relabelling needs to know."""
    if isinstance(symmetry.apply, _Relabelling):
        return symmetry._replace(apply=_Relabelling(symmetry.apply.images, is_fact))
    return symmetry


@dataclass
class _Relabelling:
    """The function of one renaming. Until it is given `is_fact`, it sorts nothing."""

    images: dict[Hashable, Hashable]
    is_fact: Callable[[Hashable], bool] | None = None

    def __call__(self, label: Hashable) -> Hashable:
        image = self._renamed(label)
        return next(filter(self.is_fact, self._sortings(image)), image) if self.is_fact else image

    def _is_name(self, item: Hashable) -> bool:
        """Python takes True to be 1, but a flag in a label is not the name 1."""
        return item in self.images and isinstance(item, bool) == isinstance(self.images[item], bool)

    def _renamed(self, item: Hashable) -> Hashable:
        if self._is_name(item):
            return self.images[item]
        if isinstance(item, frozenset):
            return frozenset(map(self._renamed, item))
        return tuple(map(self._renamed, item)) if isinstance(item, tuple) else item

    def _sortings(self, image: Hashable) -> Iterator[Hashable]:
        """Yields the image, and then its forms in which the tuples at some depths are sorted."""
        yield image
        ranks = {name: rank for rank, name in enumerate(self.images)}
        for depths, key in product(range(1, 2**_SORTED_DEPTHS), (None, ranks.get)):
            with suppress(TypeError):  # Its items may have no order.
                yield self._sorted(image, depths, key)

    def _sorted(self, item: Any, depths: int, key: Any) -> Any:
        """Sorts the names in some tuples among their places, or in a tuple with none its tuples.

        `depths` has a bit for each depth of nesting, and `key` gives the order of the names.
        """
        if self._is_name(item) or not isinstance(item, tuple | frozenset):
            return item
        parts = [self._sorted(part, depths >> 1, key) for part in item]
        if isinstance(item, frozenset):
            return frozenset(parts)
        names = [n for n, part in enumerate(parts) if self._is_name(part)]
        places = names or [n for n, part in enumerate(parts) if isinstance(part, tuple)]
        if depths & 1:
            in_order = sorted((parts[n] for n in places), key=key if names else None)
            for place, part in zip(places, in_order, strict=True):
                parts[place] = part
        return tuple(parts)


def _permuting(
    values: Iterable[Hashable], function_for: Callable[[dict[Hashable, Hashable]], Any]
) -> list[Symmetry]:
    """Returns generators of all permutations of the values, each as the function for its dict."""
    try:
        listed = list(dict.fromkeys(values))
    except TypeError:
        wanted = "the values or names as a list or a range, each a number, a text or a tuple"
        raise InputError(f"expected {wanted}, not {brief(values)}") from None
    # Swapping the first two values, and shifting all by one, together generate every permutation.
    swap = [*listed[1::-1], *listed[2:]]
    shift = [*listed[1:], *listed[:1]]
    orders = (dict(zip(listed, order, strict=True)) for order in (swap, shift))
    # One value has nothing to permute. But a value such as range(3) or "RGB" was probably meant as
    # several, so it goes on to give symmetries that move nothing, which `refuse_idle` reports.
    if len(listed) < 2 and not any(isinstance(value, Sized) and len(value) > 1 for value in listed):
        return [Symmetry(unchanged)]
    return [Symmetry(function_for(order)) for order in orders]


def is_cell(label: object) -> bool:
    """Returns whether the label is a pair of whole numbers."""
    return isinstance(label, tuple) and len(label) == 2 and all(map(_is_whole, label))


def _is_whole(value: object) -> bool:
    """Returns whether the value is a Python or NumPy integer, and not a Boolean."""
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def _quarter_turn(rows: int, columns: int, row: int, column: int) -> tuple[int, int]:
    return column, rows - 1 - row


def _half_turn(rows: int, columns: int, row: int, column: int) -> tuple[int, int]:
    return rows - 1 - row, columns - 1 - column


def _flip(columns: int, row: int, column: int) -> tuple[int, int]:
    return row, columns - 1 - column


def _moved(motion: CellMap, label: Any) -> Any:
    """Returns the label with its first cell or edge moved, or the same object if it has none."""
    if isinstance(label, frozenset):
        return frozenset(_moved(motion, item) for item in label)
    if not isinstance(label, tuple):
        return label
    for n, item in enumerate(label):
        pair = label[n : n + 2]
        if is_cell(pair):
            return (*label[:n], *motion(*pair), *label[n + 2 :])
        if len(pair) == 2 and all(map(is_cell, pair)):
            return (*label[:n], *sorted(motion(*cell) for cell in pair), *label[n + 2 :])
        image = _moved(motion, item)
        if image is not item:
            return (*label[:n], image, *label[n + 1 :])
    return label


def _renamed(order: dict[Hashable, Hashable], label: Hashable) -> Hashable:
    if isinstance(label, tuple) and label:
        return (*label[:-1], order.get(label[-1], label[-1]))
    return label
