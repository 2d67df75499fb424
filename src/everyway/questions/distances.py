"""How far each position of a game is from the goal, and which are farthest."""

from dataclasses import dataclass
from typing import Any

from everyway.families.facts import jsonable
from everyway.formats.loading import PuzzleLike
from everyway.games.puzzle import GamePuzzle
from everyway.modelling.rules import Fact
from everyway.questions.inquiry import Inquiry
from everyway.support import limits
from everyway.support.errors import InputError, brief
from everyway.support.tables import Table
from everyway.support.text import json_document, plural, printable


@dataclass(frozen=True)
class Hardest:
    """Of the states that moves can reach from the start. Images under symmetries count apart."""

    puzzle: GamePuzzle
    counts: tuple[int, ...]  # of states, by the fewest moves from there to a goal
    dead: int  # states from which no goal can be reached
    facts: tuple[tuple[Fact, ...], ...]  # of the farthest states, or of the first few

    @property
    def states(self) -> int:
        return sum(self.counts) + self.dead

    @property
    def distance(self) -> int | None:
        """That of the farthest states; None if no goal can be reached."""
        return len(self.counts) - 1 if self.counts else None

    @property
    def farthest(self) -> list[Any]:
        """Each as the `start` of a game or of a file."""
        return list(map(self.puzzle.as_start, self.facts))

    def table(self) -> Table:
        return Table(["distance", "states"], list(enumerate(self.counts)))

    def to_json(self) -> str:
        farthest = [jsonable([*s.items()]) if isinstance(s, dict) else s for s in self.farthest]
        fields = {name: getattr(self, name) for name in ("states", "dead", "distance", "counts")}
        return json_document(self.puzzle.name, **fields, farthest=farthest)

    def __str__(self) -> str:
        head = printable(f"{self.puzzle.name}: {plural(self.states, 'state')} can be reached")
        if not self.counts:
            return f"{head}, and none is a goal."
        dead = f" From {self.dead} of them, no goal can be reached." if self.dead else ""
        need = f"{self.counts[-1]} need{'s' if self.counts[-1] == 1 else ''}"
        return f"{head}.{dead} The hardest: {need} {plural(len(self.counts) - 1, 'move')}."


def hardest(puzzle: PuzzleLike, n: int = 10, **options: Any) -> Hardest:
    """Gives up to n of the farthest states. `most_moves` plays no part."""
    if not isinstance(n, int) or n < 0:
        raise InputError(f"the number of positions must be a whole number, not {brief(n)}")
    limits.require(n, limits.COUNT, "positions")
    with (inquiry := Inquiry(puzzle, options)).watching():
        if not isinstance(game := inquiry.puzzle, GamePuzzle):
            raise game.not_for_it("distances from a goal are for games and sliding puzzles")
        graph = inquiry.graph(game, None, shortest=False)
        counts, dead, found = graph.distances(n)
        states = sorted({image for state in found for image in game.group.orbit(state)})
    return Hardest(game, tuple(counts), dead, tuple(map(game.facts_of, states[:n])))
