"""In how many ways can this puzzle be solved, and what are they?

    import everyway

    print(everyway.count("tetromino"))
    for solution in everyway.solutions("neighbours"):
        print(solution)

The names below are the public interface, and docs/api.md describes them. Each is imported on
first use, which keeps the command quick to start.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "1.0.0"

if TYPE_CHECKING:
    from everyway.comparing import compare as compare
    from everyway.design.calendars import calendar as calendar
    from everyway.design.challenges import challenges as challenges
    from everyway.design.challenges import clues as clues
    from everyway.design.challenges import placement_counts as placement_counts
    from everyway.design.hints import hint as hint
    from everyway.design.marbles import move_orders as move_orders
    from everyway.design.marbles import new_neighbours as new_neighbours
    from everyway.design.sampling import sample as sample
    from everyway.design.sweeps import smallest_rectangle as smallest_rectangle
    from everyway.design.sweeps import sweep as sweep
    from everyway.errors import CheckFailed as CheckFailed
    from everyway.errors import EverywayError as EverywayError
    from everyway.errors import IllegalMove as IllegalMove
    from everyway.errors import InputError as InputError
    from everyway.errors import ResourceError as ResourceError
    from everyway.estimating import estimate as estimate
    from everyway.families.custom import Custom as Custom
    from everyway.formats.exporting import export as export
    from everyway.loading import load as load
    from everyway.loading import neighbours as neighbours
    from everyway.loading import packing as packing
    from everyway.model import Model as Model
    from everyway.pictures.saving import save as save
    from everyway.proof.certifying import certify as certify
    from everyway.proof.checking import check as check
    from everyway.puzzle import Puzzle as Puzzle
    from everyway.puzzle import Solution as Solution
    from everyway.result import Result as Result
    from everyway.rules import Rules as Rules
    from everyway.run import Search as Search
    from everyway.run import count as count
    from everyway.run import solutions as solutions
    from everyway.symmetry import Symmetry as Symmetry

_PUBLIC = {
    "comparing": ["compare"],
    "design.calendars": ["calendar"],
    "design.challenges": ["challenges", "clues", "placement_counts"],
    "design.hints": ["hint"],
    "design.marbles": ["move_orders", "new_neighbours"],
    "design.sampling": ["sample"],
    "design.sweeps": ["smallest_rectangle", "sweep"],
    "errors": ["CheckFailed", "EverywayError", "IllegalMove", "InputError", "ResourceError"],
    "estimating": ["estimate"],
    "families.custom": ["Custom"],
    "formats.exporting": ["export"],
    "loading": ["load", "neighbours", "packing"],
    "model": ["Model"],
    "pictures.saving": ["save"],
    "proof.certifying": ["certify"],
    "proof.checking": ["check"],
    "puzzle": ["Puzzle", "Solution"],
    "result": ["Result"],
    "rules": ["Rules"],
    "run": ["Search", "count", "solutions"],
    "symmetry": ["Symmetry"],
}
__all__ = [name for names in _PUBLIC.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _PUBLIC.items():
        if name in names:
            return getattr(import_module(f"everyway.{module}"), name)
    raise AttributeError(f"module 'everyway' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
