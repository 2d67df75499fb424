"""Finds sums over a game's facts that no move changes, such as the number of white knights.

They follow from the moves, but a solver could only discover them case by case, and again for each
time. Stating them in the model saves that work.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from everyway.games.system import Action, System
from everyway.modelling.numbering import Key
from everyway.support.bits import members
from everyway.support.cancelling import cancellable, check_cancelled

Weights = dict[int, int]  # the weight of each fact in a sum

# The search for invariants visits at most this many actions in all, which takes a few seconds.
_MAX_WORK = 3_000_000
# Weights are propagated through the actions this often. A sum that needs more passes is given up,
# which can slow a solver but never changes a count.
_MAX_PASSES = 4


class _Change(NamedTuple):
    """The effect of an action on any sum, in a form that is quick to evaluate."""

    begun: tuple[int, ...]  # the facts whose weights it adds, perhaps several times
    ended: tuple[int, ...]  # those whose weights it subtracts
    #: For each place whose old value may vary, a list with the facts that are begun and ended for
    #: each value. All must change the sum alike, and the first are included above.
    cases: Sequence[Sequence[tuple[list[int], list[int]]]]


def _change(system: System, action: Action) -> _Change:
    needs, sets, _, copies = action
    if not copies and all(len(needs.get(place, ())) == 1 for place in sets):
        return _Change(tuple(sets.values()), tuple([needs[place][0] for place in sets]), ())
    targets: dict[int, list[int]] = {place: [] for place in (*sets, *copies, *copies.values())}
    for target, source in copies.items():
        targets[source].append(target)
    cases = [
        [
            ([system.copied(old, t) for t in onward], [old] * (place in sets or place in copies))
            for old in system.before(action, place)
        ]
        for place, onward in targets.items()
    ]
    begun = *sets.values(), *(fact for case in cases for fact in case[0][0])
    ended = tuple(fact for case in cases for fact in case[0][1])
    return _Change(begun, ended, [case for case in cases if len(case) > 1])


def invariants(system: System, start: Key, most_work: int = _MAX_WORK) -> Iterator[Weights]:
    """Yields at most one invariant sum for each value that several places can have.

    It first tries the number of places that have the value. It then counts only the places that
    lacked it at the start. In both cases it seeks weights for the other places that make the sum
    constant, as when a stock of marbles falls by one for each marble on the board. It visits about
    `most_work` actions.
    """
    by_value = defaultdict[Hashable, list[int]](list)
    for fact, (_, value) in enumerate(system.facts[1:], 1):
        by_value[value].append(fact)
    shared = (facts for facts in by_value.values() if len(facts) > 1)
    changes = [_change(system, action) for action in cancellable(system.actions)]
    for facts in islice(shared, min(most_work, _MAX_WORK) // (len(changes) + len(system.facts))):
        check_cancelled()
        zeros = {f: 0 for fact in facts for f in system.places[system.place_of[fact]]}
        for weighted in (facts, set(facts).difference(start)):
            seed = dict.fromkeys(start, 0) | zeros | dict.fromkeys(weighted, 1)
            if weighted and (weights := _propagate(changes, seed)):
                yield weights
                break


def _propagate(changes: Sequence[_Change], weights: Weights) -> Weights | None:
    """Derives the remaining weights from the condition that no action changes the sum.

    Returns None if the actions contradict each other, or leave some weight undetermined.
    """

    def total(begun: Sequence[int], ended: Sequence[int]) -> int | None:
        try:
            return sum(map(weights.__getitem__, begun)) - sum(map(weights.__getitem__, ended))
        except KeyError:
            return None

    waiting = changes
    for _ in range(_MAX_PASSES):
        later = []
        for change in cancellable(waiting):
            begun, ended, cases = change
            for case in cases:
                if len(totals := {total(*facts) for facts in case}) > 1 or None in totals:
                    return None
            if (known := total(begun, ended)) is not None:
                if known:
                    return None
                continue
            signs = Counter(begun)
            signs.subtract(ended)
            unknown = [fact for fact, sign in signs.items() if sign and fact not in weights]
            known = sum(sign * weights.get(fact, 0) for fact, sign in signs.items())
            if len(unknown) > 1:
                later.append(change)
            elif unknown:
                weights[unknown[0]] = -known * signs[unknown[0]]
            elif known:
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
    if system.has_copies or len(system.actions) * len(system.facts) > _MAX_WORK:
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
