"""Random models with a planted group of symmetries, or a near miss of one, and their orbits."""

import random
from collections import defaultdict
from itertools import product

from everyway import Model, Symmetry

from helpers.random_models import VERBS, RandomModel


def orbit(start, functions):
    found = {start}
    waiting = [start]
    for member in waiting:
        waiting += (new := {function(member) for function in functions} - found)
        found |= new
    return frozenset(found)


def classes_of(solutions, symmetries):
    """The sets of orbits: under nothing, under the rotations, and under all the symmetries."""
    steps = [
        lambda state, s=s: (frozenset(map(s.apply, state[0])), state[1] != s.mirror)
        for s in symmetries
    ]
    turned, full = {}, {}
    for solution in solutions:
        if solution not in turned:
            images = orbit((solution, False), steps)
            half = frozenset(image for image, is_mirrored in images if not is_mirrored)
            turned |= dict.fromkeys(half, half)
            full[solution] = frozenset(image for image, _ in images)
    return {frozenset([s]) for s in solutions}, set(turned.values()), set(full.values())


def rows_of(classes, value_of):
    """The three counts for each value, where an orbit counts for each value that it has."""
    rows = defaultdict(lambda: [0, 0, 0])
    for column, orbits in enumerate(classes):
        for members in orbits:
            for value in set(map(value_of, members)):
                rows[value][column] += 1
    return {value: tuple(row) for value, row in sorted(rows.items())}


class Planted(RandomModel):
    """Copies of a few variables. Each constraint is added for each element of a group of them.

    In a near miss, one of those constraints is left out.
    """

    def __init__(self, rng, *, is_near_miss=False, verbs=VERBS):
        self.model, self.largest_weight, self.objective, self.checks = Model(), 3, None, []
        copies = rng.randint(2, 4)
        low = rng.randint(-1, 1)
        kinds = {"b": (False, True), "i": range(low, low + rng.randint(2, 3))}
        kinds |= {"c": (False, True)} if copies < 4 and rng.random() < 0.6 else {}
        hidden = "c" if rng.random() < 0.4 else ""
        self.ranges = {f"{kind}{n}": kinds[kind] for kind in kinds for n in range(copies)}
        self.integers = [name for name in self.ranges if name[0] == "i"]
        self.booleans = [name for name in self.ranges if name[0] != "i"]
        names = rng.sample(list(self.ranges), len(self.ranges))
        self.shown = [name for name in names if name[0] != hidden]
        self.declared = {name: self.declare(name) for name in names}
        turn, flip = (*range(1, copies), 0), tuple(range(copies))[::-1]
        orders = rng.choice([[turn], [flip], [turn, flip], [turn, (1, 0, *range(2, copies))]])
        steps = [lambda p, order=order: tuple(order[n] for n in p) for order in orders]
        self.elements = sorted(orbit(tuple(range(copies)), steps))
        self.symmetries = [Symmetry(self._on_facts(order), rng.random() < 0.4) for order in orders]
        for number in range(rng.randint(1, 2)):
            seed, verb = rng.random(), rng.choice(verbs)
            for order in self.elements[is_near_miss and not number :]:
                self.rng, self.variables = random.Random(seed), self.moved(self.declared, order)
                check = self.verb(verb)
                self.checks.append(lambda x, c=check, order=order: c(self.moved(x, order)))
        self.rng = rng

    @staticmethod
    def moved(values, order):
        return {name: values[f"{name[0]}{order[int(name[1])]}"] for name in values}

    @staticmethod
    def _on_facts(order):
        def apply(fact):
            if isinstance(fact, tuple):
                return apply(fact[0]), fact[1]
            return f"{fact[0]}{order[int(fact[1])]}"

        return apply

    def add_statistic(self, *, is_symmetric=True):
        """Declares the statistic "s", and returns its set of values in each solution."""
        part = self.sum(2)
        orders = self.elements if is_symmetric else self.elements[:1]

        def total(x):
            return sum(part(self.moved(x, order)) for order in orders)

        self.model.statistic("s", total(self.declared) + 0 * self.declared["b0"])
        values = defaultdict(set)
        for chosen in product(*self.ranges.values()):
            x = dict(zip(self.ranges, chosen, strict=True))
            if all(check(x) for check in self.checks):
                values[frozenset(self.facts(x))].add(total(x))
        return values


def is_kept(solutions, symmetries):
    return all(frozenset(map(s.apply, x)) in solutions for s in symmetries for x in solutions)
