"""Makes challenges: puzzles with enough pieces or facts given to leave exactly one solution."""

from argparse import Namespace
from collections import defaultdict, deque
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import count
from operator import and_
from random import Random
from typing import Any, Protocol, runtime_checkable

from everyway.cli.command import (
    HOW_MANY,
    LOADING,
    PICTURE_FORMATS,
    SEED,
    SOLVING,
    Argument,
    command,
)
from everyway.cli.console import note
from everyway.cli.inputs import load_puzzle, search_options
from everyway.cli.output import output
from everyway.families.puzzle import COUNTS, PlacementPuzzle, Puzzle, Solution, taking_clues
from everyway.families.writing import file_text
from everyway.formats.loading import PuzzleLike
from everyway.modelling.covers import as_cover
from everyway.modelling.numbering import Numbering
from everyway.modelling.parts import Part, Propagator
from everyway.modelling.rules import Move
from everyway.questions.challenge import Challenge
from everyway.questions.inquiry import Inquiry
from everyway.questions.ranking import Ranked, ranking
from everyway.search.formulation import PuzzleFormulation
from everyway.support.bits import mask_of
from everyway.support.errors import CheckFailed, InputError
from everyway.support.text import plural
from everyway.symmetry.large import group_of

# The search for the fewest clues holds every solution in memory, so their number is limited.
_MOST_TO_COMPARE = 500_000
# A small puzzle may have fewer different challenges than are wanted, so the attempts are limited.
_TRIES_PER_CHALLENGE = 10
# Random clues that end with two solutions are chosen afresh this many times. That nearly always
# succeeds if a fair share of the solutions can be singled out.
_TRIES_FOR_ONE_SOLUTION = 20
# The values of wide integers are taken from one of this many solutions, for some variety.
_SOLUTIONS_TO_CHOOSE_FROM = 100
_FILE_FORMATS = ("toml", "py")


@runtime_checkable
class _RestrictsClues(Protocol):
    """A puzzle in which perhaps only some facts may be clues."""

    def may_be_clue(self, fact: Move) -> bool: ...


def clues(puzzle: PuzzleLike, *, seed: int = 0, fewest: bool = False, **options: Any) -> Puzzle:
    """Returns the puzzle with clues that leave one solution. Each of the clues is needed.

    With `fewest`, their number is also the least that can single out any solution of the puzzle.
    """
    with Inquiry(puzzle, options).watching() as inquiry:
        chooser = _ClueChooser(inquiry, seed)
        return chooser.make_puzzle(chooser.fewest() if fewest else chooser.minimal())[0]


def challenges(
    puzzle: PuzzleLike, n: int, *, seed: int = 0, fewest: bool = False, **options: Any
) -> list[Challenge]:
    """Returns up to n different challenges, the easiest first."""
    found: dict[tuple[Move, ...], Challenge] = {}
    with Inquiry(puzzle, options).watching() as inquiry:
        chooser = _ClueChooser(inquiry, seed)
        for _ in range(_TRIES_PER_CHALLENGE * n):
            if len(found) == n:
                break
            given = chooser.fewest() if fewest else chooser.minimal()
            if given not in found:
                made, answer = chooser.make_puzzle(given)
                found[given] = Challenge(made, answer, given, _difficulty(made, inquiry))
    return sorted(found.values(), key=lambda challenge: challenge.difficulty)


