"""The benchmark's counts up to isomorphism and by a statistic, each with a plain Python rival.

A function `plain_NAME` answers just the one question, and returns the figures that are compared.
"""

from collections import Counter
from itertools import combinations, permutations, product
from math import factorial, prod
from time import perf_counter

from _integers import by_everyway as _by_everyway
from _measure import warm_up

import everyway
from everyway import Custom, Model, relabellings
from everyway.backends import auto


def tournaments(n=10):
    model = Model()
    beats = {pair: model.variable(pair) for pair in permutations(range(n), 2)}
    for a, b in combinations(range(n), 2):
        model.exactly(1, [beats[a, b], beats[b, a]])
    return Custom(model, symmetries=relabellings(range(n)))


def knights(n=8):
    model = Model()
    x = {cell: model.variable(cell) for cell in product(range(n), repeat=2)}
    for p, q in combinations(x, 2):
        if abs((p[0] - q[0]) * (p[1] - q[1])) == 2:
            model.at_most(1, [x[p], x[q]])
    model.statistic("knights", sum(x.values()))
    return Custom(model)


def _cycle_types(n, largest):
    if not n:
        yield ()
    for first in range(1, min(n, largest) + 1):
        yield from ((first, *rest) for rest in _cycle_types(n - first, first))


def _classes(n):
    """Yields a permutation of each cycle type, with the number of such permutations."""
    for lengths in _cycle_types(n, n):
        images = []
        for length in lengths:
            images += [len(images) + (step + 1) % length for step in range(length)]
        repeats = Counter(lengths).values()
        yield images, factorial(n) // (prod(lengths) * prod(map(factorial, repeats)))


def _cycles_of_pairs(images):
    """Yields the length of each cycle on the pairs, and whether it ends with the pair reversed."""
    seen = set()
    for a, b in combinations(range(len(images)), 2):
        x, y, length = a, b, 0
        while (min(x, y), max(x, y)) not in seen:
            seen.add((min(x, y), max(x, y)))
            x, y, length = images[x], images[y], length + 1
        if length:
            yield length, x != a


def plain_tournaments(n=10):
    total = 0
    for images, size in _classes(n):
        total += size * prod(0 if is_reversed else 2 for _, is_reversed in _cycles_of_pairs(images))
    return [total // factorial(n)]


def plain_graphs(n=9):
    totals = [0] * (n * (n - 1) // 2 + 1)
    for images, size in _classes(n):
        fixed = [1] + [0] * (len(totals) - 1)
        for length, _ in _cycles_of_pairs(images):
            for edges in reversed(range(length, len(fixed))):
                fixed[edges] += fixed[edges - length]
        totals = [total + size * ways for total, ways in zip(totals, fixed, strict=True)]
    return [total // factorial(n) for total in totals]


def plain_knights(n=8):
    """Goes cell by cell, with the attacked cells ahead as the state. A long number has all rows."""
    width, states = n * n, {0: 1}
    for cell in range(n * n):
        steps = [(1, -2), (1, 2), (2, -1), (2, 1)]
        row, column = divmod(cell, n)
        attacks = sum(1 << n * r + c for r, c in steps if row + r < n and 0 <= column + c < n)
        following = Counter()
        for attacked, ways in states.items():
            following[attacked >> 1] += ways
            if not attacked & 1:
                following[(attacked | attacks) >> 1] += ways << width
        states = following
    total = sum(states.values())
    return [total >> shift & (1 << width) - 1 for shift in range(0, total.bit_length(), width)]


def semigroups_in_asp(asp, n=5):
    return f"""name(1..{n}). 1 {{ gives(A, B, C) : name(C) }} 1 :- name(A), name(B).
    :- gives(A, B, AB), gives(B, C, BC), gives(AB, C, ABC), not gives(A, BC, ABC)."""


def by_plain_python(function):
    started = perf_counter()
    figures = function()
    return perf_counter() - started, figures


def by_everyway(make, size, statistic=None, count="distinct"):
    """Times building and counting. `make` is a function here, or the name of a built-in model."""
    warm_up()
    started = perf_counter()
    puzzle = everyway.load(make, {"n": size}) if isinstance(make, str) else make(size)
    if statistic:
        rows = everyway.count_by(puzzle, statistic, jobs=1).by.values()
    else:
        rows = [everyway.count(puzzle, jobs=1)]
    return perf_counter() - started, [getattr(row, count) for row in rows]


def without_looking(fill):
    """Times an integer model, with no look for symmetries that it does not declare."""
    auto.SHARE_FOR_LOOKING = 0
    return _by_everyway(fill)
