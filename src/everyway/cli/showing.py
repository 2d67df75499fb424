"""The commands list and show."""

from argparse import Namespace

from everyway.cli.command import LOADING, PICTURE_FORMATS, TABLE_FORMATS, command
from everyway.cli.inputs import puzzle_and_output
from everyway.cli.output import output
from everyway.formats.loading import builtins, load
from everyway.support.tables import Table


@command(formats=TABLE_FORMATS)
def run_list(arguments: Namespace) -> None:
    """Writes the table of built-in puzzles."""
    rows = []
    for name in builtins():
        puzzle = load(name)
        rows.append([name, puzzle.family, puzzle.title])
    with output(arguments) as out:
        out.table(Table(["name", "family", "title"], rows))


@command(*LOADING, formats=PICTURE_FORMATS)
def run_show(arguments: Namespace) -> None:
    """Draws the unsolved puzzle."""
    from everyway.output.saving import puzzle_file
    from everyway.pictures.terminal import puzzle_text

    with puzzle_and_output(arguments) as (puzzle, out):
        if out.format == "text":
            out.line(puzzle_text(puzzle.scenes.setup(puzzle.heading), out.style))
        else:
            out.write(puzzle_file(puzzle, out.format))
