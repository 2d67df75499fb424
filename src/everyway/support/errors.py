"""The errors that everyway raises on purpose. Each message is complete as it stands."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

#: The name of the module in which a model's file is run, by which an error finds the user's line.
MODEL_MODULE = "everyway_model"

# To keep a message to a line or two: the characters of a value, and the choices that are listed.
_LONGEST_VALUE, _MOST_CHOICES = 60, 12
_LONGEST_ADVICE = 300  # characters of one text that a message says to type


class EverywayError(Exception):
    """Base of all the others."""


class InputError(EverywayError, ValueError):
    """A file, a model or an option is wrong."""


class IllegalMove(InputError):
    """A move breaks a rule, which the message names."""


class ResourceError(EverywayError):
    """Time, memory, disk or workers ran out before there was an answer."""


class CheckFailed(EverywayError):
    """Two things that must agree do not: a model and its rules, or a proof and its formula."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest right one."""
    from difflib import get_close_matches

    choices = {choice.casefold(): choice for choice in known}
    message = f"unknown {kind} {brief(name)}"
    if near := get_close_matches(str(name)[:100].casefold(), choices, n=1):
        return InputError(f"{message}; did you mean {choices[near[0]]!r}?")
    if 0 < len(choices) <= _MOST_CHOICES:
        return InputError(f"{message}; choose from {', '.join(choices.values())}")
    return InputError(message)


def ambiguous(why: str, texts: Iterable[str]) -> InputError:
    """The error for input with several readings, with the text to type for each."""
    shown = (t if len(t) <= _LONGEST_ADVICE else f"{t[:_LONGEST_ADVICE]} and so on" for t in texts)
    return InputError(f"{why}; write {' or '.join(shown)}")


def brief(value: object) -> str:
    """A user's value, quoted and short enough for a message."""
    text = repr(value)
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 3] + "..."


def cause(error: Exception) -> str:
    """The system's description of the error, in lower case for use inside a message."""
    return str(getattr(error, "strerror", None) or error).lower()


@contextmanager
def place(name: object) -> Iterator[None]:
    """Puts a file's name, or a place in it, in front of any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
