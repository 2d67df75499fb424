"""`Custom`, through which users turn a model or a game of their own into a puzzle."""

from functools import wraps
from typing import TYPE_CHECKING, Any

from everyway.families.custom.puzzle import ModelPuzzle
from everyway.families.puzzle import Puzzle
from everyway.games.game import Game


class Custom(ModelPuzzle):
    """A puzzle of your own. It needs only a model, a dict of models by their encodings, or a game.

    `draw` turns the labels of the true shown variables into rows of labels, with None for no cell,
    and `edges` turns them into pairs of cells to join. `moves` turns the labels of all true
    variables into a move order for `rules` to replay. Without it, the moves are the labels of the
    true shown variables.

    A game brings its own model and rules, so `Custom(game)` gives a puzzle of the family of games.
    """

    if TYPE_CHECKING:

        def __init__(self, model: Any, **keys: Any) -> None: ...

    else:  # a type checker does not allow a call of a class to give an instance of another

        @wraps(ModelPuzzle.__init__)  # so that `help` shows the real arguments
        def __new__(cls, model: object = None, *others: object, **keys: Any) -> Puzzle:
            if isinstance(model, Game) and cls is Custom:
                from everyway.games.declared.puzzle import DeclaredGame

                return DeclaredGame(model, *others, **keys)
            return super().__new__(cls)
