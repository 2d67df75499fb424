"""Writes a certificate. Its folder appears complete or not at all."""

import json
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

from everyway.families.puzzle import COUNTS, Origin, Puzzle
from everyway.formats import dimacs
from everyway.formats.loading import PuzzleLike, restore
from everyway.games.puzzle import GamePuzzle
from everyway.modelling import cnf
from everyway.modelling.numbering import Key
from everyway.proof import certificate
from everyway.proof.certificate import FORMULA, MANIFEST, PROOF, SOLUTIONS
from everyway.questions.inquiry import Inquiry
from everyway.search.decoding import PAST_LIMIT, Decoder
from everyway.search.result import Result
from everyway.support import limits
from everyway.support.cancelling import Cancelled
from everyway.support.drafts import whole_folder
from everyway.support.errors import CheckFailed, InputError, ResourceError
from everyway.support.files import FilePath
from everyway.support.processes import child
from everyway.support.text import json_text

# The customary exit codes of a SAT solver.
_SATISFIABLE = 10
_UNSATISFIABLE = 20
# How often the deadline and the size of the proof are checked. The proof can outgrow its limit by
# what the prover writes in this time.
_POLL_SECONDS = 0.05


def certify(
    puzzle: PuzzleLike,
    directory: FilePath,
    *,
    proof_limit: float = limits.PROOF_MB,
    **options: Any,
) -> Result:
    """Lists all solutions, proves that none is missing, and writes both to the directory.

    The directory must be new or empty. `proof_limit` is the largest proof allowed, in megabytes.
    """
    inquiry = Inquiry(puzzle, {"time_limit": limits.PROOF_SECONDS, **options})
    inquiry.refuse_taking_apart("a certificate")
    puzzle = inquiry.puzzle
    started = monotonic()
    if puzzle.origin is None:
        format = "toml" if puzzle.to_file("toml") else "py"
        if not (text := puzzle.to_file(format)):
            raise InputError("a certificate holds its puzzle's file, so load the model from one")
        # The checker will read this text, so the proof is made from it too.
        read = restore(Origin(f".{format}", text.encode(), {}), Path(puzzle.name))
        puzzle = read.aiming_at(puzzle.optimum, exact=True) if puzzle.aim else read
    if isinstance(puzzle, GamePuzzle):
        puzzle = _bounded(puzzle, inquiry)
    with whole_folder(directory, last=MANIFEST) as draft:
        try:
            with inquiry.deadline.watching():
                result = _write(puzzle, draft, inquiry, proof_limit * 10**6)
        except Cancelled:
            raise _too_large(puzzle, "its time limit") from None
    return replace(result, seconds=monotonic() - started)


def _bounded(game: GamePuzzle, inquiry: Inquiry) -> GamePuzzle:
    """Returns the game with a bound on its moves that a checker can accept without searching."""
    if game.shortest:
        inquiry.fix_horizon()
    optimum = inquiry.puzzle.optimum
    if optimum is None and game.lengths.most is None:
        raise game.refusal("a certificate needs a bound on the length of plays; give most_moves")
    return game.bounded(optimum)


def _too_large(puzzle: Puzzle, limit: str) -> ResourceError:
    return ResourceError(f"{puzzle.name}: too large to certify within {limit}; nothing was written")


