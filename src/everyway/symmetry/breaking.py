"""Symmetry breaking: splits a search into cases that keep at least one solution of each orbit.

Take a constraint that needs a true variable, such as "the X pentomino lies somewhere", and sort its
variables into orbits under the group. The list of the least variable of each orbit is a *pivot*.
*Case* i says that no variable of an earlier orbit is true, and that the least variable of orbit i
is. With the orbits {1, 4} and {2, 3}, the pivot is [1, 2], and the cases are "1 is true" and "2 is
true, and 1 and 4 are false". Every solution has an image in exactly one case. The symmetries that
fix the case's variable still act within it, so it can be broken again with those.

Where no constraint makes a good pivot, a solver is instead told to find only solutions whose keys
are no greater than those of their images. These are the *leaders* of their orbits.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from everyway.modelling.parts import Part, Propagator
from everyway.modelling.search_constraints import Leader
from everyway.support.bits import mask_of, members
from everyway.symmetry.group import Group, SymmetryGroup, images

Pivot = list[int]  # the least variable of each orbit that one constraint meets

#: The usual `depth` for `Breaker.cases`. After two variables are fixed, little symmetry is left.
TWICE = 2
# A pivot may have this many cases at most, because each case costs a start of the solver.
_MAX_CASES = 100
# If more variables of an orbit are expected to be true, its case keeps too many images to help.
_MAX_TRUE_PER_ORBIT = 2
# A leader constraint compares this many pairs of variables at most. Later pairs seldom decide.
_MAX_PAIRS_PER_LEADER = 32
# All leader constraints together compare this many pairs at most, to keep the model small.
_MAX_PAIRS_IN_ALL = 3000


class Case(NamedTuple):
    """One of the disjoint parts that are searched in place of the whole."""

    part: Part
    #: True if each solution here has an orbit as large as the group, and no other member of that
    #: orbit is in any case. Such solutions can be counted without looking at their images.
    representative: bool = False


class Breaker:
    """The symmetry breaker for one part of a search, whose solutions the group permutes."""

    def __init__(self, propagator: Propagator, group: SymmetryGroup, part: Part) -> None:
        self.propagator = propagator
        self.group = group
        self.part = part

    def whole(self) -> list[Case]:
        """Returns the whole part as a single case, with no symmetry broken."""
        return [Case(self.part, representative=len(self.group) == 1)]

    def pivots(self) -> list[Pivot]:
        """Returns the possible pivots, ordered by an estimate of the search that each leaves."""
        rows = list(self.propagator.open_rows(self.part))
        if len(self.group) == 1 or not rows:
            return []
        least_of = list(self.group.representatives())
        live = self.propagator.live(self.part)
        # If one variable of an orbit is impossible then all are, so such orbits need no case.
        possible = members(live | self.part.true)
        orbit_size = Counter(map(least_of.__getitem__, possible))
        wanted = orbit_size.keys() & possible
        scores = {}
        for variable in members(self.part.true):
            least_of[variable] = 0  # A true variable needs no case, and 0 is never in `wanted`.
        for row in rows:
            pivot = frozenset(wanted.intersection(images(least_of, row.variables)))
            covered = sum(map(orbit_size.__getitem__, pivot))
            if len(pivot) <= _MAX_CASES and covered > len(pivot):
                # The cases keep about one image of a solution for each true variable in the orbits.
                expected_true = row.high * covered / max((live & row.mask).bit_count(), 1)
                scores[pivot] = len(pivot) * expected_true
        return [sorted(pivot) for pivot in sorted(scores, key=scores.__getitem__)]

    def cases(self, pivot: Pivot, depth: int = 1) -> Iterator[Case]:
        """Yields the pivot's cases. Each is broken again, up to `depth` times in all."""
        for inner, only_one in self.branches(pivot):
            pivots = inner.pivots() if depth > 1 else []
            if pivots and len(pivots[0]) * len(pivot) <= 2 * _MAX_CASES:
                inner_cases: Iterable[Case] = inner.cases(pivots[0], depth - 1)
            else:
                inner_cases = inner.whole()
            for case in inner_cases:
                yield Case(case.part, case.representative and only_one)

    def is_dense(self, pivot: Pivot) -> bool:
        """Whether so many variables of the first orbit may be true that breaking gains little."""
        live = self.propagator.live(self.part)
        chance = 0.5  # that a variable is true, unless a constraint makes it less likely
        for row in (row for row in self.propagator.rows if row.mask >> pivot[0] & 1):
            room = row.high - (self.part.true & row.mask).bit_count()
            chance = min(chance, room / max((live & row.mask).bit_count(), 1))
        return chance * self.orbit_mask(pivot[0]).bit_count() > _MAX_TRUE_PER_ORBIT

    def branches(self, pivot: Pivot) -> Iterator[tuple["Breaker", bool]]:
        """Yields a breaker for each case of the pivot, with the symmetries that are left in it.

        Each comes with a flag that says that the case's variable excludes the rest of its orbit.
        """
        earlier = 0  # the mask of the earlier cases' orbits
        for variable in pivot:
            rivals = self.propagator.rivals(variable)
            orbit = self.orbit_mask(variable)
            part = Part(self.part.true | 1 << variable, self.part.banned | earlier | rivals)
            earlier |= orbit
            if not part.true & part.banned:
                inner = Breaker(self.propagator, self.group.stabiliser(variable), part)
                yield inner, not orbit & ~rivals & ~(1 << variable)

    def merged(self, pivot: Pivot) -> list[Case] | None:
        """Returns the pivot's cases merged into two at most, or None if that is not possible.

        It is possible if only one variable in the pivot's orbits can be true. No variable is then
        fixed as true, which lets a search with a cache share more work.
        """
        orbits = {variable: self.orbit_mask(variable) for variable in pivot}
        union = sum(orbits.values())
        if not any(row.high == 1 and not union & ~row.mask for row in self.propagator.rows):
            return None
        cases = []
        for full in (True, False):  # first the orbits that are as large as the group, then the rest
            firsts = [v for v in pivot if (orbits[v].bit_count() == len(self.group)) == full]
            if firsts:
                banned = self.part.banned | union & ~mask_of(firsts)
                cases.append(Case(Part(self.part.true, banned), full))
        return cases

    def orbit_mask(self, variable: int) -> int:
        return mask_of(image for (image,) in self.group.members((variable,)))


def leaders(group: Group, part: Part, shown: Sequence[int], *, whole: bool = False) -> list[Leader]:
    """Returns constraints that a solution is no greater than its images within the part.

    They come from the elements that map the part onto itself. The least member of an orbit within
    the cases satisfies them, and `census.py` needs only that member. So they may be added to any
    case, or left out, without changing a count. With `whole` they compare all variables and not
    just the first few, and then they exclude every greater image under those elements.
    """
    true, banned = map(members, part)
    free = members(mask_of(shown) & ~(part.true | part.banned))
    longest = min(_MAX_PAIRS_PER_LEADER, _MAX_PAIRS_IN_ALL // len(group))
    found = []
    for element in range(1, len(group)):
        if tuple(mask_of(group.image(element, fixed)) for fixed in (true, banned)) == part:
            image = dict(zip(free, group.image(element, free), strict=True))
            # Of two variables that are exchanged, the second comparison would say nothing new.
            pairs = [(a, b) for a, b in image.items() if a < b or image[b] != a]
            found.append(Leader(tuple(pairs if whole else pairs[:longest])))
    return [leader for leader in found if leader.pairs]
