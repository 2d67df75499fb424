"""Reads and writes the parts of a TOML puzzle file that all families share.

The readers forgive differences of spelling, such as "Color" for "colours", and refuse anything
whose meaning is unclear.
"""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from everyway.families.picture_lines import Quoted
from everyway.families.puzzle import COUNTS, Puzzle
from everyway.families.writing import file_text
from everyway.support import limits
from everyway.support.errors import InputError, brief, errors_at, unknown
from everyway.support.spelling import plain as plain
from everyway.support.spelling import repaired
from everyway.support.text import digits, json_text, whole_number

VERSION = 1
COMMON_KEYS = ("version", "family", "title", "source", "expect")

quoted = json_text  # Strings and arrays of strings are written in TOML as they are in JSON.

_QUOTES = re.compile("\"{3}|'{3}")


def parse(text: str) -> dict[str, Any]:
    """Returns the table that the text holds, even if a word processor has changed its quotes."""
    limits.require(len(text), limits.TOML_BYTES, "characters in the file")
    try:
        try:
            return _loads(text)
        except tomllib.TOMLDecodeError:
            return _loads(repaired(text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(_syntax_message(str(error), text)) from None
    except RecursionError:
        raise InputError("arrays or tables are nested too deeply") from None
    except ValueError:
        raise InputError("a number is too long; write it as a string of digits") from None


def _loads(text: str) -> dict[str, Any]:
    """Parses TOML, and returns each string of several lines as a `Quoted`.

    The parser does not report the column in which a string began, but a picture's first row depends
    on it.
    """
    # A backslash after the quotes would swallow the gaps before the first row.
    text = re.sub(r'"""\\ *\n(?=[^"\\]*""")', '"""\n', text)
    tails = ((line, _QUOTES.split(line)[1:]) for line in text.split("\n"))
    # The column of the text that follows the last triple quote of a line, by that text.
    columns = {parts[-1]: len(line) - len(parts[-1]) for line, parts in tails if parts}

    def marked(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: marked(entry) for key, entry in value.items()}
        if isinstance(value, list):
            return list(map(marked, value))
        if isinstance(value, str) and "\n" in value:
            value = Quoted(value)
            value.column = columns.get(value.partition("\n")[0])
        return value

    entries: dict[str, Any] = marked(tomllib.loads(text))
    return entries


def _syntax_message(message: str, text: str) -> str:
    """Returns the parser's complaint, with the line that it is about."""
    match = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", message, re.S)
    if not match:
        return f"not valid TOML: {message}"
    line = text.split("\n")[int(match[2]) - 1].strip()
    hint = "; text needs quotes" if re.fullmatch(r"""[^=]+=[^"'\[{]+""", line) else ""
    return f"line {match[2]}, column {match[3]}: {match[1].lower()} in {brief(line)}{hint}"


def table(value: object, keys: Collection[str] | None = None) -> dict[str, Any]:
    """Checks that the value is a table, and returns it.

    If `keys` are given, no others are allowed, and each is returned in its standard spelling.
    """
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise InputError(f"must be a table of names and values, not {brief(value)}")
    if keys is None:
        return dict(value)
    entries = {}
    for typed, entry in value.items():
        key = plain(typed)
        if key not in keys:
            raise unknown("key", typed, keys)
        if key in entries:
            raise InputError(f"the key {key!r} is given twice")
        entries[key] = entry
    return entries


def required(entries: Mapping[str, Any], key: str) -> Any:
    if key not in entries:
        raise InputError(f"the key {key!r} is missing")
    return entries[key]


def choice(entries: Mapping[str, Any], key: str, choices: Iterable[str], default: str) -> str:
    """Returns the one of the choices that the key's value names, in any spelling."""
    value = entries.get(key, default)
    by_spelling = {plain(option): option for option in choices}
    if not isinstance(value, str) or plain(value) not in by_spelling:
        raise unknown(key, value, by_spelling.values())
    return by_spelling[plain(value)]


def match_name(name: str, choices: Iterable[str], kind: str) -> str:
    """Returns the choice that equals the name, apart from letter case and leading zeros.

    `kind` says what the name is of, for the message if there is no such choice, or several.
    """
    choices = list(choices)
    alike = {k for k in choices if k.casefold().lstrip("0") == name.casefold().lstrip("0")}
    if len(alike) != 1 and name not in alike:
        raise unknown(kind, name, choices)
    return name if name in alike else alike.pop()


def texts(value: object) -> list[str]:
    """Returns a string or an array of strings as a list. A whole number counts as its digits."""
    values = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(text, str) or type(text) is int for text in values):
        raise InputError(f"expected names, not {brief(value)}")
    return [text if isinstance(text, str) else str(text) for text in values]


def names(value: object) -> list[str]:
    """Returns a string or an array of strings as a list, with each string stripped."""
    return [text.strip() for text in texts(value)]


def count(value: object, limit: int | None = limits.COUNT) -> int:
    """Returns a whole number from 0 to the limit, which may be written as text or a float."""
    if isinstance(value, str) and value.strip().isdecimal():
        value = whole_number(value.strip())
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if not isinstance(value, int) or isinstance(value, bool):
        raise InputError(f"a count must be a whole number, not {brief(value)}")
    if value < 0:
        raise InputError(f"a count cannot be negative, and this is {value}")
    if limit is not None:
        limits.require(value, limit, "copies")
    return value


def expectations(value: object) -> dict[str, int]:
    """Returns the counts and the optimum that stand under `[expect]`."""
    with errors_at("expect"):
        entries = table(value, [*COUNTS, "optimum"])
        return {  # Only an optimum may be negative.
            key: number if key == "optimum" and type(number) is int else count(number, None)
            for key, number in entries.items()
        }


def read_common(entries: Mapping[str, Any], puzzle: Puzzle) -> None:
    """Sets the puzzle's title, source and expected counts from the keys of its file."""
    for key in ("title", "source"):
        text = entries.get(key, "")
        if not isinstance(text, str):
            raise InputError(f"{key}: must be text in quotes, not {brief(text)}")
        setattr(puzzle, key, text)
    with errors_at("expect"):
        expect = table(entries.get("expect", {}), [*COUNTS, "optimum", "take_apart"])
        with errors_at("take_apart"):
            apart = table(expect.pop("take_apart", {}), [*COUNTS, "assemblies", "level"])
            puzzle.expect_apart = {key: count(number, None) for key, number in apart.items()}
    puzzle.expect = expectations(expect)


def refuse_slips(slips: Sequence[str], data: Mapping[str, Any], puzzle: Puzzle) -> None:
    """Raises the first of `slips`, the messages about well-formed input that looks mistaken.

    A file that everyway wrote is exempt, since it means just what it says. Such a file is
    recognised by writing its puzzle again, which gives the same table.
    """
    if slips and not ("version" in data and tomllib.loads(file_text(puzzle, "toml") or "") == data):
        raise InputError(slips[0])


def key(name: str) -> str:
    """Returns the name as a TOML key, in quotes only if it needs them."""
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else quoted(name)


def block(rows: Iterable[str]) -> str:
    """Returns a TOML string with one line for each row."""
    return '"""\n' + "".join(quoted(row)[1:-1] + "\n" for row in rows) + '"""'


def document(puzzle: Puzzle, body: Iterable[str]) -> str:
    """Returns a whole file, with the family's lines between those that all families have."""
    lines = [f"version = {VERSION}", f"family = {quoted(puzzle.family)}"]
    texts = {"title": puzzle.title, "source": puzzle.source}
    lines += [*(f"{name} = {quoted(text)}" for name, text in texts.items() if text), *body]
    for heading, counts in (("expect", puzzle.expect), ("expect.take_apart", puzzle.expect_apart)):
        if counts:
            lines.append(f"\n[{heading}]")
        for name, number in counts.items():
            # A TOML integer has 64 bits, so a larger count is written as a string.
            lines.append(f"{name} = {number if number < 2**63 else quoted(digits(number))}")
    return "\n".join(lines) + "\n"
