"""The three counts and the ranks of a model's solutions, by sweeps.

A solution that a symmetry fixes has one value for each cycle of its shown variables. So those
solutions are counted by a sweep in which each cycle is one variable.
"""

import math
from collections.abc import Sequence
from functools import cached_property, partial

from everyway.backends.engine import FEW_TO_RANK, Count, Monitor, Ranking
from everyway.backends.native.sweep._sweep import Problem, Sweep
from everyway.backends.native.sweep.problem import problem_of
from everyway.backends.native.sweep.race import Race, stoppable
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.cancelling import Cancelled
from everyway.support.memory import count_bytes
from everyway.symmetry.census import Counts, by_burnside
from everyway.symmetry.group import Group, Permutation, cycle_starts

# The seconds that setting a sweep up takes: in any case, and for each variable and each literal.
_SET_UP, _A_VARIABLE, _A_LITERAL = 1e-4, 2e-6, 2e-7
# A guess keeps this many states of each layer, and may take this many times its set-up.
_BEAM, _GUESSING = 150, 15
# A trial takes these seconds, and this many times its set-up.
_TRIAL_SECONDS, _TRIAL_SET_UPS = 0.01, 4
_LISTING, TOO_MANY_TO_LIST = 2e-5, 1e9  # seconds for each solution; and solutions
_MOST = 1e100  # solutions that a guess tells apart, so that it stays a float


class SweepCount(Count):
    def __init__(self, model: Model, group: Group, part: Part, memory_mb: int) -> None:
        self._model, self._group = model, group
        self._memory = count_bytes(memory_mb)
        self._problem = problem_of(model, part)
        self._set_up = _SET_UP + _A_VARIABLE * model.variables + _A_LITERAL * model.size
        self.trial = _TRIAL_SECONDS + _TRIAL_SET_UPS * self._set_up
        self._fixed: list[int] = []  # by a symmetry of each class, so far
        self._spent = 0.0  # on those
        self._race = Race(self._whole, self._memory, self._set_up)

    @cached_property
    def _whole(self) -> Problem:
        return self._simplified(range(len(self._model.labels)))

    @cached_property
    def _classes(self) -> list[tuple[Permutation, int, bool]]:
        return list(self._group.conjugacy_classes())

    def _simplified(self, image: Sequence[int]) -> Problem:
        return stoppable(partial(self._problem.simplified, image), self._set_up)

    @property
    def out_of_memory(self) -> bool:
        return self._race.out_of_memory

    def counts(self, patience: float, monitor: Monitor) -> Counts | None:
        while True:
            # After the identity it is too far along to give up lightly.
            left = (2 * patience if self._fixed else patience) - self._spent
            if not (sweep := self._race.run(left, monitor)):
                return None
            self._fixed.append(_total(sweep))
            self._spent += self._race.spent
            if not self._fixed[0] or len(self._fixed) == len(self._classes):
                return by_burnside(self._group, self._classes, self._fixed)
            image = cycle_starts(self._classes[len(self._fixed)][0], len(self._model.labels))
            del sweep  # so that its layers are freed before the next ones are made
            self._race = Race(self._simplified(image), self._memory, self._set_up)

    def guess(self, monitor: Monitor) -> float:
        if self._fixed:
            return min(self._fixed[0], _MOST)
        return self._race.guess(_BEAM, _GUESSING * self._set_up, monitor)

    def ranking(self, monitor: Monitor, *, alone: bool = False) -> Ranking | None:
        counts = self.counts(self.trial, monitor)
        solutions = math.inf if alone else counts.all if counts else self.guess(monitor)
        if solutions < FEW_TO_RANK:
            return None
        self._race = Race(self._whole, self._memory, self._set_up, keep=True)
        if sweep := self._race.run(self.trial + min(solutions, _MOST) * _LISTING, monitor):
            return _total(sweep), sweep.solution
        if solutions > TOO_MANY_TO_LIST:
            raise Cancelled("memory")
        return None


def sweep_count(model: Model, group: Group, part: Part, memory_mb: int) -> Count | None:
    """The count, unless the sums or the tables of the model are too large for it."""
    try:
        return SweepCount(model, group, part, memory_mb)
    except OverflowError:
        return None


def _total(sweep: Sweep) -> int:
    """The product of its factors, taken in pairs: one by one would take quadratic time."""
    factors = sweep.factors or []
    while len(factors) > 1:
        factors = [math.prod(factors[n : n + 2]) for n in range(0, len(factors), 2)]
    return factors[0]
