"""Finds sums over a game's facts that no move changes, such as the number of white knights.

They follow from the moves, but a solver could only discover them case by case, and again for each
time. Stating them in the model saves that work.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice

from everyway.games.system import System
from everyway.modelling.numbering import Key
from everyway.support.bits import members
from everyway.support.cancelling import cancellable, check_cancelled

Weights = dict[int, int]  # the weight of each fact in a sum

# The search for invariants visits at most this many actions in all, which takes about a second.
_MAX_WORK = 3_000_000
# Weights are propagated through the actions this often. A sum that needs more passes is given up,
# which can slow a solver but never changes a count.
_MAX_PASSES = 4


def invariants(system: System, start: Key) -> Iterator[Weights]:
    """Yields at most one invariant sum for each value that several places can have.

    It first tries the number of places that have the value. It then counts only the places that
    lacked it at the start. In both cases it seeks weights for the other places that make the sum
    constant, as when a stock of marbles falls by one for each marble on the board.
    """
    by_value = defaultdict[Hashable, list[int]](list)
    for fact, (_, value) in enumerate(system.facts[1:], 1):
        by_value[value].append(fact)
    shared = (facts for facts in by_value.values() if len(facts) > 1)
    for facts in islice(shared, _MAX_WORK // (len(system.actions) + len(system.facts))):
        check_cancelled()
        zeros = {f: 0 for fact in facts for f in system.places[system.place_of[fact]]}
        for weighted in (facts, set(facts).difference(start)):
            seed = dict.fromkeys(start, 0) | zeros | dict.fromkeys(weighted, 1)
            if weighted and (weights := _propagate(system, seed)):
                yield weights
                break


def _propagate(system: System, weights: Weights) -> Weights | None:
    """Derives the remaining weights from the condition that no action changes the sum.

    Returns None if the actions contradict each other, or leave some weight undetermined.
    """
    waiting = system.actions
    for _ in range(_MAX_PASSES):
        later = []
        for action in cancellable(waiting):
            signs = dict.fromkeys(action.sets.values(), 1)
            for place in action.sets:
                first, *others = system.before(action, place)
                # The place's old value must have a known weight, or be unique. The default `()`
                # equals neither a weight nor None, so that two unknown weights count as different.
                if any(weights.get(fact) != weights.get(first, ()) for fact in others):
                    return None
                signs[first] = signs.get(first, 0) - 1
            unknown = [fact for fact, sign in signs.items() if sign and fact not in weights]
            change = sum(sign * weights.get(fact, 0) for fact, sign in signs.items())
            if len(unknown) > 1:
                later.append(action)
            elif unknown:
                weights[unknown[0]] = -change * signs[unknown[0]]
            elif change:
                return None
        if not later:
            return {fact: weight for fact, weight in weights.items() if weight}
        waiting = later[::-1]  # a chain of dependent actions may be declared in either order
    return None


def parities(system: System, start: Key, timed: bool) -> list[list[int]]:
    """Returns sets of facts of which an even number is always true, as in peg solitaire.

    With `timed`, a set may contain fact 0, which stands for "an odd number of moves was made". Each
    action gives a linear equation modulo 2, and the sets are a basis of the solutions, found by
    Gaussian elimination.
    """
    if len(system.actions) * len(system.facts) > _MAX_WORK:
        return []
    # A row is a bit mask of facts, of which a solution must contain an even number. The first rows
    # exclude the facts of the start, and fact 0 unless it is wanted.
    rows = [1 << fact for fact in start] + ([] if timed else [1])
    for action in system.actions:
        change = 1  # Every action changes fact 0.
        for place, new in action.sets.items():
            first, *others = system.before(action, place)
            change ^= 1 << first ^ 1 << new
            rows += [1 << first ^ 1 << other for other in others]
        rows.append(change)
    pivots: dict[int, int] = {}  # the reduced rows, each under a fact that no other row has
    for row in cancellable(dict.fromkeys(rows)):
        for fact in members(row):
            row ^= pivots.get(fact, 0)
        if row:
            top = row.bit_length() - 1
            pivots = {f: old ^ row if old >> top & 1 else old for f, old in pivots.items()}
            pivots[top] = row
    free = (fact for fact in range(len(system.facts)) if fact not in pivots)
    return [[fact, *(f for f, row in pivots.items() if row >> fact & 1)] for fact in free]
