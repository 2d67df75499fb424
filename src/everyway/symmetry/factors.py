"""Finds symmetric groups within a group, whatever its generators are and whatever it acts on.

A *factor* is a subgroup that is isomorphic to all permutations of n things, for an n of 3 or more.
It is known by a *path* of n - 1 involutions, which stand for the swaps (0 1), (1 2) and so on. By
Coxeter's presentation, any involutions will do of which neighbours have a product of order 3, and
all others commute. The first is guessed, and the rest are sought among its conjugates.

A factor is of use only if its conjugates commute with each other. Their product is then a normal
subgroup, and the elements that map their paths onto each other are a *complement* of it: each
element of the group is in just one way a product of one from each. A wrong guess fails these tests.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice, pairwise, product
from math import factorial
from random import Random
from typing import NamedTuple

from everyway.support.cancelling import check_cancelled
from everyway.support.graphs import reachable
from everyway.symmetry.chain import Chain
from everyway.symmetry.group import Permutation, images, inverse

# No product of symmetric groups within the limit on a group's order has this many swaps.
_MOST_SWAPS = 200
# This many random elements are tried for each level of a stabiliser chain.
_GUESSES_PER_LEVEL = 30


class Factor:
    """A symmetric group, with its element for each swap of two things."""

    def __init__(self, path: Sequence[Permutation]) -> None:
        self.path = path
        self._swaps = {(n, n + 1): swap for n, swap in enumerate(path)}
        for a, b in combinations(range(len(path) + 1), 2):
            if b > a + 1:
                last = path[b - 1]
                self._swaps[a, b] = images(last, images(self._swaps[a, b - 1], last))
        self.things = {swap: set(pair) for pair, swap in self._swaps.items()}

    def with_cycles(self, lengths: Sequence[int]) -> Permutation:
        """Returns an element whose cycles on the things have these lengths."""
        element, start = tuple(range(len(self.path[0]))), 0
        for length in lengths:
            for swap in self.path[start : start + length - 1]:
                element = images(element, swap)
            start += length
        return element

    def straightened(self, element: Permutation, path: Sequence[Permutation]) -> Permutation | None:
        """Takes an element that conjugates some path to this one, and makes it lead to our own.

        It does so by following it with swaps. The result is None unless the path is of our swaps.
        """
        if not all(map(self.things.__contains__, path)):
            return None
        pairs = [self.things[swap] for swap in path]
        order = [min(pairs[0] - pairs[1])]  # the things along the path
        for pair in pairs:
            order.append(min(pair - {order[-1]}))
        for position in range(len(order)):
            if (thing := order[position]) != position:
                element = images(self._swaps[position, thing], element)
                order[order.index(position)], order[position] = thing, position
        return element


class Factors(NamedTuple):
    """A factor and its conjugates, with generators of their complement."""

    all: Sequence[Factor]
    complement: Sequence[Permutation]

    @property
    def degree(self) -> int:
        """The number of things that each factor permutes."""
        return len(self.all[0].path) + 1

    @property
    def order(self) -> int:
        order: int = factorial(self.degree) ** len(self.all)
        return order

    def moved_by(self, element: Permutation) -> Permutation:
        """Returns how an element of the complement permutes the factors."""
        firsts = [factor.path[0] for factor in self.all]
        return tuple(map(firsts.index, map(conjugator(element), firsts)))


def conjugator(by: Permutation) -> Callable[[Permutation], Permutation]:
    """Returns the function that conjugates a permutation by this one."""
    back = inverse(by)
    return lambda element: images(by, images(element, back))


def find_factors(generators: Sequence[Permutation], order: int) -> Factors | None:
    """Returns factors of the group that has these generators and this order, if it finds any."""
    conjugators = list(map(conjugator, generators))
    tried: set[Permutation] = set()
    for swap in filter(None, map(_involution_from, _guesses(generators, order))):
        if swap not in tried:
            conjugates = reachable(swap, lambda element: [by(element) for by in conjugators])
            tried.update(swaps := list(islice(conjugates, _MOST_SWAPS)))
            path = _longest_path(swaps) if len(swaps) < _MOST_SWAPS else ()
            if len(path) > 1 and (factors := _with_conjugates(Factor(path), generators)):
                return factors
    return None


def _guesses(generators: Sequence[Permutation], order: int) -> Iterator[Permutation]:
    """Yields the generators, and then random elements of ever larger stabilisers."""
    yield from generators
    stabilisers, rng = Chain(len(generators[0]), generators, order), Random(0)
    for depth in reversed(range(stabilisers.depth)):
        yield from (stabilisers.random_element(rng, depth) for _ in range(_GUESSES_PER_LEVEL))


def _involution_from(element: Permutation) -> Permutation | None:
    """Returns the power of the element that has order 2, if there is one."""
    cycles, seen = [], set()
    for start in element:
        if start not in seen:
            cycles.append(cycle := [*reachable(start, lambda point: [element[point]])])
            seen.update(cycle)
    # It turns just those cycles half way round whose lengths have the most factors of 2.
    most = max(len(cycle) & -len(cycle) for cycle in cycles)
    power = list(range(len(element)))
    for cycle in (cycle for cycle in cycles if not len(cycle) % most):
        for position, point in enumerate(cycle):
            power[point] = cycle[position - len(cycle) // 2]
    return tuple(power) if most > 1 else None


def _commute(a: Permutation, b: Permutation) -> bool:
    return images(a, b) == images(b, a)


def _longest_path(swaps: Sequence[Permutation]) -> Sequence[Permutation]:
    """Returns a path of these involutions that starts with the first, or () if it goes wrong."""
    path, candidates = [swaps[0]], swaps[1:]  # These commute with all of the path but its last.
    while neighbours := [swap for swap in candidates if not _commute(swap, path[-1])]:
        check_cancelled()
        candidates = sorted(set(candidates).difference(neighbours))
        path.append(neighbours[0])
    is_braided = all(images(a, images(b, a)) == images(b, images(a, b)) for a, b in pairwise(path))
    return path if is_braided else ()


def _with_conjugates(first: Factor, generators: Sequence[Permutation]) -> Factors | None:
    """Returns the factor with its conjugates and their complement, or None if it has none."""
    factors, complement = [first], list(generators)
    for factor in factors:
        for number, element in enumerate(complement):
            path = list(map(conjugator(element), factor.path))
            if known := [other for other in factors if path[0] in other.things]:
                if (straight := known[0].straightened(element, path)) is None:
                    return None
                complement[number] = straight
            elif all(_commute(*pair) for pair in product(path, chain(*(f.path for f in factors)))):
                factors.append(Factor(path))
            else:
                return None
    return Factors(factors, complement)
