"""Helpers that make a quick run of the tests do less work than a run in CI."""

import pytest
from hypothesis import settings


def tries(examples):
    """For a random test that tries this many puzzles in CI, and in proportion elsewhere."""
    share = settings.default.max_examples / settings.get_profile("ci").max_examples
    return settings(max_examples=round(examples * share))


def long_but_last(values):
    """The parameters of a slow test, of which a quick run takes only one."""
    return [*(pytest.param(value, marks=pytest.mark.long) for value in values[:-1]), values[-1]]
