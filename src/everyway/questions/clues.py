"""Challenges: pieces placed or facts given in advance, so that exactly one solution is left."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from random import Random
from typing import Any

from everyway.families.puzzle import COUNTS, Puzzle, Solution
from everyway.formats.loading import PuzzleLike
from everyway.modelling.covers import as_cover
from everyway.modelling.parts import Part, Propagator
from everyway.modelling.rules import Move
from everyway.questions import command
from everyway.questions.command import Argument, Command
from everyway.questions.inquiry import Inquiry
from everyway.questions.ranking import Ranked, ranking
from everyway.questions.replies import (
    Drawing,
    Reply,
    Request,
)
from everyway.support.bits import mask_of
from everyway.support.errors import CheckFailed, InputError
from everyway.support.text import plural
from everyway.symmetry.large import group_of

_MOST_TO_COMPARE = 500_000  # solutions, all of which the search for the fewest clues holds
_TRIES = 10  # for each challenge; a small puzzle may have fewer different ones than are wanted
_FILE_FORMATS = ("toml", "py")


@dataclass(frozen=True)
class Challenge:
    """A puzzle with clues, and its one solution."""

    puzzle: Puzzle
    answer: Solution
    clues: tuple[Move, ...]
    difficulty: int  # positions that a solver sees who always works where the choices are fewest


def clues(puzzle: PuzzleLike, *, seed: int = 0, fewest: bool = False, **options: Any) -> Puzzle:
    """A puzzle with one solution, from which no clue can be dropped.

    With `fewest`, no solution at all can be pinned down with fewer clues.
    """
    with (inquiry := Inquiry(puzzle, options)).watching():
        setter = _Setter(inquiry, seed)
        return setter.publish(setter.fewest() if fewest else setter.minimal())[0]


def challenges(
    puzzle: PuzzleLike, n: int, *, seed: int = 0, fewest: bool = False, **options: Any
) -> list[Challenge]:
    """Up to n different challenges, the easiest first."""
    found: dict[tuple[Move, ...], Challenge] = {}
    with (inquiry := Inquiry(puzzle, options)).watching():
        setter = _Setter(inquiry, seed)
        for _ in range(_TRIES * n):
            if len(found) == n:
                break
            if (given := setter.fewest() if fewest else setter.minimal()) not in found:
                made, answer = setter.publish(given)
                found[given] = Challenge(made, answer, given, _difficulty(made, inquiry))
    return sorted(found.values(), key=lambda challenge: challenge.difficulty)


class _Setter:
    """Picks clues at random, as a puzzle's setter would."""

    def __init__(self, inquiry: Inquiry, seed: int) -> None:
        self._puzzle, self._inquiry, self._rng = inquiry.puzzle, inquiry, Random(seed)
        self._puzzle.with_clues(())  # refuses a family that has no clues, before any search
        inquiry.refuse_taking_apart("a challenge")
        self._given = set(self._puzzle.given())

    @cached_property
    def _ranked(self) -> Ranked:
        return ranking(self._inquiry)

    def _free(self, solution: Solution) -> list[Move]:
        """The solution's moves that were not made in advance."""
        return [move for move in solution.choices if move not in self._given]

    def minimal(self) -> tuple[Move, ...]:
        """Starts from a whole random solution, and drops each clue that is not needed."""
        given = self._random_moves() if self._puzzle.moves_are_facts else self._random_facts()
        for clue in self._rng.sample(given, len(given)):
            others = [other for other in given if other != clue]
            if len(self._inquiry.some(self._puzzle, 2, others)) == 1:
                given = others
        return tuple(given)

    def _random_facts(self) -> list[Move]:
        """Facts that leave one solution: each, in a random order, that some solution still allows.

        A sudoku has too many solutions to rank them.
        """
        puzzle, numbers = self._puzzle, self._puzzle.shown()
        propagator, given, part = Propagator(puzzle.model()), list[Move](), Part()
        if not (left := self._inquiry.some(puzzle, 2)):
            raise puzzle.refusal("the puzzle has no solution")
        for fact in self._rng.sample(list(numbers), len(numbers)):
            if len(left) == 1:
                break
            if fact in self._given:
                continue
            narrower = propagator.propagate(Part(part.true | 1 << numbers[fact], part.banned))
            if narrower and (found := self._inquiry.some(puzzle, 2, [*given, fact])):
                given, part, left = [*given, fact], narrower, found
        return given

    def _random_moves(self) -> list[Move]:
        """The moves of a random solution that lies within no other."""
        target = self._ranked.draw(self._rng)
        given = self._free(target)
        rules = self._puzzle.rules
        if rules and self._puzzle.solutions_nest:  # the solution may have room for more pieces
            state = rules.play(target.moves)
            for extra in self._rng.sample(list(shown := self._puzzle.shown()), len(shown)):
                fits = not rules.objection(state, extra)
                if fits and self._inquiry.some(self._puzzle, 1, [*given, extra]):
                    given.append(extra)
                    state = rules.after(state, extra)
        return given

    def fewest(self) -> tuple[Move, ...]:
        """As few clues as pin down any solution at all, by iterative deepening."""
        if self._ranked.total > _MOST_TO_COMPARE:
            limit = f"the limit is {_MOST_TO_COMPARE:,}"
            raise self._puzzle.refusal(
                f"finding the fewest clues compares all solutions, and {limit}"
            )
        solutions, lists = [], defaultdict(list)
        for rank in range(self._ranked.total):
            self._inquiry.check_time()
            solutions.append(self._free(self._ranked.at(rank, None)))
            for move in solutions[-1]:
                lists[move].append(rank)
        holders = {move: mask_of(ranks) for move, ranks in lists.items()}

        def pin(target: list[Move], rivals: int, spare: int) -> tuple[Move, ...] | None:
            """Clues from the target that rule out all rivals. One of them rules out the last."""
            if not rivals or not spare:
                return None if rivals else ()
            self._inquiry.check_time()
            rival = solutions[rivals.bit_length() - 1]
            for clue in (clue for clue in target if clue not in rival):
                if (rest := pin(target, rivals & holders[clue], spare - 1)) is not None:
                    return tuple(sorted([clue, *rest], key=target.index))
            return None

        order = self._rng.sample(range(self._ranked.total), self._ranked.total)
        everyone = (1 << self._ranked.total) - 1
        attempts = (pin(solutions[n], everyone ^ 1 << n, size) for size in count() for n in order)
        return next(found for found in attempts if found is not None)

    def publish(self, given: Sequence[Move]) -> tuple[Puzzle, Solution]:
        """The challenge as a puzzle of its own, counted afresh, and its answer."""
        made = self._puzzle.with_clues(given)
        made.source = self._puzzle.source
        made.title = f"{self._puzzle.heading}, with {plural(len(given), 'clue')}"
        made.expect = dict.fromkeys(COUNTS, 1)
        if len(answers := self._inquiry.some(made, 2)) != 1:
            raise CheckFailed(f"{made.name}: the clues do not leave exactly one solution")
        # Every symmetry that the challenge has left maps its one solution onto itself.
        return made, answers[0]._replace(
            symmetric=len(group_of(made.symmetries(), made.shown())) > 1
        )


