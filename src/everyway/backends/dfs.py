"""Backtracking over the rules alone: try a move, go on, take it back. No model is involved."""

import sys
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from everyway.errors import InputError
from everyway.halt import Halt, Halted
from everyway.rules import Move, Rules, State

Found = tuple[State, tuple[Move, ...]]


@dataclass(slots=True)
class _Frame:
    state: State
    untried: Iterator[Move]
    orders: int  # move orders from here to a solution, so far


class Dfs:
    def __init__(self, rules: Rules, memory_mb: int) -> None:
        self._rules, self._memory = rules, memory_mb * 10**6
        self.states = 0
        self.orders: int | None = None  # known once the search has finished
        self.visited: dict[State, int | None] = {}  # orders from each; None while on the stack

    def stream(self, halt: Halt) -> Generator[Found | None, None, None]:
        """Each solved state with the moves to it, and None now and then. Raises Halted."""
        rules = self._rules
        visited = self.visited
        stack: list[_Frame] = []
        path: list[Move] = []
        state, moves = rules.start, 0
        while True:
            self.states += 1
            solved = rules.solved(state)
            if solved:
                yield state, tuple(path)
            stack.append(_Frame(state, iter(rules.moves(state)), int(solved)))
            if rules.states_recur:
                visited[state] = None
            while True:  # until there is a move to a new state
                moves += 1
                if not moves % 64:
                    self._look_up(halt, state)
                    yield None
                frame = stack[-1]
                move = next(frame.untried, frame)
                if move is frame:
                    stack.pop()
                    if rules.states_recur:
                        visited[frame.state] = frame.orders
                    if not stack:
                        self.orders = frame.orders
                        return
                    path.pop()
                    stack[-1].orders += frame.orders
                    continue
                state = rules.after(frame.state, move)
                if not (rules.states_recur and state in visited):
                    path.append(move)
                    break
                if (orders := visited[state]) is None:
                    raise InputError(
                        f"the move {move} returns to an earlier state of the same play"
                    )
                frame.orders += orders

    def _look_up(self, halt: Halt, state: State) -> None:
        halt.check()
        visited = self.visited
        # A dictionary needs half as much again while it grows.
        size = 1.5 * sys.getsizeof(visited) + len(visited) * (sys.getsizeof(state) + 16)
        if size > self._memory:
            raise Halted("memory")
