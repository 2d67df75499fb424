"""Refuses a need or a goal that asks for a value by mistake, since it would lose solutions unseen.

A need for a value that its place never has is not always a mistake. A loop may declare moves for
every size or colour, of which only some apply, and a goal may simply be out of reach.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from numbers import Number

from everyway.modelling.games.game import Declaration, Place, Value
from everyway.modelling.games.system import System
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, brief

_CLOSE = 0.8  # how alike two words must be for one to pass as a misspelling of the other
_COMPARED = 1000  # values among which the right spelling is looked for


def refuse_slips(system: System, declarations: Sequence[Declaration]) -> None:
    """Raises InputError at the first move or goal whose need is plainly a mistake."""
    values = defaultdict[Place, dict[Value, None]](dict)
    for where, value in system.facts[1:]:
        values[where][value] = None
    unmet: Counter[tuple[int, Place, Value]] = Counter()  # by line, how often a value is asked for
    first: dict[tuple[int, Place, Value], Declaration] = {}
    for declared in cancellable(declarations):
        for where, wanted in declared.needs.items():
            if not values[where].keys() >= wanted:
                for value in sorted(wanted - values[where].keys(), key=repr):
                    unmet[declared.line, where, value] += 1
                    first.setdefault((declared.line, where, value), declared)
    on_line = Counter(declared.line for declared in declarations)
    holders = defaultdict[Value, list[Place]](list)
    for where, value in system.facts[1:] if unmet else ():
        holders[value].append(where)
    for (line, where, value), declared in cancellable(first.items()):
        own = values[where]
        # Like a square that no peg can reach, it may lack a value that places of its kind have.
        is_usual = any(not own.keys().isdisjoint(values[other]) for other in holders[value])
        # It is typed out, and not made by a loop, if every declaration from its line has it.
        is_typed = unmet[line, where, value] == on_line[line]
        is_typed &= own.keys().isdisjoint(declared.needs[where])
        if not is_usual and (advice := _advice(value, own, is_typed=is_typed)):
            what = "the goal" if declared.label is None else f"the move {brief(declared.label)}"
            fault = f"{what} needs {brief(where)} to be {brief(value)}, which it never is"
            raise InputError(f"line {line}: {fault}; {advice}")


def _advice(value: Value, own: Collection[Value], *, is_typed: bool) -> str:
    """How to mend the need, if it is plainly a mistake. `own` are the values of its place."""
    from difflib import get_close_matches

    some = [other for other, _ in zip(own, range(_COMPARED), strict=False)]
    is_of_another_kind = _kind(value) not in map(_kind, some)
    if is_of_another_kind and isinstance(value, range):
        return f"a choice of values is written as a set, as in set({value})"
    if is_of_another_kind and isinstance(value, tuple | frozenset) and _has_any(value, own):
        return f"a choice of values is written as a set, as in {brief({*value})}"
    spelt = {str(other).strip().casefold(): other for other in some}
    text = str(value).strip().casefold()
    # Names that differ in a digit are usually a series, and not a misspelling.
    near = get_close_matches(text[:100], spelt, 1, _CLOSE) if text.isalpha() else []
    is_text = isinstance(value, str)
    if (text in spelt and (is_of_another_kind or len(text) > 1)) or (is_text and near):
        return f"did you mean {brief(spelt[text if text in spelt else near[0]])}?"
    if is_typed and (is_text or is_of_another_kind):
        return f"its values are {brief(some)}; correct the value, or leave the declaration out"
    return ""


def _kind(value: Value) -> Hashable:
    return Number if isinstance(value, Number) else str if isinstance(value, str) else type(value)


def _has_any(choice: Iterable[Value], own: Collection[Value]) -> bool:
    return any(value in own for value in choice)
