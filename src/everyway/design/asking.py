"""Many small searches under one time limit, where half an answer is no answer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from everyway.bits import mask_of
from everyway.errors import InputError, ResourceError
from everyway.halt import Halt
from everyway.options import Options
from everyway.parts import Part
from everyway.puzzle import Puzzle, Solution
from everyway.result import Result
from everyway.rules import Fact
from everyway.run import Search


class Asker:
    def __init__(self, options: dict[str, Any]) -> None:
        if stray := options.keys() & {"symmetry", "limit", "checkpoint"}:
            raise InputError(f"the option {min(stray)} has no meaning here")
        settings = Options(**options)
        self.halt = Halt(settings.time_limit)
        self.options = replace(settings, time_limit=None)

    def search(self, puzzle: Puzzle, **changes: Any) -> Search:
        return Search(puzzle, replace(self.options, **changes), halt=self.halt)

    def every(self, search: Search) -> Iterator[Solution]:
        with search:
            yield from search
        self._require(search.result)

    def within(
        self, puzzle: Puzzle, having: Iterable[Fact], lacking: Iterable[Fact], limit: int | None
    ) -> Search:
        """Without symmetry. With no limit, it only counts."""
        if self.options.backend == "dfs":
            raise InputError("this question narrows a model, so it needs cpsat, sat or native")
        numbers = puzzle.model(self.options.encoding).numbers
        part = Part(*(mask_of(map(numbers.__getitem__, facts)) for facts in (having, lacking)))
        # Naming the encoding keeps `auto` from choosing dfs.
        options = replace(
            self.options, limit=limit, encoding=puzzle.encoding(self.options.encoding)
        )
        return Search(puzzle, options, listing=False, within=part, halt=self.halt)

    def some(
        self, puzzle: Puzzle, limit: int, having: Iterable[Fact] = (), lacking: Iterable[Fact] = ()
    ) -> list[Solution]:
        return list(self.every(self.within(puzzle, having, lacking, limit)))

    def count(self, puzzle: Puzzle, having: Iterable[Fact] = ()) -> int:
        return self._require(self.within(puzzle, having, (), None).finish()).all

    def check_time(self, puzzle: Puzzle) -> None:
        if self.halt.reason():
            raise out_of("time-limit", puzzle)

    def _require(self, result: Result) -> Result:
        if result.stop not in ("exhausted", "limit"):
            raise out_of(result.stop, result.puzzle)
        return result


def out_of(stop: str, puzzle: Puzzle) -> ResourceError:
    what = "memory" if stop == "memory" else "time"
    return ResourceError(f"{puzzle.name}: the {what} limit was reached before there was an answer")
