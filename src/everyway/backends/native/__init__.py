"""A compiled search for models that are exact covers with multiplicities."""

from functools import cache

from everyway.backends import Backend
from everyway.families.puzzle import Puzzle


@cache
def is_built() -> bool:
    """Whether the kernel was compiled when everyway was installed."""
    try:
        from everyway.backends.native import _kernel  # noqa: F401
    except ImportError:
        return False
    return True


class _Native(Backend):
    name, rank, is_specialist = "native", 2, True

    def missing(self) -> str | None:
        advice = "the native back end is not built; install a C++ compiler, then everyway again"
        return None if is_built() else advice

    def objection(self, puzzle: Puzzle, encoding: str | None) -> str | None:
        limit = "the native back end takes only exact covers, and this is none"
        why = puzzle.why_no_exact_cover(encoding)
        return why and f"{limit}: {why}; use cpsat or sat"


BACKEND = _Native()
