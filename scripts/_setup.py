"""Lets the scripts run from a fresh clone: the first use installs everyway into .venv."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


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
    import shutil
    import subprocess

    folder = ROOT / ".venv"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    compiled = sorted(path for suffix in ("hpp", "pyx") for path in ROOT.glob(f"src/**/*.{suffix}"))
    settings = ROOT / "pyproject.toml", ROOT / "setup.py"
    sources = b"".join(path.read_bytes() for path in (*settings, *compiled))
    stamp = folder / f"installed-{hashlib.sha256(sources + bytes(ROOT)).hexdigest()[:16]}"
    if stamp.exists() and extra in ("", stamp.read_text()):
        return python
    print(f"Setting up {folder}; this takes a few minutes, once.", file=sys.stderr)
    steps = [] if python.exists() else [[sys.executable, "-m", "venv", folder]]
    pip = [python, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    has_compiler = bool(shutil.which("c++"))  # The extra `drup` has no wheel.
    steps.append([*pip, "-e", f"{ROOT}[{extra}{',drup' * has_compiler}]" if extra else ROOT])
    for step in steps:
        if subprocess.call(step, stdout=sys.stderr):
            sys.exit("The set-up failed; the messages above say why.")
    for old in folder.glob("installed-*"):
        old.unlink()
    stamp.write_text(extra)
    return python
