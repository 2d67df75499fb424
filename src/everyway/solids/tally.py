"""What is known of a puzzle's assemblies, beside the census of those that come apart."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from everyway.backends.plan import Batch, Plan, Witness
from everyway.families.puzzle import Solution
from everyway.search.decoding import Decoder
from everyway.search.progress import Meter
from everyway.search.result import Result
from everyway.solids.assembly import Assembly
from everyway.solids.slides import Slide, level
from everyway.support.cancelling import HANDING_ON
from everyway.symmetry.census import Census, Counts


class Tally:
    """It decodes sifted batches, and keeps a census of its own for all assemblies."""

    def __init__(self, decoder: Decoder, plan: Plan, *, listing: bool) -> None:
        self._listing = listing
        self._decoder, self._assemblies = decoder, decoder.census(plan, "full")
        self._undecided = 0
        self._level: tuple[int, ...] = ()

    def decode(self, batch: Batch, census: Census, meter: Meter, _: bool) -> Iterator[Solution]:
        """As `Decoder.decode`. The workers have replayed the slides, so a count need not."""
        if batch.sifted is None:
            return
        apart, locked, counted, undecided = batch.sifted
        self._add(Batch(batch.case, locked, counted), meter)
        for witness, key, stored in apart:
            self._add(Batch(batch.case, [witness]), meter)
            slides = [Slide(tuple(pieces), tuple(by), leaves) for pieces, by, leaves in stored]
            assembly = None
            if self._listing:
                assembly = Assembly.in_order(self._decoder.numbering.facts(key), slides)
            self._level = max(self._level, level(len(key), slides))
            own = Batch(batch.case, [witness], moves=assembly)
            yield from self._decoder.decode(own, census, meter, self._listing)
            meter.tick()
            if meter.deadline.overdue() > HANDING_ON:
                meter.deadline.check()
        self._add_undecided(batch.case, undecided, meter)

    def _add(self, batch: Batch, meter: Meter) -> None:
        deque(self._decoder.decode(batch, self._assemblies, meter, False), 0)

    def _add_undecided(self, case: int, witnesses: Sequence[Witness], meter: Meter) -> None:
        """They come last, so an orbit of which another member was decided is not among them."""
        before = self._assemblies.distinct
        try:
            self._add(Batch(case, witnesses), meter)
        finally:
            self._undecided += self._assemblies.distinct - before

    def added_to(self, result: Result) -> Result:
        """The result of a search, with all this."""
        assemblies = self._assemblies.distinct
        if result.complete and assemblies and not result.all:
            none = "its one assembly does not come"
            none = none if assemblies == 1 else f"none of its {assemblies} assemblies comes"
            result = replace(result, reason=f"{none} apart by straight slides")
        counts = Counts(self._assemblies.all, self._assemblies.rotations, assemblies)
        result = replace(result, assemblies=assemblies, assembly_counts=counts)
        return replace(result, undecided=self._undecided, level=self._level or None)
