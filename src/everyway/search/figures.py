"""The figures that a result has only for a game, or only if assemblies were taken apart."""

from typing import NamedTuple

from everyway.symmetry.census import Counts


class GameFigures(NamedTuple):
    """What is known of the length of a game's plays."""

    at_least: int | None = None  # the cost that any play to a goal is known to have
    horizon: int | None = None  # the longest plays that were tried, if longer ones might be needed
    has_costs: bool = False  # if not, the cost of a play is the number of its moves


class AssemblyFigures(NamedTuple):
    """What is known of all assemblies, when only those that come apart count as solutions."""

    counts: Counts = Counts()  # these count the assemblies, whether they come apart or not
    undecided: int = 0  # distinct assemblies that a limit kept from being tested to the end
    level: tuple[int, ...] | None = None  # the highest level of any that comes apart
