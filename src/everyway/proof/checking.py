"""Checks a certificate. It runs no solver, and trusts no file in it except the puzzle."""

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

from everyway.families.puzzle import COUNTS, Origin, PlacementPuzzle, Puzzle, Solution
from everyway.formats import dimacs
from everyway.formats.loading import locate, restore, suffix_of
from everyway.games.puzzle import GamePuzzle
from everyway.modelling import cnf
from everyway.modelling.aim import Aim
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.modelling.stored import in_version_2
from everyway.proof import certificate
from everyway.proof.certificate import FORMULA, MANIFEST, PROOF, SOLUTIONS
from everyway.search.decoding import Decoder
from everyway.search.formulation import MayBeWide
from everyway.search.result import Result
from everyway.support import limits
from everyway.support.cancelling import Deadline
from everyway.support.errors import CheckFailed, InputError, brief, errors_at
from everyway.support.files import FilePath, read_bytes
from everyway.symmetry.group import Member

# The errors that reading JSON of the wrong form can raise.
_MALFORMED = (ValueError, TypeError, KeyError, IndexError, AttributeError, RecursionError)
# A line is read only up to this length, so that a file without line ends cannot fill the memory.
_MAX_LINE_BYTES = 100 * 10**6
# The proof is read in small chunks, because Ctrl-C is noticed only between two of them.
_CHUNK_BYTES = 1 << 14


def check(directory: FilePath, *, model: FilePath | None = None) -> Result:
    """Returns the counts that the certificate proves. Raises CheckFailed if it is not valid.

    `model` is read in place of the certificate's own puzzle, and must give the same formula. A
    Python model needs it, because the copy in the certificate is never run.
    """
    folder = Path(directory)
    started = perf_counter()
    if not os.path.isdir(folder):
        raise InputError(f"{directory}: there is no such folder")
    manifest = _manifest(folder)
    puzzle, is_original = _puzzle(folder, manifest, model)
    try:
        return _check(folder, manifest, puzzle, is_original, started)
    except CheckFailed as error:
        # An altered file is explanation enough. Otherwise the message suggests another cause.
        if is_original and _changed_file(folder, manifest):
            raise
        if is_original:
            advice = "if an earlier everyway read the puzzle otherwise, correct a copy for --model"
            raise CheckFailed(f"{error}; {advice}") from None
        fault = f"{model} is not the same as the certificate's puzzle, and the proof is not for it"
        raise CheckFailed(f"{fault}: {error}") from None


def _check(
    folder: Path, manifest: dict[str, Any], puzzle: Puzzle, is_original: bool, started: float
) -> Result:
    """Checks the list of solutions, the formula and the proof against the puzzle."""
    from everyway.proof._checker import refute

    encoding = manifest["encoding"]
    if encoding not in puzzle.encodings:
        raise _rejected(folder / MANIFEST, f"the puzzle has no encoding {brief(encoding)}")
    model_as_written = puzzle.model(encoding)
    optimum = manifest.get("optimum")
    if manifest["encoding_version"] != cnf.version(model_as_written):
        raise _rejected(folder / MANIFEST, "its encoding_version is not that of this puzzle")
    searched = _at_optimum(folder, puzzle, encoding, manifest)
    counts, members = _solutions(_file(folder, SOLUTIONS), searched, encoding, is_original)
    for name, count in counts.items():
        if manifest[name] != count:
            why = f"it claims {brief(manifest[name])} for {name!r}, and the list has {count}"
            raise _rejected(folder / MANIFEST, why)
    variables, clauses = certificate.formula(model_as_written, members, optimum)
    with _file(folder, FORMULA).open("rb") as file:
        # The empty string at the end makes sure that the file has no further line.
        for number, line in enumerate([*dimacs.lines(variables, clauses), ""], 1):
            if file.readline(len(line) + 1) != line.encode():
                why = f"line {number} is not what the puzzle and the solutions give"
                raise _rejected(folder / FORMULA, why)
    with _file(folder, PROOF).open("rb") as file:
        try:
            refute(variables, clauses, iter(partial(file.read, _CHUNK_BYTES), b""))
        except ValueError as error:
            raise _rejected(folder / PROOF, f"the proof fails: {error}") from None
    # The counts are proved at this point, so a wrong digest can only mean a harmless change.
    if changed := _changed_file(folder, manifest):
        raise _rejected(folder / changed, "it was changed after the certificate was made")
    seconds = perf_counter() - started
    return Result(
        puzzle=puzzle,
        backend="certificate",
        stop="exhausted",
        seconds=seconds,
        optimum=optimum,
        has_symmetries=puzzle.has_symmetries,
        **counts,
    )


