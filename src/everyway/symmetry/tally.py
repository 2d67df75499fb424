"""The three counts for each value of a *statistic*, which is a number that each solution has."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from operator import add
from typing import Self, TypeVar

from everyway.modelling.numbering import Key
from everyway.symmetry.census import Counts
from everyway.symmetry.group import Group

T = TypeVar("T", bound=Hashable)


class Tally(dict[T, Counts]):
    """The counts of each value that has occurred so far."""

    def add(self, value: T, counts: Iterable[int]) -> None:
        self[value] = Counts(*map(add, self.get(value, Counts()), counts))

    def add_orbit(self, group: Group, key: Key, value_of: Callable[[Key], T]) -> None:
        """Adds the solution's orbit, whose members may differ in their values.

        It counts as one distinct solution for each value that some member has.
        """
        orbit = group.orbit(key)
        rotated = set(orbit[: group.rotations])  # The group lists its rotations first.
        by_value = defaultdict(set)
        for image in orbit:
            by_value[value_of(image)].add(image)
        for value, images in by_value.items():
            # Up to rotation, the images form at most two classes: rotated and reflected.
            self.add(value, (len(images), len({image in rotated for image in images}), 1))


class CountsByValue(Counts):
    """The three counts, from a count without listing that also has them for each value."""

    tally: Tally[int]

    @classmethod
    def of(cls, tally: Tally[int]) -> Self:
        counts = cls(*map(sum, zip(*tally.values(), strict=True)))
        counts.tally = tally
        return counts
