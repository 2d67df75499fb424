"""The list of all commands, and the declarations of those that are not questions."""

import re
from importlib import import_module
from pathlib import Path

from everyway import _QUESTIONS
from everyway.questions import command as shared
from everyway.questions.command import Argument, Command
from everyway.support import limits

_SEARCH_ARGUMENTS = (
    *shared.LOADING,
    *shared.SOLVING,
    shared.SYMMETRY,
    shared.LIMIT,
    shared.TAKE_APART,
    Argument(
        "--no-pruning",
        "break no symmetry and drop no dead placement",
        action="store_false",
        dest="pruning",
        default=None,
    ),
    shared.CHECKPOINT,
    Argument("--scheduler", "run on this Dask scheduler", metavar="ADDRESS"),
    Argument("--estimate", "only guess the time and the count, from samples", action="store_true"),
)
_CELL = Argument(
    "--cell", "for stl and svg: the side of a cell (default 10)", metavar="MM", type=shared.amount
)
_CLEARANCE = Argument(
    "--clearance", "the gap between two pieces (default 0.2)", metavar="MM", type=shared.amount
)
_SLOW = Argument("--slow", "with no PUZZLE, include those that take minutes", action="store_true")
_PROOF_LIMIT = Argument(
    "--proof-limit",
    f"largest proof (default {limits.PROOF_MB})",
    metavar="MB",
    type=shared.amount,
    default=limits.PROOF_MB,
)
_MODEL = Argument(
    "--model",
    "read this in place of its own puzzle; needed for a Python model, which is run",
    metavar="PUZZLE",
)

_DECLARATIONS = {
    "count": Command(
        "the counts alone", shared.COUNTING, _SEARCH_ARGUMENTS, ("text", "json", "jsonl")
    ),
    "enumerate": Command(
        "each distinct solution, then the counts",
        shared.COUNTING,
        _SEARCH_ARGUMENTS,
        shared.SOLUTION_FORMATS,
    ),
    "list": Command("the built-in puzzles", shared.PLAYING, (), shared.TABLE_FORMATS),
    "show": Command(
        "the unsolved puzzle; as HTML, to play in a browser",
        shared.PLAYING,
        shared.LOADING,
        shared.PICTURE_FORMATS,
    ),
    "export": Command(
        "the puzzle for another program, or its pieces to print or cut",
        shared.MAKING,
        (*shared.LOADING, shared.ENCODING, _CELL, _CLEARANCE),
        ("dimacs", "dlx", "toml", "xmpuzzle", "stl", "svg"),
    ),
    "verify": Command(
        "the counts against [expect], or against those in a BurrTools file",
        shared.CHECKING,
        (shared.PUZZLES, shared.SET, *shared.SOLVING, shared.TAKE_APART, _SLOW),
        shared.TABLE_FORMATS,
    ),
    "certify": Command(
        "a proof that the list of solutions is complete",
        shared.CHECKING,
        (*shared.LOADING, *shared.SOLVING, _PROOF_LIMIT),
    ),
    "check": Command(
        "whether such a proof holds",
        shared.CHECKING,
        (Argument("directory", "the certificate", metavar="DIR"), _MODEL),
    ),
}

#: For each command, the module and the function in this package that run it. Under each heading,
#: `everyway --help` lists the commands in this order.
COMMANDS = {
    "count": ("searching", "run_count"),
    "enumerate": ("searching", "run_enumerate"),
    "list": ("showing", "run_list"),
    "show": ("showing", "run_show"),
    "verify": ("checking", "run_verify"),
    # An estimate is asked for with the option --estimate, so it has no command.
    **{name: ("replying", "run_question") for name in _QUESTIONS if name != "estimate"},
    "export": ("showing", "run_export"),
    "certify": ("checking", "run_certify"),
    "check": ("checking", "run_check"),
}


def declaration(name: str) -> Command:
    """Returns the declaration of a command. For a question, this imports the question's file."""
    return _DECLARATIONS.get(name) or import_module(f"everyway.questions.{name}").COMMAND


def summary_and_heading(name: str) -> tuple[str, str]:
    """Returns what `everyway --help` shows of a command.

    Importing every question would make the help several times slower. So if a question declares
    these two in the usual layout, they are read from the text of its file.
    """
    if name not in _DECLARATIONS:
        source = Path(shared.__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
        usual_layout = r'\nCOMMAND = Command\(\s+summary="([^"\\]+)",\s+heading=command\.(\w+),'
        if match := re.search(usual_layout, source):
            return match[1], getattr(shared, match[2])
    command = declaration(name)
    return command.summary, command.heading
