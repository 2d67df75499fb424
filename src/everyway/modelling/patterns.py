"""Turns a regular expression over the ten digits into a deterministic finite automaton."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from time import thread_time
from typing import Any

from everyway.support.errors import InputError, brief
from everyway.support.graphs import reachable

Transition = tuple[int, int, int]  # a state, the value that is read there, and the next state

# The part of Python's syntax that is taken: things to match, brackets, and repetitions that are not
# possessive. Anything else could never match a digit, or means what an automaton cannot do.
_SYNTAX = re.compile(
    r"(?:\(\?:|\\d|\[\^?(?:[0-9-]|\\d)+\]|[0-9.|()]|(?:[*+?]|\{[0-9]+\}|\{[0-9]*,[0-9]*\})(?!\+))*"
)
# The library has no limit of its own, and a short pattern can need billions of states. It is
# stopped after this much computing, which suffices for some thousands of states.
_MOST_SECONDS = 2


def automaton_for(pattern: object) -> tuple[int, list[Transition], list[int]]:
    """Returns the starting state, the transitions and the final states."""
    if not isinstance(pattern, str):
        raise InputError(f"a pattern must be text, such as '0*1+0*', not {brief(pattern)}")
    return _automaton_for(pattern)


@lru_cache(maxsize=256)
def _automaton_for(pattern: str) -> tuple[int, list[Transition], list[int]]:
    import interegular  # Imported late, because imported models bring their automata ready-made.

    fault = f"the pattern {brief(pattern)} does not parse"
    # A match is from end to end anyway.
    bare = pattern.removeprefix("^").removesuffix("$")
    taken = _SYNTAX.match(bare)
    if taken and (rest := bare[taken.end() :]):
        allowed = r"the digits 0 to 9, and . \d [ ] ( ) | * + ? {m,n}"
        raise InputError(f"{fault} at {brief(rest)}; a pattern may have only {allowed}")
    try:
        re.compile(bare)  # Python says best what is wrong.
        with _time_limit(f"the pattern {brief(pattern)} needs too many states; write it in parts"):
            machine = interegular.parse_pattern(bare).to_fsm().reduce()
    except (re.error, OverflowError) as error:
        raise InputError(f"{fault}: {error}") from None
    except (interegular.InvalidSyntax, RecursionError):
        raise InputError(f"{fault}: its brackets are unusual, or are nested too deeply") from None

    def steps_from(state: Any) -> dict[int, Any]:
        onward = machine.map.get(state, {})
        symbols = enumerate(machine.alphabet[digit] for digit in "0123456789")
        return {digit: onward[symbol] for digit, symbol in symbols if symbol in onward}

    # Stored files need the same automaton in every run, and the library's numbers vary. The
    # smallest automaton is unique, so its states are numbered in the order in which the digits
    # reach them.
    states = reachable(machine.initial, lambda state: steps_from(state).values())
    numbers = {state: number for number, state in enumerate(states)}
    transitions = [
        (number, digit, numbers[following])
        for state, number in numbers.items()
        for digit, following in steps_from(state).items()
    ]
    return 0, transitions, [numbers[state] for state in numbers if state in machine.finals]


@contextmanager
def _time_limit(message: str) -> Iterator[None]:
    """Raises InputError within the block, at its first function call after the time is up."""
    deadline = thread_time() + _MOST_SECONDS

    def on_call(*_: object) -> None:
        if thread_time() > deadline:
            raise InputError(message)

    debugger = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(debugger)
