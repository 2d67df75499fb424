"""Small helpers for text that people read."""

import json
import re
from collections.abc import Iterable, Mapping

JSON_VERSION = 1  # of the JSON that the commands write

# Controls, line separators, direction overrides and what XML forbids.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Python limits the digits that `str` gives. An integer of fewer bits is within any such limit.
_MAX_PLAIN_BITS = 2000
_encode = json.JSONEncoder(ensure_ascii=False).encode


def printable(text: str) -> str:
    """Returns the text with every character that could control a terminal written as an escape."""
    return text if text.isprintable() else _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def digits(number: int) -> str:
    """`str(number)`, without Python's limit of 4300 digits."""
    if number.bit_length() < _MAX_PLAIN_BITS:
        return str(number)
    from decimal import Decimal

    return str(Decimal(number))


def grouped(number: int) -> str:
    """The digits with a comma after each thousand, unless they are too many for that to help."""
    return f"{number:,}" if number.bit_length() < _MAX_PLAIN_BITS else digits(number)


def json_text(value: object) -> str:
    """Returns JSON that keeps non-ASCII letters, but escapes what could control a terminal."""
    text = _encode(value)
    return text if text.isprintable() else _UNSAFE.sub(lambda c: f"\\u{ord(c[0]):04x}", text)


def to_json(fields: Mapping[str, object]) -> str:
    """Returns a JSON object on one line. Integers directly in it may have any length."""
    texts = {key: digits(v) if type(v) is int else json_text(v) for key, v in fields.items()}
    return "{" + ", ".join(f"{json.dumps(key)}: {text}" for key, text in texts.items()) + "}"


def json_document(puzzle: str, **fields: object) -> str:
    """Returns a command's JSON answer: the version, the puzzle's name, and the fields."""
    return to_json({"version": JSON_VERSION, "puzzle": puzzle, **fields})


def whole_number(text: str) -> int:
    """The inverse of `digits`."""
    from decimal import Decimal

    return int(Decimal(text))


def width(text: str) -> int:
    """Returns the number of columns that the text takes on a terminal."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def characters(text: str) -> list[str]:
    """Splits the text into graphemes, so that an emoji or an accented letter is one item."""
    if text.isascii():
        return list(text)
    from wcwidth import iter_graphemes

    return list(iter_graphemes(text))


def pad(text: str, columns: int) -> str:
    """The text with spaces after it, to this width on a terminal."""
    return text + " " * (columns - width(text))


def plural(count: int, noun: str) -> str:
    """The count with its noun, as in "1 way" or "2 ways"."""
    return f"{digits(count)} {noun}{'' if count == 1 else 's'}"


def dotted(level: Iterable[int]) -> str:
    """Joins numbers by dots, as in 98.2.4.2, which is how the level of a burr puzzle is written."""
    return ".".join(map(str, level))


def duration(seconds: float) -> str:
    """The time in the largest unit of which it is at least two."""
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.0f} s"
