"""The commands list, show, tree and export."""

from argparse import Namespace

import everyway
from everyway.cli.console import note
from everyway.cli.inputs import puzzle_and_output
from everyway.cli.output import output
from everyway.formats.loading import builtins, load
from everyway.support.cancelling import Deadline
from everyway.support.tables import Table

_TREE_SECONDS = 60  # by default, since the counts beneath a large tree could take for ever


def run_list(arguments: Namespace) -> None:
    """Writes the table of built-in puzzles."""
    rows = [[name, (puzzle := load(name)).family, puzzle.title] for name in builtins()]
    with output(arguments) as out:
        out.table(Table(["name", "family", "title"], rows))


def run_show(arguments: Namespace) -> None:
    """Draws the unsolved puzzle."""
    from everyway.output.saving import puzzle_file
    from everyway.pictures.terminal import puzzle_text

    with puzzle_and_output(arguments) as (puzzle, out):
        if out.format == "text":
            out.line(puzzle_text(puzzle.setup(), out.style))
        else:
            out.write(puzzle_file(puzzle, out.format))


def run_tree(arguments: Namespace) -> int:
    """Draws the first levels of the search tree."""
    from everyway.output.saving import encode
    from everyway.output.tree import tree_sheet
    from everyway.questions.tree import grow

    with puzzle_and_output(arguments) as (puzzle, out):
        seconds = _TREE_SECONDS if arguments.time_limit is None else arguments.time_limit
        tree = grow(puzzle, arguments.depth, arguments.nodes, Deadline(seconds))
        out.write(f"{tree}\n" if out.format == "text" else encode(tree_sheet(tree), out.format))
    if tree.cut:
        note(f"the tree is cut at {arguments.nodes} nodes; --nodes N draws more")
    if all(node.complete for node in tree.root.walk()):
        return 0
    note("a limit was reached, so the counts marked + are lower bounds")
    return 3


def run_export(arguments: Namespace) -> None:
    """Writes the puzzle as another program's file."""
    with puzzle_and_output(arguments) as (puzzle, out):
        options = {name: getattr(arguments, name) for name in ("encoding", "cell", "clearance")}
        out.write(everyway.export(puzzle, out.format, **options))
