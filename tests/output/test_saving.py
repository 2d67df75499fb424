"""Tests of saving pictures to files."""

import os
import sys
from xml.etree.ElementTree import parse

import pytest

import everyway

from helpers.svg import texts


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    def failing():
        yield next(everyway.solutions("soma"))
        raise KeyboardInterrupt

    path = tmp_path / "old.svg"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        everyway.save(failing(), path)
    assert os.listdir(tmp_path) == ["old.svg"] and path.read_text("utf-8") == "old"
    everyway.save(everyway.solutions("soma"), path)
    assert "240" in texts(parse(path))[-1]


def test_a_png_with_any_kind_of_entry_on_the_path(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, tmp_path])
    everyway.save(everyway.load("soma"), tmp_path / "soma.png")
    assert (tmp_path / "soma.png").read_bytes().startswith(b"\x89PNG")
