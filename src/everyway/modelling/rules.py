"""The interface for a puzzle's rules, which say how it is played without using its model.

Solvers that are given the same wrong model agree with each other. Only the rules can catch that,
so they replay every solution before it is shown, and they never import a model.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any

from everyway.support.errors import IllegalMove

State = Any
Move = Any
Fact = Hashable  # the label of a shown variable that is true


class Rules(ABC):
    """The states of a puzzle and the legal moves between them. States must be hashable."""

    start: State

    #: Whether different move orders can reach one state. If so, a search keeps a visited set.
    states_recur = True
    #: Whether different states can be one solution. If so, a search remembers the solutions too.
    solutions_recur = True

    @abstractmethod
    def moves(self, state: State) -> Iterable[Move]:
        """Returns the legal moves."""

    @abstractmethod
    def after(self, state: State, move: Move) -> State:
        """Returns the state that a legal move leads to."""

    @abstractmethod
    def solved(self, state: State) -> bool:
        """Returns whether the state is a solution."""

    @abstractmethod
    def facts(self, state: State) -> Collection[Fact]:
        """Returns the state, as the labels of the shown variables that are true in it."""

    def objection(self, state: State, move: Move) -> str | None:
        """Returns why the move is illegal, or None if it is legal."""
        return None if move in self.moves(state) else "the rules do not offer it"

    def play(self, moves: Iterable[Move]) -> State:
        """Returns the state after the moves. Raises IllegalMove at the first illegal one."""
        state = self.start
        for number, move in enumerate(moves, 1):
            if objection := self.objection(state, move):
                raise IllegalMove(f"move {number} ({move}) is illegal: {objection}")
            state = self.after(state, move)
        return state

    def replay(self, moves: Sequence[Move]) -> Collection[Fact]:
        """Returns the facts of the solution that the moves reach, or raises IllegalMove."""
        state = self.play(moves)
        if not self.solved(state):
            raise IllegalMove(f"the puzzle is not solved after these {len(moves)} moves")
        return self.facts(state)
