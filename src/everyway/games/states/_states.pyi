from collections.abc import Callable, Mapping
from typing import Any

_State = tuple[int, ...]

class Graph:
    """The methods are those of `StateGraph`. Past its memory it raises MemoryError.

    `game` has the fields of the C++ `System`, and `options` those of `Options`.
    """

    size: int
    finals: tuple[int, int, int]
    is_graded: bool
    next_bound: int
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
