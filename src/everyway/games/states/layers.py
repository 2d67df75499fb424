"""A breadth-first search of a game's states that uses only its rules.

It visits every symmetric image of each state, and so is an independent check of the compiled
search. A depth-first search would not do, because it does not find shortest plays.
"""

from collections import Counter
from operator import add

from everyway.games.puzzle import GamePuzzle
from everyway.games.states.graph import Distances, StateGraph, Survey
from everyway.modelling.numbering import Key
from everyway.modelling.rules import State
from everyway.support.errors import place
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
        self._waiting: list[State] = []  # the last layer
        self._goals: dict[int, None] = {}
        self._least_goals: list[int] = []  # one of each orbit
        self._plays: dict[int, int] = {}  # from each state to a goal
        self._guard = MemoryGuard(survey.memory_mb)
        self._visit(game.rules.start, 0)

    def _visit(self, state: State, parent: int) -> int:
        """Records the state if it is new, and returns its number."""
        rules = self.game.rules
        key = self.game.system.key(rules.facts(state))
        number = self._numbers.setdefault(key, len(self._keys))
        if number < len(self._keys):
            self.is_graded &= number >= self._layer_starts[-1]
            return number
        self._keys.append(key)
        self._parents.append(parent)
        self._waiting.append(state)
        if rules.solved(state):
            self._goals[number] = None
            halves = self.game.group.halves(key)
            if halves[0][0] == key:  # the state is the least of its orbit
                self._least_goals.append(number)
                orbit_counts = sum(size for _, size in halves), len(halves), 1
                self.finals = Counts(*map(add, self.finals, orbit_counts))
        return number

    def _expand(self) -> bool:
        rules = self.game.rules
        layer, self._waiting = self._waiting, []
        self._layer_starts.append(len(self._keys))
        with place(self.game.name):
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
        while state:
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
            after = self._layer(depth + 1)
            for number in self._layer(depth):
                onward = self._successors[number] if after else ()
                plays = sum(self._plays.get(other, 0) for other in onward if other in after)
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
        counts = list(Counter(distance.values()).values())
        farthest = [self._keys[n] for n, moves in distance.items() if moves == len(counts) - 1]
        return Distances(counts, self.states - len(distance), farthest[:wanted])
