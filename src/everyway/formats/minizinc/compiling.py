"""Compiles a MiniZinc model and its data to FlatZinc, with the program `minizinc`."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from everyway.formats.minizinc.printing import Printing
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, brief, cause, errors_at
from everyway.support.files import FilePath, decode, read_bytes, unpack

_SOLVER = Path(__file__).with_name("everyway.msc")
_MISSING = (
    "a .mzn file needs the program minizinc, version 2.6 or later, on the path; install it from "
    "minizinc.org, or as the package minizinc of Debian, Ubuntu or Homebrew"
)
# While MiniZinc runs, a stop is checked for this often.
_POLL_SECONDS = 0.05
# More warnings than this would bury the result.
_MOST_WARNINGS = 3


def compile_model(
    path: Path, source: bytes, data: Sequence[FilePath], parameters: Mapping[str, Any]
) -> tuple[bytes, list[str]]:
    """Returns the FlatZinc of the model with this content, and MiniZinc's warnings."""
    if not (program := shutil.which("minizinc")):
        raise InputError(_MISSING)
    if not decode(unpack(source), "replace").strip():  # MiniZinc would find one solution.
        raise InputError("the file is empty")
    with TemporaryDirectory() as folder:
        compiler = _Compiler(program, Path(folder))
        compiler.add_file(path, source, ".mzn", "")
        for file in map(Path, data):
            suffix = ".json" if ".json" in (s.lower() for s in file.suffixes) else ".dzn"
            with errors_at(file):
                compiler.add_file(file, read_bytes(file), suffix, f"{file}: ")
        for name, value in parameters.items():
            if not re.fullmatch(r"[^\W\d]\w*", name):
                raise InputError(f"{brief(name)} is no name for a parameter of MiniZinc")
            compiler.add_text(f"{name} = {_literal(value)};", ".dzn", f"the parameter {name}: ")
        flat, printing, warnings = compiler.run()
        return _with_outputs(compiler, flat, Printing(decode(printing), decode(flat))), warnings


def _with_outputs(compiler: "_Compiler", flat: bytes, printing: Printing) -> bytes:
    """Returns FlatZinc that names just the printed variables. That may take more compiling."""
    output_only: set[str] = set()
    while constraints := printing.constraints(output_only):
        places = {name: f"the output {name}: " for name in constraints}
        again = deepcopy(compiler)
        for name, code in constraints.items():
            again.add_text(code, ".mzn", places[name])
        try:
            return again.run()[0]
        except InputError:
            # Only MiniZinc's refusal tells a name that exists just in the output from a variable.
            refused = {name for name, place in places.items() if place in again.places_of_error}
            if not refused:
                raise
            output_only |= refused
    return flat


def _literal(value: Any) -> str:
    """Returns the value in MiniZinc's syntax. Text is taken to be in that already, as in `1..5`."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, set | frozenset | range):
        return f"{{{', '.join(map(_literal, sorted(value)))}}}"
    if not isinstance(value, list | tuple):
        return str(value)
    if value and all(isinstance(row, list | tuple) for row in value):
        return f"[|{'|'.join(_literal(row)[1:-1] for row in value)}|]"
    return f"[{', '.join(map(_literal, value))}]"


class _Compiler:
    """The input files for MiniZinc, and a folder for its output."""

    def __init__(self, program: str, folder: Path) -> None:
        self._folder = folder
        self._command = [program, "--compile", "--json-stream", "--solver", str(_SOLVER)]
        self._places: dict[str, str] = {}  # how a message names each file
        self._generated: set[str] = set()  # the names of code whose lines the user cannot see
        #: The names of the files that the last error passed through.
        self.places_of_error: list[str] = []

    def add_file(self, path: Path, content: bytes, suffix: str, place: str) -> None:
        """Adds a user's file. MiniZinc reads only plain UTF-8, so any other gets a clean copy."""
        text = decode(unpack(content), "backslashreplace")
        if path.suffix == suffix and path.is_file() and text.encode() == content:
            self._command.append(os.path.abspath(path))
            self._places[os.path.realpath(path)] = place
            return
        self._add_copy(text, suffix, place)
        # The folder's files would hide those of the library, so it is searched only if need be.
        included = re.findall(r'include\s*"([^"]+)"', text)
        if any(os.path.isfile(path.parent / name) for name in included if name != path.name):
            self._command += ["-I", os.path.abspath(path.parent)]

    def add_text(self, text: str, suffix: str, place: str) -> None:
        """Adds code that everyway wrote. A message names its place, but no line in it."""
        self._generated.add(place)
        self._add_copy(text, suffix, place)

    def _add_copy(self, text: str, suffix: str, place: str) -> None:
        path = self._folder / f"input-{len(self._places)}{suffix}"
        path.write_text(text, encoding="utf-8")
        self._command.append(str(path))
        self._places[os.path.realpath(path)] = place

    def run(self) -> tuple[bytes, bytes, list[str]]:
        """Returns the FlatZinc, the model that prints a solution, and the warnings."""
        flat, printing, log = (self._folder / name for name in ("out.fzn", "out.ozn", "log"))
        command = [*self._command, "--fzn", str(flat), "--ozn", str(printing)]
        with log.open("wb") as file:
            code = _run(command, file, self._folder)
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
        messages = list(filter(None, map(_message, lines)))
        if code:
            errors = [self._describe(message) for message in messages if message["type"] == "error"]
            last_words = next((line for line in lines if line.strip()), f"exit code {code}")
            raise InputError(errors[0] if errors else f"minizinc failed: {last_words}")
        warnings = dict.fromkeys(self._describe(x) for x in messages if x["type"] == "warning")
        with errors_at("its FlatZinc"):
            return read_bytes(flat), read_bytes(printing), list(warnings)[:_MOST_WARNINGS]

    def _describe(self, message: dict[str, Any]) -> str:
        """Returns one of MiniZinc's messages, with its innermost place in a file of the user's."""
        frames = [*message.get("stack", ()), message]
        locations = [x for frame in frames if (x := frame.get("location")) and x.get("filename")]
        ours = [x for x in locations if os.path.realpath(x["filename"]) in self._places]
        if message["type"] == "error":
            self.places_of_error = [self._places[os.path.realpath(x["filename"])] for x in ours]
        where = ""
        for location in (ours or locations)[-1:]:
            file = location["filename"]
            where = self._places.get(os.path.realpath(file), f"{file}: ")
            if where not in self._generated:
                where += f"line {location['firstLine']}, column {location['firstColumn']}: "
        what = message.get("what") or message["type"]
        text = " ".join(str(message.get("message", "")).split()).removeprefix(f"{what}, ")
        if "multiple assignment" in text:
            text += "; the model or its data already give it a value, so take that out"
        elif "must be defined" in text:
            text += "; give it with --data FILE or --set NAME=VALUE"
        return f"{where}MiniZinc's {what}: {text}"


def _message(line: str) -> dict[str, Any] | None:
    with suppress(ValueError):
        if isinstance(message := json.loads(line), dict) and "type" in message:
            return message
    return None


def _run(command: list[str], log: Any, folder: Path) -> int:
    """Runs the command to its end, and returns its exit code. A stop kills it."""
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=folder
        )
    except OSError as error:
        raise InputError(f"minizinc cannot be run: {cause(error)}") from None
    try:
        while True:
            check_cancelled()
            with suppress(subprocess.TimeoutExpired):
                return process.wait(_POLL_SECONDS)
    finally:
        process.kill()
        process.wait()
