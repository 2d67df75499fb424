"""Derives lower bounds on the cost from a state to a goal, for iterative deepening.

A *token* is a set of facts of which exactly one is always true, such as the positions of one tile,
or the values of one place. A *pattern* is a few tokens, for which patterns.hpp builds a table of
costs. If no move shifts two tokens, the costs of all patterns can be added. Otherwise the highest
counts, and a search backwards from the goal states gives a further bound.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import product
from math import prod

from everyway.games.puzzle import GamePuzzle
from everyway.games.system import System
from everyway.modelling.numbering import Key
from everyway.support.cancelling import cancellable
from everyway.support.graphs import distances_from

# With fewer tokens, the bound skips too few states to pay for the restarts.
_FEWEST_TOKENS = 4
# Costs are added only if that takes in this share of all tokens, and not just a few by chance.
_LEAST_ADDITIVE_SHARE = 1 / 3
# A search backwards is made only from at most this many goal states.
_MOST_GOAL_STATES = 10_000
# The index of a pattern's table has at most this many bits.
_MOST_BITS = 30
# Tokens that no move shifts together are chosen greedily, with this many different first choices.
_TRIES = 3
# Additive tokens are divided into patterns in this many ways, of which the highest sum counts.
_DIVISIONS = 2
# A pattern's next token is chosen among this many, so that a game with very many does not stall.
_MOST_COMPARED = 32


class _Token:
    """A token, with the moves that shift it."""

    def __init__(self, system: System, facts: Collection[int]) -> None:
        self.facts = sorted(facts)
        self.bits = (len(facts) - 1).bit_length()
        #: Whether its position before each action can be told from that after it.
        self.is_traceable = True
        #: For each action that can shift it, the places where it may arrive.
        self.arrivals = defaultdict[int, set[int]](set)
        #: For each place, those from which a move brings it there.
        self.origins = defaultdict[int, set[int]](set)
        #: The place where the first goal has it.
        self.home = -1

    def note_shift(self, action: int, origin: int, arrival: int) -> None:
        self.arrivals[action].add(arrival)
        self.origins[arrival].add(origin)

    @cached_property
    def distances(self) -> dict[int, int]:
        """The fewest moves from each place to its home."""
        return distances_from([self.home], self.origins.__getitem__)


class LowerBounds:
    """The tokens and the goal states of a game. Finding the tokens may take `most_work` steps."""

    def __init__(self, game: GamePuzzle, most_work: int) -> None:
        system = game.system
        self._divided: dict[int, list[list[list[list[int]]]]] = {}  # by the size of a pattern
        # If every move uses something up, the bounds hardly ever skip a state.
        is_useful = game.lengths.most == game.most_moves and not game.lengths.is_graded
        # A move of several steps would count as several moves in a table.
        has_tables = is_useful and game.chain == 1
        candidates = [*game.tokens(most_work), *system.places] if has_tables else []
        tokens = sorted(_usable(system, candidates), key=lambda token: len(token.arrivals))
        tries = (_never_shifted_together(tokens[first:]) for first in range(_TRIES))
        apart = max(tries, key=len)
        self.is_additive = len(apart) >= max(_FEWEST_TOKENS, _LEAST_ADDITIVE_SHARE * len(tokens))
        others = tokens if len(tokens) >= _FEWEST_TOKENS else []
        self.tokens = apart if self.is_additive else others
        self.goal_states = _goal_states(system) if is_useful and not self.is_additive else []

    def divisions(self, entries: int) -> list[list[list[list[int]]]]:
        """Returns a few ways to divide the tokens into patterns, with each token as its facts.

        The patterns are the largest whose tables have about this many entries in all.
        """
        if not self.tokens:
            return []
        ways = _DIVISIONS if self.is_additive else 1
        bits, count = max(token.bits for token in self.tokens), len(self.tokens)
        sizes = {-(-count // patterns) for patterns in range(1, count + 1)}
        fitting = (
            size
            for size in sizes
            if size * bits <= _MOST_BITS and ways * (count // size) * 2 ** (size * bits) <= entries
        )
        size = max(fitting, default=1)
        if size not in self._divided:
            self._divided[size] = [_clusters(self.tokens, size, way) for way in range(ways)]
        return self._divided[size]


def _clusters(tokens: Sequence[_Token], size: int, way: int) -> list[list[list[int]]]:
    """Divides the tokens into patterns of this size whose goals lie close together.

    Such tokens get in each other's way the most. Each `way` settles ties differently.
    """

    def remoteness(token: _Token, others: Sequence[_Token]) -> int:
        return sum(token.distances.get(other.home, len(tokens)) for other in others)

    left = sorted(tokens, key=lambda token: token.home, reverse=bool(way % 2))
    patterns = []
    while left:
        pattern = [max(left[:_MOST_COMPARED], key=partial(remoteness, others=left))]
        left.remove(pattern[0])
        while left and len(pattern) < size:
            pattern.append(min(left[:_MOST_COMPARED], key=partial(remoteness, others=pattern)))
            left.remove(pattern[-1])
        patterns.append([token.facts for token in pattern])
    return patterns


def _usable(system: System, candidates: Iterable[Collection[int]]) -> list[_Token]:
    """Returns the tokens whose position every goal fixes, and that can be traced backwards."""
    fixed = [{facts[0] for facts in goal.values() if len(facts) == 1} for goal in system.goals]
    tokens = []
    tokens_with = defaultdict[int, list[_Token]](list)
    for facts in cancellable(candidates):
        if fixed and len(facts) > 1 and all(len(goal.intersection(facts)) == 1 for goal in fixed):
            tokens.append(token := _Token(system, facts))
            token.home = system.place_of[min(fixed[0].intersection(facts))]
            for fact in facts:
                tokens_with[fact].append(token)
    for number, action in enumerate(cancellable(system.actions)):
        needed = [facts[0] for facts in action.needs.values() if len(facts) == 1]
        origins = {token: system.place_of[fact] for fact in needed for token in tokens_with[fact]}
        for place, new in action.sets.items():
            for token in tokens_with[new]:
                token.is_traceable &= token in origins
                token.note_shift(number, origins.get(token, place), place)
        for target, source in action.copies.items():
            for old, new in system.carried(action, target).items():
                for token in tokens_with[new]:
                    token.is_traceable &= token in tokens_with[old]
                    token.note_shift(number, source, target)
    return [token for token in tokens if token.is_traceable and token.arrivals]


def _never_shifted_together(tokens: Iterable[_Token]) -> list[_Token]:
    """Returns some of the tokens, of which each action brings at most one to a new position.

    That is so if they share no fact, and all that an action can shift arrive at the same place.
    """
    chosen = []
    arrivals: dict[int, set[int]] = {}
    taken: set[int] = set()
    for token in cancellable(tokens):
        if taken.isdisjoint(token.facts) and all(
            len(places) == 1 and arrivals.get(action, places) == places
            for action, places in token.arrivals.items()
        ):
            chosen.append(token)
            arrivals |= token.arrivals
            taken.update(token.facts)
    return chosen


def _goal_states(system: System) -> list[Key]:
    """Returns every state that meets a goal, or none if they are too many."""
    states: list[Key] = []
    for goal in cancellable(system.goals):
        choices = [goal.get(place, facts) for place, facts in enumerate(system.places)]
        if len(states) + prod(map(len, choices)) > _MOST_GOAL_STATES:
            return []
        states += product(*choices)
    return states
