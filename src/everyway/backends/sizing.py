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
# A solver loses much by learning about each part anew, so a model is split only once its first task
# has shown this many solutions, however long that takes.
_SOLUTIONS_BEFORE_SPLITTING = 200
# The same for a model that loses even more, such as one with helper variables.
_SOLUTIONS_BEFORE_SPLITTING_RELUCTANTLY = 10_000_000
# An exact cover loses little, so its first task gets only this long, to see if it is a quick puzzle
# with one solution. With a symmetry it is none, and is split from the start.
_SECONDS_BEFORE_SPLITTING_A_COVER = 0.05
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
        starts_whole = not plan.in_parts and (plan.limit or problem.has_helpers or plan.has_bound)
        rows = problem.constraints
        self._is_cover = not problem.compounds and all(min(xs, default=1) > 0 for xs, _, _ in rows)
        is_split = plan.in_parts or (self._is_cover and len(plan.group) > 1)
        self._may_have_few = not (is_split or starts_whole)
        self._is_whole = not is_split  # This holds until the first task has ended.
        self.most_solutions = 0  # `fraction_to_run` may set a number at which its task must stop.
        # No task should have a larger share than this. It doubles whenever a task finishes.
        self._largest_share = 1 if starts_whole or self._may_have_few else _FIRST_SHARE
        # With no other worker to keep busy, stopping a task early only wastes its work.
        self._least_time_limit = 0 if plan.has_workers else _LONGEST_SECONDS
        self._share_done = 0.0
        self._seconds_spent = 0.0

    def learn(self, task: Task, outcome: Outcome) -> None:
        """Notes how long the task took, and whether it was stopped early."""
        was_first_look, self._may_have_few, self.most_solutions = self._may_have_few, False, 0
        self._is_whole = False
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
        if self._may_have_few and self._is_cover:
            return _SECONDS_BEFORE_SPLITTING_A_COVER
        if self._is_whole:
            return math.inf
        return max(_OVERRUN_FACTOR * self._intended_seconds, self._least_time_limit)

    def fraction_to_run(self, task: Task, remaining: float, workers: int) -> float:
        """Returns the fraction of the task to run next, or 0 if all of it should be run."""
        if self._may_have_few:
            self.most_solutions = 2 if self._is_cover else _SOLUTIONS_BEFORE_SPLITTING
        elif self._is_whole:
            self.most_solutions = _SOLUTIONS_BEFORE_SPLITTING_RELUCTANTLY
        share = self._largest_share
        if self._share_done and self._seconds_spent:
            total_seconds = self._seconds_spent / self._share_done
            seconds = self._intended_seconds
            if workers > 1:
                even_seconds = remaining * total_seconds / (_LAST_TASKS_PER_WORKER * workers)
                seconds = min(seconds, max(even_seconds, _SHORTEST_LAST_SECONDS))
            share = min(share, seconds / total_seconds)
        return share / task.share if task.share > _OVERSIZE_FACTOR * share > 0 else 0
