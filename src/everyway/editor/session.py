"""The state of the editor, which lives here so that reloading the page loses nothing."""

import threading
from collections.abc import Mapping
from itertools import count
from typing import Any

import everyway
from everyway import InputError
from everyway.editor import versions, view
from everyway.editor.counting import LiveCount
from everyway.editor.drawing import GRID_USES, PICTURES, checked, from_page, to_page
from everyway.editor.reading import set_of_pieces
from everyway.editor.storage import Storage
from everyway.editor.versions import Version
from everyway.support.errors import errors_at, unknown
from everyway.support.files import decode
from everyway.support.spelling import plain
from everyway.support.text import json_text

_MOST_UNDONE = 500  # versions, each of which holds a whole drawing


class Outdated(InputError):
    """The error for a change to a version that another tab of the browser has replaced."""


class Session:
    """The history of one file's drawings, and the count of the current one."""

    def __init__(self, storage: Storage, first: Version, options: Mapping[str, Any]) -> None:
        """`options` are those of every search. The user may switch `take_apart` later."""
        self.storage = storage
        self.count = LiveCount(options)
        self._lock = threading.Lock()
        self._history = [first]
        self._index = 0
        self._revision = 0  # counts every change, so that the page can say which state it saw
        self._saved = first if storage.exists else None
        self._opened = first
        self._take_apart = bool(options.get("take_apart"))
        self._counted: object = None
        self._recount()

    @property
    def version(self) -> Version:
        return self._history[self._index]

    @property
    def has_unsaved_work(self) -> bool:
        return self.version.text != (self._saved or self._opened).text

    def view(self) -> dict[str, Any]:
        """Returns all that the page shows, apart from the counts."""
        with self._lock:
            version = self.version
            table = {plain(key): value for key, value in everyway.read_table(version.text).items()}
            return {
                "revision": self._revision,
                "job": self.count.state["job"],
                "file": str(self.storage.path),
                "isSaved": self._saved is not None and not self.has_unsaved_work,
                "canUndo": self._index > 0,
                "canRedo": self._index + 1 < len(self._history),
                "takeApart": self._take_apart,
                "notes": self.storage.notes,
                "text": version.text,
                "drawing": to_page(version.drawing),
                "others": [[key, json_text(table.get(key))] for key in version.drawing.others],
                **view.geometry(version.drawing),
                **view.colours(version.drawing),
            }

    def act(self, request: Mapping[str, Any]) -> None:
        """Does what the page asks for, or raises an error and changes nothing."""
        actions = {
            "draw": self._draw,
            "type": self._type,
            "start": self._start,
            "add set": self._add_set,
            "step": self._step,
            "take apart": self._switch_taking_apart,
            "stop": lambda _: self.count.stop(),
            "count": self._count_again,
            "save": self._save,
            "read": self._read,
        }
        if (action := str(request.get("action"))) not in actions:
            raise unknown("action", action, actions)
        with self._lock:
            if request.get("revision") != self._revision:
                raise Outdated("the puzzle was changed in another tab, and is shown as it is now")
            actions[action](request.get("value"))
            self._revision += 1
            self._recount()

    def _recount(self) -> None:
        """Starts a search, unless the puzzle is still the one that was last counted."""
        version = self.version
        take_apart = self._take_apart and version.drawing.grid == "cube"
        if self._counted != (job := (version.text, take_apart, version.fault)):
            self._counted = job
            self.count.start(*job)

    def _record(self, version: Version) -> None:
        if version != self.version:
            self._history = [*self._history[: self._index + 1][-_MOST_UNDONE:], version]
            self._index = len(self._history) - 1

    def _draw(self, data: Any) -> None:
        drawing, before = from_page(data), self.version.drawing
        if (drawing.family, drawing.grid) != (before.family, before.grid):
            raise InputError("a drawing cannot change its family or its grid")
        others = tuple(key for key in before.others if key in drawing.others)
        drawing = versions.kept_full(before, drawing._replace(others=others))
        self._record(versions.redrawn(self.version, drawing))

    def _type(self, text: Any) -> None:
        self._record(versions.from_text(decode(str(text).encode(errors="replace"))))

    def _start(self, kind: Any) -> None:
        """Starts a new puzzle. The kind is a family, or the grid of a packing."""
        if (kind := str(kind)) not in (kinds := [*GRID_USES, *PICTURES]):
            raise unknown("kind of puzzle", kind, kinds)
        family, grid = ("packing", kind) if kind in GRID_USES else (kind, "square")
        self._record(versions.started(self.version, family, grid))

    def _add_set(self, name: Any) -> None:
        """Adds the pieces of a named set. They replace any piece that is still empty."""
        drawing = self.version.drawing
        if drawing.family != "packing":
            raise InputError("only a packing takes a set of pieces")
        pieces = {piece.name: piece for piece in drawing.pieces if piece.cells}
        for piece in set_of_pieces(str(name), drawing):
            numbered = (f"{piece.name}{n if n > 1 else ''}" for n in count(1))
            free = next(candidate for candidate in numbered if candidate not in pieces)
            pieces[free] = piece._replace(name=free)
        drawing = checked(drawing._replace(pieces=(*pieces.values(),)))
        self._record(versions.redrawn(self.version, drawing))

    def _step(self, way: Any) -> None:
        """Goes back in the history for -1, and otherwise forwards."""
        self._index = min(max(self._index + (-1 if way == -1 else 1), 0), len(self._history) - 1)

    def _switch_taking_apart(self, is_wanted: Any) -> None:
        self._take_apart = bool(is_wanted)

    def _count_again(self, _: Any) -> None:
        self._counted = None

    def _save(self, _: Any) -> None:
        if self.version.fault:
            raise InputError(f"it is not saved, because it is no puzzle yet: {self.version.fault}")
        self.storage.save(self.version.text)
        self._saved = self.version

    def _read(self, _: Any) -> None:
        """Takes on the file as it is on disk now. Undo leads back to the user's own version."""
        text, data = self.storage.read()
        with errors_at(self.storage.path):
            self._record(versions.from_text(text))
        self.storage.accept(data)
        self._saved = self.version
