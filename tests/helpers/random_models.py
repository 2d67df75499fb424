"""Random models in every verb, each with the same thing said in plain Python.

A formula is a function of the variables. Given a model's it builds an expression, and given numbers
it works out a value, so the two share only the shape.
"""

import operator
from itertools import combinations, permutations, product

import everyway
from everyway import Custom, Model

from helpers.backends import MODEL_BACKENDS, counts

COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


def negate(condition):
    return not condition if isinstance(condition, bool) else ~condition


def is_connected(nodes, edges):
    region = set(list(nodes)[:1])
    for _ in nodes:
        region |= {end for edge in edges if region & set(edge) for end in edge}
    return region == set(nodes)


def walks(edges, closed):
    """Each order of the edges' nodes that goes along just these edges."""
    wanted, nodes = {frozenset(edge) for edge in edges}, {end for edge in edges for end in edge}
    for order in permutations(nodes):
        ends = order + order[:1] if closed else order
        if len(ends) == len(edges) + 1 and set(map(frozenset, zip(ends, ends[1:]))) == wanted:  # noqa: B905, RUF007
            yield order


def best_of(made, assignments):
    """The facts of each assignment that passes the checks and is best, and the optimum."""
    found, optimum = [x for x in assignments if all(check(x) for check in made.checks)], None
    if made.objective and found:
        optimum = made.sign * min(made.sign * made.objective(x) for x in found)
        found = [x for x in found if made.objective(x) == optimum]
    return {frozenset(made.facts(x)) for x in found}, optimum


