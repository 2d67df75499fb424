"""Guesses the time and the count of a run from a few seconds of random samples."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Any

from everyway.backends import backend_named
from everyway.backends.engine import HOPELESS, Monitor, Range, Trial
from everyway.formats.loading import PuzzleLike
from everyway.search.options import Options
from everyway.search.search import Search, prepare
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import ResourceError
from everyway.support.text import digits, duration, json_document, printable

# Shares of the time: for the real run, which may well finish, and at most for a plan, so that some
# is left for samples.
_TRIAL, _PLANNING = 1 / 3, 1 / 2
_TOO_MANY = 1e29  # the kernel gives up on a tree of this size
# A range spans this many standard errors, and this factor more, from at least this many samples.
_ERRORS, _LEAST_FACTOR, _LEAST_SAMPLES = 3, 1.1, 3
_COUNTING_MARGIN = 2  # by which the time of a count without listing may be out: layers are uneven
_LEAST_DONE = 1e-3  # a count's first layers say too little about the rest to trust a lower fraction


@dataclass(frozen=True)
class Estimate:
    """How long a run would take and how many solutions it would find."""

    puzzle: str
    backend: str
    seconds: Range
    all: Range
    samples: int  # 0: the run itself finished in the time, so the figures are exact

    def to_json(self) -> str:
        def finite(numbers: Range) -> dict[str, float | None]:
            return {key: n if n < _TOO_MANY else None for key, n in numbers._asdict().items()}

        head = {"backend": self.backend, "estimate": True, "complete": False}
        ranges = {"estimated_seconds": finite(self.seconds), "estimated_all": finite(self.all)}
        return json_document(self.puzzle, **head, samples=self.samples, **ranges)

    def __str__(self) -> str:
        head = f"{printable(self.puzzle)} on {self.backend}: an ESTIMATE"
        if not self.samples:
            took, found = duration(self.seconds.likely), digits(int(self.all.low))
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
    """The count to two figures."""
    if count == math.inf:
        return "no bound"
    return f"{count:.2g}" if count > 1e9 else f"{float(f'{count:.2g}'):,.0f}"


def estimate(
    puzzle: PuzzleLike, *, seconds: float = 4, seed: int = 0, listing: bool = False, **options: Any
) -> Estimate:
    """For `count`, or with `listing` for `solutions`. A third of the time tries the real run."""
    puzzle, settings = prepare(puzzle, Options(**options))
    settings.require_model("an estimate samples parts of a model, so it needs {}")
    settings = replace(settings, limit=None, checkpoint=None, scheduler=None)
    search = Search(puzzle, replace(settings, time_limit=seconds * _TRIAL), listing=listing)
    result, plan, deadline = search.finish(), search.plan, Deadline(seconds * (1 - _TRIAL))
    if result.complete:
        exact = Range(*[result.seconds] * 3), Range(*[result.all] * 3)
        return Estimate(puzzle.name, result.backend, *exact, samples=0)
    if puzzle.is_game and result.states is not None:
        fault = "the states of a game cannot be sampled, so there is no estimate"
        raise ResourceError(
            f"{puzzle.name}: {fault}; {result.states} of them took {duration(result.seconds)}"
        )
    if puzzle.takes_apart:
        raise puzzle.refusal("an estimate samples assemblies, and cannot tell which come apart")
    if result.seeks_optimum:
        fault = f"{duration(seconds)} is too short to prove the optimum, which an estimate needs"
        raise ResourceError(f"{puzzle.name}: {fault}")
    if not getattr(puzzle := search.searched, "horizon_suffices", True):
        raise puzzle.refusal("an estimate needs a bound on the length of plays; give most_moves")
    # While a plan is unsettled, any progress is that of counting without a search.
    fraction = result.fraction if plan and not plan.settled else 0
    engine = None  # a back end that plays the rules has no parts to sample
    if plan and (backend := backend_named(plan.backend)).reads_model:
        if objection := backend.objection(puzzle, settings.encoding):
            raise puzzle.refusal(f"an estimate samples a search, and {objection}")
        engine = backend.engine(backend.problem(puzzle, settings.encoding))
        if not plan.settled:
            monitor = Monitor(Deadline(seconds * _PLANNING))
            with suppress(Cancelled):
                plan = engine.settle(plan._replace(may_count_first=False), monitor)
    if not (engine and plan and plan.cases):
        raise ResourceError(f"{puzzle.name}: {duration(seconds)} is too short for an estimate")
    engine.follow(plan)
    times, counts = zip(*(list(engine.samples(deadline, seed)) or [(math.inf,) * 2]), strict=True)
    trial = Trial(result.seconds, result.build_seconds, result.all, result.distinct or 0)
    time, count = _range(times, result.seconds), _range(counts, result.all)
    time = engine.corrected(Range(*(part / plan.jobs for part in time)), count, trial)
    if fraction:  # if the later layers of that count do not fit, the search takes over
        counting = result.seconds / max(fraction, _LEAST_DONE)
        rest = (counting, math.inf) if time.likely > HOPELESS else time[1:]
        time = Range(min(time.low, counting / _COUNTING_MARGIN), *rest)
    time = Range(*(max(part, result.seconds) for part in time))
    return Estimate(puzzle.name, result.backend, time, count, len(counts))


def _range(samples: Sequence[float], known: float) -> Range:
    """The mean, with its error taken as a factor, since sizes of subtrees have a long tail."""
    mean = fmean(samples)
    if not 0 < mean < _TOO_MANY or sum(map(bool, samples)) < _LEAST_SAMPLES:
        return Range(known, max(mean, known), math.inf)
    factor = _LEAST_FACTOR * math.exp(_ERRORS * stdev(samples) / mean / math.sqrt(len(samples)))
    return Range(max(mean / factor, known), max(mean, known), max(mean, known) * factor)
