"""Tests of the programs in the scripts folder."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from helpers.paths import ROOT
from helpers.processes import interrupt, start, wait_for


@pytest.mark.parametrize(
    "words, backend", [([], "cpsat"), (["--backend=dfs"], "dfs"), (["--solver", "glucose4"], "sat")]
)
def test_the_script_stays_on_cp_sat(words, backend):
    command = [sys.executable, ROOT / "scripts/enumerate.py", "neighbours", "--format=json", *words]
    assert json.loads(subprocess.check_output(command))["backend"] == backend


def test_the_scripts_tidy_up_too(tmp_path):
    script = [ROOT / "scripts/enumerate.py"]
    with start("dominoes", "-o", "out", program=script, cwd=tmp_path) as process:
        wait_for(lambda: list(tmp_path.glob(".everyway-*")))
        interrupt(process)
        assert process.wait() == 130
    assert set(os.listdir(tmp_path)) <= {"out"}


def test_a_python_that_is_too_new_is_refused_before_it_makes_an_environment(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "setup.py").touch()
    (tmp_path / "pyproject.toml").write_text('requires-python = ">=3.8,<3.10"')
    with start(program=[tmp_path / "scripts/test.py"]) as process:
        assert "needs Python 3.8 to 3.9" in process.communicate()[1] and process.returncode == 1
    assert not (tmp_path / ".venv").exists()
