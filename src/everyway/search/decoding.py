"""The last step of a search: from what a back end finds to solutions that the rules accept."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from everyway.backends.plan import Batch, Plan, Witness
from everyway.families.puzzle import Puzzle, Solution
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key, Numbering
from everyway.modelling.rules import Move
from everyway.search.progress import ProgressMonitor
from everyway.support.cancelling import HANDING_ON, Deadline
from everyway.support.errors import CheckFailed, brief, errors_at
from everyway.symmetry.census import Census, Counts
from everyway.symmetry.chain import TooLarge
from everyway.symmetry.group import TRIVIAL, Group, Member, SymmetryGroup, images
from everyway.symmetry.large import census_for, group_of
from everyway.symmetry.tally import Tally

if TYPE_CHECKING:
    from everyway.backends.sat.loop import Completer
    from everyway.modelling.judging import Judge

# The clock is read only after this many short solutions, because reading it takes time too.
_SOLUTIONS_PER_CLOCK_CHECK = 128
# It is read after every solution that has more true variables than this, since those are slow.
_LONG_SOLUTION_VARIABLES = 100


@runtime_checkable
class ClaimsSymmetries(Protocol):
    """A puzzle whose symmetries are only its user's claim, and so must be proved or checked."""

    def unproved_symmetries(self, encoding: str | None) -> list[str]:
        """Names those that may not map solutions to solutions, and refuses one that does not."""

    def are_symmetries_tried(self) -> bool:
        """Whether each has been tried on every fact. A wide integer may have too many for that."""

    def try_symmetries(self, facts: Sequence[Hashable]) -> None:
        """Raises InputError unless they map these facts as they map the variables."""


@runtime_checkable
class BuiltByHand(Protocol):
    """A physical puzzle in which a solution may be possible to build only in some orientations."""

    def needs_turning(self, moves: Sequence[Move]) -> bool:
        """Whether these moves from `moves_to` cannot be made by hand in this orientation."""


class Tallying(Protocol):
    """A keeper of the counts for each value of a statistic, as in tallying.py."""

    tally: Tally[int]

    def add(self, key: Key, witness: Witness | None, before: Counts, after: Counts) -> None: ...