def _changed_file(folder: Path, manifest: dict[str, Any]) -> str | None:
    """The name of the first file that does not have the digest which the manifest gives."""
    for name in (manifest["puzzle"], SOLUTIONS, FORMULA, PROOF):
        if manifest["sha256"].get(name) != certificate.digest(_file(folder, name)):
            return name
    return None


def _rejected(path: Path, why: object) -> CheckFailed:
    return CheckFailed(f"{path}: {why}")


def _file(folder: Path, name: str) -> Path:
    """The path of a file of the certificate, which must be readable."""
    if not os.path.isfile(folder / name) or not os.access(folder / name, os.R_OK):
        raise _rejected(folder / name, "the file is missing or unreadable")
    return folder / name


def _manifest(folder: Path) -> dict[str, Any]:
    """Reads the manifest, and checks its versions and the types of its values."""
    types: dict[str, type] = {"version": int, "encoding_version": int, **dict.fromkeys(COUNTS, int)}
    types |= {"encoding": str, "name": str, "puzzle": str, "parameters": dict, "sha256": dict}
    try:
        manifest = dict(json.loads(read_bytes(_file(folder, MANIFEST))))
    except _MALFORMED:
        raise _rejected(folder / MANIFEST, "it is not a JSON object") from None
    for key, versions in (("version", [certificate.VERSION]), ("encoding_version", cnf.VERSIONS)):
        if manifest.get(key) not in versions:
            listed = ", ".join(map(str, versions))
            why = f"its {key} is {brief(manifest.get(key))}, and this everyway knows only {listed}"
            raise _rejected(folder / MANIFEST, why)
    for key, expected in types.items():
        if type(manifest.get(key)) is not expected:
            raise _rejected(folder / MANIFEST, f"{key!r} is missing or malformed")
    if manifest["puzzle"] not in ["puzzle" + suffix for suffix in certificate.SUFFIXES]:
        raise _rejected(folder / MANIFEST, f"{brief(manifest['puzzle'])} is no name for the puzzle")
    return manifest


def _puzzle(folder: Path, manifest: dict[str, Any], model: FilePath | None) -> tuple[Puzzle, bool]:
    """Returns the puzzle to check against, and whether its file equals the one in the certificate.

    Python code is run only if the user names it as `model`.
    """
    path = _file(folder, manifest["puzzle"])
    if path.suffix == ".py" and model is None:
        raise InputError(
            f"{folder}: its puzzle is Python code, which is run only if you name it; read "
            f"{path} and, if you trust it, add --model {path}"
        )
    source = path if model is None else locate(model)
    with errors_at(source):
        data = read_bytes(source)
    is_original = path.stat().st_size == len(data) and path.read_bytes() == data
    origin = Origin(path.suffix if is_original else suffix_of(source), data, manifest["parameters"])
    try:
        puzzle = restore(origin, source) if is_original else _corrected(origin, source)
        if isinstance(puzzle, GamePuzzle):  # its model has room for the plays that are claimed
            optimum, free = (_natural(manifest.get(key)) for key in ("optimum", "free_moves"))
            puzzle = puzzle.bounded(optimum, free or 0)
        if isinstance(puzzle, MayBeWide) and manifest["encoding_version"] < 3:
            puzzle = puzzle.with_models(in_version_2)
        puzzle.shown()  # This raises InputError if the puzzle is past a limit on size.
    except InputError as error:
        advice = "; correct a copy of it, and name that with --model" if is_original else ""
        raise _rejected(path if is_original else source, f"{error}{advice}") from None
    puzzle.name = manifest["name"]
    return puzzle, is_original


def _natural(value: object) -> int | None:
    return value if type(value) is int and value >= 0 else None


def _corrected(origin: Origin, source: Path) -> Puzzle:
    """Reads a puzzle file that the user gave in place of the certificate's, and that differs.

    It may have a fixed value where the original had a parameter. So if it refuses the stored
    parameters, it is read without them.
    """
    try:
        return restore(origin, source)
    except InputError:
        return restore(origin._replace(parameters={}), source)


def _at_optimum(folder: Path, puzzle: Puzzle, encoding: str, manifest: dict[str, Any]) -> Puzzle:
    """Checks the form of the claimed optimum, and returns the puzzle restricted to it."""
    objective = puzzle.model(encoding).objective
    optimum = manifest.get("optimum")
    # An optimum is required exactly if there is an objective and a solution. The claimed count can
    # be used here, because it is compared with the list later.
    if objective and manifest["all"]:
        if type(optimum) is not int or objective.value(objective.cost_of(optimum)) != optimum:
            raise _rejected(folder / MANIFEST, "'optimum' is missing, or no value of the objective")
    elif isinstance(puzzle, GamePuzzle) and puzzle.aim.has_objective and manifest["all"]:
        if puzzle.aim.optimum is None:
            raise _rejected(folder / MANIFEST, "'optimum' is missing, or no cost of a play")
    elif "optimum" in manifest:
        raise _rejected(folder / MANIFEST, "it claims an optimum, and there is none")
    return puzzle.aiming_at(Aim.at_optimum(optimum)) if objective else puzzle


