"""The policy of `--backend auto`: which back end gets a puzzle, and how long each attempt may take.

docs/explanation/auto.md describes it for users. The rules come from the benchmark. No count
depends on them, since every back end finds the same solutions.
"""

import math
from collections.abc import Callable
from functools import cache, cached_property
from time import perf_counter
from typing import NamedTuple

from everyway.backends import Backend, backend_named
from everyway.backends.counting import CompiledBackend, Count, CountingBackend, FirstEngine, Ranking
from everyway.backends.engine import Engine, Monitor, has_large_group
from everyway.backends.formulation import Formulation
from everyway.backends.plan import Plan
from everyway.modelling.covers import has_integers, is_plain_cover
from everyway.modelling.formula import is_derived
from everyway.modelling.linear import Linear
from everyway.modelling.model import Model
from everyway.modelling.problem import Problem
from everyway.support.cancelling import Cancelled
from everyway.support.errors import InputError
from everyway.support.memory import cap_advice
from everyway.symmetry.census import Counts

#: Nobody waits for a search of more seconds than this, which is about four months.
HOPELESS_SECONDS = 1e7
#: A compiled search that takes less than this is over before any alternative could repay trying it.
SHORT_SECONDS = 0.05

# Choosing the back end that searches
#
# The compiled search starts, since it is the quickest to load and has the cheapest nodes. But it
# learns nothing from dead ends, so a solver that does may be faster by any factor. That *rival* is
# tried as well, unless the search is short or the model is a plain exact cover. search/trial.py
# runs the trial by the figures below.

#: The compiled search first runs alone for this long, which is all that most puzzles need.
FIRST_SECONDS = 0.005
#: The rival may run for any time once the search has taken this many times its estimate.
OVERDUE_FACTOR = 3
#: It is not started for less than this, since even stopping it takes a good part of that.
LEAST_RIVAL_SECONDS = 0.05
#: A rival that was stopped is started again only if it may run this many times as long.
RESTART_FACTOR = 4
#: This many solutions show how fast a search finds them.
SOLUTIONS_FOR_A_RATE = 20
#: The rival wins if it finds them this many times as fast. Its first ones often come soonest.
CLEAR_LEAD = 1.5
#: Python takes about this long to deal with a solution that a back end has listed.
SECONDS_TO_DECODE = 1e-5
#: After this long, a steady flow of solutions says more than an estimate that has proved wrong.
STEADY_SECONDS = 0.25
#: Solutions, workers and a checkpoint wait at most this long for the end of the trial.
LONGEST_WAIT_SECONDS = 2
#: A checkpoint also waits for at most this share of the time limit, so that short runs get on.
LONGEST_WAIT_SHARE = 0.25
#: The rival then wins if the compiled search is overdue, or is expected to take more than this.
ENDLESS_SECONDS = 300
#: If solutions flow, the rival is only measured. After its set-up, it gets the time in which the
#: compiled search finds this many, but at least `SECONDS_TO_MEASURE`.
SOLUTIONS_TO_MEASURE = 50
SECONDS_TO_MEASURE = 0.12
# A solver that is loaded takes about this long to start, and this much more for each literal.
_START_SECONDS = 0.005
_SECONDS_PER_LITERAL = 3e-6


class Odds(NamedTuple):
    """How a trial divides the time. That depends on which of the two is more likely to win."""

    head_start: float  # the seconds for which the compiled search runs before the rival starts
    share_beside: float  # the share of the rival's time for which it then goes on
    #: The share of the compiled search's estimated time that the rival may run for, while there are
    #: few solutions, and once they flow.
    rival_share: float
    rival_share_if_steady: float
    #: The rival may win by finding solutions faster, and not only by finishing first.
    compares_rates: bool = True


# On integers and exact covers the compiled search mostly wins. On other Boolean models, learning
# gains so much that only a steady flow of solutions stops the rival.
_GOOD_ODDS = Odds(0.05, 0.4, 0.1, 0.1)
_POOR_ODDS = Odds(0, 0.07, math.inf, 0.5)
# Under a large group a solver finds each orbit many times, so it can win only if they are few.
_ORDERLY_ODDS = Odds(0.25, 1, 0.1, 0.1, compares_rates=False)
#: It is then given up once it has found this many solutions.
MANY_SOLUTIONS = 200


def choose(formulation: Formulation, *, needs_model: bool) -> Backend:
    """Returns the back end to start with. `needs_model` rules out `dfs`."""
    if not needs_model and formulation.is_tiny:
        return backend_named("dfs")
    native = _native()
    return backend_named(_solver_for(formulation)) if native.objection(formulation) else native


