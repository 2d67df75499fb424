"""Placeholders for a puzzle that is not available, so that a result can still name it."""

from everyway.families.custom.puzzle import Custom
from everyway.modelling.model import Model
from everyway.support.errors import ResourceError


class StandIn(Custom):
    """A puzzle that has only a name. It shows `why` as its picture, and refuses any search."""

    family = "unknown"

    def __init__(self, name: str, why: str) -> None:
        super().__init__(Model())
        self.name = name
        self.why = why

    def _remark(self) -> str:
        return self.why

    def _build(self, encoding: str) -> Model:
        raise ResourceError(f"{self.name}: {self.why}")


class Unread(StandIn):
    """A puzzle whose file could not be read within the time limit."""

    search_method = "everyway.search.method.OutOfTime"

    def __init__(self, name: str) -> None:
        super().__init__(name, "the time limit was reached while it was being read")
