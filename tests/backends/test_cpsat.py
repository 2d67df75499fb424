"""Tests of the behaviour that is particular to the CP-SAT back end."""

import pytest

import everyway
from everyway.backends.cpsat import solving as cpsat


@pytest.mark.parametrize("old, new", [("num_workers: 1", ""), ("symmetry_level", "renamed")])
def test_cp_sat_must_take_its_parameters(old, new, monkeypatch):
    monkeypatch.setattr(cpsat, "_PARAMETERS", cpsat._PARAMETERS.replace(old, new))
    with pytest.raises(everyway.CheckFailed, match="could lose solutions"):
        everyway.count("queens", backend="cpsat")
