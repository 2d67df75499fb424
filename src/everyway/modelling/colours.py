"""Recognises helpers that act as the colours of an exact cover, and replaces them by constraints.

In an exact cover, an *option* is a shown variable and an *item* is a constraint. In Knuth's version
with colours, chosen options may share an item if they all give it the same colour. For example, two
tiles may share an edge if their sides match. A model says this with a helper for each colour of the
item: each option implies the helper of its colour, and at most one of those helpers is true.

Without the helpers, options of different colours must exclude each other. The options fall into
sets of which at most one is chosen, such as the tiles on one side of the edge, so a few constraints
for each pair of sets are enough. A *row* here is any plain constraint.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, combinations

from everyway.modelling.constraints import Constraint
from everyway.support.cancelling import cancellable

TOO_MANY = "as a cover it would have too many literals"
_HAS_HELPERS = "it has helper variables, such as"


class NoCover(Exception):
    """The error that a model is no exact cover. `variable` is the one to blame, or 0 for none."""

    def __init__(self, text: str, variable: int = 0) -> None:
        super().__init__(text, variable)

    def reason(self, labels: Sequence[Hashable]) -> str:
        """Returns the reason as a user reads it, with the variable's label."""
        text, variable = self.args
        return f"{text} {labels[variable]!r}" if variable else str(text)


class Colours:
    """The helpers of a model, read as colours. It raises NoCover if some helper is no colour."""

    def __init__(self, helpers: Iterable[int], rows: Sequence[Constraint]) -> None:
        self._helpers = frozenset(helpers)
        #: The rows that name no helper.
        self.others: list[Constraint] = []
        self._items: list[Constraint] = []  # the rows that allow at most one colour
        # These two record which options imply which helpers, in both directions.
        self._options_of: dict[int, set[int]] = {helper: set() for helper in self._helpers}
        self._colours_of: dict[int, list[int]] = defaultdict(list)
        supports: dict[int, set[int]] = {}  # from clauses "the helper implies one of these options"
        in_an_item: set[int] = set()
        for row in cancellable(rows):
            literals, low, high = row
            named = self._helpers.intersection(map(abs, literals))
            if not named:
                self.others.append(row)
                continue
            helper = min(named)
            negated = [-x for x in literals if x < 0]
            is_clause = len(named) == len(negated) == low == 1 and high >= len(literals)
            if high == 1 and not negated and in_an_item.isdisjoint(named):
                in_an_item |= named
                self._items.append(row)
            elif is_clause and negated == [helper] and helper not in supports:
                supports[helper] = set(literals) - {-helper}
            elif is_clause and negated != [helper] and len(literals) == 2:  # An option implies it.
                self._options_of[helper].add(negated[0])
                self._colours_of[negated[0]].append(helper)
            else:
                raise NoCover(_HAS_HELPERS, helper)
        for helper, options in supports.items():
            if options != self._options_of[helper]:
                raise NoCover(_HAS_HELPERS, helper)
        # A *spare* is a helper that may be true without any option. An item that needs a colour
        # takes its spare if no chosen option gives it one. The value 0 means that it has no spare.
        self._spares = {
            item: next((x for x in item.literals if x in self._helpers and x not in supports), 0)
            for item in self._items
            if item.low > 0
        }

    def with_conflicts(self, rows: Sequence[Constraint], most: int) -> Iterator[Constraint]:
        """Yields the rows, which negate nothing, and then constraints that replace the helpers.

        It raises NoCover if comparing the sets would visit more than `most` options.
        """
        exclusive_rows = defaultdict(list)  # for each option, its rows that allow one at most
        for number, row in enumerate(rows):
            if row.high == 1:
                for option in row.literals:
                    exclusive_rows[option].append(number)
        yield from rows
        yield Constraint(tuple(sorted(self._helpers)), 0, 0)  # In the cover, all helpers are false.
        for item in self._items:
            # An option that takes the item with no colour shares it with no other option.
            alone = tuple(x for x in item.literals if x not in self._helpers)
            helpers = [x for x in item.literals if x in self._helpers]
            coloured = [(x, helper) for helper in helpers for x in self._options_of[helper]]
            claims = Counter([*alone, *(option for option, _ in coloured)])
            # An option that uses the item in two ways contradicts itself, so it is made false.
            yield Constraint(tuple(sorted(x for x, times in claims.items() if times > 1)), 0, 0)
            colour = {option: helper for option, helper in sorted(coloured) if claims[option] == 1}
            alone = tuple(option for option in alone if claims[option] == 1)
            if item.low > 0 and not self._spares[item]:
                yield Constraint((*alone, *colour), 1, len(claims))
            sets = list(_exclusive_sets(list(colour), exclusive_rows))
            if alone:
                yield from (Constraint((*alone, *options), 0, 1) for options in sets or [[]])
            if len(set(colour.values())) < 2:
                continue
            most -= (len(sets) - 1) * len(colour)
            if most < 0:
                raise NoCover(TOO_MANY)
            for first, second in combinations(sets, 2):
                for helper in dict.fromkeys(map(colour.__getitem__, first)):
                    alike = [option for option in first if colour[option] == helper]
                    unlike = [option for option in second if colour[option] != helper]
                    if unlike:
                        yield Constraint((*alike, *unlike), 0, 1)

    def witness(self, options: Sequence[int]) -> tuple[int, ...]:
        """Returns the options of a cover's solution, plus the helpers that are then true."""
        true = {*options, *chain.from_iterable(filter(None, map(self._colours_of.get, options)))}
        true.update([x for item, x in self._spares.items() if true.isdisjoint(item.literals)])
        return tuple(sorted(true))


def _exclusive_sets(options: list[int], rows_of: dict[int, list[int]]) -> Iterator[list[int]]:
    """Divides the options into a few sets, each a single option or within one at-most-one row."""
    options_by_row = defaultdict(list)
    for option in options:
        for row in rows_of[option]:
            options_by_row[row].append(option)
    left = set(options)
    for candidates in sorted(options_by_row.values(), key=len, reverse=True):
        if taken := [option for option in candidates if option in left]:
            left.difference_update(taken)
            yield taken
    yield from ([option] for option in sorted(left))
