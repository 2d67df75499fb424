"""What a result holds in place of a puzzle that is not at hand."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

from everyway.families.puzzle import Puzzle, Solution
from everyway.modelling.grids import SQUARE
from everyway.modelling.model import Model
from everyway.modelling.rules import Fact, Move
from everyway.pictures.scene import Scene, Step
from everyway.support.errors import ResourceError


class StandIn(Puzzle):
    """It has a name and an empty picture. A search of it is refused with `why`."""

    family = "unknown"
    rules = None

    def __init__(self, name: str, why: str) -> None:
        self.name, self.why = name, why

    def build(self, encoding: str) -> Model:
        raise ResourceError(f"{self.name}: {self.why}")

    def decode(self, true: Sequence[Hashable]) -> tuple[Move, ...]:
        return ()

    def describe(self, solution: Solution) -> dict[str, Any]:
        return {}

    def board(self) -> Scene:
        return Scene(SQUARE, ())

    def steps(self, moves: Sequence[Move], facts: Collection[Fact]) -> list[Step]:
        return []


class Unread(StandIn):
    """A search of it ends at once, as any other does that has run out of time."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "the time limit was reached while it was being read")

    def encoding(self, name: str | None) -> str:
        return self.encodings[0]
