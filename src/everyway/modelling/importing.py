"""Reads an OR-Tools `CpModel` into a model. It uses only the proto, and imports no OR-Tools.

`imported.py` explains the proto. A constraint there may have *enforcement literals*, or guards, and
need hold only if all of them are true. So most constraints become conditions that the guards imply.
"""

import operator
from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from itertools import chain, combinations, product
from typing import Any, NamedTuple

from everyway.modelling.expressions import Condition, Literal, Sum, whole
from everyway.modelling.formula import Formula
from everyway.modelling.functions import divide_towards_zero, element, if_else, maximum
from everyway.modelling.imported import ImportedVariables, index_of, ranges
from everyway.modelling.proto import LinearFields, read_proto
from everyway.modelling.relations.scheduling import Cumulative, NoOverlap, Span
from everyway.modelling.terms import TRUE, Term, indicator
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.regular import add_automaton
from everyway.modelling.verbs.table import add_table
from everyway.support.errors import InputError, brief

Required = Iterable[Condition]  # conditions that must hold if the guards do

# The kinds of constraint, by their names in the proto.
_TAKEN = (
    *("linear", "bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor", "all_diff"),
    *("element", "table", "circuit", "inverse", "automaton"),
    *("int_prod", "int_div", "int_mod", "lin_max"),
    *("interval", "no_overlap", "no_overlap_2d", "cumulative"),
)
_UNITS = frozenset([1, -1])


class CpSatSource(NamedTuple):
    """What a model was imported from. `stored` needs it to open checkpoints and certificates."""

    proto_class: Any
    text: str  # the proto in its text format
    shown: Collection[int] | None  # the indices of the shown variables
    extent: tuple[int, ...]  # of the model, to show whether it has been added to since


def import_into(model: Formula, source: Any, shown: Iterable[Any] | None) -> None:
    """Adds the variables, the constraints and the objective of a `CpModel` to an empty model."""
    if not hasattr(source, "validate"):
        raise InputError(f"from_cp_sat takes an OR-Tools CpModel, not {brief(source)}")
    if not (shown is None or isinstance(shown, Iterable)):
        raise InputError("`shown` takes a list of variables; put a single one in brackets")
    indices = None if shown is None else {index_of(x, source.proto) for x in shown}
    # Merely reading a field of a proto can create it, so the caller's own is left alone.
    proto = type(source.proto)()
    proto.copy_from(source.proto)
    text = str(proto)
    importer = Importer(model, proto, text)
    if fault := source.validate():
        raise InputError(f"CP-SAT itself refuses the model: {fault.splitlines()[0]}")
    importer.run(indices)
    model.imported_from = CpSatSource(type(proto), text, indices, model.extent)


