"""A compiled search for models that are exact covers with multiplicities."""

from functools import cache

from everyway.modelling.model import Model

NOT_BUILT = "the native back end is not built; install a C++ compiler, then everyway again"


@cache
def is_built() -> bool:
    try:
        from everyway.backends.native import _kernel  # noqa: F401
    except ImportError:
        return False
    return True


def objection(model: Model) -> str | None:
    """Why the model is no exact cover, or None if it is one."""
    if model.has_helpers:
        helper = min(set(range(1, model.variables + 1)).difference(model.shown))
        return f"it has helper variables, such as {model.labels[helper]!r}"
    for literals, _, _ in model.constraints:
        if literals and min(literals) < 0:
            return f"a constraint negates a variable, {model.labels[-min(literals)]!r}"
    return None
