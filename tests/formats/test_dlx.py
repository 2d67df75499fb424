"""Tests of the rules that replay the solutions of an exact cover."""

import pytest

import everyway
from everyway.support.errors import IllegalMove


def test_the_rules_refuse_an_option_that_is_taken_twice(write):
    rules = everyway.load(write("2|a\na\na\n", "twice.dlx")).rules
    assert list(rules.replay([1, 2])) == [1, 2]
    with pytest.raises(IllegalMove):
        rules.replay([1, 1])
