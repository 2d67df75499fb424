"""Writes a puzzle in a file format that belongs to its own family."""

from typing import Protocol, runtime_checkable

from everyway.families.puzzle import Puzzle


@runtime_checkable
class Writable(Protocol):
    """A puzzle whose family has a file format of its own, such as TOML."""

    def to_file(self, format: str) -> str | None:
        """Returns the whole puzzle as the text of a file, or None for any other format."""


def file_text(puzzle: Puzzle, format: str) -> str | None:
    """Returns the puzzle as the text of a file, if its family can write this format."""
    return puzzle.to_file(format) if isinstance(puzzle, Writable) else None
