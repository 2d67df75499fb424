"""Lets the scripts run from a fresh clone: the first use installs everyway into .venv."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = ROOT / "pyproject.toml"


def run(command):
    """Runs a command of everyway with the script's arguments, in .venv if it is not installed."""
    if find_spec("everyway") is None:
        become([environment(), "-m", "everyway", command, *sys.argv[1:]])
    from everyway.cli.main import main

    sys.argv.insert(1, command)
    sys.exit(main())


def become(command):
    """Replaces this process with the command. Where that is impossible, it runs it and exits."""
    words = list(map(str, command))
    if os.name == "posix":
        os.execv(words[0], words)
    import signal
    import subprocess

    # The command gets Ctrl-C and Ctrl-Break too, and may need a moment to write what it has found.
    for key in (signal.SIGINT, signal.SIGBREAK):
        signal.signal(key, lambda number, frame: None)
    sys.exit(subprocess.call(words))


def environment(extra=""):
    """The Python of .venv, with everyway installed from this checkout and up to date."""
    import hashlib
    import subprocess

    folder = ROOT / ".venv"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    compiled = sorted(path for suffix in ("hpp", "pyx") for path in ROOT.glob(f"src/**/*.{suffix}"))
    sources = b"".join(path.read_bytes() for path in (PROJECT, ROOT / "setup.py", *compiled))
    stamp = folder / f"installed-{hashlib.sha256(sources + bytes(ROOT)).hexdigest()[:16]}"
    if stamp.exists() and extra in ("", stamp.read_text()):
        return python
    steps = []
    if not python.exists():
        require_supported_python()
        steps.append([sys.executable, "-m", "venv", folder])
    print(f"Setting up {folder}; this takes a few minutes, once.", file=sys.stderr)
    pip = [python, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    steps.append([*pip, "-e", f"{ROOT}[{extra}]" if extra else ROOT])
    for step in steps:
        if subprocess.call(step, stdout=sys.stderr):
            sys.exit("The set-up failed; the messages above say why.")
    if extra:
        install_second_opinions(pip)
    for old in folder.glob("installed-*"):
        old.unlink()
    stamp.write_text(extra)
    return python


def require_supported_python():
    """Exits if this Python is too old or too new, before it has left a useless .venv behind."""
    import re

    bounds = re.search(r'requires-python = ">=3\.(\d+),<3\.(\d+)"', PROJECT.read_text("utf-8"))
    first, last = int(bounds[1]), int(bounds[2]) - 1
    if not first <= sys.version_info.minor <= last:
        other = f"py -3.{last}" if os.name == "nt" else f"python3.{last}"
        fault = f"everyway needs Python 3.{first} to 3.{last}, and not 3.{sys.version_info.minor}."
        sys.exit(f"{fault} Run this script with another, such as {other}.")


def install_second_opinions(pip):
    """Installs the extras that some tests use, if they exist for this machine."""
    import subprocess
    import tomllib

    extras = tomllib.loads(PROJECT.read_text("utf-8"))["project"]["optional-dependencies"]
    for name in ("ganak", "drup"):
        command = [*pip, "--only-binary=pyganak", *extras[name]]
        if subprocess.run(command, capture_output=True).returncode:
            print(f"The extra {name} cannot be installed, so its tests skip.", file=sys.stderr)