def has_rival(formulation: Formulation) -> bool:
    """Whether a solver might beat the compiled search, which it hardly does on a plain cover."""
    if formulation.is_known_cover:
        return formulation.aim.has_objective and formulation.aim.optimum is None
    return formulation.aim.has_objective or not is_plain_cover(formulation.problem)


def may_be_orderly(formulation: Formulation, plan: Plan) -> bool:
    """Whether to consider a search that rejects each solution with a lesser image.

    A packing has few symmetries for its size, and is better left to the search for covers. The
    least images may also be hard to find, which matters if any first solution would do.
    """
    if formulation.is_known_cover or not plan.may_use_symmetry or len(plan.group) == 1:
        return False
    wants_first_solution = plan.limit and not plan.has_bound
    return has_large_group(plan) or (has_rival(formulation) and not wants_first_solution)


def rival(formulation: Formulation) -> Backend:
    """Returns the solver to try against the compiled search."""
    return backend_named(_solver_for(formulation))


def _solver_for(formulation: Formulation) -> str:
    """CP-SAT gets objectives, arithmetic and packings, and clasp gets all else."""
    if formulation.widths.why_overflowing:
        return "clasp"
    if formulation.aim.has_objective or formulation.widths.integers or formulation.is_known_cover:
        return "cpsat"
    compounds = formulation.problem.compounds
    has_sums = any(isinstance(sum_, Linear) and sum_.counted() is None for sum_ in compounds)
    return "cpsat" if has_sums else "clasp"


def set_up_seconds(solver: Backend, problem: Problem) -> float:
    """Returns about how long the solver takes to start on the problem."""
    loading = 0 if solver.is_loaded else solver.loading_seconds
    return loading + _START_SECONDS + _SECONDS_PER_LITERAL * problem.size


def odds(problem: Problem, engine: Engine, plan: Plan) -> Odds:
    """Returns the odds of a trial in which this engine runs the compiled search."""
    if plan.is_orderly and has_large_group(plan):
        return _ORDERLY_ODDS
    # The search for covers also takes some models with no exact count, which suit a solver better.
    rows = problem.constraints
    is_cover = not isinstance(engine, FirstEngine) and any(low == high for _, low, high in rows)
    return _GOOD_ODDS if is_cover or has_integers(problem) else _POOR_ODDS


def faster_backend(formulation: Formulation, backend: Backend) -> str | None:
    """Returns a back end that is likely to be far faster than this one, to tell the user of it."""
    native = _native()
    if backend.reads_model and backend is not native:
        return None if has_rival(formulation) else native.name
    return None


def _native() -> CompiledBackend:
    backend = backend_named("native")
    assert isinstance(backend, CompiledBackend)
    return backend


# Counting without listing
#
# Nothing tells in advance whether counting by dynamic programming is quicker than a search. So it
# gets a share of the time that the search needs, and pauses as soon as it looks like needing more.

# No general solver finds solutions faster than this, so it gives a lower bound on a search's time.
_SECONDS_PER_SOLUTION = 2e-6
# Under a large group, telling whether a solution is a new one takes this long at least.
_SECONDS_PER_LARGE_ORBIT = 2e-5
# The share of that lower bound. It can be large, because a real search takes far longer.
_SHARE_OF_LOWER_BOUND = 0.5
# The share of the compiled search's estimated time, which is close to its real time.
_SHARE_OF_ESTIMATE = 0.04
# A search that meets little but solutions leaves this larger share, since a count is likely to win.
_SHARE_IF_DENSE = 0.25
# An estimate may be far too high, and a stopped run should have a lower bound. So the count gets at
# most this long before the search, and then this many times as long as the search has run.
_HEAD_START_SECONDS = 1
_MOST_TIMES_ELAPSED = 4
# The share of the time that the search has already run.
_SHARE_OF_ELAPSED = 0.15
# The same for a model with more helper variables than shown ones, which is seldom easy to count.
_SHARE_OF_ELAPSED_IF_DOUBTFUL = 0.05
# Even setting a count up takes this long for a small model, so a shorter share is not used.
_LEAST_COUNTING_SECONDS = 0.002
# A brief try gets this long on top of its own set-up, since starting a solver would take as long.
_SOLVER_LOADING_SECONDS = 0.015
# A few sums of wide integers can be counted digit by digit. With arithmetic that takes more clauses
# than this, the count is hopeless, and even writing those clauses is a noticeable delay.
_MOST_CLAUSES_FOR_DIGITS = 5000


