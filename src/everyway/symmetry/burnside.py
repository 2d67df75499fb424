"""Burnside's lemma: the number of orbits is the mean number of solutions that an element fixes.

Conjugate elements fix equally many, so one count for each *conjugacy class* is enough. The classes
of a small group are found by listing it. Those of a symmetric group are its cycle types, so a large
group is first taken apart into symmetric groups and a small remainder; see factors.py.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import factorial, prod
from typing import NamedTuple

from everyway.support.cancelling import check_cancelled
from everyway.support.errors import CheckFailed
from everyway.support.graphs import reachable
from everyway.symmetry.census import Counts
from everyway.symmetry.chain import MOST_IMAGES, with_mirror_points
from everyway.symmetry.factors import Factors, conjugator, find_factors
from everyway.symmetry.group import Permutation, SymmetryGroup, images, products
from everyway.symmetry.large import MOST_LISTED

# A group of up to this many elements is listed at once, since taking it apart would be no quicker.
_SMALL = 200
# A count is made for each class, so with more classes than this a search is the better way.
_MOST_CLASSES = 50_000


class ConjugacyClass(NamedTuple):
    """A set of elements that are all conjugate."""

    element: Permutation  # any one of them
    size: int
    mirror: bool


class _TooMany(Exception):
    """The classes cannot be found, or are too many."""


def conjugacy_classes(group: SymmetryGroup) -> list[ConjugacyClass] | None:
    """Returns the classes with the identity's first, or None if they cannot be had."""
    if len(group) == 1:
        return [ConjugacyClass((), 1, False)]
    try:
        classes = _classes(list(map(with_mirror_points, group.signed_generators())), len(group))
    except _TooMany:
        return None
    if sum(size for _, size in classes) != len(group):
        raise CheckFailed("the conjugacy classes of the symmetries do not add up to their number")
    return [ConjugacyClass(g[:-2], size, g[-1] < g[-2]) for g, size in classes]


def by_burnside(classes: Sequence[ConjugacyClass], fixed: Sequence[int]) -> Counts:
    """Returns the counts, given how many solutions an element of each class fixes.

    Any classes beyond the end of `fixed` fix no solution.
    """
    means = []
    for with_mirrors in (False, True):
        sizes = [size * (with_mirrors or not mirror) for _, size, mirror in classes]
        total = sum(size * n for size, n in zip(sizes, fixed, strict=False))
        if total % sum(sizes):
            raise CheckFailed("the counts of symmetric solutions do not add up to whole orbits")
        means.append(total // sum(sizes))
    return Counts(fixed[0], *means)


def cycle_starts(permutation: Permutation, size: int) -> list[int]:
    """Returns for each number below `size` the least number in its cycle of the permutation."""
    first = list(range(size))
    for start, member in enumerate(permutation[:size]):
        while first[member] > start and first[start] == start:
            first[member], member = start, permutation[member]
    return first


def _classes(generators: Sequence[Permutation], order: int) -> list[tuple[Permutation, int]]:
    """Returns an element and the size of each class of the group, which has this order."""
    most_elements = MOST_IMAGES // len(generators[0])
    if order > _SMALL and (factors := find_factors(generators, order)):
        remainder = _classes(factors.complement, order // factors.order)
        classes = []
        for element, size in remainder:
            for found, share in _in_coset(factors, element):
                check_cancelled()
                classes.append((found, share * size))
                if len(classes) > min(_MOST_CLASSES, most_elements):
                    raise _TooMany
        return classes
    if order > min(MOST_LISTED, most_elements):
        raise _TooMany
    conjugators = list(map(conjugator, generators))
    classes, seen = [], set()
    for element, _ in products(
        [(generator, False) for generator in generators], len(generators[0])
    ):
        if element not in seen:
            conjugates = [*reachable(element, lambda g: [by(g) for by in conjugators])]
            seen.update(conjugates)
            classes.append((element, len(conjugates)))
    return classes


def _in_coset(factors: Factors, element: Permutation) -> Iterator[tuple[Permutation, int]]:
    """Sorts the products of this element of the complement with those of the factors into classes.

    The element permutes the factors. Going once round one of its cycles, such a product permutes
    the things of the first factor, and its class depends only on the cycle type of that.
    """
    choices = []
    for first, length in Counter(cycle_starts(factors.moved_by(element), len(factors.all))).items():
        factor, others = factors.all[first], factorial(factors.degree) ** (length - 1)
        types = _partitions(factors.degree, factors.degree)
        choices.append([(factor.with_cycles(t), others * _with_cycle_type(t)) for t in types])
    for chosen in product(*choices):
        found = element
        for permutation, _ in chosen:
            found = images(found, permutation)
        yield found, prod(size for _, size in chosen)


def _partitions(total: int, largest: int) -> Iterator[tuple[int, ...]]:
    """Yields the ways to write the total as a sum of parts up to this size, all ones first."""
    if not total:
        yield ()
    for first in range(1, min(total, largest) + 1):
        yield from ((first, *rest) for rest in _partitions(total - first, first))


def _with_cycle_type(lengths: Sequence[int]) -> int:
    """Returns the number of permutations whose cycles have these lengths."""
    repeats = Counter(lengths).values()
    return factorial(sum(lengths)) // (prod(lengths) * prod(map(factorial, repeats)))
