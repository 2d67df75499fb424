"""The decomposition of a sum: a decision diagram if that is small, and binary adders if not.

A diagram has a node for each partial sum from which the range can still be met or missed, so a
solver sees a dead end early. Adders propagate poorly, but grow only with the digits of the numbers.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from itertools import accumulate

from everyway.modelling.constraints import Gates
from everyway.modelling.terms import FALSE, TRUE, Term, bounds

_MOST_EDGES = 200_000  # A diagram with this many edges takes about a second to write.
# Over binary digits a diagram is either small or hopeless, so it is given up sooner.
_MOST_EDGES_IN_BINARY = 1000


def encode_sum(
    gates: Gates, terms: Sequence[Term], low: int, high: int, truth: int, *, in_binary: bool = False
) -> None:
    """Adds that the literal `truth` is true exactly if the sum is from `low` to `high`.

    The terms must be narrow. `in_binary` says that some of them are the digits of wide integers.
    """
    # The terms with the widest range come first, because they decide the comparison soonest.
    terms = sorted(terms, key=lambda term: term.bounds[0] - term.bounds[1])
    layers = _layers(terms, low, high, _MOST_EDGES_IN_BINARY if in_binary else _MOST_EDGES)
    if layers is None and in_binary and (low, truth) == (high, TRUE):
        above_least = low - bounds(terms)[0]
        for place, digit in enumerate(binary_digits(gates, terms)):
            gates.clause(digit if above_least >> place & 1 else -digit)
        return
    if layers is None:
        inside = _by_adders(gates, terms, low, high)
        gates.clause(-truth, inside)
        gates.clause(truth, -inside)
        return
    # One diagram makes `truth` imply that the sum is inside, and another does the converse.
    for goal, guard in ((True, truth), (False, -truth)):
        if guard != FALSE:
            gates.clause(-guard, _by_diagram(gates, layers, goal))


class _DiagramLayer:
    """The layer of a diagram that decides one term. `rest` bounds the sum of the later terms."""

    def __init__(self, term: Term, rest: tuple[int, int], low: int, high: int) -> None:
        self.values, self.literals = zip(*term.choices(), strict=True)
        # After this term, a partial sum in `_possible` can still end inside the range, and one in
        # `sure` cannot end outside it.
        self._possible = low - rest[1], high - rest[0]
        self.sure = range(low - rest[0], high - rest[1] + 1)
        self.sums: list[int] = []  # the partial sums before this term that are still undecided

    def window(self, before: int) -> slice:
        """Returns the slice of `values` with which the sum `before` can still end in the range."""
        first, last = (end - before for end in self._possible)
        return slice(bisect_left(self.values, first), bisect_right(self.values, last))


def _layers(
    terms: Sequence[Term], low: int, high: int, most_edges: int
) -> list[_DiagramLayer] | None:
    """Returns the layers of the diagram with their partial sums, or None if it is too large."""
    # From the last term backwards, `rests` has the bounds of the sum of the terms after each one.
    ends = [term.bounds for term in terms[:0:-1]]
    rests = list(accumulate(ends, lambda a, b: (a[0] + b[0], a[1] + b[1]), initial=(0, 0)))
    layers = []
    sums = {0}
    edges = 0
    for term, rest in zip(terms, rests[::-1], strict=True):
        layer = _DiagramLayer(term, rest, low, high)
        layers.append(layer)
        layer.sums = sorted(sums)
        sums = set()
        for before in layer.sums:
            values = layer.values[layer.window(before)]
            edges += len(values)
            if edges > most_edges:
                return None
            sums.update(before + value for value in values if before + value not in layer.sure)
    return layers


def _by_diagram(gates: Gates, layers: Sequence[_DiagramLayer], inside: bool) -> int:
    """Returns a literal that implies that the sum is in the range, or out of it if not `inside`.

    The literal is free to be true whenever that is so.
    """
    below: dict[int, int] = {}  # the node for each partial sum in the next layer
    met, missed = (TRUE, FALSE) if inside else (FALSE, TRUE)
    for layer in reversed(layers):
        nodes: dict[int, int] = {}
        shared: dict[Hashable, int] = {}  # Partial sums with the same edges share one node.
        for before in layer.sums:
            window = layer.window(before)
            # A sum that has no node in the next layer is sure to end inside the range.
            children = tuple(below.get(before + value, met) for value in layer.values[window])
            if (key := (window.start, children)) not in shared:
                has_all_values = len(children) == len(layer.values)
                edges = list(zip(layer.literals[window], children, strict=True))
                shared[key] = _node(gates, edges, None if has_all_values else missed)
            nodes[before] = shared[key]
        below = nodes
    return below[0]


def _node(gates: Gates, edges: Sequence[tuple[int, int]], otherwise: int | None) -> int:
    """Returns a node of the diagram: a literal that implies the child of the edge that is taken.

    An edge is the literal of a value and a child node. If no edge's literal is true, the node
    implies `otherwise`, which is None if the edges cover all values.
    """
    children: dict[int, None] = dict.fromkeys(child for _, child in edges)
    if otherwise is not None:
        children[otherwise] = None
    if len(children) == 1:
        return next(iter(children))
    open_edges = [(literal, child) for literal, child in edges if child != FALSE]
    if otherwise != TRUE and len(open_edges) == 1:
        return gates.all_of(*open_edges[0])
    node = gates.helper()
    if otherwise != TRUE:
        if otherwise == FALSE or len(open_edges) < len(edges):
            gates.clause(-node, *(literal for literal, _ in open_edges))
        gates.clause(-node, *children)  # This is implied, but a solver would be slow to learn it.
    for literal, child in edges:
        gates.clause(-node, -literal, child)
    return node


def binary_digits(gates: Gates, terms: Sequence[Term]) -> list[int]:
    """Returns the binary digits of the sum of narrow terms less its least value, lowest first."""
    # Each term, less its least value, is written in binary. A column has the bits of one place.
    columns: dict[int, deque[int]] = defaultdict(deque)
    for term in terms:
        least, most = term.bounds
        choices = term.choices()
        for place in range((most - least).bit_length()):
            columns[place].append(gates.any_of(*(x for v, x in choices if v - least >> place & 1)))
    least, most = bounds(terms)
    digits = []
    for place in range((most - least).bit_length()):
        bits = columns[place]
        while len(bits) > 1:  # A full adder turns three bits into one, and a carry.
            a, b, c = (bits.popleft() if bits else FALSE for _ in range(3))
            half = gates.differ(a, b)
            bits.append(gates.differ(half, c))
            columns[place + 1].append(gates.any_of(gates.all_of(a, b), gates.all_of(half, c)))
        digits.append(bits[0] if bits else FALSE)
    return digits


def _by_adders(gates: Gates, terms: Sequence[Term], low: int, high: int) -> int:
    """Returns a literal that is true exactly if the sum is in the range."""
    least, most = bounds(terms)
    digits = binary_digits(gates, terms)

    def at_most(bound: int) -> int:
        if not 0 <= bound < most - least:
            return FALSE if bound < 0 else TRUE
        is_within = TRUE  # The digits up to this place are at most those of the bound.
        for place, digit in enumerate(digits):
            gate = gates.any_of if bound >> place & 1 else gates.all_of
            is_within = gate(-digit, is_within)
        return is_within

    return gates.all_of(at_most(high - least), -at_most(low - least - 1))
