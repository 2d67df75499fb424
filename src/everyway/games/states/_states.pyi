from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

_State = tuple[int, ...]
_Spent = tuple[int, int, int]

UNBOUNDED: int  # stands for no limit, and for a cost that no play has

class Graph:
    """A compiled search of a game's states. `StateGraph` describes the methods that it shares.

    `game` has the fields of `System` in packing.hpp, with each action as a tuple. `options` has
    those of `LayerOptions` in layers.hpp and of `GraphSettings` in graph.hpp. The search regularly
    calls `poll`, which may raise an error to stop it. If memory runs out, it raises MemoryError.
    """

    layers: int  # their number
    next_cost: int  # no state that is still to be found costs less to reach
    totals: dict[str, Any]  # the fields of `LayerTotals` in layers.hpp
    clash: list[int]  # after a ValueError: two actions of one label that were legal together
    def __init__(self, game: Any, options: Mapping[str, int], poll: Callable[[], None]) -> None: ...
    def restart(self, bound: int) -> None:
        """Forgets all states. From now on, it leaves out those that only dearer plays can have."""
    def add_start(self, state: _State) -> None: ...
    def expand(self) -> bool:
        """Adds a layer. Returns False if no state is left, or the nearest goals are all found."""
    def size_before(self, layer: int) -> int: ...
    def spent(self, layer: int) -> _Spent: ...
    def use_undo(self, actions: Iterable[Any]) -> None:
        """Takes the actions that undo those of the game, in the same order."""
    def use_patterns(self, divisions: Sequence[Any], is_additive: bool) -> None:
        """Builds the tables of these lists of patterns, in place of any others."""
    def search_back(self, goals: Sequence[_State], states: int) -> None:
        """Extends the search back from all the goal states until it has this many states."""
    def records(self, layer: int) -> Iterator[bytes]:
        """Yields the states of a layer for a checkpoint, shard by shard."""
    def restore(self, spent: _Spent, shards: Sequence[bytes]) -> None: ...
    def path_to_final(self, number: int, start: _State) -> list[_State]: ...
    def count_plays(self) -> None: ...
    def plays(self, state: _State, spent: _Spent) -> tuple[int, int]:
        """Returns the number of plays from the state, and the moves of the longest."""
    def successors(self, state: _State) -> list[tuple[_State, int]]: ...
    def measure(
        self, wanted: int, began_at_goals: bool
    ) -> tuple[dict[int, int], int, list[_State]]: ...