def _solutions(
    path: Path, puzzle: Puzzle, encoding: str, is_original: bool
) -> tuple[dict[str, Any], list[Key]]:
    """Checks the list of solutions, and returns its three counts and every member of its orbits.

    Each line must also describe its solution correctly. That is not required for a corrected
    puzzle, in which things may have other names.
    """
    decoder = Decoder(puzzle, encoding, Deadline())
    if decoder.why_no_group:
        raise _rejected(path, decoder.why_no_group)
    line_of: dict[Key, int] = {}  # for each member of an orbit, the line that lists the orbit
    rotations = number = 0
    for number, line in enumerate(_lines(path), 1):
        try:
            fields = json.loads(line)
            if isinstance(puzzle, PlacementPuzzle):
                solution, orbit = _replay_moves(puzzle, decoder, fields)
            else:
                solution, orbit = _replay_witnesses(puzzle.model(encoding), decoder, fields)
            _compare(fields, solution, is_original)
        except (CheckFailed, InputError) as error:
            raise _rejected(path, f"line {number}: {error}") from None
        except _MALFORMED:
            raise _rejected(path, f"line {number} is not a solution of this puzzle") from None
        if orbit[0] in line_of:
            raise _rejected(path, f"line {number} repeats line {line_of[orbit[0]]}, up to symmetry")
        line_of |= dict.fromkeys(orbit, number)
        rotations += len(decoder.group.halves(orbit[0]))  # one or two orbits under rotations alone
    return dict(zip(COUNTS, (len(line_of), rotations, number), strict=True)), list(line_of)


def _lines(path: Path) -> Iterator[bytes]:
    """The lines of the list, up to the limits on their number and length."""
    with path.open("rb") as file:
        for number, line in enumerate(iter(partial(file.readline, _MAX_LINE_BYTES), b"")):
            if number == limits.CERTIFIED:
                raise _rejected(path, f"it has more than {limits.CERTIFIED:,} lines")
            yield line


def _replay_moves(
    puzzle: PlacementPuzzle, decoder: Decoder, fields: dict[str, Any]
) -> tuple[Solution, list[Key]]:
    """Returns the solution and its orbit. It replays every image, and so trusts no symmetry."""
    moves = puzzle.read_moves(fields)
    facts = tuple(puzzle.rules.replay(moves))
    orbit = decoder.listed_group.orbit(decoder.numbering.key_of(facts))
    for element, image in enumerate(orbit):
        decoder.solution(Member(image, element), (), moves)
    return Solution(puzzle, facts, moves, len(set(orbit))), sorted(set(orbit))


def _replay_witnesses(
    model: Model, decoder: Decoder, fields: dict[str, Any]
) -> tuple[Solution, list[Key]]:
    """Checks each image's witness against the model, and returns the solution and its orbit.

    A witness lists all the true variables of a solution, including the helper variables.
    """
    witnesses = [tuple(witness) for witness in fields.pop("witnesses")]
    for witness in witnesses:
        if not all(type(v) is int and 1 <= v <= model.variables for v in witness):
            raise ValueError
        if witness != tuple(sorted(set(witness))) or not model.accepts(witness):
            raise CheckFailed("it breaks a constraint of the model")
    keys = [decoder.numbering.key(witness) for witness in witnesses]
    # The sizes are compared first, because listing a huge orbit could take all the memory.
    size = sum(size for _, size in decoder.group.halves(keys[0]))
    if len(keys) != size or keys != decoder.group.members(keys[0]):
        raise CheckFailed("its witnesses are not those of its orbit")
    members = [Member(key, orbit=len(keys)) for key in keys]
    solutions = list(map(decoder.solution, members, witnesses))
    return solutions[0], keys


def _compare(fields: dict[str, Any], solution: Solution, is_original: bool) -> None:
    """Fails unless the line describes the solution, or for a corrected puzzle its orbit's size."""
    actual = solution.to_dict()
    if "buildable" not in fields:  # The format lets a line leave this field out.
        actual.pop("buildable", None)
    keys = {**actual, **fields} if is_original else ["orbit"]
    if wrong := [key for key in keys if fields.get(key) != actual.get(key)]:
        raise CheckFailed(f"its {brief(wrong[0])} does not match its moves")