class _ClueChooser:
    """A random chooser of clues for one puzzle."""

    def __init__(self, inquiry: Inquiry, seed: int) -> None:
        self._puzzle = inquiry.puzzle
        self._inquiry = inquiry
        self._rng = Random(seed)
        self._clue_taker = taking_clues(self._puzzle)
        inquiry.refuse_taking_apart("a challenge")
        self._given = set(self._clue_taker.given())
        self._restriction = self._puzzle if isinstance(self._puzzle, _RestrictsClues) else None

    @cached_property
    def _ranked(self) -> Ranked:
        return ranking(self._inquiry)

    def _may_be_clue(self, move: Move) -> bool:
        """Returns whether the puzzle allows this as a clue, and does not give it already."""
        is_allowed = self._restriction is None or self._restriction.may_be_clue(move)
        return is_allowed and move not in self._given

    def _possible_clues(self, solution: Solution) -> list[Move]:
        return list(filter(self._may_be_clue, solution.choices))

    def minimal(self) -> tuple[Move, ...]:
        """Starts from random clues that leave one solution, and drops each that is not needed."""
        if isinstance(self._puzzle, PlacementPuzzle):
            given = self._random_moves(self._puzzle)
        else:
            given = self._random_facts()
        for clue in self._rng.sample(given, len(given)):
            others = [other for other in given if other != clue]
            if len(self._inquiry.some(self._puzzle, 2, others)) == 1:
                given = others
        return tuple(given)

    def _random_facts(self) -> list[Move]:
        """Returns random facts that may be clues, and that together leave one solution.

        If only some facts may be clues, even all of a solution's may leave a second one. It then
        starts again, and in the end looks through all solutions.
        """
        for _ in range(_TRIES_FOR_ONE_SOLUTION):
            if (given := self._try_random_facts()) is not None:
                return given
        return self._all_clues[self._rng.choice(sorted(self._singled_out))]

    def _try_random_facts(self) -> list[Move] | None:
        """Adds facts in random order, if a solution allows them, until one solution is left.

        It does not draw a random solution, because that needs a count of all solutions, and a
        puzzle such as an empty sudoku has too many.
        """
        puzzle, model = self._puzzle, self._puzzle.model()
        propagator = Propagator(model.problem())
        given: list[Move] = []
        part = Part()  # what follows from the given facts by propagation
        left = self._inquiry.some(puzzle, 2)  # up to two of the solutions that fit the given facts
        if not left:
            raise puzzle.refusal("the puzzle has no solution")
        numbering = Numbering(puzzle.name, puzzle.shown())
        facts = list(filter(self._may_be_clue, numbering.possible_facts(0)))
        for fact in self._rng.sample(facts, len(facts)):
            if len(left) == 1:
                break
            narrower = propagator.propagate(Part(part.true | 1 << model.numbers[fact], part.banned))
            if narrower and (found := self._inquiry.some(puzzle, 2, [*given, fact])):
                given.append(fact)
                part = narrower
                left = found
        if len(left) > 1 and numbering.wide:
            # Few values of a wide integer are in any solution, so they are taken from one.
            some = self._inquiry.some(puzzle, _SOLUTIONS_TO_CHOOSE_FROM, given)
            given += filter(numbering.is_wide, self._possible_clues(self._rng.choice(some)))
            left = self._inquiry.some(puzzle, 2, given)
        return given if len(left) == 1 else None

    @cached_property
    def _all_clues(self) -> list[list[Move]]:
        """The clues that each solution could give, by its rank."""
        if self._ranked.total > _MOST_TO_COMPARE:
            limit = f"the limit is {_MOST_TO_COMPARE:,}"
            raise self._puzzle.refusal(f"finding these clues compares all solutions, and {limit}")
        clues = []
        for rank in range(self._ranked.total):
            self._inquiry.check_time()
            clues.append(self._possible_clues(self._ranked.at(rank, None)))
        return clues

    @cached_property
    def _solutions_with(self) -> dict[Move, int]:
        """For each clue, a mask with a bit for the rank of each solution that has it."""
        ranks_with = defaultdict(list)
        for rank, clues in enumerate(self._all_clues):
            for clue in clues:
                ranks_with[clue].append(rank)
        return {clue: mask_of(ranks) for clue, ranks in ranks_with.items()}

    @cached_property
    def _singled_out(self) -> set[int]:
        """The ranks of the solutions that their own clues single out. There must be some."""
        everything = (1 << len(self._all_clues)) - 1
        found = set()
        for rank, clues in enumerate(self._all_clues):
            self._inquiry.check_time()
            fitting = reduce(and_, map(self._solutions_with.__getitem__, clues), everything)
            if fitting == 1 << rank:
                found.add(rank)
        if not found:
            raise self._puzzle.refusal(
                "no choice of clues leaves exactly one solution; list more labels in `clues`"
            )
        return found

    def _random_moves(self, puzzle: PlacementPuzzle) -> list[Move]:
        """Returns the moves of a random solution that is not contained in another solution."""
        target = self._ranked.draw(self._rng)
        given = self._possible_clues(target)
        rules = puzzle.rules
        if puzzle.solutions_nest:  # the solution may have room for more pieces
            state = rules.play(target.moves)
            shown = list(puzzle.shown())
            for extra in self._rng.sample(shown, len(shown)):
                fits = not rules.objection(state, extra)
                if fits and self._inquiry.some(puzzle, 1, [*given, extra]):
                    given.append(extra)
                    state = rules.after(state, extra)
        return given

    def fewest(self) -> tuple[Move, ...]:
        """Returns the fewest clues that single out any solution, found by iterative deepening."""
        solutions, solutions_with = self._all_clues, self._solutions_with

        def pin_down(target: list[Move], rivals: int, clues_left: int) -> tuple[Move, ...] | None:
            """Returns clues from the target that rule out all rivals, or None if it needs too many.

            `rivals` has a bit for the rank of each other solution that still fits the clues. Some
            clue must rule out the rival of the highest rank, so it branches over the clues that do.
            """
            if not rivals:
                return ()
            if not clues_left:
                return None
            self._inquiry.check_time()
            rival = solutions[rivals.bit_length() - 1]
            for clue in (clue for clue in target if clue not in rival):
                rest = pin_down(target, rivals & solutions_with[clue], clues_left - 1)
                if rest is not None:
                    return tuple(sorted([clue, *rest], key=target.index))
            return None

        order = self._rng.sample(range(self._ranked.total), self._ranked.total)
        all_ranks = (1 << self._ranked.total) - 1
        if not isinstance(self._puzzle, PlacementPuzzle):
            order = list(filter(self._singled_out.__contains__, order))
        attempts = (
            pin_down(solutions[n], all_ranks ^ 1 << n, size) for size in count() for n in order
        )
        return next(found for found in attempts if found is not None)

    def make_puzzle(self, given: Sequence[Move]) -> tuple[Puzzle, Solution]:
        """Returns the puzzle with these clues, and its solution, which is checked to be unique."""
        made = self._puzzle.with_clues(given)
        made.source = self._puzzle.source
        made.title = f"{self._puzzle.heading}, with {plural(len(given), 'clue')}"
        made.expect = dict.fromkeys(COUNTS, 1)
        answers = self._inquiry.some(made, 2)
        if len(answers) != 1:
            raise CheckFailed(f"{made.name}: the clues do not leave exactly one solution")
        # Every symmetry that the challenge has left maps its one solution onto itself.
        symmetric = len(group_of(made.symmetries(), made.shown())) > 1
        return made, answers[0]._replace(symmetric=symmetric)


