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
from random import Random
from time import perf_counter
from typing import NamedTuple

import everyway
from everyway.questions.calendars import blank


class Measured(NamedTuple):
    seconds: float
    count: object
    megabytes: float


def _inside(function, arguments, options):
    gc.set_threshold(100_000)  # as the command does
    warnings.simplefilter("ignore")  # from compiling xcover
    for module in (
        "search.search",
        "families.packing.file",
        "backends.native.engine",
        "backends.cpsat.engine",
    ):
        if module != "backends.cpsat.engine" or options.get("backend") == "cpsat":
            import_module(f"everyway.{module}")  # start-up has a row of its own
    seconds, count = function(*arguments, **options)
    peak = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return Measured(seconds, count, peak / (2**20 if sys.platform == "darwin" else 2**10))


def measure(function, *arguments, patience=10, **options):
    """The best of five runs, or of as many as start within `patience` seconds."""
    runs, started = [], perf_counter()
    while not runs or (len(runs) < 5 and perf_counter() < started + patience):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            runs.append(pool.submit(_inside, function, arguments, options).result())
    return min(runs, key=lambda run: run.seconds)


def count(name, parameters=None, *, search_only=False, jobs=1, stored=False, **options):
    """From the file to the three counts; or with `search_only`, from the model and its group."""
    with tempfile.TemporaryDirectory() as folder:
        started = perf_counter()
        options |= {"checkpoint": Path(folder, "run")} if stored else {}
        result = everyway.count(everyway.load(name, parameters), jobs=jobs, **options)
        seconds = perf_counter() - started
    return result.seconds - result.build_seconds if search_only else seconds, result.shown(
        "distinct"
    )


def count_model(make, *arguments, **keywords):
    """From the model's code to the three counts, on `auto`. The count is `all`."""
    for module in ("backends.clasp.engine", "backends.native.sweep.counting", "symmetry.proving"):
        import_module(f"everyway.{module}")
    started = perf_counter()
    found = everyway.count(make(*arguments, **keywords), jobs=1).all
    return perf_counter() - started, found


def call(function, *arguments, **options):
    function = getattr(everyway, function)
    started = perf_counter()
    function(*arguments, **options)
    return perf_counter() - started, None


def loop_of_counts(name, samples):
    """`count` for each date of a calendar, scaled up from so many random ones. None takes all."""
    dates = list(product(*blank(everyway.load(name)).kinds.values()))
    chosen, started = Random(0).sample(dates, samples or len(dates)), perf_counter()
    for date in chosen:
        everyway.count(everyway.load(name, open=date), jobs=1)
    return (perf_counter() - started) * len(dates) / len(chosen), None


def command(*words):
    """Start-up included. The memory is that of the command's largest process."""
    started = perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "everyway", *words], check=True, cwd=folder, **quiet)
    return perf_counter() - started, None


def picture(name, suffix):
    """The count is the file's size."""
    solutions = list(everyway.solutions(name))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"all.{suffix}")
        return call("save", solutions, path)[0], os.path.getsize(path)


def crash(name, backend, after):
    """Kills a run and resumes it. The count is the seconds of each task that was stored."""
    with tempfile.TemporaryDirectory() as folder:
        path, started = Path(folder, "run"), perf_counter()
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
