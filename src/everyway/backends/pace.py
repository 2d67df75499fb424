"""How much of a search a general solver gets at a time, and for how long.

A solver that is stopped loses its work, so tasks are cut to size before they start. Their size is
learnt from how long the last ones took.
"""

from everyway.backends.plan import Outcome, Plan, Task

#: Variables in the solutions of one task, at which it is cut short to bound its memory.
HELD = 2_000_000
_OF_HELD = 1 / 6  # a task should hold this part of that
_FIRST_SHARE = 1 / 30  # small enough for progress to show early
# A task should take this part of the time so far, within these seconds: long enough to repay a
# solver's start, and short enough to lose.
_OF_TIME_SO_FAR, _SHORTEST, _LONGEST = 1 / 100, 1.5, 30
_OVERRUN = 7  # times its aim, after which a task is split although its work is lost
_OVERSIZE = 1.5  # times the right share, from which splitting is worth another start
_CUT_SHORT = 8  # a task that was cut short is taken to have been this many times too large
# Towards the end each worker gets this many tasks of what remains, so that all finish together,
# but none of fewer seconds than this.
_LAST_ROUNDS, _SHORTEST_AT_THE_END = 4, 0.1


class Pace:
    """Learns the seconds that a share of the search takes, and sizes the next task by that."""

    def __init__(self, plan: Plan, has_helpers: bool) -> None:
        # Splitting shows progress, but it delays a first solution, and what a solver learns about
        # helpers or about an optimum in one part it must learn again in the next.
        whole = not plan.in_parts and (plan.limit or has_helpers or plan.has_aim)
        self._ceiling = 1 if whole else _FIRST_SHARE
        # With no other worker to keep busy, cutting a task short only wastes its work.
        self._least_patience = 0 if plan.has_workers else _LONGEST
        self._share = self._seconds = 0.0  # of all tasks so far

    def learn(self, task: Task, outcome: Outcome) -> None:
        """Takes in how long the task took, and whether it was cut short."""
        done = task.share / _CUT_SHORT if outcome.rest else task.share
        fullness = sum(map(len, outcome.found)) / (_OF_HELD * HELD)
        self._share += done
        self._seconds += max(outcome.seconds, fullness * self._aim)  # a full task counts as slow
        self._ceiling = min(self._ceiling, done) if outcome.rest else min(self._ceiling * 2, 1)

    @property
    def _aim(self) -> float:
        """The seconds that a task should take."""
        return min(max(_SHORTEST, self._seconds * _OF_TIME_SO_FAR), _LONGEST)

    @property
    def patience(self) -> float:
        """The seconds after which a task is cut short and split."""
        return max(_OVERRUN * self._aim, self._least_patience)

    def head(self, task: Task, remaining: float, width: int) -> float:
        """The fraction of the task to run next, or 0 if it should be run whole."""
        share = self._ceiling
        if self._share and self._seconds:
            rate, seconds = self._seconds / self._share, self._aim
            if width > 1:
                even = remaining * rate / (_LAST_ROUNDS * width)
                seconds = min(seconds, max(even, _SHORTEST_AT_THE_END))
            share = min(share, seconds / rate)
        return share / task.share if task.share > _OVERSIZE * share > 0 else 0
