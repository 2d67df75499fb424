"""Child processes, in which the parent calls functions, or the methods of one object.

All children speak one protocol of pickled messages. The parent sends a call, and the child answers
with any number of reports and then the result or the error. The message None asks it to *hurry*,
which means to stop its work early and return what it has.

The standard `multiprocessing` is not used, because it would run the user's script again, and would
leave children behind after `kill -9`. A child here ends as soon as its parent has gone.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, Self, TypeVar

from everyway.support import background
from everyway.support.cancelling import Deadline

T = TypeVar("T")

_REPORT, _RESULT, _ERROR = range(3)  # the kinds of message from a child


class ChildDied(Exception):
    """The error of a call whose child process has ended, was killed, or could not be started."""


class Child:
    """A child process. Use it as a context manager, or `close` it."""

    def __init__(self, *, quiet: bool = False) -> None:
        """`quiet` discards whatever the child prints."""
        # The child must not import from the folder of the user's script, which is the path's first
        # entry. The folder that holds everyway is added, in case it was that one.
        path = [entry for entry in sys.path[1:] if entry] + [Path(__file__).parents[2]]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, path))}
        python, flags = sys.executable, 0
        if sys.platform == "win32":
            # In a virtual environment, python.exe only launches the real one, which must be our own
            # child if we are to measure its memory and wait for its end.
            environment["__PYVENV_LAUNCHER__"] = python
            python = vars(sys)["_base_executable"]
            flags = subprocess.CREATE_NEW_PROCESS_GROUP  # This shields the child from Ctrl-C.
        try:
            self._process = Popen(
                [python, "-P", "-c", f"import {__name__} as child; child._serve()"],
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL if quiet else None,
                env=environment,
                creationflags=flags,
                start_new_session=True,  # Ctrl-C is for the parent to deal with
            )
        except OSError:
            raise ChildDied from None
        self._sending = threading.Lock()  # another thread may ask the child to hurry

    def create(self, kind: type, *arguments: object) -> None:
        """Makes an object in the child. All later calls get it as their first argument."""
        self.call(_hold, kind, *arguments)

    def call(
        self,
        function: Callable[..., T],
        *arguments: object,
        on_report: Callable[[Any], object] | None = None,
    ) -> T:
        """Calls a function in the child, and returns its result or raises its error.

        Whatever the function passes to `report` meanwhile is passed to `on_report` here.
        """
        self._send((function, arguments))
        assert self._process.stdout
        receive = partial(pickle.load, self._process.stdout)
        if sys.platform == "win32" and threading.current_thread() is threading.main_thread():
            receive = partial(background.call, receive)  # Ctrl-C cannot interrupt a read there.
        while True:
            try:
                kind, content = receive()
            except (EOFError, OSError, pickle.UnpicklingError):
                raise ChildDied from None
            if kind == _ERROR:
                raise content
            if kind == _RESULT:
                result: T = content
                return result
            assert on_report
            on_report(content)

    def hurry(self) -> None:
        """Cancels `HURRY` in the child, so that a call which watches it returns soon."""
        with suppress(ChildDied):
            self._send(None)

    def _send(self, message: object) -> None:
        assert self._process.stdin
        try:
            with self._sending:
                _write(self._process.stdin, message)
        except (OSError, ValueError):  # the pipe is broken, or it has been closed
            raise ChildDied from None

    def kill(self) -> None:
        """Ends the process at once. It is safe to call from another thread."""
        self._process.kill()

    def close(self) -> None:
        """Ends the process, closes its pipes and waits for it."""
        self.kill()
        with suppress(OSError), self._process:
            pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _write(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


# The rest runs in the child.

#: A deadline that passes when the parent asks the child to hurry.
HURRY = Deadline()
_to_parent: IO[bytes]
_held: list[object] = []  # the object that `Child.create` has made, if any


def _hold(kind: type, *arguments: object) -> None:
    _held.append(kind(*arguments))


def report(content: object) -> None:
    """Sends something to the parent while a call is still running."""
    _answer(_REPORT, content)


def _answer(kind: int, content: object) -> None:
    try:
        _write(_to_parent, (kind, content))
    except OSError:
        os._exit(0)


def _listen(from_parent: IO[bytes], calls: SimpleQueue[Any]) -> None:
    """Reads the parent's messages, and ends the process when the parent has gone."""
    try:
        while True:
            if message := pickle.load(from_parent):
                calls.put(message)
            else:
                HURRY.cancel("closed")
    finally:
        os._exit(0)


def _serve() -> None:
    """Answers one call after another."""
    global _to_parent
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)  # Ctrl-Break reaches every process group.
    _to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a solver prints must not get among the messages
    # On Windows, a library that looks at standard input as it loads would wait for our read of it.
    from_parent = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    calls: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[from_parent, calls], daemon=True).start()
    while True:
        function, arguments = calls.get()
        try:
            result = function(*_held, *arguments)
        except Exception as error:
            _answer(_ERROR, error)
        else:
            _answer(_RESULT, result)
