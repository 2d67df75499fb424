"""Draws solutions at random, so that each has exactly the same chance."""

import random
from argparse import Namespace
from typing import Any

from everyway.cli.command import (
    HOW_MANY,
    LOADING,
    SEED,
    SOLUTION_FORMATS,
    SOLVING,
    TAKE_APART,
    command,
)
from everyway.cli.inputs import puzzle_and_output, search_options
from everyway.cli.listing import listing
from everyway.families.puzzle import Solution
from everyway.formats.loading import PuzzleLike
from everyway.questions.inquiry import Inquiry
from everyway.questions.ranking import ranking
from everyway.support import limits
from everyway.support.cancelling import Deadline
from everyway.support.errors import InputError, ResourceError
from everyway.support.text import json_document, plural, printable


def sample(puzzle: PuzzleLike, n: int = 1, *, seed: int = 0, **options: Any) -> list[Solution]:
    """Returns n solutions that are drawn uniformly from all solutions, with replacement."""
    if not isinstance(n, int) or n < 0:
        raise InputError(f"the number of samples must be a whole number, not {n!r}")
    limits.require(n, limits.COUNT, "samples")
    drawn = []
    rng = random.Random(seed)
    with Inquiry(puzzle, options).watching() as inquiry:
        ranked = ranking(inquiry)
        for _ in range(n):
            inquiry.check_time()
            drawn.append(ranked.draw(rng))
    return drawn


@command(*LOADING, *SOLVING, TAKE_APART, HOW_MANY, SEED, formats=SOLUTION_FORMATS)
def run_sample(arguments: Namespace) -> None:
    """Writes random solutions as `enumerate` would. The time limit covers the writing too."""
    n = arguments.n or 1
    seed = arguments.seed
    with puzzle_and_output(arguments) as (puzzle, out):
        deadline = Deadline(arguments.time_limit)
        writer = listing(out, puzzle, n, deadline)
        for solution in sample(puzzle, n, seed=seed, **search_options(arguments)):
            if deadline.reason() or writer.add(solution):
                fault = "the time limit was reached before all were written"
                raise ResourceError(f"{puzzle.name}: {fault}")
        summary = printable(f"{puzzle.name}: {plural(n, 'random solution')}, from seed {seed}")
        writer.finish(summary, json_document(puzzle.name, samples=n, seed=seed), None)
