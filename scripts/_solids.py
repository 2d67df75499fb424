"""Taking apart and ordering, for the benchmark. Each function returns seconds and a count."""

import re
import subprocess
from time import perf_counter

from _measure import preload

import everyway
from everyway.families.packing.order import Builder, Order


def take_apart(path, jobs=1, *, plain=False):
    """Times loading a file and taking its assemblies apart.

    The count is the number of assemblies, and the first number of each level. With `plain` the
    board loses its colours, which leaves far more assemblies.
    """
    preload("formats.burrtools", "solids")
    started = perf_counter()
    puzzle = everyway.load(path)
    if plain:
        puzzle = type(puzzle)(puzzle.spec._replace(colours={}))
    search = everyway.solutions(puzzle, take_apart=True, jobs=jobs)
    levels = sorted(solution.level[0] for solution in search)
    return perf_counter() - started, (search.result.assemblies, levels)


def burrtools(program, path):
    """Times BurrTools' burrTxt on the file. The count is as for `take_apart`."""
    started = perf_counter()
    ran = subprocess.run([program, "-d", "-r", path], check=True, capture_output=True)
    levels = sorted(map(int, re.findall(rb"level: (\d+)", ran.stdout)))
    return perf_counter() - started, (int(re.search(rb"(\d+) assemblies", ran.stdout)[1]), levels)


def listing(name, write, *, ordered):
    """Times listing all solutions as text. Unless `ordered`, no building order is sought."""
    if not ordered:
        Builder.order = lambda self, pieces, given=0: Order(pieces)
    started = perf_counter()
    size = sum(len(write(solution)) for solution in everyway.solutions(name, jobs=1))
    return perf_counter() - started, size
