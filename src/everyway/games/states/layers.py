"""A breadth-first search of a game's states that uses only its rules.

It visits every symmetric image of each state, and so is an independent check of the compiled
search. A depth-first search would not do, because it does not find shortest plays.

A *play* is a sequence of moves. A *layer* is all states at one distance from the start. A state's
*key* is the sorted tuple of the numbers of its facts. `StateGraph` describes the public methods.
"""

from collections import Counter
from operator import add

from everyway.games.puzzle import GamePuzzle
from everyway.games.states.graph import Distances, StateGraph, Survey
from everyway.modelling.numbering import Key
from everyway.modelling.rules import State
from everyway.support.errors import errors_at
from everyway.support.graphs import distances_from
from everyway.support.memory import MemoryGuard
from everyway.symmetry.census import Counts

# The deadline and the memory are checked after this many states. Checking at every state would be
# slow, and checking rarely would delay Ctrl-C.
_STATES_PER_POLL = 50


class Layers(StateGraph):
    """A game's state graph, built in Python. States are numbered as they are found."""

    few_states = 5_000
    keeps_moves = True
    finals = Counts()
    is_graded = True

    def __init__(self, game: GamePuzzle, survey: Survey) -> None:
        super().__init__(game, survey)
        self._numbers: dict[Key, int] = {}
        self._keys: list[Key] = []
        self._parents: list[int] = []
        self._successors: list[tuple[int, ...]] = []  # of each state that was expanded
        self._layer_starts = [0]  # the number of each layer's first state
        self._waiting: list[State] = []  # the states of the last layer, not yet expanded
        self._goals: dict[int, None] = {}  # the numbers of the goal states, as an ordered set
        self._least_goals: list[int] = []  # the goal state with the least key in each orbit
        # For each state, the number of plays from it to a goal in which every move goes one layer
        # deeper. States with no such play are left out.
        self._plays: dict[int, int] = {}
        self._guard = MemoryGuard(survey.memory_mb)
        self._visit(game.rules.start, 0)

    def _visit(self, state: State, parent: int) -> int:
        """Records the state if it is new, and returns its number."""
        rules = self.game.rules
        key = self.game.system.key(rules.facts(state))
        number = self._numbers.setdefault(key, len(self._keys))
        if number < len(self._keys):
            # The graph is graded as long as every move leads into the layer that is being built.
            self.is_graded &= number >= self._layer_starts[-1]
            return number
        self._keys.append(key)
        self._parents.append(parent)
        self._waiting.append(state)
        if rules.solved(state):
            self._goals[number] = None
            # Under rotations alone, the state's orbit splits into one or two smaller orbits. This
            # is a sorted list with the least key and the size of each.
            rotation_orbits = self.game.group.halves(key)
            if rotation_orbits[0][0] == key:  # The whole orbit is counted at its least state.
                self._least_goals.append(number)
                # These are the orbit's states in all, up to rotation, and up to any symmetry.
                orbit_counts = sum(size for _, size in rotation_orbits), len(rotation_orbits), 1
                self.finals = Counts(*map(add, self.finals, orbit_counts))
        return number

    def _expand(self) -> bool:
        rules = self.game.rules
        layer, self._waiting = self._waiting, []
        self._layer_starts.append(len(self._keys))
        with errors_at(self.game.name):
            for number, state in enumerate(layer, len(self._successors)):
                after = [rules.after(state, move) for move in rules.moves(state)]
                self._successors.append(
                    tuple(self._visit(successor, number) for successor in after)
                )
                self._poll(number)
        return bool(self._waiting)

    def _poll(self, number: int) -> None:
        """Checks the deadline and the memory, if that is due at the state with this number."""
        if not number % _STATES_PER_POLL:
            self.survey.poll()
            self._guard.check(self._numbers, self._keys[0])

    @property
    def states(self) -> int:
        return len(self._keys)

    def path_to_final(self, number: int) -> list[Key]:
        path = []
        state = self._least_goals[number]
        while state:  # The start has the number 0.
            path.append(self._keys[state])
            state = self._parents[state]
        return path[::-1]

    def _layer(self, depth: int) -> range:
        """Returns the numbers of the states at this distance from the start."""
        starts = self._layer_starts
        if depth >= len(starts):
            return range(0)
        return range(starts[depth], starts[depth + 1] if depth + 1 < len(starts) else self.states)

    def count_plays(self) -> None:
        for depth in reversed(range(len(self._layer_starts))):
            next_layer = self._layer(depth + 1)
            for number in self._layer(depth):
                onward = self._successors[number] if next_layer else ()
                plays = sum(self._plays.get(other, 0) for other in onward if other in next_layer)
                plays += number in self._goals
                if plays:
                    self._plays[number] = plays
                self._poll(number)

    def plays(self, state: Key, depth: int) -> int:
        number = self._numbers.get(state, -1)
        return self._plays.get(number, 0) if number in self._layer(depth) else 0

    def successors(self, state: Key) -> list[Key]:
        return [self._keys[number] for number in self._successors[self._numbers[state]]]

    def distances(self, wanted: int) -> Distances:
        sources: list[list[int]] = [[] for _ in self._keys]
        for number, onward in enumerate(self._successors):
            for other in onward:
                sources[other].append(number)
            self._poll(number)

        def sources_of(number: int) -> list[int]:
            self._poll(number)
            return sources[number]

        distance = distances_from(self._goals, sources_of)
        # `distance` has the nearest states first, so `counts[d]` is the number at distance d.
        counts = list(Counter(distance.values()).values())
        farthest = [self._keys[n] for n, moves in distance.items() if moves == len(counts) - 1]
        return Distances(counts, self.states - len(distance), farthest[:wanted])
