"""Loads a puzzle from a built-in name, a file or a table, with the reader that its format needs."""

import os
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from time import perf_counter
from typing import Any

from everyway.families import toml
from everyway.families.custom.puzzle import Custom
from everyway.families.puzzle import Origin, Puzzle
from everyway.families.standin import Unread
from everyway.games.game import Game
from everyway.modelling.model import Model
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import InputError, brief, errors_at, unknown
from everyway.support.files import FilePath, decode, listed_paths, read_bytes, unpack
from everyway.support.names import imported

#: For each family, the module whose function `read` makes a puzzle from the table of a TOML file.
FAMILIES = {
    "packing": "everyway.families.packing.file",
    "neighbours": "everyway.families.neighbours.file",
    "sliding": "everyway.games.sliding.file",
}

PuzzleLike = Puzzle | Model | Game | FilePath

# The suffixes that are read, besides .py and .mzn. A pipe has no suffix, and some editors add .txt
# to every name, so both of those are read as TOML.
_SUFFIXES = (".toml", "", ".txt", ".xmpuzzle", ".xml", ".dlx", ".cnf", ".dimacs", ".pcnf", ".fzn")

# Reading gets at least this long, however short the time limit, so that a file of ordinary size is
# read and its faults are reported.
_SECONDS_TO_READ = 0.4


def builtins() -> dict[str, Path]:
    """Returns the files of the puzzles that come with everyway, by name."""
    # Finding the folder through importlib.resources would take longer than a small count.
    from everyway import models

    paths = sorted(Path(models.__file__).parent.iterdir(), key=lambda path: path.stem)
    return {p.stem: p for p in paths if p.suffix in (".toml", ".py") and p.stem != "__init__"}


def locate(puzzle: FilePath) -> Path:
    """Returns the file of a built-in puzzle of this name, or else the path itself."""
    path = Path(puzzle)
    files = builtins()
    if isinstance(puzzle, str) and puzzle.casefold() in files:
        return files[puzzle.casefold()]
    if not os.path.exists(path) and not path.suffix and path.name == os.fspath(puzzle):
        raise unknown("puzzle", path.name, files)
    return path


def load(
    puzzle: FilePath,
    parameters: Mapping[str, Any] | None = None,
    *,
    open: Iterable[str] = (),
    data: FilePath | Iterable[FilePath] = (),
) -> Puzzle:
    """Loads a built-in puzzle by its name, or a file by its path. A `.py` file is run; no other is.

    `parameters` are those of a Python or MiniZinc model, or replace keys of a TOML file. `open`
    lists the labels of cells that stay uncovered, and `data` the data files of a MiniZinc model.
    """
    path = locate(puzzle)
    settings = dict(parameters or {})
    if labels := [open] if isinstance(open, str) else list(open):
        settings["open"] = labels
    files = listed_paths(data)
    with errors_at(os.fspath(puzzle)):
        return restore(Origin(suffix_of(path), read_bytes(path), settings), path, files)


def setting(text: str) -> Any:
    """Returns the value of a parameter that a user typed: as TOML if it is that, else as text."""
    if text.strip().startswith("0x"):  # more likely a board with no rows than a number
        return text
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def load_in_time(
    puzzle: PuzzleLike,
    seconds: float | None,
    note: Callable[[str], None] | None,
    loader: Callable[[FilePath], Puzzle] = load,
    *,
    take_apart: bool = False,
) -> tuple[Puzzle, float | None]:
    """Returns the puzzle, or `Unread` if the time ran out, and the seconds that are left.

    If it reads a file, it calls `note` with each of the puzzle's remarks on that file.
    """
    puzzle = Custom(puzzle) if isinstance(puzzle, Model | Game) else puzzle
    if isinstance(puzzle, Puzzle):
        return taken_apart(puzzle) if take_apart else puzzle, seconds
    if not isinstance(puzzle, str | os.PathLike):
        raise InputError(f"expected a puzzle, a Model, a Game or a path, not {brief(puzzle)}")
    started = perf_counter()
    try:
        with Deadline(None if seconds is None else max(seconds, _SECONDS_TO_READ)).watching():
            loaded = loader(puzzle)
    except Cancelled:
        loaded, seconds = Unread(_unpacked(Path(puzzle)).stem), 0
    loaded = taken_apart(loaded) if take_apart else loaded
    if note:
        for text in loaded.notes:
            note(f"{os.fspath(puzzle)}: {text}")
    return loaded, None if seconds is None else max(seconds - (perf_counter() - started), 0)


def taken_apart(puzzle: Puzzle) -> Puzzle:
    """Applies the option `take_apart` to a puzzle, or refuses it."""
    from everyway.solids import puzzle as solids

    return puzzle if isinstance(puzzle, Unread) else solids.taken_apart(puzzle)


