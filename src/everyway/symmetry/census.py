"""Turns the solutions that a search finds into the three counts and one solution for each class."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from everyway.support.bits import members
from everyway.symmetry.breaking import Case
from everyway.symmetry.group import Group, Key

SYMMETRIES = ("full", "rotations", "none")

_REMEMBERED = 200_000  # variables in the orbits that are remembered


class Census:
    """Counts an orbit when its least member within the cases is found, which takes no memory.

    That member may come late, and a user waits for the first solutions. So the first orbits, and
    more of them under a limit, are counted on sight and remembered.
    """

    def __init__(self, group: Group, symmetry: str, *, limited: bool) -> None:
        self.group, self._symmetry = group, symmetry
        self.cases: Sequence[Case] = ()  # none: the search finds every solution
        self.all = self.rotations = self.distinct = 0
        self._remembered: set[Key] = set()
        self._room = _REMEMBERED * (10 if limited else 1)

    def add_alone(self, orbits: int) -> None:
        """Orbits of full size that were counted and not listed."""
        self.all += orbits * len(self.group)
        self.rotations += orbits * len(self.group) // len(self.group.rotations)
        self.distinct += orbits

    def add(self, key: Key, alone: bool) -> Iterator[tuple[Key, int, int, bool]]:
        """What to list for this find, if its orbit is new.

        Each is a solution, the group element that maps the find to it, how many solutions it stands
        for, and whether it is symmetric. The counts grow as these are taken.
        """
        orbit = self.group.orbit(key)
        least = min(orbit)
        if not alone and len(orbit) > 1 and not self._is_new(key, orbit, least):
            return
        turns = len(self.group.rotations)
        size = len(orbit) if alone else len(set(orbit))
        self.distinct += 1
        if self._symmetry == "full":
            self.all += size
            self.rotations += size // (turns if alone else len(set(orbit[:turns])))
            yield least, orbit.index(least), size, size < len(orbit)
            return
        turned = set(orbit[:turns])
        for half in sorted(sorted(half) for half in (turned, set(orbit) - turned) if half):
            self.rotations += 1
            stands_for = 1 if self._symmetry == "none" else len(half)
            for member in half[::stands_for]:
                self.all += stands_for
                yield member, orbit.index(member), stands_for, size < len(orbit)

    def _is_new(self, key: Key, orbit: list[Key], least: Key) -> bool:
        if least in self._remembered:
            return False
        if self._room > 0:
            self._remembered.add(least)
            self._room -= len(least) + 1
            return True
        smaller = [image for image in orbit if image < key]
        if not self.cases:
            return not smaller
        for true, banned in self._case_sets if smaller else ():
            for image in smaller:
                if true.issubset(image) and banned.isdisjoint(image):
                    return False
        return True

    @cached_property
    def _case_sets(self) -> list[list[frozenset[int]]]:
        return [[frozenset(members(mask)) for mask in case.part] for case in self.cases]
