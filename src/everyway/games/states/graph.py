"""The interface of a search of a game's states."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import NamedTuple

from everyway.games.puzzle import GamePuzzle
from everyway.games.timeline import Spent
from everyway.modelling.numbering import Key
from everyway.search.options import Options
from everyway.symmetry.census import Counts


class Survey(NamedTuple):
    """The settings of a search of states."""

    options: Options  # it heeds `pruning`, `memory` and `jobs`
    poll: Callable[[], None]  # it is called often, and raises if the work must stop
    shortest: bool = False  # it weighs moves by their costs, and ends with the nearest goals
    most_moves: int | None = None
    paths: bool = False  # it must be able to give a path to each goal state
    #: If given, it begins at all the goal states and not at the start. Each move must then have one
    #: that undoes it, and cost 1.
    goals: Iterable[Key] | None = None


class Distances(NamedTuple):
    """The states of a game by their distance from the nearest goal. Every image is counted."""

    counts: dict[int, int]  # the number of states at each distance, in rising order
    states: int  # the number of all, including those from which no goal can be reached
    farthest: list[Key]  # some of the farthest states, perhaps only one of each orbit


class StateGraph(ABC):
    """The states that plays can reach, in layers by what it takes to reach them.

    With costs and a limit on moves, a state is in a further layer for each dearer way to it that
    has fewer moves. If the states do not fit into its memory, it raises MemoryError or Cancelled.
    """

    #: Whether it stores every move, so that counting the plays to its finals costs little more.
    keeps_moves = False

    def __init__(self, game: GamePuzzle, survey: Survey) -> None:
        self.game = game
        self.survey = survey
        self.weighs = survey.shortest and game.has_costs
        is_reduced = survey.shortest and survey.options.pruning
        self.group = game.search_group if is_reduced else game.group
        #: What it takes to reach the last layer that is whole. Unless it weighs, each move costs 1.
        self.spent = Spent()
        #: Whether it has ended with no state left out.
        self.is_exhausted = False

    @abstractmethod
    def grow(self) -> bool:
        """Adds a layer. Returns False if the survey needs no more, or no new state is left.

        It may instead start again from the first layer, if it had left out too many states.
        """

    @property
    @abstractmethod
    def at_least(self) -> int:
        """A lower bound on the cost of a play to a goal, while none is found."""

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
        """Prepares for calls of `plays` and `longest`. No layer can be added afterwards."""

    @abstractmethod
    def plays(self, state: Key, spent: Spent) -> int:
        """Counts the plays from a state of this layer that go from layer to layer to a goal."""

    @abstractmethod
    def longest(self) -> int:
        """Returns the most moves that one of those plays from the start has."""

    @abstractmethod
    def successors(self, state: Key) -> list[tuple[Key, int]]:
        """Returns the state after each legal move, with the cost that the move has here."""

    @abstractmethod
    def distances(self, wanted: int) -> Distances:
        """Returns all distances and up to `wanted` of the farthest states, once it is exhausted."""
