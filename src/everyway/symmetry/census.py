"""Turns the solutions that a search finds into the three counts and one solution for each class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from everyway.modelling.numbering import Key
from everyway.support.bits import members
from everyway.support.cancelling import Cancelled
from everyway.support.errors import CheckFailed
from everyway.symmetry.breaking import Case
from everyway.symmetry.group import Group
from everyway.symmetry.large import AnyGroup, LargeGroup

SYMMETRIES = ("full", "rotations", "none")

# Variables in the orbits that are remembered, which take some megabytes. Under a limit the user
# waits for just these solutions, so more are worth it.
_REMEMBERED, _REMEMBERED_UNDER_A_LIMIT = 200_000, 2_000_000

#: In place of the number of an element, where the group has no list of them.
SOME_ELEMENT = -1
_BYTES_A_KEY, _BYTES_A_VARIABLE = 120, 8  # about what remembering takes


class Counts(NamedTuple):
    """All solutions, those up to rotation, and those up to any symmetry."""

    all: int = 0
    rotations: int = 0
    distinct: int = 0


def by_burnside(
    group: Group, classes: Sequence[tuple[object, int, bool]], fixed: Sequence[int]
) -> Counts:
    """The counts, from how many solutions a symmetry of each conjugacy class fixes.

    By Burnside's lemma, the orbits are the mean of that over the group. Classes left out fix none.
    """
    totals = [(size * n, mirror) for (_, size, mirror), n in zip(classes, fixed, strict=False)]
    by_all, by_rotations = sum(n for n, _ in totals), sum(n for n, mirror in totals if not mirror)
    if by_rotations % group.rotations or by_all % len(group):
        raise CheckFailed("the counts of symmetric solutions do not add up to whole orbits")
    return Counts(fixed[0], by_rotations // group.rotations, by_all // len(group))


class Member(NamedTuple):
    """A solution to list, from the orbit of one that was found."""

    key: Key
    element: int = 0  # of the group, which maps what was found to it; or SOME_ELEMENT
    orbit: int = 1  # how many solutions it stands for
    symmetric: bool = False


class Census(ABC):
    """The three counts so far. `symmetry` says which members of each orbit are listed."""

    def __init__(self, group: AnyGroup, cases: Sequence[Case], symmetry: str) -> None:
        self._order, self._turns = len(group), group.rotations
        self._cases, self._symmetry = cases, symmetry
        self.all = self.rotations = self.distinct = 0

    def add_full_orbits(self, orbits: int) -> None:
        """Adds representatives that were counted and not listed."""
        self.all += orbits * self._order
        self.rotations += orbits * self._order // self._turns
        self.distinct += orbits

    @abstractmethod
    def add(self, key: Key, case: int) -> Iterator[Member]:
        """What to list for a solution of this case. The counts grow as the members are taken."""


class ListedCensus(Census):
    """Counts an orbit when its least member within the cases is found, which takes no memory.

    That member may come late, and a user waits for the first solutions. So the first orbits are
    counted on sight and remembered.
    """

    def __init__(
        self, group: Group, cases: Sequence[Case], symmetry: str = "full", limited: bool = False
    ) -> None:
        super().__init__(group, cases, symmetry)
        self._group = group
        self._remembered: set[Key] = set()
        self._room = _REMEMBERED_UNDER_A_LIMIT if limited else _REMEMBERED

    def add(self, key: Key, case: int) -> Iterator[Member]:
        if self._order == 1:
            self.all = self.rotations = self.distinct = self.distinct + 1
            yield Member(key)
            return
        orbit, turns = self._group.orbit(key), self._group.rotations
        least, full = min(orbit), self._cases[case].representative
        if not full and not self._is_new(key, orbit, least):
            return
        size = len(orbit) if full else len(set(orbit))
        self.distinct += 1
        if self._symmetry == "full":
            self.all += size
            self.rotations += size // (turns if full else len(set(orbit[:turns])))
            yield Member(least, orbit.index(least), size, size < len(orbit))
            return
        turned = set(orbit[:turns])
        for half in sorted(sorted(half) for half in (turned, set(orbit) - turned) if half):
            self.rotations += 1
            stands_for = 1 if self._symmetry == "none" else len(half)
            for member in half[::stands_for]:
                self.all += stands_for
                yield Member(member, orbit.index(member), stands_for, size < len(orbit))

    def weight(self, key: Key, is_sought: Callable[[Key], bool]) -> float:
        """The solution's share of `all`: its orbit, divided among the members to be found."""
        orbit = set(self._group.orbit(key))
        return len(orbit) / sum(map(is_sought, self._within_cases(orbit)))

    def _is_new(self, key: Key, orbit: list[Key], least: Key) -> bool:
        """Whether this is the one find at which its orbit is counted."""
        if least in self._remembered:
            return False
        if self._room > 0:
            self._remembered.add(least)
            self._room -= len(least) + 1
            return True
        smaller = [image for image in orbit if image < key]
        return not smaller or next(self._within_cases(smaller), None) is None

    def _within_cases(self, keys: Collection[Key]) -> Iterator[Key]:
        """Those of the solutions that lie in some case."""
        for true, banned in self._case_sets:
            for key in keys:
                if true.issubset(key) and banned.isdisjoint(key):
                    yield key

    @cached_property
    def _case_sets(self) -> list[list[frozenset[int]]]:
        """The true and the banned variables of each case. A key is tested faster against sets."""
        return [[frozenset(members(mask)) for mask in case.part] for case in self._cases]


class LargeCensus(Census):
    """Remembers the least member of each orbit, since it cannot go through a solution's images."""

    def __init__(
        self, group: LargeGroup, cases: Sequence[Case], symmetry: str, memory_mb: int
    ) -> None:
        super().__init__(group, cases, symmetry)
        self._group, self._room = group, memory_mb * 10**6
        self._counted: set[Key] = set()  # the least member of each orbit, and some others

    def add(self, key: Key, case: int) -> Iterator[Member]:
        if (reduced := self._group.reduced(key)) in self._counted:
            return
        halves = self._group.halves(key)
        least, size = halves[0][0], sum(size for _, size in halves)
        is_new = least not in self._counted
        if not self._cases[case].representative:
            new = {least, reduced} - self._counted
            self._room -= len(new) * (_BYTES_A_KEY + _BYTES_A_VARIABLE * len(key))
            self._counted |= new
            if self._room < 0:
                raise Cancelled("memory")
        if not is_new:
            return
        self.distinct += 1
        if self._symmetry == "full":
            self.all, self.rotations = self.all + size, self.rotations + len(halves)
            yield Member(least, SOME_ELEMENT, size, size < self._order)
            return
        for first, half in halves:
            self.rotations += 1
            stands_for = 1 if self._symmetry == "none" else half
            for member in self._group.turned(first) if self._symmetry == "none" else [first]:
                self.all += stands_for
                yield Member(member, SOME_ELEMENT, stands_for, size < self._order)
