"""Tests of the programs in the scripts folder."""

import json
import os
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
