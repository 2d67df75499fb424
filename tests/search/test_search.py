"""Tests of the public iterator over solutions."""

import everyway


def test_solutions_come_lazily_and_the_count_stays_open():
    with everyway.solutions(everyway.load("dominoes", {"board": "20x20"})) as search:
        assert len(next(search).moves) == 200
    assert not search.result.complete and search.result.shown("distinct") == "1+"
