"""The checkpoint of a compiled search of a game's states, which is a log of its whole layers.

The first entry says what is searched. An entry with the key `run` begins a new run of iterative
deepening, and voids the layers before it. Every other entry has a list of `items`. A layer is
stored as an item for each shard, with its records in Base64, followed by an item with its figures.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from hashlib import sha256
from time import perf_counter
from typing import Any

from everyway.games.states.compiled import Iteration, Packed
from everyway.games.states.graph import StateGraph
from everyway.search.checkpoint import Identity
from everyway.search.log import Log
from everyway.support.files import FilePath

# Layers are written together at most this often, since each write waits for the disk.
_SECONDS_BETWEEN_WRITES = 1.0
# An entry is closed once it has this many characters, which bounds the memory for writing it.
_ENTRY_CHARACTERS = 4_000_000


class StateCheckpoint:
    """An open checkpoint file for a graph that has only its first layer so far."""

    def __init__(self, path: FilePath, graph: StateGraph, backend: str) -> None:
        assert isinstance(graph, Packed)
        self._graph = graph
        described = repr((vars(graph.numbers), graph.settings, graph.game.start))
        # The states serve a count and a listing alike, under any choice of `symmetry`.
        wanted = Identity(
            sha256(described.encode()).hexdigest(), "count", backend, None, "full", False
        )
        self._log = Log(path, wanted.to_entry())
        self._written = perf_counter()
        try:
            stored = Identity.from_entry(self._log.first("count", "enumerate"))
            if difference := stored.difference(wanted):
                raise self._log.refusal(f"this checkpoint is for {difference}")
            self._resume()
        except BaseException:
            self._log.close()
            raise
        self._run, self._layers = graph.run, graph.layers  # how far the file has come

    def _resume(self) -> None:
        graph, compiled = self._graph, self._graph.compiled
        first = 1
        try:
            runs = [
                (n, entry["run"])
                for n, entry in enumerate(self._log.entries(1), 2)
                if "run" in entry
            ]
            if runs:
                first, run = runs[-1]
                graph.begin(Iteration(*run))
            shards: dict[int, bytes] = {}
            for item in (item for entry in self._log.entries(first) for item in entry["items"]):
                if "shard" in item:
                    shards[item["shard"]] = b64decode(item["records"])
                else:
                    compiled.restore(item["spent"], list(shards.values()))
                    compiled.totals |= {key: item[key] for key in ("next_bound", "is_graded")}
                    graph.note_whole_layer()
                graph.survey.poll()
        except (LookupError, OverflowError, TypeError, ValueError):
            raise self._log.damaged() from None

    def record(self, *, is_last: bool = False) -> None:
        """Stores the whole layers that are not stored yet, if it is time to."""
        graph = self._graph
        if not is_last and perf_counter() < self._written + _SECONDS_BETWEEN_WRITES:
            return
        if graph.run[:2] != self._run[:2]:
            self._log.append({"run": graph.run})
            self._run, self._layers = graph.run, 1
        items: list[dict[str, Any]] = []
        size = 0
        for layer in range(self._layers, graph.layers):
            for item in self._items(layer):
                if size > _ENTRY_CHARACTERS:
                    self._log.append({"items": items})
                    items, size, self._layers = [], 0, layer
                items.append(item)
                size += len(item.get("records", "")) + 30
        if items:
            self._log.append({"items": items})
        self._layers, self._written = graph.layers, perf_counter()

    def _items(self, layer: int) -> Iterator[dict[str, Any]]:
        graph = self._graph
        for shard, records in enumerate(graph.compiled.records(layer)):
            yield {"shard": shard, "records": b64encode(records).decode()}
        figures = {key: graph.totals[key] for key in ("next_bound", "is_graded")}
        yield {"spent": graph.compiled.spent(layer), **figures}

    def close(self) -> None:
        try:
            self.record(is_last=True)
        finally:
            self._log.close()
