"""Groups a game's actions by label, so that the model can constrain each label as a whole.

A solver that has learnt something about a label need not learn it again for each declaration.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from everyway.games.system import Action, Allowed, System
from everyway.support.cancelling import cancellable

Nodes = dict[int, None]  # an ordered set of the numbers of nodes

# A node that sets a place whatever its value is listed as ending each of its facts. For a place
# with more values than this, those redundant lists are left out to keep the model small.
_MAX_VALUES_WITH_ENDINGS = 16


class MoveNode(NamedTuple):
    """A label, or one of several declarations of a label. Each gets a variable at every step.

    A label's node has what all its declarations need and set. A declaration's node has the rest.
    """

    needs: Allowed
    sets: dict[int, int]
    #: For each target of a copy, its new fact for each fact of the source.
    carries: Sequence[dict[int, int]]


class Labels:
    """The move nodes of a game, and how they affect its facts.

    The first `count` nodes are the labels. The declarations of a label get further nodes only if
    there are several.
    """

    def __init__(self, system: System) -> None:
        self._system = system
        by_label = defaultdict[Hashable, list[int]](list)
        for number, action in enumerate(system.actions):
            # The model relies on the needs of a label's declarations to exclude each other. If they
            # might not, each action is treated as a label of its own.
            by_label[number if system.may_clash else action.declared.label].append(number)
        self._members = list(by_label.values())  # the numbers of the actions of each label
        self.nodes = [
            self._common_part([system.actions[n] for n in members]) for members in self._members
        ]
        self.count = len(self.nodes)
        #: For each label that has several declarations, their nodes.
        self.declarations: dict[int, range] = {}
        #: The node of each action.
        self.node_of = [0] * len(system.actions)
        self._label_of = [0] * len(system.actions)
        for label, members in enumerate(cancellable(self._members)):
            first = len(self.nodes)
            common = self.nodes[label]
            for number in members:
                self._label_of[number] = label
                self.node_of[number] = len(self.nodes) if len(members) > 1 else label
                if len(members) > 1:
                    needs, sets, *_ = action = system.actions[number]
                    needs = {p: facts for p, facts in needs.items() if common.needs.get(p) != facts}
                    sets = {p: fact for p, fact in sets.items() if p not in common.sets}
                    self.nodes.append(MoveNode(needs, sets, self._carries(action)))
                    self.declarations[label] = range(first, len(self.nodes))
        self.making, self.ending = self._causes()
        self.undoing = list(self._undoing())

    def _common_part(self, actions: Sequence[Action]) -> MoveNode:
        """Returns the node for a label: what all its actions need, and what they all set."""
        needs = {}
        for place in actions[0].needs:
            if all(place in action.needs for action in actions):
                facts = {fact for action in actions for fact in action.needs[place]}
                if len(facts) < len(self._system.places[place]):
                    needs[place] = tuple(sorted(facts))
        first, *others = actions
        sets = {p: f for p, f in first.sets.items() if all(a.sets.get(p) == f for a in others)}
        return MoveNode(needs, sets, () if others else self._carries(first))

    def _carries(self, action: Action) -> list[dict[int, int]]:
        return [self._system.carried(action, target) for target in action.copies]

    def _causes(self) -> tuple[list[Nodes], dict[int, Nodes]]:
        """Returns for each fact the nodes that can make it true, and the nodes that can end it.

        The latter are redundant, and are left out for the facts of places with too many values.
        """
        system = self._system
        unlisted = {
            place
            for needs, sets, _, copies in system.actions
            for place in (*sets, *copies)
            if place not in needs and len(system.places[place]) > _MAX_VALUES_WITH_ENDINGS
        }
        making: list[Nodes] = [{} for _ in system.facts]
        ending: dict[int, Nodes] = {
            fact: {} for fact, place in enumerate(system.place_of) if place not in unlisted
        }
        # For each label, these are the places that all its actions set, to whatever values.
        changed = [
            set.intersection(*(set(system.actions[n].sets) for n in members))
            for members in self._members
        ]
        for number, action in enumerate(cancellable(system.actions)):
            label, node = self._label_of[number], self.node_of[number]
            for place, new in action.sets.items():
                making[new][label if place in self.nodes[label].sets else node] = None
                for old in () if place in unlisted else system.before(action, place):
                    if old != new:
                        # If all declarations change the place, the label ends whatever is there.
                        ending[old][label if place in changed[label] else node] = None
            for place in action.copies:
                for new in system.carried(action, place).values():
                    making[new][node] = None
                for old in () if place in unlisted else system.before(action, place):
                    ending[old][node] = None
        return making, ending

    def _undoing(self) -> Iterator[tuple[int, int]]:
        """Yields the pairs of nodes in which the second, made right after the first, undoes it."""
        changes = list(map(self._system.change, self._system.actions))
        by_change = {change: number for number, change in enumerate(changes) if change}
        for label, members in enumerate(cancellable(self._members)):
            forward = (changes[number] for number in members)
            back = [by_change.get(change[::-1]) if change else None for change in forward]
            pairs = [(a, b) for a, b in zip(members, back, strict=True) if b is not None]
            others = {self._label_of[b] for _, b in pairs}
            # If one label undoes every action of this one, a single pair of labels says it all.
            if (
                len(pairs) == len(members)
                and len(others) == 1
                and all(map(self._is_legal_after, pairs))
            ):
                yield label, others.pop()
            else:
                yield from ((self.node_of[a], self.node_of[b]) for a, b in pairs)

    def _is_legal_after(self, pair: tuple[int, int]) -> bool:
        """Whether the second action is sure to be legal after the first."""
        first, second = map(self._system.actions.__getitem__, pair)
        after = first.needs | {place: (fact,) for place, fact in first.sets.items()}
        return all(p in after and {*after[p]} <= {*facts} for p, facts in second.needs.items())
