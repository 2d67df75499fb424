"""The SAT solvers of PySAT."""

from everyway.backends import Backend


class _Sat(Backend):
    """The back end `sat`, which takes any model as clauses."""

    name = "sat"
    # Each is tested against brute force. Of PySAT's others, kissat crashes when it is given a
    # clause after a solve, lingeling cannot be stopped, and the maple family crashes or crawls.
    solvers = ("cadical195", "cadical153", "glucose4", "gluecard4", "minicard", "minisat22")


BACKEND = _Sat()
