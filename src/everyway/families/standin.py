"""What a result holds in place of a puzzle that is not at hand."""

from everyway.families.custom import Custom
from everyway.modelling.model import Model
from everyway.pictures.scene import Setup
from everyway.support.errors import ResourceError


class StandIn(Custom):
    """It has only a name. `why` stands in for its picture, and is the refusal of any search."""

    family = "unknown"

    def __init__(self, name: str, why: str) -> None:
        super().__init__(Model())
        self.name, self.why = name, why

    def setup(self) -> Setup:
        return super().setup()._replace(remark=self.why)

    def build(self, encoding: str) -> Model:
        raise ResourceError(f"{self.name}: {self.why}")


class Unread(StandIn):
    """A search of it ends at once, as any other does that has run out of time."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "the time limit was reached while it was being read")

    def encoding(self, name: str | None) -> str:
        return self.encodings[0]

    def taken_apart(self) -> "Unread":
        self.takes_apart = True
        return self
