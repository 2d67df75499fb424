"""How long a play can be, where the moves use something up.

A *potential* gives each fact a weight, and a state the sum of its facts' weights. If every move
lowers it, as a jump does the number of pegs, then no play can go on for ever.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import count
from typing import NamedTuple

from everyway.games.system import Action, Allowed, System
from everyway.modelling.numbering import Key
from everyway.support.cancelling import cancellable

Pick = Callable[[Iterable[int]], int]

_MOST_TRIED = 8  # potentials of each kind; one that works is nearly always among the first


class Lengths(NamedTuple):
    """Bounds on the moves of a play that reaches a goal."""

    least: int = 0
    most: int | None = None
    #: Potentials that every move lowers by the same amount: their weights, and that amount.
    gauges: Sequence[tuple[dict[int, int], int]] = ()

    @property
    def is_graded(self) -> bool:
        """Whether all plays to one state are known to be equally long."""
        return bool(self.gauges)


def lengths(system: System, start: Key) -> Lengths:
    """The narrowest bounds that a few simple potentials give."""
    least, most, gauges = 0, [], []
    for weights in _potentials(system):
        potential = _Potential(system, weights)
        if not (drops := potential.drops()):
            continue
        # From the start to a goal, it falls by something between these.
        first = sum(weights[fact] for fact in start)
        ends = (
            potential.at(goal, pick) for goal in cancellable(system.goals) for pick in (min, max)
        )
        falls = [first - end for end in ends] or [0]
        least = max(least, -(-min(falls) // max(drops)))
        most.append(max(max(falls), 0) // min(drops))
        gauge = {fact: weight for fact, weight in enumerate(weights) if weight}, min(drops)
        gauges += [gauge] if len(drops) == 1 and gauge not in gauges else []
    return Lengths(least, min(most, default=None), gauges)


class _Potential:
    """`pick` is `min` or `max`, for the least or the most that it may be."""

    def __init__(self, system: System, weights: Sequence[int]) -> None:
        self._system, self._weights = system, weights
        places = [weights[facts.start : facts.stop] for facts in system.places]
        self._extremes: dict[Pick, list[int]] = {p: list(map(p, places)) for p in (min, max)}
        self._totals = {pick: sum(own) for pick, own in self._extremes.items()}

    def _of_place(self, place: int, needs: Allowed, pick: Pick) -> int:
        if place not in needs:
            return self._extremes[pick][place]
        return pick(self._weights[fact] for fact in needs[place])

    def at(self, needs: Allowed, pick: Pick) -> int:
        """Its value in a state that meets the needs."""
        free = self._totals[pick] - sum(self._extremes[pick][place] for place in needs)
        return free + sum(self._of_place(place, needs, pick) for place in needs)

    def drops(self) -> set[int] | None:
        """The least and the most by which each action lowers it; None if one may not."""
        drops = set()
        for needs, sets, _ in cancellable(self._system.actions):
            for pick in (min, max):
                drop = sum(self._of_place(p, needs, pick) - self._weights[sets[p]] for p in sets)
                if drop <= 0:
                    return None
                drops.add(drop)
        return drops


def _potentials(system: System) -> Iterator[list[int]]:
    """How many places have one value, or lack it; then how often some places can still change."""
    facts = system.facts
    for action in system.actions[:1]:
        for place, new in list(action.sets.items())[:_MOST_TRIED]:
            for fact, sign in ((system.before(action, place)[0], 1), (new, -1)):
                yield [0, *(sign * (value == facts[fact][1]) for _, value in facts[1:])]
    heights = _heights(system)
    for places in _never_together(system.actions, heights)[:_MOST_TRIED]:
        yield [heights[p][f] if p in places else 0 for f, p in enumerate(system.place_of)]
    yield [heights[p][f] if p in heights else 0 for f, p in enumerate(system.place_of)]


def _heights(system: System) -> dict[int, dict[int, int]]:
    """For each place that never gets a value back: how often it can change, from each value."""
    onward = defaultdict[int, dict[int, set[int]]](lambda: defaultdict(set))
    for action in cancellable(system.actions):
        for place, new in action.sets.items():
            # With no need the place may have that value already, which is a cycle by itself.
            for old in action.needs.get(place, [new]):
                onward[place][old].add(new)
    heights = {}
    for place, graph in onward.items():
        own = dict.fromkeys(system.places[place], 0)
        try:
            for fact in TopologicalSorter(graph).static_order():
                own[fact] = max((own[new] + 1 for new in graph.get(fact, ())), default=0)
        except CycleError:
            continue
        heights[place] = own
    return heights


def _never_together(actions: Sequence[Action], places: Mapping[int, object]) -> list[set[int]]:
    """The places in groups of which no action changes two, such as all holes or all stocks."""
    rivals, group_of, groups = defaultdict[int, set[int]](set), dict[int, int](), defaultdict(set)
    for action in cancellable(actions):
        for place in (own := action.sets.keys() & places.keys()):
            rivals[place] |= own
    for place in sorted(places):
        taken = set(map(group_of.get, rivals[place]))
        group_of[place] = next(number for number in count() if number not in taken)
        groups[group_of[place]].add(place)
    return list(groups.values())
