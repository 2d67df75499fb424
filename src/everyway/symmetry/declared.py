"""Checks the symmetries that a puzzle declares on labels, and turns them into permutations."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from everyway.support.cancelling import check_cancelled
from everyway.support.errors import MODEL_MODULE, InputError, brief
from everyway.symmetry.group import Permutation, Symmetry


def listed_symmetries(given: Iterable[Any]) -> list[Symmetry]:
    """Returns a user's symmetries as one flat list. An item may itself be a ready-made list."""
    if isinstance(given, str):
        raise InputError(f'`symmetries` takes a list or "auto", and not {brief(given)}')
    symmetries = []
    for item in given:
        symmetries += item if isinstance(item, list) else [item]
    if not all(isinstance(symmetry, Symmetry) for symmetry in symmetries):
        raise InputError("wrap each symmetry's function: Symmetry(function, mirror=...)")
    return symmetries


def unchanged(label: Hashable) -> Hashable:
    """The identity, for a symmetry that rightly moves nothing, as on a board of one cell."""
    return label


def refuse_idle(symmetries: Iterable[Symmetry], facts: Sequence[Hashable]) -> None:
    """Raises InputError for a symmetry that moves no label, unless its function is `unchanged`.

    Such a function has probably misread the labels, and the count `distinct` would be too large.
    """
    if len(facts) < 2:
        return
    for number, symmetry in enumerate(symmetries, 1):
        try:
            is_idle = symmetry.apply is not unchanged and all(symmetry.apply(x) == x for x in facts)
        except Exception:  # Making its permutation will report what is wrong with the function.
            continue
        if is_idle:
            raise InputError(
                f"{line_prefix(symmetry)}symmetry {number} moves no fact; the facts look like "
                f"{brief(facts[0])}, so make it act on those, or leave it out"
            )


class Renumbering:
    """A function on labels that is given by a permutation of the variables' numbers.

    `labels` are those of the variables 1, 2 and so on. `permutation_of` can take the permutation
    directly, without calling the function for each label.
    """

    def __init__(self, labels: Sequence[Hashable], permutation: Permutation) -> None:
        self.labels = labels
        self.permutation = permutation

    @cached_property
    def _images(self) -> dict[Hashable, Hashable]:
        moved = [self.labels[number - 1] for number in self.permutation[1:]]
        return dict(zip(self.labels, moved, strict=True))

    def __call__(self, label: Hashable) -> Hashable:
        return self._images[label]


def permutation_of(symmetry: Symmetry, shown: Mapping[Hashable, int], size: int) -> Permutation:
    """Returns the symmetry as a permutation of `range(size)`, or raises InputError.

    `shown` maps each shown variable's label to its number. All other numbers stay where they are.
    """
    check_cancelled()
    function = symmetry.apply
    if (
        isinstance(function, Renumbering)
        and [*shown.values()] == [*range(1, size)]
        and [*shown] == function.labels
    ):
        return tuple(function.permutation)
    permutation = list(range(size))
    found = [*map(function, shown)]
    try:
        for number, image in zip(shown.values(), found, strict=True):
            permutation[number] = shown[image]
    except (KeyError, TypeError):
        label = next(label for label, variable in shown.items() if variable == number)
        fault = f"a symmetry maps {brief(label)} to {brief(image)}, which is no shown variable"
        raise InputError(line_prefix(symmetry) + fault) from None
    if len(set(permutation)) < size:
        raise InputError(
            line_prefix(symmetry) + "a symmetry maps two shown variables to the same one"
        )
    return tuple(permutation)


def line_prefix(symmetry: Symmetry) -> str:
    """Returns "line N: " if the symmetry's function is in a user's file, and otherwise ""."""
    function: Any = symmetry.apply
    module = getattr(function, "__module__", None)
    is_users = module == MODEL_MODULE and hasattr(function, "__code__")
    return f"line {function.__code__.co_firstlineno}: " if is_users else ""
