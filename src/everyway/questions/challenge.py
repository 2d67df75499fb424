"""A challenge, and what a puzzle must offer so that clues can be added to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from everyway.families.puzzle import Puzzle, Solution, require
from everyway.games.puzzle import GamePuzzle
from everyway.modelling.rules import Move


@runtime_checkable
class TakesClues(Protocol):
    """A puzzle in which some moves or facts can be given in advance."""

    def with_clues(self, clues: Iterable[Move]) -> Puzzle:
        """Returns the puzzle in which these are given too."""

    def given(self) -> list[Move]:
        """Returns those that are given already."""

    def move_text(self, move: Move) -> str:
        """Returns a move or a fact as a user would type it."""


def taking_clues(puzzle: Puzzle) -> TakesClues:
    """Returns the puzzle if it can take clues, and refuses it otherwise."""
    if isinstance(puzzle, GamePuzzle):
        fault = "a game has no clues or placements; `hardest` finds positions to start from"
        raise puzzle.refusal(fault)
    what_is_for = "clues and placements are for packings and for models of your own"
    taker: TakesClues = require(puzzle, TakesClues, what_is_for)
    return taker


@dataclass(frozen=True)
class Challenge:
    """A puzzle with clues, and its one solution."""

    puzzle: Puzzle
    answer: Solution
    clues: tuple[Move, ...]
    difficulty: int  # the size of a search for the solution; see clues.py
