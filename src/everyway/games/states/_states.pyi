from collections.abc import Callable, Mapping
from typing import Any

_State = tuple[int, ...]

class Graph:
    """A compiled breadth-first search of a game's states. `StateGraph` describes its methods.

    `game` has the fields of `System` in packing.hpp. `options` and `bound` are the fields of
    `LayerOptions` in layers.hpp. The search regularly calls `poll`, which may raise an error to
    stop it. If it needs more than `memory` bytes, it raises MemoryError.
    """

    size: int  # the number of states that are stored
    finals: tuple[int, int, int]  # the three counts of the goal states
    is_graded: bool  # every move so far has led to the next layer
    next_bound: int  # the least bound that would admit a state that was left out, or 0
    clash: list[int]  # after a ValueError: two actions of one label that were legal together
    def __init__(
        self,
        game: Any,
        start: _State,
        options: Mapping[str, bool],
        memory: int,
        poll: Callable[[], None],
        bound: int,
    ) -> None: ...
    def expand(self) -> bool: ...
    def path_to_final(self, number: int) -> list[_State]: ...
    def count_plays(self) -> None: ...
    def plays(self, state: _State, depth: int) -> int: ...
    def successors(self, state: _State) -> list[_State]: ...
    def measure(self, wanted: int) -> tuple[list[int], int, list[_State]]: ...
