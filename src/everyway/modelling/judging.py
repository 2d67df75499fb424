"""Checks many solutions against one model quickly, by adding up all its sums at once.

Most constraints say that a weighted sum of literals lies from `low` to `high`. Each such sum has a
bit field in one large integer, so a single addition updates all the sums that contain a variable.

The top bit of a field, with the value `top`, is greater than any value of the sum. Adding the bias
`top - low` therefore sets that bit exactly if the sum is at least `low`, and adding the bias
`top - 1 - high` sets it exactly if the sum exceeds `high`. Two additions thus test all the bounds.

One solution is much like the last, so only the variables that changed are visited.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from operator import ne

from everyway.modelling.constraints import Assignment, Cardinality, Compound
from everyway.modelling.formula import Formula
from everyway.modelling.linear import Linear
from everyway.modelling.mentions import variables_in
from everyway.modelling.terms import TRUE, bounds
from everyway.support.bits import packed
from everyway.support.cancelling import Cancelled, cancellable

# Packing the sums takes time, which pays only once this many solutions have come.
_SOLUTIONS_BEFORE_PACKING = 10
# One large integer is cached for each variable. To bound the memory, the packed sums are not used
# if these integers could take more than this many bits together.
_MOST_BITS = 400_000_000
# A small constraint meets the same few assignments again and again. Each constraint remembers those
# that it accepted, until they have this many true variables in all.
_MOST_REMEMBERED_VARIABLES = 300

WeightedSum = tuple[list[tuple[int, int]], int, int]  # literals with positive weights, and bounds


class Judge:
    """A checker of solutions that gives the verdict of `Formula.accepts`, but faster on many."""

    def __init__(self, model: Formula) -> None:
        self._model = model
        self._checked = 0
        self._packed: _PackedSums | None = None

    def accepts(self, true: Collection[int]) -> bool:
        """Returns whether making just these variables true meets every constraint."""
        self._checked += 1
        if self._checked == _SOLUTIONS_BEFORE_PACKING:
            with suppress(Cancelled):  # This solution has been counted, so it must still be shown.
                sums = _PackedSums(self._model)
                if sums.bits * self._model.variables <= _MOST_BITS:
                    self._packed = sums
        return (self._packed or self._model).accepts(true)


class _PackedSums:
    """The sums of a model as the fields of one integer. Other constraints are tested singly."""

    def __init__(self, model: Formula) -> None:
        self._variables = model.variables
        self._others: list[_Verdicts] = []
        self.bits = 0
        # Each of these lists has pairs of a field's position and a number to add there.
        weights: dict[int, list[tuple[int, int]]] = defaultdict(list)  # by literal
        tops, low_biases, high_biases = [], [], []
        for terms, low, high in cancellable(self._sums(model)):
            total = sum(weight for _, weight in terms)
            top = 1 << (total + 1).bit_length()
            for literal, weight in terms:
                weights[literal].append((self.bits, weight))
            tops.append((self.bits, top))
            # The bounds are clamped, so that no bias is negative or carries into the next field.
            low_biases.append((self.bits, top - min(max(low, 0), total + 1)))
            high_biases.append((self.bits, top - 1 - min(max(high, -1), total)))
            self.bits += top.bit_length()
        self._tops = packed(tops)
        self._low_biases = packed(low_biases)
        self._high_biases = packed(high_biases)
        # At first every variable is false, so the literals that hold are the constant TRUE and all
        # negated variables. The constant FALSE is -TRUE, so it is negative too but is left out.
        self._true: set[int] = set()
        holding = [literal for literal in weights if literal == TRUE or -TRUE < literal < 0]
        self._total = packed(entry for literal in holding for entry in weights[literal])
        # This gives the change in `_total` when the variable v goes from false to true.
        self._increment = cache(lambda v: packed(weights[v]) - packed(weights[-v]))

    def _sums(self, model: Formula) -> Iterator[WeightedSum]:
        """Yields the constraints that are sums, and sets the others aside."""
        yield from _unweighted(model.constraints)
        for compound in model.compounds:
            if (cardinalities := compound.cardinalities()) is not None:
                yield from _unweighted(cardinalities)
            elif isinstance(compound, Linear) and (weighted := _as_one_sum(compound)):
                yield weighted
            else:
                self._others.append(_Verdicts(compound))

    def accepts(self, true: Collection[int]) -> bool:
        chosen = set(true)
        gained = map(self._increment, chosen - self._true)
        lost = map(self._increment, self._true - chosen)
        total = self._total = sum(gained, self._total) - sum(lost)
        self._true = chosen
        tops = self._tops
        if (total + self._low_biases) & tops != tops or (total + self._high_biases) & tops:
            return False
        if not self._others:
            return True
        assignment = Assignment(chosen, self._variables)
        return all(verdicts.holds(chosen, assignment) for verdicts in self._others)


class _Verdicts:
    """A compound constraint, with some assignments of its own variables that it has accepted."""

    def __init__(self, compound: Compound) -> None:
        self._compound = compound
        self._variables = variables_in([compound])
        self._accepted: set[frozenset[int]] = set()

    def holds(self, true: set[int], assignment: Assignment) -> bool:
        if (key := self._variables.intersection(true)) in self._accepted:
            return True
        holds = self._compound.holds(assignment)
        if holds and len(self._accepted) * len(key) < _MOST_REMEMBERED_VARIABLES:
            self._accepted.add(key)
        return holds


def _as_one_sum(linear: Linear) -> WeightedSum | None:
    """Returns an equivalent sum, if the comparison is required or has only one bound."""
    terms, low, high = linear.weighted()
    if linear.truth == TRUE:
        return terms, low, high
    has_low, has_high = map(ne, (linear.low, linear.high), bounds(linear.terms))
    if has_low and has_high:
        return None
    beyond = 1 + sum(weight for _, weight in terms)
    # The total reaches `least` exactly if `is_less` is false. With the weight `beyond` on that
    # literal, one range holds both the totals from `least` up without it, and the lesser with it.
    least, is_less = (low, -linear.truth) if has_low else (high + 1, linear.truth)
    return [*terms, (is_less, beyond)], least, beyond + least - 1


def _unweighted(counts: Iterable[Cardinality]) -> Iterator[WeightedSum]:
    return (([(x, 1) for x in literals], low, high) for literals, low, high in counts)
