"""Refuses a need or a goal that asks for a value by mistake, since it would lose solutions unseen.

A need for a value that its place never has is not always a mistake. A loop may declare moves for
every size or colour, of which only some apply, and a goal may simply be out of reach.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from numbers import Number

from everyway.games.declared.game import Declaration, Place, Value
from everyway.games.system import System
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, brief

_CLOSE = 0.75  # how alike two words must be for one to pass as a misspelling of the other
_COMPARED = 1000  # values among which the right spelling is looked for


def refuse_slips(
    system: System, moves: Sequence[Declaration], goals: Sequence[Declaration]
) -> None:
    """Raises InputError at the first move or goal whose need is plainly a mistake."""
    places = _Places(system)
    asked: set[tuple[Place, Value]] = set()  # by moves, although it never holds
    for declarations in (moves, goals):
        on_line = Counter(declared.line for declared in declarations)
        unmet = [(own, need) for own in cancellable(declarations) for need in places.unmet(own)]
        askers = Counter((line, v) for _, line, v in {(id(d), d.line, v) for d, (_, v) in unmet})
        firsts = {(declared.line, need): declared for declared, need in reversed(unmet)}
        for (line, (where, value)), declared in cancellable(reversed(firsts.items())):
            # The value was typed out, and not made by a loop, if all from its line ask for it.
            is_typed = askers[line, value] == on_line[line] and (where, value) not in asked
            advice = places.wrong_type(where, value)
            if is_typed and not advice:
                advice = places.misspelling(declared, where, value)
            if advice:
                what = "the goal" if declarations is goals else f"the move {brief(declared.label)}"
                fault = f"{what} needs {brief(where)} to be {brief(value)}, which it never is"
                raise InputError(f"line {line}: {fault}; {advice}")
        asked.update(need for _, need in unmet)


class _Places:
    """The values that each place can have. It refuses a place that has both 1 and "1"."""

    def __init__(self, system: System) -> None:
        self._values = defaultdict[Place, dict[Value, None]](dict)
        self._holders = defaultdict[Value, list[Place]](list)
        for where, value in cancellable(system.facts[1:]):
            self._values[where][value] = None
            self._holders[value].append(where)
        for where, own in self._values.items():
            if twin := next((str(v) for v in own if type(v) is int and str(v) in own), None):
                raise InputError(
                    f"{brief(where)} can be both the number {twin} and the text {twin!r}; "
                    "write it in the same way in the start and in all moves"
                )

    def unmet(self, declared: Declaration) -> Iterator[tuple[Place, Value]]:
        """Each value that the declaration asks for, and that its place never has."""
        for where, wanted in declared.needs.items():
            if not (own := self._values[where].keys()) >= wanted:
                yield from ((where, value) for value in sorted(wanted - own, key=repr))

    def wrong_type(self, where: Place, value: Value) -> str:
        """How to mend a need that stands for some of the place's values, but has another type."""
        own = self._values[where]
        if isinstance(value, tuple | frozenset) and not own.keys().isdisjoint(value):
            is_choice = _kind(value) not in map(_kind, islice(own, _COMPARED))
            return f"a choice is written as a set, as in {brief({*value})}" if is_choice else ""
        is_digits = isinstance(value, str) and value.isdecimal() and len(value) < 19
        twin = int(str(value)) if is_digits else str(value)
        return f"did you mean {brief(twin)}?" if twin in own else ""

    def misspelling(self, declared: Declaration, where: Place, value: Value) -> str:
        """How to mend a value that was typed out, unless it may be out of reach on purpose."""
        from difflib import get_close_matches

        own, text = self._values[where], str(value).strip().casefold()
        some = [*islice(own, _COMPARED)]
        words = {word.strip().casefold(): word for word in some if isinstance(word, str)}
        otherwise = "if it is meant never to hold, write set() in its place"
        # Names that differ in a digit are usually a series, and not a misspelling.
        near = get_close_matches(text[:100], words, 1, _CLOSE if text.isalpha() else 1)
        if near and words[near[0]] not in declared.needs[where]:
            return f"did you mean {brief(words[near[0]])}? {otherwise.capitalize()}"
        # Like a square that no peg can reach, it may lack a value that places of its kind have.
        is_usual = any(own.keys() & self._values[other].keys() for other in self._holders[value])
        is_one_choice = not own.keys().isdisjoint(declared.needs[where])
        is_odd = _kind(value) not in map(_kind, some) or (isinstance(value, str) and len(own) > 1)
        if is_odd and not (is_usual or is_one_choice):
            return f"its values are {brief(some)}; {otherwise}"
        return ""


def _kind(value: Value) -> Hashable:
    return Number if isinstance(value, Number) else str if isinstance(value, str) else type(value)
