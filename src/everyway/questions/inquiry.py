"""Runs the searches that one question needs, under one time limit.

A question has no use for a lower bound, so a search that is cut short raises ResourceError.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

from everyway.counting import prepare
from everyway.families.puzzle import Puzzle, Solution
from everyway.families.standin import Unread
from everyway.formats.loading import PuzzleLike, taken_apart
from everyway.games.puzzle import GamePuzzle
from everyway.modelling.aim import Aim
from everyway.modelling.parts import Part
from everyway.modelling.rules import Fact
from everyway.search.decoding import Decoder
from everyway.search.options import Options
from everyway.search.result import Result
from everyway.search.search import Search
from everyway.support.bits import mask_of
from everyway.support.cancelling import Cancelled, Deadline, Stop
from everyway.support.errors import InputError, ResourceError
from everyway.support.memory import cap_advice

GivenFacts = Iterable[Fact]

# The `search_method` of a puzzle whose assemblies must come apart. Testing for the puzzle's class
# instead would make every question import the package `solids`.
_TAKING_APART = "everyway.solids.method.TakingApart"


def narrowed(puzzle: Puzzle, options: Options, deadline: Deadline, having: GivenFacts) -> Search:
    """Returns a search for the solutions that have these facts.

    The search does not use symmetry, so the images of a solution count separately.
    """
    return _within(puzzle, options, deadline, _literals(puzzle, options, having))


def _literals(puzzle: Puzzle, options: Options, facts: GivenFacts) -> list[int]:
    """Returns literals that are all true exactly if the facts are."""
    model = puzzle.model(options.encoding)
    return [literal for fact in facts for literal in model.literals_for(fact)]


def _within(puzzle: Puzzle, options: Options, deadline: Deadline, true: Sequence[int]) -> Search:
    """Returns a search for the solutions in which these literals are true."""
    part = Part(mask_of(x for x in true if x > 0), mask_of(-x for x in true if x < 0))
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
        takes_apart = self.puzzle.search_method == _TAKING_APART
        self.options = replace(settings, time_limit=None, take_apart=takes_apart)
        # If the puzzle has an objective, questions are about its optimal solutions only. A game is
        # left as it is, because most questions about it search its states and need no model.
        if self.puzzle.aim.is_open and not isinstance(self.puzzle, GamePuzzle):
            optimum = self.finished(self.search(self.puzzle, limit=1).finish()).optimum
            self.puzzle = self.puzzle.aiming_at(Aim.at_optimum(optimum))

    @contextmanager
    def watching(self) -> Iterator[Self]:
        """Applies the time limit to the whole block, and turns a stop into ResourceError."""
        try:
            with self.deadline.watching():
                yield self
        except Cancelled as cancelled:
            raise self.out_of(cancelled.reason) from None
        except MemoryError:
            raise self.out_of("memory") from None

    def refuse_taking_apart(self, answer: str) -> None:
        """Refuses the option take_apart. `answer` names the result, such as "a calendar"."""
        if self.options.take_apart:
            raise self.puzzle.refusal(
                f"{answer} cannot take assemblies apart; leave take_apart out"
            )

    def search(self, puzzle: Puzzle, decoder: Decoder | None = None, **changes: Any) -> Search:
        """Returns a search of the puzzle or of a variant, with these changes to the options."""
        options = replace(self.options, **changes)
        puzzle = taken_apart(puzzle) if options.take_apart else puzzle
        return Search(puzzle, options, deadline=self.deadline, decoder=decoder)

    def decoder(self) -> Decoder:
        """Returns a new decoder, which turns the true variables of the model into a `Solution`."""
        return Decoder(self.puzzle, self.options.encoding, self.deadline)

    def every(self, search: Search) -> Iterator[Solution]:
        """Yields the search's solutions, and raises ResourceError if it is cut short."""
        with search:
            yield from search
        self.finished(search.result)

    def some(
        self, puzzle: Puzzle, limit: int, having: GivenFacts = (), lacking: GivenFacts = ()
    ) -> list[Solution]:
        """Returns up to `limit` solutions with every fact in `having` and none in `lacking`."""
        cases = [_literals(puzzle, self.options, having)]
        for fact in lacking:
            # The value of a wide integer is several literals. Each is in turn the first false one.
            xs = _literals(puzzle, self.options, [fact])
            cases = [[*case, *xs[:n], -xs[n]] for case in cases for n in range(len(xs))]
        found: list[Solution] = []
        for case in cases:
            if len(found) < limit:
                options = replace(self.options, limit=limit - len(found))
                found += self.every(_within(puzzle, options, self.deadline, case))
        return found

    def count(self, puzzle: Puzzle, having: GivenFacts) -> int:
        """Returns the number of solutions that have these facts."""
        return self.finished(narrowed(puzzle, self.options, self.deadline, having).finish()).all

    def total(self, puzzle: Puzzle) -> int:
        """Returns the number of all solutions. Unlike `count`, it uses symmetry to save work."""
        search = Search(puzzle, self.options, listing=False, deadline=self.deadline)
        return self.finished(search.finish()).all

    def check_time(self) -> None:
        """Raises ResourceError if the time is up."""
        if self.deadline.reason():
            raise self.out_of("time-limit")

    def finished(self, result: Result) -> Result:
        """Returns the result, or raises ResourceError if the search was cut short."""
        if result.stop not in ("exhausted", "limit"):
            raise self.out_of(result.stop)
        return result

    def out_of(self, stop: Stop) -> ResourceError:
        """Returns the error for a question that this kind of stop has left unanswered."""
        if stop == "horizon":
            fault = "no length of play is known to suffice; give most_moves, or use --backend auto"
            return ResourceError(f"{self.puzzle.name}: {fault}")
        limit = f"{cap_advice(self.options.memory)}," if stop == "memory" else "the time limit"
        return ResourceError(f"{self.puzzle.name}: {limit} was reached before there was an answer")
