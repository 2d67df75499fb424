"""Tests of searching with a real Dask scheduler and real workers, on 127.0.0.1 only."""

import json
import os
import socket
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

import psutil
import pytest
from distributed import Client

import everyway

from helpers.processes import start, wait_for
from helpers.solid_puzzles import rattle

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(ExitStack):
    def start(self, folder):
        self.folder, note = folder, folder / "scheduler.json"
        self.scheduler = self.launch("scheduler", "--port", "0", "--scheduler-file", note)
        text = wait_for(
            lambda: (
                note.exists() and note.read_text("utf-8").endswith("}") and note.read_text("utf-8")
            )
        )
        self.address = json.loads(text)["address"]
        self.client = self.enter_context(Client(self.address, set_as_default=False))

    def launch(self, *words, **options):
        command = [sys.executable, "-m", "dask", *words, *LOCAL]
        process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL, **options)
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def workers(self, n, **options):
        words = ["worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
        started = [self.launch(*words, **options) for _ in range(n)]
        self.client.wait_for_workers(n, timeout=120)
        return started


@pytest.fixture
def cluster(tmp_path):
    with Cluster() as cluster:
        cluster.start(tmp_path)
        yield cluster


def test_taking_apart(cluster):
    cluster.workers(2)
    for name, backend in [("sheaf", "cpsat"), ("soma", "native")]:
        here, there = (
            everyway.solutions(name, take_apart=True, backend=backend, scheduler=address)
            for address in (None, cluster.address)
        )
        assert Counter(s.to_json() for s in there) == Counter(s.to_json() for s in here)
        assert there.result.complete and there.result.assemblies == here.result.assemblies
    result = everyway.count(rattle(5), take_apart=True, memory=1, scheduler=cluster.address)
    assert (result.stop, result.undecided) == ("memory", 1)


@pytest.mark.long
def test_the_same_solutions_although_a_worker_is_killed(cluster):
    workers = cluster.workers(2)
    for name, backend in [("soma", "native"), ("neighbours", "sat"), ("queens", "cpsat")]:
        found = [
            s.facts for s in everyway.solutions(name, backend=backend, scheduler=cluster.address)
        ]
        assert Counter(found) == Counter(s.facts for s in everyway.solutions(name))
    words = ["enumerate", "pentominoes-5x12", "--scheduler", cluster.address, "--format", "jsonl"]
    with start(*words) as process:
        lines = [process.stdout.readline()]
        listening = [
            c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
        ]
        workers[0].kill()
        *solutions, last = lines + process.stdout.readlines()
    assert process.returncode == 0 and json.loads(last)["complete"] and not listening
    expected = [solution.to_json() + "\n" for solution in everyway.solutions("pentominoes-5x12")]
    assert sorted(solutions) == sorted(expected)


def test_sums_routes_and_optima(cluster):
    cluster.workers(1)
    runs = [("golomb", "cpsat"), ("slitherlink", "sat"), ("latin-squares", "native")]
    for name, backend in [*runs, ("golomb", "native"), ("magic-squares", "auto")]:
        result = everyway.count(name, backend=backend, scheduler=cluster.address)
        assert result.complete and result.puzzle.expect.items() <= result.to_dict().items()


def test_a_lost_scheduler_gives_no_count(cluster):
    cluster.workers(1)
    with start(
        "enumerate",
        "pentominoes",
        "--backend=cpsat",
        "--scheduler",
        cluster.address,
        "--format",
        "jsonl",
    ) as process:
        process.stdout.readline()
        cluster.client.close()
        cluster.scheduler.kill()
        out, err = process.communicate()
    assert process.returncode == 3 and '"complete"' not in out
    assert "the Dask cluster" in err and "Traceback" not in err


def test_a_worker_with_another_version(cluster, run, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/everyway.py").write_text('__version__ = "0.1"')
    cluster.workers(1, env={**os.environ, "PYTHONPATH": str(tmp_path / "old")})
    run("count", "soma", "--scheduler", cluster.address).refused("has everyway 0.1")


def test_an_unreachable_scheduler(run, monkeypatch):
    monkeypatch.setattr("everyway.search.cluster._CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # so the port is ours, and nothing listens on it
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        run("count", "soma", "--scheduler", address).refused("no Dask scheduler answers")


def test_wide_integers_and_arithmetic(cluster):
    cluster.workers(2)
    model = everyway.Model()
    x, y = model.integer("x", -(10**9), 10**9), model.integer("y", 1, 50)
    model.require((x // y == -(10**7)) & (x % 7 == 0))
    expected = {
        (x, y) for y in range(1, 51) for x in range(-y * 10**7, -y * 10**7 + y) if not x % 7
    }
    search = everyway.solutions(model, backend="cpsat", scheduler=cluster.address)
    assert sorted(tuple(solution.values.values()) for solution in search) == sorted(expected)
