"""Tests of the progress reports and their estimate of the time left."""

import pytest

import everyway
from everyway.search import progress
from everyway.search.progress import Forecast

from helpers.paths import ROOT


@pytest.mark.parametrize(
    "fraction, shown",
    [
        (lambda seconds: seconds / 100, True),
        (lambda seconds: seconds / 100 * (1.1 if int(seconds) % 2 else 0.9), True),
        (lambda seconds: 0.3 + seconds / 1e6, False),  # it leapt, and then stalled
        (lambda seconds: seconds**0.5 / 100, False),
    ],
)
def test_the_time_left_is_shown_only_while_it_holds(fraction, shown):
    forecast, times = Forecast(), [tenths / 10 for tenths in range(1, 500)]
    verdicts = [forecast.holds(seconds, seconds / fraction(seconds)) for seconds in times]
    assert not verdicts[0] and set(verdicts[10:]) == {shown}


def test_trillions_of_solutions_get_no_time_left():
    reports = []
    path = ROOT / "tests/cases/chain-60.cnf"
    everyway.count(path, backend="sat", time_limit=3, on_progress=reports.append)
    assert reports and all((report.seconds_left or 1e6) >= 1e6 for report in reports)


@pytest.mark.parametrize(
    "name, parameters, backend, words",
    [
        ("dominoes", {"board": "14x14"}, "auto", "counting without listing"),
        ("golomb", {"marks": 6}, "sat", "the best value so far is"),
        ("tetromino", {}, "cpsat", "+ distinct"),
        ("klotski", {}, "auto", " states"),
    ],
)
def test_progress_says_what_is_going_on(name, parameters, backend, words, monkeypatch):
    monkeypatch.setattr(progress, "_INTERVAL_SECONDS", 0)
    reports = []
    everyway.count(everyway.load(name, parameters), backend=backend, on_progress=reports.append)
    assert any(words in report.remark for report in reports)
    assert not any(report.remark.startswith("0") for report in reports)
