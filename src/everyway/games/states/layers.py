"""The states of a game by its rules alone, breadth first. It visits every image of each state.

A walk in depth would reach a state by a long way round, and so know nothing of shortest plays.
"""

from collections import Counter
from operator import add

from everyway.games.puzzle import GamePuzzle
from everyway.games.states.graph import Distances, StateGraph, Survey
from everyway.modelling.numbering import Key
from everyway.modelling.rules import State
from everyway.support.errors import place
from everyway.support.memory import MemoryGuard
from everyway.symmetry.census import Counts

_STATES_A_POLL = 50


class Layers(StateGraph):
    """States are numbered as they come."""

    few_states, keeps_moves = 5_000, True

    def __init__(self, game: GamePuzzle, survey: Survey) -> None:
        super().__init__(game, survey)
        self._numbers: dict[Key, int] = {}
        self._keys: list[Key] = []
        self._parents: list[int] = []
        self._onward: list[tuple[int, ...]] = []  # the successors of each that was expanded
        self._starts = [0]  # of the layers
        self._waiting: list[State] = []  # the last layer
        self._goals: dict[int, None] = {}
        self._least_goals: list[int] = []  # one of each orbit
        self._finals, self._is_graded, self._plays = Counts(), True, dict[int, int]()
        self._guard = MemoryGuard(survey.memory_mb)
        self._visit(game.rules.start, 0)

    def _visit(self, state: State, parent: int) -> int:
        """The state's number."""
        rules = self.game.rules
        key = self.game.system.key(rules.facts(state))
        if (number := self._numbers.setdefault(key, len(self._keys))) < len(self._keys):
            self._is_graded &= number >= self._starts[-1]
            return number
        self._keys.append(key)
        self._parents.append(parent)
        self._waiting.append(state)
        if rules.solved(state):
            self._goals[number] = None
            if (halves := self.game.group.halves(key))[0][0] == key:
                self._least_goals.append(number)
                more = sum(size for _, size in halves), len(halves), 1
                self._finals = Counts(*map(add, self._finals, more))
        return number

    def _expand(self) -> bool:
        rules, layer, self._waiting = self.game.rules, self._waiting, []
        self._starts.append(len(self._keys))
        with place(self.game.name):
            for number, state in enumerate(layer, len(self._onward)):
                after = [rules.after(state, move) for move in rules.moves(state)]
                self._onward.append(tuple(self._visit(own, number) for own in after))
                if not number % _STATES_A_POLL:
                    self._poll()
        return bool(self._waiting)

    def _poll(self) -> None:
        self.survey.poll()
        self._guard.check(self._numbers, self._keys[0])

    @property
    def states(self) -> int:
        return len(self._keys)

    @property
    def finals(self) -> Counts:
        return self._finals

    @property
    def is_graded(self) -> bool:
        return self._is_graded

    def path_to_final(self, number: int) -> list[Key]:
        path, state = [], self._least_goals[number]
        while state:
            path.append(self._keys[state])
            state = self._parents[state]
        return path[::-1]

    def _layer(self, depth: int) -> range:
        return range(*[*self._starts[depth : depth + 2], len(self._keys), len(self._keys)][:2])

    def count_plays(self) -> None:
        for depth in reversed(range(len(self._starts))):
            after = self._layer(depth + 1)
            for number in self._layer(depth):
                onward = self._onward[number] if after else ()
                plays = sum(self._plays.get(other, 0) for other in onward if other in after)
                if plays := plays + (number in self._goals):
                    self._plays[number] = plays
                if not number % _STATES_A_POLL:
                    self._poll()

    def plays(self, state: Key, depth: int) -> int:
        number = self._numbers.get(state, -1)
        return self._plays.get(number, 0) if number in self._layer(depth) else 0

    def successors(self, state: Key) -> list[Key]:
        return [self._keys[number] for number in self._onward[self._numbers[state]]]

    def distances(self, wanted: int) -> Distances:
        sources: list[list[int]] = [[] for _ in self._keys]
        for number, onward in enumerate(self._onward):
            for other in onward:
                sources[other].append(number)
            if not number % _STATES_A_POLL:
                self._poll()
        distance, queue = dict.fromkeys(self._goals, 0), list(self._goals)
        for number in queue:
            for source in sources[number]:
                if source not in distance:
                    distance[source] = distance[number] + 1
                    queue.append(source)
            if not number % _STATES_A_POLL:
                self._poll()
        counts = list(Counter(distance.values()).values())
        farthest = [self._keys[n] for n in queue if distance[n] == len(counts) - 1]
        return Distances(counts, len(self._keys) - len(queue), farthest[:wanted])
