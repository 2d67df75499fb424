"""The engine that runs the finite-domain search.

The form of a model does not tell which variable is best to branch on, or how much propagation
pays. So before a long search, a few strategies are estimated by random paths through their trees.
 Estimates count work and never read the
clock, so they are the same in each run.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from random import Random
from time import monotonic
from typing import NamedTuple

from everyway.backends.engine import Finish, Monitor, Stream
from everyway.backends.estimates import Range, Sampler, Trial, with_decoding
from everyway.backends.native.domains._search import Description, DomainSearch
from everyway.backends.native.domains.translation import describe
from everyway.backends.plan import Batch, Effort, Outcome, Plan, Task, Witness
from everyway.backends.sizing import MOST_STORED_VARIABLES
from everyway.backends.solver import GeneralEngine
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.modelling.search_constraints import Leader
from everyway.support import background
from everyway.support.bits import members
from everyway.support.cancelling import Deadline
from everyway.support.errors import InputError
from everyway.symmetry.breaking import Case

#: The values of `Heuristic` in search.hpp. The first is the safest.
HEURISTICS = range(3)
# Estimates are rough, so a strategy replaces an earlier one only if it looks this much faster.
_CLEAR_LEAD = 1.1

# One unit of the search's work takes about this long.
_SECONDS_PER_WORK = 3e-9
# A task first returns to Python after this much work, so that a first solution comes at once. That
# doubles up to the second figure, at which a stop is still noticed promptly.
_FIRST_WORK = 250_000
_MOST_WORK = 8_000_000
# The solutions of one return have at most about this many variables, to be decoded promptly.
_VARIABLES_PER_BATCH = 200_000

# The first estimate gets this much work, and this much more for each literal of the model.
_ROUGH_WORK = 100_000
_ROUGH_WORK_PER_LITERAL = 30
# Each strategy is then estimated with this share of the search's work, up to the second figure.
_ESTIMATE_SHARE = 0.01
_MOST_ESTIMATE_WORK = 5_000_000
# A search of more seconds than this is so far from feasible that finer estimates tell nothing.
_ENDLESS_SECONDS = 1e9

# Setting up a model with this many literals takes so long that a stop must not wait for it.
_LARGE_SIZE = 200_000
# A stopped task leaves one for each level. With this many shown variables those may be too many to
# share out, so there are no workers by default.
_DEEP_VARIABLES = 20_000


class Branching(NamedTuple):
    """The strategy of a finite-domain search."""

    leaders: Sequence[Leader] = ()
    heuristic: int = HEURISTICS[0]
    #: Whether a shown variable is propagated only once it is fixed, which is forward checking.
    is_lazy: bool = False


class DomainEngine(GeneralEngine, Sampler):
    """An engine for any model. A stopped task loses no work, so none is divided in advance."""

    resumable = True
    counts_unseen = True

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._description: Description | None = None
        self._idle: list[DomainSearch] = []  # searches not in use; a thread takes one for each task

    def default_jobs(self) -> int:
        return 1 if len(self.problem.shown) >= _DEEP_VARIABLES else background.usable_cores()

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        if len(plan.group) == 1 and not plan.settled:  # Its own propagation is all that it needs.
            plan = plan.with_cases([Case(plan.part, representative=True)])
        plan = super().settle(plan, monitor)
        best = Branching(plan.strategy or ())
        self.follow(plan._replace(strategy=best))
        work = _ROUGH_WORK + _ROUGH_WORK_PER_LITERAL * self.problem.size
        expected = self._estimate(best, work)
        finer = int(min(_ESTIMATE_SHARE * expected[0] / _SECONDS_PER_WORK, _MOST_ESTIMATE_WORK))
        if finer > work / 2 and expected[0] < _ENDLESS_SECONDS:
            work = max(finer, work)
            expected = self._estimate(best, work)
            changes = [{"heuristic": heuristic} for heuristic in HEURISTICS[1:]]
            for change in (*changes, {"is_lazy": True}):
                monitor.deadline.check()
                other = best._replace(**change)
                if (estimate := self._estimate(other, work))[0] * _CLEAR_LEAD < expected[0]:
                    best, expected = other, estimate
        return plan._replace(strategy=best, expected=expected)

    def follow(self, plan: Plan) -> None:
        self.plan = plan
        if not self._description and plan.cases:
            with _refusing_overflow():
                self._description = describe(self.problem, plan.strategy.leaders)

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
        search.start(literals, strategy.heuristic, strategy.is_lazy)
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
        started = monotonic()
        found: list[Witness] = []
        counted = stored_variables = 0
        work = _FIRST_WORK
        per_batch = _VARIABLES_PER_BATCH // (self.problem.variables + 1) + 1
        with self._started(task.part, self.plan.strategy) as search:
            while True:
                is_done, new = search.advance(work, min(capacity - len(found), per_batch))
                found += new
                stored_variables += sum(map(len, new)) + len(new)
                batch = Batch(task.case, new, search.count - len(found) - counted)
                counted += batch.counted
                is_full = 0 < capacity <= len(found) or stored_variables > MOST_STORED_VARIABLES
                if is_done or is_full or _must_stop(search, deadline):
                    break
                yield batch
                work = min(2 * work, _MOST_WORK)
            rest = [] if is_done else _remainder(task, search)
            constraints = len(self.problem.constraints) + len(self.problem.compounds)
            effort = Effort(self.problem.variables, constraints, decisions=search.nodes)
        finish(Outcome(found, counted, rest, monotonic() - started, effort))
        yield batch

    def samples(self, deadline: Deadline, seed: int) -> Iterator[tuple[float, float]]:
        """Follows random paths through the search's own tree."""
        strategy: Branching = self.plan.strategy
        whole = self  # The solutions are estimated with no symmetry broken.
        if len(self.plan.group) > 1:
            whole = DomainEngine(self.problem)
            whole.follow(self.plan._replace(cases=[Case(self.plan.part)], strategy=Branching()))
        seeds = Random(seed)
        for number in count():
            sample = strategy, _MOST_ESTIMATE_WORK, seeds.getrandbits(32)
            seconds, solutions = self._estimate(*sample)
            yield seconds, solutions if whole is self else whole._estimate(*sample)[1]
            if number and deadline.reason():
                return

    def corrected(self, seconds: Range, solutions: Range, trial: Trial) -> Range:
        plan = self.plan
        is_decoded = plan.listing or not all(case.representative for case in plan.cases)
        return with_decoding(seconds, solutions.likely / len(plan.group) if is_decoded else 0)


@contextmanager
def _refusing_overflow() -> Iterator[None]:
    try:
        yield
    except OverflowError:
        fault = "the model's numbers could overflow in the native back end; use clasp or sat"
        raise InputError(fault) from None


def _must_stop(search: DomainSearch, deadline: Deadline) -> bool:
    """Whether the run is stopped, or the task's time is up and it can hand back smaller tasks."""
    if deadline.parent and deadline.parent.reason():
        return True
    return bool(deadline.reason()) and search.has_branched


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
