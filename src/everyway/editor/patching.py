"""Changes some keys in the text of a TOML file, and leaves its layout and its comments alone."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping
from contextlib import suppress
from itertools import count
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Item, Table

from everyway.editor.reading import entries_of
from everyway.support.spelling import plain

# A token is a string, a comment or a bare word. Matching all three keeps a '#' in a picture from
# being taken for a comment.
_TOKEN = re.compile(
    r'''"""(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|#[^\n]*|[\w-]+''', re.S
)
_UNKNOWN = object()  # stands for a value that differs from every other


def attempts(
    text: str,
    old: Mapping[str, Any] | None,
    new: Mapping[str, Any],
    sets: Mapping[str, Collection[str]],
    keys: Collection[str],
) -> Iterator[str]:
    """Yields texts in which each of the keys has its `new` value or is gone, gentlest first.

    The first changes only what differs from `old`, if that is given. The second writes all the keys
    again in their places. The last is a new document, for the few layouts that tomlkit cannot edit.

    `sets` has the entries under [pieces] that stand for several pieces, with those pieces' names.
    Such an entry stays until one of its pieces changes, and then each gets an entry of its own.
    """
    typed = {plain(key): value for key, value in tomllib.loads(text).items()}
    unknown: dict[str, Any] = {key: _UNKNOWN for key in typed if key in keys}
    for key in unknown.keys() & {"pieces", "marbles"}:
        unknown[key] = dict.fromkeys(entries_of(typed[key]), _UNKNOWN)
    others = {key: value for key, value in typed.items() if key not in keys}
    ways = [(text, old, sets), (text, unknown, {}), (tomlkit.dumps(others), {}, {})]
    for start, before, groups in ways:
        if before is None:
            continue
        with suppress(TOMLKitError, LookupError, ValueError):
            changed = _with_comments_of(text, _patched(start, before, new, groups))
            if {*map(plain, tomllib.loads(changed))} - {*keys} == {*others}:
                yield changed


def renamed(text: str, old: str, new: str) -> str:
    """Returns the text with a piece's new name in its entry and under [conditions].

    To learn what each occurrence of the name is, it numbers them all and reads the text again.
    """

    def replaced(by_number: Callable[[int], str | None]) -> str:
        numbers = count()
        spellings = (old, f"'{old}'", tomlkit.item(old).as_string())
        return _TOKEN.sub(lambda t: (t[0] in spellings and by_number(next(numbers))) or t[0], text)

    try:
        numbered = tomllib.loads(replaced(lambda number: f'"<name {number}>"'))
    except tomllib.TOMLDecodeError:  # A name such as 1 may also be part of a number.
        return text
    table = {plain(key): value for key, value in numbered.items()}
    entries, conditions = entries_of(table.get("pieces", {})), str(table.get("conditions"))

    def spelling(number: int) -> str | None:
        if f"<name {number}>" in entries:
            return tomlkit.key(new).as_string()
        return tomlkit.item(new).as_string() if f"<name {number}>" in conditions else None

    return replaced(spelling)


def _patched(
    text: str, old: Mapping[str, Any], new: Mapping[str, Any], sets: Mapping[str, Collection[str]]
) -> str:
    document = tomlkit.parse(text)
    added = {}
    for key in _changed(old, new):
        if key == "pieces" and key in new:
            _patch_pieces(_table(document, key), old.get(key, {}), new[key], sets)
        elif key == "marbles" and key in new:
            marbles = _table(document, key)
            for name in _changed(old.get(key, {}), new[key]):
                _put(marbles, name, new[key].get(name))
        elif key in new and _spelt(document, key) not in document and key != "family":
            added[key] = _item(new[key]).as_string()
        else:
            _put(document, _spelt(document, key), new.get(key))
    # tomlkit would put a new key just above the first table, and so under that table's comment.
    # Instead, each is added to the end of the line of the key that comes before it in `new`.
    items = {plain(key.key): item for key, item in document.body if key}
    previous = items["family"]
    for key in new:
        if key in added:
            line = f"\n{key} = {added[key]}\n"
            previous.trivia.trail = previous.trivia.trail.removesuffix("\n") + line
        elif key in items and not isinstance(items[key], Table):
            previous = items[key]
    return document.as_string()


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [key for key in {**old, **new} if old.get(key) != new.get(key)]


def _spelt(table: Mapping[str, Any], key: str) -> str:
    """Returns the key as the table spells it, such as "Colors" for "colours"."""
    return next((typed for typed in table if plain(typed) == key), key)


def _table(document: tomlkit.TOMLDocument, key: str) -> Any:
    """Returns the table of this key, after making one if need be."""
    key = _spelt(document, key)
    if not isinstance(document.get(key), Mapping):
        table = tomlkit.table()
        for name, value in entries_of(document.pop(key, {})).items():
            _put(table, name, value)
        document[key] = table
    return document[key]


def _patch_pieces(
    table: Any, old: Mapping[str, Any], new: Mapping[str, Any], sets: Mapping[str, Collection[str]]
) -> None:
    has_headings = isinstance(table, Table) and table.is_super_table()  # as in [pieces.L]
    for entry, names in sets.items():
        if any(old.get(name) != new.get(name) for name in names):
            del table[entry]
            old = {name: fields for name, fields in old.items() if name not in names}
    for name in _changed(old, new):
        before, after, entry = old.get(name), new.get(name), table.get(name)
        if not after:
            table.pop(name, None)
        elif isinstance(entry, MutableMapping) and isinstance(before, Mapping):
            fields = _changed(before, after)
            # The picture `colours` lies over the shape, so the two are written in one style.
            pictures = [key for key in ("shape", "at", "colours") if key in after]
            for key in dict.fromkeys(fields + pictures * any(key in pictures for key in fields)):
                _put(entry, key if key.startswith("colour") else _spelt(entry, key), after.get(key))
        elif isinstance(entry, MutableMapping):
            for key in [*entry, *after]:
                _put(entry, key, after.get(key))
        elif has_headings:
            table[name] = dict(after)
        else:
            _put(table, name, after["shape"] if [*after] == ["shape"] else after)


def _put(table: MutableMapping[str, Any], key: str, value: Any) -> None:
    """Sets a key, or removes it if the value is None."""
    typed = table.get(key)
    if value is None:
        table.pop(key, None)
    elif isinstance(typed, list) and isinstance(value, list) and len(typed) == len(value):
        for index, entry in enumerate(value):  # This keeps the comment on each layer of a solid.
            typed[index] = entry
    else:
        table[key] = _item(value)


def _item(value: Any) -> Item:
    """Returns the value in the layout that suits a puzzle file."""
    if isinstance(value, Mapping):
        fields = (f"{key} = {tomlkit.item(entry).as_string()}" for key, entry in value.items())
        return tomlkit.value(f"{{ {', '.join(fields)} }}")
    if isinstance(value, str) and value.endswith("\n"):  # a picture with a line for each row
        lines = (tomlkit.item(line).as_string()[1:-1] for line in value.split("\n"))
        return tomlkit.value('"""\n' + "\n".join(lines) + '"""')
    item: Item = tomlkit.item(value)
    return item


def _with_comments_of(old: str, new: str) -> str:
    """Returns the new text, followed by any comment that stood with a value which has gone."""
    before, after = (
        Counter(token.rstrip() for token in _TOKEN.findall(text) if token.startswith("#"))
        for text in (old, new)
    )
    lost = "".join(f"{comment}\n" for comment in (before - after).elements())
    return f"{new.rstrip()}\n\n{lost}" if lost else new
