"""clasp, the solver of clingo. It enumerates by backtracking, and so needs no blocking clause."""

from everyway.backends import Backend


class _Clasp(Backend):
    name, rank = "clasp", 4
    solvers = ("clasp",)  # results keep the key `solver` where `auto` comes here in place of `sat`


BACKEND = _Clasp()