class Importer(ImportedVariables):
    """A reader of one `CpModel`, which adds the same variables and constraints to a model.

    Each kind of constraint has a method that is named as in the proto. It yields the conditions to
    require, or adds to the model directly where a plainer constraint is possible.
    """

    def __init__(self, model: Formula, proto: Any, text: str) -> None:
        super().__init__(model, proto)
        self._domains, self._constraints = read_proto(proto, text)
        if refused := sorted({kind for kind, _, _ in self._constraints}.difference(_TAKEN, [""])):
            names = " or ".join(refused).replace("routes", "multiple_circuit")
            raise InputError(f"from_cp_sat does not take {names} constraints")
        self._guards: list[int] = []  # the enforcement literals of the current constraint

    def run(self, shown: Collection[int] | None) -> None:
        """Adds the variables, the constraints and the objective to the model."""
        unconditional = [(kind, fields) for kind, guards, fields in self._constraints if not guards]
        self._declare(self._domains, shown, unconditional)
        adders = {kind: getattr(self, f"_{kind}") for kind in _TAKEN}
        for number, (kind, guards, fields) in enumerate(self._constraints):
            try:
                if kind:
                    self._guards = self._literals(guards) if guards else guards
                    for condition in adders[kind](fields):
                        self._enforce(condition)
            except InputError as error:
                name = self._proto.constraints[number].name
                place = f"constraint {number} ({kind}{f', {brief(name)}' if name else ''})"
                raise type(error)(f"{place}: {error}") from None
        self._guards = []
        for reference in self._proto.assumptions:
            self._enforce(self._literal(reference))
        self._objective()

    def _enforce(self, condition: Condition) -> None:
        """Adds that the condition holds if the enforcement literals do."""
        if self._guards:
            self._model.add_any([*(-x for x in self._guards), condition.literal(self._model)])
        else:
            condition.require(self._model)

    def _terms(self, sums: Iterable[Sum]) -> list[Term]:
        return [self._model.term_for_sum(total.terms(self._model)) for total in sums]

    def _is_enforced(self, references: Iterable[int] = ()) -> Literal:
        """Returns the condition that the enforcement literals are true, and these others too."""
        literals = [*self._guards, *self._literals(references)]
        return Literal(self._model.literal_for_all(literals), self._model)

    def _any(self, conditions: Iterable[Condition]) -> Condition:
        return reduce(operator.or_, conditions, ~Literal(TRUE, self._model))

    def _within(self, total: Any, domain: Sequence[int]) -> Required:
        """Requires that the sum lies between the ends of the domain, and in none of its gaps."""
        return self._terms_within(total.terms(self._model), domain)

    def _terms_within(self, terms: Sequence[Term], domain: Sequence[int]) -> Required:
        model = self._model
        for low, high, inside in ranges(domain):
            if self._guards:
                literal = model.literal_for_linear(terms, low, high)
                model.add_any([*map(operator.neg, self._guards), literal if inside else -literal])
            else:
                model.add_linear(terms, low, high, inside)
        return ()

    # Constraints

    def _linear(self, linear: LinearFields) -> Required:
        references, weights, domain = linear
        literals = [self._booleans.get(x, 0) if x >= 0 else 0 for x in references]
        if not self._guards and len(domain) == 2 and all(literals) and _UNITS.issuperset(weights):
            negated = weights.count(-1)  # -x is (not x) - 1
            literals = list(map(operator.mul, literals, weights)) if negated else literals
            self._model.add_count(domain[0] + negated, domain[1] + negated, literals)
            return ()
        if self._guards and len(domain) == 2 and list(weights) == [1] and literals[0]:
            # This is the usual way to say that the guards imply a Boolean, or its negation.
            truths = (domain[0] <= 0 <= domain[1], domain[0] <= 1 <= domain[1])
            if truths[0] != truths[1]:
                return self._bool_or([references[0] if truths[1] else ~references[0]])
        return self._terms_within(self._linear_terms(references, weights), domain)

    def _count(self, references: Sequence[int], low: int, high: int) -> Required:
        """Requires that from `low` to `high` of the literals are true."""
        literals = self._literals(references)
        if self._guards:
            return self._terms_within(list(map(indicator, literals)), [low, high])
        self._model.add_count(low, high, literals)
        return ()

    def _bool_or(self, references: Sequence[int]) -> Required:
        self._model.add_any([*map(operator.neg, self._guards), *self._literals(references)])
        return ()

    def _bool_and(self, references: Sequence[int]) -> Required:
        for reference in references:
            self._bool_or([reference])
        return ()

    def _at_most_one(self, references: Sequence[int]) -> Required:
        return self._count(references, 0, 1)

    def _exactly_one(self, references: Sequence[int]) -> Required:
        return self._count(references, 1, 1)

    def _bool_xor(self, references: Sequence[int]) -> Required:
        yield reduce(operator.xor, map(self._literal, references), self._any([]))

    def _all_diff(self, fields: Any) -> Required:
        sums = list(map(self._sum, fields.exprs))
        if self._guards:
            yield from (a != b for a, b in combinations(sums, 2))
        else:
            self._model.add_all_different(self._terms(sums))

    def _element(self, fields: Any) -> Required:
        index, target = self._index_and_target(fields)
        yield target == element(self._columns(fields), index)

    def _index_and_target(self, fields: Any) -> tuple[Any, Any]:
        if fields.vars:  # This is the proto's older form.
            return self._variable(fields.index), self._variable(fields.target)
        return self._sum(fields.linear_index), self._sum(fields.linear_target)

    def _columns(self, fields: Any) -> list[Any]:
        """Returns the list of integers that a constraint has, in either of the proto's forms."""
        return list(map(self._variable, fields.vars)) or list(map(self._sum, fields.exprs))

    def _table(self, fields: Any) -> Required:
        if sums := self._columns(fields):
            # The proto has the rows one after another in a flat list.
            rows = list(zip(*[iter(fields.values)] * len(sums), strict=True))
            yield from self._rows(sums, rows, fields.negated)

    def _rows(self, sums: Sequence[Any], rows: Iterable[Any], negated: bool = False) -> Required:
        """Requires that the values are one of the rows, or with `negated` none of them."""
        misses = (self._any(map(operator.ne, sums, row)) for row in rows)  # "it is not this row"
        if negated:
            yield from misses
        elif self._guards:
            yield self._any(~miss for miss in misses)
        else:
            add_table(self._model, self._terms(sums), rows)

    def _automaton(self, fields: Any) -> Required:
        columns = fields.transition_tail, fields.transition_label, fields.transition_head
        transitions = set(zip(*columns, strict=True))
        start, finals, word = fields.starting_state, set(fields.final_states), self._columns(fields)
        if self._guards:
            # The word gets a first letter, which leads either to the start or to a state that
            # accepts anything. In that case, the other letters are all 0.
            is_enforced = self._is_enforced()
            before = min(start, *finals, *columns[0], *columns[2], 0) - 1
            transitions |= {
                (before, 1, start),
                (before, 0, before - 1),
                (before - 1, 0, before - 1),
            }
            start, finals = before, {*finals, before - 1}
            word = [is_enforced, *(if_else(is_enforced, letter, 0) for letter in word)]
        add_automaton(self._model, self._terms(word), start, transitions, finals)
        return ()

    def _inverse(self, fields: Any) -> Required:
        direct = list(map(self._variable, fields.f_direct))
        inverse = list(map(self._variable, fields.f_inverse))
        for total in (*direct, *inverse):
            yield from self._within(total, [0, len(direct) - 1])
        for (i, forth), (j, back) in product(enumerate(direct), enumerate(inverse)):
            yield ~((forth == j) ^ (back == i))

    def _circuit(self, fields: Any) -> Required:
        off = self._any(Literal(-guard, self._model) for guard in self._guards)
        arcs = list(zip(fields.tails, fields.heads, self._literals(fields.literals), strict=True))
        if self._guards:
            # If a guard is false, `off` makes every self-loop true and every other edge false. That
            # is the empty circuit, which always holds. So each node needs a self-loop.
            loopless = {*fields.tails, *fields.heads} - {a for a, b, _ in arcs if a == b}
            arcs += [(node, node, -TRUE) for node in sorted(loopless)]
            edges = ((a, b, Literal(literal, self._model)) for a, b, literal in arcs)
            arcs = [
                (a, b, (x | off if a == b else x & ~off).literal(self._model)) for a, b, x in edges
            ]
        self._model.add_compound(Cycle(tuple(arcs), directed=True), len(arcs))
        return ()

    def _lin_max(self, fields: Any) -> Required:
        sums = list(map(self._sum, fields.exprs))
        yield self._sum(fields.target) == maximum(sums) if sums else self._any([])

    def _int_prod(self, fields: Any) -> Required:
        factors = map(self._sum, fields.exprs)
        yield self._sum(fields.target) == reduce(operator.mul, factors, self._number(1))

    def _int_div(self, fields: Any) -> Required:
        yield self._sum(fields.target) == divide_towards_zero(*map(self._sum, fields.exprs))[0]

    def _int_mod(self, fields: Any) -> Required:
        yield self._sum(fields.target) == divide_towards_zero(*map(self._sum, fields.exprs))[1]

    def _interval(self, fields: Any) -> Required:
        start, size, end = map(self._sum, (fields.start, fields.size, fields.end))
        yield from (start + size == end, size >= 0)

    def _spans(self, numbers: Iterable[int]) -> list[Term]:
        """Returns the terms of the intervals that have these positions among the constraints."""
        sums: list[Any] = []
        for _, guards, fields in map(self._constraints.__getitem__, numbers):
            start, size, end = map(self._sum, (fields.start, fields.size, fields.end))
            sums += Span(start, size, end, self._is_enforced(guards))
        return self._terms(sums)

    def _no_overlap(self, fields: Any) -> Required:
        terms = self._spans(fields.intervals)
        self._model.add_compound(NoOverlap(tuple(terms)), len(terms))
        return ()

    def _no_overlap_2d(self, fields: Any) -> Required:
        terms = self._spans(chain(*zip(fields.x_intervals, fields.y_intervals, strict=True)))
        self._model.add_compound(NoOverlap(tuple(terms), axes=2), len(terms))
        return ()

    def _cumulative(self, fields: Any) -> Required:
        capacity = self._sum(fields.capacity)
        yield capacity >= 0
        # If the constraint is not enforced, no task is present, and the capacity may be anything.
        sums = [maximum([capacity, 0]), *map(self._sum, fields.demands)]
        terms = *self._terms(sums), *self._spans(fields.intervals)
        self._model.add_compound(Cumulative(terms), len(terms))

    def _objective(self) -> None:
        """Takes over the objective, if there is one. The proto always minimises."""
        proto = self._proto
        model = self._model
        if proto.has_objective():
            fields = proto.objective
            total = self._sum(fields, 0)
            scale = whole(fields.scaling_factor or 1, "the objective's scale")
            if fields.domain:
                for condition in self._within(total, list(fields.domain)):
                    self._enforce(condition)
            total = (total + whole(fields.offset, "the objective's offset")) * scale
            model.set_objective(total.terms(model), 1 if scale > 0 else -1)
        elif proto.has_floating_point_objective():
            fields = proto.floating_point_objective
            weights = [whole(weight, "a weight") for weight in fields.coeffs]
            offset = whole(fields.offset, "the objective's offset")
            total = self._sum(LinearFields(list(fields.vars), weights, ()), offset)
            model.set_objective(total.terms(model), -1 if fields.maximize else 1)
