"""Runs the frontier counter for any model, which is compiled from counter.hpp."""

import math
from functools import partial

from everyway.backends.counting import Ranking
from everyway.backends.engine import Monitor
from everyway.backends.native.frontier._counter import CountingProblem, ModelCounter
from everyway.backends.native.frontier.polynomial import Exponent
from everyway.backends.native.frontier.problem import problem_of
from everyway.backends.native.frontier.race import OrderRace, call_stoppably
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.support.memory import count_bytes
from everyway.symmetry.burnside import cycle_starts
from everyway.symmetry.group import Permutation


class ModelPass:
    """A pass of the frontier counter over any model. After giving up, it can be resumed.

    Making one raises OverflowError if the model's sums or tables are too large.
    """

    def __init__(self, model: Problem, part: Part, memory_mb: int, set_up: float) -> None:
        """`set_up` is the estimated seconds that it takes to set a counter up, in one order."""
        self._memory = count_bytes(memory_mb)
        self._problem, self._variables = problem_of(model, part)
        self._set_up = set_up
        self._whole = self._fixed_by(())
        self._symmetry: Permutation | None = None  # whose fixed solutions the race is counting
        self._race = OrderRace(self._whole, self._memory, self._set_up)
        self._earlier_seconds = 0.0  # that the races for other symmetries took

    @property
    def out_of_memory(self) -> bool:
        """Whether every order has run out of memory."""
        return self._race.out_of_memory

    def count(
        self,
        symmetry: Permutation | None,
        patience: float,
        monitor: Monitor,
        exponent: Exponent = (),
    ) -> int | None:
        """Returns how many solutions the symmetry fixes, or with no symmetry how many there are.

        The result is None if all calls together look like taking more than `patience` seconds.
        An exponent needs a symmetry, which may be the identity.
        """
        if symmetry is not None and symmetry is not self._symmetry:
            problem = self._fixed_by(symmetry, exponent)
            self._earlier_seconds = self.seconds_before(symmetry)
            self._race = OrderRace(problem, self._memory, self._set_up)
            self._symmetry = symmetry
        counter = self._race.run(patience - self._earlier_seconds, monitor)
        return _total(counter) if counter else None

    def seconds_before(self, symmetry: Permutation | None) -> float:
        """Returns how much of the patience has gone into the counts for other symmetries."""
        return self._earlier_seconds + (0 if symmetry is self._symmetry else self._race.spent)

    def guess(self, monitor: Monitor) -> float:
        """Returns about how many solutions there are, or 0 if it cannot tell."""
        return self._race.guess(monitor)

    def ranking(self, patience: float, monitor: Monitor) -> Ranking | None:
        """Returns all solutions in a fixed order, or None if patience or memory runs out."""
        self._race = OrderRace(self._whole, self._memory, self._set_up, keep=True)
        counter = self._race.run(patience, monitor)
        return (_total(counter), counter.solution) if counter else None

    def _fixed_by(self, symmetry: Permutation, exponent: Exponent = ()) -> CountingProblem:
        """Returns the problem of the solutions that the symmetry fixes. `()` is the identity."""
        image = cycle_starts(symmetry, self._variables + 1)
        return call_stoppably(partial(self._problem.simplified, image, exponent), self._set_up)


def _total(counter: ModelCounter) -> int:
    """Multiplies the counter's factors in pairs, since one by one would take quadratic time."""
    factors = counter.factors or []
    while len(factors) > 1:
        factors = [math.prod(factors[n : n + 2]) for n in range(0, len(factors), 2)]
    return factors[0]
