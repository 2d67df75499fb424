"""Tests of the replay that checks the slides which take an assembly apart."""

import pytest

import everyway
from everyway.solids.replay import replay
from everyway.solids.sieve import Sieve


@pytest.mark.parametrize(
    ("slides", "complaint"),
    [
        ([((0,), (0, 0, 2), False)], "slide 1 hits a piece at a distance of 2"),
        ([((0,), (0, 0, 5), False)], "slide 1 hits"),  # on the way, and not at its end
        ([((0,), (0, 0, -9), False), ((0,), (0, 0, 1), True)], "slide 2 hits"),
        ([((0, 1, 2), (1, 0, 0), False)], "some of one part"),
        ([((), (1, 0, 0), True)], "some of one part"),
        ([((3,), (1, 0, 0), True)], "some of one part"),
        ([((0,), (1, 1, 0), False)], "one axis"),
        ([((0,), (0, 0, 0), False)], "one axis"),
        ([((0,), (1, 0, 0), True), ((0, 1), (1, 0, 0), True)], "slide 2 does not"),
    ],
)
def test_the_replay_refuses_what_cannot_be_done(slides, complaint):
    with pytest.raises(everyway.IllegalMove, match=complaint):
        replay([[(0, 0, 0)], [(0, 0, 2)], [(0, 1, 2)]], slides)


@pytest.mark.parametrize("spoil", [lambda own: own[1:], lambda own: own[:-1], lambda own: []])
def test_a_fault_of_the_search_is_caught_even_in_a_count(spoil, monkeypatch):
    slides = Sieve.slides
    monkeypatch.setattr(Sieve, "slides", lambda *a: (own := slides(*a)) and spoil(own))
    with pytest.raises(everyway.CheckFailed, match="do not take it apart"):
        everyway.count("sheaf", take_apart=True)
