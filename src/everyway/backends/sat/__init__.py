"""SAT solvers, from PySAT."""

from everyway.backends import Backend


class _Sat(Backend):
    name, rank = "sat", 5
    # Each is tested against brute force. Of PySAT's others, kissat crashes when it is given a
    # clause after a solve, lingeling cannot be stopped, and the maple family crashes or crawls.
    solvers = ("cadical195", "cadical153", "glucose4", "gluecard4", "minicard", "minisat22")


BACKEND = _Sat()