def counting_backend(asked_for: str) -> CountingBackend | None:
    """Returns the back end that counts without listing, if the option `backend` allows one."""
    backend = _native() if asked_for == "auto" else backend_named(asked_for)
    return backend if isinstance(backend, CountingBackend) else None


def is_worth_counting(formulation: Formulation) -> bool:
    """Whether to try a count without listing, if a search could be made instead."""
    return formulation.widths.clauses <= _MOST_CLAUSES_FOR_DIGITS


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
    """An attempt to count without listing, at the start of a search and then beside it."""

    def __init__(
        self, make: Callable[[], Count | None], model: Model, plan: Plan, monitor: Monitor
    ) -> None:
        """`make` returns the count, or None if the model is past its limits."""
        self._count: Callable[[], Count | None] = cache(make)
        self._model = model
        self._plan = plan
        self._monitor = monitor
        self._guess: float | None = None  # the count's own, of the number of orbits
        self._search_started = self._orbits = (
            0.0  # the second is the highest guess under a large group
        )
        self._least_seconds = _LEAST_COUNTING_SECONDS + _SECONDS_PER_LITERAL * model.size / 2

    @cached_property
    def _is_promising(self) -> bool:
        """With many helpers, such as those for time, a search is likely to finish first."""
        # Only the helpers that the model's author made count here, not those that everyway added.
        model = self._model
        helpers = sum(not is_derived(model.labels[variable]) for variable in model.helpers())
        return helpers <= len(model.shown)

    def alone(self, refusal: Callable[[str], InputError]) -> Counts:
        """Returns the counts of a model that cannot be searched, however long they take."""
        if not (count := self._count()):
            raise refusal(
                "a count without listing needs smaller weights or tables, or fewer symmetries"
            )
        if counts := count.counts(math.inf, self._monitor):
            return counts
        if self._is_promising:
            raise Cancelled("memory")
        raise refusal("its helpers are too many for a count without listing")

    def go_on(self, expected: tuple[float, float] = (math.inf, 0)) -> Counts | None:
        """Counts for its share of the time, and returns any counts.

        `expected` has the likely seconds of the search and its solutions, as far as they are known.
        """
        now = perf_counter()
        self._search_started = self._search_started or now
        try:
            return self._count_for_a_share(now - self._search_started, *expected)
        except Cancelled:
            if self._monitor.deadline.reason():
                return None  # the search stops itself, once it has handed over what it found
            raise
        finally:
            # The time for counting is not the search's.
            self._search_started += perf_counter() - now

    def _count_for_a_share(
        self, elapsed: float, search_seconds: float, solutions: float
    ) -> Counts | None:
        """Counts for the largest of three shares, if that is long enough to be of use."""
        # The first is of the time that any search would need for so many solutions.
        lower_bound = max(solutions, self._guess or 0) * _SECONDS_PER_SOLUTION
        if has_large_group(self._plan):  # The estimates of such a search are far too low.
            self._orbits = max(self._orbits, solutions, self._guess or 0)
            lower_bound = self._orbits * _SECONDS_PER_LARGE_ORBIT
            search_seconds = max(search_seconds, lower_bound)
        for_solutions = min(
            _SHARE_OF_LOWER_BOUND * lower_bound,
            _SHARE_IF_DENSE * search_seconds,
            _HEAD_START_SECONDS + _MOST_TIMES_ELAPSED * elapsed,
        )
        most_otherwise = _SHARE_OF_ESTIMATE * max(search_seconds, elapsed)
        if max(for_solutions, most_otherwise) < self._least_seconds:
            return None
        # The second is of the time for which the search has run, and the third is a first moment.
        share = _SHARE_OF_ELAPSED if self._is_promising else _SHARE_OF_ELAPSED_IF_DOUBTFUL
        seconds = max(for_solutions, min(share * elapsed, most_otherwise))
        at_first = max(seconds, most_otherwise) if self._is_promising else seconds
        if at_first < self._least_seconds or not (count := self._count()):
            return None
        # While the search shows its own progress, the count shows none.
        monitor = (
            Monitor(self._monitor.deadline) if elapsed > _HEAD_START_SECONDS else self._monitor
        )
        if self._guess is None:
            counts = count.counts(min(at_first, count.trial + _SOLVER_LOADING_SECONDS), monitor)
            if counts or at_first < count.trial:
                return counts
            self._guess = count.guess(monitor) / len(self._plan.group)
            return self._count_for_a_share(elapsed, search_seconds, solutions)  # with that guess
        counts = count.counts(count.trial + seconds, monitor)
        if not counts and count.out_of_memory:
            self._count = lambda: None
            if lower_bound > count.trial:
                after_running_out_of_memory(lower_bound, self._plan, self._monitor)
        return counts


