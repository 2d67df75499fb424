"""How many moves a play wastes, as the Manhattan distance tells for the 8-puzzle.

A *token* is a set of facts of which just one is always true, such as the places of one tile. If a
move carries one token at most, a play needs the sum of the tokens' distances from the goal, and
more for each move that brings none nearer. Within a horizon, only so many can be wasted.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from everyway.games.system import System
from everyway.modelling.numbering import Key
from everyway.support.cancelling import cancellable

Carried = dict[int, tuple[list[int], int]]  # by action: where the token may be, and where it goes

#: To carry a token away wastes that move, and one to bring it back. No more is counted.
MOST_WASTE = 2


class Detours(NamedTuple):
    needed: int  # moves, if none is wasted
    waste: list[int]  # at least, by each action
    distances: list[dict[int, int]]  # for each token that counts: from each of its facts


def tokens_among(sums: Iterable[Mapping[int, int]], start: Key) -> list[Collection[int]]:
    """Those of some sums that no move changes which say that just one fact is true."""
    return [own for own in sums if {*own.values()} == {1} == {len(own.keys() & start)}]


def detours(system: System, start: Key, tokens: Iterable[Collection[int]]) -> Detours:
    """From the tokens that the goal places, if there is just one goal."""
    goal = system.goals[0] if len(system.goals) == 1 else {}
    wanted = {facts[0] for facts in goal.values() if len(facts) == 1}
    placed = [(_carried(system, own), own) for own in tokens if wanted.intersection(own)]
    needed, waste, distances, taken = 0, [1] * len(system.actions), [], set[int]()
    # An empty cell is a token too, and every move carries it. So the least carried come first.
    for carried, token in sorted(placed, key=lambda pair: len(pair[0])):
        distance = _distances(carried, min(wanted.intersection(token)))
        (first,) = set(start).intersection(token)
        if taken.isdisjoint(carried) and first in distance:
            taken.update(carried)
            distances.append(distance)
            needed += distance[first]
            for action, (olds, new) in carried.items():
                farthest = max(distance.get(old, 0) for old in olds)
                away = distance[new] - farthest if new in distance else MOST_WASTE
                waste[action] = min(1 + away, MOST_WASTE)
    return Detours(needed, waste, distances)


def _carried(system: System, token: Collection[int]) -> Carried:
    return {
        number: ([f for p in action.sets for f in system.before(action, p) if f in token], new)
        for number, action in enumerate(cancellable(system.actions))
        for new in action.sets.values()
        if new in token
    }


def _distances(carried: Carried, goal: int) -> dict[int, int]:
    """The fewest moves from each of the token's facts to its goal."""
    sources = defaultdict[int, list[int]](list)
    for olds, new in carried.values():
        sources[new] += olds
    distance, queue = {goal: 0}, [goal]
    for fact in queue:
        for old in sources[fact]:
            if old not in distance:
                distance[old] = distance[fact] + 1
                queue.append(old)
    return distance
