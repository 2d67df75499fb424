"""Changes some keys in the text of a TOML file, and leaves its layout and its comments alone."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.items import AbstractTable

from everyway.support.spelling import plain

# It matches each string and each comment, so that a '#' in a picture is not taken for a comment.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|(#[^\n]*)''', re.S
)
_UNKNOWN = object()  # stands for a value that differs from every other


def patched(
    text: str, old: Mapping[str, Any], new: Mapping[str, Any], sets: Mapping[str, Collection[str]]
) -> str:
    """Returns the text with the differences between two tables made in it.

    `sets` has the entries under [pieces] that stand for several pieces, with those pieces' names.
    Such an entry stays until one of its pieces changes, and then each gets an entry of its own.
    """
    document = tomlkit.parse(text)
    for key in _changed(old, new):
        if key == "pieces" and key in new:
            _patch_pieces(_table(document, key), old.get(key, {}), new[key], sets)
        elif key == "marbles" and key in new:
            marbles = _table(document, key)
            for name in _changed(old.get(key, {}), new[key]):
                _put(marbles, name, new[key].get(name))
        else:
            _put(document, _spelt(document, key), new.get(key))
    return _with_comments_of(text, document.as_string())


def rewritten(text: str, keys: Collection[str], new: Mapping[str, Any]) -> str:
    """Returns the text in which each of these keys has its new value, or is gone."""
    typed = {plain(key): value for key, value in tomlkit.parse(text).unwrap().items()}
    old: dict[str, Any] = {key: _UNKNOWN for key in typed if key in keys}
    for key in old.keys() & {"pieces", "marbles"}:
        old[key] = dict.fromkeys(_entries(typed[key]), _UNKNOWN)
    return patched(text, old, new, {})


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [key for key in {**old, **new} if old.get(key) != new.get(key)]


def _spelt(table: Mapping[str, Any], key: str) -> str:
    """Returns the key as the table spells it, such as "Colors" for "colours"."""
    return next((typed for typed in table if plain(typed) == key), key)


def _entries(value: Any) -> Mapping[str, Any]:
    """Returns the entries of a table, or those that `pieces = "pentominoes"` is short for."""
    if isinstance(value, Mapping):
        return value
    names = [value] if isinstance(value, str) else value
    return {name.strip(): {"set": str(name)} for name in names}


def _table(document: tomlkit.TOMLDocument, key: str) -> Any:
    """Returns the table of this key, after making one if need be."""
    key = _spelt(document, key)
    if not isinstance(document.get(key), Mapping):
        table = tomlkit.table()
        for name, value in _entries(document.pop(key, {})).items():
            _put(table, name, value)
        document[key] = table
    return document[key]


def _patch_pieces(
    table: Any, old: Mapping[str, Any], new: Mapping[str, Any], sets: Mapping[str, Collection[str]]
) -> None:
    old = dict(old)
    for entry, names in sets.items():
        if any(old.get(name) != new.get(name) for name in names):
            del table[entry]
            old = {name: fields for name, fields in old.items() if name not in names}
    if len(old) == len(new) and isinstance(table, AbstractTable):
        for typed, name in zip([*old], new, strict=True):
            if typed not in new and name not in old and name not in table:
                # The piece was renamed. tomlkit has no public way to keep an entry's place then.
                table.value._replace(typed, name, tomlkit.item(table.value.item(typed)))
                old[name] = old.pop(typed)
    for name in _changed(old, new):
        before, after = old.get(name), new.get(name)
        if after and isinstance(before, Mapping) and isinstance(table.get(name), Mapping):
            fields = _changed(before, after)
            # The picture `colours` lies over the shape, so the two are written in one style.
            pictures = [key for key in ("shape", "at", "colours") if key in after]
            for key in dict.fromkeys(fields + pictures * any(key in pictures for key in fields)):
                spelling = key if key.startswith("colour") else _spelt(table[name], key)
                _put(table[name], spelling, after.get(key))
        else:
            is_only_shape = after and [*after] == ["shape"]
            _put(table, name, after["shape"] if after and is_only_shape else after)


def _put(table: MutableMapping[str, Any], key: str, value: Any) -> None:
    """Sets a key, or removes it if the value is None."""
    if value is None:
        table.pop(key, None)
    elif isinstance(value, Mapping) and isinstance(table.get(key), AbstractTable):
        for field in [*table[key], *value]:
            _put(table[key], field, value.get(field))
    else:
        table[key] = _item(value)


def _item(value: Any) -> Any:
    """Returns the value in the layout that suits a puzzle file."""
    if isinstance(value, Mapping):
        fields = (f"{key} = {tomlkit.item(entry).as_string()}" for key, entry in value.items())
        return tomlkit.value(f"{{ {', '.join(fields)} }}")
    if isinstance(value, str) and value.endswith("\n"):  # a picture with a line for each row
        lines = (tomlkit.item(line).as_string()[1:-1] for line in value.split("\n"))
        return tomlkit.value('"""\n' + "\n".join(lines) + '"""')
    return value


def _with_comments_of(old: str, new: str) -> str:
    """Returns the new text, followed by any comment that stood inside a value which has gone."""
    before, after = (
        Counter(comment.rstrip() for comment in _STRING_OR_COMMENT.findall(text) if comment)
        for text in (old, new)
    )
    lost = "".join(f"{comment}\n" for comment in (before - after).elements())
    return f"{new.rstrip()}\n\n{lost}" if lost else new
