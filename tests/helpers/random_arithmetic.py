"""Random models with arithmetic, each with the same thing said in plain Python.

They extend those of random_models.py. In plain Python, a result with a zero divisor or an index out
of range is `UNDEFINED`.
"""

import operator
import re

import everyway
from everyway.modelling import arithmetic, formula, results
from everyway.modelling.expressions import Expression
from everyway.modelling.relations import relation

from helpers.random_models import VERBS, RandomModel


class _Undefined:
    """Any arithmetic on it gives itself, and any comparison is false."""

    def itself(self, *others):
        return self

    def false(self, other):
        return False

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __abs__ = itself
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __pow__ = itself
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = false
    __hash__ = object.__hash__


UNDEFINED = _Undefined()


def are_defined(values):
    return not any(value is UNDEFINED for value in values)


def make_integers_wide(monkeypatch, *, adders=False):
    """Makes every integer of three values or more wide. With `adders`, nothing is tabulated."""
    for module in (formula, results):
        monkeypatch.setattr(module, "MOST_NARROW_VALUES", 2)
        monkeypatch.setattr(module, "MOST_NARROW_RESULTS", 2)
    if adders:
        monkeypatch.setattr(relation, "_MOST_CASES", 0)
        monkeypatch.setattr(arithmetic, "_MOST_EDGES_IN_BINARY", 0)


def random_pattern(rng, depth=3):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(["0", "1", "2", ".", r"\d", "[12]", "[^0]", "[0-2]", "[^1-3]", "(1|)"])
    a, b = random_pattern(rng, depth - 1), random_pattern(rng, depth - 1)
    repeat = rng.choice(["*", "+", "?", "{2}", "{1,2}", "{,2}", "{2,}", "+?", "{0}"])
    return rng.choice([a + b, f"({a}|{b})", f"({a}){repeat}", f"(?:{a}){repeat}{b}"])


class RandomArithmetic(RandomModel):
    """A `RandomModel` whose sums have every operator and function."""

    def __init__(self, rng, verbs=None, **options):
        super().__init__(rng, verbs or ARITHMETIC_VERBS, **options)
        if self.objective:
            self.checks.append(lambda x: self.objective(x) is not UNDEFINED)

    def is_real(self, x):
        """Whether a formula is given the model's variables, and not numbers."""
        return x is self.variables

    def lifted(self, inner):
        """The formula as an expression even if it is a plain number, which would raise at once."""
        zero = self.booleans[0]
        return lambda x: inner(x) + 0 * x[zero]

    def sum(self, depth):
        rng = self.rng
        if depth <= 0 or rng.random() < 0.3:
            return super().sum(depth)
        a, b, c = (self.sum(depth - 1) for _ in range(3))
        a, b = rng.choice([(self.lifted(a), b), (a, self.lifted(b))])
        exponent, test = rng.randint(0, 3), self.condition(depth - 2)
        items, index = rng.sample([a, b, c], rng.randint(0, 3)), self.lifted(self.sum(depth - 1))

        def dividing(operation):
            def divide(x):
                is_zero = not isinstance(b(x), Expression) and b(x) == 0
                return UNDEFINED if is_zero and not self.is_real(x) else operation(a(x), b(x))

            return divide

        def extreme(ours, pythons):
            def choose(x):
                values = [each(x) for each in (a, *items)]
                if self.is_real(x):
                    return ours(values)
                return pythons(values) if are_defined(values) else UNDEFINED

            return choose

        def element(x):
            values = [each(x) for each in items]
            if self.is_real(x):
                return everyway.element(values, index(x))
            return (
                values[index(x)]
                if are_defined(values) and 0 <= index(x) < len(values)
                else UNDEFINED
            )

        def if_else(x):
            if self.is_real(x):
                return everyway.if_else(test(x), a(x), c(x))
            return a(x) if test(x) else c(x)

        return rng.choice(
            [
                *(lambda x: a(x) * b(x), lambda x: a(x) ** exponent, lambda x: abs(a(x))),
                *(dividing(operator.floordiv), dividing(operator.mod)),
                *(extreme(everyway.maximum, max), extreme(everyway.minimum, min), element, if_else),
            ]
        )

    def condition(self, depth):
        if depth < 0 or self.rng.random() < 0.85:
            return super().condition(depth)
        total, start = self.lifted(self.sum(depth)), self.rng.randint(-3, 2)
        values = self.rng.choice(
            [self.rng.sample(range(-4, 7), self.rng.randint(0, 6)), range(start, start + 3)]
        )
        return lambda x: total(x).among(values) if self.is_real(x) else total(x) in values

    def terms(self):
        own = super().terms()
        self.needed.extend(own)
        return own

    def verb(self, name):
        """Adds a constraint. Its check also needs each of its terms to be defined."""
        self.needed = needed = []
        check = getattr(self, name)()
        return lambda x: are_defined(each(x) for each in needed) and check(x)

    def table(self):
        own, rng = self.terms(), self.rng
        samples = [{k: rng.choice(v) for k, v in self.ranges.items()} for _ in range(9)]
        rows = [row for x in samples if are_defined(row := tuple(each(x) for each in own))]
        self.model.table(self.made(own), rows)
        return lambda x: tuple(each(x) for each in own) in rows

    def regular(self):
        own, pattern = self.terms(), random_pattern(self.rng)
        self.model.regular(self.made(own), pattern)

        def check(x):
            digits = [int(each(x)) for each in own]
            word = "".join(map(str, digits))
            return all(0 <= d <= 9 for d in digits) and re.fullmatch(pattern, word) is not None

        return check

    def lexicographic(self):
        xs, ys = self.terms(), self.terms()
        name, compare = self.rng.choice(
            [("lex_less", operator.lt), ("lex_less_equal", operator.le)]
        )
        getattr(self.model, name)(self.made(xs), self.made(ys))
        return lambda x: compare([each(x) for each in xs], [each(x) for each in ys])


ARITHMETIC_VERBS = [*VERBS, "require", "require", "require", "regular", "lexicographic"]
