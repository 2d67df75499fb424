"""A game in numbers: the transition system that the model and the compiled search start from.

A *fact* is a place with one of its values. Facts are numbered from 1, place by place, and a state
is the numbers of its facts, in order. A place can have its first value, and those that moves set.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, product
from typing import Any, NamedTuple

from everyway.games.declared.game import Declaration, Needs, Place, Value
from everyway.modelling.numbering import Key
from everyway.support import limits
from everyway.support.cancelling import cancellable

Allowed = dict[int, tuple[int, ...]]  # for some places by number, the facts that each may have
Change = tuple[frozenset[int], frozenset[int]]
ByLabel = dict[Hashable, list[int]]  # numbers of actions


class Action(NamedTuple):
    """A declaration in numbers, without the needs that always hold."""

    needs: Allowed
    sets: dict[int, int]  # the new fact of each place that it may change
    declared: Declaration


class System:
    """Declarations and goals that need a value which their place never has are left out."""

    def __init__(
        self, start: Mapping[Place, Value], moves: Sequence[Declaration], goals: Iterable[Needs]
    ) -> None:
        values = {where: {value: None} for where, value in start.items()}
        for move in cancellable(moves):
            for where, value in move.sets.items():
                values[where][value] = None
        limits.require(sum(map(len, values.values())), limits.VARIABLES, "values of all places")
        self.numbers: dict[Hashable, int] = {}
        self.places: list[range] = []  # the facts of each
        self.place_of = [-1]  # each fact
        self._by_place: dict[Place, tuple[int, dict[Value, int]]] = {}
        for number, (where, own) in enumerate(values.items()):
            self.places.append(facts := range(len(self.place_of), len(self.place_of) + len(own)))
            self.place_of += [number] * len(own)
            self._by_place[where] = number, dict(zip(own, facts, strict=True))
            self.numbers.update(zip([(where, value) for value in own], facts, strict=True))
        self.facts: list[Any] = [None, *self.numbers]
        self.actions = [action for move in cancellable(moves) if (action := self._action(move))]
        self.goals = [goal for goal in map(self._allowed, goals) if goal is not None]

    def _allowed(self, needs: Needs) -> Allowed | None:
        """The needs in numbers, or None if they can never hold."""
        allowed = {}
        for where, values in needs.items():
            place, numbers = self._by_place[where]
            if not (facts := [numbers[value] for value in values if value in numbers]):
                return None
            if len(facts) < len(numbers):
                allowed[place] = tuple(sorted(facts))
        return allowed

    def _action(self, move: Declaration) -> Action | None:
        if (needs := self._allowed(move.needs)) is None:
            return None
        sets = {}
        for where, value in move.sets.items():
            place, numbers = self._by_place[where]
            if len(numbers) > 1 and needs.get(place) != (numbers[value],):
                sets[place] = numbers[value]
        return Action(needs, sets, move)

    def key(self, facts: Iterable[Hashable]) -> Key:
        """The state that has these facts."""
        return tuple(sorted(map(self.numbers.__getitem__, facts)))

    def before(self, action: Action, place: int) -> Sequence[int]:
        """The facts that the place may have when the action is legal."""
        return action.needs.get(place, self.places[place])

    def change(self, action: Action) -> Change | None:
        """The facts that it ends and those that it begins, if its needs leave no doubt."""
        olds = [action.needs.get(place, ()) for place in action.sets]
        if not olds or any(len(facts) != 1 for facts in olds):
            return None
        return frozenset(chain(*olds)), frozenset(action.sets.values())

    @cached_property
    def followers(self) -> list[list[int]]:
        """For each action, those that can go on from it within one move."""
        leaving = defaultdict(list)
        for number, action in enumerate(self.actions):
            if link := action.declared.link:
                leaving[link[0]].append(number)
        return [leaving[link[1]] if (link := a.declared.link) else [] for a in self.actions]

    @cached_property
    def may_clash(self) -> bool:
        """Whether two actions of one label have needs that do not keep them apart."""
        by_label = defaultdict(list)
        for action in self.actions:
            by_label[action.declared.label].append(action.needs)
        return not all(map(_exclude_each_other, cancellable(by_label.values())))

    @cached_property
    def twins(self) -> dict[int, list[tuple[int, Allowed]]]:
        """For an action, each earlier one of another label that can lead to the same state.

        Each comes with what a state needs for that, besides the needs of the action itself.
        """
        lists, found = defaultdict[Hashable, ByLabel](lambda: defaultdict(list)), {}
        for number, action in enumerate(cancellable(self.actions)):
            # A shortest play has no move that changes nothing, so twins set a fact in common. If
            # each says just what it changes, that must be the same.
            sure = [f for place, f in action.sets.items() if f not in self.before(action, place)]
            change = self.change(action)
            keys: list[Hashable] = [change] if change else []
            keys += product(
                ["vague"] if change else ["vague", "exact"], sure[:1] or action.sets.values()
            )
            label = action.declared.label
            groups = (own for key in keys for other, own in lists[key].items() if other != label)
            rivals = cancellable(sorted(set(chain.from_iterable(groups))))
            pairs = ((n, self._alike(self.actions[n], action)) for n in rivals)
            if own := [(other, needs) for other, needs in pairs if needs is not None]:
                found[number] = own
            for key in [change, *product(["exact" if change else "vague"], action.sets.values())]:
                lists[key][label].append(number)
        return found

    def _alike(self, other: Action, action: Action) -> Allowed | None:
        """What else must hold for the other to do just what the action does; None if it cannot."""
        further = {}
        for place in chain(other.needs, other.sets, action.sets):
            facts = self.before(action, place)
            if len(new := {own.sets[place] for own in (other, action) if place in own.sets}) > 1:
                return None
            # Where only one of them sets the place, it must have that value already.
            is_lone = (place in other.sets) != (place in action.sets)
            both = [f for f in (new if is_lone else facts) if f in facts]
            if not (both := [f for f in both if f in self.before(other, place)]):
                return None
            if len(both) < len(facts):
                further[place] = tuple(both)
        return further


def _exclude_each_other(rivals: Sequence[Allowed]) -> bool:
    """Whether splitting by one place after another leaves each of these needs alone."""
    waiting = [(rivals, frozenset[int]())]
    while waiting:
        group, used = waiting.pop()
        if len(group) > 1:
            shared = set(group[0]).intersection(*group[1:]) - used
            if not shared:
                return False
            parts = defaultdict(list)
            place = min(shared, key=lambda place: sum(len(needs[place]) for needs in group))
            for needs in group:
                for fact in needs[place]:
                    parts[fact].append(needs)
            different = {tuple(map(id, part)): part for part in parts.values()}
            if sum(map(len, different.values())) > len(group):  # overlaps could multiply the work
                return False
            waiting += [(part, used | {place}) for part in different.values()]
    return True
