"""The stabiliser chain of Schreier and Sims, which holds a group without listing its elements.

Each level has a point, and for each possible image of the point an element that takes it there. The
levels below it hold the elements that fix the point. Every element of the group is a unique product
of one element from each level. This is Knuth's deterministic form of the algorithm.
"""

from collections.abc import Iterable
from math import prod
from random import Random
from typing import NamedTuple

from everyway.support import limits
from everyway.support.cancelling import check_cancelled
from everyway.symmetry.group import Permutation, Signed, images, inverse

#: The stored permutations may have this many entries in all. At eight bytes each, that is 400 MB.
MOST_IMAGES = 5 * limits.LITERALS


class TooLarge(Exception):
    """The group is past the limit on its order, or on the memory that it takes."""

    def __str__(self) -> str:
        return f"its symmetries are past the limit of {limits.SYMMETRIES:,}, or too large to hold"


def with_mirror_points(signed: Signed) -> Permutation:
    """Returns the permutation with two more points, which it exchanges if it is a mirror."""
    permutation, mirror = signed
    return (*permutation, len(permutation) + mirror, len(permutation) + 1 - mirror)


class _Level(NamedTuple):
    """One level of a stabiliser chain: a point, its orbit, and the level's generators."""

    point: int
    generators: list[Permutation]
    forth: dict[int, Permutation]  # for each image of the point, an element that maps it there
    back: dict[int, Permutation]  # the inverses of those


class Chain:
    """The stabiliser chain of the group that the given permutations generate.

    `size` is their length. If the group's `order` is known, no more permutations are read once it
    is reached. The default of 0 means that it is unknown, and then TooLarge may be raised.
    """

    def __init__(self, size: int, elements: Iterable[Permutation], order: int = 0) -> None:
        self.identity = tuple(range(size))
        self.order = 1
        self._final_order = order
        self._levels: list[_Level] = []
        for element in elements:
            if self.order == order:
                break
            self._add(element, 0)

    @property
    def generators(self) -> list[Permutation]:
        return self._levels[0].generators if self._levels else []

    @property
    def depth(self) -> int:
        return len(self._levels)

    @property
    def held(self) -> int:
        """The number of entries in its stored permutations, which measures its memory."""
        return 2 * len(self.identity) * sum(len(level.back) for level in self._levels)

    def has(self, element: Permutation, depth: int = 0) -> bool:
        """Whether the element is in the group of the levels from this depth on."""
        for point, _, _, back in self._levels[depth:]:
            if element[point] not in back:
                return False
            if element[point] != point:
                element = images(back[element[point]], element)
        return element == self.identity

    def random_element(self, rng: Random, depth: int = 0) -> Permutation:
        """Returns an element chosen uniformly at random, from the levels from this depth on."""
        element = self.identity
        for level in self._levels[depth:]:
            element = images(element, rng.choice(list(level.forth.values())))
        return element

    def _add(self, generator: Permutation, depth: int) -> None:
        """Extends the levels from this depth on by an element that fixes the points above."""
        if self.has(generator, depth):
            return
        if depth == len(self._levels):
            moved = next(point for point, image in enumerate(generator) if image != point)
            self._levels.append(_Level(moved, [], {moved: self.identity}, {moved: self.identity}))
        point, generators, forth, back = self._levels[depth]
        generators.append(generator)
        waiting = [(reached, generator) for reached in forth.values()]
        for reached, step in waiting:
            if self.order == self._final_order:
                return
            check_cancelled()
            element = images(step, reached)
            if (image := element[point]) in back:
                # The image is known, so this gives a Schreier generator, which fixes the point.
                self._add(images(back[image], element), depth + 1)
                continue
            forth[image] = element
            back[image] = inverse(element)
            waiting += [(element, each) for each in generators]
            self.order = prod(len(level.back) for level in self._levels)
            if not self._final_order and (
                self.order > limits.SYMMETRIES or self.held > MOST_IMAGES
            ):
                raise TooLarge
