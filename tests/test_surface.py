"""What was released stays: names, signatures, commands, flags and JSON keys."""

from support import ROOT
from surface import surface


def test_nothing_that_was_released_is_gone(run, tmp_path):
    released = (ROOT / "tests/stored/surface.txt").read_text().splitlines()
    today = surface(lambda *words: run(*words).out, tmp_path)
    assert [line for line in released if line not in today] == []
