"""The file of a checkpoint: an SQLite database with a log of entries in compressed JSON.

Each entry is written in one transaction, so a crash never leaves half of one. It is stored with a
digest that covers all entries up to it, so damage is noticed. The first entry says what the log
is for.
"""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, ResourceError
from everyway.support.files import FilePath

VERSION = 1
#: The key under which the first entry names the command that began the log.
COMMAND_KEY = "the command"
_APPLICATION = int.from_bytes(b"EVRY")  # marks an SQLite file as ours

_DAMAGED = "the checkpoint is damaged; name another file to start afresh"
_FAULTS = {
    ("SQLITE_BUSY", "SQLITE_LOCKED"): "the checkpoint is in use by another run",
    ("SQLITE_CANTOPEN", "SQLITE_READONLY"): "cannot be opened for writing",
    ("SQLITE_NOTADB",): "this is not a checkpoint, or it is damaged",
}

LogEntry = dict[str, Any]


class Log:
    """An append-only list of entries in a file, which is locked while it is open."""

    def __init__(self, path: FilePath, first: Mapping[str, Any]) -> None:
        """Checks the log that is in the file, or begins one with the entry `first`."""
        self._path = os.fspath(path)
        self._digest = b""
        #: How many entries there are.
        self.length = 0
        with self._errors():
            self._database = sqlite3.connect(os.path.abspath(path), timeout=0, isolation_level=None)
        try:
            with self._errors():
                self._open(first)
        except BaseException:
            self.close()
            raise

    def _open(self, first: Mapping[str, Any]) -> None:
        run = self._database.execute
        run("PRAGMA locking_mode = EXCLUSIVE")  # held until we close, or die
        run("BEGIN EXCLUSIVE")
        application, version = (
            run(f"PRAGMA {key}").fetchone()[0] for key in ("application_id", "user_version")
        )
        if not os.path.getsize(self._path):
            run(f"PRAGMA application_id = {_APPLICATION}")
            run(f"PRAGMA user_version = {VERSION}")
            run("CREATE TABLE log (number INTEGER PRIMARY KEY, entry BLOB, digest BLOB)")
            self.append(first)
            run("COMMIT")
            return
        run("ROLLBACK")
        if application != _APPLICATION:
            raise self.refusal("this is not a checkpoint of everyway")
        if version != VERSION:
            raise self.refusal(f"the checkpoint has version {version}; it needs a newer everyway")
        if run("PRAGMA quick_check").fetchall() != [("ok",)]:
            raise self.damaged()
        for number, entry, digest in run("SELECT number, entry, digest FROM log ORDER BY number"):
            check_cancelled()
            in_place = isinstance(entry, bytes) and number == self.length
            if not in_place or digest != self._chain(entry):
                raise self.damaged()
        if not self.length:
            raise self.damaged()

    def entries(self, start: int, stop: int | None = None) -> Iterator[LogEntry]:
        """Yields the entries from the number `start` up to, but without, the number `stop`."""
        query = "SELECT entry FROM log WHERE ? <= number AND number < ? ORDER BY number"
        with self._errors():
            for (data,) in self._database.execute(query, [start, stop or self.length]):
                yield json.loads(zlib.decompress(data))

    def first(self, *commands: str) -> LogEntry:
        """Returns the first entry. The log is refused unless one of these commands began it."""
        (entry,) = self.entries(0, 1)
        if entry[COMMAND_KEY] not in commands:
            raise self.refusal(f"this checkpoint is for the command {entry[COMMAND_KEY]}")
        return entry

    def append(self, entry: Mapping[str, Any]) -> None:
        data = zlib.compress(json.dumps(entry, separators=(",", ":")).encode(), 1)
        row = self.length, data, self._chain(data)
        with self._errors():
            self._database.execute("INSERT INTO log VALUES (?, ?, ?)", row)

    def _chain(self, entry: bytes) -> bytes:
        """Adds an entry to `length` and to the running digest, and returns that digest."""
        self._digest = sha256(self._digest + entry).digest()
        self.length += 1
        return self._digest

    def refusal(self, why: str) -> InputError:
        return InputError(f"{self._path}: {why}")

    def damaged(self) -> InputError:
        return self.refusal(_DAMAGED)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        """Turns SQLite's errors into ours."""
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise ResourceError(
                    f"{self._path}: the checkpoint cannot be written ({error}); what it holds is "
                    "safe, so make room on the disk and run the same command again"
                ) from None
            why = next((why for names, why in _FAULTS.items() if name.startswith(names)), _DAMAGED)
            raise self.refusal(why) from None

    def close(self) -> None:
        self._database.close()
