"""Bounds the length of a play, in games whose moves use something up.

A *potential* gives each fact a weight, and each state the sum of its facts' weights. If every move
lowers it, as a jump lowers the number of pegs, then no play can go on for ever.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import count
from typing import NamedTuple

from everyway.games.system import Action, Allowed, System
from everyway.modelling.numbering import Key
from everyway.support.cancelling import cancellable

Pick = Callable[[Iterable[int]], int]  # `min` for a lower bound, or `max` for an upper bound

# This many potentials of each kind are tried. One that works is nearly always among the first.
_MAX_CANDIDATES = 8


class Lengths(NamedTuple):
    """Bounds on the moves of a play that reaches a goal."""

    least: int = 0
    most: int | None = None  # None if no upper bound is known
    #: Potentials that every move lowers by the same amount: their weights, and that amount.
    steady_potentials: Sequence[tuple[dict[int, int], int]] = ()

    @property
    def is_graded(self) -> bool:
        """Whether all plays to one state are known to be equally long."""
        return bool(self.steady_potentials)


def lengths(system: System, start: Key) -> Lengths:
    """Returns the narrowest bounds that a few simple potentials give."""
    least = 0
    upper_bounds = []
    steady_potentials = []
    for weights in _potentials(system):
        potential = _Potential(system, weights)
        if not (drops := potential.drops()):
            continue
        at_start = sum(weights[fact] for fact in start)
        at_goals = (
            potential.at(goal, pick) for goal in cancellable(system.goals) for pick in (min, max)
        )
        # From the start to a goal, the potential falls by an amount within the range of these.
        falls = [at_start - at_goal for at_goal in at_goals] or [0]
        least = max(least, -(-min(falls) // max(drops)))  # The division rounds up.
        upper_bounds.append(max(max(falls), 0) // min(drops))
        steady = {fact: weight for fact, weight in enumerate(weights) if weight}, min(drops)
        if len(drops) == 1 and steady not in steady_potentials:
            steady_potentials.append(steady)
    return Lengths(least, min(upper_bounds, default=None), steady_potentials)


class _Potential:
    """A weight for each fact, with bounds on the sum in states that are only partly known."""

    def __init__(self, system: System, weights: Sequence[int]) -> None:
        self._system = system
        self._weights = weights
        places = [weights[facts.start : facts.stop] for facts in system.places]
        self._extremes: dict[Pick, list[int]] = {p: list(map(p, places)) for p in (min, max)}
        self._totals = {pick: sum(extremes) for pick, extremes in self._extremes.items()}

    def _of_place(self, place: int, needs: Allowed, pick: Pick) -> int:
        if place not in needs:
            return self._extremes[pick][place]
        return pick(self._weights[fact] for fact in needs[place])

    def at(self, needs: Allowed, pick: Pick) -> int:
        """Returns the least or the greatest potential of a state that meets the needs."""
        changes = (self._of_place(p, needs, pick) - self._extremes[pick][p] for p in needs)
        return self._totals[pick] + sum(changes)

    def drops(self) -> set[int] | None:
        """Returns the least and the greatest amount by which each action lowers the potential.

        Returns None if some action might not lower it.
        """
        drops = set()
        for action in cancellable(self._system.actions):
            needs, sets, _, copies = action
            for pick in (min, max):
                drop = sum(self._of_place(p, needs, pick) for p in (*sets, *copies))
                drop -= sum(map(self._weights.__getitem__, sets.values()))
                for target in copies:
                    carried = self._system.carried(action, target).values()
                    drop += pick(-self._weights[fact] for fact in carried)
                if drop <= 0:
                    return None
                drops.add(drop)
        return drops


def _potentials(system: System) -> Iterator[list[int]]:
    """Yields candidate potentials, each as a list of weights indexed by fact.

    The first kind counts the places that have a certain value, or that lack it. The second kind
    counts how often the places of some set can still change.
    """
    facts = system.facts
    # A potential must fall with every action, so the values of any one action are enough to try.
    for action in system.actions[:1]:
        for place, new in list(action.sets.items())[:_MAX_CANDIDATES]:
            for fact, sign in ((system.before(action, place)[0], 1), (new, -1)):
                yield [0, *(sign * (value == facts[fact][1]) for _, value in facts[1:])]
    heights = _heights(system)
    for places in _never_together(system.actions, heights)[:_MAX_CANDIDATES]:
        yield [heights[p][f] if p in places else 0 for f, p in enumerate(system.place_of)]
    yield [heights[p][f] if p in heights else 0 for f, p in enumerate(system.place_of)]


def _heights(system: System) -> dict[int, dict[int, int]]:
    """Returns, by place and then by fact, how many more times the place can change at most.

    It leaves out the places that never change, and those that might return to an earlier value.
    """
    successors = defaultdict[int, dict[int, set[int]]](lambda: defaultdict(set))
    for action in cancellable(system.actions):
        for place, new in action.sets.items():
            # If the action needs nothing of the place, the place may have the new value already.
            # That counts as a cycle.
            for old in action.needs.get(place, [new]):
                successors[place][old].add(new)
        for place in action.copies:  # A copy counts as a cycle too.
            successors[place][0].add(0)
    heights = {}
    for place, graph in successors.items():
        height = dict.fromkeys(system.places[place], 0)
        try:
            for fact in TopologicalSorter(graph).static_order():
                height[fact] = max((height[new] + 1 for new in graph.get(fact, ())), default=0)
        except CycleError:
            continue
        heights[place] = height
    return heights


def _never_together(actions: Sequence[Action], places: Mapping[int, object]) -> list[set[int]]:
    """Splits the places into sets of which no action changes two, by greedy colouring."""
    rivals = defaultdict[int, set[int]](set)
    for action in cancellable(actions):
        changed = action.sets.keys() & places.keys()
        for place in changed:
            rivals[place] |= changed
    colour_of: dict[int, int] = {}
    by_colour = defaultdict(set)
    for place in sorted(places):
        taken = set(map(colour_of.get, rivals[place]))
        colour_of[place] = next(number for number in count() if number not in taken)
        by_colour[colour_of[place]].add(place)
    return list(by_colour.values())
