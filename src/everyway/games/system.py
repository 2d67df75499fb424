"""A game as a numbered transition system, from which its model and compiled search are made.

A *place* is a variable of the game, such as a cell, and a *fact* is a place with one of its values.
A place can have its value at the start, and any value that a move gives it. Facts are numbered from
1, place by place. A state is the sorted tuple of the numbers of its facts. An *action* is one
declaration of a move; several actions may share the move's label. An action *needs* certain facts
in order to be legal, *sets* others, and may *copy* values from *source* places to *target* places.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, product
from typing import Any, NamedTuple

from everyway.games.game import Declaration, Needs, Place, Value
from everyway.games.values import possible_values
from everyway.modelling.numbering import Key
from everyway.support.cancelling import cancellable

Allowed = dict[int, tuple[int, ...]]  # a condition: the facts that each of some places may have
Change = tuple[frozenset[int], frozenset[int]]  # the facts that an action ends, and begins
ByLabel = dict[Hashable, list[int]]  # the numbers of the actions of each label


class Action(NamedTuple):
    """A declared move in terms of numbered facts, without the needs that always hold."""

    needs: Allowed
    sets: dict[int, int]  # the new fact of each place that it may change
    declared: Declaration
    #: The source of each target. A copy whose value is known from the needs is among the sets.
    copies: dict[int, int]


class System:
    """The numbered places, facts, actions and goals of a game.

    It leaves out any move or goal that needs a value which its place can never have.
    """

    def __init__(
        self,
        start: Mapping[Place, Value],
        moves: Sequence[Declaration],
        goals: Iterable[Needs],
        further_facts: Iterable[tuple[Place, Value]] = (),
    ) -> None:
        values = possible_values(start, moves, further_facts)
        self.numbers: dict[Hashable, int] = {}  # the number of each fact `(place, value)`
        self.places: list[range] = []  # the facts of each place
        self.place_of = [-1]  # the place of each fact; there is no fact 0
        self._by_place: dict[Place, tuple[int, dict[Value, int]]] = {}
        for number, (where, domain) in enumerate(values.items()):
            facts = range(len(self.place_of), len(self.place_of) + len(domain))
            self.places.append(facts)
            self.place_of += [number] * len(domain)
            self._by_place[where] = number, dict(zip(domain, facts, strict=True))
            self.numbers.update(zip([(where, value) for value in domain], facts, strict=True))
        self.facts: list[Any] = [None, *self.numbers]  # the inverse of `numbers`
        self.actions = [action for move in cancellable(moves) if (action := self._action(move))]
        self.goals = [goal for goal in map(self._allowed, goals) if goal is not None]
        self.has_copies = any(action.copies for action in self.actions)
        self._starts_distinct = len(set(start.values())) == len(start)
        self._numbers_at = [numbers for _, numbers in self._by_place.values()]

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
        new = dict(move.sets)
        sets, copies = {}, {}
        for where, origin in move.copies.items():
            target, source = self._by_place[where][0], self._by_place[origin][0]
            if len(facts := needs.get(source, self.places[source])) == 1:
                new[where] = self.facts[facts[0]][1]
            elif target != source:
                copies[target] = source
        for where, value in new.items():
            place, numbers = self._by_place[where]
            if len(numbers) > 1 and needs.get(place) != (numbers[value],):
                sets[place] = numbers[value]
        return Action(needs, sets, move, copies)

    def key(self, facts: Iterable[Hashable]) -> Key:
        """The state that has these facts."""
        return tuple(sorted(map(self.numbers.__getitem__, facts)))

    def before(self, action: Action, place: int) -> Sequence[int]:
        """The facts that the place may have when the action is legal."""
        return action.needs.get(place, self.places[place])

    def copied(self, fact: int, place: int) -> int:
        """Returns the place's fact with the same value as this one, or 0 if it has none."""
        return self._numbers_at[place].get(self.facts[fact][1], 0)

    def carried(self, action: Action, target: int) -> dict[int, int]:
        """Returns the new fact of a copy's target for each fact that its source may have."""
        return {f: self.copied(f, target) for f in self.before(action, action.copies[target])}

    def change(self, action: Action) -> Change | None:
        """Returns the facts that the action ends and begins, or None if they may vary."""
        olds = [action.needs.get(place, ()) for place in action.sets]
        if not olds or action.copies or any(len(facts) != 1 for facts in olds):
            return None
        return frozenset(chain(*olds)), frozenset(action.sets.values())

    @cached_property
    def followers(self) -> list[list[int]]:
        """For each action, those that can come next within a move of several linked steps."""
        leaving = defaultdict(list)
        for number, action in enumerate(self.actions):
            if link := action.declared.link:
                leaving[link[0]].append(number)
        links = (action.declared.link for action in self.actions)
        return [leaving[link[1]] if link else [] for link in links]

    @cached_property
    def may_clash(self) -> bool:
        """Whether two actions with the same label might be legal in the same state."""
        by_label = defaultdict(list)
        for action in self.actions:
            by_label[action.declared.label].append(action.needs)
        return not all(map(_exclude_each_other, cancellable(by_label.values())))

    @cached_property
    def most_twins(self) -> int:
        """A bound on the number of a move's twins, which timeline.py defines."""
        if not self.has_copies:
            return max(map(len, self.twins.values()), default=0)
        # If all values differ and the moves only permute them, twins must make the same copies.
        permutes = self._starts_distinct and all(
            not action.sets and action.copies.keys() == set(action.copies.values())
            for action in self.actions
        )
        kinds = {
            (
                frozenset(action.copies.items() if permutes else ()),
                action.declared.cost,
                action.declared.label,
            )
            for action in self.actions
        }
        return max(Counter(kind[:2] for kind in kinds).values()) - 1

    @cached_property
    def twins(self) -> dict[int, list[tuple[int, Allowed]]]:
        """For each action, the earlier ones with other labels that can lead to the same state.

        Each is paired with the condition under which it does, beyond the needs of the action
        itself. An action that has no such twin is left out. The game must have no copies.
        """
        # Comparing all pairs would be slow, so earlier actions are looked up in an index. An action
        # is "exact" if its change is the same in every state, and otherwise "vague". Two exact
        # twins have the same change. Any twins set a fact in common, because a shortest play has no
        # move that changes nothing.
        index = defaultdict[Hashable, ByLabel](lambda: defaultdict(list))
        found = {}
        for number, action in enumerate(cancellable(self.actions)):
            label = action.declared.label
            change = self.change(action)
            new = [f for place, f in action.sets.items() if f not in self.before(action, place)]
            keys: list[Hashable] = [change] if change else []
            kinds = ["vague"] if change else ["vague", "exact"]
            # If the action is sure to change a fact, a twin must set that fact too, so looking up
            # one such fact is enough.
            keys += product(kinds, new[:1] or action.sets.values())
            earlier = (
                numbers for key in keys for other, numbers in index[key].items() if other != label
            )
            cost = action.declared.cost
            rivals = {
                n for n in chain.from_iterable(earlier) if self.actions[n].declared.cost == cost
            }
            pairs = (
                (n, self._same_result(self.actions[n], action)) for n in cancellable(sorted(rivals))
            )
            if twins := [(other, needs) for other, needs in pairs if needs is not None]:
                found[number] = twins
            for key in [change, *product(["exact" if change else "vague"], action.sets.values())]:
                index[key][label].append(number)
        return found

    def _same_result(self, other: Action, action: Action) -> Allowed | None:
        """Returns what else must hold for `other` to be legal and have the same result as `action`.

        Returns None if that can never be so.
        """
        further = {}
        for place in chain(other.needs, other.sets, action.sets):
            facts = self.before(action, place)
            new = {either.sets[place] for either in (other, action) if place in either.sets}
            if len(new) > 1:
                return None
            # Where only one of them sets the place, it must have that value already.
            is_set_by_one = (place in other.sets) != (place in action.sets)
            both = [f for f in (new if is_set_by_one else facts) if f in facts]
            both = [f for f in both if f in self.before(other, place)]
            if not both:
                return None
            if len(both) < len(facts):
                further[place] = tuple(both)
        return further


def _exclude_each_other(rivals: Sequence[Allowed]) -> bool:
    """Whether no state meets two of the conditions. In doubt, it returns False.

    It splits the conditions by the value of a place that they all mention, and splits each part
    again until it holds only one.
    """
    waiting = [(rivals, frozenset[int]())]
    while waiting:
        conditions, used = waiting.pop()
        if len(conditions) > 1:
            shared = set(conditions[0]).intersection(*conditions[1:]) - used
            if not shared:
                return False
            parts = defaultdict(list)
            place = min(shared, key=lambda place: sum(len(needs[place]) for needs in conditions))
            for needs in conditions:
                for fact in needs[place]:
                    parts[fact].append(needs)
            different = {tuple(map(id, part)): part for part in parts.values()}
            # Parts that overlap could multiply the work.
            if sum(map(len, different.values())) > len(conditions):
                return False
            waiting += [(part, used | {place}) for part in different.values()]
    return True
