"""Groups that are too large to list, and `group_of`, which chooses how to store a group.

A solution's least image is found by Linton's method: take the least variable that some element can
make true, keep all images that have it, and go on with the elements that fix it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from random import Random

from everyway.modelling.numbering import Key
from everyway.support.cancelling import Cancelled, cancellable
from everyway.support.graphs import reachable
from everyway.symmetry.breaking import Case
from everyway.symmetry.census import Census, ListedCensus
from everyway.symmetry.chain import MOST_IMAGES, Chain, with_mirror_points
from everyway.symmetry.declared import permutation_of
from everyway.symmetry.group import (
    SOME_ELEMENT,
    Group,
    Member,
    Permutation,
    Signed,
    Symmetry,
    SymmetryGroup,
    image_of,
    images,
    inverse,
    products,
)

# Listing this many elements is quicker than building a chain to find out how many there are.
_LISTED_WITHOUT_CHAIN = 200
# A group of up to this many elements is listed, such as all permutations of 7 things with a mirror.
# Checkpoints hold a digest of that list, so another value would invalidate some of them.
MOST_LISTED = 2 * 5040 + 1
# Stabilisers are cached for the next solution, until they take this share of the allowed memory.
_MAX_CACHED_IMAGES = MOST_IMAGES // 4
# A key in a set takes about this much memory, apart from its variables.
_BYTES_PER_KEY = 120
# Each variable of a key adds one pointer.
_BYTES_PER_VARIABLE = 8


class LargeGroup(SymmetryGroup):
    """A group that is stored as a stabiliser chain, because it is too large to list.

    The chain's permutations have two extra points after the variables, which just the mirrors
    exchange. The rotations are then the stabiliser of the first of those, the *mirror point*.
    """

    def __init__(self, chain: Chain, held: list[int] | None = None) -> None:
        self._chain = chain
        self._mirror_point = len(chain.identity) - 2
        self.generators = [generator[: self._mirror_point] for generator in chain.generators]
        # The number of permutation entries in the caches. It is the only item of a list, so that a
        # group and its stabilisers can share it.
        self._held = held or [0]
        self._last_orbit: tuple[Key, list[Key]] | None = None
        self._stabilisers: dict[int, LargeGroup] = {}
        self._transversals: dict[int, dict[int, Permutation]] = {}
        has_mirrors = any(g[self._mirror_point] != self._mirror_point for g in chain.generators)
        self.rotations = chain.order // 2 if has_mirrors else chain.order

    def __len__(self) -> int:
        return self._chain.order

    def representatives(self) -> list[int]:
        return self._representatives

    @cached_property
    def _representatives(self) -> list[int]:
        generators = self._chain.generators
        first: dict[int, int] = {}
        for point in self._chain.identity:
            if point not in first:
                orbit = reachable(point, lambda p: [g[p] for g in generators])
                first |= dict.fromkeys(orbit, point)
        return [first[point] for point in self._chain.identity]

    def stabiliser(self, variable: int) -> "LargeGroup":
        back = self._transversal(variable)
        if len(back) == 1:
            return self
        if variable not in self._stabilisers:
            # By Schreier's lemma, these products generate the stabiliser.
            steps = (
                images(g, u) for u in map(inverse, back.values()) for g in self._chain.generators
            )
            fixing = (images(back[step[variable]], step) for step in steps)
            chain = Chain(self._mirror_point + 2, fixing, len(self) // len(back))
            self._held[0] += chain.held
            self._stabilisers[variable] = LargeGroup(chain, self._held)
        return self._stabilisers[variable]

    def _transversal(self, point: int) -> dict[int, Permutation]:
        """For each point in the orbit of this one, an element that takes it to this one."""
        if point not in self._transversals:
            back = {point: self._chain.identity}
            found = [point]
            for member in found:
                for generator in self._chain.generators:
                    if (source := generator.index(member)) not in back:
                        back[source] = images(back[member], generator)
                        found.append(source)
                if len(back) * self._mirror_point > MOST_IMAGES:
                    raise Cancelled("memory")
            self._transversals[point] = back
            self._held[0] += len(back) * self._mirror_point if len(back) > 1 else 0
        return self._transversals[point]

    def halves(self, key: Key) -> list[tuple[Key, int]]:
        if self._held[0] > _MAX_CACHED_IMAGES:
            self._stabilisers = {}
            self._transversals = {}
            self._held[0] = 0
        rotations = self.stabiliser(self._mirror_point)
        sides = self._transversal(self._mirror_point).values()  # the identity, and any one mirror
        return sorted({rotations._least(image_of(side, key)) for side in sides})

    def _least(self, key: Key, *, greedy: bool = False) -> tuple[Key, int]:
        """Returns the solution's least image and the size of its orbit, by Linton's method.

        With `greedy` it follows one choice at each step. It then returns just some image, and the
        size means nothing.
        """
        group = self
        fixed: list[int] = []  # the start of the least image, which `group` leaves in place
        ways = {key: 1}  # the rest of each candidate image, with the number of choices that give it
        while len(fixed) < len(key) and len(group) > 1:
            point = min(map(group._representatives.__getitem__, set().union(*ways)))
            back = group._transversal(point)
            onward = defaultdict[Key, int](int)
            for rest, count in cancellable(ways.items()):
                for variable in islice(filter(back.__contains__, rest), 1 if greedy else None):
                    onward[image_of(back[variable], rest)[1:]] += count
                if len(onward) * len(key) > MOST_IMAGES:
                    raise Cancelled("memory")
            group = group.stabiliser(point)
            ways = onward
            fixed.append(point)
        rest = min(ways)
        # The divisor is the number of elements that map the solution to its least image.
        return (*fixed, *rest), len(self) // (ways[rest] * len(group))

    def reduced(self, key: Key) -> Key:
        """Returns an image that is quick to find and that many members of the orbit also give."""
        return self._least(key, greedy=True)[0]

    def members(self, key: Key) -> list[Key]:
        return sorted(_orbit_under(self.generators, key))

    def pick_member(self, key: Key, index: int, rng: Random | None) -> Member:
        if rng:
            return Member(image_of(self._chain.random_element(rng), key), SOME_ELEMENT)
        # Listing an orbit is slow, and a caller usually asks for its members one after another.
        if not self._last_orbit or self._last_orbit[0] != key:
            self._last_orbit = key, self.members(key)
        return Member(self._last_orbit[1][index], SOME_ELEMENT)

    def numbered_images(self, key: Key) -> Iterator[tuple[int, Key]]:
        halves = self.halves(key)
        yield 0, key
        for first in (key, *(least for least, _ in halves)):
            for image in self.turned(first):
                yield SOME_ELEMENT, image

    def turned(self, key: Key) -> Iterator[Key]:
        """Yields the solution's distinct images under rotations, in no particular order."""
        return _orbit_under(self.stabiliser(self._mirror_point).generators, key)

    def signed_generators(self) -> list[Signed]:
        return [(g[:-2], g[-2] != self._mirror_point) for g in self._chain.generators]

    def canonical_form(self) -> list[Permutation]:
        return sorted(self._chain.generators)


