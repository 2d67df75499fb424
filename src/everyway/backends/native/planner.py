"""Chooses how the kernel searches, or finds the counts by dynamic programming if that is quicker.

There is no way to tell from a cover's shape which method or which symmetry breaking will win, so
the kernel estimates a few. The longer the search looks, the more is spent on choosing. Estimates
count nodes and never read the clock, so a puzzle always gets the same plan.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from everyway.backends.engine import HOPELESS, Monitor, give_up, wants_depth, ways_to_break
from everyway.backends.native._kernel import Searcher
from everyway.backends.native.dynamic import DynamicProgram
from everyway.backends.native.kernel import (
    FEWEST,
    METHODS,
    SCAN,
    TOO_LARGE,
    CoverPropagator,
    Kernel,
    Strategy,
)
from everyway.backends.plan import Plan
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.cancelling import Cancelled
from everyway.support.errors import InputError
from everyway.symmetry.breaking import TWICE, Breaker, Case, Pivot
from everyway.symmetry.census import Counts
from everyway.symmetry.group import Group

# The estimated seconds of search from which each further effort can repay its own time: any at
# all, trying every method, breaking the symmetry twice, and trying several pivots.
_SHORT, _EVERY_METHOD, _BREAK_TWICE, _SEVERAL_PIVOTS = 0.05, 0.15, 0.4, 3
_BOTH_COUNTS = 5  # seconds of search, from which the sweep gets a turn if the frontier has failed
_ENDLESS = 10 * HOPELESS  # no better plan could make this worth waiting for
_PIVOTS = 4  # that are tried at most, since they come with the likely best first
_OUTCLASSED = 4  # a method this many times behind the best is not tried on other cases
_COUNTING_SHARE = 0.04  # of the search's time, which is all that a failed count may waste
_START = 0.0003  # seconds to set up the search of one case
_TRIAL = 0.3  # seconds that each method gets to find a first solution
# Random paths for one estimate: the first, and the one for a resumed run. A refined estimate has
# a least number, more for each second of search, and a most.
_ROUGH_PATHS, _RESUMED_PATHS = 50, 1000
_LEAST_PATHS, _PATHS_A_SECOND, _MOST_PATHS = 200, 6, 3000
# Each case gets these on top of its share. A scan gets a multiple: its paths vary more.
_PATHS_A_CASE, _SCAN_FACTOR = 25, 4
# Constraints from which FEWEST, which reads all at each node, is only a last resort; and rows from
# which the trials for a first solution would take too long.
DEEP, _TOO_LARGE_FOR_TRIALS = 5000, 1000
_LAST_RESORT = 1e40  # seconds; more than any estimate


def is_lost_in_dead_ends(model: Model) -> bool:
    """Whether the search looks long and meets no solution, so that learning from conflicts pays."""
    if len(model.constraints) > DEEP:
        return True
    kernel = Kernel(model)
    seconds, solutions = kernel.estimate(kernel.searcher(Part(), FEWEST), _ROUGH_PATHS)
    return seconds > _SHORT and not solutions


class Planner:
    """Settles one plan: a rough estimate, a try at counting, then a finer estimate."""

    def __init__(self, kernel: Kernel, plan: Plan, monitor: Monitor) -> None:
        self._kernel, self._plan, self._monitor = kernel, plan, monitor

    def settle(self) -> Plan:
        """The plan with its cases and its strategy, or with the counts."""
        plan = self._plan
        if plan.settled:  # by a checkpoint, which holds no strategy
            strategy = self._best([plan.cases], METHODS, _RESUMED_PATHS)
            return plan._replace(strategy=strategy, counts=self._count(strategy, plan.part))
        if not (ways := ways_to_break(plan, CoverPropagator(self._kernel))):
            return plan.with_cases([])
        breaker, pivots = ways
        if is_deep := wants_depth(plan):
            cases = breaker.deep_cases()
            if not cases:
                return plan.with_cases([])
        else:
            cases = (breaker.merged(pivots[0]) or list(breaker.cases(pivots[0]))) if pivots else []
        choices: list[Sequence[Case]] = [cases or breaker.whole()]
        if cases and plan.has_aim and not is_deep:  # cases may weaken the scan's bound on gaps
            choices.insert(0, breaker.whole())
        strategy = self._best(choices, (FEWEST, SCAN), _ROUGH_PATHS)
        if counts := self._count(strategy, breaker.part):
            return plan._replace(counts=counts)
        with suppress(Cancelled):  # for an estimate, the rough strategy will do
            strategy = strategy if is_deep else self._refined(strategy, breaker, pivots)
            small = len(breaker.propagator.rows) < _TOO_LARGE_FOR_TRIALS
            if plan.limit and strategy.cost > HOPELESS and small:
                strategy = self._first_to_a_solution(strategy)
        return plan.with_cases(strategy.cases, strategy.seconds)._replace(strategy=strategy)

    def _count(self, strategy: Strategy, part: Part) -> Counts | None:
        """The counts, if dynamic programming finds them in a fraction of the search's time."""
        plan, cost = self._plan, strategy.cost
        if cost < _SHORT or not (plan.may_count_first and plan.may_use_symmetry):
            return None
        if not isinstance(plan.group, Group):  # Burnside's lemma goes through the elements
            return None
        kernel, monitor, patience = self._kernel, self._monitor, _COUNTING_SHARE * cost
        program = DynamicProgram(monitor, plan.memory_mb, patience)
        counts = program.counts(kernel, plan.group, part) if kernel.suits_frontier else None
        out_of_memory = program.out_of_memory
        if not counts and (program.is_unfit or not kernel.suits_frontier or cost > _BOTH_COUNTS):
            from everyway.backends.native.sweep.counting import sweep_count

            if sweep := sweep_count(kernel.written, plan.group, part, plan.memory_mb):
                counts = sweep.counts(patience, monitor)
                out_of_memory |= sweep.out_of_memory
        if not counts and out_of_memory:
            give_up(monitor, cost, plan)
        return counts

    def _refined(self, rough: Strategy, breaker: Breaker, pivots: Sequence[Pivot]) -> Strategy:
        """A better strategy, if looking for one can pay."""
        cost = rough.cost
        if not _SHORT <= cost <= _ENDLESS or rough.is_dense:  # a dense one is bound by its output
            return rough
        choices: list[Sequence[Case]] = (
            [breaker.whole()] if self._plan.has_aim or not pivots else []
        )
        for pivot in pivots[: 1 if cost < _SEVERAL_PIVOTS else _PIVOTS]:
            choices += filter(None, [breaker.merged(pivot), list(breaker.cases(pivot))])
            if cost > _BREAK_TWICE and not all(case.representative for case in choices[-1]):
                choices.append(list(breaker.cases(pivot, TWICE)))
        paths = int(min(_LEAST_PATHS + cost * _PATHS_A_SECOND, _MOST_PATHS))
        return self._best(choices, METHODS if cost > _EVERY_METHOD else [rough.method], paths)

    def _first_to_a_solution(self, strategy: Strategy) -> Strategy:
        """The strategy with a method that finds any solution soon, which is all a limit needs."""
        kernel, part = self._kernel, strategy.cases[0].part
        for method in dict.fromkeys([strategy.method, FEWEST, SCAN]):
            self._monitor.deadline.check()
            result = kernel.call(kernel.searcher(part, method).search, part, _TRIAL, 1)
            if result and result[0]:
                return strategy._replace(method=method)
        return strategy

    def _best(self, choices: list[Sequence[Case]], methods: Sequence[int], paths: int) -> Strategy:
        """The cheapest pairing of a choice of cases with a method."""
        tried: list[Strategy] = []
        for cases, method in product(choices, methods):
            own = [strategy.cost for strategy in tried if strategy.method == method]
            if not own or min(own) <= _OUTCLASSED * min(strategy.cost for strategy in tried):
                with suppress(NotImplementedError):
                    tried.append(self._estimated(cases, method, paths))
        if not tried:
            raise InputError(TOO_LARGE)
        solutions = sum(strategy.solutions for strategy in tried) / len(tried)
        return min((own.expecting(solutions) for own in tried), key=lambda own: own.cost)

    def _estimated(self, cases: Sequence[Case], method: int, paths: int) -> Strategy:
        """The strategy with its estimates. Raises NotImplementedError if the method is unfit."""
        kernel, estimates = self._kernel, []
        if method == FEWEST and len(kernel.model.constraints) > DEEP:
            return Strategy(cases, method, [_LAST_RESORT] * len(cases))
        paths *= 1 if method == FEWEST else _SCAN_FACTOR
        for case in cases:
            self._monitor.deadline.check()
            searcher = kernel.call(Searcher, kernel.cover, case.part, method)
            estimates.append(kernel.estimate(searcher, paths // len(cases) + _PATHS_A_CASE))
        seconds, found = [own + _START for own, _ in estimates], [n for _, n in estimates]
        compared = sum(n for n, case in zip(found, cases, strict=True) if not case.representative)
        return Strategy(cases, method, seconds, sum(found), compared)
