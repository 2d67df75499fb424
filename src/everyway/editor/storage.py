"""Opens the one file that the editor was given, and saves without ever replacing other work."""

import os
from codecs import BOM_UTF8
from collections.abc import Mapping
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

import everyway
from everyway import InputError
from everyway.support.drafts import whole_file
from everyway.support.errors import errors_at, unknown
from everyway.support.files import decode, read_bytes, same_file, unpack

_TOML_SUFFIXES = (".toml", ".txt", "")
_BURRTOOLS_SUFFIXES = (".xmpuzzle", ".xml")


class ChangedOnDisk(InputError):
    """The error for a file that another program has written since the editor last saw it."""


class Storage:
    """The file in which the editor saves. It is fixed at the start, and the page cannot change it.

    That is the file that was opened if it holds plain TOML. For a built-in puzzle, a BurrTools file
    or a compressed one, it is a new file with the same stem.
    """

    def __init__(self, name: str, output: str | None, parameters: Mapping[str, Any]) -> None:
        """`output` names another file to save in, and `parameters` are for a BurrTools file."""
        source, is_built_in = _located(name)
        inner = source.with_suffix("") if source.suffix.lower() == ".gz" else source
        suffix = inner.suffix.lower()
        self.notes: list[str] = []
        with errors_at(name):
            if suffix not in _TOML_SUFFIXES + _BURRTOOLS_SUFFIXES:
                kind = "a Python model" if suffix == ".py" else f"a {suffix} file"
                raise InputError(f"the editor opens TOML and BurrTools files, and not {kind}")
            is_new = suffix in _TOML_SUFFIXES and inner == source and not os.path.lexists(source)
            if os.path.exists(source) and not os.path.isfile(source):
                raise InputError("the editor opens only an ordinary file")
            data = None if is_new else read_bytes(source)
            content = unpack(data or b"")
            is_burrtools = suffix in _BURRTOOLS_SUFFIXES or content.lstrip().startswith(b"<")
            if parameters and not is_burrtools:
                raise InputError("here --set only chooses the problem of a BurrTools file")
            self.first_text = "" if is_burrtools else decode(content)
        if is_burrtools:
            puzzle = everyway.load(source, parameters)
            with errors_at(name):
                self.first_text = everyway.export(puzzle, "toml")
            self.notes = [*puzzle.notes]
        is_in_place = not (is_built_in or is_burrtools or content != (data or b""))
        if output and not (is_in_place and same_file(output, source)):
            self.path, data = _new_output(output), None
        elif is_in_place:
            self.path = source
        else:
            self.path, data = _free_path(Path(inner.name) if is_built_in else inner), None
        self._on_disk = data  # the content that the editor last saw there, or None for no file

    @property
    def exists(self) -> bool:
        return self._on_disk is not None

    def _content(self) -> bytes | None:
        with errors_at(self.path):
            return read_bytes(self.path) if os.path.exists(self.path) else None

    def read(self) -> tuple[str, bytes]:
        """Returns the text that the file has now, and its content to pass to `accept`."""
        if (data := self._content()) is None:
            raise InputError(f"{self.path}: there is no such file")
        with errors_at(self.path):
            return decode(data), data

    def accept(self, data: bytes) -> None:
        """Notes that the user has seen this content, so that saving may replace it."""
        self._on_disk = data

    def save(self, text: str) -> None:
        """Writes the text, unless the file has changed on disk. One that has gone is made again."""
        line_end = "\r\n" if b"\r\n" in (self._on_disk or b"") else "\n"
        has_mark = (self._on_disk or b"").startswith(BOM_UTF8)
        data = text.replace("\n", line_end).encode("utf-8-sig" if has_mark else "utf-8")
        with whole_file(self.path) as file:
            file.write(data)
            # The check comes last, so that only the renaming of the draft follows it.
            if self._content() not in (self._on_disk, None):
                raise ChangedOnDisk(f"{self.path} has changed on disk, so it was not overwritten")
        self._on_disk = data


def _located(name: str) -> tuple[Path, bool]:
    """Returns the file that a name stands for, and whether it is that of a built-in puzzle."""
    built_in = {path.stem: path for path in Path(str(files("everyway.models"))).glob("[a-z]*.*")}
    if name.casefold() in built_in:
        return built_in[name.casefold()], True
    if not Path(name).suffix and not os.path.exists(name):
        raise InputError(f"{unknown('puzzle', name, built_in)} (a new file's name ends in .toml)")
    return Path(name), False


def _new_output(name: str) -> Path:
    if Path(name).suffix.lower() != ".toml":
        raise InputError(f"{name}: the editor saves a file whose name ends in .toml")
    if os.path.lexists(name):
        raise InputError(f"{name}: it exists already; open it, or name a new file")
    return Path(name)


def _free_path(like: Path) -> Path:
    """Returns the path with the suffix .toml, and with a number if that file exists."""
    names = (f"{like.stem}{f'-{number}' if number > 1 else ''}.toml" for number in count(1))
    return next(path for path in map(like.with_name, names) if not os.path.lexists(path))
