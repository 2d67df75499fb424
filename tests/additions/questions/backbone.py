"""Finds a puzzle's backbone: the facts that hold in every solution."""

from dataclasses import dataclass
from typing import Any

from everyway.families.puzzle import Puzzle
from everyway.formats.loading import PuzzleLike
from everyway.modelling.rules import Fact
from everyway.questions import command
from everyway.questions.command import Argument, Command
from everyway.questions.inquiry import Inquiry
from everyway.questions.replies import CommandRequest, Reply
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


def _reply(request: CommandRequest, puzzle: Puzzle) -> Reply:
    answer = backbone(puzzle, **request.options())
    yield answer
    if request.arguments.tally:
        request.note(plural(len(answer.facts), "fact"))


COMMAND = Command(
    summary="the facts that hold in every solution",
    heading=command.PLAYING,
    arguments=(
        *command.LOADING,
        *command.SOLVING,
        Argument("--tally", "also say how many there are", action="store_true"),
    ),
    reply=_reply,
)
