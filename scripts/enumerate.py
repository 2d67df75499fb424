#!/usr/bin/env python3
"""Show every solution of a puzzle, found by CP-SAT: python scripts/enumerate.py tetromino"""

import sys

from _setup import run

if not any(word.startswith(("--backend", "--solver")) for word in sys.argv[1:]):
    sys.argv[1:1] = ["--backend", "cpsat"]
run("enumerate")
