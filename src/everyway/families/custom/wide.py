"""Applies a user's symmetries to shown wide integers.

A symmetry is a function on facts, but the variables of a wide integer are its binary digits. So it
can be used as it is only if it *keeps the values*: it maps each value of one integer to the same
value of another, which has the same range. It then maps digits to digits.
"""

from collections.abc import Hashable, Iterable
from functools import partial
from itertools import chain
from typing import Any

from everyway.modelling.numbering import Digit, Numbering
from everyway.support import limits
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, brief
from everyway.symmetry.group import Symmetry


def are_all_tried(values: range) -> bool:
    """Returns whether a symmetry is tried on each of these values before the search."""
    return len(values) <= limits.DOMAIN


def changes_values(symmetry: Symmetry, numbering: Numbering) -> bool:
    """Returns whether it fails to keep some value of an integer that could be narrow instead."""
    return any(
        not _keeps(symmetry, numbering, label, digits.values)
        for label, digits in numbering.wide.items()
        if are_all_tried(digits.values)
    )


def require_kept(
    symmetries: Iterable[Symmetry], numbering: Numbering, facts: Iterable[Any]
) -> None:
    """Raises InputError unless the symmetries keep the wide integers' values among these facts."""
    wide = list(filter(numbering.is_wide, facts))
    for number, symmetry in enumerate(symmetries, 1):
        for fact in wide:
            if not _keeps(symmetry, numbering, fact[0], [fact[1]]):
                raise InputError(
                    f"symmetry {number} maps {brief(fact)} to {brief(symmetry.apply(fact))}; for "
                    f"an integer of over {limits.DOMAIN:,} values, a symmetry must keep each "
                    "value, and may only move it to one other integer with the same range"
                )


def on_digits(symmetry: Symmetry, numbering: Numbering) -> Symmetry:
    """Extends a symmetry that keeps the values, so that it also maps the labels of digits."""
    return symmetry._replace(apply=partial(_image, symmetry)) if numbering.wide else symmetry


def _image(symmetry: Symmetry, label: Hashable) -> Hashable:
    if not isinstance(label, Digit):
        return symmetry.apply(label)
    image: Any = symmetry.apply((label.integer, label.values[0]))
    return Digit(image[0], label.values, label.place)


def _keeps(
    symmetry: Symmetry, numbering: Numbering, label: Hashable, values: Iterable[int]
) -> bool:
    """Returns whether these values of the integer are kept, and go where its least value goes."""
    whole_range = numbering.wide[label].values
    image: Any = symmetry.apply((label, whole_range[0]))
    if not numbering.is_wide(image) or numbering.wide[image[0]].values != whole_range:
        return False
    tried = cancellable(chain(whole_range[:1], values))
    return all(symmetry.apply((label, value)) == (image[0], value) for value in tried)
