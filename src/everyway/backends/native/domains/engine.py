"""The engine that runs the finite-domain search.

The form of a model does not tell which variable is best to branch on, or how much propagation
pays. So before a long search, a few strategies are estimated by random paths through their trees.
Estimates count work and never read the clock, so they are the same in each run.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import count
from random import Random
from time import perf_counter
from typing import NamedTuple

from everyway.backends.counting import FirstEngine
from everyway.backends.engine import Engine, Finish, Monitor, Stream
from everyway.backends.estimates import Range, Sampler, Trial, with_decoding
from everyway.backends.native.domains._search import Description, DomainSearch
from everyway.backends.native.domains.orderly import PointGroup, orbits_of
from everyway.backends.native.domains.translation import describe
from everyway.backends.native.engine import CoverEngine
from everyway.backends.native.planner import search_estimate
from everyway.backends.plan import Batch, Effort, Outcome, Plan, Tallied, Task, Witness
from everyway.backends.sizing import MOST_STORED_VARIABLES
from everyway.backends.solver import GeneralEngine
from everyway.modelling.colours import NoCover
from everyway.modelling.covers import has_integers, is_conflict_graph
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.support import background
from everyway.support.bits import members
from everyway.support.cancelling import Cancelled, Deadline, check_cancelled
from everyway.support.errors import InputError
from everyway.symmetry.breaking import Case
from everyway.symmetry.deep import LARGE
from everyway.symmetry.group import TRIVIAL, SymmetryGroup

#: The values of `Heuristic` in search.hpp. The first is the safest.
HEURISTICS = range(3)
# Estimates are rough, so a strategy replaces an earlier one only if it looks this much faster.
_CLEAR_LEAD = 1.1

# One unit of the search's work takes about this long.
_SECONDS_PER_WORK = 3e-9
# A task first returns to Python after this much work, so that a first solution comes at once. That
# doubles up to `_MOST_WORK`, at which a stop is still noticed promptly.
_FIRST_WORK = 250_000
_MOST_WORK = 8_000_000
# The solutions of one return have at most about this many variables, to be decoded promptly.
_VARIABLES_PER_BATCH = 200_000

# The first estimate gets this much work, and this much more for each literal of the model.
_ROUGH_WORK = 100_000
_ROUGH_WORK_PER_LITERAL = 30
# Each strategy is then estimated with this share of the search's work.
_ESTIMATE_SHARE = 0.01
# The strategies are compared again only with this many times as much work.
_RETRY_FACTOR = 4
# Before the search, they get at most this much work each. If it is expected to take more than
# this many seconds, they wait for its first slice, since `auto` may give the problem to a solver.
_MOST_FIRST_TUNING_WORK = 1_000_000
_MOST_SECONDS_TO_TUNE_AT_ONCE = 30

# Rewriting a model as an exact cover is worth trying only before a search that takes this long, and
# this much more for each literal.
_SECONDS_TO_TRY_A_COVER = 0.02
_SECONDS_TO_TRY_A_COVER_PER_LITERAL = 4e-5
# The search for covers has a cache and more ways to break symmetry, which its first estimate leaves
# out. So it is passed over only if that estimate is this many times the other.
_COVER_ADVANTAGE = 3
# Under a large group, its cases keep about this many members of each orbit. Python then takes this
# long for each of their images.
_CASES_PER_ORBIT = 4
_SECONDS_PER_IMAGE = 1.5e-6

# Setting up a model with this many literals takes so long that a stop must not wait for it.
_LARGE_SIZE = 200_000
# A stopped task leaves one for each level. With this many shown variables those may be too many to
# share out, so there are no workers by default.
_DEEP_VARIABLES = 20_000
# A search with no workers is not stopped if those tasks would take more than this.
_MOST_BYTES_OF_TASKS = 20_000_000


class Branching(NamedTuple):
    """The strategy of a finite-domain search."""

    group: PointGroup | None = None  # if the search is orderly
    heuristic: int = HEURISTICS[0]
    #: Whether a shown variable is propagated only once it is fixed, which is forward checking.
    is_lazy: bool = False
    #: Whether an orderly search takes the variables in their order while any symmetry is left.
    is_in_order: bool = True
    #: Whether the puzzle has no symmetries of its own, so that the three counts are equal.
    has_one_count: bool = True


class DomainEngine(GeneralEngine, FirstEngine, Sampler):
    """An engine for any model. A stopped task loses no work, so none is divided in advance."""

    resumable = True
    counts_unseen = True

    def __init__(self, problem: Problem, group: SymmetryGroup = TRIVIAL) -> None:
        """Given a group, the search is orderly if the group fits in memory."""
        super().__init__(problem)
        self._description: Description | None = None
        self._described: object = None  # the group and the statistic that the description has
        self._tuning_work = 0  # with which the strategies were last compared
        self._seconds_spent = 0.0
        self._idle: list[DomainSearch] = []  # searches not in use; a thread takes one for each task
        self._rough_work = _ROUGH_WORK + _ROUGH_WORK_PER_LITERAL * problem.size
        self._group = PointGroup.of(group)
        # The tests of an orderly search reject most if it stays near the written order.
        self._first_strategy = Branching(self._group, HEURISTICS[1 if self._group else 0])
        self.follow(Plan("", cases=[Case(Part())], strategy=self._first_strategy))
        self.expected = self._rough_estimate()

    def default_jobs(self) -> int:
        return 1 if len(self.problem.shown) >= _DEEP_VARIABLES else background.usable_cores()

    def best(self) -> Engine:
        """Returns the engine for exact covers, if the problem can become one and that suits it.

        The choice depends on the problem alone, so that every worker of a run makes the same one.
        """
        return (not self._group and self._better_cover) or self

    @cached_property
    def _better_cover(self) -> CoverEngine | None:
        problem, (seconds, _) = self.problem, self.expected
        # On Booleans the search for covers is the better one, and our estimate can be far too low.
        is_favoured = not (has_integers(problem) or is_conflict_graph(problem))
        least = _SECONDS_TO_TRY_A_COVER + _SECONDS_TO_TRY_A_COVER_PER_LITERAL * problem.size
        if is_favoured or (has_integers(problem) and seconds > least):
            with suppress(NoCover):
                cover = CoverEngine(problem)
                if is_favoured or search_estimate(cover.kernel)[0] <= _COVER_ADVANTAGE * seconds:
                    return cover
        return None

    def orderly(self, plan: Plan, monitor: Monitor) -> FirstEngine:
        group = plan.group
        cover = self._better_cover if group.listed else None
        # Cases start from the variables that break a small group best, and not from the first ones.
        if len(group) <= LARGE and (cover or len(self._cases(plan, monitor)) > 1):
            return self
        engine = DomainEngine(self.problem, group)
        if cover:  # It would break the symmetry by cases, and have Python compare the images.
            seconds, solutions = search_estimate(cover.kernel)
            in_cases = _CASES_PER_ORBIT * (seconds / len(group) + solutions * _SECONDS_PER_IMAGE)
            if in_cases < engine.expected[0] < math.inf:
                return self
        return engine if engine._group else self

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        if self._group:
            plan = plan.with_cases([Case(plan.part)])._replace(is_orderly=True)
        elif not plan.settled:
            plan = plan.with_cases(self._cases(plan, monitor))
        strategy = self._first_strategy._replace(has_one_count=len(plan.group) == 1)
        self.follow(plan._replace(strategy=strategy))
        if [case.part for case in plan.cases] != [Part()]:
            self.expected = self._rough_estimate()
        if self.expected[0] < _MOST_SECONDS_TO_TUNE_AT_ONCE:
            with suppress(Cancelled):  # If time runs out here, the strategy chosen so far is kept.
                self._tune(min(_work_for(self.expected[0]), _MOST_FIRST_TUNING_WORK))
        return self.plan

    def _rough_estimate(self) -> tuple[float, float]:
        estimate = self._estimate(self.plan.strategy, self._rough_work)
        if estimate[0] == math.inf:  # Even one path was too long, perhaps from choosing variables.
            cheapest = self.plan.strategy._replace(heuristic=HEURISTICS[-1])
            return self._estimate(cheapest, _RETRY_FACTOR**2 * self._rough_work)
        return estimate

    def _tune(self, work: int) -> None:
        """Adopts the strategy that looks fastest, if this much work for each can tell anew."""
        if work < max(self._rough_work / 2, _RETRY_FACTOR * self._tuning_work):
            return
        self._tuning_work = work = max(work, self._rough_work)
        self.expected = self._estimate(self.plan.strategy, work)
        choices = {"heuristic": HEURISTICS, "is_lazy": (False, True)}
        for name, values in (
            choices | ({"is_in_order": (False, True)} if self._group else {})
        ).items():
            best = self.plan.strategy
            for other in (best._replace(**{name: value}) for value in values):
                check_cancelled()
                if (
                    other != best
                    and (estimate := self._estimate(other, work))[0] * _CLEAR_LEAD
                    < self.expected[0]
                ):
                    self.plan, self.expected = self.plan._replace(strategy=other), estimate

    def learn(self, task: Task, outcome: Outcome) -> None:
        """Estimates again as the search grows long, since a rough estimate is often far too low."""
        self._seconds_spent += outcome.seconds
        if outcome.rest and not self.plan.on_cluster:
            with suppress(Cancelled):
                self._tune(min(_work_for(self._seconds_spent), _MOST_WORK))

    def follow(self, plan: Plan) -> None:
        group = plan.strategy.group if plan.cases else None
        if (group, plan.statistic) != self._described:
            with _refusing_overflow():
                self._description = describe(self.problem, group, plan.statistic)
            self._described = group, plan.statistic
            self._idle.clear()
        self.plan = plan

    @contextmanager
    def _started(self, part: Part, strategy: Branching) -> Iterator[DomainSearch]:
        """Lends a search that has been started on the part."""
        assert self._description
        try:
            search = self._idle.pop()
        except IndexError:
            make = partial(DomainSearch, self._description)
            with _refusing_overflow():
                search = background.call(make) if self.problem.size > _LARGE_SIZE else make()
        literals = [*members(part.true), *(-variable for variable in members(part.banned))]
        search.start(literals, strategy.heuristic, strategy.is_lazy, strategy.is_in_order)
        yield search
        self._idle.append(search)

    def _estimate(self, strategy: Branching, work: int, seed: int = 0) -> tuple[float, float]:
        """Estimates the seconds of all cases, and the solutions that they have."""
        cases = self.plan.cases
        sizes = []
        for case in cases:
            with self._started(case.part, strategy) as search:
                sizes.append(search.estimate(max(work // len(cases), _ROUGH_WORK), seed))
        return sum(size[0] for size in sizes) * _SECONDS_PER_WORK, sum(size[1] for size in sizes)

    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        started = perf_counter()
        found: list[Witness] = []  # the solutions that the outcome must have
        tally: list[Tallied] = []
        plan, group, has_one_count = (
            self.plan,
            self.plan.strategy.group,
            self.plan.strategy.has_one_count,
        )
        # The search knows the size of each orbit if it is orderly, or if there is no symmetry.
        knows_orbits = group or (plan.statistic and has_one_count)
        is_tallied = knows_orbits and not plan.listing
        capacity = 0 if is_tallied else capacity
        reported = stored_variables = 0
        work = _FIRST_WORK
        per_batch = _VARIABLES_PER_BATCH // (self.problem.variables + 1) + 1
        with self._started(task.part, self.plan.strategy) as search:
            while True:
                is_done, new = search.advance(work, min(capacity - len(found), per_batch))
                found += new
                stored_variables += sum(map(len, new)) + len(new)
                batch = Batch(task.case, new, search.count - reported - len(new))
                reported = search.count
                if is_tallied:
                    orbits = orbits_of(search.take_tally(), group, has_one_count)
                    batch = Batch(task.case, tally=list(orbits))
                    tally += batch.tally
                is_stopped = bool(deadline.parent and deadline.parent.reason())
                is_full = 0 < capacity <= len(found) or stored_variables > MOST_STORED_VARIABLES
                # A task whose time is up goes on until it can hand back less than it was given.
                if is_done or is_stopped or is_full or (deadline.reason() and search.depth):
                    rest = [] if is_done else self._rest(task, search, is_stopped)
                    if rest is not None:
                        break
                    found, stored_variables = [], 0
                yield batch
                work = min(2 * work, _MOST_WORK)
            constraints = len(self.problem.constraints) + len(self.problem.compounds)
            effort = Effort(self.problem.variables, constraints, decisions=search.nodes)
        counted = 0 if capacity or is_tallied else reported
        finish(Outcome(found, counted, rest, perf_counter() - started, effort, tally=tally))
        yield batch

    def _rest(self, task: Task, search: DomainSearch, is_stopped: bool) -> list[Task] | None:
        """Returns the tasks that are left, or None if the search had better just go on.

        There is one for each level, with a mask of all variables, so those of a very deep search
        would fill the memory. They can be done without, unless a worker or a checkpoint needs them.
        """
        size = search.depth * self.problem.variables // 4
        if size > _MOST_BYTES_OF_TASKS and not (
            self.plan.in_parts or self.plan.has_workers or self.plan.filter
        ):
            return [task] if is_stopped else None
        if size > max(self.plan.memory_mb * 10**6, _MOST_BYTES_OF_TASKS):
            raise MemoryError
        return _remainder(task, search)

    def samples(self, deadline: Deadline, seed: int) -> Iterator[tuple[float, float]]:
        """Follows random paths through the search's own tree."""
        strategy: Branching = self.plan.strategy
        # The solutions are estimated with no symmetry broken.
        whole = (
            self if len(self.plan.group) == 1 and not strategy.group else DomainEngine(self.problem)
        )
        seeds = Random(seed)
        for number in count():
            sample = strategy, _MOST_WORK, seeds.getrandbits(32)
            seconds, solutions = self._estimate(*sample)
            yield seconds, solutions if whole is self else whole._estimate(*sample)[1]
            if number and deadline.reason():
                return

    def corrected(self, seconds: Range, solutions: Range, trial: Trial) -> Range:
        plan = self.plan
        is_counted = plan.is_orderly or all(case.representative for case in plan.cases)
        is_decoded = plan.listing or not is_counted
        return with_decoding(seconds, solutions.likely / len(plan.group) if is_decoded else 0)


def _work_for(seconds: float) -> int:
    """Returns the work to spend on one estimate of a search of this length."""
    return int(_ESTIMATE_SHARE * seconds / _SECONDS_PER_WORK)


@contextmanager
def _refusing_overflow() -> Iterator[None]:
    try:
        yield
    except OverflowError:
        fault = "the model's numbers could overflow in the native back end; use clasp or sat"
        raise InputError(fault) from None


def _remainder(task: Task, search: DomainSearch) -> list[Task]:
    """Returns what a stopped search has left, the deepest and so the smallest task first."""
    decided, pieces = search.remainder()
    part, done = task.part, 0
    tasks = []
    for position, share in pieces:
        part, done = _with(part, decided[done:position]), position
        other_branch = [-literal for literal in decided[position : position + 1]]
        tasks.append(Task(_with(part, other_branch), task.share * share, task.case))
    return tasks[::-1]


def _with(part: Part, literals: Sequence[int]) -> Part:
    """Returns the part in which these literals are true as well."""
    true = sum(1 << literal for literal in literals if literal > 0)
    banned = sum(1 << -literal for literal in literals if literal < 0)
    return Part(part.true | true, part.banned | banned)
