"""Tests that a missing package and a broken one get different messages."""

import os

import pytest

from helpers.processes import start

USES = {
    "font_roboto": ("show soma -o soma.png", "png"),
    "resvg_py": ("show soma -o soma.png", "png"),
    "manifold3d": ("export soma -o soma.stl", "make"),
    "distributed": ("count soma --scheduler tcp://127.0.0.1:1", "dask"),
    "pyganak": ("count queens --backend ganak", "ganak"),
}
FAULTS = {
    "raise ImportError('libfoo is too old')": "libfoo is too old",
    "raise OSError('wrong format')": "wrong format",
    "import its_own_dependency": "No module named 'its_own_dependency'",
}


@pytest.fixture
def run_with(tmp_path, write):
    """Runs a command with a module of the given source in place of the real one."""

    def command(module, source, line):
        write(source, f"{module}.py")
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        with start(*line.split(), env=environment, cwd=tmp_path) as process:
            out, err = process.communicate()
        assert "Traceback" not in err
        return process.returncode, out, err

    return command


@pytest.mark.parametrize("module", USES)
def test_a_missing_extra_is_named(module, run_with):
    line, extra = USES[module]
    code, out, err = run_with(module, f"raise ModuleNotFoundError(name={module!r})", line)
    assert (code, out) == (2, "") and f'pip install ".[{extra}]"' in err


@pytest.mark.parametrize(
    "module, source", list(zip(USES, [*FAULTS, *FAULTS], strict=False)), ids=list(USES)
)
def test_a_broken_extra_says_why(module, source, run_with):
    code, out, err = run_with(module, source, USES[module][0])
    assert (code, out) == (2, "") and "pip install" not in err
    assert f"{module}, which is installed but cannot be loaded" in err and FAULTS[source] in err


def test_compare_goes_on_without_a_broken_counter_and_says_so(run_with):
    code, out, err = run_with("pyganak", "raise ImportError('too old')", "compare queens")
    assert code == 0 and "ganak" not in out and "cannot be loaded: ImportError: too old" in err


@pytest.mark.parametrize("source", FAULTS)
def test_a_broken_dependency_says_why(source, run_with):
    code, out, err = run_with("ortools", source, "count queens --backend cpsat")
    assert (code, out) == (2, "") and "cannot be loaded" in err and FAULTS[source] in err


def test_ctrl_c_is_no_sign_of_a_broken_extra(run_with):
    source = "raise ImportError('initialization failed') from KeyboardInterrupt()"
    assert run_with("manifold3d", source, "export soma -o soma.stl")[0] == 130
