"""Symmetry breaking: cases that leave at least one solution of every orbit, and often just one.

Take a constraint that needs a true variable, such as "the X lies somewhere", and sort its variables
into orbits. Case i says: no variable of an earlier orbit is true, and the first of orbit i is. Any
solution can be moved into exactly one case. The symmetries that fix that first variable still act
within the case, so it can be broken again with those.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from everyway.modelling.parts import Part, Propagator
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import check_cancelled
from everyway.symmetry.group import Permutation

Pivot = list[int]  # the first variable of each orbit that one constraint meets

_MOST_CASES = 100


class Case(NamedTuple):
    part: Part
    alone: bool = False  # each solution here has a full orbit, and no image of it is in any case


class Breaker:
    """Breaks a part whose set of solutions the group maps onto itself."""

    def __init__(self, propagator: Propagator, group: Sequence[Permutation], part: Part) -> None:
        self._propagator, self._group, self._part = propagator, group, part

    def whole(self) -> list[Case]:
        return [Case(self._part, alone=len(self._group) == 1)]

    def pivots(self) -> list[Pivot]:
        """The ways to break, the likely best first."""
        rows = list(self._propagator.open_rows(self._part))
        if len(self._group) == 1 or not rows:
            return []
        first = []  # of each variable's orbit
        for images in zip(*self._group, strict=True):
            check_cancelled()
            first.append(min(images))
        live = self._propagator.live(self._part)
        # If one variable of an orbit is impossible then all are, so such orbits need no case.
        size = dict.fromkeys(members(live | self._part.true), 0)
        for variable in size:
            if first[variable] in size:
                size[first[variable]] += 1
        scores = {}
        for row in rows:
            firsts = frozenset(map(first.__getitem__, row.variables)).intersection(size)
            spread = sum(map(size.__getitem__, firsts))
            if len(firsts) <= _MOST_CASES and spread > len(firsts):
                # Several true variables in these orbits let several images through.
                true = row.high * spread / max((live & row.mask).bit_count(), 1)
                scores[firsts] = len(firsts) * true
        return [sorted(firsts) for firsts in sorted(scores, key=scores.__getitem__)]

    def cases(self, pivot: Pivot, depth: int = 1) -> Iterator[Case]:
        earlier = 0
        for variable in pivot:
            rivals, orbit = self._propagator.rivals(variable), self._orbit(variable)
            part = Part(self._part.true | 1 << variable, self._part.banned | earlier | rivals)
            earlier |= orbit
            only_one = not orbit & ~rivals & ~(1 << variable)
            rest = [element for element in self._group if element[variable] == variable]
            if part.true & part.banned:
                continue
            inner = Breaker(self._propagator, rest, part)
            pivots = inner.pivots() if depth > 1 else []
            further = pivots and len(pivots[0]) * len(pivot) <= 2 * _MOST_CASES
            for case in inner.cases(pivots[0], depth - 1) if further else inner.whole():
                yield Case(case.part, case.alone and only_one)

    def merged(self, pivot: Pivot) -> list[Case] | None:
        """The same solutions in two parts at most, if just one of the pivot's orbits is ever met.

        Nothing is then placed in advance, which lets a search with a cache share more.
        """
        orbits = {variable: self._orbit(variable) for variable in pivot}
        union = sum(orbits.values())
        if not any(row.high == 1 and not union & ~row.mask for row in self._propagator.rows):
            return None
        cases = []
        for alone in (True, False):
            firsts = [v for v in pivot if (orbits[v].bit_count() == len(self._group)) == alone]
            if firsts:
                banned = self._part.banned | union & ~mask_of(firsts)
                cases.append(Case(Part(self._part.true, banned), alone))
        return cases

    def _orbit(self, variable: int) -> int:
        return mask_of(element[variable] for element in self._group)
