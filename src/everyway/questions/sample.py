"""Draws solutions at random, so that each has exactly the same chance."""

import random
from typing import Any

from everyway.families.puzzle import Puzzle, Solution
from everyway.formats.loading import PuzzleLike
from everyway.questions import command
from everyway.questions.command import Command
from everyway.questions.inquiry import Inquiry
from everyway.questions.ranking import ranking
from everyway.questions.replies import CommandRequest, Reply, SolutionList
from everyway.support import limits
from everyway.support.errors import InputError
from everyway.support.text import json_document, plural, printable


def sample(puzzle: PuzzleLike, n: int = 1, *, seed: int = 0, **options: Any) -> list[Solution]:
    """Returns n solutions that are drawn uniformly from all solutions, with replacement."""
    if not isinstance(n, int) or n < 0:
        raise InputError(f"the number of samples must be a whole number, not {n!r}")
    limits.require(n, limits.COUNT, "samples")
    drawn = []
    rng = random.Random(seed)
    inquiry = Inquiry(puzzle, options)
    with inquiry.watching():
        ranked = ranking(inquiry)
        for _ in range(n):
            inquiry.check_time()
            drawn.append(ranked.draw(rng))
    return drawn


def _reply(request: CommandRequest, puzzle: Puzzle) -> Reply:
    n = request.arguments.n or 1
    seed = request.arguments.seed
    yield SolutionList(
        puzzle,
        n,
        find=lambda: sample(puzzle, n, seed=seed, **request.options()),
        summary=printable(f"{puzzle.name}: {plural(n, 'random solution')}, from seed {seed}"),
        json_summary=json_document(puzzle.name, samples=n, seed=seed),
    )


COMMAND = Command(
    summary="uniformly random solutions",
    heading=command.COUNTING,
    arguments=(
        *command.LOADING,
        *command.SOLVING,
        command.TAKE_APART,
        command.HOW_MANY,
        command.SEED,
    ),
    formats=command.SOLUTION_FORMATS,
    reply=_reply,
)
