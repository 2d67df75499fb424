"""A child process that solves a CNF formula with CaDiCaL, and writes a DRAT proof.

It calls a fresh solver once, because the proofs of a solver that was resumed do not check. Its
arguments are the path of the formula, the path of the proof, and the seconds after which it ends
itself. Like any SAT solver, it exits with 10 for satisfiable and 20 for unsatisfiable.
"""

import ctypes
import os
import signal
import sys

import pysolvers
from pysat.solvers import Cadical195

_PR_SET_PDEATHSIG = 1  # the option of Linux's prctl that sends a signal when the parent dies


def main(formula: str, proof: str, seconds: str) -> int:
    """Solves the formula while writing the proof, and gives the exit code."""
    if hasattr(signal, "alarm"):
        signal.alarm(int(seconds))
    if sys.platform == "linux":  # the solver holds the GIL, so no thread could watch the parent
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    solver = Cadical195()
    with open(formula) as lines, open(proof, "w+b") as file:
        # with_proof=True would hide the file, whose size must be watched, and then decode it all.
        trace = pysolvers.cadical195_tracepr(solver.cadical, file)
        next(lines)  # the header
        for line in lines:
            solver.add_clause([int(word) for word in line.split()[:-1]])
        satisfiable = solver.solve()
        pysolvers.flushpr(trace)
    with open(proof, "ab") as file:
        file.write(b"a\0")  # the empty clause, which a solver may leave out when it is obvious
    return 10 if satisfiable else 20


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))
