"""Challenges: pieces placed in advance so that exactly one solution is left."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from typing import Any

from everyway.families.packing.puzzle import Packing
from everyway.families.packing.spec import Piece, Placement
from everyway.families.puzzle import COUNTS, Puzzle, Solution
from everyway.formats.loading import PuzzleLike
from everyway.modelling.parts import Part, Propagator
from everyway.questions.sampling import ranking
from everyway.search.searches import Searches
from everyway.support.bits import mask_of
from everyway.support.errors import CheckFailed, InputError
from everyway.support.text import plural
from everyway.symmetry.group import Group

_MOST_TO_COMPARE = 500_000


@dataclass(frozen=True)
class Challenge:
    puzzle: Puzzle
    answer: Solution
    clues: tuple[Placement, ...]
    difficulty: int  # positions that a solver sees who always works where the choices are fewest


def clues(puzzle: PuzzleLike, *, seed: int = 0, fewest: bool = False, **options: Any) -> Puzzle:
    """A puzzle with one solution, from which no clue can be dropped.

    With `fewest`, no solution at all can be pinned down with fewer clues.
    """
    with (searches := Searches(puzzle, options)).watching():
        setter = _Setter(searches, seed)
        return setter.publish(setter.fewest() if fewest else setter.minimal())[0]


def challenges(
    puzzle: PuzzleLike, n: int, *, seed: int = 0, fewest: bool = False, **options: Any
) -> list[Challenge]:
    """Up to n different challenges, the easiest first."""
    found: dict[tuple[Placement, ...], Challenge] = {}
    with (searches := Searches(puzzle, options)).watching():
        setter = _Setter(searches, seed)
        for _ in range(10 * n):
            if len(found) == n:
                break
            if (given := setter.fewest() if fewest else setter.minimal()) not in found:
                made, answer = setter.publish(given)
                found[given] = Challenge(made, answer, given, _difficulty(made, searches))
    return sorted(found.values(), key=lambda challenge: challenge.difficulty)


def placement_counts(puzzle: PuzzleLike, **options: Any) -> dict[Placement, int]:
    """For each placement, how many of `all` have it."""
    searches = Searches(puzzle, options)
    packing = _packing(searches.puzzle)
    found = searches.every(searches.search(packing, symmetry="none"))
    counts = Counter(move for solution in found for move in solution.moves)
    return {placement: counts[placement] for placement in packing.shown()}


def _packing(puzzle: Puzzle) -> Packing:
    if not isinstance(puzzle, Packing):
        raise InputError(
            f"{puzzle.name}: clues are pieces placed in advance, so this needs a packing"
        )
    return puzzle


class _Setter:
    def __init__(self, searches: Searches, seed: int) -> None:
        self._puzzle, self.searches, self._rng = (
            _packing(searches.puzzle),
            searches,
            random.Random(seed),
        )
        self._total, self._solution = ranking(searches)
        self._given = {piece.name for piece in self._puzzle.spec.pieces if piece.given}

    def _free(self, solution: Solution) -> list[Placement]:
        return [move for move in solution.moves if move.piece not in self._given]

    def minimal(self) -> tuple[Placement, ...]:
        """Starts from a whole random solution, and drops each clue that is not needed."""
        target = self._solution(self._rng.randrange(self._total))
        given = self._free(target)
        if self._puzzle.spec.optional:  # the solution may have room for more pieces
            for extra in self._rng.sample(list(shown := self._puzzle.shown()), len(shown)):
                free = all(extra.cells.isdisjoint(move.cells) for move in given)
                if (
                    free
                    and extra.piece not in self._given
                    and self.searches.some(self._puzzle, 1, [*given, extra])
                ):
                    given.append(extra)
        for clue in self._rng.sample(given, len(given)):
            others = [other for other in given if other != clue]
            if len(self.searches.some(self._puzzle, 2, others)) == 1:
                given = others
        return tuple(given)

    def fewest(self) -> tuple[Placement, ...]:
        if self._total > _MOST_TO_COMPARE:
            raise InputError(
                f"{self._puzzle.name}: finding the fewest clues compares all solutions, and the "
                f"limit is {_MOST_TO_COMPARE:,}"
            )
        solutions, lists = [], defaultdict(list)
        for rank in range(self._total):
            self.searches.check_time()
            solutions.append(self._free(self._solution(rank)))
            for move in solutions[-1]:
                lists[move].append(rank)
        holders = {move: mask_of(ranks) for move, ranks in lists.items()}

        def pin(target: list[Placement], rivals: int, spare: int) -> tuple[Placement, ...] | None:
            """Clues from the target that rule out all rivals. One of them rules out the last."""
            if not rivals or not spare:
                return None if rivals else ()
            self.searches.check_time()
            rival = solutions[rivals.bit_length() - 1]
            for clue in target:
                if (
                    clue not in rival
                    and (rest := pin(target, rivals & holders[clue], spare - 1)) is not None
                ):
                    return tuple(sorted([clue, *rest], key=target.index))
            return None

        order = self._rng.sample(range(self._total), self._total)
        everyone = (1 << self._total) - 1
        attempts = (
            pin(solutions[rank], everyone ^ 1 << rank, size) for size in count() for rank in order
        )
        return next(found for found in attempts if found is not None)

    def publish(self, given: Sequence[Placement]) -> tuple[Puzzle, Solution]:
        """The challenge as a puzzle of its own, counted afresh, and its answer."""
        made = with_clues(self._puzzle, given)
        made.name, made.source = self._puzzle.name, self._puzzle.source
        made.title = f"{self._puzzle.title or self._puzzle.name}, with {plural(len(given), 'clue')}"
        made.expect = dict.fromkeys(COUNTS, 1)
        if len(answers := self.searches.some(made, 2)) != 1:
            raise CheckFailed(f"{made.name}: the clues do not leave exactly one solution")
        # Every symmetry that the challenge has left maps its one solution onto itself.
        return made, answers[0]._replace(symmetric=len(Group(made.symmetries(), made.shown())) > 1)


def with_clues(puzzle: Packing, given: Iterable[Placement]) -> Packing:
    spec, laid = puzzle.spec, defaultdict(list)
    for clue in given:
        laid[clue.piece].append(clue.cells)
    taken = {piece.name for piece in spec.pieces}
    pieces, names = [], defaultdict(list)  # a clue keeps the conditions of its piece
    for piece in spec.pieces:
        regions = laid[piece.name]
        high = None if piece.high is None else piece.high - len(regions)
        if high != 0 or not regions:
            pieces.append(replace(piece, low=max(piece.low - len(regions), 0), high=high))
            names[piece.name].append(piece.name)
        for region in regions:
            numbered = (f"{piece.name}{number}" for number in count(1))
            name = piece.name if piece.high == 1 else next(n for n in numbered if n not in taken)
            taken.add(name)
            pieces.append(Piece(name, tuple(sorted(region)), orient="fixed", only=(region,)))
            names[piece.name].append(name)
    apart = frozenset(pair for a, b in spec.apart for pair in product(names[a], names[b]))
    rim = frozenset(name for piece in spec.rim for name in names[piece])
    return Packing(replace(spec, pieces=tuple(pieces), apart=apart, rim=rim))


def _difficulty(puzzle: Puzzle, searches: Searches) -> int:
    propagator, positions = Propagator(puzzle.model()), 0
    waiting = [start] if (start := propagator.propagate(Part())) else []
    while waiting:
        searches.check_time()
        positions += 1
        waiting += [part for part, _ in propagator.split(waiting.pop()) or ()]
    return positions
