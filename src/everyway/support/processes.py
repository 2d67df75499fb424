"""Child processes that run our own modules, and pickled messages to and from them.

multiprocessing would run the user's script again, and leave children behind after `kill -9`.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subprocess import Popen

#: What reading or writing raises once the other side has gone.
PIPE_ERRORS = (EOFError, OSError, pickle.UnpicklingError)


def start(module: str, *arguments: str | Path, quiet: bool = False) -> "Popen[bytes]":
    """A process that runs one of our modules, with pipes to and from it."""
    from subprocess import DEVNULL, PIPE, Popen

    # The first entry is the user's script's folder, unless everyway itself was found there.
    path = [*sys.path[1:], Path(__file__).parents[2]]
    return Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL if quiet else None,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, filter(None, path)))},
        start_new_session=True,  # Ctrl-C is for the parent to deal with
    )


def end(process: "Popen[bytes]") -> None:
    """Kills the process, closes its pipes and waits for it."""
    process.kill()
    with suppress(OSError), process:
        pass


@contextmanager
def child(module: str, *arguments: str | Path, quiet: bool = False) -> Iterator["Popen[bytes]"]:
    """A process that ends with the block."""
    process = start(module, *arguments, quiet=quiet)
    try:
        yield process
    finally:
        end(process)


def send(pipe: IO[bytes] | None, message: object) -> None:
    """Writes one message, whole."""
    assert pipe
    pickle.dump(message, pipe)
    pipe.flush()


def receive(process: "Popen[bytes]") -> Any:
    """The child's next message. One that is an error is raised."""
    assert process.stdout
    if isinstance(message := pickle.load(process.stdout), BaseException):
        raise message
    return message


# The child's side. It ends as soon as it finds that its parent has gone.


def listen(handle: Callable[[Any], object]) -> None:
    """Hands over each message from the parent, on a thread of its own."""

    def read() -> None:
        try:
            while True:
                handle(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=read, daemon=True).start()


def reply(message: object) -> None:
    """Sends a message to the parent."""
    try:
        send(sys.stdout.buffer, message)
    except OSError:
        os._exit(0)


def answer(work: Callable[[], object]) -> None:
    """Replies with what the work returns or raises."""
    try:
        reply(work())
    except Exception as error:
        reply(error)