def _unpacked(path: Path) -> Path:
    """Returns the path without a last suffix .gz. A .py.gz keeps it, so that it is never run."""
    inner = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    return path if inner.suffix.lower() == ".py" else inner


def suffix_of(path: Path) -> str:
    """Returns the suffix that says how a file is read."""
    return _unpacked(path).suffix.lower()


def restore(origin: Origin, path: Path, data: Sequence[FilePath] = ()) -> Puzzle:
    """Reads the puzzle from a file's content. The path gives it its name."""
    if origin.suffix == ".mzn":
        from everyway.formats.minizinc import compiling, reading

        # Its origin becomes the FlatZinc, which can be read without the data or MiniZinc.
        flat, warnings = compiling.compile_model(path, origin.data, data, origin.parameters)
        origin = Origin(".fzn", flat, {})
        puzzle: Puzzle = reading.read(decode(flat), is_compiled=True)
        puzzle.notes = [*warnings, *puzzle.notes]
    elif data:
        raise InputError(f"only a .mzn file takes data files, such as {data[0]}")
    else:
        puzzle = _read(origin, path)
    puzzle.name, puzzle.origin = _unpacked(path).stem, origin
    return puzzle


def _read(origin: Origin, path: Path) -> Puzzle:
    """Reads the puzzle with the reader that the suffix or the content calls for."""
    suffix, data, parameters = origin
    if suffix == ".py":
        from everyway.formats import python

        return python.read(decode(data), path, parameters)
    if suffix in (".bz2", ".xz", ".lzma", ".zst", ".zip", ".7z"):
        raise InputError(f"a {suffix} file cannot be read; unpack it first")
    if suffix == ".dzn":
        raise InputError("this is MiniZinc data; name the .mzn file, and give this one with --data")
    if suffix not in _SUFFIXES:
        readable = ".toml, .py, .mzn, .fzn, .xmpuzzle, .dlx and .cnf"
        raise InputError(f"a {suffix} file cannot be read; everyway reads {readable}")
    data = unpack(data)
    # Other programs' files declare no encoding. A byte that cannot be decoded is read as an escape
    # such as \xe9, so that different names stay different.
    if suffix == ".xmpuzzle" or data.lstrip().startswith((b"<?xml", b"<puzzle")):
        from everyway.formats import burrtools

        return burrtools.read(decode(data, "backslashreplace"), parameters)
    if suffix in (".dlx", ".cnf", ".dimacs", ".pcnf", ".fzn"):
        if parameters:
            raise InputError(f"a {suffix} file takes no parameters, such as {min(parameters)!r}")
        module = {".dlx": "dlx", ".fzn": "minizinc.reading"}.get(suffix, "dimacs")
        puzzle: Puzzle = imported(f"everyway.formats.{module}.read")(
            decode(data, "backslashreplace")
        )
        return puzzle
    entries = toml.parse(decode(data))
    if parameters:  # They make another puzzle, so the file's expected counts are dropped too.
        replaced = {"expect", *map(toml.plain, parameters)}
        entries = {key: value for key, value in entries.items() if toml.plain(key) not in replaced}
    return from_table({**entries, **parameters})


def read_table(text: str) -> dict[str, Any]:
    """Returns the keys and values of a puzzle file's text, read as `load` reads a TOML file."""
    return toml.parse(text)


def from_table(entries: Mapping[str, Any]) -> Puzzle:
    """Returns the puzzle that a TOML table describes, as read by the family that it names."""
    head = {toml.plain(key): value for key, value in entries.items()}
    if str(version := head.get("version", toml.VERSION)).strip() not in ("1", "1.0"):
        raise InputError(f"the file has version {brief(version)}; it needs a newer everyway")
    if "family" not in head:
        choices = " or ".join(map(toml.quoted, FAMILIES))
        raise InputError(f"the key 'family' is missing; start with family = {choices}")
    family = toml.choice(head, "family", FAMILIES, "")
    puzzle: Puzzle = import_module(FAMILIES[family]).read(entries)
    return puzzle


def packing(board: Any, pieces: Any, **keys: Any) -> Puzzle:
    """A packing puzzle. The arguments are the keys of its file."""
    return from_table({"family": "packing", "board": board, "pieces": pieces, **keys})


def neighbours(board: str, marbles: Mapping[str, int], **keys: Any) -> Puzzle:
    """A Neighbours puzzle. The arguments are the keys of its file."""
    return from_table({"family": "neighbours", "board": board, "marbles": marbles, **keys})


def sliding(start: str | None = None, goal: str | None = None, **keys: Any) -> Puzzle:
    """A puzzle of sliding blocks. The arguments are the keys of its file."""
    pictures = {key: text for key, text in (("start", start), ("goal", goal)) if text is not None}
    return from_table({"family": "sliding", **pictures, **keys})
