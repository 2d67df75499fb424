"""The interface through which a family draws its puzzles and their solutions."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

from everyway.grids.grid import Cell
from everyway.modelling.rules import Fact, Move
from everyway.pictures.scene import Play, Scene, Setup, Step


class Scenes(ABC):
    """The pictures of one puzzle, as data from which text, SVG and the web page are drawn."""

    #: Whether a solution is drawn as a strip with a board for each move, and not as one board.
    shows_each_move = False
    #: Whether that strip begins with the board before the first move, as it does for a game.
    shows_start = False
    #: Whether a solution is followed by a board for each slide that takes it apart.
    shows_slides = False
    #: The board's cells, if each move lays one piece and every solution covers all of them.
    filled: frozenset[Cell] | None = None

    @property
    @abstractmethod
    def board(self) -> Scene:
        """The picture before the first move."""

    @abstractmethod
    def steps(self, moves: Sequence[Move], facts: Collection[Fact]) -> list[Step]:
        """Returns what each move of a solution lays over the board."""

    def player_steps(self, steps: list[Step]) -> list[Step]:
        """Returns a solution's steps as the web page plays them, which may be in smaller ones."""
        return steps

    def setup(self, heading: str) -> Setup:
        """Returns the unsolved puzzle, with whatever there is to place on its board."""
        return Setup(heading, self.board, [])

    def position(self, moves: Sequence[Move]) -> Scene:
        """Returns the picture after some moves, which need not make a whole solution."""
        return self.board.then(*self.steps(moves, ()))

    def caption(self, move: Move) -> str:
        """Returns the text that names the move in a picture."""
        return str(move)

    def remark(self, moves: Sequence[Move]) -> str:
        """Returns what a caption should say of the solution that has these moves."""
        return ""

    def play(
        self, moves: Sequence[Move], facts: Collection[Fact], orbit: int, symmetric: bool
    ) -> Play:
        """Returns a whole solution in the form in which it is drawn.

        `orbit` and `symmetric` are as in `Solution`, but the orbit is 0 if it is not to be shown.
        """
        steps = self.steps(moves, facts)
        layout = self.shows_each_move, self.filled, self.shows_start
        return Play(self.board, steps, orbit, symmetric, *layout, self.remark(moves))
