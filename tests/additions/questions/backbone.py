"""Finds a puzzle's backbone: the facts that hold in every solution."""

from argparse import Namespace
from dataclasses import dataclass
from typing import Any

from everyway.cli.command import LOADING, SOLVING, Argument, command
from everyway.cli.console import note
from everyway.cli.inputs import puzzle_and_output, search_options
from everyway.formats.loading import PuzzleLike
from everyway.modelling.rules import Fact
from everyway.questions.inquiry import Inquiry
from everyway.support.text import json_document, plural


@dataclass(frozen=True)
class Backbone:
    """The facts that all solutions of a puzzle share."""

    puzzle: str
    facts: list[Fact]

    def to_json(self) -> str:
        return json_document(self.puzzle, facts=self.facts)

    def __str__(self) -> str:
        return f"Every solution has {', '.join(map(str, self.facts)) or 'its own facts'}."


def backbone(puzzle: PuzzleLike, **options: Any) -> Backbone:
    """Returns the facts of one solution that no other solution lacks."""
    inquiry = Inquiry(puzzle, options)
    puzzle = inquiry.puzzle
    with inquiry.watching():
        first = inquiry.some(puzzle, 1)
        if not first:
            raise puzzle.refusal("the puzzle has no solution")
        shared = [fact for fact in first[0].facts if not inquiry.some(puzzle, 1, lacking=[fact])]
    return Backbone(puzzle.name, sorted(shared))


@command(
    *LOADING, *SOLVING, Argument("--tally", "also say how many there are", action="store_true")
)
def run_backbone(arguments: Namespace) -> None:
    """Writes the facts that hold in every solution."""
    with puzzle_and_output(arguments) as (puzzle, out):
        answer = backbone(puzzle, **search_options(arguments))
        out.answer(answer)
    if arguments.tally:
        note(plural(len(answer.facts), "fact"))
