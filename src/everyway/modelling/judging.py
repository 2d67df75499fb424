"""Checks many solutions against one model, all its sums at once.

Each sum has a field in one large integer, and each variable is a number that adds its weight to
the fields of its sums. With a bias, the top bit of a field says whether a bound is reached.
One solution is much like the last, so only the variables that changed are added or taken away.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from everyway.modelling.constraints import TRUE, AllDifferent, Assignment, Compound, Linear, bounds
from everyway.modelling.formula import Formula
from everyway.support.bits import packed
from everyway.support.cancelling import cancellable

_FEW = 10  # solutions that are checked one constraint at a time, which needs no preparing
_MOST_BITS = 400_000_000  # in the numbers of all variables

Weighted = tuple[list[tuple[int, int]], int, int]  # literals with positive weights, and bounds


class Judge:
    """It gives the verdict of `Formula.accepts`."""

    def __init__(self, model: Formula) -> None:
        self._model, self._checked = model, 0
        self._fields: _Fields | None = None

    def accepts(self, true: Collection[int]) -> bool:
        self._checked += 1
        if self._checked == _FEW:
            fields = _Fields(self._model)
            self._fields = fields if fields.bits * self._model.variables <= _MOST_BITS else None
        return (self._fields or self._model).accepts(true)


class _Fields:
    def __init__(self, model: Formula) -> None:
        self._variables, self.bits = model.variables, 0
        self._others: list[Compound] = []
        self._weights: dict[int, list[tuple[int, int]]] = defaultdict(list)  # by literal
        biases: tuple[list[tuple[int, int]], ...] = [], [], []
        for terms, low, high in cancellable(self._sums(model)):
            total = sum(weight for _, weight in terms)
            top = 1 << (total + 1).bit_length()
            for literal, weight in terms:
                self._weights[literal].append((self.bits, weight))
            low, high = min(max(low, 0), total + 1), min(max(high, -1), total)
            for own, bias in zip(biases, (top, top - low, top - 1 - high), strict=True):
                own.append((self.bits, bias))
            self.bits += top.bit_length()
        self._tops, self._reaching, self._exceeding = map(packed, biases)
        holding = (own for x, own in self._weights.items() if x == TRUE or -TRUE < x < 0)
        self._true, self._total = set[int](), packed(entry for own in holding for entry in own)
        self._number = cache(lambda v: packed(self._weights[v]) - packed(self._weights[-v]))

    def _sums(self, model: Formula) -> Iterator[Weighted]:
        """The constraints that are sums. It sets the others aside."""

        def counts(rows: Iterable[tuple[Iterable[int], int, int]]) -> Iterator[Weighted]:
            return (([(x, 1) for x in literals], low, high) for literals, low, high in rows)

        yield from counts(model.constraints)
        for compound in model.compounds:
            if isinstance(compound, AllDifferent):
                yield from counts(compound.by_value())
            elif isinstance(compound, Linear) and compound.truth == TRUE:
                least = bounds(compound.terms)[0]
                yield compound.weighted(), compound.low - least, compound.high - least
            else:
                self._others.append(compound)

    def accepts(self, true: Collection[int]) -> bool:
        chosen, number = set(true), self._number
        gained, lost = map(number, chosen - self._true), map(number, self._true - chosen)
        self._true, self._total = chosen, sum(gained, self._total) - sum(lost)
        total, tops = self._total, self._tops
        if (total + self._reaching) & tops != tops or (total + self._exceeding) & tops:
            return False
        if not self._others:
            return True
        assignment = Assignment(chosen, self._variables)
        return all(compound.holds(assignment) for compound in self._others)
