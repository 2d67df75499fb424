"""The commands certify and check."""

from argparse import Namespace
from pathlib import Path

import everyway
from everyway.cli.command import LOADING, SOLVING, Argument, amount, command
from everyway.cli.console import note
from everyway.cli.inputs import puzzle_and_output, refuse_overwriting, search_options
from everyway.cli.output import output
from everyway.proof.certificate import FILES
from everyway.support import limits
from everyway.support.errors import InputError
from everyway.support.files import same_file


@command(
    *LOADING,
    *SOLVING,
    Argument(
        "--proof-limit",
        f"largest proof (default {limits.PROOF_MB})",
        metavar="MB",
        type=amount,
        default=limits.PROOF_MB,
    ),
    output=Argument("--output", "a new folder", metavar="DIR", dest="directory", required=True),
)
def run_certify(arguments: Namespace) -> None:
    """Writes a certificate into a folder."""
    with puzzle_and_output(arguments) as (puzzle, out):
        options = {"proof_limit": arguments.proof_limit, **search_options(arguments)}
        out.answer(everyway.certify(puzzle, arguments.directory, **options))
    note(f"check it with: everyway check {arguments.directory}")


@command(
    Argument("directory", "the certificate", metavar="DIR"),
    Argument(
        "--model",
        "read this in place of its own puzzle; needed for a Python model, which is run",
        metavar="PUZZLE",
    ),
)
def run_check(arguments: Namespace) -> None:
    """Writes the counts that a certificate proves."""
    if arguments.model:
        refuse_overwriting(arguments, arguments.model)
    files = [Path(arguments.directory, name) for name in FILES]
    if arguments.output and any(same_file(arguments.output, file) for file in files):
        raise InputError(f"{arguments.output}: this is part of the certificate; write to another")
    with output(arguments) as out:
        result = everyway.check(arguments.directory, model=arguments.model)
        if result.puzzle.origin and result.puzzle.origin.parameters:
            note(f"the puzzle is taken with {dict(result.puzzle.origin.parameters)}")
        out.answer(result)
        if out.format == "text":
            better = "" if result.optimum is None else ", and none is better"
            out.line(f"Proved: there are no others{better}.")
