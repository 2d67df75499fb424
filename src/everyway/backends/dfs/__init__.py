"""Backtracking over the rules alone. No model is involved."""

from typing import TYPE_CHECKING

from everyway.backends import Backend
from everyway.families.puzzle import Puzzle

if TYPE_CHECKING:
    from everyway.games.puzzle import GamePuzzle
    from everyway.games.states.graph import StateGraph, Survey


class _Dfs(Backend):
    name, rank, reads_model = "dfs", 1, False
    explores = True

    def objection(self, puzzle: Puzzle, encoding: str | None) -> str | None:
        if puzzle.rules is None:
            return "dfs searches a puzzle's rules, and this one has none"
        beyond = puzzle.beyond_rules()
        return beyond and f"dfs searches a puzzle's rules, which know nothing of {beyond}"

    def suits(self, puzzle: Puzzle, encoding: str | None) -> bool:
        return puzzle.is_tiny()

    def problem(self, puzzle: Puzzle, encoding: str | None) -> object:
        return puzzle.rules, puzzle.numbering()

    def graph(self, game: "GamePuzzle", survey: "Survey") -> "StateGraph":
        from everyway.games.states.layers import Layers

        return Layers(game, survey)


BACKEND = _Dfs()
