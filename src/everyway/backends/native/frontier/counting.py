"""Finds the three counts of a model, and ranks its solutions, by dynamic programming.

A pass goes through the model once and returns one number. The first pass counts all solutions. Each
further pass counts the solutions that one symmetry fixes, and Burnside's lemma turns those numbers
into the other two counts. A fixed solution gives the same value to all variables in a cycle of the
symmetry, so such a pass works on a smaller model that has one variable for each cycle. With a
statistic, these passes carry a polynomial, and the identity needs one too.

There are three kinds of pass. `ModelPass` takes any model. `CoverPass` takes only exact covers, on
which it needs less memory, and less time if the pieces are large. `FormulaPass` is no dynamic
programme over a frontier, but the component counter. It takes turns with the first kind on a
formula that this finds hard.
"""

import math
from functools import cached_property
from typing import TYPE_CHECKING

from everyway.backends.counting import Count, Ranking
from everyway.backends.engine import Monitor
from everyway.backends.native.components.formula_pass import FormulaPass, is_formula
from everyway.backends.native.frontier.cover_pass import CoverPass
from everyway.backends.native.frontier.polynomial import Exponent, Polynomial
from everyway.backends.native.kernel import Kernel
from everyway.backends.plan import Plan
from everyway.modelling.linear import Linear
from everyway.modelling.mentions import variables_in
from everyway.modelling.problem import Problem
from everyway.modelling.terms import TRUE
from everyway.support.cancelling import Cancelled
from everyway.support.memory import count_bytes
from everyway.symmetry.burnside import ConjugacyClass, by_burnside, conjugacy_classes
from everyway.symmetry.census import Counts
from everyway.symmetry.group import Permutation
from everyway.symmetry.tally import CountsByValue, Tally

if TYPE_CHECKING:
    from everyway.backends.native.frontier.model_pass import ModelPass

# The time to set a counter up is estimated from the model's size, and not read from the clock, so
# that every run makes the same choices. These are the three terms of the estimate, in seconds.
_SET_UP_BASE = 1e-4
_SET_UP_PER_VARIABLE = 2e-6
_SET_UP_PER_LITERAL = 2e-7
# The first try at a count, `Count.trial`, gets this many seconds, which a user does not notice.
_TRIAL_SECONDS = 0.01
# It also gets the time to set a pass up this many times, so that a large model gets past that.
_TRIAL_SET_UPS = 4
# The time budget, or patience, grows by this factor after the first pass, so as not to waste that.
_LATE_PATIENCE_FACTOR = 2
# With a patience of more seconds than this, it is worth setting up the pass for any model after the
# pass for covers has given up.
_PATIENCE_FOR_BOTH_PASSES = 0.2
# The pass for any model first runs alone for as long as it looks like needing this many seconds. If
# most variables of a formula are defined by others, the second figure applies.
_SECONDS_ALONE = 0.3
_SECONDS_ALONE_IF_CIRCUIT = 0.005
# From then on, the time for each pass grows by this factor in each turn.
_TURN_FACTOR = 3
# The pass for formulas cannot tell how long it needs, so it gets only this share of the other's
# time.
_FORMULA_TIME_SHARE = 0.3
# It gets this share of the memory, since its cache grows far more slowly than a frontier.
_FORMULA_MEMORY_SHARE = 0.2
# Listing one solution takes about this many seconds. A ranking is given the time of the listing.
_SECONDS_TO_LIST_ONE = 2e-5
# With fewer solutions than this, listing them is the quickest way to rank them.
_FEW_TO_RANK = 20_000
# Above this many solutions, a listing cannot stand in for a ranking that has failed.
_TOO_MANY_TO_LIST = 1e9
# A cover is ranked by a pass only if it has this many solutions, or if a search would find them at
# this rate per second. Otherwise a search can list them sooner.
_MANY_COVER_SOLUTIONS = 1e6
# A guess is capped at this many solutions, so that arithmetic on it stays within a float.
_LARGEST_GUESS = 1e100


