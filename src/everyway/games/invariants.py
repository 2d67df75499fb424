"""Sums over a game's facts that no move changes, such as the number of white knights.

They follow from the moves, but a solver could find that out only case by case and for each time.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice

from everyway.games.system import System
from everyway.modelling.numbering import Key
from everyway.support.bits import members
from everyway.support.cancelling import cancellable, check_cancelled

Weights = dict[int, int]  # by fact

_MOST_WORK = 3_000_000  # actions, over all values that are tried; about a second's worth
_PASSES = 4  # through the actions, for one value


def invariants(system: System, start: Key) -> Iterator[Weights]:
    """For each value: how many places have it, or how many got it plus what a stock has left."""
    by_value = defaultdict[Hashable, list[int]](list)
    for fact, (_, value) in enumerate(system.facts[1:], 1):
        by_value[value].append(fact)
    shared = (facts for facts in by_value.values() if len(facts) > 1)
    for facts in islice(shared, _MOST_WORK // (len(system.actions) + len(system.facts))):
        check_cancelled()
        counted = {f: 0 for fact in facts for f in system.places[system.place_of[fact]]}
        for own in (facts, set(facts).difference(start)):
            known = dict.fromkeys(start, 0) | counted | dict.fromkeys(own, 1)
            if own and (weights := _completed(system, known)):
                yield weights
                break


def _completed(system: System, weights: Weights) -> Weights | None:
    """The weights with those that the actions then force; None if they force two, or too few."""
    waiting = system.actions
    for _ in range(_PASSES):
        later = []
        for action in cancellable(waiting):
            signs = dict.fromkeys(action.sets.values(), 1)
            for place in action.sets:
                first, *others = system.before(action, place)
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
        waiting = later[::-1]  # a stock's moves are declared upwards or downwards
    return None


def parities(system: System, start: Key, timed: bool) -> list[list[int]]:
    """Sets of facts of which an even number is always true, as in the colourings of solitaire.

    With `timed` a set may have fact 0, which stands for "an odd number of moves was made". They are
    a basis of the solutions of one equation modulo 2 for each action, by Gaussian elimination.
    """
    if len(system.actions) * len(system.facts) > _MOST_WORK:
        return []
    rows = [1 << fact for fact in start] + ([] if timed else [1])
    for action in system.actions:
        change = 1
        for place, new in action.sets.items():
            first, *others = system.before(action, place)
            change ^= 1 << first ^ 1 << new
            rows += [1 << first ^ 1 << other for other in others]
        rows.append(change)
    pivots: dict[int, int] = {}  # each row by its highest fact, which no other row has
    for row in cancellable(dict.fromkeys(rows)):
        for fact in members(row):
            row ^= pivots.get(fact, 0)
        if row:
            top = row.bit_length() - 1
            pivots = {f: own ^ row if own >> top & 1 else own for f, own in pivots.items()}
            pivots[top] = row
    free = (fact for fact in range(len(system.facts)) if fact not in pivots)
    return [[fact, *(f for f, row in pivots.items() if row >> fact & 1)] for fact in free]
