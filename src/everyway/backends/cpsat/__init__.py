"""CP-SAT, the constraint solver of OR-Tools."""

from everyway.backends import Backend


class _CpSat(Backend):
    """The back end `cpsat`, which takes any model."""

    name = "cpsat"
    minimises = True
    loading_seconds = 0.1


BACKEND = _CpSat()
