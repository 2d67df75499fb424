import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings

from everyway.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate, Phase.shrink],
    max_examples=80,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=500
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words, code=2):
        """Asserts one clear message, and no result."""
        assert (self.code, self.out) == (code, ""), self
        lines = [line for line in self.err.splitlines() if not line.startswith("note: ")]
        assert len(lines) == 1 and lines[0].startswith("everyway: "), self
        assert all(word in lines[0] for word in words), self


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*words):
        try:
            code = main(list(map(str, words)))
        except SystemExit as stop:
            code = stop.code
        return Ran(code, *capfd.readouterr())

    return command


@pytest.fixture
def write(tmp_path):
    def file(content, name="puzzle.toml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file


@pytest.fixture
def outside():
    """Other people's files, which are not ours to ship."""
    folder = Path(os.environ.get("EVERYWAY_SAMPLES", Path(__file__).parents[2] / "shared"))

    def path(name):
        if not (folder / name).exists():
            pytest.skip(f"{name} is not in the folder that EVERYWAY_SAMPLES names")
        return folder / name

    return path
