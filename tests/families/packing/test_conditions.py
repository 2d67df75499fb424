"""Tests of the side conditions that a packing may have."""

import pytest

import everyway

from helpers.backends import BACKENDS, counts


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    "conditions, expected", [({"apart": "twins"}, (168, 42)), ({"rim": "all"}, (32, 8))]
)
def test_side_conditions(conditions, expected, backend):
    puzzle = everyway.load("tetromino", {"conditions": conditions})
    assert counts(everyway.count(puzzle, backend=backend))[::2] == expected
