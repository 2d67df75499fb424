"""Decides how much of a search a general solver gets in one task, and for how long.

A solver that is stopped loses its work, so tasks are cut to size before they start. The right size
is learnt from how long the earlier tasks took. A task's *share* is its estimated fraction of the
whole search.
"""

import math

from everyway.backends.plan import Outcome, Plan, Task
from everyway.modelling.problem import Problem

#: A task is stopped once its solutions have this many true variables in all, to bound its memory.
MOST_STORED_VARIABLES = 2_000_000
# A task should store far less than that, so that a wrong estimate seldom gets it stopped.
_INTENDED_STORED_VARIABLES = MOST_STORED_VARIABLES / 6
# A solver must learn about each part anew, so its first task is the whole search. Each pair says
# after how many solutions or seconds that task is split. An exact cover loses little by splitting.
_FIRST_LIMITS = 200, math.inf
_FIRST_LIMITS_OF_A_COVER = 2, 0.05
_FIRST_LIMITS_IF_BETTER_WHOLE = 10_000_000, math.inf
# The first task gets this fraction of the search, so that progress shows early.
_FIRST_SHARE = 1 / 30
# A task should take this fraction of the time so far, so that a stop loses little of a run.
_FRACTION_OF_ELAPSED_TIME = 1 / 100
# A shorter task than this would not repay starting the solver.
_SHORTEST_SECONDS = 1.5
# A longer task than this would lose too much work at a stop.
_LONGEST_SECONDS = 30
# A task that runs this many times as long as intended is split, although that loses its work.
_OVERRUN_FACTOR = 7
# A task is split in advance if it is this many times too large. Below that, another start of the
# solver costs more than it gains.
_OVERSIZE_FACTOR = 1.5
# Nothing shows how far a stopped task got, so it is assumed to have done one part in this many.
_STOPPED_TASK_FACTOR = 8
# Towards the end, what is left is cut into this many tasks for each worker, so that all workers
# finish at about the same time.
_LAST_TASKS_PER_WORKER = 4
# Even those last tasks should take this long, or starting the solver would be most of the work.
_SHORTEST_LAST_SECONDS = 0.1


class TaskSizer:
    """A running estimate of the search's speed, from which it chooses the size of each task."""

    def __init__(self, plan: Plan, problem: Problem) -> None:
        # Splitting shows progress, but it delays a first solution. Also, what a solver learns about
        # helper variables or about an optimum in one part, it must learn again in the next.
        is_better_whole = plan.limit or problem.has_helpers or plan.has_bound
        rows = problem.constraints
        is_cover = not problem.compounds and all(min(xs, default=1) > 0 for xs, _, _ in rows)
        is_split = plan.in_parts or (is_cover and len(plan.group) > 1 and not is_better_whole)
        self._may_have_few = not (is_split or is_better_whole)
        limits = _FIRST_LIMITS_OF_A_COVER if is_cover else _FIRST_LIMITS
        limits = _FIRST_LIMITS_IF_BETTER_WHOLE if is_better_whole else limits
        self._first_solutions, self._first_seconds = (0, 0.0) if is_split else limits
        self.most_solutions = 0  # `fraction_to_run` may set a number at which its task must stop.
        # No task should have a larger share than this. It doubles whenever a task finishes.
        self._largest_share = _FIRST_SHARE if is_split else 1
        # With no other worker to keep busy, stopping a task early only wastes its work.
        self._least_time_limit = 0 if plan.has_workers else _LONGEST_SECONDS
        self._share_done = 0.0
        self._seconds_spent = 0.0

    def learn(self, task: Task, outcome: Outcome) -> None:
        """Notes how long the task took, and whether it was stopped early."""
        was_first_look, self._may_have_few = self._may_have_few, False
        self._first_solutions, self._first_seconds, self.most_solutions = 0, 0, 0
        if was_first_look and outcome.rest:  # It says nothing of how long the search is.
            self._largest_share = _FIRST_SHARE
            return
        share = task.share / _STOPPED_TASK_FACTOR if outcome.rest else task.share
        self._share_done += share
        # A task that stored many solutions counts as slow, so that the next ones are smaller.
        fullness = sum(map(len, outcome.found)) / _INTENDED_STORED_VARIABLES
        self._seconds_spent += max(outcome.seconds, fullness * self._intended_seconds)
        if outcome.rest:
            self._largest_share = min(self._largest_share, share)
        else:
            self._largest_share = min(self._largest_share * 2, 1)

    @property
    def _intended_seconds(self) -> float:
        seconds = self._seconds_spent * _FRACTION_OF_ELAPSED_TIME
        return min(max(_SHORTEST_SECONDS, seconds), _LONGEST_SECONDS)

    @property
    def time_limit(self) -> float:
        """The seconds after which a task is stopped and split."""
        usual = max(_OVERRUN_FACTOR * self._intended_seconds, self._least_time_limit)
        return self._first_seconds or usual

    def fraction_to_run(self, task: Task, remaining: float, workers: int) -> float:
        """Returns the fraction of the task to run next, or 0 if all of it should be run."""
        self.most_solutions = self._first_solutions
        share = self._largest_share
        if self._share_done and self._seconds_spent:
            total_seconds = self._seconds_spent / self._share_done
            seconds = self._intended_seconds
            if workers > 1:
                even_seconds = remaining * total_seconds / (_LAST_TASKS_PER_WORKER * workers)
                seconds = min(seconds, max(even_seconds, _SHORTEST_LAST_SECONDS))
            share = min(share, seconds / total_seconds)
        return share / task.share if task.share > _OVERSIZE_FACTOR * share > 0 else 0
