"""The shortest plays of a game, read off its states: counted, listed or picked by rank."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from everyway.games import timeline
from everyway.games.puzzle import KEPT_MOVES
from everyway.games.states.graph import StateGraph
from everyway.games.timeline import Turn
from everyway.modelling.numbering import Key
from everyway.support.memory import MemoryGuard
from everyway.symmetry.census import Counts, by_burnside
from everyway.symmetry.group import Permutation, images

Branch = tuple[Turn, list[int]]  # with the symmetries that keep the play up to there

_STATES_A_CHECK = 1000  # of the memory, which asks the system


class Plays:
    """The graph must have grown to its first goal. A play comes as the key of its variables."""

    def __init__(self, graph: StateGraph) -> None:
        graph.count_plays()
        self._graph, self._game, self.length = graph, graph.game, graph.depth
        self._start, self._poll = self._game.start, graph.survey.poll
        self.total = graph.plays(self._start, 0)
        self.onward = lru_cache(KEPT_MOVES)(self._find_onward)

    def _find_onward(self, state: Key, depth: int) -> list[tuple[Turn, int]]:
        """Each move that a shortest play can make from here, with the number that do."""
        self._poll()
        return [
            (Turn(after, twin), plays)
            for after, twins in groupby(sorted(self._graph.successors(state)))
            if (plays := self._graph.plays(after, depth + 1))
            for twin, _ in enumerate(twins)
        ]

    def counts(self) -> Counts:
        """A symmetry maps a play onto itself only if it keeps each of its states."""
        group = self._game.group
        classes = list(group.conjugacy_classes())
        return by_burnside(
            group, classes, [self.total, *(self._kept_by(c[0]) for c in classes[1:])]
        )

    def _kept_by(self, symmetry: Permutation) -> int:
        graph, layer = self._graph, Counter([self._start])
        guard = MemoryGuard(graph.survey.memory_mb)
        for depth in range(1, self.length + 1):
            layer, before = Counter(), layer
            for number, (state, plays) in enumerate(before.items(), 1):
                for after in graph.successors(state):
                    if after in layer or (
                        tuple(sorted(images(symmetry, after))) == after
                        and graph.plays(after, depth)
                    ):
                        layer[after] += plays
                self._poll()
                if not number % _STATES_A_CHECK:
                    guard.check(layer, state)
            if not layer:
                break
        return layer.total()

    def least_members(self) -> Iterator[Key]:
        """One play of each orbit, in order. Its state is the least wherever images part ways."""
        if not self.length:
            yield ()
            return
        system, true = self._game.system, list[int]()
        stride, symmetries = timeline.stride(system), list(range(1, len(self._game.group)))
        stack = [(self._branches(self._start, 0, symmetries), 0)]
        while stack:
            branches, size = stack[-1]
            if (branch := next(branches, None)) is None:
                stack.pop()
                continue
            true[size:] = timeline.variables(system, branch[0], stride * (len(stack) - 1))
            if len(stack) == self.length:
                yield tuple(true)
            else:
                stack.append((self._branches(branch[0].state, len(stack), branch[1]), len(true)))

    def _branches(self, state: Key, depth: int, symmetries: list[int]) -> Iterator[Branch]:
        for turn, _ in self.onward(state, depth):
            own = [(tuple(sorted(self._game.group.image(n, turn.state))), n) for n in symmetries]
            if all(image >= turn.state for image, _ in own):
                yield turn, [n for image, n in own if image == turn.state]

    def at(self, rank: int) -> Key:
        """The play that has this many before it."""
        system, state, true = self._game.system, self._start, list[int]()
        stride = timeline.stride(system)
        for depth in range(self.length):
            for turn, plays in self.onward(state, depth):  # noqa: B007
                if rank < plays:
                    break
                rank -= plays
            true += timeline.variables(system, turn, stride * depth)
            state = turn.state
        return tuple(true)
