"""Puzzles that stand in for one that is not at hand, so that a result can still name it."""

from functools import cached_property

from everyway.families.custom.puzzle import ModelPuzzle
from everyway.families.custom.scenes import ModelScenes
from everyway.modelling.model import Model
from everyway.support.errors import ResourceError


class StandIn(ModelPuzzle):
    """A puzzle that has only a name. It shows `why` as its picture, and refuses any search."""

    family = "unknown"

    def __init__(self, name: str, why: str) -> None:
        super().__init__(Model())
        self.name = name
        self.why = why

    @cached_property
    def scenes(self) -> ModelScenes:
        return self._scenes(remark=self.why)

    def _build(self, encoding: str) -> Model:
        raise ResourceError(f"{self.name}: {self.why}")


class Unread(StandIn):
    """A puzzle whose file could not be read within the time limit."""

    method = "everyway.search.method.OutOfTime"

    def __init__(self, name: str) -> None:
        super().__init__(name, "the time limit was reached while it was being read")
