"""Stands in for the package ziglang in .ci/platforms, by passing its arguments to the host's Zig.

Zig for Windows locks files in a way that Wine lacks, and Zig for Arm would be slow in an emulator.
The arguments name the target, so the host's Zig builds the same module.
"""

import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory


def on_host(word):
    """Returns an argument with its Windows path, if it has one, as the host's path."""
    drives = os.environ.get("WINEPREFIX", "") + "/dosdevices/"
    word = str(word).replace("\\", "/")
    return re.sub(r"^(-I)?([A-Z]:)", lambda m: (m[1] or "") + drives + m[2].lower(), word)


# Wine can start a program of the host, but cannot wait for it. So the outcome comes back in files.
with TemporaryDirectory() as name:
    script, log, code = (Path(name, file) for file in ("script", "log", "code"))
    words = [on_host(Path.cwd()), *map(on_host, sys.argv[1:])]
    folder, *arguments, log_path, code_path = map(
        shlex.quote, [*words, on_host(log), on_host(code)]
    )
    command = f'cd {folder} && "$HOST_ZIG" {" ".join(arguments)}'
    script.write_bytes(f"{command} >{log_path} 2>&1; echo $? >{code_path}".encode())
    start = ["cmd", "/c", "start", "/unix"] if os.name == "nt" else []
    subprocess.call([*start, "/bin/sh", on_host(script)])
    while not (code.exists() and code.read_text()):
        time.sleep(0.1)
    sys.stderr.buffer.write(log.read_bytes())
    sys.exit(int(code.read_text()))
