"""The errors that everyway raises on purpose. A user can read their messages with no traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

#: A user's Python file is run as a module of this name, so that its lines can be found in an error.
MODEL_MODULE = "everyway_model"

# These three limits keep a message to a few lines.
_MAX_VALUE_CHARACTERS = 60  # of a quoted value
_MAX_CHOICES = 12  # names that are listed as alternatives
_MAX_ADVICE_CHARACTERS = 300  # of a text that the user is told to type


class EverywayError(Exception):
    """The base class of the errors that everyway raises on purpose."""


class InputError(EverywayError, ValueError):
    """The error for a file, a model or an option that is wrong."""


class IllegalMove(InputError):
    """The error for a move that breaks a rule, which the message names."""


class ResourceError(EverywayError):
    """The error for time, memory, disk or workers running out before there is an answer."""


class CheckFailed(EverywayError):
    """The error for two things that disagree: a model and its rules, or a proof and its formula."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """Returns the error for an unknown name, with the closest valid name or a list of them."""
    from difflib import get_close_matches

    choices = {choice.casefold(): choice for choice in valid}
    message = f"unknown {kind} {brief(name)}"
    if near := get_close_matches(str(name)[:100].casefold(), choices, n=1):
        return InputError(f"{message}; did you mean {choices[near[0]]!r}?")
    if 0 < len(choices) <= _MAX_CHOICES:
        return InputError(f"{message}; choose from {', '.join(choices.values())}")
    return InputError(message)


def ambiguous(why: str, texts: Iterable[str]) -> InputError:
    """Returns the error for ambiguous input. `texts` has what to type for each possible meaning."""
    shown = (
        t if len(t) <= _MAX_ADVICE_CHARACTERS else f"{t[:_MAX_ADVICE_CHARACTERS]} and so on"
        for t in texts
    )
    return InputError(f"{why}; write {' or '.join(shown)}")


def brief(value: object) -> str:
    """A user's value, quoted and short enough for a message."""
    text = repr(value)
    return text if len(text) <= _MAX_VALUE_CHARACTERS else text[: _MAX_VALUE_CHARACTERS - 3] + "..."


def cause(error: Exception) -> str:
    """The system's description of the error, in lower case for use inside a message."""
    return str(getattr(error, "strerror", None) or error).lower()


@contextmanager
def errors_at(name: object) -> Iterator[None]:
    """Puts `name`, such as a file or a line, in front of any InputError from the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
