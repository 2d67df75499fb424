"""Taking apart and ordering, for the benchmark. Each function returns seconds and a count."""

import re
import subprocess
from importlib import import_module
from time import perf_counter

import everyway


def take_apart(path, jobs=1, *, plain=False):
    """From the file to the levels. The count is the assemblies, and each first level.

    With `plain` the board loses its colours, which leaves far more assemblies.
    """
    for module in ("formats.burrtools", "search.sifting", "search.tally", "solids._disassembler"):
        import_module(f"everyway.{module}")
    started = perf_counter()
    puzzle = everyway.load(path)
    if plain:
        puzzle = type(puzzle)(puzzle.spec._replace(colours={}))
    search = everyway.solutions(puzzle, take_apart=True, jobs=jobs)
    levels = sorted(solution.level[0] for solution in search)
    return perf_counter() - started, (search.result.assemblies, levels)


def burrtools(program, path):
    started = perf_counter()
    ran = subprocess.run([program, "-d", "-r", path], check=True, capture_output=True)
    levels = sorted(map(int, re.findall(rb"level: (\d+)", ran.stdout)))
    return perf_counter() - started, (int(re.search(rb"(\d+) assemblies", ran.stdout)[1]), levels)


def listing(name, write, *, ordered):
    """From the file to the last solution as text. Unless `ordered`, any order is taken to do."""
    from everyway.families.packing.order import Builder, Order

    if not ordered:
        Builder.order = lambda self, pieces, given=0: Order(pieces)
    started = perf_counter()
    size = sum(len(write(solution)) for solution in everyway.solutions(name, jobs=1))
    return perf_counter() - started, size
