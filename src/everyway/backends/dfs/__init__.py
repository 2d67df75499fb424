"""Backtracking over the rules alone. No model is involved."""

from everyway.backends import Backend
from everyway.families.puzzle import Puzzle


class _Dfs(Backend):
    name, rank, reads_model = "dfs", 1, False

    def objection(self, puzzle: Puzzle, encoding: str | None) -> str | None:
        why = "dfs searches a puzzle's rules, and this one has none"
        return why if puzzle.rules is None else None

    def suits(self, puzzle: Puzzle, encoding: str | None) -> bool:
        return puzzle.is_tiny()

    def problem(self, puzzle: Puzzle, encoding: str | None) -> object:
        return puzzle.rules, puzzle.numbering()


BACKEND = _Dfs()
