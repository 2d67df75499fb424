"""clasp, the solver of clingo. It enumerates by backtracking, and so needs no blocking clause."""

from everyway.backends import Backend


class _Clasp(Backend):
    name, rank = "clasp", 4


BACKEND = _Clasp()
