"""The commands and their arguments. An option means the same in every command that has it."""

import argparse
from functools import partial
from typing import Any, NamedTuple, NoReturn

from everyway import __version__
from everyway.backends import BACKENDS, all_backends
from everyway.support import limits
from everyway.support.errors import InputError, unknown


def _whole(text: str) -> int:
    """An argument that is a whole number from 1 up."""
    if not (text.isascii() and text.isdecimal() and 1 <= len(text.lstrip("0")) <= 18):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def _amount(text: str) -> float:
    """An argument that is any number from 0 up."""
    try:
        if 0 <= float(text) < 1e15:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number from 0 up, not {text!r}")


def _option(help: str, metavar: str | None = None, **more: Any) -> dict[str, Any]:
    """The settings for `add_argument`."""
    return {"help": help, **({"metavar": metavar} if metavar else {}), **more}


_OPTIONS = {
    "puzzle": _option("a name from `everyway list`, or a file", "PUZZLE"),
    "puzzles": _option("names from `everyway list`, or files", "PUZZLE", nargs="*"),
    "directory": _option("the certificate", "DIR"),
    "moves": _option("such as 'T 0,3 1,2 1,3 2,3', '0,0 white' or 'G down'", "MOVE", nargs="*"),
    "size": _option("rows by columns, such as 4x4", "SIZE"),
    "--set": _option(
        "a model's parameter, or a key of the file", "NAME=VALUE", action="append", default=[]
    ),
    "--open": _option("labelled cells that stay uncovered", "LABEL,LABEL"),
    "--backend": _option(f"{', '.join(BACKENDS)} or auto", "NAME"),
    "--solver": _option("", "NAME"),  # its help needs the back ends, so it is made only when used
    "--encoding": _option("for Neighbours: rounds (default) or steps", "NAME"),
    "--symmetry": _option("list up to: full (default), rotations or none", "NAME"),
    "--limit": _option("stop after this many solutions", "N", type=_whole),
    "--time-limit": _option("stop after this long", "SECONDS", type=_amount),
    "--jobs": _option("cores to use (default: all for native, else 1)", "N", type=_whole),
    "--memory": _option("the cap (default: half of what is available)", "MB", type=_whole),
    "--checkpoint": _option("keep finished work here; the same command goes on from it", "FILE"),
    "--scheduler": _option("run on this Dask scheduler", "ADDRESS"),
    "--no-pruning": _option(
        "break no symmetry and drop no dead placement",
        action="store_false",
        dest="pruning",
        default=None,
    ),
    "--take-apart": _option(
        "count only the assemblies of cubes that come apart by straight slides",
        action="store_true",
        default=None,
    ),
    "--estimate": _option("only guess the time and the count, from samples", action="store_true"),
    "--seed": _option("the same seed gives the same result (default 0)", "N", type=int, default=0),
    "-n": _option("how many", "N", type=_whole),
    "--plot": _option("also draw solutions against time, as SVG or PNG", "FILE"),
    "--slow": _option("with no PUZZLE, include those that take minutes", action="store_true"),
    "--depth": _option("levels to draw (default 2)", "N", type=_whole, default=2),
    "--nodes": _option("draw at most this many (default 200)", "N", type=_whole, default=200),
    "--proof-limit": _option(
        f"largest proof (default {limits.PROOF_MB})", "MB", type=_amount, default=limits.PROOF_MB
    ),
    "--model": _option(
        "read this in place of its own puzzle; needed for a Python model, which is run", "PUZZLE"
    ),
    "--finish": _option("also show one way to finish", action="store_true"),
    "--fewest": _option("find the fewest clues that any solution needs", action="store_true"),
    "--marbles": _option("such as red=3,blue=3,white=2", "COLOUR=N,...", required=True),
    "--adjacency": _option("king (default) or rook", "NAME", default="king"),
    "--over": _option(
        "such as n=1..10, or n=2..20:2; also fills {n} in --set", "NAME=RANGE", required=True
    ),
    "--count": _option(
        "for a b-file: all (default), rotations, distinct or optimum", "NAME", default="all"
    ),
    "--cell": _option("for stl and svg: the side of a cell (default 10)", "MM", type=_amount),
    "--clearance": _option("the gap between two pieces (default 0.2)", "MM", type=_amount),
    "--cells": _option("give up beyond this area (default 400)", "N", type=_whole, default=400),
}

