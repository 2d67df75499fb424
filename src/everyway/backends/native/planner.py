"""Chooses how the kernel, the compiled exact cover search, branches and breaks the symmetry.

An *algorithm* is a branching rule. FEWEST branches on the constraint with the fewest options, and
the two *scans* take the constraints in a fixed order. Symmetry is broken by searching disjoint
*cases* that keep at least one solution of each orbit. The cases come from a *pivot*, which is one
variable from each orbit that a chosen constraint meets (see symmetry/breaking.py). A *strategy* is
an algorithm with a list of cases, and its *cost* is its estimated time in seconds.

The form of a problem does not tell which strategy is fastest, so the kernel estimates a few by
random paths through their search trees. The longer the search is expected to take, the more time is
spent on choosing. Estimates count nodes and never read the clock, so they are the same in each run.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from everyway.backends import auto
from everyway.backends.engine import Monitor, has_large_group, symmetry_breaker
from everyway.backends.native._kernel import Searcher
from everyway.backends.native.kernel import (
    ALGORITHMS,
    FEWEST,
    SCAN,
    TOO_LARGE,
    CoverPropagator,
    Kernel,
    Strategy,
)
from everyway.backends.plan import Plan
from everyway.modelling.parts import Part
from everyway.support.cancelling import Cancelled
from everyway.support.errors import InputError
from everyway.symmetry.breaking import TWICE, Breaker, Case, Pivot
from everyway.symmetry.census import Counts
from everyway.symmetry.deep import deep_cases

# Estimating more strategies takes time, which a short search cannot win back. So each of these
# three steps is taken only if the search is expected to last this many seconds. To "break twice" is
# to split each case again, by the symmetries that remain in it.
_SECONDS_TO_TRY_EVERY_ALGORITHM = 0.15
_SECONDS_TO_BREAK_TWICE = 0.4
_SECONDS_TO_TRY_SEVERAL_PIVOTS = 3
# No better plan could make a search of this length worth waiting for.
_ENDLESS_SECONDS = 10 * auto.HOPELESS_SECONDS
# At most this many pivots are tried, since they come with the likely best first.
_MOST_PIVOTS = 4
# An algorithm that is this many times slower than the best is not tried with other cases.
_OUTCLASSED_FACTOR = 4
# Setting up the search of one case takes about this long, which counts against having many.
_SECONDS_PER_CASE = 0.0003

# The first estimate follows only this many paths, because most searches are too short for more.
_ROUGH_PATHS = 50
# A refined estimate follows this many, which is enough to tell algorithms apart...
_LEAST_PATHS = 200
# ... and this many more for each second that the search is expected to take...
_PATHS_PER_SECOND = 6
# ... up to this many, beyond which the choice seldom changes.
_MOST_PATHS = 3000
# A resumed search is known to be long, and has only its algorithm to choose.
_RESUMED_PATHS = 1000
# Each case gets this many on top of its share, so that none has too few.
_EXTRA_PATHS_PER_CASE = 25
# The algorithms that scan get this many times as many, because their paths vary more.
_SCAN_PATHS_FACTOR = 4

#: FEWEST reads every constraint at each node. With more than this many, it is only a last resort.
DEEP_CONSTRAINTS = 5000
# FEWEST is then given this time in place of an estimate, so that any other usable algorithm wins.
_LAST_RESORT_SECONDS = 1e40
# If the whole search could never finish but only a few solutions are wanted, algorithms are tried
# in turn for this long, to see which of them finds a solution.
_TRIAL_SECONDS = 0.3
# With more constraints than this, setting those trials up would take too long.
_MOST_CONSTRAINTS_FOR_TRIALS = 1000


def search_estimate(kernel: Kernel) -> tuple[float, float]:
    """Returns rough figures for the seconds of a search with FEWEST, and for its solutions."""
    if len(kernel.problem.constraints) > DEEP_CONSTRAINTS:
        return math.inf, 0
    return kernel.estimate(kernel.searcher(Part(), FEWEST), _ROUGH_PATHS)


class Planner:
    """Completes the plan for one search by choosing its strategy.

    It first estimates the search roughly. Then it tries to count the solutions without listing
    them, for a fraction of the estimated time. If that gives no counts, it compares more strategies
    with finer estimates.
    """

    def __init__(self, kernel: Kernel, plan: Plan, monitor: Monitor) -> None:
        self._kernel = kernel
        self._plan = plan
        self._monitor = monitor

    def settle(self) -> Plan:
        """Returns the plan with its cases and its strategy, or with the counts."""
        plan = self._plan
        if plan.settled:  # a checkpoint has given the cases, but it holds no strategy
            strategy = self._cheapest([plan.cases], ALGORITHMS, _RESUMED_PATHS)
            return plan._replace(strategy=strategy, counts=self._try_counting(strategy, plan.part))
        if not (breaking := symmetry_breaker(plan, CoverPropagator(self._kernel))):
            return plan.with_cases([])
        breaker, pivots = breaking
        if not (choices := self._first_choices(breaker, pivots)):
            return plan.with_cases([])
        strategy = self._cheapest(choices, (FEWEST, SCAN), _ROUGH_PATHS)
        if counts := self._try_counting(strategy, breaker.part):
            return plan._replace(counts=counts)
        with suppress(Cancelled):  # If time runs out here, the strategy chosen so far is kept.
            if not has_large_group(plan):
                strategy = self._refined(strategy, breaker, pivots)
            is_small = len(breaker.propagator.rows) < _MOST_CONSTRAINTS_FOR_TRIALS
            if plan.limit and strategy.cost > auto.HOPELESS_SECONDS and is_small:
                strategy = self._quickest_to_a_solution(strategy)
        return plan.with_cases(strategy.cases, strategy.seconds)._replace(strategy=strategy)

    def _first_choices(self, breaker: Breaker, pivots: Sequence[Pivot]) -> list[Sequence[Case]]:
        """Returns the lists of cases to estimate first. There is none if there is no solution."""
        if has_large_group(self._plan):
            cases = deep_cases(breaker)
            return [cases] if cases else []
        cases = (breaker.merged(pivots[0]) or list(breaker.cases(pivots[0]))) if pivots else []
        if not cases:
            return [breaker.whole()]
        # With a bound on the objective, a scan backtracks once it has left too many optional items
        # uncovered (see layout.hpp). Cases may weaken that test, so the whole is estimated too.
        return [breaker.whole(), cases] if self._plan.has_bound else [cases]

    def _try_counting(self, strategy: Strategy, part: Part) -> Counts | None:
        """Tries to count the solutions by dynamic programming over a frontier, without a search.

        Returns None if that does not apply, or does not finish in a fraction of the search's time.
        """
        plan, kernel = self._plan, self._kernel
        seconds = auto.counting_seconds(strategy.cost)
        if not (seconds and plan.may_count_first and plan.may_use_symmetry):
            return None
        # A short search has returned above, and so starts up without this import.
        from everyway.backends.native.frontier.counting import counter_for

        if not (count := counter_for(kernel.original, plan._replace(part=part), kernel)):
            return None
        counts = count.counts(seconds, self._monitor)
        if not counts and count.out_of_memory:
            auto.after_running_out_of_memory(strategy.cost, plan, self._monitor)
        return counts

    def _refined(self, rough: Strategy, breaker: Breaker, pivots: Sequence[Pivot]) -> Strategy:
        """Returns the best of a wider range of strategies, or `rough` if comparing cannot pay."""
        cost = rough.cost
        # A search is dense if most of its nodes lead to solutions. Its time then depends on the
        # number of solutions, which no strategy can change.
        if not auto.SHORT_SECONDS <= cost <= _ENDLESS_SECONDS or rough.is_dense:
            return rough
        choices: list[Sequence[Case]] = []
        if self._plan.has_bound or not pivots:
            choices.append(breaker.whole())
        for pivot in pivots[: 1 if cost < _SECONDS_TO_TRY_SEVERAL_PIVOTS else _MOST_PIVOTS]:
            ways = breaker.merged(pivot), list(breaker.cases(pivot))
            choices += [cases for cases in ways if cases]
            has_symmetry_left = not all(case.representative for case in choices[-1])
            if cost > _SECONDS_TO_BREAK_TWICE and has_symmetry_left:
                choices.append(list(breaker.cases(pivot, TWICE)))
        algorithms = ALGORITHMS if cost > _SECONDS_TO_TRY_EVERY_ALGORITHM else [rough.algorithm]
        paths = int(min(_LEAST_PATHS + cost * _PATHS_PER_SECOND, _MOST_PATHS))
        return self._cheapest(choices, algorithms, paths)

    def _quickest_to_a_solution(self, strategy: Strategy) -> Strategy:
        """Returns the strategy with the first algorithm that finds a solution in a short trial."""
        kernel, part = self._kernel, strategy.cases[0].part
        for algorithm in dict.fromkeys([strategy.algorithm, FEWEST, SCAN]):
            self._monitor.deadline.check()
            result = kernel.call(kernel.searcher(part, algorithm).search, part, _TRIAL_SECONDS, 1)
            if result and result[0]:  # The first field is the number of solutions found.
                return strategy._replace(algorithm=algorithm)
        return strategy

    def _cheapest(
        self, choices: Sequence[Sequence[Case]], algorithms: Sequence[int], paths: int
    ) -> Strategy:
        """Returns the cheapest pairing of a list of cases with an algorithm."""
        tried: list[Strategy] = []
        for cases, algorithm in product(choices, algorithms):
            costs = [strategy.cost for strategy in tried if strategy.algorithm == algorithm]
            if not costs or min(costs) <= _OUTCLASSED_FACTOR * min(s.cost for s in tried):
                with suppress(NotImplementedError):
                    tried.append(self._estimated(cases, algorithm, paths))
        if not tried:
            raise InputError(TOO_LARGE)
        # A strategy whose random paths met no solution would look too cheap, since solutions take
        # time to compare with their symmetric images. So each is charged by the mean estimate too.
        solutions = sum(strategy.solutions for strategy in tried) / len(tried)
        return min((s.expecting(solutions) for s in tried), key=lambda strategy: strategy.cost)

    def _estimated(self, cases: Sequence[Case], algorithm: int, paths: int) -> Strategy:
        """Returns the strategy for these cases and this algorithm, with its estimated times.

        The kernel raises NotImplementedError if the algorithm cannot search one of the cases.
        """
        kernel = self._kernel
        if algorithm == FEWEST and len(kernel.problem.constraints) > DEEP_CONSTRAINTS:
            return Strategy(cases, algorithm, [_LAST_RESORT_SECONDS] * len(cases))
        if algorithm != FEWEST:
            paths *= _SCAN_PATHS_FACTOR
        seconds = []
        solutions = compared = 0.0
        for case in cases:
            self._monitor.deadline.check()
            searcher = kernel.call(Searcher, kernel.cover, case.part, algorithm)
            time, found = kernel.estimate(searcher, paths // len(cases) + _EXTRA_PATHS_PER_CASE)
            seconds.append(time + _SECONDS_PER_CASE)
            solutions += found
            # In a representative case, each solution stands for a whole orbit of its own. In any
            # other case, Python must compare each solution with its symmetric images. With a
            # statistic, it must look at every solution, which takes about as long.
            compared += 0 if case.representative and not self._plan.statistic else found
        return Strategy(cases, algorithm, seconds, solutions, compared)
