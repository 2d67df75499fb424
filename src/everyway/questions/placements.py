"""Counts the solutions in which each placement of a piece occurs."""

from argparse import Namespace
from collections import Counter
from typing import Any

from everyway.cli.command import LOADING, SOLVING, TABLE_FORMATS, TAKE_APART, command
from everyway.cli.console import note
from everyway.cli.inputs import puzzle_and_output, search_options
from everyway.families.puzzle import taking_clues
from everyway.formats.loading import PuzzleLike
from everyway.modelling.numbering import Numbering
from everyway.modelling.rules import Move
from everyway.questions.inquiry import Inquiry
from everyway.support import limits
from everyway.support.tables import Table


def placement_counts(puzzle: PuzzleLike, **options: Any) -> dict[Move, int]:
    """Returns the number of solutions that have each placement. Symmetric ones count separately."""
    inquiry = Inquiry(puzzle, options)
    puzzle = inquiry.puzzle
    taking_clues(puzzle)  # refuses a puzzle of the wrong kind
    found = inquiry.every(inquiry.search(puzzle, symmetry="none"))
    counts = Counter(move for solution in found for move in solution.choices)
    # Of an integer with very many values, only those that occur are listed.
    possible = Numbering(puzzle.name, puzzle.shown()).possible_facts(limits.DOMAIN)
    return dict.fromkeys(possible, 0) | counts


@command(*LOADING, *SOLVING, TAKE_APART, formats=TABLE_FORMATS)
def run_placements(arguments: Namespace) -> None:
    """Writes each placement with its number of solutions, the rarest first."""
    with puzzle_and_output(arguments) as (puzzle, out):
        counts = placement_counts(puzzle, **search_options(arguments))
        rarest_first = sorted(counts, key=counts.__getitem__)
        move_text = taking_clues(puzzle).move_text
        rows = [(move_text(move), counts[move]) for move in rarest_first]
        out.table(Table(["placement", "solutions"], rows))
    frequency = Counter(counts.values())
    note(
        f"of {len(counts)} placements, {frequency[1]} leave one solution and "
        f"{frequency[0]} occur in none"
    )
