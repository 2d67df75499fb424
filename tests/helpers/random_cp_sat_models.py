"""Random OR-Tools models in every kind of constraint that `from_cp_sat` takes.

Each constraint comes with its meaning in plain Python, on a list of the variables' values.
"""

import math
from itertools import combinations, product

from ortools.sat.python import cp_model

from helpers.random_models import best_of, is_connected


class RandomCpModel:
    """`model`, its `shown` variables, and `solutions()` by trying every assignment."""

    def __init__(self, rng, kinds=None):
        self.rng, self.model = rng, cp_model.CpModel()
        self.domains = [[0, 1]] * rng.randint(2, 4)
        self.booleans = range(len(self.domains))
        self.domains += [sorted(rng.sample(range(-3, 5), rng.randint(1, 4))) for _ in range(3)]
        self.variables = [
            self.model.new_int_var_from_domain(cp_model.Domain.from_values(values), f"v{n}")
            for n, values in enumerate(self.domains)
        ]
        self.shown = [v for v in self.variables if rng.random() < 0.85]
        self.always = []  # the checks that need no enforcement literal of their constraint
        self.checks = [self.enforced(rng.choice(kinds or KINDS)) for _ in range(rng.randint(1, 2))]
        self.checks += self.always
        self.sign, total = rng.choice([1, -1, 0, 0, 0]), self.sum()
        self.objective = total if self.sign else None
        if self.sign:
            verb = self.model.minimize if self.sign == 1 else self.model.maximize
            verb(self.objective(self.variables))

    def solutions(self):
        """The set of solutions, each a set of facts, and the optimum."""
        return best_of(self, product(*self.domains))

    def facts(self, values):
        for variable in self.shown:
            if self.domains[variable.index] != [0, 1]:
                yield variable.name, values[variable.index]
            elif values[variable.index]:
                yield variable.name

    def enforced(self, kind):
        constraint, check = getattr(self, kind)()
        guards = self.literals(self.rng.choice([0, 0, 1, 2]))
        constraint.only_enforce_if(self.made(guards))
        return lambda x: not all(guard(x) for guard in guards) or check(x)

    def made(self, formulas):
        return [formula(self.variables) for formula in formulas]

    def literals(self, count):
        def literal(index, negated):
            if not negated:
                return lambda x: x[index]
            return lambda x: 1 - x[index] if isinstance(x[index], int) else ~x[index]

        return [
            literal(self.rng.choice(self.booleans), self.rng.random() < 0.4) for _ in range(count)
        ]

    def affine(self):
        index = self.rng.randrange(len(self.domains))
        weight, offset = self.rng.choice([1, 1, 1, -1, 2, 0]), self.rng.choice([0, 0, 1, -1])
        return lambda x: weight * x[index] + offset

    def affines(self, low, high):
        return [self.affine() for _ in range(self.rng.randint(low, high))]

    def sum(self):
        terms = self.affines(1, 3)
        return lambda x: sum(term(x) for term in terms)

    def counting(self, name, holds):
        own = self.literals(self.rng.randint(1, 4))
        constraint = getattr(self.model, name)(self.made(own))
        return constraint, lambda x: holds(sum(literal(x) for literal in own), len(own))

    # Each kind gives its constraint and its check.

    def bool_or(self):
        return self.counting("add_bool_or", lambda true, size: true > 0)

    def bool_and(self):
        return self.counting("add_bool_and", lambda true, size: true == size)

    def bool_xor(self):
        return self.counting("add_bool_xor", lambda true, size: true % 2 == 1)

    def at_most_one(self):
        return self.counting("add_at_most_one", lambda true, size: true <= 1)

    def exactly_one(self):
        return self.counting("add_exactly_one", lambda true, size: true == 1)

    def linear(self):
        total, values = self.sum(), self.rng.sample(range(-4, 6), self.rng.randint(1, 7))
        domain = cp_model.Domain.from_values(values)
        made = total(self.variables) + 0 * self.variables[0]
        return self.model.add_linear_expression_in_domain(
            made, domain
        ), lambda x: total(x) in values

    def all_different(self):
        own = [self.sum() if self.rng.random() < 0.3 else self.affine() for _ in range(3)]
        constraint = self.model.add_all_different(self.made(own))
        return constraint, lambda x: all(a(x) != b(x) for a, b in combinations(own, 2))

    def element(self):
        (index, target), items = self.affines(2, 2), self.affines(1, 4)
        if self.rng.random() < 0.4:
            items = [lambda x, n=self.rng.randint(-1, 2): n for _ in items]  # noqa: B008
        if isinstance(made := index(self.variables), int):
            return self.linear()
        constraint = self.model.add_element(made, self.made(items), target(self.variables))
        return constraint, lambda x: 0 <= index(x) < len(items) and items[index(x)](x) == target(x)

    def table(self):
        own, allowed = self.affines(1, 3), self.rng.random() < 0.6
        samples = [[self.rng.choice(values) for values in self.domains] for _ in range(5)]
        rows = [tuple(each(x) for each in own) for x in samples]
        add = (
            self.model.add_allowed_assignments if allowed else self.model.add_forbidden_assignments
        )
        return add(self.made(own), rows), lambda x: (tuple(t(x) for t in own) in rows) == allowed

    def circuit(self):
        pairs = self.rng.sample(list(product(range(3), repeat=2)), self.rng.randint(3, 8))
        arcs = dict(zip(pairs, self.literals(len(pairs)), strict=True))
        nodes = sorted({node for pair in pairs for node in pair})

        def check(x):
            true = [pair for pair in pairs if arcs[pair](x)]
            proper = [(a, b) for a, b in true if a != b]
            regular = sorted(a for a, _ in true) == sorted(b for _, b in true) == nodes
            return regular and is_connected({a for a, _ in proper}, proper)

        return self.model.add_circuit([(*p, arcs[p](self.variables)) for p in pairs]), check

    def inverse(self):
        size = self.rng.randint(1, 2)
        f, g = ([self.rng.randrange(len(self.domains)) for _ in range(size)] for _ in "fg")
        constraint = self.model.add_inverse(*([self.variables[n] for n in own] for own in (f, g)))

        def undoes(x, there, back):
            return all(0 <= x[v] < size and x[back[x[v]]] == n for n, v in enumerate(there))

        return constraint, lambda x: undoes(x, f, g) and undoes(x, g, f)

    def automaton(self):
        word, finals = self.affines(1, 3), self.rng.sample(range(3), 2)
        keys = self.rng.sample(list(product(range(3), range(-1, 3))), 9)
        steps = {key: self.rng.randrange(3) for key in keys}

        def check(x):
            state = 0
            for letter in word:
                state = steps.get((state, letter(x)))
            return state in finals

        triples = [(*key, head) for key, head in steps.items()]
        return self.model.add_automaton(self.made(word), 0, finals, triples), check

    def function(self, add, operands, value):
        target = self.affine()
        constraint = add(target(self.variables), *self.made(operands))
        return constraint, lambda x: target(x) == value(*(each(x) for each in operands))

    def product(self):
        add = self.model.add_multiplication_equality
        return self.function(add, self.affines(2, 3), lambda *factors: math.prod(factors))

    def divisor(self, signs, least=1):
        index, sign = self.rng.randrange(len(self.domains)), self.rng.choice(signs)
        least = self.rng.randint(least, 2) - self.domains[index][0]
        return self.rng.choice([lambda x: sign * (x[index] + least), lambda x: sign * 2])

    def division(self):
        operands = [self.affine(), self.divisor([1, -1])]
        return self.function(self.model.add_division_equality, operands, lambda a, b: int(a / b))

    def modulo(self):
        operands = [self.affine(), self.divisor([1])]
        return self.function(self.model.add_modulo_equality, operands, math.fmod)

    def maximum(self):
        return self.function(self.model.add_max_equality, [self.sum(), *self.affines(1, 2)], max)

    def minimum(self):
        return self.function(self.model.add_min_equality, self.affines(2, 3), min)

    def absolute(self):
        return self.function(self.model.add_abs_equality, [self.sum()], abs)

    def intervals(self, count):
        """The intervals, and a function that gives each one's ends, or None if it is absent."""
        made, parts = [], []
        for _ in range(count):
            start, guards = self.affine(), self.literals(self.rng.choice([0, 0, 1]))
            length = self.rng.randint(0, 3)
            size, end = (lambda x, n=length: n), (lambda x, n=length, start=start: start(x) + n)
            if self.rng.random() < 0.3:
                size, end = self.divisor([1], least=0), self.affine()
            fields = self.made([start, size, end, *guards])
            add = self.model.new_optional_interval_var if guards else self.model.new_interval_var
            made.append(add(*fields, ""))
            parts.append((start, size, end, guards))
            self.always.append(
                lambda x, start=start, size=size, end=end, guards=guards: (
                    not all(guard(x) for guard in guards) or start(x) + size(x) == end(x)
                )
            )
        return made, lambda x: [
            (start(x), end(x)) if all(guard(x) for guard in guards) else None
            for start, _, end, guards in parts
        ]

    def no_overlap(self):
        made, spans = self.intervals(self.rng.randint(0, 3))
        check = lambda x: not any(overlap(a, b) for a, b in combinations(spans(x), 2))  # noqa: E731
        return self.model.add_no_overlap(made), check

    def no_overlap_2d(self):
        count = self.rng.randint(0, 3)
        (across, xs), (down, ys) = self.intervals(count), self.intervals(count)

        def check(x):
            pairs = combinations(zip(xs(x), ys(x), strict=True), 2)
            return not any(overlap(a[0], b[0]) and overlap(a[1], b[1]) for a, b in pairs)

        return self.model.add_no_overlap_2d(across, down), check

    def cumulative(self):
        made, spans = self.intervals(self.rng.randint(1, 3))
        demands, capacity = [self.divisor([1], least=0) for _ in made], self.affine()

        def check(x):
            tasks = [(span, need(x)) for span, need in zip(spans(x), demands, strict=True) if span]
            needs = (sum(need for (a, b), need in tasks if a <= t < b) for t in range(-9, 20))
            return max(needs) <= capacity(x)

        return self.model.add_cumulative(made, self.made(demands), capacity(self.variables)), check


def overlap(a, b):
    return a and b and a[0] < b[1] and b[0] < a[1]


KINDS = [
    *["bool_or", "bool_and", "bool_xor", "at_most_one", "exactly_one", "linear", "all_different"],
    *["element", "table", "circuit", "inverse", "automaton", "product", "division", "modulo"],
    *["maximum", "minimum", "absolute", "no_overlap", "no_overlap_2d", "cumulative"],
]
