"""Tests of the back end that has Ganak count."""

import random

import pytest

import everyway
from everyway.backends import backend_named
from everyway.symmetry.census import Counts

from helpers.backends import counts
from helpers.random_models import RandomModel

needs_ganak = pytest.mark.skipif(bool(backend_named("ganak").missing()), reason="no pyganak")


@needs_ganak
def test_random_models_against_brute_force():
    for seed in range(25):
        made = RandomModel(random.Random(seed))
        assert everyway.count(made.model, backend="ganak").all == len(made.solutions()[0]), seed


@needs_ganak
def test_it_gives_the_three_counts_and_says_that_it_trusts_hashes():
    notes = []
    result = everyway.count(
        everyway.load("queens", {"n": 6}), backend="ganak", on_note=notes.append
    )
    assert counts(result) == (4, 2, 1) and result.backend == "ganak" and "hashes" in notes[0]


@needs_ganak
def test_compare_shows_it_and_checks_its_count(monkeypatch):
    queens = everyway.load("queens", {"n": 4})
    comparison = everyway.compare(queens, backends=["ganak", "clasp"])
    assert comparison.agree and [run.result.all for run in comparison.runs] == [2, 2]
    wrong = Counts(3, 2, 1)
    monkeypatch.setattr("everyway.backends.ganak.counting.GanakCount.counts", lambda *_: wrong)
    assert everyway.compare(queens).contradicts


@needs_ganak
def test_it_keeps_to_the_limits():
    for limit, stop in (({"time_limit": 0.5}, "time-limit"), ({"memory": 20}, "memory")):
        result = everyway.count("pentominoes", backend="ganak", **limit)
        assert (result.complete, result.stop, result.all) == (False, stop, 0)


@pytest.mark.parametrize(
    "words", ["enumerate queens", "count golomb", "sample queens", "count queens --jobs 2"]
)
def test_it_refuses_all_but_a_plain_count(words, run):
    run(*words.split(), "--backend", "ganak").refused("the back end ganak")


def test_without_the_extra_it_says_what_to_install(run, monkeypatch):
    monkeypatch.setattr("everyway.backends.ganak.find_spec", lambda name: None)
    run("count", "queens", "--backend", "ganak").refused("[ganak]")
    assert "ganak" not in run("compare", "queens").out
