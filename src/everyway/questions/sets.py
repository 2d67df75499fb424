"""Finds the sets of pieces that solve a packing, and counts the solutions of each set."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from typing import Any, Protocol, runtime_checkable

from everyway.cli.command import LOADING, SOLVING, TABLE_FORMATS, TAKE_APART, command
from everyway.cli.console import note
from everyway.cli.inputs import puzzle_and_output, search_options
from everyway.families.puzzle import COUNTS, require
from everyway.formats.loading import PuzzleLike
from everyway.questions.inquiry import Inquiry
from everyway.support.tables import Table, TableValue
from everyway.support.text import plural
from everyway.symmetry.census import Counts
from everyway.symmetry.tally import Tally

PieceSet = tuple[str, ...]  # a name for each copy, in the puzzle's order


@runtime_checkable
class _HasPieces(Protocol):
    """A puzzle whose solutions may use different sets of pieces."""

    def piece_set(self, facts: Iterable[Any]) -> PieceSet:
        """Returns the names of the pieces in these placements."""


def piece_sets(puzzle: PuzzleLike, **options: Any) -> dict[PieceSet, Counts]:
    """Returns the three counts of each set that has a solution, the rarest first.

    The counts of a set use only those symmetries of the puzzle that map the set to itself.
    """
    sets = Tally[PieceSet]()
    with Inquiry(puzzle, options).watching() as inquiry:
        puzzle = inquiry.puzzle
        pieces: _HasPieces = require(puzzle, _HasPieces, "sets of pieces are for packings")
        decoder = inquiry.decoder()
        group = decoder.group.listed
        numbering = decoder.numbering
        if not group:
            raise puzzle.refusal(
                "its symmetries are too many to sort its solutions by their pieces"
            )
        labels = [None, *puzzle.shown()]  # by variable; variables are numbered from 1
        # A reflection may swap a piece with its mirror image, which is another piece. The images of
        # one solution then use different sets.
        swaps_pieces = any(
            pieces.piece_set([label]) != pieces.piece_set([labels[image]])
            for generator in group.generators
            for label, image in zip(labels[1:], generator[1:], strict=True)
        )
        for solution in inquiry.every(inquiry.search(puzzle, decoder)):
            key = numbering.key_of(solution.facts)
            if swaps_pieces:
                sets.add_orbit(group, key, lambda image: pieces.piece_set(numbering.facts(image)))
            else:
                sets.add(
                    pieces.piece_set(solution.facts), (solution.orbit, len(group.halves(key)), 1)
                )
    # The counts are compared in reverse, so that `distinct` decides first.
    return dict(sorted(sets.items(), key=lambda entry: (entry[1][::-1], entry[0])))


@command(*LOADING, *SOLVING, TAKE_APART, formats=TABLE_FORMATS)
def run_sets(arguments: Namespace) -> None:
    """Writes each set of pieces with its counts, the rarest first."""
    with puzzle_and_output(arguments) as (puzzle, out):
        sets = piece_sets(puzzle, **search_options(arguments))
        rows: list[list[TableValue]] = []
        for names, counts in sets.items():
            copies = (f"{name} x{n}" if n > 1 else name for name, n in Counter(names).items())
            rows.append([", ".join(copies), *counts])
        out.table(Table(["pieces", *COUNTS], rows))
    distinct = [counts.distinct for counts in sets.values()]
    note(
        f"{plural(len(sets), 'set')} of pieces, {distinct.count(1)} with just one distinct "
        f"solution, and {sum(distinct)} distinct in total"
    )
