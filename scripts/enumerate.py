#!/usr/bin/env python3
"""Show every solution of a puzzle: python scripts/enumerate.py tetromino"""

from _setup import run

run("enumerate")
