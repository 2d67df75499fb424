"""Turns a command's arguments into its puzzle and its options."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol, runtime_checkable

from everyway.cli.command import split_names
from everyway.cli.console import note, status
from everyway.cli.output import Output, output
from everyway.families.puzzle import Puzzle
from everyway.families.standin import Unread
from everyway.formats.loading import load, load_in_time, locate, setting, taken_apart
from everyway.support.errors import InputError, ResourceError, brief, errors_at
from everyway.support.files import FilePath, same_file

_SEARCH_OPTIONS = """
    backend solver encoding symmetry limit time_limit jobs memory checkpoint scheduler pruning
    take_apart
"""


@runtime_checkable
class _MayBeTooLarge(Protocol):
    """A puzzle that can load and still exceed a size limit, as a packing's placements can."""

    def check_size(self) -> None:
        """Raises an error if the puzzle exceeds a size limit."""


def set_values(arguments: Namespace) -> dict[str, Any]:
    """Returns the values of `--set`, by name."""
    settings = {}
    for assignment in arguments.set:
        name, equals, text = assignment.partition("=")
        if not (name and equals):
            raise InputError(f"--set takes NAME=VALUE, not {brief(assignment)}")
        settings[name.strip()] = setting(text)
    return settings


def load_puzzle(arguments: Namespace, name: str | None = None) -> Puzzle:
    """Loads the command's puzzle, or the named one if the command takes several.

    The time spent on reading the command's only puzzle is taken off its time limit.
    """

    def load_and_check(path: FilePath) -> Puzzle:
        opened = split_names(getattr(arguments, "open", None))
        puzzle = load(path, set_values(arguments), open=opened, data=getattr(arguments, "data", ()))
        if getattr(arguments, "take_apart", False):
            puzzle = taken_apart(puzzle)
        # A BurrTools file can come with a note that points to --take-apart. `verify` omits that
        # note, because it checks the counts for taking apart even without the option.
        needless = getattr(puzzle, "note_unless_apart", "") if arguments.command == "verify" else ""
        for text in puzzle.notes:
            if text != needless:
                note(f"{path}: {text}")
        if isinstance(puzzle, _MayBeTooLarge):
            with errors_at(path):
                puzzle.check_size()
        return puzzle

    path = arguments.puzzle if name is None else name
    refuse_overwriting(arguments, path)
    puzzle, left = load_in_time(path, getattr(arguments, "time_limit", None), None, load_and_check)
    if name is None:
        arguments.time_limit = left
    # Freeing a large puzzle is slow, so this reference keeps it alive until the command ends.
    arguments.held = puzzle
    if isinstance(puzzle, Unread):
        # The time ran out while the file was being read. `count` and `enumerate` can still report
        # an incomplete result, with zero as a lower bound.
        if arguments.command not in ("count", "enumerate"):
            raise ResourceError(f"{path}: {puzzle.why}")
        note(f"{path}: {puzzle.why}")
    return puzzle


def refuse_overwriting(arguments: Namespace, puzzle: str) -> None:
    """Refuses an output, a checkpoint or a plot that would overwrite the puzzle's file."""
    sources = [locate(puzzle), *getattr(arguments, "data", ())]
    for option in ("output", "checkpoint", "plot"):
        path = getattr(arguments, option, None)
        if path and any(same_file(path, source) for source in sources):
            raise InputError(f"{path}: this is the puzzle's own file; write to another")


def search_options(arguments: Namespace, *without: str) -> dict[str, Any]:
    """Returns the keyword arguments for a search, leaving out those named in `without`.

    They are the options that the user gave, and callbacks that show progress and notes.
    """
    given = {name: getattr(arguments, name, None) for name in _SEARCH_OPTIONS.split()}
    said: set[str] = set()

    def note_once(text: str) -> None:
        if text not in said:
            said.add(text)
            note(text)

    given |= {"on_progress": status.show, "on_note": note_once}
    return {name: v for name, v in given.items() if v is not None and name not in without}


@contextmanager
def puzzle_and_output(arguments: Namespace) -> Iterator[tuple[Puzzle, Output]]:
    """Loads the command's puzzle, and then opens its output."""
    puzzle = load_puzzle(arguments)
    with output(arguments) as out:
        yield puzzle, out