_TO_FILE = _option("write here; its suffix sets the format", "FILE")
_TO_FOLDER = _option("a new folder", "DIR", dest="directory", required=True)

_LOAD = "puzzle --set --open"
_ASK = "--backend --solver --encoding --time-limit --jobs --memory"
_QUESTION = f"{_LOAD} {_ASK}"
_LONG_RUNS = "--checkpoint --scheduler --estimate"
_SEARCH = f"{_QUESTION} --symmetry --limit --take-apart --no-pruning {_LONG_RUNS}"
_SOLUTIONS, _TABLE = "text json jsonl svg png html", "text markdown csv json"
_PICTURE = "text svg png html"

_OTHER_NAMES = {"md": "markdown", "cnf": "dimacs", "htm": "html", "ndjson": "jsonl"}
# Suffixes under which some other program expects a format that no command writes.
_FOREIGN_FORMATS = """
    puz wcnf icnf qdimacs opb lp mps mzn fzn dzn smt2 asp drat lrat proto pb pbtxt
    jpg jpeg gif webp bmp tif tiff ico avif heic apng ppm pgm pbm psd ai svgz emf wmf mp4 webm mov
    pdf ps eps tex rtf rst doc docx odt ppt pptx odp epub xhtml dot gv
    dxf dwg obj 3mf amf ply off scad step stp iges igs gltf glb fbx dae blend vox gcode
    xls xlsx xlsm ods tsv parquet feather arrow h5 hdf5 npy npz mat pkl pickle db sqlite sqlite3 sql
    xml yaml yml ini json5 py ipynb js
    gz tgz bz2 xz lzma zst zip 7z rar tar
"""


class Command(NamedTuple):
    """`module` has its function, `run_NAME`. Arguments and formats are lists of words."""

    module: str
    purpose: str
    arguments: str
    formats: str = "text json"  # the first is the default


_searching, _checking, _showing, _designing = (
    partial(Command, module) for module in ("searching", "checking", "showing", "designing")
)

#: The commands, under the question that they answer.
_GROUPS = {
    "How many solutions are there, and what are they?": {
        "count": _searching("the counts alone", _SEARCH, "text json jsonl"),
        "enumerate": _searching("each distinct solution, then the counts", _SEARCH, _SOLUTIONS),
        "sample": _designing(
            "uniformly random solutions", f"{_QUESTION} --take-apart -n --seed", _SOLUTIONS
        ),
        "orders": _designing(
            "the number of a game's move orders; with --limit, some of them",
            f"puzzle --set {_ASK} --limit",
        ),
    },
    "What does the puzzle look like, and how do I go on from here?": {
        "list": _showing("the built-in puzzles", "", _TABLE),
        "show": _showing("the unsolved puzzle; as HTML, to play in a browser", _LOAD, _PICTURE),
        "hint": _designing(
            "whether it can still be finished, what is forced, and one way",
            f"{_LOAD} moves {_ASK} --take-apart --finish",
        ),
        "tree": _showing(
            "the first levels of the search tree", f"{_LOAD} --depth --nodes --time-limit", _PICTURE
        ),
    },
    "Which date, pieces or size make a good puzzle?": {
        "calendar": _designing(
            "the count for every date, or every throw of the dice",
            f"{_QUESTION} --checkpoint",
            _TABLE,
        ),
        "sets": _designing(
            "the counts for each set of pieces that solves it", f"{_QUESTION} --take-apart", _TABLE
        ),
        "placements": _designing(
            "how many solutions have each placement", f"{_QUESTION} --take-apart", _TABLE
        ),
        "sweep": _designing(
            "the counts over a range of sizes or of a parameter",
            f"{_LOAD} --over --count {_ASK} --take-apart",
            f"{_TABLE} bfile",
        ),
        "smallest": _designing(
            "the smallest rectangle that the pieces fill",
            f"puzzle --set {_ASK} --take-apart --cells",
        ),
        "hardest": _designing(
            "a game's states by their distance from the goal, and the farthest",
            "puzzle --set --backend --time-limit --memory -n",
            _TABLE,
        ),
    },
    "How do I make a new one?": {
        "clues": _designing(
            "pieces or values that leave one solution; with -n, a booklet",
            f"{_QUESTION} --seed --fewest -n",
            f"toml py {_PICTURE}",
        ),
        "generate": _designing(
            "a Neighbours board with one final colouring",
            "size --marbles --adjacency --seed --time-limit",
            "toml",
        ),
        "export": _showing(
            "the puzzle for another program, or its pieces to print or cut",
            f"{_LOAD} --encoding --cell --clearance",
            "dimacs dlx toml xmpuzzle stl svg",
        ),
    },
    "Is the count right?": {
        "verify": _checking(
            "the counts against [expect], or against those in a BurrTools file",
            f"puzzles --set {_ASK} --take-apart --slow",
            _TABLE,
        ),
        "compare": _checking(
            "the back ends side by side, and whether their solutions agree",
            f"puzzles --set --open {_ASK} --symmetry --take-apart --plot",
            f"{_TABLE} svg png",
        ),
        "certify": _checking(
            "a proof that the list of solutions is complete", f"{_QUESTION} --proof-limit"
        ),
        "check": _checking("whether such a proof holds", "directory --model"),
    },
}
COMMANDS = {name: command for group in _GROUPS.values() for name, command in group.items()}


