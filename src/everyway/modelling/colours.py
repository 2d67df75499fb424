"""Helpers that are the colours of an exact cover, and the plain constraints that replace them.

Options may share a secondary item if they give it one colour. As a model, each option implies the
helper of its colour, and at most one of an item's helpers is true. Without the helpers, options of
different colours exclude each other. The options fall into sets of which one at most is chosen,
such as the tiles on either side of an edge, and a few constraints for each two sets then say that.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from everyway.modelling.constraints import Constraint
from everyway.modelling.model import Model
from everyway.support.cancelling import cancellable

TOO_MANY = "as a cover it would have too many literals"


class NoCover(Exception):
    """Says why a model cannot be rewritten as an exact cover."""


class Colours:
    """Parts the constraints into those on the helpers and the `others`. Raises NoCover."""

    def __init__(self, model: Model, rows: Sequence[Constraint]) -> None:
        self._helpers = helpers = frozenset(model.helpers())
        self.others: list[Constraint] = []
        self._items: list[Constraint] = []
        self._users: dict[int, set[int]] = {helper: set() for helper in helpers}
        self._implied: dict[int, list[int]] = defaultdict(list)
        supports: dict[int, set[int]] = {}  # the options of which a true helper needs one
        placed: set[int] = set()

        def refusal(helper: int) -> NoCover:
            return NoCover(f"it has helper variables, such as {model.labels[helper]!r}")

        for row in cancellable(rows):
            literals, low, high = row
            if not (own := helpers.intersection(map(abs, literals))):
                self.others.append(row)
                continue
            negated, helper = [-x for x in literals if x < 0], min(own)
            is_clause = len(own) == len(negated) == low == 1 and high >= len(literals)
            if high == 1 and not negated and placed.isdisjoint(own):
                placed |= own
                self._items.append(row)
            elif is_clause and negated == [helper] and helper not in supports:
                supports[helper] = set(literals) - {-helper}
            elif is_clause and negated != [helper] and len(literals) == 2:
                self._users[helper].add(negated[0])
                self._implied[negated[0]].append(helper)
            else:
                raise refusal(helper)
        for helper in (helper for helper, own in supports.items() if own != self._users[helper]):
            raise refusal(helper)
        # An item that must have a colour takes a spare one if no option gives it any.
        self._spares = {
            item: next((x for x in item.literals if x in helpers and x not in supports), 0)
            for item in self._items
            if item.low > 0
        }

    def with_conflicts(self, rows: Sequence[Constraint], most: int) -> Iterator[Constraint]:
        """The rows, which negate nothing, and then what the helpers say of the options.

        Raises NoCover rather than compare more than `most` options.
        """
        exclusive = defaultdict(list)
        for number, row in enumerate(rows):
            for option in row.literals if row.high == 1 else ():
                exclusive[option].append(number)
        yield from rows
        yield Constraint(tuple(sorted(self._helpers)), 0, 0)
        for item in self._items:
            # An option that takes the item with no colour shares it with no other.
            alone = tuple(x for x in item.literals if x not in self._helpers)
            users = [(x, h) for h in item.literals if h in self._helpers for x in self._users[h]]
            claims = Counter([*alone, *(option for option, _ in users)])
            colour = {option: helper for option, helper in sorted(users) if claims[option] == 1}
            alone = tuple(option for option in alone if claims[option] == 1)
            yield Constraint(tuple(sorted(x for x, n in claims.items() if n > 1)), 0, 0)
            if item.low > 0 and not self._spares[item]:
                yield Constraint((*alone, *colour), 1, len(claims))
            sets = list(_exclusive_sets(list(colour), exclusive))
            for own in (sets or [[]]) if alone else ():
                yield Constraint((*alone, *own), 0, 1)
            if len(set(colour.values())) < 2:
                continue
            if (most := most - (len(sets) - 1) * len(colour)) < 0:
                raise NoCover(TOO_MANY)
            for first, second in combinations(sets, 2):
                for helper in dict.fromkeys(map(colour.__getitem__, first)):
                    alike = [option for option in first if colour[option] == helper]
                    if unlike := [option for option in second if colour[option] != helper]:
                        yield Constraint((*alike, *unlike), 0, 1)

    def witness(self, options: Sequence[int]) -> tuple[int, ...]:
        """A solution of the cover, with the helpers that make it one of the model."""
        true = {*options, *chain.from_iterable(filter(None, map(self._implied.get, options)))}
        true.update([x for item, x in self._spares.items() if true.isdisjoint(item.literals)])
        return tuple(sorted(true))


def _exclusive_sets(options: list[int], exclusive: dict[int, list[int]]) -> Iterator[list[int]]:
    """The options in a few sets, each of which lies within one of the rows in `exclusive`."""
    within = defaultdict(list)
    for option in options:
        for row in exclusive[option]:
            within[row].append(option)
    left = set(options)
    for own in sorted(within.values(), key=len, reverse=True):
        if taken := [option for option in own if option in left]:
            left.difference_update(taken)
            yield taken
    yield from ([option] for option in sorted(left))
