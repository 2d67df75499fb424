"""Guesses the time and the count of a run from a few seconds of random samples."""

import math
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Any, NamedTuple

from everyway.backends.engine import Task
from everyway.formats.loading import PuzzleLike
from everyway.search.decoding import Decoder
from everyway.search.options import Options
from everyway.search.search import Search, prepare
from everyway.search.solving import HOPELESS, Solving
from everyway.support.bits import mask_of
from everyway.support.cancelling import HANDING_ON, Cancelled, Deadline
from everyway.support.errors import InputError, ResourceError
from everyway.support.text import digits, duration, printable, to_json

_TOO_MANY = 1e29  # the kernel gives up on a tree of this size


class Range(NamedTuple):
    low: float
    likely: float
    high: float  # infinite if the samples set no bound


@dataclass(frozen=True)
class Estimate:
    puzzle: str
    backend: str
    seconds: Range
    all: Range
    samples: int  # 0: the run itself finished in the time, so the figures are exact

    def to_json(self) -> str:
        def finite(numbers: Range) -> dict[str, float | None]:
            return {key: n if n < _TOO_MANY else None for key, n in numbers._asdict().items()}

        head = {"version": 1, "puzzle": self.puzzle, "backend": self.backend, "estimate": True}
        ranges = {"estimated_seconds": finite(self.seconds), "estimated_all": finite(self.all)}
        return to_json({**head, "complete": False, "samples": self.samples, **ranges})

    def __str__(self) -> str:
        head = f"{printable(self.puzzle)} on {self.backend}: an ESTIMATE"
        if not self.samples:
            took, found = duration(self.seconds.likely), digits(int(self.all.low))
            return f"{head} was not needed. It took {took} to find {found} in all."
        times = [duration(n) if n < math.inf else "no bound" for n in self.seconds]
        counts = [
            f"{n:.2g}" if 1e9 < n < math.inf else f"{float(f'{n:.2g}'):,.0f}" for n in self.all
        ]
        counts = [count.replace("inf", "no bound") for count in counts]
        many = f"about {counts[1]} (likely from {counts[0]} to {counts[2]})"
        return (
            f"{head} from {self.samples} samples, not a count\n"
            f"  time              about {times[1]} (likely from {times[0]} to {times[2]})\n"
            f"  solutions in all  {many if self.all.likely < _TOO_MANY else 'too many to estimate'}"
        )


def estimate(
    puzzle: PuzzleLike, *, seconds: float = 4, seed: int = 0, listing: bool = False, **options: Any
) -> Estimate:
    """For `count`, or with `listing` for `solutions`. A third of the time tries the real run."""
    puzzle, settings = prepare(puzzle, Options(**options))
    if settings.backend == "dfs":
        raise InputError("an estimate samples parts of a model, so it needs cpsat, sat or native")
    trial = replace(settings, time_limit=seconds / 3, limit=None, checkpoint=None, scheduler=None)
    search = Search(puzzle, trial, listing=listing)
    result = search.finish()
    if result.complete:
        exact = Range(*[result.seconds] * 3), Range(*[result.all] * 3)
        return Estimate(puzzle.name, result.backend, *exact, samples=0)
    solving, decoder, deadline = search.solving, search.decoder, Deadline(seconds * 2 / 3)
    if not (solving and decoder and solving.cases):
        raise ResourceError(f"{puzzle.name}: {duration(seconds)} is too short for an estimate")
    if solving.native:
        if solving.sweeping:
            with suppress(Cancelled):  # the first plan then has to do
                solving.native.refine(Deadline(deadline.remaining() * 3 / 4))
        times, counts = _probe(solving, deadline, seed)
    else:
        times, counts = _sample(solving, decoder, deadline, random.Random(seed))
    time, count = _range(times, result.seconds), _range(counts, result.all)
    low, likely, high = (part / solving.jobs for part in time)
    if solving.native:  # what the cache gains, and this machine's speed, are only guessed
        listed = count.likely / len(decoder.group) * 3e-5 * (listing or puzzle.replays_when_counted)
        low, likely, high = low / 4 + listed / 3, likely + listed, (high + listed) * 4
        if solving.sweeping:  # if its later layers do not fit, the search takes over
            swept = result.seconds / max(solving.fraction, 1e-3)
            low = min(low, swept / 2)
            likely, high = (swept, math.inf) if likely > HOPELESS else (likely, high)
    else:  # each small part pays for a solver's start, which a real run does far less often
        low, high = low / 3, high * 1.5
        if result.distinct >= 20:  # so the real run's own pace is the better guide
            pace = (result.seconds - result.build_seconds) / result.all
            low, likely = min(low, pace * count.low / 2), min(likely, pace * count.likely)
        elif puzzle.model(settings.encoding).has_helpers:  # and each learns about them afresh
            low = 0
    time = Range(*(max(part, result.seconds) for part in (low, likely, high)))
    return Estimate(puzzle.name, result.backend, time, count, len(counts))


def _probe(solving: Solving, deadline: Deadline, seed: int) -> tuple[list[float], list[float]]:
    """Random paths through the kernel's own search tree."""
    native = solving.native
    assert native
    times: list[float] = []
    counts: list[float] = []
    while len(counts) < 2 or (not deadline.reason() and len(counts) < 1000):
        seconds, solutions = native.probe(seed * 1000 + len(counts) + 1)
        times.append(seconds)
        counts.append(solutions)
    return times, counts


def _sample(
    solving: Solving, decoder: Decoder, deadline: Deadline, rng: random.Random
) -> tuple[list[float], list[float]]:
    """Solves random small parts, and scales each up by the odds against picking it."""
    engine, cases = solving.engine, solving.cases
    times: list[float] = []
    counts: list[float] = []
    small, patience = 1.0, max(deadline.remaining() / 25, 0.1)
    last_call = Deadline(deadline.remaining() + HANDING_ON)
    while not deadline.reason() or not counts:
        task, seconds, count = Task(rng.choice(cases).part, 1 / len(cases)), 0.0, 0.0
        while True:
            if task.share <= small:
                outcome = engine.run(task, Deadline(patience, last_call), 10**18)
                if not outcome.rest:
                    seconds = outcome.seconds
                    count = sum(
                        _stands_for(decoder.key(w), solving, decoder) for w in outcome.found
                    )
                    small *= 2 if outcome.seconds < patience / 8 else 1
                    break
                small = task.share / 30
            if not (smaller := engine.split(task)):
                break
            if len(smaller) == 1:
                small, patience = max(small, task.share), patience * 2
            task = rng.choice(smaller)
            if task.share < 1e-200 or last_call.reason():
                return times or [math.inf], counts or [math.inf]
        times.append(seconds / task.share)
        counts.append(count / task.share)
    return times, counts


def _stands_for(key: tuple[int, ...], solving: Solving, decoder: Decoder) -> float:
    orbit = [mask_of(image) for image in set(decoder.group.orbit(key))]
    admitted = sum(any(case.part.holds(image) for case in solving.cases) for image in orbit)
    return len(orbit) / admitted


def _range(samples: Sequence[float], known: float) -> Range:
    """Three standard errors, taken as a factor: sizes of subtrees have a long tail."""
    mean = fmean(samples)
    if not 0 < mean < _TOO_MANY or sum(map(bool, samples)) < 3:
        return Range(known, max(mean, known), math.inf)
    factor = 1.1 * math.exp(3 * stdev(samples) / mean / math.sqrt(len(samples)))
    return Range(max(mean / factor, known), max(mean, known), max(mean, known) * factor)
