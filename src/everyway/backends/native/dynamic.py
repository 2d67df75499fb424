"""Counts a cover without listing, by dynamic programming over the frontier of what is covered.

That gives `all`. A solution that a symmetry fixes is a union of whole cycles of variables, so those
solutions are the exact covers of a smaller problem, which is counted in the same way.
"""

from contextlib import suppress

from everyway.backends.engine import Monitor
from everyway.backends.native._kernel import Counter, Cover
from everyway.backends.native.kernel import Kernel
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import cancellable
from everyway.support.memory import count_bytes
from everyway.symmetry.census import Counts, by_burnside
from everyway.symmetry.group import Group, Permutation, cycle_starts

_SECONDS_A_STATE = 2e-7  # turns patience into states, so that giving up never depends on the clock
# The kernel returns after these seconds. The time doubles, so that giving up early wastes little.
_FIRST_SLICE, _LONGEST_SLICE = 0.0005, 0.1
# The trial of an order gets this share of all states, and no more states or bytes than these.
_TRIAL_SHARE, _TRIAL_STATES, _TRIAL_BYTES = 1 / 20, 10**4, 10**8
_GOOD_ENOUGH = 0.3  # an order that gets this far in its trial needs no rival
_FAR_AHEAD = 2  # times as far as the items' own order, for the greedy one to be preferred


class DynamicProgram:
    """Gives up, with None, on a count that would outlast `patience` seconds or overflow memory."""

    def __init__(self, monitor: Monitor, memory_mb: int, patience: float) -> None:
        self._monitor, self._memory = monitor, count_bytes(memory_mb)
        self._states = patience / _SECONDS_A_STATE
        self.out_of_memory = self.is_unfit = False

    def run(self, cover: Cover, part: Part, *, keep: bool = False) -> Counter | None:
        """A counter that has finished. With `keep`, it can give the solution of any rank."""
        if (greedy := self._is_greedy_better(cover, part)) is None:
            self.is_unfit = True
            return None
        counter = Counter(cover, part, greedy, self._memory, keep)
        seconds = _FIRST_SLICE
        try:
            while True:
                self._monitor.deadline.check()
                fraction, behind, ahead = counter.advance(seconds)
                if counter.total is not None:
                    return counter
                if behind + ahead / 2 > self._states:  # later layers are often smaller
                    return None
                self._monitor.counting(fraction)
                seconds = min(seconds * 2, _LONGEST_SLICE)
        except MemoryError:
            self.out_of_memory = True
            return None

    def _is_greedy_better(self, cover: Cover, part: Part) -> bool | None:
        """Whether a trial favours the greedy order over the items' own; None if neither works."""
        progress, states = {}, min(self._states * _TRIAL_SHARE, _TRIAL_STATES)
        for greedy in (False, True):
            with suppress(NotImplementedError, MemoryError):
                counter = Counter(cover, part, greedy, min(self._memory // 2, _TRIAL_BYTES))
                fraction = behind = 0.0
                while counter.total is None and behind < states:
                    self._monitor.deadline.check()
                    fraction, behind, _ = counter.advance(0)
                progress[greedy] = fraction
                if counter.total is not None or fraction > _GOOD_ENOUGH:
                    return greedy
        if progress.get(True, 0) > _FAR_AHEAD * progress.get(False, 0):
            return True
        return next(iter(progress), None)

    def counts(self, kernel: Kernel, group: Group, part: Part) -> Counts | None:
        """The three counts. Conjugate symmetries fix as many solutions, so one of each will do."""
        classes, fixed = list(group.conjugacy_classes()), list[int]()
        for element, _, _ in classes:
            cover = _quotient(kernel.model, element, part) if fixed else (kernel.cover, part)
            if not (counter := self.run(*cover)) or counter.total is None:
                return None
            if not fixed:  # the identity, after which it is too far along to give up lightly
                self._states *= 2
            fixed.append(counter.total)
            del counter
        return by_burnside(group, classes, fixed)


def _quotient(model: Model, element: Permutation, part: Part) -> tuple[Cover, Part]:
    """A cover with one option for each cycle, named by its first variable."""
    first = cycle_starts(element, len(model.labels))
    # Constraints that the symmetry exchanges now say the same.
    items = dict.fromkeys(
        (tuple(sorted(map(first.__getitem__, literals))), low, high)
        for literals, low, high in cancellable(model.constraints)
    )
    # A cycle that overlaps itself is no option.
    clashing = {a for row, _, n in items for a, b in zip(row, row[n:], strict=False) if a == b}
    banned = [v for v in model.shown if first[v] != v or v in clashing]
    banned += [first[variable] for variable in members(part.banned)]
    true = [first[variable] for variable in members(part.true)]
    return Cover(model.variables, items), Part(mask_of(true), mask_of(banned))
