"""The commands list, show, tree and export."""

from argparse import Namespace

from everyway.cli.console import load_puzzle, note, output
from everyway.formats.loading import builtins, load
from everyway.support.tables import Table


def run_list(arguments: Namespace) -> int:
    rows = [[name, (puzzle := load(name)).family, puzzle.title] for name in builtins()]
    with output(arguments) as out:
        out.write(Table(["name", "family", "title"], rows).render(out.format))
    return 0


def run_show(arguments: Namespace) -> int:
    from everyway.output.saving import encode
    from everyway.pictures.sheet import puzzle_sheet
    from everyway.pictures.terminal import puzzle_text

    puzzle = load_puzzle(arguments)
    with output(arguments) as out:
        if out.format == "text":
            out.line(puzzle_text(puzzle.setup(), out.style))
        else:
            out.write(encode(puzzle_sheet(puzzle.setup(), puzzle.source), out.format))
    return 0


def run_tree(arguments: Namespace) -> int:
    from everyway.output.saving import encode
    from everyway.output.tree import tree_sheet
    from everyway.questions.tree import grow
    from everyway.support.cancelling import Deadline

    puzzle, seconds = load_puzzle(arguments), arguments.time_limit
    with output(arguments) as out:
        tree = grow(
            puzzle, arguments.depth, arguments.nodes, Deadline(60 if seconds is None else seconds)
        )
        out.write(f"{tree}\n" if out.format == "text" else encode(tree_sheet(tree), out.format))
    if tree.cut:
        note(f"the tree is cut at {arguments.nodes} nodes; --nodes N draws more")
    if all(node.complete for node in tree.root.walk()):
        return 0
    note("a limit was reached, so the counts marked + are lower bounds")
    return 3


def run_export(arguments: Namespace) -> int:
    from everyway.formats.exporting import export

    puzzle = load_puzzle(arguments)
    with output(arguments) as out:
        out.write(export(puzzle, out.format, encoding=arguments.encoding))
    return 0
