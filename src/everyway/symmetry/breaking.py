"""Symmetry breaking: cases that leave at least one solution of every orbit, and often just one.

Take a constraint that needs a true variable, such as "the X lies somewhere", and sort its variables
into orbits. Case i says: no variable of an earlier orbit is true, and the first of orbit i is. Any
solution can be moved into exactly one case. The symmetries that fix that first variable still act
within the case, so it can be broken again with those.

Where no constraint makes a good pivot, a solver is instead told to find only solutions that are no
greater than their images: the *leaders* of their orbits.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from everyway.modelling.constraints import Leader
from everyway.modelling.parts import Part, Propagator
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import check_cancelled
from everyway.symmetry.group import Group, images
from everyway.symmetry.large import AnyGroup

Pivot = list[int]  # the first variable of each orbit that one constraint meets

#: The depth to which breaking pays: after two variables are fixed, little symmetry is left.
TWICE = 2
_MOST_CASES = 100  # for one pivot; each case costs a start of the solver
#: A group of more elements than a cube's is broken again and again.
LARGE = 48
# That goes on until a case has fewer symmetries than this, or there are this many cases.
_FEW_SYMMETRIES, _MOST_DEEP_CASES = 4, 300
_DENSE = 2  # true variables in an orbit, beyond which a case for it gains too little
# Pairs of variables that a solution and one image are compared on, and that all images are.
_LONGEST_COMPARISON, _MOST_COMPARED = 32, 3000


class Case(NamedTuple):
    """One of the disjoint parts that are searched in place of the whole."""

    part: Part
    # Each solution here is the one representative of a full orbit: no image of it is in any case.
    representative: bool = False


class Breaker:
    """Breaks a part whose set of solutions the group maps onto itself."""

    def __init__(self, propagator: Propagator, group: AnyGroup, part: Part) -> None:
        self.propagator, self._group, self.part = propagator, group, part

    def whole(self) -> list[Case]:
        """The one case that breaks nothing."""
        return [Case(self.part, representative=len(self._group) == 1)]

    def pivots(self) -> list[Pivot]:
        """The ways to break, the likely best first."""
        rows = list(self.propagator.open_rows(self.part))
        if len(self._group) == 1 or not rows:
            return []
        first = list(self._group.representatives())
        live = self.propagator.live(self.part)
        # If one variable of an orbit is impossible then all are, so such orbits need no case.
        possible = members(live | self.part.true)
        size = Counter(map(first.__getitem__, possible))
        wanted, scores = size.keys() & possible, {}
        for variable in members(self.part.true):
            first[variable] = 0  # it is no choice any more
        for row in rows:
            firsts = frozenset(wanted.intersection(images(first, row.variables)))
            spread = sum(map(size.__getitem__, firsts))
            if len(firsts) <= _MOST_CASES and spread > len(firsts):
                # Several true variables in these orbits let several images through.
                true = row.high * spread / max((live & row.mask).bit_count(), 1)
                scores[firsts] = len(firsts) * true
        return [sorted(firsts) for firsts in sorted(scores, key=scores.__getitem__)]

    def cases(self, pivot: Pivot, depth: int = 1) -> Iterator[Case]:
        """A case for each of the pivot's orbits, each broken again down to this depth."""
        for inner, only_one in self._branches(pivot):
            pivots = inner.pivots() if depth > 1 else []
            further = pivots and len(pivots[0]) * len(pivot) <= 2 * _MOST_CASES
            for case in inner.cases(pivots[0], depth - 1) if further else inner.whole():
                yield Case(case.part, case.representative and only_one)

    def is_dense(self, pivot: Pivot) -> bool:
        """Whether its first orbit is likely to have many true variables, and so as many images."""
        live, chance = self.propagator.live(self.part), 0.5
        for row in (row for row in self.propagator.rows if row.mask >> pivot[0] & 1):
            room = row.high - (self.part.true & row.mask).bit_count()
            chance = min(chance, room / max((live & row.mask).bit_count(), 1))
        return chance * self._orbit(pivot[0]).bit_count() > _DENSE

    def deep_cases(self) -> list[Case]:
        """Cases for a large group. The one with the most symmetry left is broken next."""
        cases: list[Case] = []
        waiting = [(self, True)]  # each with whether no other case holds an image of its solutions
        while waiting:
            check_cancelled()
            waiting.sort(key=lambda entry: len(entry[0]._group))
            breaker, alone = waiting.pop()
            room = len(waiting) + len(cases) < _MOST_DEEP_CASES
            branches = (
                breaker._any_branches() if room and len(breaker._group) >= _FEW_SYMMETRIES else None
            )
            if branches is None:
                cases.append(Case(breaker.part, alone and len(breaker._group) == 1))
            for inner, only_one in branches or ():
                if part := self.propagator.prune(inner.part):
                    waiting.append(
                        (Breaker(self.propagator, inner._group, part), alone and only_one)
                    )
        return cases

    def _any_branches(self) -> list[tuple["Breaker", bool]] | None:
        """The best pivot's, or by whether an orbit has a true variable; None if nothing moves."""
        if pivots := self.pivots():
            return list(self._branches(pivots[0]))
        first = self._group.representatives()
        sizes = Counter(first[variable] for variable in members(self.propagator.live(self.part)))
        if max(sizes.values(), default=0) <= 1:
            return None
        ((variable, _),) = sizes.most_common(1)
        none = Part(self.part.true, self.part.banned | self._orbit(variable))
        return [*self._branches([variable]), (Breaker(self.propagator, self._group, none), True)]

    def _branches(self, pivot: Pivot) -> Iterator[tuple["Breaker", bool]]:
        """For each of the pivot's orbits: its case, and whether one variable at most is true."""
        earlier = 0
        for variable in pivot:
            rivals, orbit = self.propagator.rivals(variable), self._orbit(variable)
            part = Part(self.part.true | 1 << variable, self.part.banned | earlier | rivals)
            earlier |= orbit
            if not part.true & part.banned:
                inner = Breaker(self.propagator, self._group.stabiliser(variable), part)
                yield inner, not orbit & ~rivals & ~(1 << variable)

    def merged(self, pivot: Pivot) -> list[Case] | None:
        """The same solutions in two parts at most, if just one of the pivot's orbits is ever met.

        Nothing is then placed in advance, which lets a search with a cache share more.
        """
        orbits = {variable: self._orbit(variable) for variable in pivot}
        union = sum(orbits.values())
        if not any(row.high == 1 and not union & ~row.mask for row in self.propagator.rows):
            return None
        cases = []
        for full in (True, False):
            firsts = [v for v in pivot if (orbits[v].bit_count() == len(self._group)) == full]
            if firsts:
                banned = self.part.banned | union & ~mask_of(firsts)
                cases.append(Case(Part(self.part.true, banned), full))
        return cases

    def _orbit(self, variable: int) -> int:
        """The variable's images, as a mask."""
        return mask_of(image for (image,) in self._group.members((variable,)))


def leaders(group: Group, part: Part, shown: Sequence[int], *, whole: bool = False) -> list[Leader]:
    """Constraints that a solution is no greater than its images under what keeps the part.

    The census counts an orbit at its least member within the cases, and that one meets them. So
    they may be added to any case, or left out, without changing a count. If they are `whole`,
    no other member meets them.
    """
    true, banned = map(members, part)
    free = members(mask_of(shown) & ~(part.true | part.banned))
    longest, found = min(_LONGEST_COMPARISON, _MOST_COMPARED // len(group)), []
    for element in range(1, len(group)):
        if tuple(mask_of(group.image(element, own)) for own in (true, banned)) == part:
            image = dict(zip(free, group.image(element, free), strict=True))
            # Of two variables that are exchanged, the second comparison would say nothing new.
            pairs = [(a, b) for a, b in image.items() if a < b or image[b] != a]
            found.append(Leader(tuple(pairs if whole else pairs[:longest])))
    return [leader for leader in found if leader.pairs]