def census_for(
    group: SymmetryGroup, cases: Sequence[Case], symmetry: str, limited: bool, memory_mb: int
) -> Census:
    """Returns a new census of the kind that suits the group. `ListedCensus` explains `limited`."""
    if isinstance(group, LargeGroup):
        return LargeCensus(group, cases, symmetry, memory_mb)
    assert group.listed
    return ListedCensus(group.listed, cases, symmetry, limited)


class LargeCensus(Census):
    """The census for a group that is too large to list.

    It cannot go through all images of a solution, so it remembers the least member of each orbit.
    """

    def __init__(
        self, group: LargeGroup, cases: Sequence[Case], symmetry: str, memory_mb: int
    ) -> None:
        super().__init__(group, cases, symmetry)
        self._group = group
        self._room = memory_mb * 10**6  # the bytes that are left for `_counted`
        # The least member of each counted orbit, and `reduced` members that make repeats quick.
        self._counted: set[Key] = set()

    def add(self, key: Key, case: int) -> Iterator[Member]:
        if (reduced := self._group.reduced(key)) in self._counted:
            return
        halves = self._group.halves(key)
        least = halves[0][0]
        size = sum(size for _, size in halves)
        is_new = least not in self._counted
        if not self._cases[case].representative:
            new = {least, reduced} - self._counted
            self._room -= len(new) * (_BYTES_PER_KEY + _BYTES_PER_VARIABLE * len(key))
            self._counted |= new
            if self._room < 0:
                raise Cancelled("memory")
        if not is_new:
            return
        self.distinct += 1
        if self._symmetry == "full":
            self.all += size
            self.rotations += len(halves)
            yield Member(least, SOME_ELEMENT, size, size < self._order)
            return
        for first, half in halves:
            self.rotations += 1
            stands_for = 1 if self._symmetry == "none" else half
            for member in self._group.turned(first) if self._symmetry == "none" else [first]:
                self.all += stands_for
                yield Member(member, SOME_ELEMENT, stands_for, size < self._order)


def group_of(symmetries: Iterable[Symmetry], shown: Mapping[Hashable, int]) -> SymmetryGroup:
    """Returns the group that the symmetries generate, or raises TooLarge if it is past a limit."""
    size = max(shown.values(), default=0) + 1
    return generated([(permutation_of(s, shown, size), s.mirror) for s in symmetries], size)


def generated(generators: Sequence[Signed], size: int) -> SymmetryGroup:
    """Does the same for permutations of this length."""
    remaining = products(generators, size)
    few = min(_LISTED_WITHOUT_CHAIN, MOST_IMAGES // size)
    elements = list(islice(remaining, few))
    if len(elements) == few:
        chain = _chain(generators, size)
        if chain.order > min(MOST_LISTED, MOST_IMAGES // size):
            # If some mirror moves no variable, then all elements are rotations as well.
            if chain.has((*range(size), size + 1, size)):
                chain = _chain([(generator, False) for generator, _ in generators], size)
            return LargeGroup(chain)
    return Group(generators, [*elements, *remaining])


def _chain(generators: Sequence[Signed], size: int) -> Chain:
    return Chain(size + 2, map(with_mirror_points, generators))


def _orbit_under(generators: Sequence[Permutation], key: Key) -> Iterator[Key]:
    return reachable(key, lambda member: [image_of(g, member) for g in generators])
