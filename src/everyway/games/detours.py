"""Bounds the moves that a play needs, as the Manhattan distance does for the 8-puzzle.

A *play* is a sequence of moves. As in system.py, a *fact* says that a variable of the game has a
certain value, and an *action* is one declared move. Both are given by their numbers.

A *token* is a set of facts of which exactly one is always true, such as the positions of one tile.
If no move shifts two tokens, a play needs at least the sum of the tokens' distances from the goal.
A move that brings no token nearer is *wasted*. A play with a limited number of moves can waste only
the difference between that limit and the sum.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from everyway.games.system import System
from everyway.modelling.numbering import Key
from everyway.support.cancelling import cancellable
from everyway.support.graphs import distances_from

# For each action that shifts a token: the token's possible facts before it, and its fact after it.
Carried = dict[int, tuple[list[int], int]]

#: A move that takes a token away from its goal wastes itself and the move that brings it back.
#: Greater waste is counted as this, which keeps the model small and the bound valid.
MOST_WASTE = 2


class Detours(NamedTuple):
    """A lower bound on the length of a play, and how much each action adds to it."""

    needed: int  # the moves of a play that wastes none
    waste: list[int]  # for each action, the moves that it wastes at least


def tokens_among(sums: Iterable[Mapping[int, int]], start: Key) -> list[Collection[int]]:
    """Returns the tokens among weighted sums of facts whose values no move changes.

    Such a sum is a token if all its weights are 1 and just one of its facts is true at the start.
    """
    return [
        weights
        for weights in sums
        if set(weights.values()) == {1} and len(weights.keys() & start) == 1
    ]


def detours(system: System, start: Key, tokens: Iterable[Collection[int]]) -> Detours:
    """Computes the bound from the tokens that the goal fixes. With several goals, it is zero."""
    goal = system.goals[0] if len(system.goals) == 1 else {}
    wanted = {facts[0] for facts in goal.values() if len(facts) == 1}
    # A token that a copy could carry is left out.
    copied = {place for action in system.actions for place in action.copies}
    usable = (t for t in tokens if copied.isdisjoint(map(system.place_of.__getitem__, t)))
    candidates = [(_shifts(system, token), token) for token in usable if wanted.intersection(token)]
    needed = 0
    waste = [1] * len(system.actions)
    taken: set[int] = set()  # the actions that shift a token already used
    # No action may shift two of the tokens used. In the 8-puzzle, the empty cell is a token that
    # every action shifts, and would exclude all others. So tokens with few actions are tried first.
    for shifts, token in sorted(candidates, key=lambda pair: len(pair[0])):
        distance = _distances(shifts, min(wanted.intersection(token)))
        (start_fact,) = set(start).intersection(token)
        if taken.isdisjoint(shifts) and start_fact in distance:
            taken.update(shifts)
            needed += distance[start_fact]
            for action, (olds, new) in shifts.items():
                # An action wastes one move plus the increase in the token's distance, which is -1
                # for a step towards the goal. The farthest old fact gives the least such increase.
                farthest = max(distance.get(old, 0) for old in olds)
                increase = distance[new] - farthest if new in distance else MOST_WASTE
                waste[action] = min(1 + increase, MOST_WASTE)
    return Detours(needed, waste)


def _shifts(system: System, token: Collection[int]) -> Carried:
    """Returns each action that sets a fact of the token, with the token's old and new facts."""
    return {
        number: ([f for p in action.sets for f in system.before(action, p) if f in token], new)
        for number, action in enumerate(cancellable(system.actions))
        for new in action.sets.values()
        if new in token
    }


def _distances(shifts: Carried, goal: int) -> dict[int, int]:
    """Returns the fewest moves to the goal from each of a token's facts that can reach it."""
    sources = defaultdict[int, list[int]](list)
    for olds, new in shifts.values():
        sources[new] += olds
    return distances_from([goal], sources.__getitem__)
