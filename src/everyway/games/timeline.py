"""Encodes a play as shown variables, which is the form in which every back end reports it.

The label `(t, place, value)` says that the place has the value after t moves, so a symmetry maps a
play state by state. Moves that lead from one state to the same next state at the same cost are
*twins*. To tell them apart, the label `(t, k)` says that move t has k twins that were declared
before it. With costs, plays differ in length, and no label is true for a time after a play's end.
"""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from everyway.games.system import System
from everyway.modelling.numbering import Key


class Turn(NamedTuple):
    """One move of a play, identified by the state that it leads to."""

    state: Key
    twin: int = 0  # how many earlier moves would have led from the same state to this one


class Spent(NamedTuple):
    """What a play has used up. The better of two has the lower cost, or else fewer free moves."""

    cost: int = 0
    free: int = 0
    moves: int = 0

    def after(self, cost: int) -> "Spent":
        """Returns what is used up after one more move of this cost."""
        return Spent(self.cost + cost, self.free + (not cost), self.moves + 1)

    def ties(self, other: "Spent") -> bool:
        return self[:2] == other[:2]


def stride(system: System) -> int:
    """Returns the number of shown variables for each move: one for each fact, then the twins'."""
    return len(system.numbers) + system.most_twins


def play_labels(system: System, length: int) -> list[Hashable]:
    """The labels of the shown variables of a play, in the order of their numbers."""
    facts = system.facts[1:]
    tails = [*facts, *((k,) for k in range(1, stride(system) - len(facts) + 1))]
    return [(t, *tail) for t in range(1, length + 1) for tail in tails]


def variables(system: System, turn: Turn, offset: int) -> list[int]:
    """Returns the true variables of a move. `offset` variables belong to the moves before it."""
    twin = [len(system.numbers) + turn.twin] if turn.twin else []
    return [offset + number for number in (*turn.state, *twin)]


def turns(system: System, true: Iterable[Any], *, whole: bool) -> list[Turn]:
    """Returns the play that the labels of the true variables describe.

    If the model shows the `whole` play, a label of two items names a twin. Otherwise it is a fact
    of the last state. Labels that are not tuples are ignored, and so is the state at time 0.
    """
    states: dict[int, list[Hashable]] = {}
    twins = {}
    last = []
    for label in true:
        if type(label) is tuple and len(label) == 3:
            states.setdefault(label[0], []).append(label[1:])
        elif type(label) is tuple and whole:
            twins[label[0]] = label[1]
        elif type(label) is tuple:
            last.append(label)
    play = [Turn(system.key(states[t]), twins.get(t, 0)) for t in sorted(states) if t]
    return [*play, Turn(system.key(last))] if last else play
