"""A checkpoint: an SQLite file with a log of the finished tasks.

An entry holds a task's solutions and the tasks that it left, and goes in as one transaction, so the
log describes the whole search at every moment. Each entry's digest covers all before it.
"""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from everyway.backends.engine import Outcome, Task
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.cancelling import check_cancelled
from everyway.support.errors import InputError, ResourceError
from everyway.symmetry.breaking import Case
from everyway.symmetry.group import Group

VERSION = 1
_APPLICATION = int.from_bytes(b"EVRY")


def fingerprint(model: Model, group: Group) -> str:
    """All that the stored numbers depend on. Rotations and mirrors are sets, in no order."""
    digest = sha256(repr((model.variables, model.shown)).encode())
    for row in (*map(tuple, model.constraints), *sorted(group.rotations), *sorted(group.elements)):
        check_cancelled()
        digest.update(repr(row).encode())
    return digest.hexdigest()


class Checkpoint:
    def __init__(
        self, path: str | os.PathLike[str], puzzle: str, options: Mapping[str, str]
    ) -> None:
        self._path, self._digest, self._entries = os.fspath(path), b"", 0
        self._identity = {"puzzle": puzzle, **options}
        self.command = options["the command"]  # of the run that began it
        self.cases: list[Case] | None = None
        self.planned_to_list = False  # so counting without listing has not been tried
        self.shares: list[float] = []
        self.counts: tuple[int, ...] | None = None  # if they were found without a search
        with self._errors():
            self._database = sqlite3.connect(os.path.abspath(path), timeout=0, isolation_level=None)
        try:
            with self._errors():
                self._open()
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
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
            self._append(self._identity)
            run("COMMIT")
            return
        run("ROLLBACK")
        if application != _APPLICATION:
            raise InputError(f"{self._path}: this is not a checkpoint of everyway")
        if version != VERSION:
            raise InputError(
                f"{self._path}: the checkpoint has version {version}; it needs a newer everyway"
            )
        if run("PRAGMA quick_check").fetchall() != [("ok",)]:
            raise self._damaged()
        for number, entry, digest in run("SELECT number, entry, digest FROM log ORDER BY number"):
            check_cancelled()
            if (
                not isinstance(entry, bytes)
                or number != self._entries
                or digest != self._chain(entry)
            ):
                raise self._damaged()
            if number < 2:
                self._read_head(number, _unpack(entry))
        if not self._entries:
            raise self._damaged()
        # A count with a limit lists what it finds. Any other has too little for an enumeration.
        if (self.command, self._identity["the command"]) == ("count", "enumerate") and (
            not self.planned_to_list or any(outcome.counted for _, outcome in self.outcomes())
        ):
            raise InputError(
                f"{self._path}: this checkpoint is for the command count, not enumerate"
            )

    def _read_head(self, number: int, entry: dict[str, Any]) -> None:
        if number == 0:
            self.command = entry["the command"]
            for key, value in self._identity.items():
                if entry[key] != value and key != "the command":
                    other = (
                        "another puzzle" if key == "puzzle" else f"{key} {entry[key]}, not {value}"
                    )
                    raise InputError(f"{self._path}: this checkpoint is for {other}")
        elif "counts" in entry:
            self.counts = tuple(int(count, 16) for count in entry["counts"])
        else:
            self.cases = [Case(_part(masks), alone) for masks, alone in entry["cases"]]
            self.shares, self.planned_to_list = entry["shares"], entry.get("listing", False)

    def outcomes(self) -> Iterator[tuple[int, Outcome]]:
        with self._errors():
            for (data,) in self._database.execute(
                "SELECT entry FROM log WHERE number > 1 ORDER BY number"
            ):
                entry = _unpack(data)
                rest = [
                    Task(_part(masks), share, case, frozenset(int(mask, 16) for mask in known))
                    for masks, share, case, known in entry["rest"]
                ]
                found = list(map(tuple, entry["found"]))
                yield entry["task"], Outcome(found, entry["counted"], rest, entry["seconds"])

    def record_counts(self, counts: Sequence[int]) -> None:
        self._append({"counts": list(map(hex, counts))})

    def record_cases(self, cases: Sequence[Case], shares: Sequence[float], listing: bool) -> None:
        listed = [(list(map(hex, case.part)), case.alone) for case in cases]
        self._append({"cases": listed, "shares": shares, "listing": listing})

    def record(self, number: int, outcome: Outcome) -> None:
        rest = [
            (list(map(hex, t.part)), t.share, t.case, list(map(hex, t.known))) for t in outcome.rest
        ]
        self._append({**outcome._asdict(), "task": number, "rest": rest})

    def _append(self, entry: Mapping[str, Any]) -> None:
        data = zlib.compress(json.dumps(entry, separators=(",", ":")).encode(), 1)
        with self._errors():
            number = self._entries
            self._database.execute(
                "INSERT INTO log VALUES (?, ?, ?)", (number, data, self._chain(data))
            )

    def _chain(self, entry: bytes) -> bytes:
        self._digest = sha256(self._digest + entry).digest()
        self._entries += 1
        return self._digest

    def _damaged(self) -> InputError:
        return InputError(
            f"{self._path}: the checkpoint is damaged; name another file to start afresh"
        )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                raise InputError(f"{self._path}: the checkpoint is in use by another run") from None
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise ResourceError(
                    f"{self._path}: the checkpoint cannot be written ({error}); what it holds is "
                    "safe, so make room on the disk and run the same command again"
                ) from None
            if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
                raise InputError(f"{self._path}: cannot be opened for writing") from None
            if name == "SQLITE_NOTADB":
                raise InputError(
                    f"{self._path}: this is not a checkpoint, or it is damaged"
                ) from None
            raise self._damaged() from None

    def close(self) -> None:
        self._database.close()


def _unpack(data: bytes) -> dict[str, Any]:
    entry: dict[str, Any] = json.loads(zlib.decompress(data))
    return entry


def _part(masks: Sequence[str]) -> Part:
    return Part(*(int(mask, 16) for mask in masks))
