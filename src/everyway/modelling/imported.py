"""The variables of an OR-Tools `CpModel`, as sums in a model.

A domain is a list of the ends of its intervals, as in the proto.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

from everyway.modelling.constraints import Term, constant, indicator
from everyway.modelling.expressions import Literal, Sum
from everyway.modelling.formula import Derived, Formula
from everyway.modelling.linear import Bounds, Inequality, narrow
from everyway.support import limits
from everyway.support.errors import InputError, brief, place

Certain = Sequence[tuple[str, Any]]  # the kind and the fields of each constraint that always holds

# Authors give a generous range to an integer that others determine, so one with more values than
# the first of these is narrowed. A helper with more than the second is held as binary digits.
_GENEROUS, _WIDE = 50, 1000
_ROUNDS = 50  # of narrowing; a chain of results takes one for each link


class Variables:
    """Declares them, and reads the proto's references to them."""

    def __init__(self, model: Formula, proto: Any) -> None:
        self._model, self._proto = model, proto
        self._sums: list[Sum] = []  # for each variable of the proto

    def _index_of(self, variable: Any) -> int:
        """The position in the proto of a variable that is to be shown."""
        if type(index := getattr(variable, "index", None)) is int and index < 0:
            variable = ~variable
        if getattr(variable, "model_proto", None) is not self._proto:
            raise InputError(f"`shown` takes variables of this CpModel, not {brief(variable)}")
        return int(variable.index)

    def _declare(self, shown: Iterable[Any] | None, certain: Certain) -> None:
        """Makes a variable for each of the proto's. A name that is not unique gets the index."""
        if not (shown is None or isinstance(shown, Iterable)):
            raise InputError("`shown` takes a list of variables; put a single one in brackets")
        variables = self._proto.variables
        chosen = None if shown is None else set(map(self._index_of, shown))
        names, domains = [v.name for v in variables], [list(v.domain) for v in variables]
        uses, known = Counter(names), _bounds(domains, certain)
        for index, (name, domain) in enumerate(zip(names, domains, strict=True)):
            label = name if name and uses[name] == 1 else f"{name}#{index}"
            is_shown = bool(name or _varies(domain)) if chosen is None else index in chosen
            if domain == [0, 1]:
                terms = [indicator(self._model.add_variable(label, is_shown))]
            elif not is_shown and not _varies(domain):
                terms = [constant(domain[0])]
            else:
                low, high = known[index] if size(domain) > _GENEROUS else (domain[0], domain[-1])
                terms = self._integer(label, _clipped(domain, low, high), is_shown)
            self._sums.append(Sum(self._model, terms))

    def _integer(self, label: object, domain: list[int], shown: bool) -> list[Term]:
        """The terms of a new integer."""
        if shown or size(domain) <= _WIDE:
            advice = "; give it a smaller range, or leave it out of `shown`"
            if size(domain) > limits.DOMAIN:
                fault = f"has {size(domain):,} values, and the limit is {limits.DOMAIN:,}"
                raise InputError(f"the integer {brief(label)} {fault}{advice}")
            values = [v for low, high in intervals(domain) for v in range(low, high + 1)]
            return [Term(self._model.add_integer(label, values, shown))]
        places = range((domain[-1] - domain[0]).bit_length())
        digits = [indicator(self._model.add_variable(Derived(), False), 1 << n) for n in places]
        with place(f"the integer {brief(label)}"):
            for low, high, inside in ranges(domain):
                self._model.add_linear([*digits, constant(domain[0])], low, high, inside)
        return [*digits, constant(domain[0])]

    def _helper(self, low: int, high: int) -> Sum:
        """A new integer that is not shown."""
        return Sum(self._model, self._integer(Derived(), [low, high], shown=False))

    def _variable(self, reference: int) -> Any:
        """The integer that a reference names. A negative one is its negative."""
        return self._sums[reference] if reference >= 0 else -self._sums[~reference]

    def _literal(self, reference: int) -> Literal:
        """The literal that a reference names. A negative one is its negation."""
        true = self._variable(max(reference, ~reference)) == 1
        return Literal(true.literal(self._model) * (1 if reference >= 0 else -1), self._model)

    def _sum(self, linear: Any, offset: int | None = None) -> Any:
        """A linear expression of the proto."""
        pairs = zip(linear.vars, linear.coeffs, strict=True)
        start = self._number(linear.offset if offset is None else offset)
        return sum((self._variable(x) * weight for x, weight in pairs), start)

    def _number(self, value: int) -> Any:
        return Sum(self._model, [constant(value)])


def _bounds(domains: Sequence[list[int]], certain: Certain) -> Bounds:
    """For each variable, bounds that the constraints which always hold imply."""
    known: Bounds = {index: (domain[0], domain[-1]) for index, domain in enumerate(domains)}
    if max(map(size, domains), default=0) <= _GENEROUS:
        return known
    for _ in range(_ROUNDS):
        before = dict(known)
        implied = (_implied(kind, fields, known) for kind, fields in certain)
        if not narrow(known, [inequality for inequality in implied if inequality]):
            return {index: (domain[0], domain[0]) for index, domain in enumerate(domains)}
        if known == before:
            break
    return known


def _implied(kind: str, own: Any, known: Bounds) -> Inequality | None:
    """A linear inequality that follows from the constraint, within these bounds."""

    def weights(linear: Any) -> dict[Any, int]:
        summed: dict[int, int] = defaultdict(int)
        for x, weight in zip(linear.vars, linear.coeffs, strict=True):
            summed[max(x, ~x)] += weight if x >= 0 else -weight
        return {x: weight for x, weight in summed.items() if weight}

    def ends(linear: Any) -> list[int]:
        parts = [sorted(w * end for end in known[x]) for x, w in weights(linear).items()]
        return [linear.offset + sum(part[side] for part in parts) for side in (0, 1)]

    if kind == "linear" and own.domain:
        return weights(own), own.domain[0], list(own.domain)[-1]
    if kind not in ("int_prod", "int_div", "int_mod", "lin_max", "element") or not own.exprs:
        return None
    operands = list(map(ends, own.exprs))
    if kind == "int_prod":
        values = reduce(lambda xs, ys: sorted(x * y for x in xs for y in ys)[::3], operands)
    elif kind in ("int_div", "int_mod"):
        largest = max(map(abs, operands[kind == "int_mod"]))
        values = [-largest, largest]
    else:
        values = [end for pair in operands for end in pair]
    target = own.linear_target if kind == "element" else own.target
    return weights(target), min(values) - target.offset, max(values) - target.offset


def ranges(domain: Sequence[int]) -> list[tuple[int, int, bool]]:
    """A range that the domain's values are inside, and those that they are outside."""
    gaps = [(a + 1, b - 1, False) for a, b in intervals(domain[1:-1])]
    return [(domain[0], domain[-1], True), *gaps] if domain else [(1, 0, True)]


def intervals(domain: Sequence[int]) -> Iterator[tuple[int, int]]:
    return zip(domain[::2], domain[1::2], strict=True)


def size(domain: Sequence[int]) -> int:
    """The number of values."""
    return sum(max(high - low + 1, 0) for low, high in intervals(domain))


def _varies(domain: Sequence[int]) -> bool:
    return domain[0] != domain[-1]


def _clipped(domain: Sequence[int], low: int, high: int) -> list[int]:
    """The values from `low` to `high`. If there are none the constraints fail, so any will do."""
    kept = [(max(a, low), min(b, high)) for a, b in intervals(domain) if a <= high and low <= b]
    return [end for interval in kept for end in interval] or [domain[0], domain[0]]
