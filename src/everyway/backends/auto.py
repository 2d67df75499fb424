"""The policy of `--backend auto`: which back end gets a puzzle, and how long each attempt may take.

docs/explanation/auto.md describes it for users. The rules come from the benchmark. No count
depends on them, since every back end finds the same solutions.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from time import monotonic

from everyway.backends import Backend, backend_named
from everyway.backends.counting import Count, CountingBackend, Ranking
from everyway.backends.engine import Monitor
from everyway.backends.formulation import Formulation
from everyway.backends.plan import Plan
from everyway.modelling.covers import is_conflict_graph
from everyway.modelling.formula import is_derived
from everyway.modelling.linear import Linear
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.cancelling import Cancelled
from everyway.support.errors import InputError
from everyway.support.memory import cap_advice
from everyway.symmetry.census import Counts
from everyway.symmetry.group import TRIVIAL

OnNote = Callable[[str], None] | None

#: Nobody waits for a search of more seconds than this, which is about four months.
HOPELESS_SECONDS = 1e7
#: A compiled search that takes less than this is over before any alternative could repay trying it.
SHORT_SECONDS = 0.05

# Choosing the back end that searches

# The compiled search limits the number of true variables only by stopping at that depth. That works
# if about this many variables can satisfy all constraints, and gets slow quickly with more.
_FEW_VARIABLES = 4


def choose(formulation: Formulation, on_note: OnNote, *, needs_model: bool) -> Backend:
    """Returns the back end that is likely to be fastest. `needs_model` rules out `dfs`."""
    return first_installed(_candidates(formulation, needs_model), on_note)


def first_installed(names: Iterable[str], on_note: OnNote = None) -> Backend:
    """Returns the first of these back ends that is installed, and notes why any was skipped."""
    missed = None
    for backend in map(backend_named, names):
        if not backend.missing():
            break
        missed = missed or backend.missing()
    if missed and on_note:
        on_note(f"using {backend.name}, because {missed}")
    return backend


def _candidates(formulation: Formulation, needs_model: bool) -> Iterator[str]:
    """Yields the back ends that suit the puzzle, the likely fastest first."""
    if not needs_model and formulation.is_tiny:
        yield "dfs"
    if _suits_native(formulation):
        yield "native"
    if _suits_cp_sat(formulation):
        yield "cpsat"
    yield "clasp"


def _suits_native(formulation: Formulation) -> bool:
    """Exact covers go to `native`, except hard graph colourings and most objectives."""
    if formulation.why_no_cover:
        return False
    if formulation.is_known_cover and not formulation.aim.is_open:
        return True
    if formulation.aim.has_objective:
        return _few_variables_suffice(formulation.model_with_objective())
    if _native().missing() or not is_conflict_graph(formulation.problem):
        return True
    # Clause learning does better on a colouring whose search looks long and meets no solution.
    seconds, solutions = _native().search_size(formulation.problem)
    return seconds <= SHORT_SECONDS or solutions > 0


def _few_variables_suffice(model: Model) -> bool:
    """Whether the objective is the number of true variables, and a few might be enough."""
    if not model.objective or any(term.weight != 1 for term in model.objective.cost):
        return False
    needs = [constraint for constraint in model.constraints if constraint.low]
    needs_met = Counter(variable for constraint in needs for variable in constraint.literals)
    most_met = max(needs_met.values(), default=0)
    return sum(constraint.low for constraint in needs) <= _FEW_VARIABLES * most_met


def _suits_cp_sat(formulation: Formulation) -> bool:
    """CP-SAT gets objectives, arithmetic, and exact covers other than graph colourings."""
    if formulation.widths.why_overflowing:
        return False
    if formulation.aim.has_objective or formulation.widths.integers:
        return True
    if not formulation.why_no_cover:
        return not is_conflict_graph(formulation.problem)
    compounds = formulation.problem.compounds
    return any(isinstance(sum_, Linear) and sum_.counted() is None for sum_ in compounds)


def faster_backend(formulation: Formulation, backend: Backend) -> str | None:
    """Returns a back end that is likely to be far faster than this one, to tell the user of it."""
    native = _native()
    if backend.reads_model and backend is not native and not native.missing():
        return native.name if _suits_native(formulation) else None
    return None


def _native() -> CountingBackend:
    backend = backend_named("native")
    assert isinstance(backend, CountingBackend)
    return backend


# Counting without listing
#
# Nothing tells in advance whether counting by dynamic programming is quicker than a search. So it
# gets a share of the time that the search needs, and pauses as soon as it looks like needing more.

# No general solver finds solutions faster than this, so it gives a lower bound on a search's time.
_SECONDS_PER_SOLUTION = 2e-6
# The share of that lower bound. It can be large, because a real search takes far longer.
_SHARE_OF_LOWER_BOUND = 0.5
# The share of the compiled search's estimated time, which is close to its real time.
_SHARE_OF_ESTIMATE = 0.04
# The share of the time that a solver has already run.
_SHARE_OF_ELAPSED = 0.2
# The same for a model with more helper variables than shown ones, which is seldom easy to count.
_SHARE_OF_ELAPSED_IF_DOUBTFUL = 0.05
# A few sums of wide integers can be counted digit by digit. With arithmetic that takes more clauses
# than this, the count is hopeless, and even writing those clauses is a noticeable delay.
_MOST_CLAUSES_FOR_DIGITS = 5000


def counting_backend(asked_for: str) -> CountingBackend | None:
    """Returns the back end that counts without listing, if the option `backend` allows one."""
    backend = _native() if asked_for == "auto" else backend_named(asked_for)
    return backend if isinstance(backend, CountingBackend) and not backend.missing() else None


def is_worth_counting(formulation: Formulation, chosen: Backend) -> bool:
    """Whether to try a count without listing, given the back end that would search."""
    return formulation.widths.clauses <= _MOST_CLAUSES_FOR_DIGITS or chosen is _native()


def counting_seconds(search_seconds: float) -> float:
    """Returns how long to try counting before a compiled search of this estimated length."""
    return _SHARE_OF_ESTIMATE * search_seconds if search_seconds >= SHORT_SECONDS else 0


def after_running_out_of_memory(search_seconds: float, plan: Plan, monitor: Monitor) -> None:
    """Ends the run after a count has run out of memory, unless a search may still finish."""
    if search_seconds > HOPELESS_SECONDS and not plan.in_parts:
        raise Cancelled("memory")
    limit = cap_advice(plan.memory_mb)
    monitor.note(f"the count without listing has reached {limit}; searching instead")


class CountingAttempt:
    """An attempt to count without listing, before a solver's search and then beside it."""

    def __init__(
        self, count: Count, model: Model, plan: Plan, monitor: Monitor, refusal: InputError | None
    ) -> None:
        """`refusal` is given if the back end cannot search the model, and so can only count it.

        It is the error to raise if the count then fails on a model with many helper variables.
        """
        self._refusal = refusal
        self._count = count
        self._plan = plan
        self._monitor = monitor
        # Only the helpers that the model's author made count here, not those that everyway added.
        helpers = sum(not is_derived(model.labels[variable]) for variable in model.helpers())
        # With many helper variables, such as those for time, a search is likely to finish first.
        self._is_promising = helpers <= len(model.shown)
        self._has_begun = False
        self._search_started = monotonic()

    def before_search(self) -> Counts | None:
        """Returns the counts if they come soon. If no search can follow, it waits for them."""
        if not self._refusal:
            return self._begin() if self._is_promising else None
        if counts := self._count.counts(math.inf, self._monitor):
            return counts
        raise Cancelled("memory") if self._is_promising else self._refusal

    def beside_search(self) -> Counts | None:
        """Goes on counting for a share of the search's time so far, and returns any counts."""
        now = monotonic()
        share = _SHARE_OF_ELAPSED if self._is_promising else _SHARE_OF_ELAPSED_IF_DOUBTFUL
        seconds = share * (now - self._search_started)
        if seconds < self._count.trial:
            return None
        try:
            if not self._has_begun:
                return self._begin()
            counts = self._count.counts(seconds, Monitor(self._monitor.deadline))
        except Cancelled:
            if self._monitor.deadline.reason():
                return None  # the search stops itself, once it has handed over what it found
            raise
        self._search_started += monotonic() - now  # the time for counting is not the search's
        return counts

    def _begin(self) -> Counts | None:
        """Counts briefly, and then for a share of the time that a search would probably take."""
        count, plan, monitor = self._count, self._plan, self._monitor
        trial = count.trial + backend_named(plan.backend).loading_seconds
        if counts := count.counts(trial, monitor):
            return counts
        search_seconds = count.guess(monitor) / len(plan.group) * _SECONDS_PER_SOLUTION
        counts = count.counts(trial + _SHARE_OF_LOWER_BOUND * search_seconds, monitor)
        if not counts and count.out_of_memory and search_seconds > count.trial:
            after_running_out_of_memory(search_seconds, plan, monitor)
        self._has_begun = True
        self._search_started = monotonic()
        return counts