def _difficulty(puzzle: Puzzle, inquiry: Inquiry) -> int:
    """The number of nodes in a search that always branches where the choices are fewest.

    For a model that is not written as an exact cover, it is a SAT solver's conflicts plus one.
    """
    # Such a search would not know the constraints.
    if puzzle.why_no_exact_cover() or not as_cover(puzzle.model()).is_literal:
        search = inquiry.search(puzzle, backend="sat", solver=None, jobs=1, scheduler=None)
        deque(inquiry.every(search), 0)
        return 1 + (search.effort.conflicts or 0)
    propagator, positions = Propagator(puzzle.model()), 0
    waiting = [start] if (start := propagator.propagate(Part())) else []
    while waiting:
        inquiry.check_time()
        positions += 1
        waiting += [part for part, _ in propagator.split(waiting.pop()) or ()]
    return positions


def _prepare(request: Request) -> tuple[Puzzle, str]:
    """Loads the puzzle, and returns it with the format in which its challenges are written."""
    puzzle = request.load()
    arguments = request.arguments
    if request.format not in _FILE_FORMATS:
        return puzzle, request.format
    if arguments.n and arguments.output:
        raise InputError(
            "a puzzle file holds one challenge; write a booklet as .svg, .png or .html"
        )
    if puzzle.to_file(request.format):
        return puzzle, "text" if arguments.n else request.format
    # TOML is the default format, but a Python model has none, so the screen gets its picture.
    if request.format == "toml" and not arguments.output:
        return puzzle, "text"
    advice = "".join(f"-o NAME.{kind}, " for kind in _FILE_FORMATS if puzzle.to_file(kind))
    raise puzzle.refusal(f"it cannot be written as {request.format}; use {advice}or a picture")


def _reply(request: Request, prepared: tuple[Puzzle, str]) -> Reply:
    """Yields one challenge as a puzzle file, or any number of them as a booklet."""
    puzzle, format = prepared
    arguments = request.arguments
    options = request.options() | {"seed": arguments.seed, "fewest": arguments.fewest}
    if format in _FILE_FORMATS:
        text = clues(puzzle, **options).to_file(format) or ""
        yield text.encode(errors="backslashreplace")
        return
    n = arguments.n or 1
    found = challenges(puzzle, n, **options)
    yield Drawing("booklet", (puzzle, found, format))
    if len(found) < n:
        request.note(f"only {plural(len(found), 'different challenge')} turned up")


COMMAND = Command(
    summary="pieces or values that leave one solution; with -n, a booklet",
    heading=command.MAKING,
    arguments=(
        *command.LOADING,
        *command.SOLVING,
        command.SEED,
        Argument("--fewest", "find the fewest clues that any solution needs", action="store_true"),
        command.HOW_MANY,
    ),
    formats=(*_FILE_FORMATS, *command.PICTURE_FORMATS),
    prepare=_prepare,
    reply=_reply,
)
