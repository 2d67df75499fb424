"""How a command is declared, and the options that several commands share.

An option means the same in every command that takes it.
"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from everyway.backends import BACKENDS, all_backends

# The usual sets of output formats.
TABLE_FORMATS = ("text", "markdown", "csv", "json")
SHEET_FORMATS = ("svg", "png", "pdf")
PICTURE_FORMATS = ("text", *SHEET_FORMATS, "html")
SOLUTION_FORMATS = ("text", "json", "jsonl", *SHEET_FORMATS, "html")


class Argument:
    """An argument or option of a command. The keyword settings are those of argparse.

    The help may be a function that returns the text, if working that out takes time.
    """

    def __init__(self, name: str, help: str | Callable[[], str], **settings: Any) -> None:
        self.name = name
        self.help = help
        self.settings = settings

    def add_to(self, parser: ArgumentParser, *short_names: str) -> None:
        help = self.help if isinstance(self.help, str) else self.help()
        parser.add_argument(*short_names, self.name, help=help, **self.settings)

    def changed(self, **settings: Any) -> "Argument":
        """Returns a copy with these settings added or replaced."""
        return Argument(self.name, self.help, **(self.settings | settings))


_OUTPUT_FILE = Argument("--output", "write here; its suffix sets the format", metavar="FILE")

#: A function that runs a command, and returns its exit code. None stands for 0.
_Runner = Callable[[Namespace], int | None]


class Command(NamedTuple):
    """A command: what it takes, what it can write, and the function that runs it."""

    arguments: Sequence[Argument]
    formats: Sequence[str]  # the choices for --format, of which the first is the default
    output: Argument  # the meaning of -o
    run: _Runner


def command(
    *arguments: Argument, formats: Sequence[str] = ("text", "json"), output: Argument = _OUTPUT_FILE
) -> Callable[[_Runner], Command]:
    """Returns a decorator that declares a command with these arguments, -o and --format."""
    return partial(Command, arguments, formats, output)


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
DATA = Argument(
    "--data", "a data file for a MiniZinc model", metavar="FILE", action="append", default=[]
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
LOADING = (PUZZLE, SET, DATA, OPEN)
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
