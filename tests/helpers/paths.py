"""The location of the project's files."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
