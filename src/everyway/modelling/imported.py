"""Declares the variables of an OR-Tools `CpModel` in a model, and finds their useful ranges.

The *proto* is the protocol buffer in which OR-Tools stores a `CpModel`. As there, a *domain* is a
flat list of the ends of intervals, so [0, 2, 5, 5] means the values 0, 1, 2 and 5. A *reference* is
a variable's index, or `~index` for its negation, so `max(x, ~x)` is the index in both cases.

Solutions are told apart by their *shown* variables. Any other variable is a *helper*.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

from everyway.modelling.expressions import Literal, Sum
from everyway.modelling.formula import Formula
from everyway.modelling.linear import Bounds, Inequality, narrow
from everyway.modelling.proto import items
from everyway.modelling.results import integer_in
from everyway.modelling.terms import Term, constant, indicator
from everyway.support.errors import InputError, brief, errors_at

# The kind and the fields of each constraint that has no enforcement literals.
Unconditional = Sequence[tuple[str, Any]]

# Authors often give a generous range to an integer that others determine. So the range of one with
# more values than this is narrowed first.
_MOST_VALUES_UNNARROWED = 50
# Narrowing takes a round for each link in a chain of computed integers, and must stop somewhere.
_MOST_NARROWING_ROUNDS = 50


class ImportedVariables:
    """The variables of a proto, each as a sum in the model. It is the base of `Importer`."""

    def __init__(self, model: Formula, proto: Any) -> None:
        self._model = model
        self._proto = proto
        self._values: list[list[Term]] = []  # the terms that add up to each variable of the proto
        self._booleans: dict[int, int] = {}  # the literal of each reference to a Boolean

    def _declare(
        self,
        domains: Sequence[list[int]],
        chosen: Collection[int] | None,
        unconditional: Unconditional,
    ) -> None:
        """Adds each variable of the proto to the model. `chosen` has the indices of those to show.

        If that is None, all variables are shown except constants that have no name.
        """
        names = [variable.name for variable in self._proto.variables]
        bounds = _bounds(domains, unconditional)
        for index, (name, label, domain) in enumerate(
            zip(names, _labels(names), domains, strict=True)
        ):
            is_shown = bool(name or _varies(domain)) if chosen is None else index in chosen
            if domain == [0, 1]:
                number = self._model.add_variable(label, is_shown)
                self._booleans[index], self._booleans[~index] = number, -number
                terms = [indicator(number)]
            elif not is_shown and not _varies(domain):
                terms = [constant(domain[0])]
            else:
                if size(domain) > _MOST_VALUES_UNNARROWED:
                    domain = _clipped(domain, *bounds[index])
                terms = self._integer(label, domain, is_shown)
            self._values.append(terms)

    def _integer(self, label: Hashable, domain: list[int], shown: bool) -> list[Term]:
        """Adds an integer to the model, and returns terms whose sum is its value."""
        with errors_at(f"the integer {brief(label)}"):
            return [integer_in(self._model, label, tuple(intervals(domain)), shown)]

    def _variable(self, reference: int) -> Any:
        """Returns the integer x for a reference to x, and -x for a negative reference."""
        total = Sum(self._model, self._values[max(reference, ~reference)][:])
        return total if reference >= 0 else -total

    def _literal(self, reference: int) -> Literal:
        """Returns the literal `x == 1` for a reference to x, negated for a negative reference."""
        if reference in self._booleans:
            return Literal(self._booleans[reference], self._model)
        true = self._model.literal_for_linear(self._values[max(reference, ~reference)], 1, 1)
        return Literal(true if reference >= 0 else -true, self._model)

    def _literals(self, references: Iterable[int]) -> list[int]:
        return [self._booleans.get(x) or self._literal(x).number for x in references]

    def _linear_terms(self, references: Sequence[int], weights: Sequence[int]) -> list[Term]:
        terms: list[Term] = []
        for reference, weight in zip(references, weights, strict=True):
            if reference < 0:
                reference, weight = ~reference, -weight
            if weight == 1:
                terms += self._values[reference]
            elif weight:
                terms += [term.times(weight) for term in self._values[reference]]
        return terms

    def _sum(self, linear: Any, offset: int | None = None) -> Any:
        """Returns a linear expression of the proto as a sum. `offset` replaces its offset."""
        start = constant(linear.offset if offset is None else offset)
        return Sum(
            self._model, [start, *self._linear_terms(items(linear.vars), items(linear.coeffs))]
        )

    def _number(self, value: int) -> Any:
        return Sum(self._model, [constant(value)])


def index_of(variable: Any, proto: Any) -> int:
    """Returns the position in the proto of a variable that is to be shown."""
    index = getattr(variable, "index", None)
    if type(index) is int and index < 0:
        variable = ~variable
    if getattr(variable, "model_proto", None) is not proto:
        raise InputError(f"`shown` takes variables of this CpModel, not {brief(variable)}")
    return int(variable.index)


def _labels(names: Sequence[str]) -> Iterator[str]:
    """Yields each variable's name, followed by "#index" if the name is empty or not unique."""
    uses = Counter(names)
    for index, name in enumerate(names):
        if name and uses[name] == 1:
            yield name
            continue
        while f"{name}#{index}" in uses:  # Another variable has just that name.
            name += "#"
        yield f"{name}#{index}"


