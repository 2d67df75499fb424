"""The last step of a search: from what a back end finds to solutions that the rules accept."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from everyway.backends.plan import Batch, Plan, Witness
from everyway.families.puzzle import Puzzle, Solution
from everyway.modelling.numbering import Key
from everyway.modelling.rules import Move
from everyway.search.progress import Meter
from everyway.support import limits
from everyway.support.cancelling import HANDING_ON, Deadline
from everyway.support.errors import CheckFailed, brief, place
from everyway.symmetry.census import Census, LargeCensus, ListedCensus, Member
from everyway.symmetry.chain import TooLarge
from everyway.symmetry.group import TRIVIAL, Group, images
from everyway.symmetry.large import AnyGroup, group_of

if TYPE_CHECKING:
    from everyway.backends.sat.loop import Completer
    from everyway.modelling.judging import Judge

PAST_LIMIT = f"its symmetries are past the limit of {limits.SYMMETRIES:,}, or too large to hold"

# The clock is read after this many solutions, or after each that has more variables than this.
_SOLUTIONS_PER_CHECK, _LONG_SOLUTION = 128, 100


class Decoder:
    """Knows a puzzle's group, and turns keys into solutions with their move orders."""

    def __init__(
        self, puzzle: Puzzle, encoding: str | None, deadline: Deadline, *, symmetric: bool = True
    ) -> None:
        self._puzzle, self._encoding, self._deadline = puzzle, encoding, deadline
        self.numbering, self._facts_give_moves = puzzle.numbering(), puzzle.facts_give_moves
        self.group: AnyGroup = TRIVIAL
        #: The puzzle's group is past the limits, so it is left out and only `all` can be counted.
        self.is_past_limit = False
        try:
            with place(puzzle.name):
                if symmetric:
                    self.group = group_of(puzzle.symmetries(), self.numbering.numbers)
        except TooLarge:
            self.is_past_limit = True
        #: Whether each symmetry is known to map solutions to solutions.
        self.proven = puzzle.symmetries_are_proven or not self.group.generators or self._prove()

    def _prove(self) -> bool:
        """Whether the model shows that its user's symmetries are ones."""
        from everyway.symmetry.proving import keeps_model

        model = self._puzzle.model(self._encoding)
        return keeps_model(model, self.group.generators, over_time=self._puzzle.has_moves)

    def aim(self, puzzle: Puzzle) -> None:
        """From here on it decodes for this variant, whose objective is fixed at the optimum."""
        self._puzzle = puzzle

    @property
    def listed_group(self) -> Group:
        """The group with its elements, which a family whose moves are facts always has."""
        assert isinstance(self.group, Group)
        return self.group

    def census(self, plan: Plan, symmetry: str) -> Census:
        """A new census for the plan's cases."""
        if isinstance(self.group, Group):
            return ListedCensus(self.group, plan.cases, symmetry, limited=bool(plan.limit))
        return LargeCensus(
            self.group, plan.cases, symmetry if plan.listing else "full", plan.memory_mb
        )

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
                    yield self._best_way_up(self.solution(member, witness, batch.moves))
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
        puzzle, facts = self._puzzle, self.numbering.facts(key)
        if self._facts_give_moves:
            self._check(key)
            moves = puzzle.decode(facts)
        elif puzzle.maps_moves:
            moves = puzzle.moves_to(facts, self.moves(witness) if moves is None else moves)
        elif element and not puzzle.moves_are_facts and (puzzle.has_moves or not self.proven):
            moves = self.moves(self.witness(key))
        else:
            moves = self.moves(witness) if moves is None else moves
            moves = self.moved(moves, element) if element and puzzle.moves_are_facts else moves
        solution = Solution(puzzle, facts, moves, orbit, symmetric)
        puzzle.check(solution)
        return solution

    def _best_way_up(self, solution: Solution) -> Solution:
        """The solution; or if it cannot be built as it lies, the first of its images that can."""
        puzzle = self._puzzle
        if solution.orbit > 1 and puzzle.needs_turning(solution.moves):
            # The rotations come first, so these are just the solutions that it stands for.
            orbit = dict.fromkeys(self.listed_group.orbit(self.numbering.key_of(solution.facts)))
            for facts in map(self.numbering.facts, islice(orbit, 1, solution.orbit)):
                if not puzzle.needs_turning(moves := puzzle.decode(facts)):
                    image = solution._replace(facts=facts, moves=moves)
                    puzzle.check(image)
                    return image
        return solution

    @cached_property
    def _judge(self) -> "Judge | None":
        from everyway.modelling.judging import Judge

        return Judge(self._puzzle.model(self._encoding)) if self._puzzle.rules is None else None

    def _check(self, witness: Witness) -> None:
        """With no rules to replay a solution, the model as it was written must accept it."""
        if self._judge and not self._judge.accepts(witness):
            fault = "a solver's answer breaks a constraint of the model"
            raise CheckFailed(f"{self._puzzle.name}: {fault}")

    def check_images(self, key: Key) -> None:
        """Refuses a symmetry that maps this solution to none, since the count would be wrong."""
        for generator in self.group.generators:
            self.witness(tuple(sorted(images(generator, key))))

    def witness(self, key: Key) -> Witness:
        """The solution with values for its helpers."""
        if (witness := self._completer.witness(key)) is None:
            worse = ", or one for which it changes the objective" if self._puzzle.aim else ""
            image = f"{brief(list(self.numbering.facts(key)))}, which is no solution{worse}"
            raise self._puzzle.refusal(f"a symmetry is not one: it maps a solution to {image}")
        return witness

    @cached_property
    def _completer(self) -> "Completer":
        """A SAT solver for the helpers. It is loaded only if it is needed."""
        from everyway.backends.sat.loop import Completer

        return Completer(self._puzzle.model(self._encoding), self._deadline)

    def moves(self, witness: Witness) -> tuple[Move, ...]:
        """The move order that the witness holds."""
        self._check(witness)
        if not self._puzzle.has_moves:
            return ()
        return self._puzzle.decode(images(self._labels, witness))

    @cached_property
    def _labels(self) -> list[Hashable]:
        return self._puzzle.model(self._encoding).labels

    def moved(self, moves: Sequence[Move], element: int) -> tuple[Move, ...]:
        """The image of each move under an element of the group, where moves are facts."""
        numbers = [self.numbering.numbers[move] for move in moves]
        return self.numbering.facts(self.listed_group.image(element, numbers))
