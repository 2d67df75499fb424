"""The public names, for type checkers and editors. __init__.py provides them when it is run."""

from typing import Any

from everyway.counting import count as count
from everyway.counting import count_by as count_by
from everyway.counting import solutions as solutions
from everyway.families.custom.puzzle import Custom as Custom
from everyway.families.puzzle import Puzzle as Puzzle
from everyway.families.puzzle import Solution as Solution
from everyway.formats.loading import from_table as from_table
from everyway.formats.loading import load as load
from everyway.formats.loading import neighbours as neighbours
from everyway.formats.loading import packing as packing
from everyway.formats.loading import read_table as read_table
from everyway.formats.loading import sliding as sliding
from everyway.games.game import Game as Game
from everyway.modelling.functions import element as element
from everyway.modelling.functions import if_else as if_else
from everyway.modelling.functions import maximum as maximum
from everyway.modelling.functions import minimum as minimum
from everyway.modelling.model import Model as Model
from everyway.modelling.rules import Rules as Rules
from everyway.output.saving import draw as draw
from everyway.output.saving import save as save
from everyway.pictures.geometry import cell_geometry as cell_geometry
from everyway.pictures.geometry import colour_code as colour_code
from everyway.proof.certifying import certify as certify
from everyway.proof.checking import check as check
from everyway.questions.calendar import calendar as calendar
from everyway.questions.clues import challenges as challenges
from everyway.questions.clues import clues as clues
from everyway.questions.compare import compare as compare
from everyway.questions.estimate import estimate as estimate
from everyway.questions.export import export as export
from everyway.questions.generate import new_neighbours as new_neighbours
from everyway.questions.hardest import hardest as hardest
from everyway.questions.hint import hint as hint
from everyway.questions.orders import move_orders as move_orders
from everyway.questions.placements import placement_counts as placement_counts
from everyway.questions.sample import sample as sample
from everyway.questions.sets import piece_sets as piece_sets
from everyway.questions.smallest import smallest_rectangle as smallest_rectangle
from everyway.questions.sweep import sweep as sweep
from everyway.search.result import Result as Result
from everyway.search.search import Search as Search
from everyway.support.errors import CheckFailed as CheckFailed
from everyway.support.errors import EverywayError as EverywayError
from everyway.support.errors import IllegalMove as IllegalMove
from everyway.support.errors import InputError as InputError
from everyway.support.errors import ResourceError as ResourceError
from everyway.symmetry.group import Symmetry as Symmetry
from everyway.symmetry.ready import board_symmetries as board_symmetries
from everyway.symmetry.ready import relabellings as relabellings
from everyway.symmetry.ready import value_symmetries as value_symmetries

__version__: str
models: Any  # the package of built-in puzzles, whose source lies outside this folder
