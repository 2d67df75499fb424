"""Counts puzzles, and compares the counts with those that their files expect."""

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence

from everyway.cli.command import (
    DATA,
    PUZZLES,
    SET,
    SOLVING,
    TABLE_FORMATS,
    TAKE_APART,
    Argument,
    command,
)
from everyway.cli.inputs import load_puzzle, search_options
from everyway.cli.output import output
from everyway.counting import count
from everyway.families.puzzle import COUNTS, Puzzle
from everyway.formats.claims import claims, figure
from everyway.formats.loading import builtins, load, taken_apart
from everyway.search.result import Result, with_extras
from everyway.support.errors import InputError
from everyway.support.tables import Table, TableValue
from everyway.support.text import digits

# The built-in puzzles that take more than a few seconds, which `verify` counts only with --slow.
_SLOW = {
    "bedlam",
    "english-solitaire",
    "obeirne",
    "one-sided-5x18",
    "one-sided-9x10",
    "y-pentacubes",
}


@command(
    PUZZLES,
    SET,
    DATA,
    *SOLVING,
    TAKE_APART,
    Argument("--slow", "with no PUZZLE, include those that take minutes", action="store_true"),
    formats=TABLE_FORMATS,
)
def run_verify(arguments: Namespace) -> int:
    """Counts each puzzle, and writes whether the counts are those that its file expects.

    The exit status is 1 if any count is wrong, otherwise 3 if any is unfinished, and otherwise 0.
    """
    to_verify = list(_claims(arguments))
    rows: list[list[TableValue]] = []
    results = []
    with output(arguments) as out:
        for puzzle, alternatives in to_verify:
            result = count(puzzle, **search_options(arguments))
            results.append(result)
            verdicts = [_verdict(result, expected) for expected in alternatives]
            verdict = next((best for best in ("ok", "unfinished") if best in verdicts), verdicts[0])
            rows.append(
                [puzzle.name, result.backend, *result.row(), round(result.seconds, 3), verdict]
            )
        table = Table(["puzzle", "backend", *COUNTS, "seconds", "verdict"], rows)
        out.table(with_extras(table, results), results)
    outcomes = {row[-1] for row in rows}
    if outcomes - {"ok", "unfinished"}:
        return 1
    return 3 if "unfinished" in outcomes else 0


def _claims(arguments: Namespace) -> Iterator[tuple[Puzzle, Sequence[Mapping[str, int]]]]:
    """Yields each named puzzle, or else each built-in one, with the counts that it expects.

    The counts are a list of alternatives, of which one must match. A BurrTools file has several,
    because it does not say whether its count includes rotations and reflections. A puzzle is
    yielded a second time if its file also says how many of its assemblies can be taken apart.
    """
    listed = arguments.puzzles or [n for n in builtins() if arguments.slow or n not in _SLOW]
    if arguments.take_apart and not arguments.puzzles:
        listed = [name for name in listed if load(name).expect_apart]
    for name in listed:
        puzzle = load_puzzle(arguments, name)
        expected = claims(puzzle, take_apart=bool(arguments.take_apart))
        if not expected and arguments.puzzles:
            raise InputError(f"{name}: it has no expected counts to verify")
        for take_apart, alternatives in expected:
            yield taken_apart(puzzle) if take_apart else puzzle, alternatives


def _verdict(result: Result, expect: Mapping[str, int]) -> str:
    """Compares the result with the expected counts, and returns "ok", "unfinished" or "WRONG: ...".

    An incomplete search gives lower bounds, which are wrong only if they exceed the expected
    counts. An optimum is reported only once it is proved, so it must always match exactly.
    """
    wrong = []
    unfinished = not result.complete
    for name, expected in expect.items():
        found = figure(result, name)
        if found is None:
            # A missing figure cannot be checked, but a complete search must have found the optimum.
            fits = name != "optimum" or not result.complete
            unfinished = True
        elif result.complete or name == "optimum":
            fits = found == expected
        else:
            fits = found <= expected
        if not fits:
            wrong.append(f"{name} should be {digits(expected)}")
    if wrong:
        return f"WRONG: {', '.join(wrong)}"
    return "unfinished" if unfinished else "ok"
