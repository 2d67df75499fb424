"""The trial by which `auto` chooses between the compiled search and a solver, its *rival*.

Both run the real search, and what they find is held back until one has won. So the winner goes on
from where it is, and no solution is shown twice. backends/auto.py has the figures of the policy.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from time import perf_counter

from everyway.backends import Backend, auto
from everyway.backends.engine import Engine, Monitor, Stream
from everyway.backends.plan import Batch, Plan
from everyway.modelling.problem import Problem
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import InputError

#: A function that makes a back end's engine, and returns that with its plan and its solutions.
Starter = Callable[[Backend, Monitor], tuple[Engine, Plan, Stream]]


class Entrant(Monitor):
    """One back end's search, and the monitor of that. It runs only while it is given turns."""

    def __init__(self, backend: Backend, start: Starter, monitor: Monitor) -> None:
        super().__init__(Deadline(parent=monitor.deadline))
        self.backend = backend
        self.effort = monitor.effort
        self._monitor = monitor
        self._has_won = False
        self._held: list[Batch] = []
        self._stop: Cancelled | None = None
        self.is_exhausted = self._was_told_to_stop = False
        self.seconds = self._fraction = self._seconds_at_last_solution = 0.0
        self.solutions = self._listed = 0
        self.engine, self.plan, self._batches = start(backend, self)

    def note(self, text: str) -> None:
        self._monitor.note(text)

    def progress(self, fraction: float) -> None:
        self._fraction = fraction
        self._monitor.progress(fraction if self._has_won else 0)

    @property
    def is_finished(self) -> bool:
        """Whether it has found all solutions, or as many as are wanted."""
        return self.is_exhausted or self.solutions >= (self.plan.limit or math.inf)

    @property
    def was_only_measured(self) -> bool:
        """Whether `stop` has ended it early, so that it cannot go on."""
        return self._was_told_to_stop and not self.is_exhausted

    @property
    def is_running(self) -> bool:
        return not (self.is_finished or self._stop)

    def take_turn(self) -> None:
        """Runs until the next batch, which comes within a moment even if it is empty."""
        started = perf_counter()
        batch = Batch()
        try:
            batch = next(self._batches)
        except StopIteration:
            self.is_exhausted = True
        except Cancelled as stop:
            self._stop = stop
        self.seconds += perf_counter() - started
        if batch.found or batch.counted or batch.tally:
            self._held.append(batch)
            self._listed += len(batch.found)
            self.solutions += len(batch.found) + batch.counted + sum(n for *_, n in batch.tally)
            self._seconds_at_last_solution = self.seconds

    def stop(self) -> None:
        """Ends the search, and notes any solutions that it had counted but not yet reported."""
        self._was_told_to_stop = True
        self.deadline.cancel("closed")
        while self.is_running:
            self.take_turn()

    def close(self) -> None:
        self._batches.close()

    @property
    def seconds_per_solution(self) -> float:
        """The time for each solution, with that for decoding. It is infinite if they are few."""
        if self.solutions < auto.SOLUTIONS_FOR_A_RATE:
            return math.inf
        return (self.seconds + self._listed * auto.SECONDS_TO_DECODE) / self.solutions

    @property
    def is_steady(self) -> bool:
        """Whether it has enough solutions for a rate, and some from the latter half of its time."""
        is_recent = self._seconds_at_last_solution > self.seconds / 2
        return is_recent and self.seconds_per_solution < math.inf

    def as_winner(self) -> Stream:
        """Yields what it has found, and then the rest of its search."""
        self._has_won = True
        with closing(self._batches):
            while self._held:
                yield self._held.pop(0)
            self.progress(self._fraction)
            if self._stop:
                raise self._stop
            yield from self._batches


