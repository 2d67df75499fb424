"""clasp, the solver of clingo. It enumerates by backtracking, and so needs no blocking clause."""

from everyway.backends import Backend


class _Clasp(Backend):
    """The back end `clasp`, which takes any model."""

    name = "clasp"
    # It names its one solver so that results have the key `solver`, as those of `sat` do.
    solvers = ("clasp",)


BACKEND = _Clasp()
