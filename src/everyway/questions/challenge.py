"""A challenge, which is what the question `clues` makes and a booklet shows."""

from dataclasses import dataclass

from everyway.families.puzzle import Puzzle, Solution
from everyway.modelling.rules import Move


@dataclass(frozen=True)
class Challenge:
    """A puzzle with clues, and its one solution."""

    puzzle: Puzzle
    answer: Solution
    clues: tuple[Move, ...]
    difficulty: int  # the size of a search for the solution; see clues.py
