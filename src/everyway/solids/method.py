"""The method for taking apart: a search of the packing's model, with a filter on its solutions.

The workers test each assembly as they find it (see filter.py). From their verdicts, this method
counts both all assemblies and those that come apart, which are the puzzle's solutions.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from everyway.backends.plan import Batch, Plan, Witness
from everyway.families.puzzle import Solution
from everyway.grids.slides import Slide
from everyway.search.decoding import Decoder
from everyway.search.figures import AssemblyFigures
from everyway.search.method import Request
from everyway.search.model_search import ReplayingModelSearch
from everyway.solids.assembly import Assembly
from everyway.solids.filter import with_filter
from everyway.solids.puzzle import TakenApart
from everyway.solids.slides import level
from everyway.support.cancelling import HANDING_ON
from everyway.symmetry.census import Census


class TakingApart(ReplayingModelSearch):
    """The method that lists all assemblies, and counts as solutions those that come apart."""

    puzzle: TakenApart
    _has_filter = True

    def __init__(self, puzzle: TakenApart, request: Request) -> None:
        super().__init__(puzzle, request)
        self._figures = self.findings.taken_apart = AssemblyFigures()
        self._assemblies: Census | None = None

    def _with_filter(self, draft: Plan) -> Plan:
        return with_filter(draft, self.puzzle.sieve)

    def _filter_fingerprint(self) -> str:
        return self.puzzle.sieve.fingerprint()

    def _decode(self, batch: Batch, decoder: Decoder, census: Census) -> Iterator[Solution]:
        if batch.unjudged:
            self._count_assemblies(Batch(batch.case, batch.unjudged), decoder, undecided=True)
        if batch.verdicts is None:
            return
        # A checkpoint gives these back as lists, and not as tuples.
        coming_apart, locked, locked_count = batch.verdicts
        self._count_assemblies(Batch(batch.case, list(map(tuple, locked)), locked_count), decoder)
        # The workers have checked the slides, so they are replayed only if solutions are listed.
        is_listing = self.request.wants_solutions
        for witness, least_image, stored_slides in coming_apart:
            found: Sequence[Witness] = [tuple(witness)]
            self._count_assemblies(Batch(batch.case, found), decoder)
            slides = [Slide(tuple(moved), tuple(by), leaves) for moved, by, leaves in stored_slides]
            self._update(level=max(self._figures.level or (), level(len(least_image), slides)))
            moves = None
            if is_listing:
                moves = Assembly.in_order(decoder.numbering.facts(least_image), slides)
            one = Batch(batch.case, found, moves=moves)
            yield from decoder.decode(one, census, self.monitor, is_listing, self._tallier)
            self.monitor.tick()
            # Assemblies that were found in time are still passed on shortly after the deadline.
            if self.monitor.deadline.overdue() > HANDING_ON:
                self.monitor.deadline.check()

    def _count_assemblies(self, batch: Batch, decoder: Decoder, *, undecided: bool = False) -> None:
        """Adds the batch to the counts of all assemblies.

        Undecided ones come last, so an orbit is not called undecided if any member was decided.
        """
        if self._assemblies is None:
            assert self.findings.plan
            self._assemblies = decoder.census(self.findings.plan, "full")
        census = self._assemblies
        try:
            for _ in decoder.decode(batch, census, self.monitor, replay=False):
                pass
        finally:
            new = census.distinct - self._figures.counts.distinct
            self._update(
                counts=census.counts,
                undecided=self._figures.undecided + (new if undecided else 0),
            )

    def _update(self, **figures: Any) -> None:
        self._figures = self.findings.taken_apart = self._figures._replace(**figures)

    def explain_absence(self) -> None:
        if not (assemblies := self._figures.counts.distinct):
            super().explain_absence()
        elif assemblies == 1:
            self.findings.reason = "its one assembly does not come apart by straight slides"
        else:
            none = f"none of its {assemblies} assemblies"
            self.findings.reason = f"{none} comes apart by straight slides"
