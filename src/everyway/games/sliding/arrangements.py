"""Counts the ways to put a sliding puzzle's pieces on its board, and lists those that are goals.

The cells are filled in reading order. What can still be done depends only on the cells that are
taken and on the pieces that are left, so each such situation is worked out once.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from everyway.games.sliding.moves import placements, values
from everyway.games.sliding.spec import EMPTY, SlidingSpec
from everyway.games.system import System
from everyway.grids.grid import Cell
from everyway.modelling.numbering import Key
from everyway.support.cancelling import check_cancelled
from everyway.support.memory import MemoryGuard

# A bit mask of the cells that are taken, and how many pieces of each kind are left.
Situation = tuple[int, tuple[int, ...]]
# Each way to fill the next cell that can be completed: its facts, and the situation after it.
Fillings = list[tuple[Key, Situation]]

# Memory is checked only after this many situations, because a check is a call to the system.
_SITUATIONS_PER_MEMORY_CHECK = 10_000


class Arrangements:
    """The arrangements of a puzzle's pieces. `system` must have the facts of all placements."""

    def __init__(self, spec: SlidingSpec, system: System) -> None:
        self._spec = spec
        self._system = system
        self._bits = {cell: 1 << number for number, cell in enumerate(spec.cells)}
        # An empty cell is treated as a piece of a further kind.
        self._stock = Counter(spec.kinds().values()) + Counter({EMPTY: spec.empty})
        shapes = {EMPTY: [(cell,) for cell in spec.cells], **placements(spec, anywhere=True)}
        # By the bit of its first cell, each placement as its kind's number, its mask and its facts.
        self._beginning_at: dict[int, list[tuple[int, int, Key]]] = {
            b: [] for b in self._bits.values()
        }
        for number, kind in enumerate(self._stock):
            for cells in shapes[kind]:
                placement = number, self._mask(cells), self._facts(kind, cells)
                self._beginning_at[self._bits[cells[0]]].append(placement)
        self._known: dict[Situation, tuple[int, Fillings]] = {}

    def _mask(self, cells: Sequence[Cell]) -> int:
        return sum(map(self._bits.__getitem__, cells))

    def _facts(self, kind: str, cells: tuple[Cell, ...]) -> Key:
        return self._system.key(
            [(cells[0], EMPTY)] if kind == EMPTY else values(kind, cells).items()
        )

    def _complete(self, situation: Situation, guard: MemoryGuard) -> int:
        """Returns the number of ways to fill the rest of the board, and records how they begin."""
        if situation not in self._known:
            check_cancelled()
            taken, left = situation
            total, fillings = int(not any(left)), []
            for kind, mask, facts in self._beginning_at.get(~taken & (taken + 1), ()):
                if left[kind] and not mask & taken:
                    after = taken | mask, (*left[:kind], left[kind] - 1, *left[kind + 1 :])
                    if ways := self._complete(after, guard):
                        total += ways
                        fillings.append((facts, after))
            self._known[situation] = total, fillings
            if not len(self._known) % _SITUATIONS_PER_MEMORY_CHECK:
                guard.check(self._known, situation)
        return self._known[situation][0]

    def count(self, memory_mb: int) -> int:
        return self._complete((0, tuple(self._stock.values())), MemoryGuard(memory_mb))

    def goals(self, memory_mb: int) -> Iterator[Key]:
        """Yields each arrangement in which the pieces of the goal are in place."""
        spec, kinds = self._spec, self._spec.kinds()
        if not all(spec.room(name).issuperset(cells) for name, cells in spec.goal.items()):
            return
        fixed = tuple(
            f for name, cells in spec.goal.items() for f in self._facts(kinds[name], cells)
        )
        placed = Counter(map(kinds.__getitem__, spec.goal))
        left = tuple(count - placed[kind] for kind, count in self._stock.items())
        first = sum(map(self._mask, spec.goal.values())), left
        waiting = [(fixed, first)] if self._complete(first, MemoryGuard(memory_mb)) else []
        while waiting:
            facts, situation = waiting.pop()
            if fillings := self._known[situation][1]:
                waiting += [(facts + more, after) for more, after in fillings]
            else:
                yield tuple(sorted(facts))
