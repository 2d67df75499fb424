"""The list of all commands, with what must be known of each before its module is imported.

One entry registers a question: it puts the command into `everyway --help`, and makes the question's
functions public. The command NAME is the function `run_NAME` of its module; see cli/command.py.
"""

from typing import NamedTuple

# The headings of `everyway --help`.
COUNTING = "How many solutions are there, and what are they?"
PLAYING = "What does the puzzle look like, and how do I go on from here?"
DESIGNING = "Which date, pieces or size make a good puzzle?"
MAKING = "How do I make a new one?"
CHECKING = "Is the count right?"


class Entry(NamedTuple):
    """A command's line in `everyway --help`, and the module that has the command."""

    heading: str
    summary: str
    functions: str = ""  # the module's public functions, separated by spaces
    module: str = ""  # if it is not questions.NAME


#: Under each heading, the help lists the commands in this order.
COMMANDS = {
    "count": Entry(COUNTING, "the counts alone", module="cli.searching"),
    "enumerate": Entry(COUNTING, "each distinct solution, then the counts", module="cli.searching"),
    "sample": Entry(COUNTING, "uniformly random solutions", "sample"),
    "orders": Entry(
        COUNTING, "the number of a game's move orders; with --limit, some of them", "move_orders"
    ),
    "list": Entry(PLAYING, "the built-in puzzles", module="cli.showing"),
    "show": Entry(
        PLAYING, "the unsolved puzzle; as HTML, to play in a browser", module="cli.showing"
    ),
    "hint": Entry(PLAYING, "whether it can still be finished, what is forced, and one way", "hint"),
    "tree": Entry(PLAYING, "the first levels of the search tree"),
    "calendar": Entry(
        DESIGNING, "the count for every date, or every throw of the dice", "calendar"
    ),
    "sets": Entry(DESIGNING, "the counts for each set of pieces that solves it", "piece_sets"),
    "placements": Entry(DESIGNING, "how many solutions have each placement", "placement_counts"),
    "sweep": Entry(DESIGNING, "the counts over a range of sizes or of a parameter", "sweep"),
    "smallest": Entry(
        DESIGNING, "the smallest rectangle that the pieces fill", "smallest_rectangle"
    ),
    "hardest": Entry(
        DESIGNING, "a game's states by their distance from the goal, and the farthest", "hardest"
    ),
    "edit": Entry(
        MAKING, "the puzzle to draw in a browser, counted as it changes", module="editor.command"
    ),
    "clues": Entry(
        MAKING, "pieces or values that leave one solution; with -n, a booklet", "clues challenges"
    ),
    "generate": Entry(MAKING, "a Neighbours board with one final colouring", "new_neighbours"),
    "export": Entry(
        MAKING, "the puzzle for another program, or its pieces to print or cut", "export"
    ),
    "verify": Entry(CHECKING, "the counts against [expect], or against those in a BurrTools file"),
    "compare": Entry(
        CHECKING, "the back ends side by side, and whether their solutions agree", "compare"
    ),
    "certify": Entry(
        CHECKING, "a proof that the list of solutions is complete", module="proof.commands"
    ),
    "check": Entry(CHECKING, "whether such a proof holds", module="proof.commands"),
}


def module_of(command: str) -> str:
    """Returns the name, within this package, of the module that has the command."""
    return COMMANDS[command].module or f"questions.{command}"
