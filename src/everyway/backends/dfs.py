"""Backtracking over the rules alone: try a move, go on, take it back. No model is involved."""

import sys
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from time import monotonic

from everyway.modelling.rules import Move, Rules, State
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import InputError

Found = tuple[State, tuple[Move, ...]]

_LOOK_EVERY = 0.005  # seconds
_MEASURE_AFTER = 0.03  # seconds; a shorter search is not worth importing psutil for


@dataclass(slots=True)
class _Frame:
    state: State
    untried: Iterator[Move]
    orders: int  # move orders from here to a solution, so far


class Dfs:
    def __init__(self, rules: Rules, start: State, memory_mb: int) -> None:
        self._rules, self._start, self._memory = rules, start, memory_mb * 10**6
        self._began = monotonic()
        self._resident = 0  # bytes that the process had when it was first measured
        self.states = 0
        self.orders: int | None = None  # known once the search has finished
        self.visited: dict[State, int | None] = {}  # orders from each; None while on the stack

    def stream(self, deadline: Deadline) -> Generator[Found | None, None, None]:
        """Each solved state with the moves to it, and None now and then. Raises Cancelled."""
        rules = self._rules
        visited = self.visited
        stack: list[_Frame] = []
        path: list[Move] = []
        state, due = self._start, monotonic() + _LOOK_EVERY
        while True:
            self.states += 1
            solved = rules.solved(state)
            if solved:
                yield state, tuple(path)
            stack.append(_Frame(state, iter(rules.moves(state)), int(solved)))
            if rules.states_recur:
                visited[state] = None
            while True:  # until there is a move to a new state
                if monotonic() > due:
                    self._look_up(deadline, state)
                    yield None
                    due = monotonic() + _LOOK_EVERY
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

    def _look_up(self, deadline: Deadline, state: State) -> None:
        deadline.check()
        table = sys.getsizeof(self.visited)
        size = table + len(self.visited) * (sys.getsizeof(state) + 16)
        if monotonic() > self._began + _MEASURE_AFTER:
            import psutil

            # Only the system knows what nested states, the stack and the rules' caches take.
            resident = psutil.Process().memory_info().rss
            self._resident = self._resident or resident
            size = max(size, resident - self._resident)
        if size + table / 2 > self._memory:  # a dictionary needs more while it grows
            raise Cancelled("memory")
