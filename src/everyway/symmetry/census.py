"""Turns the solutions that a search finds into the three counts, and the solutions to list.

A search may find several members of one orbit. The census counts each orbit just once, and adds its
size to the count of all solutions. `group.py` defines keys and orbits, and `breaking.py` cases.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from everyway.modelling.numbering import Key
from everyway.support.bits import members
from everyway.symmetry.breaking import Case
from everyway.symmetry.group import Group, Member, SymmetryGroup

#: What to list: one solution of each orbit, one of each orbit under rotations, or every solution.
SYMMETRIES = ("full", "rotations", "none")

# The first orbits are remembered until their keys have this many variables in all, which takes some
# megabytes.
_REMEMBERED_VARIABLES = 200_000
# With a limit on the solutions the user waits for just the first ones, so more memory is worth it.
_REMEMBERED_VARIABLES_WITH_LIMIT = 2_000_000


class Counts(NamedTuple):
    """The three counts: all solutions, those up to rotation, and those up to any symmetry."""

    all: int = 0
    rotations: int = 0
    distinct: int = 0


class Census(ABC):
    """The running counts of a search. `symmetry` is one of SYMMETRIES, and says what is listed."""

    def __init__(self, group: SymmetryGroup, cases: Sequence[Case], symmetry: str) -> None:
        self._order = len(group)
        self._group_rotations = group.rotations
        self._cases = cases
        self._symmetry = symmetry
        self.all = self.rotations = self.distinct = 0

    @property
    def counts(self) -> Counts:
        return Counts(self.all, self.rotations, self.distinct)

    def add_full_orbits(self, orbits: int) -> None:
        """Adds orbits that a back end counted without listing, each as large as the group."""
        solutions = orbits * self._order
        self.add_counts(Counts(solutions, solutions // self._group_rotations, orbits))

    def add_counts(self, counts: Counts) -> None:
        """Adds whole orbits that a back end has counted."""
        self.all += counts.all
        self.rotations += counts.rotations
        self.distinct += counts.distinct

    @abstractmethod
    def add(self, key: Key, case: int) -> Iterator[Member]:
        """Counts a solution from the case with this index, and yields the members to list for it.

        The counts grow as the members are yielded, so they match the listing if the search stops.
        """


class ListedCensus(Census):
    """The census for a group that lists its elements.

    It counts an orbit when the least of its members within the cases is found, which takes no
    memory. That member may come late, while the user waits for the first solutions. So the first
    orbits are counted as soon as any member is found, and remembered. `limited` says that the
    search has a limit on its solutions, and more orbits are then remembered.
    """

    def __init__(
        self, group: Group, cases: Sequence[Case], symmetry: str = "full", limited: bool = False
    ) -> None:
        super().__init__(group, cases, symmetry)
        self._group = group
        self._remembered: set[Key] = set()
        self._room = _REMEMBERED_VARIABLES_WITH_LIMIT if limited else _REMEMBERED_VARIABLES

    def add(self, key: Key, case: int) -> Iterator[Member]:
        if self._order == 1:
            self.all = self.rotations = self.distinct = self.distinct + 1
            yield Member(key)
            return
        orbit = self._group.orbit(key)
        rotations = self._group_rotations
        least = min(orbit)
        is_full_orbit = self._cases[case].representative
        if not is_full_orbit and not self._is_new(key, orbit, least):
            return
        size = len(orbit) if is_full_orbit else len(set(orbit))
        self.distinct += 1
        if self._symmetry == "full":
            self.all += size
            self.rotations += size // (rotations if is_full_orbit else len(set(orbit[:rotations])))
            yield Member(least, orbit.index(least), size, size < len(orbit))
            return
        # Under the rotations alone the orbit has one or two halves, as in `SymmetryGroup.halves`.
        turned = set(orbit[:rotations])
        for half in sorted(sorted(half) for half in (turned, set(orbit) - turned) if half):
            self.rotations += 1
            stands_for = 1 if self._symmetry == "none" else len(half)
            for member in half[::stands_for]:  # every member, or only the least
                self.all += stands_for
                yield Member(member, orbit.index(member), stands_for, size < len(orbit))

    def weight(self, key: Key, is_sought: Callable[[Key], bool]) -> float:
        """Returns the solution's share of the count `all`, for an estimate from samples.

        That is the size of its orbit, divided by the number of members that the search would find:
        those that lie in some case and satisfy `is_sought`.
        """
        orbit = set(self._group.orbit(key))
        return len(orbit) / sum(map(is_sought, self._within_cases(orbit)))

    def _is_new(self, key: Key, orbit: list[Key], least: Key) -> bool:
        """Whether the orbit is to be counted at this solution, and not at another member."""
        if least in self._remembered:
            return False
        if self._room > 0:
            self._remembered.add(least)
            self._room -= len(least) + 1
            return True
        smaller = [image for image in orbit if image < key]
        return not smaller or next(self._within_cases(smaller), None) is None

    def _within_cases(self, keys: Collection[Key]) -> Iterator[Key]:
        for true, banned in self._case_sets:
            for key in keys:
                if true.issubset(key) and banned.isdisjoint(key):
                    yield key

    @cached_property
    def _case_sets(self) -> list[list[frozenset[int]]]:
        """The true and the banned variables of each case. A key is tested faster against sets."""
        return [[frozenset(members(mask)) for mask in case.part] for case in self._cases]
