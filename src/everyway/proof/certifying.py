"""Writes a certificate. Its folder appears complete or not at all."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

from everyway.families.puzzle import COUNTS, Origin, PlacementPuzzle, Puzzle
from everyway.families.writing import file_text
from everyway.formats import dimacs
from everyway.formats.loading import PuzzleLike, restore
from everyway.games.puzzle import GamePuzzle
from everyway.modelling import cnf
from everyway.modelling.aim import BEST
from everyway.modelling.numbering import Key
from everyway.proof import certificate, prover
from everyway.proof.certificate import FORMULA, MANIFEST, PROOF, SOLUTIONS
from everyway.questions.inquiry import Inquiry
from everyway.search.decoding import Decoder
from everyway.search.result import Result
from everyway.support import limits
from everyway.support.background import on_stop
from everyway.support.cancelling import Cancelled
from everyway.support.drafts import whole_folder
from everyway.support.errors import CheckFailed, InputError, ResourceError
from everyway.support.files import FilePath
from everyway.support.processes import Child, ChildDied
from everyway.support.text import json_text
from everyway.symmetry.group import Member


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
    started = perf_counter()
    if puzzle.origin is None:
        format = "toml" if file_text(puzzle, "toml") else "py"
        if not (text := file_text(puzzle, format)):
            raise InputError("a certificate holds its puzzle's file, so load the model from one")
        # The checker will read this text, so the proof is made from it too.
        origin = Origin(f".{format}", text.encode(), {})
        puzzle = restore(origin, Path(puzzle.name)).aiming_at(puzzle.aim)
    if isinstance(puzzle, GamePuzzle):
        puzzle = _bounded(puzzle, inquiry)
    with whole_folder(directory, last=MANIFEST) as draft:
        try:
            with inquiry.deadline.watching():
                result = _write(puzzle, draft, inquiry, proof_limit * 10**6)
        except Cancelled:
            raise _too_large(puzzle, "its time limit") from None
    return replace(result, seconds=perf_counter() - started)


def _bounded(game: GamePuzzle, inquiry: Inquiry) -> GamePuzzle:
    """Returns the game with a bound on its moves that a checker can accept without searching."""
    from everyway.questions.game_states import with_horizon

    best = with_horizon(inquiry, game).ceiling if game.shortest else None
    return game.bounded(best.cost, best.free) if best else game.bounded(None)


def _free_moves(puzzle: Puzzle) -> int:
    """Returns the number of free moves in each solution, if the puzzle is a game."""
    return puzzle.ceiling.free if isinstance(puzzle, GamePuzzle) and puzzle.ceiling else 0


def _too_large(puzzle: Puzzle, limit: str) -> ResourceError:
    return ResourceError(f"{puzzle.name}: too large to certify within {limit}; nothing was written")


def _write(puzzle: Puzzle, draft: Path, inquiry: Inquiry, proof_bytes: float) -> Result:
    """Writes all files of the certificate into `draft`, a temporary folder."""
    assert puzzle.origin
    encoding = puzzle.encoding(inquiry.options.encoding)
    suffix = {".dimacs": ".cnf", ".pcnf": ".cnf"}.get(puzzle.origin.suffix, puzzle.origin.suffix)
    name = "puzzle" + (suffix if suffix in certificate.SUFFIXES else ".toml")
    (draft / name).write_bytes(puzzle.origin.data)
    result, lines, members = _solutions(puzzle, inquiry)
    (draft / SOLUTIONS).write_text("".join(lines), encoding="utf-8", newline="\n")
    # The proof must also show that no solution beats the optimum, so the model keeps its objective
    # and gets no bound on it. A game needs no objective, because its model has only the best plays.
    is_aimed = puzzle.aim.has_objective and not isinstance(puzzle, GamePuzzle)
    model = (puzzle.aiming_at(BEST) if is_aimed else puzzle).model(encoding)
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
        **({"free_moves": free} if (free := _free_moves(puzzle)) else {}),
        "sha256": {path.name: certificate.digest(path) for path in sorted(draft.iterdir())},
    }
    (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", newline="\n")
    return result


def _solutions(puzzle: Puzzle, inquiry: Inquiry) -> tuple[Result, list[str], list[Key]]:
    """Returns the result, the lines of the list of solutions, and every member of their orbits.

    The lines are sorted, so that they do not depend on the order in which a solver finds solutions.
    """
    decoder = Decoder(puzzle, inquiry.options.encoding, inquiry.deadline)
    if decoder.why_no_group:
        raise puzzle.refusal(f"a certificate proves all three counts, and {decoder.why_no_group}")
    if isinstance(puzzle, PlacementPuzzle) and not decoder.group.listed:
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
        if not isinstance(puzzle, PlacementPuzzle):
            # The checker runs no solver, so it needs a witness: the values of all variables.
            witnesses = list(map(decoder.witness, orbit))
            moves = decoder.solution(Member(orbit[0]), witnesses[0]).moves
            fields = solution._replace(moves=moves).to_dict()
            fields["witnesses"] = witnesses
        found.append((orbit, json_text(fields) + "\n"))
    found.sort()
    return search.result, [line for _, line in found], [key for orbit, _ in found for key in orbit]


def _refute(puzzle: Puzzle, draft: Path, inquiry: Inquiry, proof_bytes: float) -> None:
    """Runs the prover in a child process, and stops it at the deadline or the limit on size."""
    proof = draft / PROOF
    # The prover's own timer is only a fallback, so it is set a little later than the deadline.
    seconds = inquiry.deadline.remaining() + 2
    proof.touch()

    def must_stop() -> bool:
        return bool(inquiry.deadline.reason()) or proof.stat().st_size > proof_bytes

    is_satisfiable = None
    failures = ChildDied, OSError, MemoryError
    with suppress(*failures), Child(quiet=True) as child, on_stop(must_stop, child.kill):
        is_satisfiable = child.call(prover.solve, draft / FORMULA, proof, seconds)
    inquiry.deadline.check()
    if proof.stat().st_size > proof_bytes:
        raise _too_large(puzzle, f"the limit of {proof_bytes / 10**6:g} MB of proof")
    if is_satisfiable:
        raise CheckFailed(f"{puzzle.name}: the model has a solution that the search did not list")
    if is_satisfiable is None:
        raise ResourceError(
            f"{puzzle.name}: the prover died; memory or disk space may have run out"
        )