def _write(puzzle: Puzzle, draft: Path, inquiry: Inquiry, proof_bytes: float) -> Result:
    """Fills the draft with the puzzle, the solutions, the formula, the proof and the manifest."""
    assert puzzle.origin
    encoding = puzzle.encoding(inquiry.options.encoding)
    suffix = {".dimacs": ".cnf", ".pcnf": ".cnf"}.get(puzzle.origin.suffix, puzzle.origin.suffix)
    name = "puzzle" + (suffix if suffix in certificate.SUFFIXES else ".toml")
    (draft / name).write_bytes(puzzle.origin.data)
    result, lines, members = _solutions(puzzle, inquiry)
    (draft / SOLUTIONS).write_text("".join(lines), encoding="utf-8", newline="\n")
    model = puzzle.build(encoding) if puzzle.aim else puzzle.model(encoding)  # with its objective
    with (draft / FORMULA).open("w", newline="\n") as file:
        file.writelines(dimacs.lines(*certificate.formula(model, members, result.optimum)))
    _refute(puzzle, draft, inquiry, proof_bytes)
    manifest = {
        "version": certificate.VERSION,
        "encoding": encoding,
        "encoding_version": cnf.version(model),
        "name": puzzle.name,
        "puzzle": name,
        "parameters": dict(puzzle.origin.parameters),
        **{count: getattr(result, count) for count in COUNTS},
        **({} if result.optimum is None else {"optimum": result.optimum}),
        "sha256": {path.name: certificate.digest(path) for path in sorted(draft.iterdir())},
    }
    (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
    return result


def _solutions(puzzle: Puzzle, inquiry: Inquiry) -> tuple[Result, list[str], list[Key]]:
    """Returns the result, the lines of the list of solutions, and every member of their orbits.

    The lines are sorted, so that they do not depend on the order in which a solver finds solutions.
    """
    decoder = Decoder(puzzle, inquiry.options.encoding, inquiry.deadline)
    if decoder.is_past_limit:
        raise puzzle.refusal(f"a certificate proves all three counts, and {PAST_LIMIT}")
    if puzzle.moves_are_facts and not decoder.group.listed:
        raise _too_large(puzzle, "the symmetries that a checker can list")
    search = inquiry.search(puzzle, decoder)
    literals = 0
    found: list[tuple[list[Key], str]] = []
    for solution in inquiry.every(search):
        literals += solution.orbit * (len(solution.facts) + 1)
        if len(found) == limits.CERTIFIED or literals > limits.LITERALS:
            limit = f"{limits.CERTIFIED:,} distinct solutions and {limits.LITERALS:,} literals"
            raise _too_large(puzzle, f"the limits of {limit}")
        orbit = decoder.group.members(decoder.numbering.key_of(solution.facts))
        fields = solution.to_dict()
        if not puzzle.moves_are_facts:
            # The checker runs no solver, so it needs a witness: the values of all variables.
            has_helpers = puzzle.model(inquiry.options.encoding).has_helpers
            witnesses = [decoder.witness(key) if has_helpers else key for key in orbit]
            fields = solution._replace(moves=decoder.moves(witnesses[0])).to_dict()
            fields["witnesses"] = witnesses
        found.append((orbit, json_text(fields) + "\n"))
    found.sort()
    return search.result, [line for _, line in found], [key for orbit, _ in found for key in orbit]


def _refute(puzzle: Puzzle, draft: Path, inquiry: Inquiry, proof_bytes: float) -> None:
    """Runs the prover in a child process, and stops it at the deadline or the limit on size."""
    proof = draft / PROOF
    # The prover's alarm is only a fallback, so it is set a little later than the deadline.
    seconds = int(min(inquiry.deadline.remaining(), 10**8)) + 2
    proof.touch()
    with child("everyway.proof.prover", draft / FORMULA, proof, str(seconds), quiet=True) as prover:
        while prover.returncode is None:
            inquiry.deadline.check()
            with suppress(subprocess.TimeoutExpired):
                prover.wait(_POLL_SECONDS)
            if proof.stat().st_size > proof_bytes:
                raise _too_large(puzzle, f"the limit of {proof_bytes / 10**6:g} MB of proof")
    if prover.returncode == _SATISFIABLE:
        raise CheckFailed(f"{puzzle.name}: the model has a solution that the search did not list")
    if prover.returncode != _UNSATISFIABLE:
        raise ResourceError(
            f"{puzzle.name}: the prover died; memory or disk space may have run out"
        )
