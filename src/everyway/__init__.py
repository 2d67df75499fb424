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
    from everyway.families.custom import Custom as Custom
    from everyway.families.puzzle import Puzzle as Puzzle
    from everyway.families.puzzle import Solution as Solution
    from everyway.formats.loading import load as load
    from everyway.formats.loading import neighbours as neighbours
    from everyway.formats.loading import packing as packing
    from everyway.formats.loading import sliding as sliding
    from everyway.games.declared.game import Game as Game
    from everyway.modelling.model import Model as Model
    from everyway.modelling.rules import Rules as Rules
    from everyway.output.exporting import export as export
    from everyway.output.saving import save as save
    from everyway.proof.certifying import certify as certify
    from everyway.proof.checking import check as check
    from everyway.questions.calendars import calendar as calendar
    from everyway.questions.challenges import challenges as challenges
    from everyway.questions.challenges import clues as clues
    from everyway.questions.challenges import placement_counts as placement_counts
    from everyway.questions.comparing import compare as compare
    from everyway.questions.distances import hardest as hardest
    from everyway.questions.estimating import estimate as estimate
    from everyway.questions.generating import new_neighbours as new_neighbours
    from everyway.questions.hints import hint as hint
    from everyway.questions.orders import move_orders as move_orders
    from everyway.questions.piece_sets import piece_sets as piece_sets
    from everyway.questions.sampling import sample as sample
    from everyway.questions.sweeps import smallest_rectangle as smallest_rectangle
    from everyway.questions.sweeps import sweep as sweep
    from everyway.search.result import Result as Result
    from everyway.search.search import Search as Search
    from everyway.search.search import count as count
    from everyway.search.search import solutions as solutions
    from everyway.support.errors import CheckFailed as CheckFailed
    from everyway.support.errors import EverywayError as EverywayError
    from everyway.support.errors import IllegalMove as IllegalMove
    from everyway.support.errors import InputError as InputError
    from everyway.support.errors import ResourceError as ResourceError
    from everyway.symmetry.group import Symmetry as Symmetry
    from everyway.symmetry.ready import board_symmetries as board_symmetries
    from everyway.symmetry.ready import value_symmetries as value_symmetries

_PUBLIC = {
    "families.custom": "Custom",
    "families.puzzle": "Puzzle Solution",
    "output.exporting": "export",
    "formats.loading": "load neighbours packing sliding",
    "games.declared.game": "Game",
    "modelling.model": "Model",
    "modelling.rules": "Rules",
    "output.saving": "save",
    "proof.certifying": "certify",
    "proof.checking": "check",
    "questions.calendars": "calendar",
    "questions.challenges": "challenges clues placement_counts",
    "questions.comparing": "compare",
    "questions.distances": "hardest",
    "questions.estimating": "estimate",
    "questions.generating": "new_neighbours",
    "questions.hints": "hint",
    "questions.orders": "move_orders",
    "questions.piece_sets": "piece_sets",
    "questions.sampling": "sample",
    "questions.sweeps": "smallest_rectangle sweep",
    "search.result": "Result",
    "search.search": "Search count solutions",
    "support.errors": "CheckFailed EverywayError IllegalMove InputError ResourceError",
    "symmetry.group": "Symmetry",
    "symmetry.ready": "board_symmetries value_symmetries",
}
_MODULES = {name: module for module, names in _PUBLIC.items() for name in names.split()}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'everyway' has no attribute {name!r}")
    return getattr(import_module(f"everyway.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
