#!/usr/bin/env python3
"""Run the back ends side by side: python scripts/compare.py tetromino neighbours"""

from _setup import run

run("compare")
