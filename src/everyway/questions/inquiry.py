"""Runs the searches that one question needs, under one time limit.

A question has no use for a lower bound, so a search that is cut short raises ResourceError.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from everyway.backends import all_backends
from everyway.families.puzzle import Puzzle, Solution
from everyway.families.standin import Unread
from everyway.formats.loading import PuzzleLike
from everyway.modelling.parts import Part
from everyway.modelling.rules import Fact
from everyway.search.decoding import Decoder
from everyway.search.options import Options
from everyway.search.planning import choose_backend
from everyway.search.result import Result
from everyway.search.search import Search, prepare
from everyway.support.bits import mask_of
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import InputError, ResourceError
from everyway.support.memory import cap_advice
from everyway.support.text import plural

if TYPE_CHECKING:
    from everyway.games.puzzle import GamePuzzle
    from everyway.games.states.graph import StateGraph

Facts = Iterable[Fact]


def narrowed(
    puzzle: Puzzle, options: Options, deadline: Deadline, having: Facts, lacking: Facts = ()
) -> Search:
    """Returns a search, without symmetry, for the solutions with some facts and without others."""
    numbers = puzzle.model(options.encoding).numbers
    part = Part(*(mask_of(map(numbers.__getitem__, facts)) for facts in (having, lacking)))
    return Search(puzzle, options, listing=False, within=part, deadline=deadline)


class Inquiry:
    """A loaded puzzle, with the options and the deadline that a question's searches share."""

    def __init__(self, puzzle: PuzzleLike, options: dict[str, Any]) -> None:
        if stray := options.keys() & {"symmetry", "limit", "checkpoint"}:
            raise InputError(f"the option {min(stray)} has no meaning here")
        self.puzzle, settings = prepare(puzzle, Options(**options))
        if isinstance(self.puzzle, Unread):
            raise self.out_of("time-limit")
        self.deadline = Deadline(settings.time_limit)
        self.options = replace(settings, time_limit=None, take_apart=self.puzzle.takes_apart)
        # If the puzzle has an objective, questions are about its optimal solutions only. A game is
        # left as it is, because most questions about it search its states and need no model.
        if self.puzzle.optimises and not self.puzzle.is_game:
            optimum = self._require(self.search(self.puzzle, limit=1).finish()).optimum
            self.puzzle = self.puzzle.aiming_at(optimum, exact=True)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Applies the time limit to the work between searches too."""
        try:
            with self.deadline.watching():
                yield
        except Cancelled as cancelled:
            raise self.out_of(str(cancelled)) from None
        except MemoryError:
            raise self.out_of("memory") from None

    def refuse_taking_apart(self, answer: str) -> None:
        """Refuses the option take_apart, for a question that only the model can answer."""
        if self.puzzle.takes_apart:
            raise self.puzzle.refusal(
                f"{answer} cannot take assemblies apart; leave take_apart out"
            )

    @property
    def explores(self) -> bool:
        """Whether the puzzle is a game, and the back end searches its states."""
        return self.puzzle.is_game and choose_backend(self.puzzle, self.options).explores

    def graph(self, game: "GamePuzzle", most_moves: int | None, *, shortest: bool) -> "StateGraph":
        """Searches all states of the game, up to `most_moves` moves, and returns their graph."""
        from everyway.games.states.graph import Survey

        options = self.options
        backend = choose_backend(game, options)
        if not backend.explores:
            able = " or ".join(other.name for other in all_backends() if other.explores)
            raise game.refusal(f"this takes a search of the states, so it needs {able}")
        survey = Survey(shortest, False, options.pruning, options.memory, self.deadline.check)
        graph = backend.graph(game, survey)
        try:
            while graph.grow(most_moves):
                self.deadline.check()
        except (Cancelled, MemoryError) as stop:
            error = self.out_of(str(stop) if isinstance(stop, Cancelled) else "memory")
            visited = f"{graph.states} states were visited, all up to {plural(graph.depth, 'move')}"
            raise ResourceError(f"{error}; {visited} from the start") from None
        return graph

    def fix_horizon(self) -> None:
        """Replaces a game by a version whose plays have a bounded length, so it has a model."""
        if self.puzzle.is_game:
            options = replace(self.options, limit=None if self.explores else 1)
            search = Search(self.puzzle, options, listing=False, deadline=self.deadline)
            self._require(search.finish())
            self.puzzle = search.searched
            if not cast("GamePuzzle", self.puzzle).horizon_suffices:
                raise self.out_of("horizon")

    def search(self, puzzle: Puzzle, decoder: Decoder | None = None, **changes: Any) -> Search:
        """Returns a search of the puzzle or of a variant, with these changes to the options."""
        options = replace(self.options, **changes)
        return Search(puzzle, options, deadline=self.deadline, decoder=decoder)

    def decoder(self) -> Decoder:
        """Returns a new decoder for the puzzle."""
        return Decoder(self.puzzle, self.options.encoding, self.deadline)

    def every(self, search: Search) -> Iterator[Solution]:
        """Yields the search's solutions, and raises ResourceError if it is cut short."""
        with search:
            yield from search
        self._require(search.result)

    def some(
        self, puzzle: Puzzle, limit: int, having: Facts = (), lacking: Facts = ()
    ) -> list[Solution]:
        """Returns up to `limit` solutions that have some facts and lack others."""
        options = replace(self.options, limit=limit)
        return list(self.every(narrowed(puzzle, options, self.deadline, having, lacking)))

    def count(self, puzzle: Puzzle, having: Facts) -> int:
        """Returns the number of solutions that have these facts."""
        return self._require(narrowed(puzzle, self.options, self.deadline, having).finish()).all

    def total(self, puzzle: Puzzle) -> int:
        """Returns the number of all solutions. Unlike `count`, it uses symmetry to save work."""
        search = Search(puzzle, self.options, listing=False, deadline=self.deadline)
        return self._require(search.finish()).all

    def check_time(self) -> None:
        """Raises ResourceError if the time is up."""
        if self.deadline.reason():
            raise self.out_of("time-limit")

    def _require(self, result: Result) -> Result:
        """Returns the result, or raises ResourceError if the search was cut short."""
        if result.stop not in ("exhausted", "limit"):
            raise self.out_of(result.stop)
        return result

    def out_of(self, stop: str) -> ResourceError:
        """Returns the error for a question that this kind of stop has left unanswered."""
        if stop == "horizon":
            fault = (
                "no length of play is visited to suffice; give most_moves, or use --backend auto"
            )
            return ResourceError(f"{self.puzzle.name}: {fault}")
        limit = f"{cap_advice(self.options.memory)}," if stop == "memory" else "the time limit"
        return ResourceError(f"{self.puzzle.name}: {limit} was reached before there was an answer")
