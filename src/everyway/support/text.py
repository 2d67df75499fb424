"""Small helpers for text that people read."""

import json
import re
from collections.abc import Iterable, Mapping

JSON_VERSION = 1

# Controls, line separators, direction overrides and what XML forbids.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def printable(text: str) -> str:
    """A user's text, with anything that could steer a terminal spelt out as an escape."""
    return text if text.isprintable() else _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def digits(number: int) -> str:
    """`str(number)`, without Python's limit of 4300 digits."""
    if number.bit_length() < 2000:  # within the lowest limit that Python can be set to
        return str(number)
    from decimal import Decimal

    return str(Decimal(number))


def grouped(number: int) -> str:
    """The digits with a comma after each thousand, unless they are too many for that to help."""
    return f"{number:,}" if number.bit_length() < 2000 else digits(number)


def json_text(value: object) -> str:
    """JSON in which any language stays legible, and nothing could steer a terminal."""
    text = _encode(value)
    return text if text.isprintable() else _UNSAFE.sub(lambda c: f"\\u{ord(c[0]):04x}", text)


def to_json(fields: Mapping[str, object]) -> str:
    """One object on one line. Its own integers may be of any length."""
    texts = {key: digits(v) if type(v) is int else json_text(v) for key, v in fields.items()}
    return "{" + ", ".join(f"{json.dumps(key)}: {text}" for key, text in texts.items()) + "}"


def json_document(puzzle: str, **fields: object) -> str:
    """An answer about the puzzle of this name, as every command writes it."""
    return to_json({"version": JSON_VERSION, "puzzle": puzzle, **fields})


def whole_number(text: str) -> int:
    """The inverse of `digits`."""
    from decimal import Decimal

    return int(Decimal(text))


def width(text: str) -> int:
    """Columns on a terminal."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def characters(text: str) -> list[str]:
    """Characters as a reader sees them: an emoji or an accented letter is one."""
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
    """The level of an assembly as it is usually written, such as 98.2.4.2."""
    return ".".join(map(str, level))


def duration(seconds: float) -> str:
    """The time in the largest unit of which it is at least two."""
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.0f} s"
