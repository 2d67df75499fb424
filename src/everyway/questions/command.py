"""How a command is declared, and the options that several commands share.

An option means the same in every command that takes it.
"""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from everyway.backends import BACKENDS, all_backends

if TYPE_CHECKING:
    from everyway.questions.replies import CommandRequest, Reply

# The headings of `everyway --help`.
COUNTING = "How many solutions are there, and what are they?"
PLAYING = "What does the puzzle look like, and how do I go on from here?"
DESIGNING = "Which date, pieces or size make a good puzzle?"
MAKING = "How do I make a new one?"
CHECKING = "Is the count right?"
HEADINGS = (COUNTING, PLAYING, DESIGNING, MAKING, CHECKING)

# The usual sets of output formats.
ANSWER_FORMATS = ("text", "json")
TABLE_FORMATS = ("text", "markdown", "csv", "json")
PICTURE_FORMATS = ("text", "svg", "png", "html")
SOLUTION_FORMATS = ("text", "json", "jsonl", "svg", "png", "html")


class Argument:
    """An argument or option of a command. The keyword settings are those of argparse.

    The help may be a function that returns the text, if working that out takes time.
    """

    def __init__(self, name: str, help: str | Callable[[], str], **settings: Any) -> None:
        self.name = name
        self.help = help
        self.settings = settings

    def changed(self, **settings: Any) -> "Argument":
        """Returns a copy with these settings added or replaced."""
        return Argument(self.name, self.help, **(self.settings | settings))


class Command(NamedTuple):
    """The declaration of a command: its line in the help, its arguments and its output.

    A question's command runs in two steps. `prepare` is called before the output is opened, so it
    is the place to refuse bad input. If there is no `prepare`, the puzzle is loaded. `reply` then
    receives the request and what was prepared, and yields the parts of the answer.
    """

    summary: str
    heading: str
    arguments: Sequence[Argument]  # every command also takes --output and --format
    formats: Sequence[str] = ANSWER_FORMATS  # the first is the default
    reply: "Callable[[CommandRequest, Any], Reply] | None" = None  # None if it is not a question
    prepare: "Callable[[CommandRequest], Any] | None" = None


def positive_integer(text: str) -> int:
    """Parses an argument that must be a whole number from 1 up, with at most 18 digits."""
    if not (text.isascii() and text.isdecimal() and 1 <= len(text.lstrip("0")) <= 18):
        raise ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def amount(text: str) -> float:
    """Parses an argument that may be any number from 0 up."""
    try:
        if 0 <= float(text) < 1e15:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected a number from 0 up, not {text!r}")


def split_names(text: str | None) -> list[str]:
    """Returns the names in an argument that separates them with commas or spaces."""
    return [name for name in re.split(r"[,\s]+", text or "") if name]


def _solver_help() -> str:
    """Lists the solvers of each back end that has several. This imports every back end."""
    backends = [backend for backend in all_backends() if len(backend.solvers) > 1]
    return "; ".join(f"for {backend.name}: {', '.join(backend.solvers)}" for backend in backends)


PUZZLE = Argument("puzzle", "a name from `everyway list`, or a file", metavar="PUZZLE")
PUZZLES = Argument("puzzles", "names from `everyway list`, or files", metavar="PUZZLE", nargs="*")
SET = Argument(
    "--set",
    "a model's parameter, or a key of the file",
    metavar="NAME=VALUE",
    action="append",
    default=[],
)
OPEN = Argument("--open", "labelled cells that stay uncovered", metavar="LABEL,LABEL")
BACKEND = Argument("--backend", f"{', '.join(BACKENDS)} or auto", metavar="NAME")
SOLVER = Argument("--solver", _solver_help, metavar="NAME")
ENCODING = Argument("--encoding", "for Neighbours: rounds (default) or steps", metavar="NAME")
TIME_LIMIT = Argument("--time-limit", "stop after this long", metavar="SECONDS", type=amount)
JOBS = Argument(
    "--jobs", "cores to use (default: all for native, else 1)", metavar="N", type=positive_integer
)
MEMORY = Argument(
    "--memory", "the cap (default: half of what is available)", metavar="MB", type=positive_integer
)
SYMMETRY = Argument("--symmetry", "list up to: full (default), rotations or none", metavar="NAME")
LIMIT = Argument("--limit", "stop after this many solutions", metavar="N", type=positive_integer)
CHECKPOINT = Argument(
    "--checkpoint", "keep finished work here; the same command goes on from it", metavar="FILE"
)
TAKE_APART = Argument(
    "--take-apart",
    "count only the assemblies of cubes that come apart by straight slides",
    action="store_true",
    default=None,
)
SEED = Argument(
    "--seed", "the same seed gives the same result (default 0)", metavar="N", type=int, default=0
)
HOW_MANY = Argument("-n", "how many", metavar="N", type=positive_integer)

#: The arguments that choose the puzzle.
LOADING = (PUZZLE, SET, OPEN)
#: The options that say how to search, and within what limits.
SOLVING = (BACKEND, SOLVER, ENCODING, TIME_LIMIT, JOBS, MEMORY)

#: The exit code of a command whose search ended for each reason.
STOP_CODES = {
    "exhausted": 0,
    "limit": 0,
    "time-limit": 3,
    "memory": 3,
    "horizon": 3,
    "interrupted": 130,
}