def counter_for(model: Problem, plan: Plan, kernel: Kernel | None = None) -> Count | None:
    """Returns the frontier counter for the solutions within the plan's part.

    `kernel` is the model as an exact cover, if the caller has that. The shown variables must
    determine those of the plan's statistic. The result is None if the model's sums or tables, or
    the classes of its symmetries, are too many for a count without listing.
    """
    if plan.statistic:
        shown = variables_in([Linear(tuple(plan.statistic), 0, 0)]).union(model.shown) - {TRUE}
        model = model._replace(shown=sorted(shown))
    count = FrontierCount(model, plan, kernel)
    return count if count.is_possible else None


class FrontierCount(Count):
    """A count without listing. It uses the pass for covers while that works, and then the other."""

    def __init__(self, model: Problem, plan: Plan, kernel: Kernel | None) -> None:
        self._model = model
        self._group = plan.group
        self._part = plan.part
        self._memory_mb = memory_mb = plan.memory_mb
        self._statistic = plan.statistic
        self._polynomial: Polynomial | None = None  # for the statistic, after the first pass
        self._cover_pass: CoverPass | None = None
        # That pass cannot add to a statistic where an option is not chosen.
        rises = all(x > 0 for x, _ in Linear(tuple(plan.statistic), 0, 0).weighted()[0])
        if kernel and kernel.suits_frontier and rises:
            self._cover_pass = CoverPass(kernel, plan.part, memory_mb)
        self._set_up = (
            _SET_UP_BASE + _SET_UP_PER_VARIABLE * model.variables + _SET_UP_PER_LITERAL * model.size
        )
        self.trial = _TRIAL_SECONDS + _TRIAL_SET_UPS * self._set_up
        self._all: int | None = None  # the number of all solutions, after the first pass
        # How many solutions a symmetry of each conjugacy class fixes, as far as that is known.
        self._fixed: list[int] = []
        self._formula_mb = memory_mb * _FORMULA_MEMORY_SHARE if is_formula(model) else 0
        self._formula_pass: FormulaPass | None = None  # for the next class, once it has been tried
        self._winner: FormulaPass | None = None  # the one that counted all solutions, if one did

    @cached_property
    def _model_pass(self) -> "ModelPass | None":
        # Most covers never need it, and importing it would add a tenth to a small count.
        from everyway.backends.native.frontier.model_pass import ModelPass

        try:
            memory_mb = math.ceil(self._memory_mb - self._formula_mb)
            return ModelPass(self._model, self._part, memory_mb, self._set_up)
        except OverflowError:
            return None

    @cached_property
    def _classes(self) -> list[ConjugacyClass]:
        return conjugacy_classes(self._group) or []

    @property
    def is_possible(self) -> bool:
        """Whether the classes can be had, and either kind of pass takes the model."""
        return bool(
            (self._group.listed or self._classes) and (self._cover_pass or self._model_pass)
        )

    def counts(self, patience: float, monitor: Monitor) -> Counts | None:
        if self._all is None:
            self._all = self._count_fixed(None, patience, monitor)
            if self._all is None:
                return None
            self._formula_pass = None
            if self._statistic:
                self._polynomial = Polynomial(self._statistic, self._all)
            if not self._exponent:
                self._fixed.append(self._all)
        if not self._all:
            return CountsByValue.of(Tally()) if self._statistic else Counts()
        if not self._classes or (self._polynomial and self._polynomial.is_too_long):
            return None
        # Conjugate symmetries fix equally many solutions, so one of each class is enough.
        for symmetry, _, _ in self._classes[len(self._fixed) :]:
            if (fixed := self._count_fixed(symmetry, patience, monitor)) is None:
                return None
            self._fixed.append(fixed)
            self._formula_pass = None
        counts = by_burnside(self._classes, self._fixed)
        return self._polynomial.read(counts) if self._polynomial else counts

    @property
    def _exponent(self) -> Exponent:
        return self._polynomial.exponent if self._polynomial else ()

    def _count_fixed(
        self, symmetry: Permutation | None, patience: float, monitor: Monitor
    ) -> int | None:
        """Returns how many solutions the symmetry fixes, or None if the passes give up.

        With no symmetry, it counts all solutions.
        """
        seconds = patience * _LATE_PATIENCE_FACTOR if self._all else patience
        if self._cover_pass:
            fixed = self._cover_pass.count(symmetry, seconds, monitor, self._exponent)
            self.out_of_memory |= self._cover_pass.out_of_memory
            may_switch = self._cover_pass.is_unsuitable or patience > _PATIENCE_FOR_BOTH_PASSES
            if fixed is not None or not may_switch:
                return fixed
            self._cover_pass = None
        if not self._model_pass:
            return None
        if self._formula_mb and not self._exponent:  # The pass for formulas carries no polynomial.
            return self._by_turns(self._model_pass, symmetry, seconds, monitor)
        fixed = self._model_pass.count(symmetry, seconds, monitor, self._exponent)
        self.out_of_memory |= self._model_pass.out_of_memory
        return fixed

    def _by_turns(
        self,
        model_pass: "ModelPass",
        symmetry: Permutation | None,
        patience: float,
        monitor: Monitor,
    ) -> int | None:
        """Does the same for a formula, for which two kinds of pass take turns."""
        before = model_pass.seconds_before(symmetry)
        patience -= before
        seconds = min(_SECONDS_ALONE_IF_CIRCUIT, patience)
        while (fixed := model_pass.count(symmetry, before + seconds, monitor)) is None:
            if patience > self._set_up * _TRIAL_SET_UPS and not self._formula_pass:
                memory = int(count_bytes(self._memory_mb) * _FORMULA_MEMORY_SHARE)
                self._formula_pass = FormulaPass(self._model, self._part, symmetry, memory)
            formula = self._formula_pass
            if formula and (formula.is_circuit or seconds >= _SECONDS_ALONE):
                fixed = formula.count(_FORMULA_TIME_SHARE * seconds, monitor)
                if fixed is not None:
                    self._winner = self._winner if symmetry else formula
                    break
            has_formula_pass = formula is not None and not formula.out_of_memory
            self.out_of_memory |= model_pass.out_of_memory and not has_formula_pass
            if seconds >= patience or self.out_of_memory:
                break
            seconds = min(_TURN_FACTOR * seconds, patience)
        return fixed

    def guess(self, monitor: Monitor) -> float:
        if self._all is not None:
            return min(self._all, _LARGEST_GUESS)
        return self._model_pass.guess(monitor) if self._model_pass else 0

    def ranking(self, monitor: Monitor, *, alone: bool = False) -> Ranking | None:
        # Each kind of pass has its own order, so the choice here decides what a seed draws.
        if self._cover_pass:
            seconds, solutions = self._cover_pass.estimate_search()
            if not alone and solutions < max(_FEW_TO_RANK, _MANY_COVER_SOLUTIONS * min(seconds, 1)):
                return None
            if ranking := self._cover_pass.ranking(monitor):
                return ranking
            self._cover_pass = None
            alone = alone or solutions > _TOO_MANY_TO_LIST
        if not self._model_pass:
            return None
        self.counts(self.trial, monitor)  # if this finishes, the guess below is exact
        solutions = math.inf if alone else self.guess(monitor)
        if solutions < _FEW_TO_RANK:
            return None
        patience = self.trial + min(solutions, _LARGEST_GUESS) * _SECONDS_TO_LIST_ONE
        if self._formula_mb and not self._fixed:
            self.counts(patience, monitor)
        if self._winner:
            return self._winner.ranking(self._fixed[0], monitor)
        ranking = self._model_pass.ranking(patience, monitor)
        if not ranking and solutions > _TOO_MANY_TO_LIST:
            raise Cancelled("memory")
        return ranking
