"""A compiled search for models that are exact covers with multiplicities."""

from functools import cache

NOT_BUILT = "the native back end is not built; install a C++ compiler, then everyway again"


@cache
def is_built() -> bool:
    try:
        from everyway.backends.native import _kernel  # noqa: F401
    except ImportError:
        return False
    return True
