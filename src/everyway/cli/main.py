"""Runs a command, and turns whatever goes wrong into one message and an exit code."""

import os
import sys
from collections.abc import Sequence

from everyway.cli import process
from everyway.cli.arguments import command_named, parse
from everyway.support.cancelling import Overdue
from everyway.support.errors import CheckFailed, InputError, ResourceError, cause
from everyway.support.extras import broken_installation, is_interruption
from everyway.support.text import printable

EXIT_CODES = {InputError: 2, CheckFailed: 1, ResourceError: 3}


def main(words: Sequence[str] | None = None) -> int:
    """Runs the command that the words name, and returns its exit code.

    Without `words`, it runs the process's own command line. It then also installs signal handlers,
    and may end the process without returning.
    """
    process.collect_garbage_rarely()
    process.prepare_streams()
    leave = process.leave if words is None else lambda code: code
    try:
        return leave(_run_command_line() if words is None else _run(words))
    except BrokenPipeError:
        _silence_output()
        return leave(0)
    except KeyboardInterrupt:
        return leave(_fail("interrupted", 130))
    except Overdue:
        return leave(_fail("stopped before there was an answer", 3))
    except MemoryError:
        return leave(_fail("out of memory", 3))
    except Exception as error:
        if is_interruption(error):
            return leave(_fail("interrupted", 130))
        for kind, code in EXIT_CODES.items():
            if isinstance(error, kind):
                return leave(_fail(str(error), code))
        from everyway.formats.python import blame

        if blamed := blame(error):  # The error arose in a user's Python file.
            return leave(_fail(": ".join(blamed), 2))
        if fault := broken_installation(error):
            return leave(_fail(fault, 2))
        if isinstance(error, OSError):
            _silence_output()
            return leave(_fail(cause(error), 3))
        raise


def _run_command_line() -> int:
    """Runs the process's own command line, with the signal handlers in place."""
    try:
        process.take_signals()
        return _run(sys.argv[1:])
    finally:
        process.exit_on_interrupt()


def _run(words: Sequence[str]) -> int:
    arguments = parse(list(words))
    process.enforce_stops(getattr(arguments, "time_limit", None))
    code = command_named(arguments.command).run(arguments)
    sys.stdout.flush()
    return code or 0


def _silence_output() -> None:
    """Discards pending output. Otherwise Python would try to write it on exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, code: int) -> int:
    """Writes the error message, and returns the exit code."""
    clear = "\r\x1b[K" if sys.stderr.isatty() else ""
    process.tell(f"{clear}everyway: {printable(message)}")
    return code
