"""The view of a puzzle from which a back end is chosen, and from which it takes its input."""

from typing import Protocol

from everyway.modelling.aim import Aim
from everyway.modelling.numbering import Numbering
from everyway.modelling.problem import Problem
from everyway.modelling.rules import Rules
from everyway.modelling.widths import Widths


class Formulation(Protocol):
    """One encoding of a puzzle, as its model and its rules. Each is built only if it is read."""

    @property
    def problem(self) -> Problem:
        """The model's variables and constraints."""

    @property
    def aim(self) -> Aim:
        """What the puzzle asks of its objective."""

    @property
    def is_known_cover(self) -> bool:
        """Whether the model is known to be an exact cover without being built."""

    @property
    def widths(self) -> Widths:
        """What is known of the model's wide integers."""

    @property
    def rules(self) -> Rules | None:
        """The puzzle as moves, if it has such a description."""

    @property
    def beyond_rules(self) -> str | None:
        """The name of a condition that the model has and the rules lack, if there is one."""

    @property
    def is_tiny(self) -> bool:
        """Whether playing through all of its rules takes less time than loading a solver."""

    def numbering(self) -> Numbering:
        """Returns the numbers of the shown variables."""