def _bounds(domains: Sequence[list[int]], unconditional: Unconditional) -> Bounds:
    """Returns bounds on each variable that follow from the unconditional constraints."""
    bounds: Bounds = {index: (domain[0], domain[-1]) for index, domain in enumerate(domains)}
    if max(map(size, domains), default=0) <= _MOST_VALUES_UNNARROWED:
        return bounds
    for _ in range(_MOST_NARROWING_ROUNDS):
        before = dict(bounds)
        implied = (_implied(kind, fields, bounds) for kind, fields in unconditional)
        if not narrow(bounds, [inequality for inequality in implied if inequality]):
            # The model has no solution, so one value for each variable is enough.
            return {index: (domain[0], domain[0]) for index, domain in enumerate(domains)}
        if bounds == before:
            break
    return bounds


def _implied(kind: str, fields: Any, bounds: Bounds) -> Inequality | None:
    """Returns a linear inequality that follows from the constraint and these bounds, or None."""

    def weights(linear: Any) -> dict[Any, int]:
        summed: dict[int, int] = defaultdict(int)
        for x, weight in zip(items(linear.vars), items(linear.coeffs), strict=True):
            summed[max(x, ~x)] += weight if x >= 0 else -weight
        return {x: weight for x, weight in summed.items() if weight}

    def ends(linear: Any) -> list[int]:
        """Returns the least and the greatest value that the bounds allow the expression."""
        parts = [sorted(w * end for end in bounds[x]) for x, w in weights(linear).items()]
        return [linear.offset + sum(part[side] for part in parts) for side in (0, 1)]

    if kind == "linear" and fields.domain:
        return weights(fields), fields.domain[0], list(fields.domain)[-1]
    if kind not in ("int_prod", "int_div", "int_mod", "lin_max", "element") or not fields.exprs:
        return None
    operands = list(map(ends, fields.exprs))
    if kind == "int_prod":
        values = reduce(_ends_of_product, operands)
    elif kind in ("int_div", "int_mod"):
        # In absolute value, a remainder is at most the divisor and a quotient at most the dividend.
        dividend, divisor = operands
        largest = max(map(abs, divisor if kind == "int_mod" else dividend))
        values = [-largest, largest]
    else:  # The result of `lin_max` or `element` equals one of the operands.
        values = [end for pair in operands for end in pair]
    target = fields.linear_target if kind == "element" else fields.target
    return weights(target), min(values) - target.offset, max(values) - target.offset


def _ends_of_product(first: list[int], second: list[int]) -> list[int]:
    products = [x * y for x in first for y in second]
    return [min(products), max(products)]


def ranges(domain: Sequence[int]) -> list[tuple[int, int, bool]]:
    """Returns the domain as conditions `(low, high, inside)` that a value must all meet.

    The value must be inside the whole range and outside each gap, so [0, 2, 5, 5] gives
    (0, 5, True) and (3, 4, False). An empty domain gives the impossible range from 1 to 0.
    """
    # Without its first and last number, the list pairs each interval's end with the next start.
    gaps = [(a + 1, b - 1, False) for a, b in intervals(domain[1:-1])]
    return [(domain[0], domain[-1], True), *gaps] if domain else [(1, 0, True)]


def intervals(domain: Sequence[int]) -> Iterator[tuple[int, int]]:
    return zip(domain[::2], domain[1::2], strict=True)


def size(domain: Sequence[int]) -> int:
    """Returns the number of values."""
    return sum(max(high - low + 1, 0) for low, high in intervals(domain))


def _varies(domain: Sequence[int]) -> bool:
    return domain[0] != domain[-1]


def _clipped(domain: Sequence[int], low: int, high: int) -> list[int]:
    """Returns the part of the domain that lies from `low` to `high`.

    If that part is empty, the model has no solution anyway, and the domain's least value is kept.
    """
    kept = [(max(a, low), min(b, high)) for a, b in intervals(domain) if a <= high and low <= b]
    return [end for interval in kept for end in interval] or [domain[0], domain[0]]
