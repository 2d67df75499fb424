"""A search of a game's states by Dijkstra's algorithm, which uses only the game's rules.

It visits every symmetric image of each state, and so is an independent check of the compiled
search. A depth-first search would not do, because it does not find shortest plays.

A *play* is a sequence of moves. A *layer* is all states at one distance from the start. A state's
*key* is the sorted tuple of the numbers of its facts. `StateGraph` describes the public methods.
"""

from collections import Counter
from heapq import heappop, heappush
from operator import add

from everyway.games.puzzle import GamePuzzle
from everyway.games.states.graph import Distances, StateGraph, Survey
from everyway.games.timeline import Spent
from everyway.modelling.numbering import Key
from everyway.modelling.rules import State
from everyway.support.errors import errors_at
from everyway.support.memory import MemoryGuard
from everyway.symmetry.census import Counts

# The deadline and the memory are checked after this many states. Checking at every state would be
# slow, and checking rarely would delay Ctrl-C.
_STATES_PER_POLL = 50


class Layers(StateGraph):
    """A game's state graph, built in Python. States are numbered as they are found."""

    keeps_moves = True
    finals = Counts()
    is_graded = True

    def __init__(self, game: GamePuzzle, survey: Survey) -> None:
        super().__init__(game, survey)
        self._numbers: dict[Key, int] = {}
        self._keys: list[Key] = []
        self._unexpanded: dict[int, State] = {}
        self._moves: dict[
            int, list[tuple[int, int]]
        ] = {}  # the state after each move, and its cost
        self._goals: set[int] = set()
        self._least_goals: list[int] = []  # the goal state with the least key in each orbit
        self._layers: dict[Spent, list[int]] = {}
        self._parents: dict[int, int] = {}
        self._fewest: dict[int, int] = {}  # the moves to each state in the last layer that has it
        # The states that moves lead to, each with its parent, by the layer that they may join.
        self._arrivals: dict[Spent, dict[int, int]] = {}
        self._due: list[tuple[int, int, int]] = []  # those layers, as a heap
        self._is_cut = False  # `most_moves` has kept a layer from being expanded
        # For each layer and each of its states that has any: its plays, and the longest one's
        # moves.
        self._plays: dict[Spent, dict[int, tuple[int, int]]] = {}
        self._guard = MemoryGuard(survey.options.memory)
        self._handled = 0
        starts = [game.rules.start]
        if survey.goals is not None:
            starts = [game.state_with(game.facts_of(key)) for key in survey.goals]
        self._add_layer(Spent(), dict.fromkeys(map(self._number, starts), 0))

    def _number(self, state: State) -> int:
        """Records the state if it is new, and returns its number."""
        key = self.game.system.key(self.game.rules.facts(state))
        number = self._numbers.setdefault(key, len(self._keys))
        if number == len(self._keys):
            self._keys.append(key)
            self._unexpanded[number] = state
            if self.game.rules.solved(state):
                self._goals.add(number)
        return number

    def _moves_from(self, number: int) -> list[tuple[int, int]]:
        if number not in self._moves:
            game, state = self.game, self._unexpanded.pop(number)
            with errors_at(game.name):
                self._moves[number] = [
                    (self._number(game.rules.after(state, move)), game.cost_of(state, move))
                    for move in game.rules.moves(state)
                ]
        return self._moves[number]

    def _layer_for(self, spent: Spent) -> Spent:
        """With costs and no limit on moves, plays of different lengths share their layers."""
        return spent._replace(moves=0) if self.weighs and self.survey.most_moves is None else spent

    def _next_layer(self, spent: Spent, cost: int) -> Spent:
        return self._layer_for(spent.after(cost if self.weighs else 1))

    def grow(self) -> bool:
        is_solved = self.survey.shortest and self.finals.all
        if not is_solved:
            self._expand_last_layer()
        while self._due:
            # Further solutions can only end in layers that are as good, and have fewer moves.
            if is_solved and self._due[0][:2] != self.spent[:2]:
                return False
            cost, free, negated_moves = heappop(self._due)
            spent = Spent(cost, free, -negated_moves)
            arrived = self._arrivals.pop(spent)
            new = {
                n: parent
                for n, parent in arrived.items()
                if spent.moves < self._fewest.get(n, spent.moves + 1)
            }
            self.is_graded &= len(new) == len(arrived)
            if new:
                self._add_layer(spent, new)
                return True
        self.is_exhausted = not self._is_cut
        return False

    def _expand_last_layer(self) -> None:
        if self.spent.moves == self.survey.most_moves:
            self._is_cut = True
            return
        for number in self._layers[self.spent]:
            for after, cost in self._moves_from(number):
                if (spent := self._next_layer(self.spent, cost)) not in self._arrivals:
                    self._arrivals[spent] = {}
                    # Of equally good layers, those with more moves come first. So a state that
                    # joins a further layer has fewer moves than in all earlier ones.
                    heappush(self._due, (spent.cost, spent.free, -spent.moves))
                self._arrivals[spent].setdefault(after, number)
            self._poll()

    def _add_layer(self, spent: Spent, parents: dict[int, int]) -> None:
        self._layers[spent] = list(parents)
        self._parents |= parents
        self._fewest |= dict.fromkeys(parents, spent.moves)
        for number in filter(self._goals.__contains__, parents):
            # Under rotations alone, the state's orbit splits into one or two smaller orbits. This
            # is a sorted list with the least key and the size of each.
            rotation_orbits = self.game.group.halves(self._keys[number])
            if (
                rotation_orbits[0][0] == self._keys[number]
            ):  # An orbit is counted at its least state.
                self._least_goals.append(number)
                # These are the orbit's states in all, up to rotation, and up to any symmetry.
                orbit_counts = sum(size for _, size in rotation_orbits), len(rotation_orbits), 1
                self.finals = Counts(*map(add, self.finals, orbit_counts))
            self._poll()
        self.spent = spent

    def _poll(self) -> None:
        """Counts one state as handled, and now and then checks the deadline and the memory."""
        self._handled += 1
        if not self._handled % _STATES_PER_POLL:
            self.survey.poll()
            self._guard.check(self._numbers, self._keys[0])

    @property
    def at_least(self) -> int:
        return self.spent.cost + (not self.weighs)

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

    def count_plays(self) -> None:
        for spent, layer in reversed(self._layers.items()):
            plays = self._plays[spent] = {}
            for number in layer:
                onward = [
                    rest
                    for after, cost in self._moves.get(number, ())
                    if (rest := self._plays.get(self._next_layer(spent, cost), {}).get(after))
                ]
                if total := sum(count for count, _ in onward) + (number in self._goals):
                    plays[number] = total, max((moves + 1 for _, moves in onward), default=0)
                self._poll()

    def plays(self, state: Key, spent: Spent) -> int:
        in_layer = self._plays.get(self._layer_for(spent), {})
        return in_layer.get(self._numbers.get(state, -1), (0, 0))[0]

    def longest(self) -> int:
        return self._plays[Spent()].get(0, (0, 0))[1]

    def successors(self, state: Key) -> list[tuple[Key, int]]:
        moves = self._moves_from(self._numbers[state])
        return [(self._keys[after], cost if self.weighs else 1) for after, cost in moves]

    def distances(self, wanted: int) -> Distances:
        sources: list[list[tuple[int, int]]] = [[] for _ in self._keys]
        for number, moves in self._moves.items():
            for after, cost in moves:
                sources[after].append((number, cost))
            self._poll()
        distance: dict[int, int] = {}  # the nearest states come first
        heap = [(0, goal) for goal in sorted(self._goals)]
        while heap:
            so_far, number = heappop(heap)
            if number not in distance:
                distance[number] = so_far
                for source, cost in sources[number]:
                    if source not in distance:
                        heappush(heap, (so_far + cost, source))
            self._poll()
        counts = dict(Counter(distance.values()))
        most = max(counts, default=0)
        farthest = sorted(self._keys[n] for n, own in distance.items() if own == most)
        return Distances(counts, self.states, farthest[:wanted])
