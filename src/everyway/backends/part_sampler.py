"""Estimates a general solver's search, by solving random small parts of it.

A part is the set of solutions in which some variables are fixed. Here, a task's `share` is scaled
down at each split, and is used as the chance of reaching its part.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from random import Random

from everyway.backends.estimates import Range, Sampler, Trial
from everyway.backends.plan import IDLE_SECONDS, UNLIMITED, Task
from everyway.backends.solver import SplittingEngine
from everyway.modelling.constraints import Assignment
from everyway.modelling.numbering import Key
from everyway.support.bits import members
from everyway.support.cancelling import HANDING_ON, Deadline
from everyway.symmetry.breaking import Case
from everyway.symmetry.census import ListedCensus

# About this many parts should be solved in the time for an estimate, for a usable spread.
_INTENDED_SAMPLES = 25
# Parts are made twice as large when one is solved this many times faster than it had to be.
_TOO_QUICK_FACTOR = 8
# Parts are made this many times smaller when one is not solved in time, which wastes a sample.
_SHRINK_FACTOR = 30
# Sampling ends at parts with a smaller share than this, because dividing by it could overflow.
_LEAST_SHARE = 1e-200
# Each small part pays for a start of the solver, so samples overestimate the time. The range is
# therefore widened by a larger factor at its low end than at its high end.
_LOW_MARGIN = 3
_HIGH_MARGIN = 1.5
# Once a trial run has found this many solutions, its own speed says more than the samples do.
_TRUSTED_SOLUTIONS = 20


class PartSampler(Sampler):
    """A sampler that solves random small parts, and divides each result by the part's chance."""

    def __init__(self, engine: SplittingEngine) -> None:
        self._engine = engine
        self._plan = engine.plan

    def samples(self, deadline: Deadline, seed: int) -> Iterator[tuple[float, float]]:
        plan = self._plan
        if plan.group.listed:
            return self._solve_parts(plan.cases, self._weight, deadline, seed)
        # Weighing a solution would go through all its images, which are too many. So the time is
        # sampled with the symmetry broken, and the number of solutions without.
        timed = self._solve_parts(plan.cases, lambda key: 0, deadline, seed)
        counted = self._solve_parts([Case(plan.part)], lambda key: 1, deadline, seed)
        return ((seconds, count) for (seconds, _), (_, count) in zip(timed, counted, strict=False))

    def _weight(self, key: Key) -> float:
        """Returns how much this solution adds to the count `all`, since it stands for its orbit."""
        return self._census.weight(key, self._satisfies_leaders)

    @cached_property
    def _census(self) -> ListedCensus:
        assert self._plan.group.listed
        # Two cases may have the same part, and then no solution is found in both.
        cases = {case.part: case for case in self._plan.cases}
        return ListedCensus(self._plan.group.listed, list(cases.values()))

    def _satisfies_leaders(self, key: Key) -> bool:
        assignment = Assignment(key, self._engine.problem.variables)
        return all(leader.holds(assignment) for leader in self._engine.leaders)

    def _solve_parts(
        self, cases: Sequence[Case], weight: Callable[[Key], float], deadline: Deadline, seed: int
    ) -> Iterator[tuple[float, float]]:
        """Yields one estimate of the seconds and the solutions for each random part that it solves.

        It finds such a part by going down random branches until the part is small enough.
        """
        engine, rng = self._engine, Random(seed)
        # A part of this share should be solved within this limit. Both adapt to what happens.
        small_share = 1.0
        time_limit = max(deadline.remaining() / _INTENDED_SAMPLES, IDLE_SECONDS)
        last_moment = Deadline(deadline.remaining() + HANDING_ON)
        while True:
            case = rng.randrange(len(cases))
            task = Task(cases[case].part, 1 / len(cases), case)
            seconds = count = 0.0
            while True:
                if task.share <= small_share:
                    outcome = engine.run(task, Deadline(time_limit, last_moment), UNLIMITED)
                    if not outcome.rest:
                        keys = (tuple(members(engine.shown_mask(w))) for w in outcome.found)
                        seconds, count = outcome.seconds, sum(map(weight, keys))
                        if seconds < time_limit / _TOO_QUICK_FACTOR:
                            small_share *= 2
                        break
                    small_share = task.share / _SHRINK_FACTOR
                if not (smaller := engine.split(task)):
                    break
                if len(smaller) == 1:  # it cannot be split, so it needs more time
                    small_share = max(small_share, task.share)
                    time_limit *= 2
                task = rng.choice(smaller)
                if task.share < _LEAST_SHARE or last_moment.reason():
                    return
            yield seconds / task.share, count / task.share
            if deadline.reason():
                return

    def corrected(self, seconds: Range, solutions: Range, trial: Trial) -> Range:
        low, likely = seconds.low / _LOW_MARGIN, seconds.likely
        if trial.distinct >= _TRUSTED_SOLUTIONS:
            seconds_each = (trial.seconds - trial.build_seconds) / trial.all
            low = min(low, seconds_each * solutions.low / 2)  # later ones may come twice as fast
            likely = min(likely, seconds_each * solutions.likely)
        elif self._engine.problem.has_helpers:
            # The solver learns about helpers afresh in each part, so samples give no lower bound.
            low = 0
        return Range(low, likely, seconds.high * _HIGH_MARGIN)
