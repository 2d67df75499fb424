"""Puzzles that run long enough to be interrupted, and their solutions."""

from functools import cache

import everyway

# Each takes its back end a second or two.
WORK = {"cpsat": "hexiamonds", "sat": "scott", "clasp": "scott", "native": "pentominoes-8x8"}


@cache
def reference(name):
    return sorted(solution.to_json() for solution in everyway.solutions(name, jobs=1))
