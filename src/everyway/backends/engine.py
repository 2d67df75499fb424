"""The interface of a back end's engine, which plans a search and runs its tasks.

The package `everyway.search` calls `settle` to complete a plan and `follow` to adopt it, and then
`stream` or `run` for each task. plan.py defines plans, cases and tasks.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from typing import Protocol

from everyway.backends.plan import Batch, Effort, Outcome, Plan, Task
from everyway.modelling.parts import Propagator
from everyway.support.cancelling import Deadline
from everyway.symmetry.breaking import Breaker, Case, Pivot
from everyway.symmetry.deep import LARGE

Stream = Generator[Batch, None, None]
Finish = Callable[[Outcome], object]  # the callback to which a task's outcome is passed

# On a board with more constraints than this, symmetry breaking can fix a piece in a place that has
# no solution, and proving that takes longer than anyone waits for a first solution.
_LARGE_BOARD_CONSTRAINTS = 200


class Monitor:
    """A deadline and progress callbacks for a long computation. This default reports nothing."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        #: The solver's statistics so far.
        self.effort = Effort()
        #: The fraction of the search that a checkpoint held when this run began.
        self.resumed_fraction = 0.0

    def note(self, text: str) -> None:
        """Shows the user a message, such as a change of method."""

    def progress(self, fraction: float) -> None:
        """Reports an estimate of the fraction of the search that is done."""

    def counting(self, fraction: float) -> None:
        """Reports the fraction of the variables that a count without listing has dealt with."""


class Engine(ABC):
    """The part of a back end that searches one problem. A subclass needs only `stream`.

    No task may change the result of another, because a task whose worker dies is run again.
    """

    #: Whether threads can run its tasks in parallel. If not, the workers are processes.
    releases_gil = True
    #: Whether a task that is stopped early hands back exactly the work that it has not done.
    resumable = False
    #: Whether it counts most solutions without handing them over. A count then does not replay the
    #: few others through the puzzle's rules, since that would prove little.
    counts_unseen = False
    #: Whether its tasks are so short that workers should start at once.
    has_short_tasks = False

    #: The likely seconds of its search on one core and its solutions, if `settle` estimates them.
    expected: tuple[float, float] = math.inf, 0

    plan: Plan  # the plan that `follow` was given

    def default_jobs(self) -> int:
        """Returns how many cores to use if the user does not say."""
        return 1

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        """Returns the plan with its cases and its strategy. Cases from a checkpoint are kept."""
        return plan if plan.settled else plan.with_cases([Case(plan.part)])

    def follow(self, plan: Plan) -> None:
        """Uses this settled plan for all tasks from here on."""
        self.plan = plan

    @abstractmethod
    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        """Yields the task's solutions as they are found, and calls `finish` with its outcome.

        It stops at the deadline, or after `capacity` solutions. A capacity of 0 means that the
        solutions need only be counted.
        """

    def run(self, task: Task, deadline: Deadline, capacity: int) -> Outcome:
        """Runs the task and returns its outcome, for a caller that needs no solution early."""
        outcomes: list[Outcome] = []
        for _ in self.stream(task, deadline, capacity, outcomes.append):
            pass
        return outcomes[0]

    def divide(self, task: Task, remaining: float, workers: int) -> list[Task]:
        """Returns the task itself, or smaller tasks to run in its place.

        `remaining` is the fraction of the search that is left for the workers to share.
        """
        return [task]

    def seconds_for(self, task: Task, time_slice: float) -> float:
        """Returns how long the task may run. `time_slice` is the caller's suggestion."""
        return time_slice if self.resumable else math.inf

    def learn(self, task: Task, outcome: Outcome) -> None:  # noqa: B027
        """Notes how long a task took, in order to size the next ones."""


class Filter(Protocol):
    """A test that each solution must pass, and that is too slow or too hard to state in a model.

    It is sent to the workers in the plan, so the tests run in parallel and a checkpoint stores
    their results. Taking solids apart is an example (see solids/filter.py).
    """

    def wrap(self, engine: Engine) -> Engine:
        """Returns an engine that reports the test's results, as `verdicts`, and not solutions."""


def symmetry_breaker(plan: Plan, propagator: Propagator) -> tuple[Breaker, list[Pivot]] | None:
    """Returns a symmetry breaker for the plan's part, and the pivots from which it may make cases.

    symmetry/breaking.py defines pivots. There are none if the symmetry should not be broken. The
    result is None if pruning shows that the part has no solution.
    """
    root = propagator.prune(plan.part) if plan.pruning else plan.part
    if root is None:
        return None
    breaker = Breaker(propagator, plan.group, root)
    wants_first_solution = (
        plan.limit is not None and len(propagator.rows) > _LARGE_BOARD_CONSTRAINTS
    )
    may_break = plan.may_use_symmetry and not wants_first_solution
    return breaker, breaker.pivots() if may_break else []


def has_large_group(plan: Plan) -> bool:
    """Whether the plan's group is so large that it should be broken at several levels."""
    return plan.may_use_symmetry and len(plan.group) > LARGE
