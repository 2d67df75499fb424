"""Finds a class or a function by its full name, so that its module is imported only when needed."""

from importlib import import_module
from typing import Any


def imported(full_name: str) -> Any:
    """Returns the object with a name such as "everyway.search.search.Search"."""
    module, _, name = full_name.rpartition(".")
    return getattr(import_module(module), name)