class _Parser(argparse.ArgumentParser):
    """Raises InputError, where argparse would print the usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parse(words: list[str]) -> argparse.Namespace:
    """The command's name and arguments, with the format of its output settled."""
    if not words or words[0] in ("-h", "--help", "help", "--version"):
        print(f"everyway {__version__}" if "--version" in words else _overview())
        raise SystemExit(0 if words else 2)
    name = words[0]
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    _, purpose, arguments, formats = COMMANDS[name]
    # Abbreviations would break as soon as a similar option was added.
    parser = _Parser(prog=f"everyway {name}", description=purpose, allow_abbrev=False)
    for argument in arguments.split():
        settings = _OPTIONS[argument]
        if (name, argument) == ("calendar", "puzzle"):
            settings = settings | {"nargs": "?", "default": name}
        if argument == "--solver":
            choices = (backend for backend in all_backends() if len(backend.solvers) > 1)
            lists = (f"for {backend.name}: {', '.join(backend.solvers)}" for backend in choices)
            settings = settings | {"help": "; ".join(lists)}
        if name == "compare" and argument in ("--backend", "--solver", "--encoding"):
            settings = settings | {"metavar": "NAME,NAME"}
        parser.add_argument(argument, **settings)
    parser.add_argument("-o", "--output", **(_TO_FOLDER if name == "certify" else _TO_FILE))
    parser.add_argument("--format", metavar="NAME", help=", ".join(formats.split()))
    parser.set_defaults(command=name, output=None)
    parsed, extra = parser.parse_known_intermixed_args(words[1:])
    if flags := [word.partition("=")[0] for word in extra if word.startswith("-")]:
        known = [a for a in [*arguments.split(), "--format", "--output"] if a.startswith("-")]
        if flags[0] in _OPTIONS:
            parser.error(f"{name} does not take {flags[0]}")
        raise unknown("option", flags[0], known)
    if extra:
        parser.error(f"did not expect {extra[0]!r}")
    parsed.format = _format(parsed.format, parsed.output, formats.split())
    return parsed


def named_format(path: str) -> str | None:
    """The format that a file's suffix names. Suffixes such as .txt and .out name none."""
    suffix = path.rpartition(".")[2].lower() if "." in path else ""
    name = _OTHER_NAMES.get(suffix, suffix)
    ours = (command.formats for command in COMMANDS.values())
    return name if name in " ".join([*ours, _FOREIGN_FORMATS]).split() else None


def _format(asked: str | None, output: str | None, formats: list[str]) -> str:
    """The format that is asked for, or that the file's suffix names, or the default."""
    name = (asked or named_format(output or "") or formats[0]).lower()
    if (name := _OTHER_NAMES.get(name, name)) not in formats:
        fault = f"this command cannot write {name!r}; choose from {', '.join(formats)}"
        raise InputError(fault if asked else f"{output}: {fault}")
    return name


def _overview() -> str:
    """The text of `everyway --help`."""
    lines = ["usage: everyway COMMAND PUZZLE [OPTIONS]"]
    for question, group in _GROUPS.items():
        lines += ["", question, *(f"  {name:11} {own.purpose}" for name, own in group.items())]
    advice = "Try: everyway count tetromino. For a command's options: everyway COMMAND --help"
    return "\n".join([*lines, "", advice])
