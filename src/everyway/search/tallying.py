"""Tallies the solutions that a search finds by the value of a statistic."""

from collections import defaultdict
from operator import sub

from everyway.backends.engine import Monitor
from everyway.backends.plan import Witness
from everyway.families.statistics import Statistic
from everyway.modelling.linear import Linear
from everyway.modelling.numbering import Key
from everyway.search.decoding import Decoder
from everyway.support.errors import brief
from everyway.symmetry.census import Counts
from everyway.symmetry.tally import Tally


class Tallier:
    """The keeper of one search's tally."""

    def __init__(
        self, statistic: Statistic, decoder: Decoder, tally: Tally[int], monitor: Monitor
    ) -> None:
        self.statistic = statistic
        self.tally = tally
        self._decoder = decoder
        literals, minus_least, _ = Linear(statistic.terms, 0, 0).weighted()
        # Its value is this number, plus the weight of each true variable.
        self._if_none_true = sum(weight for x, weight in literals if x < 0) - minus_least
        self._weights = defaultdict[int, int](int)
        for literal, weight in literals:
            self._weights[abs(literal)] += weight if literal > 0 else -weight
        self._has_helpers = not self._weights.keys() <= set(decoder.numbering.numbers.values())
        # A family's own symmetries may change it. A user has claimed that theirs do not.
        self._is_claimed = decoder.puzzle.declared_symmetries is not None
        name = f"{decoder.puzzle.name}: the statistic {brief(statistic.name)}"
        if not statistic.is_kept and self._is_claimed:
            monitor.note(f"{name} could not be proved to be symmetric, so each solution is checked")
        elif not statistic.is_kept:
            monitor.note(f"{name} differs between images, so a solution may count in several rows")

    def add(self, key: Key, witness: Witness | None, before: Counts, after: Counts) -> None:
        """Adds what the counts have gained from a solution. The witness has its helpers, if any."""
        if before == after:
            return
        group = self._decoder.group
        if not (self.statistic.is_kept or self._is_claimed):
            self.tally.add_orbit(self._decoder.listed_group, key, self._value_of_key)
            return
        value = self._value_of_key(key) if witness is None else self._value(witness)
        for _, image in () if self.statistic.is_kept else group.numbered_images(key):
            if self._value_of_key(image) != value:
                facts = brief(list(self._decoder.numbering.facts(key)))
                name = brief(self.statistic.name)
                fault = f"a symmetry changes the statistic {name} of the solution {facts}"
                raise self._decoder.puzzle.refusal(
                    f"{fault}; leave it out, or write a sum that it keeps"
                )
        self.tally.add(value, map(sub, after, before))

    def _value(self, witness: Witness) -> int:
        return sum(map(self._weights.__getitem__, witness), self._if_none_true)

    def _value_of_key(self, key: Key) -> int:
        return self._value(self._decoder.witness(key) if self._has_helpers else key)
