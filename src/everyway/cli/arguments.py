"""Parses the command line, prints the help, and chooses the format of the output."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

from everyway import __version__
from everyway.registry import COMMANDS, module_of
from everyway.support.errors import InputError, unknown

if TYPE_CHECKING:
    from everyway.cli.command import Command

_FORMAT_ALIASES = {"md": "markdown", "cnf": "dimacs", "htm": "html", "ndjson": "jsonl"}
# The suffixes that name a format. The first line has formats that some command writes, and the rest
# have formats of other programs. Writing another format to such a file gives an error or a note.
_FORMAT_SUFFIXES = """
    text json jsonl markdown csv bfile svg png pdf html toml dimacs dlx xmpuzzle stl
    puz wcnf icnf qdimacs opb lp mps mzn fzn dzn smt2 asp drat lrat proto pb pbtxt
    jpg jpeg gif webp bmp tif tiff ico avif heic apng ppm pgm pbm psd ai svgz emf wmf mp4 webm mov
    ps eps tex rtf rst doc docx odt ppt pptx odp epub xhtml dot gv
    dxf dwg obj 3mf amf ply off scad step stp iges igs gltf glb fbx dae blend vox gcode
    xls xlsx xlsm ods tsv parquet feather arrow h5 hdf5 npy npz mat pkl pickle db sqlite sqlite3 sql
    xml yaml yml ini json5 py ipynb js
    gz tgz bz2 xz lzma zst zip 7z rar tar
"""


class _Parser(argparse.ArgumentParser):
    """An argument parser that raises InputError where argparse would print the usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def command_named(name: str) -> "Command":
    """Imports the module of this command, and returns the command."""
    command: Command = getattr(import_module(f"everyway.{module_of(name)}"), f"run_{name}")
    return command


def parse(words: list[str]) -> argparse.Namespace:
    """Returns the arguments, with the name of the command and the format of its output."""
    if not words or words[0] in ("-h", "--help", "help", "--version"):
        print(f"everyway {__version__}" if "--version" in words else _overview())
        raise SystemExit(0 if words else 2)
    name = words[0]
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    command = command_named(name)
    # Abbreviations would break as soon as a similar option was added.
    parser = _Parser(
        prog=f"everyway {name}", description=COMMANDS[name].summary, allow_abbrev=False
    )
    for argument in command.arguments:
        argument.add_to(parser)
    command.output.add_to(parser, "-o")
    parser.add_argument("--format", metavar="NAME", help=", ".join(command.formats))
    parser.set_defaults(command=name, output=None)
    parsed, unexpected = parser.parse_known_intermixed_args(words[1:])
    if flags := [word.partition("=")[0] for word in unexpected if word.startswith("-")]:
        if any(flags[0] in _option_names(other) for other in COMMANDS):
            parser.error(f"{name} does not take {flags[0]}")
        raise unknown("option", flags[0], [*_option_names(name), "--format", "--output"])
    if unexpected:
        advice = "; put --data before it" if unexpected[0].endswith(".dzn") else ""
        parser.error(f"did not expect {unexpected[0]!r}{advice}")
    parsed.format = _choose_format(parsed.format, parsed.output, command.formats)
    return parsed


def _option_names(command: str) -> list[str]:
    """Returns the names of the options that the command declares."""
    names = [argument.name for argument in command_named(command).arguments]
    return [name for name in names if name.startswith("-")]


def named_format(path: str, formats: Sequence[str] = ()) -> str | None:
    """Returns the format that a file's suffix names, or None for a suffix such as .txt or .out.

    The names in `formats` are recognised in addition to the well-known ones.
    """
    suffix = path.rpartition(".")[2].lower() if "." in path else ""
    name = _FORMAT_ALIASES.get(suffix, suffix)
    return name if name in formats or name in _FORMAT_SUFFIXES.split() else None


def _choose_format(requested: str | None, output: str | None, formats: Sequence[str]) -> str:
    """Returns the format of --format, or else that of the file's suffix, or else the default."""
    name = (requested or named_format(output or "", formats) or formats[0]).lower()
    name = _FORMAT_ALIASES.get(name, name)
    if name not in formats:
        fault = f"this command cannot write {name!r}; choose from {', '.join(formats)}"
        raise InputError(fault if requested else f"{output}: {fault}")
    return name


def _overview() -> str:
    """Returns the text of `everyway --help`."""
    sections: dict[str, list[str]] = {}
    for name, entry in COMMANDS.items():
        sections.setdefault(entry.heading, []).append(f"  {name:11} {entry.summary}")
    lines = ["usage: everyway COMMAND PUZZLE [OPTIONS]"]
    for heading, section in sections.items():
        lines += ["", heading, *section]
    advice = "Try: everyway count tetromino. For a command's options: everyway COMMAND --help"
    return "\n".join([*lines, "", advice])
