"""A depth-first search that plays a puzzle's rules directly, without its model."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from time import perf_counter

from everyway.modelling.rules import Move, Rules, State
from everyway.support.cancelling import Deadline
from everyway.support.memory import MemoryGuard

Found = tuple[State, tuple[Move, ...]]  # a solved state, and the moves that lead to it

# The deadline and the memory are checked this often, because states can fill the memory quickly.
_CHECK_SECONDS = 0.005


@dataclass(slots=True)
class _StackEntry:
    """A state on the current path, with the moves from it that remain to be tried."""

    state: State
    untried: Iterator[Move]
    orders: int  # move orders from here to a solution, so far


class Walk:
    """A depth-first search that visits each reachable state once.

    It also counts the move orders that end in a solution. The number for a state is the sum of the
    numbers for its successors, plus one if it is solved itself.
    """

    def __init__(self, rules: Rules, start: State, memory_mb: int) -> None:
        self._rules = rules
        self._start = start
        self._guard = MemoryGuard(memory_mb)
        self.states = 0
        self.orders: int | None = None  # known once the search has finished, unless it is endless
        #: Whether a play can repeat a state and still end in a solution, so that there are
        #: infinitely many move orders.
        self.is_endless = False
        #: The number of move orders from each state, or None while the state is on the stack.
        self.visited: dict[State, int | None] = {}

    def solved_states(self, deadline: Deadline) -> Generator[Found | None, None, None]:
        """Yields each solved state with the moves to it. Raises Cancelled at the deadline.

        It also yields None at short intervals, so that the caller can report progress.
        """
        rules, visited = self._rules, self.visited
        stack: list[_StackEntry] = []
        path: list[Move] = []
        returned_to: set[State] = set()  # the states to which some cycle of moves leads back
        state = self._start
        due = perf_counter() + _CHECK_SECONDS
        yield None
        while True:
            self.states += 1
            solved = rules.solved(state)
            if solved:
                yield state, tuple(path)
            stack.append(_StackEntry(state, iter(rules.moves(state)), int(solved)))
            if rules.states_recur:
                visited[state] = None
            while True:  # until there is a move to a new state
                if perf_counter() > due:
                    yield None
                    deadline.check()
                    self._guard.check(visited, state)
                    due = perf_counter() + _CHECK_SECONDS
                frame = stack[-1]
                # The frame stands for "no move is left", since even None could be a user's move.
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
                    # With infinitely many orders the sums mean nothing, and could grow huge.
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
