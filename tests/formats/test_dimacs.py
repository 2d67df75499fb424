"""Tests of reading DIMACS files."""

import pytest

import everyway


@pytest.mark.parametrize(
    "text, expected",
    [
        ("p cnf 3 1\n1 2 0\n", 6),
        ("c p show 1 0\np cnf 3 1\n1 2 0\n", 2),
        ("p cnf 3 1\nc ind 1 0\nc ind 2 0\n1\n2 0\n%\n0\n", 3),
        ("p cnf 3 1\nc p show 0\n1 2", 1),
        ("p cnf 1 1\n0\n", 0),
        ("p cnf 2 2\n1 -1 0 2 2 0", 2),
    ],
)
def test_dimacs(text, expected, write):
    assert everyway.count(write(text, "f.cnf")).all == expected
