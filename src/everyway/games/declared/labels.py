"""The actions of a game, gathered by label, and what the model can say of each label as a whole.

A solver that has learnt something of a label need not learn it again for each declaration.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from everyway.games.system import Action, Allowed, System
from everyway.support.cancelling import cancellable

Nodes = dict[int, None]  # by their numbers, in order

_FEW_VALUES = 16


class Node(NamedTuple):
    """A label, or one of several declarations of a label. Each gets a variable at every step."""

    needs: Allowed  # for a declaration: beyond those of its label
    sets: dict[int, int]


class Labels:
    """The first nodes are the labels. A label with one declaration needs no second node."""

    def __init__(self, system: System) -> None:
        self._system, by_label = system, defaultdict[Hashable, list[int]](list)
        for number, action in enumerate(system.actions):
            # The model leaves it to their needs that only one declaration of a label is made.
            by_label[number if system.may_clash else action.declared.label].append(number)
        self._members = list(by_label.values())
        self.nodes = [self._shared([system.actions[n] for n in own]) for own in self._members]
        self.count = len(self.nodes)
        #: The nodes of each label's declarations, if it has several; and the node of each action.
        self.declarations: dict[int, range] = {}
        self.node_of = [0] * len(system.actions)
        self._label_of = [0] * len(system.actions)
        for label, members in enumerate(cancellable(self._members)):
            first, (needs, sets) = len(self.nodes), self.nodes[label]
            for number in members:
                self._label_of[number] = label
                self.node_of[number] = len(self.nodes) if len(members) > 1 else label
                if len(members) > 1:
                    own = system.actions[number]
                    further = {p: facts for p, facts in own.needs.items() if needs.get(p) != facts}
                    self.nodes.append(
                        Node(further, {p: own.sets[p] for p in own.sets if p not in sets})
                    )
                    self.declarations[label] = range(first, len(self.nodes))
        self.making, self.ending = self._causes()
        self.undoing = list(self._undoing())

    def _shared(self, actions: Sequence[Action]) -> Node:
        """What all of them need, and what all of them set."""
        needs = {}
        for place in actions[0].needs:
            if all(place in action.needs for action in actions):
                facts = {fact for action in actions for fact in action.needs[place]}
                if len(facts) < len(self._system.places[place]):
                    needs[place] = tuple(sorted(facts))
        sets = actions[0].sets.items()
        return Node(needs, {p: f for p, f in sets if all(a.sets.get(p) == f for a in actions)})

    def _causes(self) -> tuple[list[Nodes], list[Nodes | None]]:
        """For each fact, the nodes that can make it true; and those that can end it.

        The second only help a solver. They are left out for a place of many values that is set with
        no need, where each such node would stand under every value.
        """
        system = self._system
        making: list[Nodes] = [{} for _ in system.facts]
        ending: list[Nodes | None] = [{} for _ in system.facts]
        free = {place for needs, sets, _ in system.actions for place in sets if place not in needs}
        free = {place for place in free if len(system.places[place]) > _FEW_VALUES}
        changed = [
            set.intersection(*(set(system.actions[n].sets) for n in own)) for own in self._members
        ]
        for number, action in enumerate(cancellable(system.actions)):
            label, own = self._label_of[number], self.node_of[number]
            for place, new in action.sets.items():
                making[new][label if place in self.nodes[label].sets else own] = None
                for old in () if place in free else system.before(action, place):
                    if old != new and (nodes := ending[old]) is not None:
                        # If all declarations change the place, the label ends whatever is there.
                        nodes[label if place in changed[label] else own] = None
        return making, [
            None if p in free else own for p, own in zip(system.place_of, ending, strict=True)
        ]

    def _undoing(self) -> Iterator[tuple[int, int]]:
        """Pairs of nodes of which the second, right after the first, restores what that changed."""
        changes = list(map(self._system.change, self._system.actions))
        by_change = {change: number for number, change in enumerate(changes) if change}
        for label, members in enumerate(cancellable(self._members)):
            back = [by_change.get(own[::-1]) if (own := changes[n]) else None for n in members]
            pairs = [(a, b) for a, b in zip(members, back, strict=True) if b is not None]
            others = {self._label_of[b] for _, b in pairs}
            if len(pairs) == len(members) and len(others) == 1 and all(map(self._follows, pairs)):
                yield label, others.pop()
            else:
                yield from ((self.node_of[a], self.node_of[b]) for a, b in pairs)

    def _follows(self, pair: tuple[int, int]) -> bool:
        """Whether the second action is sure to be legal after the first."""
        first, second = map(self._system.actions.__getitem__, pair)
        after = first.needs | {place: (fact,) for place, fact in first.sets.items()}
        return all(p in after and {*after[p]} <= {*facts} for p, facts in second.needs.items())