def ranking(
    formulation: Formulation, asked_for: str, chosen: Backend, memory_mb: int, monitor: Monitor
) -> Ranking | None:
    """Returns the solutions numbered for sampling, or None if they should be listed instead.

    `asked_for` is the option `backend`, and `chosen` is the back end that would list them.
    """
    counting = counting_backend(asked_for)
    if not counting or not chosen.reads_model or not is_worth_counting(formulation, chosen):
        return None
    cannot_list = bool(chosen.objection(formulation))
    if chosen is counting and not cannot_list:
        return counting.ranking(formulation.problem, memory_mb, monitor)
    count = counting.counter(formulation.problem, TRIVIAL, Part(), memory_mb)
    return count.ranking(monitor, alone=cannot_list) if count else None


# Puzzles that are solved by a search of their states
#
# Where many moves are independent, the states are too many while the model is easy, and nothing
# tells that in advance. So a solver gets one short try, and another if memory runs out.

#: The back ends that can search states. The first one that is installed is used.
STATE_SEARCHERS = ("native", "dfs")
#: The solver that gets those tries. It is the quickest to load, and to prove that a game cannot be
#: solved in a given small number of moves.
RIVAL_SOLVER = "clasp"
#: Its first try comes after this many seconds, by when most searches of states have ended. Each try
#: may last as long as the search has run, and at least this long.
RIVAL_SECONDS = 1.0
