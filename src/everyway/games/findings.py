"""What is known of a game so far. It outlasts a search that is stopped."""

from dataclasses import dataclass, replace
from typing import Any, cast

from everyway.families.puzzle import COUNTS, Puzzle
from everyway.games.puzzle import GamePuzzle
from everyway.search.result import Result
from everyway.support.cancelling import Cancelled
from everyway.support.text import plural
from everyway.symmetry.census import Census, Counts


@dataclass
class Findings:
    searched: GamePuzzle  # with its horizon, once there is one
    counts: Census | Counts | None = None
    at_least: int | None = None  # moves, that any play to a goal has
    best: int | None = None  # moves of the shortest play that was found
    states: int | None = None
    orders: int | None = None
    reason: str | None = None  # why there is no solution
    winner: Result | None = None  # of another search, which finished first

    def find_none(self, *, is_exhausted: bool) -> None:
        """Takes in that no play reaches a goal: none at all, or none within the bound on moves."""
        game = self.searched
        most = plural(game.lengths.most or 0, "move")
        if is_exhausted:
            self.reason = "a search of all the states that moves can reach finds no goal"
        elif game.lengths.most == game.most_moves:
            self.reason = f"no play of up to {most} reaches a goal, and most_moves allows no more"
        else:
            self.reason = f"a play to a goal would have at most {most}, and there is no such play"
        self.searched = game.within(0)

    def conclude(self, *, has_solutions: bool) -> None:
        """A solver has listed all solutions within the horizon. Raises Cancelled if more may be."""
        if not self.searched.horizon_suffices:
            raise Cancelled("horizon")
        if not has_solutions:
            self.find_none(is_exhausted=False)

    def take_over(self, searched: Puzzle, result: Result) -> None:
        """Another search of the game has finished."""
        self.searched, self.winner = cast(GamePuzzle, searched), result

    def added_to(self, result: Result) -> Result:
        """The result of a search, with all this."""
        if self.winner:
            taken = (*COUNTS, "backend", "solver", "reason")
            return replace(result, **{name: getattr(self.winner, name) for name in taken})
        fields: dict[str, Any] = {"states": self.states, "orders": self.orders}
        fields["reason"] = result.reason or self.reason
        if self.counts:
            counted = COUNTS if result.distinct is not None else COUNTS[:1]
            fields |= {name: getattr(self.counts, name) for name in counted}
        if result.seeks_optimum:
            fields |= {"best": self.best, "at_least": self.at_least}
        if result.stop == "horizon":
            fields["horizon"] = self.searched.horizon
        return replace(result, **fields)
