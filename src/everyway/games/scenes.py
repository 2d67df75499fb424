"""What the pictures of all games have in common."""

from abc import abstractmethod
from collections.abc import Collection, Iterable

from everyway.families.scenes import Scenes
from everyway.modelling.rules import Fact, Move, Rules, State
from everyway.pictures.scene import Scene

#: The size of each cache of results for one move or state, such as its picture. The plays of a game
#: share most of their moves, so a larger cache saves time at the cost of memory.
CACHED_MOVES = 50_000


class GameScenes(Scenes):
    """The pictures of a game. A play is drawn as its start and then a board for each move."""

    shows_each_move = True
    shows_start = True

    @abstractmethod
    def state(self, facts: Collection[Fact]) -> tuple[Scene, str]:
        """Returns the picture of any state, and as text whatever the picture leaves out."""


def states_after(rules: Rules, moves: Iterable[Move]) -> list[State]:
    """Returns the start, and the state after each of these legal moves."""
    states = [rules.start]
    for move in moves:
        states.append(rules.after(states[-1], move))
    return states
