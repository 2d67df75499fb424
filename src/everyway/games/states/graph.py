"""What a search asks of a back end that goes through a game's states, in place of its model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from everyway.games.puzzle import GamePuzzle
from everyway.modelling.numbering import Key
from everyway.symmetry.census import Counts


class Survey(NamedTuple):
    """What is wanted of the states."""

    shortest: bool  # nothing beyond the nearest goals
    paths: bool  # a way to each final
    pruning: bool  # one state of an orbit may stand for all
    memory_mb: int
    poll: Callable[[], None]  # is called often, and raises if the work must stop


class Distances(NamedTuple):
    """How far the states are from the nearest goal. Every image is counted."""

    counts: list[int]  # at each distance
    dead: int  # from which no goal can be reached
    farthest: list[Key]  # some of them, perhaps only one of each orbit


class StateGraph(ABC):
    """The states that plays reach, in layers by their distance from the start.

    Past its memory, it raises MemoryError or Cancelled.
    """

    #: It visits this many states in a few tenths of a second.
    few_states: int
    #: It has every move at hand, so that counting the move orders costs little more.
    keeps_moves = False

    def __init__(self, game: GamePuzzle, survey: Survey) -> None:
        self.game, self.survey = game, survey
        self.group = game.search_group if survey.shortest and survey.pruning else game.group
        #: The last layer that is whole, and whether no state lies beyond it.
        self.depth, self.is_exhausted = 0, False
        #: The moves that a play to a goal is known to need, if that is more than the depth shows.
        self.at_least = 0

    def grow(self, most_moves: int | None) -> bool:
        """Adds a layer, or starts afresh. False if the survey needs no more, or none is left."""
        if self.is_exhausted or self.depth == most_moves:
            return False
        if self.survey.shortest and self.finals.distinct:
            return False
        self.is_exhausted = not self._expand()
        self.depth += not self.is_exhausted
        return not self.is_exhausted

    @abstractmethod
    def _expand(self) -> bool:
        """Visits the successors of the last layer. True if any is new."""

    @property
    @abstractmethod
    def states(self) -> int:
        """How many it holds."""

    @property
    @abstractmethod
    def finals(self) -> Counts:
        """The goal states so far."""

    @property
    @abstractmethod
    def is_graded(self) -> bool:
        """Whether every move so far has led to the next layer."""

    @abstractmethod
    def path_to_final(self, number: int) -> list[Key]:
        """The states after the start on a shortest way to a member of this orbit of goal states."""

    @abstractmethod
    def count_plays(self) -> None:
        """Prepares `plays`. No layer can be added afterwards."""

    @abstractmethod
    def plays(self, state: Key, depth: int) -> int:
        """The plays from a state of this layer, through each next layer, that end in a goal."""

    @abstractmethod
    def successors(self, state: Key) -> list[Key]:
        """The state after each legal move, from one that is in some layer but the last."""

    @abstractmethod
    def distances(self, wanted: int) -> Distances:
        """Once it is exhausted: all distances, and up to this many of the farthest states."""
