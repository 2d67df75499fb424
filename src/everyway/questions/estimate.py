"""Estimates the time and the count of a run from a few seconds of random samples.

It is asked with the option --estimate of `count` and `enumerate`, and has no command.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Any

from everyway.backends import backend_named
from everyway.backends.auto import HOPELESS_SECONDS
from everyway.backends.engine import Monitor
from everyway.backends.estimates import Range, Sampler, Trial
from everyway.backends.part_sampler import PartSampler
from everyway.backends.solver import SplittingEngine
from everyway.counting import prepare
from everyway.formats.loading import PuzzleLike
from everyway.games.puzzle import GamePuzzle
from everyway.search.formulation import PuzzleFormulation
from everyway.search.options import Options
from everyway.search.search import Search
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import ResourceError
from everyway.support.text import digits, duration, json_document, printable

# This share of the time goes to the real run, which may well finish and make sampling needless.
_TRIAL_SHARE = 1 / 3
# Planning may take this share of the time at most, so that some time is left for samples.
_PLANNING_SHARE = 1 / 2
# The native search stops estimating a tree of about this size, so a larger figure means nothing.
_TOO_MANY = 1e29
# A range spans this many standard errors on each side. More would be safer, but say less.
_STANDARD_ERRORS = 3
# A range is widened by this factor too, so that samples that agree by chance leave a margin.
_EXTRA_MARGIN = 1.1
# An upper bound needs this many non-zero samples. Fewer would say too little about the spread.
_LEAST_SAMPLES = 3
# Counting without listing goes through layers of very different sizes, so the time that is
# extrapolated from its progress may be wrong by this factor.
_COUNTING_MARGIN = 2
# Less progress than this is rounded up to it, since the first layers say little about the rest.
_LEAST_FRACTION_DONE = 1e-3


@dataclass(frozen=True)
class Estimate:
    """An estimate of how long a run would take and how many solutions it would find."""

    puzzle: str
    backend: str
    seconds: Range
    all: Range
    samples: int  # 0 if the run itself finished in the time, so that the figures are exact

    def to_json(self) -> str:
        def finite(numbers: Range) -> dict[str, float | None]:
            return {key: n if n < _TOO_MANY else None for key, n in numbers._asdict().items()}

        head = {"backend": self.backend, "estimate": True, "complete": False}
        ranges = {"estimated_seconds": finite(self.seconds), "estimated_all": finite(self.all)}
        return json_document(self.puzzle, **head, samples=self.samples, **ranges)

    def __str__(self) -> str:
        head = f"{printable(self.puzzle)} on {self.backend}: an ESTIMATE"
        if not self.samples:
            took = duration(self.seconds.likely)
            found = digits(int(self.all.low))
            return f"{head} was not needed. It took {took} to find {found} in all."
        times = [duration(n) if n < math.inf else "no bound" for n in self.seconds]
        counts = list(map(_roughly, self.all))
        many = f"about {counts[1]} (likely from {counts[0]} to {counts[2]})"
        return (
            f"{head} from {self.samples} samples, not a count\n"
            f"  time              about {times[1]} (likely from {times[0]} to {times[2]})\n"
            f"  solutions in all  {many if self.all.likely < _TOO_MANY else 'too many to estimate'}"
        )


def _roughly(count: float) -> str:
    """Formats the count with two significant figures."""
    if count == math.inf:
        return "no bound"
    return f"{count:.2g}" if count > 1e9 else f"{float(f'{count:.2g}'):,.0f}"


def estimate(
    puzzle: PuzzleLike, *, seconds: float = 4, seed: int = 0, listing: bool = False, **options: Any
) -> Estimate:
    """Estimates a run of `count` or, with `listing`, a run of `solutions`.

    It first tries the real run for a third of `seconds`, and samples only if that does not finish.
    """
    puzzle, settings = prepare(puzzle, Options(**options))
    settings.require_model("an estimate samples parts of a model, so it needs {}")
    settings = replace(settings, limit=None, checkpoint=None, scheduler=None)
    search = Search(puzzle, replace(settings, time_limit=seconds * _TRIAL_SHARE), listing=listing)
    result = search.finish()
    plan = search.method.findings.plan
    deadline = Deadline(seconds * (1 - _TRIAL_SHARE))
    if result.complete:
        exact = Range(*[result.seconds] * 3), Range(*[result.all] * 3)
        return Estimate(puzzle.name, result.backend, *exact, samples=0)
    if isinstance(puzzle, GamePuzzle) and result.states is not None:
        fault = "the states of a game cannot be sampled, so there is no estimate"
        raise ResourceError(
            f"{puzzle.name}: {fault}; {result.states} of them took {duration(result.seconds)}"
        )
    if result.taken_apart:
        raise puzzle.refusal("an estimate samples assemblies, and cannot tell which come apart")
    if result.seeks_optimum:
        fault = f"{duration(seconds)} is too short to prove the optimum, which an estimate needs"
        raise ResourceError(f"{puzzle.name}: {fault}")
    puzzle = search.method.findings.searched
    if isinstance(puzzle, GamePuzzle) and not puzzle.horizon_suffices:
        raise puzzle.refusal("an estimate needs a bound on the length of plays; give most_moves")
    # If the trial ended before its search was planned, any progress that it reported comes from
    # the attempt to count without listing.
    fraction = result.fraction if plan and not plan.settled else 0
    engine = None  # a back end that plays the rules has no parts to sample
    if plan and (backend := backend_named(plan.backend)).reads_model:
        formulation = PuzzleFormulation(puzzle, settings.encoding)
        if objection := backend.objection(formulation):
            raise puzzle.refusal(f"an estimate samples a search, and {objection}")
        engine = backend.engine_for(plan, formulation.problem)
        if not plan.settled:
            monitor = Monitor(Deadline(seconds * _PLANNING_SHARE))
            with suppress(Cancelled):
                plan = engine.settle(plan._replace(may_count_first=False), monitor)
    if not (engine and plan and plan.cases):
        raise ResourceError(f"{puzzle.name}: {duration(seconds)} is too short for an estimate")
    engine.follow(plan)
    # A general solver is sampled by giving it parts of the problem. Other engines are samplers.
    sampler = PartSampler(engine) if isinstance(engine, SplittingEngine) else engine
    assert isinstance(sampler, Sampler)
    samples = list(sampler.samples(deadline, seed)) or [(math.inf, math.inf)]
    times, counts = zip(*samples, strict=True)
    trial = Trial(result.seconds, result.build_seconds, result.all, result.distinct or 0)
    time = _range(times, result.seconds)
    count = _range(counts, result.all)
    time = sampler.corrected(Range(*(part / plan.jobs for part in time)), count, trial)
    if fraction:
        # A count without listing was under way. It may finish first, but if its later layers do not
        # fit in memory the search takes over, so the search's time stays the likely one, unless
        # the search is hopeless.
        counting = result.seconds / max(fraction, _LEAST_FRACTION_DONE)
        likely_and_high = (counting, math.inf) if time.likely > HOPELESS_SECONDS else time[1:]
        time = Range(min(time.low, counting / _COUNTING_MARGIN), *likely_and_high)
    time = Range(*(max(part, result.seconds) for part in time))
    return Estimate(puzzle.name, result.backend, time, count, len(counts))


def _range(samples: Sequence[float], at_least: float) -> Range:
    """Returns the mean of the samples with a range round it, nowhere below `at_least`.

    The range is a factor either way, because the sizes of subtrees have a long tail.
    """
    mean = fmean(samples)
    if not 0 < mean < _TOO_MANY or sum(map(bool, samples)) < _LEAST_SAMPLES:
        return Range(at_least, max(mean, at_least), math.inf)
    factor = _EXTRA_MARGIN * math.exp(
        _STANDARD_ERRORS * stdev(samples) / mean / math.sqrt(len(samples))
    )
    return Range(max(mean / factor, at_least), max(mean, at_least), max(mean, at_least) * factor)
