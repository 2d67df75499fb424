"""The interface of a breadth-first search of a game's states."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from everyway.games.puzzle import GamePuzzle
from everyway.modelling.numbering import Key
from everyway.symmetry.census import Counts


class Survey(NamedTuple):
    """The settings of a search of states."""

    shortest: bool  # it ends at the first layer that has a goal
    paths: bool  # it must be able to give a path to each goal state
    pruning: bool  # one state of an orbit may stand for all
    memory_mb: int
    poll: Callable[[], None]  # it is called often, and raises if the work must stop


class Distances(NamedTuple):
    """The states of a game by their distance from the nearest goal. Every image is counted."""

    counts: list[int]  # the number of states at each distance
    dead: int  # the number of states from which no goal can be reached
    farthest: list[Key]  # some of the farthest states, perhaps only one of each orbit


class StateGraph(ABC):
    """The states that plays can reach, in layers by their distance from the start.

    If they do not fit into its memory, it raises MemoryError or Cancelled.
    """

    #: The size of a short trial search. It visits this many states in a few tenths of a second.
    few_states: int
    #: Whether it stores every move, so that counting the plays to its finals costs little more.
    keeps_moves = False

    def __init__(self, game: GamePuzzle, survey: Survey) -> None:
        self.game = game
        self.survey = survey
        self.group = game.search_group if survey.shortest and survey.pruning else game.group
        #: The number of the last layer that is whole.
        self.depth = 0
        #: Whether no state lies beyond that layer.
        self.is_exhausted = False
        #: The moves that a play to a goal is known to need, if that is more than the depth shows.
        self.at_least = 0

    def grow(self, most_moves: int | None) -> bool:
        """Adds a layer. Returns False if the survey needs no more, or no new state is left.

        A subclass may instead start again from the first layer, if it had left out too many states.
        """
        if self.is_exhausted or self.depth == most_moves:
            return False
        if self.survey.shortest and self.finals.distinct:
            return False
        if not self._expand():
            self.is_exhausted = True
            return False
        self.depth += 1
        return True

    @abstractmethod
    def _expand(self) -> bool:
        """Visits the successors of the last layer, and returns whether any of them is new."""

    @property
    @abstractmethod
    def states(self) -> int:
        """The number of states that it holds."""

    @property
    @abstractmethod
    def finals(self) -> Counts:
        """The three counts of the goal states so far."""

    @property
    @abstractmethod
    def is_graded(self) -> bool:
        """Whether every move so far has led from one layer to the next."""

    @abstractmethod
    def path_to_final(self, number: int) -> list[Key]:
        """Returns the states after the start on a shortest path to an orbit of goal states.

        The orbits are numbered from 0, in the order in which they were found.
        """

    @abstractmethod
    def count_plays(self) -> None:
        """Prepares for calls of `plays`. No layer can be added afterwards."""

    @abstractmethod
    def plays(self, state: Key, depth: int) -> int:
        """Counts the plays from a state of this layer that go layer by layer to a goal."""

    @abstractmethod
    def successors(self, state: Key) -> list[Key]:
        """Returns the state after each legal move. The given one must not be in the last layer."""

    @abstractmethod
    def distances(self, wanted: int) -> Distances:
        """Returns all distances and up to `wanted` of the farthest states, once it is exhausted."""
