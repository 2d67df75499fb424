"""The public surface as lines of text, found by using everyway as a program would.

A line states one fact that a program may rely on, so an addition only ever adds lines. At a
release, add the new ones to the stored list:

    python tests/surface.py | sort -u -o tests/stored/surface.txt - tests/stored/surface.txt
"""

import inspect
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import everyway

# Between them, these runs write every key of every command's JSON.
JSON_RUNS = """
    count mutilated-chessboard
    count neighbours --backend dfs
    count neighbours --backend sat
    count neighbours --estimate --time-limit 600
    enumerate soma --limit 1
    enumerate neighbours
    enumerate pegs --limit 1
    enumerate cover.dlx
    compare neighbours
    verify neighbours
    list
    certify neighbours -o proof
    check proof
    placements soma
    hint neighbours
    sample neighbours
    calendar
    sweep queens --over n=4..4
    smallest dominoes
    orders neighbours
    orders neighbours --limit 1
"""


def signature(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    required = [p.name for p in parameters if p.default is p.empty and p.kind not in variadic]
    yield f"{name} requires ({', '.join(required)})"
    for position, p in enumerate(parameters):
        if p.kind in variadic:
            yield f"{name} takes any {p.kind.description}"
        elif not p.name.startswith("_"):
            if p.kind != p.KEYWORD_ONLY:
                yield f"{name} takes {p.name} at position {position}"
            if p.kind != p.POSITIONAL_ONLY:
                yield f"{name} takes {p.name} by name"
            if p.default is not p.empty:
                yield f"{name} has the default {p.name}={p.default!r}"


def members(name, thing, public):
    for member in filter(dir(thing).__contains__, public.split()):
        yield f"{name} has {member}"
        if inspect.ismethod(method := getattr(thing, member)):
            yield from signature(f"{name}.{member}", method)


def names():
    for name in everyway.__all__:
        thing = getattr(everyway, name)
        yield f"everyway has {name}"
        if inspect.isfunction(thing) or name in ("Custom", "Model", "Symmetry"):
            yield from signature(name, thing)
        for base in getattr(thing, "__mro__", ())[1:]:
            if base.__name__ in (*everyway.__all__, "Exception", "ValueError", "tuple"):
                yield f"{name} derives from {base.__name__}"


def objects():
    """The members that docs/api.md names. The others are for everyway's own use."""
    reports = []
    endless = everyway.solutions("dominoes", backend="dfs", on_progress=reports.append)
    next(solution for solution in endless if reports)
    comparison, guess = everyway.compare("neighbours"), everyway.estimate("neighbours")
    solution = next(everyway.solutions("neighbours"))
    puzzle, placement = solution.puzzle, next(everyway.solutions("soma")).moves[0]
    verbs = "variable exactly at_most at_least between any_of implies"
    counts = "all rotations distinct complete stop backend seconds reason states orders"
    for name, thing, public in [
        ("Model", everyway.Model(), verbs),
        ("Puzzle", puzzle, "name family title source expect notes rules model"),
        ("Rules", puzzle.rules, "start moves after solved facts play replay"),
        ("Search", everyway.solutions(puzzle), "result finish close __next__ __enter__"),
        ("Result", everyway.count(puzzle), f"{counts} to_dict to_json"),
        ("Solution", solution, "facts moves orbit symmetric to_dict to_json"),
        ("a marble's move", solution.moves[0], "row column colour"),
        ("a packing's move", placement, "piece cells"),
        ("a progress report", reports[0], "seconds all distinct fraction seconds_left"),
        ("an estimate", guess, "seconds all"),
        ("an estimate's range", guess.all, "low likely high"),
        ("a comparison", comparison, "agree difference runs table"),
        ("a comparison's run", comparison.runs[0], "result"),
        ("a challenge", everyway.challenges("soma", 1)[0], "puzzle answer clues difficulty"),
        ("a hint", everyway.hint(puzzle), "ways forced"),
        ("a calendar", everyway.calendar(), "counts is_real"),
        ("the move orders", everyway.move_orders(puzzle), "count __iter__"),
    ]:
        yield from members(name, thing, public)


def options():
    """Each option that a search accepts, and each name that it accepts for a choice."""
    values = {
        "backend": ["auto", "cpsat", "sat", "dfs", "native"],
        "solver": ["cadical195", "cadical153", "glucose4", "gluecard4", "minicard", "minisat22"],
        "symmetry": ["full", "rotations", "none"],
        "encoding": ["placements"],
        "pruning": [False],
        **{name: [1] for name in ("limit", "time_limit", "jobs", "memory")},
        **{name: [None] for name in ("checkpoint", "scheduler", "on_progress", "on_note")},
    }
    for name, choices in values.items():
        for value in choices:
            everyway.solutions("soma", **{name: value})
            yield f"a search takes {name}={value!r}"


def keys(path, value):
    """The path and the type of everything within a JSON value."""
    yield f"{path} is {type(value).__name__}"
    if isinstance(value, dict):
        for key, item in value.items():
            yield from keys(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from keys(f"{path}[]", item)


def commands(run):
    """`run` takes a command's words and gives its output. It works in an empty folder."""
    for name in re.findall(r"^  (\w+) ", run("--help"), re.M):
        usage, _, details = run(name, "--help").partition("\n\n")
        for flag, value in re.findall(r"(?<= )(--?[a-z][\w-]*)( [A-Z])?", details):
            if f"[{flag}" in usage or f" {flag}" in usage or flag == "--output":
                yield f"everyway {name} takes {flag}" + (" with a value" if value else "")
        needed = re.sub(r"\[[^]]*\]", "", usage).split()[3:]
        yield f"everyway {name} requires ({' '.join(needed)})"
        formats = re.findall(r"\w+", details.rpartition("--format NAME")[2])
        yield f"everyway {name} writes {formats[0]} by default"
        yield from (f"everyway {name} writes {format}" for format in formats)
    for row in json.loads(run("list", "--format", "json")):
        yield f"everyway list has {row['name']}, of the family {row['family']}"
    for words in map(str.split, JSON_RUNS.strip().splitlines()):
        yield from keys(f"everyway {words[0]}: JSON", json.loads(run(*words, "--format", "json")))


def surface(run, folder):
    (folder / "cover.dlx").write_text("a\na\n")
    return {*names(), *objects(), *options(), *commands(run)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:

        def run(*words):
            command = [sys.executable, "-m", "everyway", *words]
            return subprocess.check_output(command, cwd=folder, text=True)

        print(*sorted(surface(run, Path(folder))), sep="\n")
