"""A depth-first walk of the rules: try a move, go on, take it back."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from time import monotonic

from everyway.modelling.rules import Move, Rules, State
from everyway.support.cancelling import Deadline
from everyway.support.memory import MemoryGuard

Found = tuple[State, tuple[Move, ...]]

_CHECK_EVERY = 0.005  # seconds; often, since states can fill memory fast


@dataclass(slots=True)
class _Frame:
    """A state on the stack."""

    state: State
    untried: Iterator[Move]
    orders: int  # move orders from here to a solution, so far


class Walk:
    """It visits each state once, and counts the move orders by adding up those beneath it."""

    def __init__(self, rules: Rules, start: State, memory_mb: int) -> None:
        self._rules, self._start, self._guard = rules, start, MemoryGuard(memory_mb)
        self.states = 0
        self.orders: int | None = None  # known once the search has finished, unless it is endless
        #: A play can go round in a circle and still end in a solution.
        self.is_endless = False
        #: The orders from each state; None while it is on the stack.
        self.visited: dict[State, int | None] = {}

    def solved_states(self, deadline: Deadline) -> Generator[Found | None, None, None]:
        """Each solved state with the moves to it, and None now and then. Raises Cancelled."""
        rules, visited = self._rules, self.visited
        stack: list[_Frame] = []
        path: list[Move] = []
        returned_to: set[State] = set()
        state, due = self._start, monotonic() + _CHECK_EVERY
        yield None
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
                    yield None
                    deadline.check()
                    self._guard.check(visited, state)
                    due = monotonic() + _CHECK_EVERY
                frame = stack[-1]
                move = next(frame.untried, frame)
                if move is frame:
                    stack.pop()
                    if rules.states_recur:
                        visited[frame.state] = frame.orders
                    if returned_to and frame.orders and frame.state in returned_to:
                        self.is_endless = True
                    if not stack:
                        self.orders = None if self.is_endless else frame.orders
                        return
                    path.pop()
                    # Once they are endless the sums mean nothing, and could grow huge.
                    stack[-1].orders += 0 if self.is_endless else frame.orders
                    continue
                state = rules.after(frame.state, move)
                if not (rules.states_recur and state in visited):
                    path.append(move)
                    break
                if (orders := visited[state]) is None:
                    returned_to.add(state)
                else:
                    frame.orders += orders
