"""Helpers that start the command as a process, and wait for processes."""

import subprocess
import sys
import time

import psutil


def start(*words, **options):
    """The command, as a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-m", "everyway", *map(str, words)], **pipes | options)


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