class Decoder:
    """The translator from a back end's variables to a puzzle's solutions and their move orders.

    It also holds the puzzle's group of symmetries, or the trivial group unless `symmetric` is set.
    """

    def __init__(
        self, puzzle: Puzzle, encoding: str | None, deadline: Deadline, symmetric: bool = True
    ) -> None:
        #: If there is an objective, the search replaces this by the puzzle with its optimum fixed.
        self.puzzle = puzzle
        self._encoding = encoding
        self._deadline = deadline
        self._built_by_hand = puzzle if isinstance(puzzle, BuiltByHand) else None
        self.numbering = Numbering(puzzle.name, puzzle.shown())
        self.group: SymmetryGroup = TRIVIAL
        #: If the puzzle's group is left out, so that only `all` can be counted, this says why.
        self.why_no_group = ""
        try:
            with errors_at(puzzle.name):
                if symmetric:
                    self.group = group_of(puzzle.symmetries(), self.numbering.numbers)
        except TooLarge as reason:
            self.why_no_group = str(reason)
        #: The symmetries that are not known to map solutions to solutions. Each image is checked.
        self.unproved: list[str] = []
        self._untried: ClaimsSymmetries | None = None
        if symmetric and isinstance(puzzle, ClaimsSymmetries):
            if self.group.generators:
                with errors_at(puzzle.name):
                    self.unproved = puzzle.unproved_symmetries(encoding)
            self._untried = None if puzzle.are_symmetries_tried() else puzzle
        #: Nothing about the symmetries is left to check, so a search may skip images.
        self.is_proved = not (self.unproved or self._untried)

    @property
    def listed_group(self) -> Group:
        """The group, for a caller that knows that its elements are listed."""
        assert self.group.listed
        return self.group.listed

    def census(self, plan: Plan, symmetry: str) -> Census:
        """Returns a new census, which counts the orbits of the solutions in the plan's cases."""
        # A large group has too many images to go through, so a mere count takes each orbit whole.
        symmetry = symmetry if plan.listing or self.group.listed else "full"
        return census_for(self.group, plan.cases, symmetry, bool(plan.limit), plan.memory_mb)

    def decode(
        self,
        batch: Batch,
        census: Census,
        monitor: ProgressMonitor,
        replay: bool,
        tallier: Tallying | None = None,
    ) -> Iterator[Solution]:
        """Counts the batch. With `replay`, it also yields the solutions to show, each checked."""
        if batch.counted:
            census.add_full_orbits(batch.counted)
        for value, *counts in batch.tally:
            census.add_counts(Counts(*counts))
            if tallier:
                tallier.tally.add(value, counts)
        for number, witness in enumerate(batch.found, 1):
            key = self.numbering.key(witness)
            if not self.is_proved:
                self.check_images(key)
            before = tallier and census.counts
            try:
                for member in census.add(key, batch.case):
                    if replay:
                        yield self._buildable_image(self.solution(member, witness, batch.moves))
            finally:  # The reader may stop at any member.
                if tallier and before:  # An engine that gives the moves knows no helpers.
                    tallier.add(
                        key, witness if batch.moves is None else None, before, census.counts
                    )
            if not number % _SOLUTIONS_PER_CLOCK_CHECK or len(witness) > _LONG_SOLUTION_VARIABLES:
                monitor.tick()
                if self._deadline.overdue() > HANDING_ON:  # after a stop, it goes on for a moment
                    self._deadline.check()

    def solution(
        self, member: Member, witness: Witness, moves: tuple[Move, ...] | None = None
    ) -> Solution:
        """Returns a member of the witness's orbit, with moves that the rules have replayed.

        `moves` lead to the witness itself, if they are known.
        """
        facts = self.numbering.facts(member.key)
        moves = self.puzzle.moves_to(facts, _Find(self, member, witness, moves))
        solution = Solution(self.puzzle, facts, moves, member.orbit, member.symmetric)
        self.puzzle.check(solution)
        return solution

    def _buildable_image(self, solution: Solution) -> Solution:
        """Returns the solution or, if it cannot be built by hand, the first image that can be."""
        puzzle = self._built_by_hand
        if not (puzzle and solution.orbit > 1 and puzzle.needs_turning(solution.moves)):
            return solution
        # The rotations come first in an orbit, so these are just the images that it stands for.
        orbit = dict.fromkeys(self.listed_group.orbit(self.numbering.key_of(solution.facts)))
        for key in islice(orbit, 1, solution.orbit):
            facts = self.numbering.facts(key)
            moves = self.puzzle.moves_to(facts, _Find(self, Member(key), key, None))
            if not puzzle.needs_turning(moves):
                image = solution._replace(facts=facts, moves=moves)
                self.puzzle.check(image)
                return image
        return solution

    def moved(self, moves: Sequence[Move], element: int) -> tuple[Move, ...]:
        """Applies the group's element of this number to the moves, each of which must be a fact."""
        numbers = [self.numbering.numbers[move] for move in moves]
        return self.numbering.facts(self.listed_group.image(element, numbers))

    def check_images(self, key: Key) -> None:
        """Raises an error if some generator of the group maps this solution to a non-solution."""
        if self._untried:
            self._untried.try_symmetries(self.numbering.facts(key))
        for generator in self.group.generators if self.unproved else ():
            self._completed(tuple(sorted(images(generator, key))))

    def witness(self, key: Key) -> Witness:
        """Returns the solution that has these shown variables, with values for its helpers."""
        return self._completed(key) if self._has_helpers else key

    def labels(self, witness: Witness) -> Iterable[Hashable]:
        """Returns the true variables' labels. Without rules, it first checks them on the model."""
        if self._judge and not self._judge.accepts(witness):
            fault = "a solver's answer breaks a constraint of the model"
            raise CheckFailed(f"{self.puzzle.name}: {fault}")
        if self._model.widths.integers:
            return self._all_labels.facts(witness)
        return map(self._model.labels.__getitem__, witness)

    def _completed(self, key: Key) -> Witness:
        """Has a SAT solver find the helpers' values. If none fit, it refuses the symmetries."""
        if (witness := self._completer.witness(key)) is None:
            image = f"{brief(list(self.numbering.facts(key)))}, which is no solution"
            if self.puzzle.aim.has_objective and not self.puzzle.aim.is_open:
                image += ", or one for which it changes the objective"
            raise self.puzzle.refusal(f"a symmetry is not one: it maps a solution to {image}")
        return witness

    @cached_property
    def _model(self) -> Model:
        return self.puzzle.model(self._encoding)

    @cached_property
    def _all_labels(self) -> Numbering:
        return Numbering(self.puzzle.name, self._model.numbers)

    @cached_property
    def _has_helpers(self) -> bool:
        return self._model.has_helpers

    @cached_property
    def _judge(self) -> "Judge | None":
        """A check against the model as it was written, if there are no rules to replay with."""
        from everyway.modelling.judging import Judge

        return Judge(self._model) if self.puzzle.rules is None else None

    @cached_property
    def _completer(self) -> "Completer":
        from everyway.backends.sat.loop import Completer

        return Completer(self._model.problem(), self._deadline)


class _Find(NamedTuple):
    """A found solution and the image to show. It implements `Find` of families/puzzle.py."""

    decoder: Decoder
    member: Member
    witness: Witness
    moves: tuple[Move, ...] | None

    @property
    def is_image(self) -> bool:
        return bool(self.member.element)

    @property
    def is_proved(self) -> bool:
        return not self.decoder.unproved

    def labels(self) -> Iterable[Hashable]:
        return self.decoder.labels(self.witness)

    def image_labels(self) -> Iterable[Hashable]:
        return self.decoder.labels(self.decoder.witness(self.member.key))

    def image_of(self, moves: Sequence[Move]) -> tuple[Move, ...]:
        return self.decoder.moved(moves, self.member.element) if self.is_image else tuple(moves)
