"""Tests that the built-in models keep the digests on which stored files depend.

Stored checkpoints and certificates depend on the exact variables and constraints of a model.
So the model of each built-in puzzle, its clauses and its symmetries must never change unnoticed.
"""

import json
from hashlib import sha256

import pytest

import everyway
from everyway.symmetry.large import group_of

from helpers.paths import ROOT

STORED = ROOT / "tests/stored/digests.json"
HORIZON = 3  # moves of a game, which is enough for every kind of constraint to appear
MOST_LITERALS = 12_000  # of a model whose clauses are compared too; more would take seconds


def digest(*parts):
    return sha256(repr(parts).encode()).hexdigest()[:16]


def digests(name):
    puzzle = everyway.load(name)
    puzzle = puzzle.within(HORIZON) if hasattr(puzzle, "within") else puzzle
    group = group_of(puzzle.symmetries(), puzzle.shown())
    found = {"symmetries": digest(*group.canonical_form())}
    for encoding in puzzle.encodings:
        model = puzzle.model(encoding)
        rows = list(map(tuple, model.constraints))
        found[encoding] = digest(
            model.variables, model.shown, rows, model.compounds, model.objective
        )
        if model.size <= MOST_LITERALS:
            found[f"{encoding} as clauses"] = digest(everyway.export(puzzle, encoding=encoding))
    return found


@pytest.mark.parametrize("name", json.loads(STORED.read_text("utf-8")))
def test_a_built_in_model_is_what_it_was(name):
    assert digests(name) == json.loads(STORED.read_text("utf-8"))[name]
