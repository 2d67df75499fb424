"""Counts the solutions in which each placement of a piece occurs."""

from collections import Counter
from typing import Any

from everyway.families.puzzle import Puzzle
from everyway.formats.loading import PuzzleLike
from everyway.modelling.rules import Move
from everyway.questions import command
from everyway.questions.clues import taking_clues
from everyway.questions.command import Command
from everyway.questions.inquiry import Inquiry
from everyway.questions.replies import CommandRequest, Reply
from everyway.support.tables import Table


def placement_counts(puzzle: PuzzleLike, **options: Any) -> dict[Move, int]:
    """Returns the number of solutions that have each placement. Symmetric ones count separately."""
    inquiry = Inquiry(puzzle, options)
    puzzle = inquiry.puzzle
    taking_clues(puzzle)
    found = inquiry.every(inquiry.search(puzzle, symmetry="none"))
    counts = Counter(move for solution in found for move in solution.choices)
    return {placement: counts[placement] for placement in puzzle.shown()}


def _reply(request: CommandRequest, puzzle: Puzzle) -> Reply:
    """Yields each placement with its number of solutions, the rarest first."""
    counts = placement_counts(puzzle, **request.options())
    rarest_first = sorted(counts, key=counts.__getitem__)
    move_text = taking_clues(puzzle).move_text
    rows = [(move_text(move), counts[move]) for move in rarest_first]
    yield Table(["placement", "solutions"], rows)
    frequency = Counter(counts.values())
    request.note(
        f"of {len(counts)} placements, {frequency[1]} leave one solution and "
        f"{frequency[0]} occur in none"
    )


COMMAND = Command(
    summary="how many solutions have each placement",
    heading=command.DESIGNING,
    arguments=(*command.LOADING, *command.SOLVING, command.TAKE_APART),
    formats=command.TABLE_FORMATS,
    reply=_reply,
)
