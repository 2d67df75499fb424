"""The meaning of each constraint of FlatZinc, in the terms of a model.

Each entry starts with the types of the arguments, one letter for each: `b` is a Boolean, `i` an
integer and `s` a set, while `n` is a fixed number and `f` a fixed set. A capital is an array of
those. Its function gets the model and then the arguments.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import combinations, product
from typing import Any

from everyway.formats.minizinc.sets import all_of, any_of, set_at
from everyway.modelling.arguments import read_terms
from everyway.modelling.expressions import Condition, Sum, require_defined
from everyway.modelling.functions import divide_towards_zero, element, maximum, minimum
from everyway.modelling.model import Model
from everyway.modelling.relations.scheduling import Cumulative, NoOverlap, Span
from everyway.modelling.terms import bounds, constant
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.regular import add_automaton
from everyway.support.errors import InputError

Meaning = tuple[str, Callable[..., Any]]

# A power is chosen from a list of all that its exponent allows, which must not be long.
_MOST_EXPONENT = 64


def total(model: Model, weights: Iterable[int], xs: Iterable[Any]) -> Any:
    products = (weight * x for weight, x in zip(weights, xs, strict=True))
    return sum(products, Sum(model, [constant(0)]))


def _comparisons() -> dict[str, Meaning]:
    """Returns the constraints that compare two integers, two Booleans, or a sum with a number."""
    table: dict[str, Meaning] = {}
    for name in ("eq", "ne", "le", "lt", "ge", "gt"):
        test = getattr(operator, name)
        for kind, letter in (("int", "i"), ("bool", "b")):
            table[f"{kind}_{name}"] = 2 * letter, lambda m, a, b, test=test: test(a, b)
            table[f"{kind}_lin_{name}"] = (
                f"N{letter.upper()}i",
                lambda m, weights, xs, bound, test=test: test(total(m, weights, xs), bound),
            )
    return table


#: The conditions. The suffix `_reif` adds a Boolean that equals one, and `_imp` one implying it.
CONDITIONS: dict[str, Meaning] = {
    **_comparisons(),
    "bool_clause": ("BB", lambda m, xs, ys: any_of(m, [*xs, *(~y for y in ys)])),
    "bool_xor": ("bb", lambda m, a, b: a ^ b),
    "array_bool_xor": ("B", lambda m, xs: reduce(operator.xor, xs, any_of(m, []))),
    "set_in": ("is", lambda m, x, s: s.includes(x)),
    "set_eq": ("ss", lambda m, a, b: a.equals(b)),
    "set_ne": ("ss", lambda m, a, b: ~a.equals(b)),
    "set_subset": ("ss", lambda m, a, b: a.is_subset(b)),
    "set_superset": ("ss", lambda m, a, b: b.is_subset(a)),
    "set_lt": ("ss", lambda m, a, b: a.precedes(b)),
    "set_le": ("ss", lambda m, a, b: ~b.precedes(a)),
}


def _power(model: Model, base: Any, exponent: Any) -> Any:
    low, high = bounds(exponent.terms(model))
    if low == high >= 0:
        return base**low
    if low < 0 or high > _MOST_EXPONENT:
        raise InputError(f"a variable exponent must stay between 0 and {_MOST_EXPONENT}")
    return element([base**k for k in range(low, high + 1)], exponent - low)


def _boolean_at(model: Model, index: Any, xs: Sequence[Condition]) -> Any:
    chosen = element(xs, index - 1)
    require_defined(model, [chosen])
    return chosen == 1


#: The constraints whose last argument is a function of the others.
FUNCTIONS: dict[str, Meaning] = {
    "int_plus": ("iii", lambda m, a, b: a + b),
    "int_times": ("iii", lambda m, a, b: a * b),
    "int_div": ("iii", lambda m, a, b: divide_towards_zero(a, b)[0]),
    "int_mod": ("iii", lambda m, a, b: divide_towards_zero(a, b)[1]),
    "int_abs": ("ii", lambda m, a: abs(a)),
    "int_min": ("iii", lambda m, a, b: minimum([a, b])),
    "int_max": ("iii", lambda m, a, b: maximum([a, b])),
    "int_pow": ("iii", _power),
    "int_pow_fixed": ("iii", _power),
    "array_int_minimum": ("Ii", lambda m, xs: minimum(xs)),
    "array_int_maximum": ("Ii", lambda m, xs: maximum(xs)),
    "bool2int": ("bi", lambda m, a: a + 0),
    "bool_not": ("bb", lambda m, a: ~a),
    "bool_and": ("bbb", lambda m, a, b: a & b),
    "bool_or": ("bbb", lambda m, a, b: a | b),
    "bool_xor": ("bbb", lambda m, a, b: a ^ b),
    "array_bool_and": ("Bb", all_of),
    "array_bool_or": ("Bb", any_of),
    "set_card": ("si", lambda m, s: total(m, [1] * len(s.members), s.members.values())),
    "set_union": ("sss", lambda m, a, b: a.joined(b, operator.or_)),
    "set_intersect": ("sss", lambda m, a, b: a.joined(b, operator.and_)),
    "set_symdiff": ("sss", lambda m, a, b: a.joined(b, operator.xor)),
    "set_diff": ("sss", lambda m, a, b: a.joined(b, lambda x, y: x & ~y)),
}
for _array in ("array", "array_var"):
    FUNCTIONS[f"{_array}_int_element"] = "iIi", lambda m, index, xs: element(xs, index - 1)
    FUNCTIONS[f"{_array}_bool_element"] = "iBb", _boolean_at
    FUNCTIONS[f"{_array}_set_element"] = "iSs", lambda m, index, xs: set_at(m, xs, index - 1)

#: In FlatZinc, these have their result first.
RESULT_FIRST = ("array_int_minimum", "array_int_maximum")


def _table(model: Model, xs: Sequence[Any], values: Sequence[int]) -> None:
    if xs:
        model.table(xs, zip(*[iter(values)] * len(xs), strict=True))


def _regular(
    model: Model,
    xs: Sequence[Any],
    letters: Sequence[int],
    following: Sequence[int],
    start: int,
    finals: Sequence[int],
) -> None:
    steps = product(range(1, len(following) // len(letters) + 1), letters)
    transitions = [(*step, state) for step, state in zip(steps, following, strict=True) if state]
    add_automaton(model, read_terms(model, xs, "regular"), start, transitions, finals)


def _subcircuit(model: Model, xs: Sequence[Any], nodes: Sequence[int]) -> None:
    """Adds that the successors `xs` form one cycle, apart from nodes that are their own."""
    arcs = []
    for tail, x in zip(nodes, xs, strict=True):
        model.require(x.among(nodes))
        arcs += [(tail - nodes[0], head - nodes[0], (x == head).literal(model)) for head in nodes]
    model.add_compound(Cycle(tuple(arcs), directed=True), len(arcs))


def _circuit(model: Model, xs: Sequence[Any], nodes: Sequence[int]) -> None:
    for node, x in zip(nodes, xs, strict=True):
        model.require(x != node)
    _subcircuit(model, xs, nodes)


def _inverse(
    model: Model, f: Sequence[Any], domain: Sequence[int], g: Sequence[Any], image: Sequence[int]
) -> None:
    for xs, values in ((f, image), (g, domain)):
        for x in xs:
            model.require(x.among(values))
    for (i, x), (j, y) in product(zip(domain, f, strict=True), zip(image, g, strict=True)):
        model.require((x == j) == (y == i))


def _spans(starts: Sequence[Any], sizes: Sequence[Any]) -> list[Span[Any]]:
    return [Span(start, size, start + size, 1) for start, size in zip(starts, sizes, strict=True)]


def _no_overlap(model: Model, *axes: list[Span[Any]]) -> None:
    boxes = list(zip(*axes, strict=True))
    if all(bounds(span.size.terms(model))[0] >= 0 for box in boxes for span in box):
        terms = read_terms(model, [x for box in boxes for span in box for x in span], "diffn")
        model.add_compound(NoOverlap(tuple(terms), len(axes)), len(terms))
        return
    for first, second in combinations(boxes, 2):  # Here MiniZinc allows a negative size.
        pairs = zip(first, second, strict=True)
        model.any_of([(a.end <= b.start) | (b.end <= a.start) for a, b in pairs])


def _disjunctive(model: Model, starts: Sequence[Any], sizes: Sequence[Any]) -> None:
    for size in sizes:
        model.require(size >= 0)
    _no_overlap(model, _spans(starts, sizes))


def _cumulative(
    model: Model, starts: Sequence[Any], sizes: Sequence[Any], needs: Sequence[Any], capacity: Any
) -> None:
    for x in (*sizes, *needs, capacity) if starts else ():
        model.require(x >= 0)
    tasks = list(zip(needs, _spans(starts, sizes), strict=True))
    sums = [maximum([x, 0]) for x in (capacity, *needs)] + [x for _, span in tasks for x in span]
    model.add_compound(Cumulative(tuple(read_terms(model, sums, "cumulative"))), len(sums))


#: The global constraints that the folder `library` has MiniZinc leave whole.
GLOBALS: dict[str, Meaning] = {
    "fzn_all_different_int": ("I", Model.all_different),
    "all_different_int": ("I", Model.all_different),
    "everyway_table_int": ("IN", _table),
    "everyway_table_bool": ("BN", _table),
    "everyway_regular": ("IfNnf", _regular),
    "everyway_circuit": ("If", _circuit),
    "everyway_subcircuit": ("If", _subcircuit),
    "everyway_inverse": ("IfIf", _inverse),
    "fzn_lex_less_int": ("II", Model.lex_less),
    "fzn_lex_less_bool": ("BB", Model.lex_less),
    "fzn_lex_lesseq_int": ("II", Model.lex_less_equal),
    "fzn_lex_lesseq_bool": ("BB", Model.lex_less_equal),
    "fzn_disjunctive_strict": ("II", _disjunctive),
    "fzn_cumulative": ("IIIi", _cumulative),
    "fzn_diffn": ("IIII", lambda m, x, y, dx, dy: _no_overlap(m, _spans(x, dx), _spans(y, dy))),
}
