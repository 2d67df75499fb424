"""Helpers that start the command as a process, and wait for processes."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

WINDOWS = sys.platform == "win32"
needs_unix = pytest.mark.skipif(WINDOWS, reason="it needs the shell or the signals of Unix")

# Windows sends Ctrl-C to a whole console, so a helper process joins that of the command to send it.
PRESS_CTRL_C = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
if system.AttachConsole(int(sys.argv[1])):
    system.SetConsoleCtrlHandler(None, True)
    assert system.GenerateConsoleCtrlEvent(0, 0)
"""


def start(*words, program=("-m", "everyway"), env=os.environ, **options):
    """The command, as a process of its own."""
    python = sys.executable
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    if WINDOWS:
        import ctypes

        # The process must be Python itself and not its launcher, with a console of its own. It
        # inherits from us whether Ctrl-C is ignored.
        python, env = sys._base_executable, {**env, "__PYVENV_LAUNCHER__": python}
        defaults["creationflags"] = subprocess.CREATE_NO_WINDOW
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    return subprocess.Popen([python, *map(str, [*program, *words])], env=env, **defaults | options)


def interrupt(process):
    """Presses Ctrl-C."""
    if WINDOWS:
        subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)


def wait_for(condition):
    """The deadline only turns a hang into a failure."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