def _difficulty(puzzle: Puzzle, inquiry: Inquiry) -> int:
    """Returns the number of nodes in a search that always branches where the choices are fewest.

    That search handles only exact covers. For any other model, the result is the number of
    conflicts that a SAT solver meets, or CP-SAT if the model is too wide for that, plus one.
    """
    formulation = PuzzleFormulation(puzzle, None)
    if formulation.why_no_cover or not as_cover(formulation.problem).is_literal:
        backend = "cpsat" if formulation.widths.why_not_searched_as_clauses else "sat"
        search = inquiry.search(puzzle, backend=backend, solver=None, jobs=1, scheduler=None)
        deque(inquiry.every(search), 0)  # runs the search to its end
        return 1 + (search.monitor.effort.conflicts or 0)
    propagator = Propagator(puzzle.model().problem())
    start = propagator.propagate(Part())
    waiting = [start] if start else []
    nodes = 0
    while waiting:
        inquiry.check_time()
        nodes += 1
        waiting += [part for part, _ in propagator.split(waiting.pop()) or ()]
    return nodes


def _format_for(puzzle: Puzzle, arguments: Namespace) -> str:
    """Returns the format in which the challenges are written, or refuses the one asked for."""
    format: str = arguments.format
    if format not in _FILE_FORMATS:
        return format
    if arguments.n and arguments.output:
        raise InputError(
            "a puzzle file holds one challenge; write a booklet as .pdf, .html, .svg or .png"
        )
    if file_text(puzzle, format):
        return "text" if arguments.n else format
    # TOML is the default format. A Python model cannot be written in it, so it is drawn instead.
    if format == "toml" and not arguments.output:
        return "text"
    advice = "".join(f"-o NAME.{kind}, or " for kind in _FILE_FORMATS if file_text(puzzle, kind))
    raise puzzle.refusal(f"it cannot be written as {format}; use {advice}a picture")


@command(
    *LOADING,
    *SOLVING,
    SEED,
    Argument("--fewest", "find the fewest clues that any solution needs", action="store_true"),
    HOW_MANY,
    formats=(*_FILE_FORMATS, *PICTURE_FORMATS),
)
def run_clues(arguments: Namespace) -> None:
    """Writes one challenge as a puzzle file, or any number of them as a booklet."""
    puzzle = load_puzzle(arguments)
    format = _format_for(puzzle, arguments)
    options = search_options(arguments) | {"seed": arguments.seed, "fewest": arguments.fewest}
    n = arguments.n or 1
    with output(arguments) as out:
        if format in _FILE_FORMATS:
            out.write(file_text(clues(puzzle, **options), format) or "")
            return
        from everyway.questions.booklet import booklet

        found = challenges(puzzle, n, **options)
        out.write(booklet(puzzle, found, format, out.style))
    if len(found) < n:
        note(f"only {plural(len(found), 'different challenge')} turned up")