def ranking(
    formulation: Formulation, asked_for: str, chosen: Backend, memory_mb: int, monitor: Monitor
) -> Ranking | None:
    """Returns the solutions numbered for sampling, or None if they should be listed instead.

    `asked_for` is the option `backend`, and `chosen` is the back end that would list them.
    """
    counting = counting_backend(asked_for)
    if not isinstance(counting, CompiledBackend) or not chosen.reads_model:
        return None
    cannot_list = bool(chosen.objection(formulation))
    if not (cannot_list or is_worth_counting(formulation)):
        return None
    return counting.ranking(formulation.problem, memory_mb, monitor, alone=cannot_list)


# Looking for symmetries that nobody declared
#
# They can shorten a count by any factor, but most models have none. search/looking.py looks only
# once that takes a small share of the run, and then restarts the search if the estimates say so.

#: The share of the run's time that looking may take, with the estimate of an orderly search.
SHARE_FOR_LOOKING = 0.08
#: A look is given up once it has taken this many times that share.
LOOKING_MARGIN = 2.5
#: An estimate counts as the run's time if it is below this, since no rival starts on such a search.
TRUSTED_SECONDS = 0.5
#: With this much time for looking, igraph runs in a child process, so that it can be stopped.
SECONDS_FOR_A_CHILD = 0.15
#: With more variables than this it never runs otherwise, as it may take their square in time.
MOST_VARIABLES_WITHOUT_CHILD = 1500
# The search is restarted if the orderly one looks this many times as fast as what is left.
_RESTART_LEAD = 1.3
# The search for covers is about this many times as fast as the finite-domain search.
_COVER_SPEED = 10
# An orderly search seldom takes over this many times its share of a search with no symmetry.
_MOST_COST_OF_TESTS = 1000
# Looking takes about this long, mostly to load igraph, and this much more for each literal.
_LOOKING_SECONDS = 0.004
_LOOKING_SECONDS_PER_LITERAL = 2e-6


def should_restart(running: Engine, orderly_share: float, order: int, elapsed: float) -> bool:
    """Whether to give a compiled search up for an orderly one, under a group of this order.

    `orderly_share` is the first estimate of that, divided by the same with no symmetry.
    """
    (expected, _), is_alike = running.expected, isinstance(running, FirstEngine)
    if is_alike and elapsed < SHARE_FOR_LOOKING * expected:  # Hardly anything can be lost.
        return True
    # Random paths seldom meet the few least images, so their estimate is averaged with a rule of
    # thumb: a group saves a factor of the root of its order.
    share = 1 / math.sqrt(order)
    share = math.sqrt(share * orderly_share) if 0 < orderly_share < math.inf else share
    # A search that has outlasted its estimate is taken to be half done.
    share_left = 1 - elapsed / expected if elapsed < expected else 1 / 2
    return _RESTART_LEAD * share * (1 if is_alike else _COVER_SPEED) < share_left


def should_stop_counting(search_seconds: float, order: int, elapsed: float) -> bool:
    """Whether to give up a count without listing that has run this long, for an orderly search.

    `search_seconds` is the estimate for a search that uses no symmetry.
    """
    return _MOST_COST_OF_TESTS * search_seconds / order < elapsed


def looking_seconds(problem: Problem) -> float:
    """Returns about how long it takes to look for the problem's symmetries."""
    terms = (term for compound in problem.compounds for term in getattr(compound, "terms", ()))
    literals = problem.size + sum(len(term.domain.literals) for term in terms)
    seconds = _LOOKING_SECONDS + _LOOKING_SECONDS_PER_LITERAL * literals
    return seconds + SECONDS_FOR_A_CHILD * (problem.variables > MOST_VARIABLES_WITHOUT_CHILD)


# Puzzles that are solved by a search of their states
#
# Where many moves are independent, the states are too many while the model is easy, and nothing
# tells that in advance. So a solver gets one short try, and another if memory runs out.

#: The back end with which `auto` searches states.
STATE_SEARCHER = "native"
#: All back ends that can search states.
STATE_SEARCHERS = (STATE_SEARCHER, "dfs")
#: The solver that gets those tries. It is the quickest to load, and to prove that a game cannot be
#: solved in a given small number of moves.
RIVAL_SOLVER = "clasp"
#: Its first try comes after this many seconds, by when most searches of states have ended. Each try
#: may last as long as the search has run, and at least this long.
RIVAL_SECONDS = 1.0
#: It does not get that first try if a play is known to need more moves than this.
RIVAL_MOVES = 32
