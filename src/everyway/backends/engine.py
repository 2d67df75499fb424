"""What a search asks of a back end's engine: to plan, to run tasks, and to pace them."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple, Protocol

from everyway.backends.plan import Batch, Outcome, Plan, Task
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.modelling.parts import Propagator
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.memory import cap_advice
from everyway.symmetry.breaking import LARGE, Breaker, Case, Pivot
from everyway.symmetry.census import Counts

Stream = Generator[Batch, None, None]
Ranking = tuple[int, Callable[[int], Key]]  # how many solutions, and the key of each rank
Finish = Callable[[Outcome], object]

FEW_TO_RANK = 20_000  # solutions, below which listing is the quickest way to rank them
HOPELESS = 1e7  # seconds, from which nobody will wait for a search
# From this many constraints, a piece placed in advance can hide the first solution for ever.
_LARGE_BOARD = 200


class Monitor:
    """What long work heeds, and whom it tells. This one tells nobody."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline

    def note(self, text: str) -> None:
        """Tells the user something that they should know."""

    def progress(self, fraction: float) -> None:
        """Reports a guess at how much of the work is done."""

    def counting(self, fraction: float) -> None:
        """Reports how far a count without listing has come through its variables."""


class Range(NamedTuple):
    """An estimate with its bounds."""

    low: float
    likely: float
    high: float  # infinite if the samples set no bound


class Trial(NamedTuple):
    """How far a real run came before it was stopped."""

    seconds: float
    build_seconds: float
    all: int
    distinct: int


class Count(ABC):
    """Counts without listing. It pauses when it looks like outlasting its patience, in seconds."""

    trial: float  # a patience that is enough for an easy model of this size, and never felt

    @property
    @abstractmethod
    def out_of_memory(self) -> bool:
        """Whether it has given up for good."""

    @abstractmethod
    def counts(self, patience: float, monitor: Monitor) -> Counts | None:
        """The three counts, or None for now. The patience is for all calls together."""

    @abstractmethod
    def guess(self, monitor: Monitor) -> float:
        """About how many solutions there are; 0 if it cannot tell."""

    @abstractmethod
    def ranking(self, monitor: Monitor, *, alone: bool = False) -> Ranking | None:
        """All solutions in a fixed order; or None if listing is as good, unless it is `alone`."""


class Histogram(Protocol):
    """Counts a model's solutions by weight, which is the sum of the weights of their variables."""

    @property
    def seconds(self) -> float:
        """A guess at the time that it takes."""

    def counts(self, monitor: "Monitor", jobs: int, memory_mb: int) -> dict[int, int]:
        """For each weight, how many solutions have it. Raises Cancelled."""


class Engine(ABC):
    """Only `stream` is needed. No task changes the result of another, so one can be run twice."""

    #: Threads can run its tasks side by side. Otherwise that takes processes.
    releases_gil = True
    #: A task that is cut short loses no work.
    resumable = False
    #: It counts most solutions without showing them, so replaying the others would prove little.
    counts_unseen = False
    #: Its tasks are so short that workers start at once, each with its next task waiting.
    has_short_tasks = False

    plan: Plan  # the one that it follows
    model: Model  # unless the back end reads none

    def default_jobs(self) -> int:
        """How many cores to use if the user does not say."""
        return 1

    def settle(self, plan: Plan, monitor: Monitor) -> Plan:
        """The plan with its cases and its strategy. Cases that are settled already are kept."""
        return plan if plan.settled else plan.with_cases([Case(plan.part)])

    def follow(self, plan: Plan) -> None:
        """Takes the plan for all tasks from here on."""
        self.plan = plan

    @abstractmethod
    def stream(self, task: Task, deadline: Deadline, capacity: int, finish: Finish) -> Stream:
        """Yields the task's solutions, and calls `finish` with its outcome.

        It stops at the deadline or at `capacity` solutions. With a capacity of 0 it may just count.
        """

    def run(self, task: Task, deadline: Deadline, capacity: int) -> Outcome:
        """The outcome alone, for a caller that cannot take solutions as they come."""
        outcomes: list[Outcome] = []
        deque(self.stream(task, deadline, capacity, outcomes.append), 0)
        return outcomes[0]

    # Pacing

    def divide(self, task: Task, remaining: float, width: int) -> list[Task]:
        """The task, or smaller ones to run instead, when `width` workers share what remains."""
        return [task]

    def seconds_for(self, task: Task, time_slice: float) -> float:
        """How long the task may run. The slice is just long enough to outweigh handing it over."""
        return time_slice if self.resumable else math.inf

    def learn(self, task: Task, outcome: Outcome) -> None:  # noqa: B027
        """Notes how long a task took, to pace the next ones."""

    # Other questions

    def samples(self, deadline: Deadline, seed: int) -> Iterator[tuple[float, float]]:
        """Random guesses at the plan's seconds on one core, and at the number of all solutions."""
        return iter(())

    def corrected(self, seconds: Range, solutions: Range, trial: Trial) -> Range:
        """The seconds that the samples gave, allowing for what they cannot show."""
        return seconds

    def ranking(self, memory_mb: int, monitor: Monitor) -> Ranking | None:
        """All solutions in a fixed order, without listing them; or None, if listing is as good."""
        return None


def give_up(monitor: Monitor, search_seconds: float, plan: Plan) -> None:
    """A count has run out of memory. That ends the run, unless a search may still finish."""
    if search_seconds > HOPELESS and not plan.in_parts:
        raise Cancelled("memory")
    limit = cap_advice(plan.memory_mb)
    monitor.note(f"the count without listing has reached {limit}; searching instead")


def ways_to_break(plan: Plan, propagator: Propagator) -> tuple[Breaker, list[Pivot]] | None:
    """A breaker for the plan's pruned part, and its pivots; or None, if the part is empty."""
    if (root := propagator.prune(plan.part) if plan.pruning else plan.part) is None:
        return None
    breaker = Breaker(propagator, plan.group, root)
    hurried = plan.limit is not None and len(propagator.rows) > _LARGE_BOARD
    return breaker, breaker.pivots() if plan.may_use_symmetry and not hurried else []


def wants_depth(plan: Plan) -> bool:
    """Whether the plan's group is so large that it should be broken again and again."""
    return plan.may_use_symmetry and len(plan.group) > LARGE
