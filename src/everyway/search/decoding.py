"""The last step of a search: from what a back end finds to solutions that the rules accept."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from everyway.backends.plan import Batch, Witness
from everyway.families.puzzle import Puzzle, Solution
from everyway.modelling.numbering import Key
from everyway.modelling.rules import Move
from everyway.search.progress import Meter
from everyway.support.cancelling import HANDING_ON, Deadline, cancellable
from everyway.support.errors import brief
from everyway.symmetry.census import Census, Member
from everyway.symmetry.group import TRIVIAL, Group, images

if TYPE_CHECKING:
    from everyway.backends.sat.loop import Completer

# The clock is read after this many solutions, or after each that has more variables than this.
_SOLUTIONS_PER_CHECK, _LONG_SOLUTION = 128, 100


class Decoder:
    """Knows a puzzle's group, and turns keys into solutions with their move orders."""

    def __init__(
        self, puzzle: Puzzle, encoding: str | None, deadline: Deadline, *, symmetric: bool = True
    ) -> None:
        self._puzzle, self._encoding, self._deadline = puzzle, encoding, deadline
        self.numbering, self._facts_give_moves = puzzle.numbering(), puzzle.facts_give_moves
        self.group = Group(puzzle.symmetries(), self.numbering.numbers) if symmetric else TRIVIAL
        #: Whether each symmetry is known to map solutions to solutions.
        self.proven = puzzle.symmetries_are_proven or self._keeps_constraints()

    def decode(
        self, batch: Batch, census: Census, meter: Meter, replay: bool
    ) -> Iterator[Solution]:
        """Adds the batch to the census and, with `replay`, yields what the census lists for it."""
        if batch.counted:
            census.add_full_orbits(batch.counted)
        for number, witness in enumerate(batch.found, 1):
            key = self.numbering.key(witness)
            if not self.proven:
                self.check_images(key)
            for member in census.add(key, batch.case):
                if replay:
                    yield self.solution(member, witness, batch.moves)
            if not number % _SOLUTIONS_PER_CHECK or len(witness) > _LONG_SOLUTION:
                meter.tick()
                if self._deadline.overdue() > HANDING_ON:  # after a stop, only a moment is spared
                    self._deadline.check()

    def solution(
        self, member: Member, witness: Witness, moves: tuple[Move, ...] | None = None
    ) -> Solution:
        """A member of the witness's orbit, with a move order that the rules have replayed to it.

        `moves` lead to the witness itself, if they are known.
        """
        key, element, orbit, symmetric = member
        facts = self.numbering.facts(key)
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

    def _keeps_constraints(self) -> bool:
        """Whether each symmetry maps the set of constraints onto itself."""
        if not self.group.generators:
            return True
        constraints = cancellable(self._puzzle.model(self._encoding).constraints)
        rows = {(frozenset(literals), low, high) for literals, low, high in constraints}
        for generator in self.group.generators:
            moved = {s * v: s * image for v, image in enumerate(generator) for s in (1, -1)}
            for literals, low, high in cancellable(rows):
                if (frozenset(moved.get(x, x) for x in literals), low, high) not in rows:
                    return False
        return True

    def check_images(self, key: Key) -> None:
        """Refuses a symmetry that maps this solution to none, since the count would be wrong."""
        for generator in self.group.generators:
            self.witness(tuple(sorted(images(generator, key))))

    def witness(self, key: Key) -> Witness:
        """The solution with values for its helpers."""
        if (witness := self._completer.witness(key)) is None:
            image = f"{brief(list(self.numbering.facts(key)))}, which is no solution"
            raise self._puzzle.refusal(f"a symmetry is not one: it maps a solution to {image}")
        return witness

    @cached_property
    def _completer(self) -> "Completer":
        """A SAT solver for the helpers. It is loaded only if it is needed."""
        from everyway.backends.sat.loop import Completer

        return Completer(self._puzzle.model(self._encoding), self._deadline)

    def moves(self, witness: Witness) -> tuple[Move, ...]:
        """The move order that the witness holds."""
        labels = self._puzzle.model(self._encoding).labels
        return self._puzzle.decode([labels[variable] for variable in witness])

    def moved(self, moves: Sequence[Move], element: int) -> tuple[Move, ...]:
        """The image of each move under an element of the group, where moves are facts."""
        numbers = [self.numbering.numbers[move] for move in moves]
        return self.numbering.facts(self.group.image(element, numbers))
