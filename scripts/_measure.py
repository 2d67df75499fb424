"""Timing for the benchmark. Each measurement has a fresh process, and so cold caches."""

import gc
import json
import multiprocessing
import os
import resource
import sqlite3
import subprocess
import sys
import tempfile
import warnings
import zlib
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from importlib import import_module
from itertools import product
from pathlib import Path
from pkgutil import walk_packages
from random import Random
from time import perf_counter
from typing import NamedTuple

import everyway
from everyway.questions.calendar import blank


class Measured(NamedTuple):
    """The result of one measurement: its time, what it counted, and its peak memory."""

    seconds: float
    count: object
    megabytes: float


def preload(*names):
    """Imports these modules or whole packages of everyway, since start-up has a row of its own."""
    for name in names:
        module = import_module(f"everyway.{name}")
        for inner in walk_packages(getattr(module, "__path__", []), f"everyway.{name}."):
            import_module(inner.name)


def warm_up():
    """Imports all that counting a model may need, and the libraries that those import late."""
    preload("backends", "modelling", "search", "symmetry", "families.custom")
    model = everyway.Model()
    model.regular([model.integer("x", 0, 3) ** 2], "1")
    for backend in ("cpsat", "sat", "clasp", "native"):
        everyway.count(model, backend=backend)
    everyway.load("queens")


def _inside(function, arguments, options):
    """Runs in the fresh process. The function returns its seconds and its count."""
    gc.set_threshold(100_000)  # as the command does
    warnings.simplefilter("ignore")  # from compiling xcover
    preload("counting", "search.model_search", "families.packing.file", "backends.native.engine")
    if options.get("backend") == "cpsat":
        preload("backends.cpsat.engine")
    seconds, count = function(*arguments, **options)
    peak = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return Measured(seconds, count, peak / (2**20 if sys.platform == "darwin" else 2**10))


def measure(function, *arguments, patience=10, **options):
    """The best of five runs, or of as many as start within `patience` seconds."""
    runs = []
    started = perf_counter()
    while not runs or (len(runs) < 5 and perf_counter() < started + patience):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            runs.append(pool.submit(_inside, function, arguments, options).result())
    return min(runs, key=lambda run: run.seconds)


def count(name, parameters=None, *, jobs=1, stored=False, listed=False, **options):
    """Times loading the file and counting its solutions, or with `listed` listing them."""
    with tempfile.TemporaryDirectory() as folder:
        started = perf_counter()
        options |= {"checkpoint": Path(folder, "run")} if stored else {}
        puzzle, options = everyway.load(name, parameters), options | {"jobs": jobs}
        result = (
            everyway.solutions(puzzle, **options).finish()
            if listed
            else everyway.count(puzzle, **options)
        )
        seconds = perf_counter() - started
    return seconds, result.shown("distinct")


def count_in(python, name):
    """Measures `count` with the everyway of another Python."""
    source = f"import json, _measure as m; print(json.dumps(m.measure(m.count, {name!r})))"
    command = [os.path.abspath(python), "-c", source]
    return Measured(*json.loads(subprocess.check_output(command, cwd=Path(__file__).parent)))


def count_model(make, *arguments, **keywords):
    """Times building a model and counting it on `auto`. The count is `all`."""
    preload("backends.clasp", "backends.sat", "backends.native", "modelling", "symmetry", "formats")
    started = perf_counter()
    found = everyway.count(make(*arguments, **keywords), jobs=1).all
    return perf_counter() - started, found


def call(function, *arguments, **options):
    """Times the public function of this name."""
    function = getattr(everyway, function)
    started = perf_counter()
    function(*arguments, **options)
    return perf_counter() - started, None


def loop_of_counts(name, samples):
    """Times `count` for every date of a calendar, or scales up from so many random dates."""
    dates = list(product(*blank(everyway.load(name)).kinds.values()))
    chosen = Random(0).sample(dates, samples or len(dates))
    started = perf_counter()
    for date in chosen:
        everyway.count(everyway.load(name, open=date), jobs=1)
    return (perf_counter() - started) * len(dates) / len(chosen), None


def command(*words):
    """Times a command, including its start-up. The memory is that of its largest process."""
    started = perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "everyway", *words], check=True, cwd=folder, **quiet)
    return perf_counter() - started, None


def list_sums(total):
    """Times listing the solutions of x + y == total, with both shown."""
    preload("backends.cpsat.engine")
    started = perf_counter()
    model = everyway.Model()
    model.require(model.integer("x", 1, total) + model.integer("y", 1, total) == total)
    found = sum(1 for _ in everyway.solutions(model))
    return perf_counter() - started, found


def picture(name, suffix):
    """Times saving all solutions as a picture. The count is the file's size."""
    solutions = list(everyway.solutions(name))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"all.{suffix}")
        return call("save", solutions, path)[0], os.path.getsize(path)


def crash(name, backend, after):
    """Kills a run and resumes it. The count is the seconds of each task that was stored."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run")
        started = perf_counter()
        words = [sys.executable, "-m", "everyway", "count", name, "--backend", backend]
        words += ["--jobs", "1", "--checkpoint", path]
        for timeout in (after, None):
            try:
                subprocess.run(words, capture_output=True, timeout=timeout, check=True)
            except subprocess.TimeoutExpired:  # it was sent SIGKILL
                continue
        seconds = perf_counter() - started
        with closing(sqlite3.connect(path)) as database:
            rows = database.execute("SELECT entry FROM log WHERE number > 1").fetchall()
    tasks = [json.loads(zlib.decompress(entry))["seconds"] for (entry,) in rows]
    return seconds, list(filter(None, tasks))