class BackendTrial:
    """A trial of the compiled search against a rival."""

    def __init__(self, first: Entrant, start: Starter, problem: Problem, monitor: Monitor) -> None:
        self._first = first
        self._start = start
        self._problem = problem
        self._monitor = monitor
        self._rival: Entrant | None = None
        self._rival_seconds = 0.0  # for which its last run lasted
        self._set_up = 0.0  # the time that it takes to start
        self._odds = auto.odds(problem, first.engine, first.plan)
        #: The winner, once `turns` has ended.
        self.winner = first

    @property
    def expected(self) -> tuple[float, float]:
        """The likely seconds of the whole compiled search, and its solutions."""
        seconds, solutions = self._first.engine.expected
        return max(seconds, self._first.seconds), solutions

    def turns(self, rival: Callable[[], Backend]) -> Iterator[None]:
        """Runs the trial, and yields between turns. `rival` is called if one is needed."""
        first, deadline = self._first, self._monitor.deadline
        while first.is_running and first.seconds < auto.FIRST_SECONDS:
            first.take_turn()
        if not first.is_running:
            return
        backend = rival()
        self._set_up = auto.set_up_seconds(backend, self._problem)
        share = auto.LONGEST_WAIT_SHARE * deadline.remaining() if first.plan.in_parts else math.inf
        patience = Deadline(min(auto.LONGEST_WAIT_SECONDS, share), deadline)
        while first.is_running and not patience.reason():
            yield
            if self._with_rival(self._rival) if self._rival else self._without_rival(backend):
                return
            solutions = first.solutions or (self._rival and self._rival.solutions)
            if not (first.plan.in_parts or (first.plan.listing and solutions)):
                patience = Deadline(auto.LONGEST_WAIT_SECONDS, deadline)  # Nothing is waiting.
        if self._rival and not first.is_finished:
            has_more = self._rival.solutions > first.solutions
            if has_more if deadline.reason() else self._looks_endless:
                self.winner = self._rival

    def _without_rival(self, backend: Backend) -> bool:
        """Starts the rival or gives the other a turn, and returns whether the trial is over."""
        first = self._first
        least = max(
            self._set_up, auto.LEAST_RIVAL_SECONDS, auto.RESTART_FACTOR * self._rival_seconds
        )
        is_worth_starting = self._allowance > least
        if is_worth_starting and first.seconds > max(self._set_up / 2, self._odds.head_start):
            try:
                self._rival = Entrant(backend, self._start, self._monitor)
            except (
                InputError,
                MemoryError,
                Cancelled,
            ):  # It is past a limit, or the run has ended.
                return True
            return False
        is_trusted = not self._is_overdue or first.seconds > auto.STEADY_SECONDS
        if first.is_steady and is_trusted and not is_worth_starting:
            return True
        first.take_turn()
        return False

    def _with_rival(self, rival: Entrant) -> bool:
        """Gives one of the two a turn, and returns whether the trial is over."""
        first = self._first
        if first.seconds < self._odds.share_beside * rival.seconds:
            first.take_turn()
            return False
        try:
            rival.take_turn()
        except (InputError, MemoryError):  # The problem is past one of its limits.
            return True
        self._rival_seconds = rival.seconds if rival.is_running else math.inf
        if rival.is_running and rival.seconds > self._allowance:
            rival.stop()
        is_faster = rival.seconds_per_solution * auto.CLEAR_LEAD < first.seconds_per_solution
        if not (self._odds.compares_rates or rival.is_finished):
            if rival.solutions > auto.MANY_SOLUTIONS:
                rival.close()
                self._rival = None
                return True
            is_faster = False
        if rival.is_finished or (is_faster and (first.is_steady or self._looks_endless)):
            self.winner = rival
        elif not (rival.is_running or self._monitor.deadline.reason()):
            self._rival = None
        return self.winner is rival

    @property
    def _is_overdue(self) -> bool:
        """Whether the compiled search has taken so long that its estimate must be wrong."""
        return self._first.seconds > auto.OVERDUE_FACTOR * self._first.engine.expected[0]

    @property
    def _looks_endless(self) -> bool:
        is_long = self._is_overdue or self.expected[0] > auto.ENDLESS_SECONDS
        return is_long and not self._first.is_steady

    @property
    def _allowance(self) -> float:
        """The seconds for which the rival may run, as things stand."""
        first, (seconds, _) = self._first, self.expected
        if first.is_steady:
            sample = max(
                auto.SOLUTIONS_TO_MEASURE * first.seconds_per_solution, auto.SECONDS_TO_MEASURE
            )
            return min(self._set_up + sample, self._odds.rival_share_if_steady * seconds)
        return math.inf if self._is_overdue else self._odds.rival_share * seconds

    def close(self) -> None:
        """Ends the searches that have not won."""
        for entrant in (self._first, self._rival):
            if entrant and entrant is not self.winner:
                entrant.close()
