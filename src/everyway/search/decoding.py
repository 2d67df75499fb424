"""From what a back end finds to a solution that the rules have accepted."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from everyway.families.puzzle import Puzzle, Solution
from everyway.modelling.rules import Fact, Move
from everyway.support.cancelling import Deadline, cancellable
from everyway.support.errors import CheckFailed, InputError, brief
from everyway.symmetry.group import Group, Key, images

if TYPE_CHECKING:
    from everyway.backends.sat import Completer


class Decoder:
    def __init__(
        self, puzzle: Puzzle, encoding: str, deadline: Deadline, *, symmetric: bool = True
    ) -> None:
        self._puzzle, self._encoding, self._deadline = puzzle, encoding, deadline
        self._numbers = puzzle.shown()
        self._facts = {number: label for label, number in self._numbers.items()}
        self._shown_first = max(self._facts, default=0) == len(self._facts)
        self._facts_give_moves = puzzle.facts_give_moves
        self.group = Group(puzzle.symmetries() if symmetric else (), self._numbers)
        #: Whether each symmetry is known to map solutions to solutions.
        self.proven = puzzle.symmetries_are_proven or self._keeps_constraints()

    def _keeps_constraints(self) -> bool:
        constraints = (
            self._puzzle.model(self._encoding).constraints if self.group.generators else []
        )
        rows = {
            (frozenset(literals), low, high) for literals, low, high in cancellable(constraints)
        }
        for generator in self.group.generators:
            moved = {s * v: s * image for v, image in enumerate(generator) for s in (1, -1)}
            for literals, low, high in cancellable(rows):
                if (frozenset(moved.get(x, x) for x in literals), low, high) not in rows:
                    return False
        return True

    def key(self, witness: Key) -> Key:
        """Its shown variables."""
        if self._shown_first:
            return witness[: bisect_right(witness, len(self._facts))]
        return tuple(filter(self._facts.__contains__, witness))

    def key_of(self, facts: Sequence[Fact]) -> Key:
        try:
            return tuple(sorted(map(self._numbers.__getitem__, facts)))
        except KeyError as error:
            raise CheckFailed(
                f"{self._puzzle.name}: the rules reach {brief(error.args[0])}, which is no shown "
                "variable of the model"
            ) from None

    def check_images(self, key: Key) -> None:
        """A false symmetry would give a wrong count, so every image must be a solution too."""
        for generator in self.group.generators:
            self.witness(tuple(sorted(images(generator, key))))

    def witness(self, key: Key) -> Key:
        if (witness := self._completer.witness(key)) is None:
            raise InputError(
                f"{self._puzzle.name}: a symmetry is not one: it maps a solution to "
                f"{brief([self._facts[variable] for variable in key])}, which is no solution"
            )
        return witness

    @cached_property
    def _completer(self) -> "Completer":
        from everyway.backends.sat import Completer

        return Completer(self._puzzle.model(self._encoding), self._deadline)

    def moves(self, witness: Key) -> tuple[Move, ...]:
        labels = self._puzzle.model(self._encoding).labels
        return self._puzzle.decode([labels[variable] for variable in witness])

    def facts(self, key: Sequence[int]) -> tuple[Fact, ...]:
        return tuple(map(self._facts.__getitem__, key))

    def moved(self, moves: Sequence[Move], element: int) -> tuple[Move, ...]:
        """The image of each move. In the built-in families a move is also a fact."""
        return self.facts(images(self.group.elements[element], [self._numbers[m] for m in moves]))

    def solution(
        self,
        listed: tuple[Key, int, int, bool],
        witness: Key,
        moves: tuple[Move, ...] | None = None,
    ) -> Solution:
        """One of the images of a find, with a move order that really leads to that image."""
        key, element, orbit, symmetric = listed
        facts = self.facts(key)
        if self._facts_give_moves:
            moves = self._puzzle.decode(facts)
        elif element and not self._puzzle.moves_are_facts:
            moves = self.moves(self.witness(key))
        else:
            moves = self.moves(witness) if moves is None else moves
            moves = self.moved(moves, element) if element else moves
        solution = Solution(self._puzzle, facts, moves, orbit, symmetric)
        self._puzzle.check(solution)
        return solution
