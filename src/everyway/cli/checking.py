"""The commands that can fail a check: compare, verify, certify and check."""

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from operator import attrgetter
from pathlib import Path

import everyway
from everyway.cli import inputs
from everyway.cli.console import note
from everyway.cli.inputs import load_puzzle, puzzle_and_output, search_options
from everyway.cli.output import output
from everyway.cli.process import tell
from everyway.families.puzzle import COUNTS, Puzzle
from everyway.formats.loading import builtins
from everyway.search.result import with_extras
from everyway.support.drafts import whole_file
from everyway.support.errors import CheckFailed, InputError
from everyway.support.files import same_file
from everyway.support.tables import Table, Value
from everyway.support.text import digits

# Built-in puzzles that take more than a few seconds.
_SLOW = {
    "bedlam",
    "english-solitaire",
    "obeirne",
    "one-sided-5x18",
    "one-sided-9x10",
    "y-pentacubes",
}


def run_compare(arguments: Namespace) -> int:
    """Writes the table or the plot, and fails if the back ends contradict each other."""
    from everyway.output.plot import plot
    from everyway.output.saving import encode, require
    from everyway.questions.comparing import for_screen

    if not arguments.puzzles:
        raise InputError("name at least one puzzle to compare on")
    puzzles = [load_puzzle(arguments, name) for name in arguments.puzzles]
    kinds = ("backend", "solver", "encoding")
    options = search_options(arguments, *kinds, "on_note")
    options |= {f"{kind}s": inputs.split_names(getattr(arguments, kind)) for kind in kinds}
    picture = Path(arguments.plot or "plot.svg").suffix.lower()[1:]
    if picture not in ("svg", "png"):
        raise InputError(f"{arguments.plot}: a plot is written as .svg or .png")
    require(picture)
    plotted = whole_file(arguments.plot) if arguments.plot else nullcontext()
    with output(arguments) as out, plotted as file:
        comparisons = [everyway.compare(puzzle, **options) for puzzle in puzzles]
        tables = [comparison.table() for comparison in comparisons]
        if out.format in ("svg", "png"):
            out.write(encode(plot(comparisons), out.format))
        else:
            joined = Table(tables[0].columns, [row for table in tables for row in table.rows])
            results = [run.result for comparison in comparisons for run in comparison.runs]
            out.table(for_screen(joined) if out.format == "text" else joined, results)
        if file:
            file.write(encode(plot(comparisons), picture))
    code = 0
    for puzzle, comparison in zip(puzzles, comparisons, strict=True):
        if len(optima := sorted(comparison.optima)) > 1:
            raise CheckFailed(
                f"{puzzle.name}: the runs prove different optima, {optima[0]} and {optima[-1]}"
            )
        if difference := comparison.difference:
            tell(difference.solution)
            finder, misser = difference.found_by.name, difference.missed_by.name
            raise CheckFailed(f"{puzzle.name}: {finder} finds this solution, and {misser} does not")
        if comparison.contradicts:
            raise CheckFailed(
                f"{puzzle.name}: the back ends find the same solutions, but count them differently"
            )
        finished = sum(run.result.complete for run in comparison.runs)
        if comparison.agree:
            runs = len(comparison.runs)
            note(f"{puzzle.name}: {finished} of {runs} runs finished, and no solution differs")
        else:
            note(f"{puzzle.name}: too few runs finished to say that they agree")
        if finished < len(comparison.runs):
            code = 3
    return code


def run_verify(arguments: Namespace) -> int:
    """Counts each puzzle, and writes how that stands to what its file says."""
    claims = list(_claims(arguments))
    rows: list[list[Value]] = []
    results = []
    with output(arguments) as out:
        for puzzle, readings in claims:
            results.append(result := everyway.count(puzzle, **search_options(arguments)))
            verdicts = [_verdict(result, reading) for reading in readings]
            verdict = next((own for own in ("ok", "unfinished") if own in verdicts), verdicts[0])
            rows.append(
                [puzzle.name, result.backend, *result.row(), round(result.seconds, 3), verdict]
            )
        table = Table(["puzzle", "backend", *COUNTS, "seconds", "verdict"], rows)
        out.table(with_extras(table, results), results)
    found = {row[-1] for row in rows} - {"ok"}
    return 1 if found - {"unfinished"} else 3 if found else 0


def _claims(arguments: Namespace) -> Iterator[tuple[Puzzle, Sequence[Mapping[str, int]]]]:
    """What the named puzzles say of their counts, or the built-in ones if none is named."""
    listed = arguments.puzzles or [n for n in builtins() if arguments.slow or n not in _SLOW]
    if arguments.take_apart and not arguments.puzzles:
        listed = [name for name in listed if everyway.load(name).expect_apart]
    for name in listed:
        puzzle = load_puzzle(arguments, name)
        claims = puzzle.claims(take_apart=bool(arguments.take_apart))
        if not claims and arguments.puzzles:
            raise InputError(f"{name}: it has no expected counts to verify")
        for take_apart, readings in claims:
            try:
                yield puzzle.taken_apart() if take_apart else puzzle, readings
            except InputError as refusal:
                if arguments.puzzles:
                    raise
                note(f"taking apart is not verified: {refusal}")  # in an install with no compiler


def _verdict(result: "everyway.Result", expect: Mapping[str, int]) -> str:
    """How the result stands to what is expected. Even a lower bound can be too high."""
    wrong, unknown = [], not result.complete
    for name, expected in expect.items():
        found = (result.level or [0])[0] if name == "level" else attrgetter(name)(result)
        if found is None:
            fits = name != "optimum" or not result.complete
            unknown = True
        else:
            fits = found == expected if result.complete or name == "optimum" else found <= expected
        wrong += [] if fits else [f"{name} should be {digits(expected)}"]
    return f"WRONG: {', '.join(wrong)}" if wrong else "unfinished" if unknown else "ok"


def run_certify(arguments: Namespace) -> None:
    """Writes a certificate into a folder."""
    with puzzle_and_output(arguments) as (puzzle, out):
        options = {"proof_limit": arguments.proof_limit, **search_options(arguments)}
        out.answer(everyway.certify(puzzle, arguments.directory, **options))
    note(f"check it with: everyway check {arguments.directory}")


def run_check(arguments: Namespace) -> None:
    """Writes the counts that a certificate proves."""
    from everyway.proof.certificate import FILES

    if arguments.model:
        inputs.protect(arguments, arguments.model)
    own = [Path(arguments.directory, name) for name in FILES]
    if arguments.output and any(same_file(arguments.output, file) for file in own):
        raise InputError(f"{arguments.output}: this is part of the certificate; write to another")
    with output(arguments) as out:
        result = everyway.check(arguments.directory, model=arguments.model)
        if result.puzzle.origin and result.puzzle.origin.parameters:
            note(f"the puzzle is taken with {dict(result.puzzle.origin.parameters)}")
        out.answer(result)
        if out.format == "text":
            better = "" if result.optimum is None else ", and none is better"
            out.line(f"Proved: there are no others{better}.")