class RandomModel:
    """`model`, and `solutions()` by trying every assignment."""

    def __init__(self, rng, verbs=None, *, objective=False, largest_weight=3):
        self.rng, self.model, self.largest_weight = rng, Model(), largest_weight
        self.ranges = {f"b{n}": (False, True) for n in range(rng.randint(1, 5))}
        self.booleans = list(self.ranges)
        for n in range(rng.randint(1, 3)):
            low = rng.randint(-2, 2)
            self.ranges[f"i{n}"] = range(low, low + rng.randint(1, 4))
        self.integers = [name for name in self.ranges if name not in self.booleans]
        names = rng.sample(list(self.ranges), len(self.ranges))
        hides = rng.random() < 0.4
        self.shown = [name for name in names if not hides or rng.random() < 0.7]
        self.variables = {name: self.declare(name) for name in names}
        self.checks = [self.verb(rng.choice(verbs or VERBS)) for _ in range(rng.randint(1, 3))]
        self.sign, self.objective = rng.choice([1, -1]), self.sum(1) if objective else None
        if objective:
            verb = rng.choice(
                ["minimise", "minimize"] if self.sign == 1 else ["maximise", "maximize"]
            )
            nothing = next(iter(self.variables.values()))  # A plain number is no objective.
            getattr(self.model, verb)(self.objective(self.variables) + 0 * nothing)

    def verb(self, name):
        return getattr(self, name)()

    def declare(self, name):
        values, shown = self.ranges[name], name in self.shown
        if name in self.booleans:
            return self.model.variable(name, shown=shown)
        return self.model.integer(name, values[0], values[-1], shown=shown)

    def solutions(self):
        """The set of solutions, each a set of facts, and the optimum."""
        every = (dict(zip(self.ranges, v, strict=True)) for v in product(*self.ranges.values()))
        return best_of(self, every)

    def facts(self, values):
        for name in self.shown:
            if name in self.integers or values[name]:
                yield (name, values[name]) if name in self.integers else name

    # Formulas

    def sum(self, depth):
        rng, kind = self.rng, self.rng.random()
        if depth <= 0 or kind < 0.25:
            number = rng.randint(-3, 3)
            return (
                operator.itemgetter(rng.choice(list(self.ranges)))
                if kind > 0.05
                else lambda x: number
            )
        if kind < 0.4:
            return self.condition(depth - 1)
        left, right = self.sum(depth - 1), self.sum(depth - 1)
        weight, other = (rng.randint(-self.largest_weight, self.largest_weight) for _ in "ab")
        return rng.choice(
            [
                lambda x: left(x) + right(x),
                lambda x: left(x) - right(x),
                lambda x: -left(x) + weight,
                lambda x: weight - left(x),
                lambda x: weight * left(x) + right(x) * other,
                lambda x: sum([left(x), -right(x), left(x)]),
            ]
        )

    def condition(self, depth):
        rng, kind = self.rng, self.rng.random()
        if kind < 0.04:
            return lambda x: kind < 0.025
        if depth < 0 or kind < 0.25:
            return operator.itemgetter(rng.choice(self.booleans))
        if kind < 0.4:
            inner = self.condition(depth - 1)
            return lambda x: negate(inner(x))
        if kind < 0.75:
            join, left, right = rng.choice(COMPARISONS), self.sum(depth), self.sum(depth)
        else:
            join = rng.choice([operator.and_, operator.or_, operator.xor])
            left, right = self.condition(depth - 1), self.condition(depth - 1)
        return lambda x: join(left(x), right(x))

    def conditions(self, count):
        """No two are the same variable, which a counting verb would refuse."""
        own = [self.condition(1) for _ in range(count)]
        return [
            each if n == 0 else lambda x, each=each: each(x) | False for n, each in enumerate(own)
        ]

    def graph(self):
        pairs = list(combinations("pqrst"[: self.rng.randint(3, 5)], 2))
        chosen = self.rng.sample(pairs, self.rng.randint(2, min(len(pairs), 7)))
        return {pair[:: self.rng.choice([1, -1])]: self.condition(0) for pair in chosen}

    def made(self, formulas):
        """The expressions of a list or a dict of formulas."""
        if isinstance(formulas, dict):
            return {key: formula(self.variables) for key, formula in formulas.items()}
        return [formula(self.variables) for formula in formulas]

    # Verbs. Each adds a constraint, and gives its check.

    def require(self):
        self.model.require((condition := self.condition(2))(self.variables))
        return condition

    def between(self):
        own, low = self.conditions(self.rng.randint(0, 4)), self.rng.randint(0, 2)
        self.model.between(low, high := low + self.rng.randint(0, 2), self.made(own))
        return lambda x: low <= sum(each(x) for each in own) <= high

    def any_of(self):
        self.model.any_of(self.made(own := self.conditions(self.rng.randint(1, 3))))
        return lambda x: any(each(x) for each in own)

    def implies(self):
        *premises, consequence = self.conditions(self.rng.randint(2, 3))
        self.model.implies(self.made(premises), consequence(self.variables))
        return lambda x: consequence(x) or not all(each(x) for each in premises)

    def terms(self):
        return [self.sum(self.rng.randint(0, 1)) for _ in range(self.rng.randint(0, 4))]

    def all_different(self):
        self.model.all_different(self.made(own := self.terms()))
        return lambda x: all(a(x) != b(x) for a, b in combinations(own, 2))

    def table(self):
        own, rng = self.terms(), self.rng
        samples = [
            {k: rng.choice(v) for k, v in self.ranges.items()} for _ in range(rng.randint(0, 9))
        ]
        rows = [tuple(each(x) + (rng.random() < 0.1) for each in own) for x in samples]
        self.model.table(self.made(own), rows)
        return lambda x: tuple(each(x) for each in own) in rows

    def connected(self):
        edges, nodes = list(self.graph()) * 2, {name: self.condition(0) for name in "pqrst"}
        self.model.connected(self.made(nodes), edges)

        def check(x):
            true = {name for name in nodes if nodes[name](x)}
            return is_connected(true, [edge for edge in edges if true.issuperset(edge)])

        return check

    def cycle(self):
        self.model.cycle(self.made(edges := self.graph()))
        return lambda x: any(walks([e for e in edges if edges[e](x)], closed=True))

    def path(self):
        edges = self.graph()
        start, end = (self.rng.choice(self.rng.choice(list(edges))) for _ in "ab")
        self.model.path(self.made(edges), start, end)

        def check(x):
            true = [edge for edge in edges if edges[edge](x)]
            if start == end or not true:
                return start == end and not true
            return any((order[0], order[-1]) == (start, end) for order in walks(true, closed=False))

        return check


VERBS = [
    *["require", "between", "any_of", "implies", "all_different", "table"],
    *["connected", "cycle", "path"],
]


def agrees(made, puzzle=None, **options):
    """Whether each back end finds the model's solutions, once each."""
    puzzle, (expected, optimum) = puzzle or Custom(made.model), made.solutions()
    for own in [options] if options else [{"backend": name} for name in MODEL_BACKENDS]:
        search = everyway.solutions(puzzle, **own)
        found = [frozenset(solution.facts) for solution in search]
        assert set(found) == expected and len(found) == len(expected), own
        assert (search.result.complete, search.result.optimum) == (True, optimum), own
    for backend in () if options else ("clasp", "auto"):  # these count without listing
        result = everyway.count(puzzle, backend=backend)
        assert (counts(result)[0], result.optimum) == (len(expected), optimum), backend
    return True
