"""Tries to count without listing, before a search and then beside it.

Nothing tells for sure whether that will be quicker. So it gets a share of the time that the search
is known to need: at first for the solutions that it would have to visit, and later for how long
it has run. A count that looks like needing more pauses at once, and so wastes far less.
"""

import math
from time import monotonic

from everyway.backends import Backend, backend_named
from everyway.backends.engine import Count, Monitor, give_up
from everyway.backends.plan import Plan
from everyway.families.puzzle import Puzzle
from everyway.modelling.formula import is_derived
from everyway.modelling.model import Model
from everyway.search.progress import Meter
from everyway.support.cancelling import Cancelled
from everyway.support.errors import InputError
from everyway.symmetry.census import Counts
from everyway.symmetry.group import Group

_A_SOLUTION = 2e-6  # seconds; no general solver finds them faster
_SHARE = 0.5  # of the time that the search is known to need
# Shares of the time that the search has run. The second is for a model with many helpers.
_SHARE_BESIDE, _SHARE_IF_DOUBTFUL = 0.2, 0.05
_TOO_MANY_HELPERS = "Its helpers are too many for a count without listing"


class Shortcut:
    """With a refusal, no search can follow. It is raised if helpers defeat the count."""

    def __init__(
        self, count: Count, plan: Plan, monitor: Meter, refusal: InputError | None
    ) -> None:
        self._count, self._plan, self._monitor, self._refusal = count, plan, monitor, refusal
        self._started, self._is_tried, self._share = monotonic(), False, _SHARE_BESIDE

    def before(self, model: Model) -> Counts | None:
        """The counts, if they come soon."""
        # With so many helpers, as for time, the search is likely to be over first.
        helpers = sum(not is_derived(model.labels[variable]) for variable in model.helpers())
        is_promising = helpers <= len(model.shown)
        if not self._refusal:
            self._share = _SHARE_BESIDE if is_promising else _SHARE_IF_DOUBTFUL
            return self._try() if is_promising else None
        if counts := self._count.counts(math.inf, self._monitor):
            return counts
        raise Cancelled("memory") if is_promising else self._refusal

    def beside(self) -> Counts | None:
        """The counts, if the search has now run for long enough to pay for them."""
        now = monotonic()
        if (patience := self._share * (now - self._started)) < self._count.trial:
            return None
        try:
            if not self._is_tried:
                return self._try()
            counts = self._count.counts(patience, Monitor(self._monitor.deadline))
        except Cancelled:
            if self._monitor.deadline.reason():
                return None  # the search stops itself, once it has handed on what it found
            raise
        self._started += monotonic() - now  # its own time is not the search's
        return counts

    def _try(self) -> Counts | None:
        """A short trial, and then for as long as the number of solutions warrants."""
        count, monitor = self._count, self._monitor
        trial = count.trial + backend_named(self._plan.backend).loading_seconds
        if counts := count.counts(trial, monitor):
            return counts
        search = count.guess(monitor) / len(self._plan.group) * _A_SOLUTION
        counts = count.counts(trial + _SHARE * search, monitor)
        if not counts and count.out_of_memory and search > count.trial:
            give_up(monitor, search, self._plan)
        self._started, self._is_tried = monotonic(), True
        return counts


def shortcut(
    sweeper: Backend, puzzle: Puzzle, encoding: str, plan: Plan, monitor: Meter
) -> Shortcut | None:
    """The sweeper's count, if the plan allows one and its engine will not see to that itself."""
    backend = backend_named(plan.backend)
    objection = backend.objection(puzzle, encoding) if backend is sweeper else None
    if not backend.reads_model or (backend is sweeper and not objection):
        return None
    count = None
    if not plan.may_use_symmetry:
        lack = "pruning, and symmetries that are proven"
    elif not isinstance(plan.group, Group):
        lack = "fewer symmetries"
    else:
        count = sweeper.count(puzzle.model(encoding), plan.group, plan.part, plan.memory_mb)
        lack = "smaller weights or tables"
    if objection and not count:
        raise puzzle.refusal(f"{objection}. A count without listing needs {lack}")
    refusal = puzzle.refusal(f"{objection}. {_TOO_MANY_HELPERS}") if objection else None
    return Shortcut(count, plan, monitor, refusal) if count else None
