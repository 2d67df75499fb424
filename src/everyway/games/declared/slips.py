"""Refuses a move or a goal that needs a value by mistake, which would silently lose solutions.

Such a mistake is a *slip*, like needing "of" where a lamp is "on" or "off". A need for a value that
its place never has is not always a slip. A loop may declare moves for every size or colour, of
which only some apply, and a goal may simply be out of reach.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from numbers import Number

from everyway.games.game import Declaration, Place, Value
from everyway.games.system import System
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, brief

# Words with this difflib ratio count as misspellings of each other. One wrong letter in four
# reaches it.
_MIN_SIMILARITY = 0.75
# A suspect value is compared with this many values of its place. More would slow down loading.
_MAX_VALUES_COMPARED = 1000


def refuse_slips(
    system: System, moves: Sequence[Declaration], goals: Sequence[Declaration]
) -> None:
    """Raises InputError at the first move or goal whose need is plainly a mistake."""
    places = _PlaceValues(system)
    # The impossible needs that were accepted in moves. A goal that repeats one has not misspelt it.
    asked: set[tuple[Place, Value]] = set()
    for declarations in (moves, goals):
        on_line = Counter(declared.line for declared in declarations)
        unmet = [(d, need) for d in cancellable(declarations) for need in places.unmet(d)]
        # For a line and a value: how many declarations from that line need the value in vain.
        askers = Counter((line, v) for _, line, v in {(id(d), d.line, v) for d, (_, v) in unmet})
        # Each need is judged once for each line, at the first declaration that has it.
        firsts = {(declared.line, need): declared for declared, need in reversed(unmet)}
        for (line, (where, value)), declared in cancellable(reversed(firsts.items())):
            # If every declaration from this line needs the value, the author typed it. Otherwise a
            # loop produced it.
            is_typed = askers[line, value] == on_line[line] and (where, value) not in asked
            advice = places.wrong_type(where, value)
            if is_typed and not advice:
                advice = places.misspelling(declared, where, value)
            if advice:
                what = "the goal" if declarations is goals else f"the move {brief(declared.label)}"
                fault = f"{what} needs {brief(where)} to be {brief(value)}, which it never is"
                raise InputError(f"line {line}: {fault}; {advice}")
        asked.update(need for _, need in unmet)


class _PlaceValues:
    """The values that each place can have. It refuses a place that has both 1 and "1"."""

    def __init__(self, system: System) -> None:
        self._values = defaultdict[Place, dict[Value, None]](dict)
        self._holders = defaultdict[Value, list[Place]](list)  # the places that can have each value
        for where, value in cancellable(system.facts[1:]):
            self._values[where][value] = None
            self._holders[value].append(where)
        for where, values in self._values.items():
            if twin := next((str(v) for v in values if type(v) is int and str(v) in values), None):
                raise InputError(
                    f"{brief(where)} can be both the number {twin} and the text {twin!r}; "
                    "write it in the same way in the start and in all moves"
                )

    def unmet(self, declared: Declaration) -> Iterator[tuple[Place, Value]]:
        """Each value that the declaration asks for, and that its place never has."""
        for where, wanted in declared.needs.items():
            if not (values := self._values[where].keys()) >= wanted:
                yield from ((where, value) for value in sorted(wanted - values, key=repr))

    def wrong_type(self, where: Place, value: Value) -> str:
        """Returns advice if the value is right but for its type, such as "1" for 1, or else ""."""
        values = self._values[where]
        if isinstance(value, tuple | frozenset) and not values.keys().isdisjoint(value):
            is_choice = _kind(value) not in map(_kind, islice(values, _MAX_VALUES_COMPARED))
            return f"a choice is written as a set, as in {brief({*value})}" if is_choice else ""
        is_digits = isinstance(value, str) and value.isdecimal() and len(value) < 19
        twin = int(str(value)) if is_digits else str(value)
        return f"did you mean {brief(twin)}?" if twin in values else ""

    def misspelling(self, declared: Declaration, where: Place, value: Value) -> str:
        """Returns advice for a typed value that looks wrong, or "" if it may be intended."""
        from difflib import get_close_matches

        values = self._values[where]
        text = str(value).strip().casefold()
        sample = [*islice(values, _MAX_VALUES_COMPARED)]
        words = {word.strip().casefold(): word for word in sample if isinstance(word, str)}
        otherwise = "if it is meant never to hold, write set() in its place"
        # Names that differ in a digit are usually a series, and not a misspelling.
        near = get_close_matches(text[:100], words, 1, _MIN_SIMILARITY if text.isalpha() else 1)
        if near and words[near[0]] not in declared.needs[where]:
            return f"did you mean {brief(words[near[0]])}? {otherwise.capitalize()}"
        # It is normal for a place to lack a value that similar places have, as with a square that
        # no peg can reach.
        is_usual = any(values.keys() & self._values[other].keys() for other in self._holders[value])
        can_be_met = not values.keys().isdisjoint(declared.needs[where])  # by another of its values
        is_suspect = _kind(value) not in map(_kind, sample) or (
            isinstance(value, str) and len(values) > 1
        )
        if is_suspect and not (is_usual or can_be_met):
            return f"its values are {brief(sample)}; {otherwise}"
        return ""


def _kind(value: Value) -> Hashable:
    """Returns the value's type, with all numbers as one type and all strings as another."""
    if isinstance(value, Number):
        return Number
    return str if isinstance(value, str) else type(value)
