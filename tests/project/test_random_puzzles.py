"""Tests that the random puzzles are worth testing on, and shrink when a test fails."""

import pytest
from hypothesis import given

from helpers.random_puzzles import packings


def test_random_packings_differ_and_most_have_solutions():
    cases = []
    given(packings())(lambda case: cases.append(case))()
    numbers = [len(solutions) for _, solutions in cases]
    assert len({repr(data) for data, _ in cases}) > 0.9 * len(cases)
    assert sum(map(bool, numbers)) > len(numbers) / 2
    assert sum(number > 3 for number in numbers) > len(numbers) / 4


def test_a_failure_is_shrunk():
    failures = []

    @given(packings(["square"]))
    def fails(case):
        if len(case[0].board) > 6:
            failures.append(len(case[0].pieces) + len(case[0].board))
            raise LookupError

    with pytest.raises(LookupError):
        fails()
    assert failures[-1] < failures[0]
