"""Solves a CNF formula with CaDiCaL in a child process, and writes a DRAT proof.

It calls a fresh solver once, because the proofs of a solver that was resumed do not check.
"""

import ctypes
import faulthandler
import signal
import sys
import threading
from pathlib import Path

_PR_SET_PDEATHSIG = 1  # the option of Linux's prctl that sends a signal when the parent dies
# This list keeps the solver alive. Freeing it would be slow, and might write to the closed proof.
_KEPT: list[object] = []


def solve(formula: Path, proof: Path, seconds: float) -> bool:
    """Solves the formula while writing the proof, and returns whether it is satisfiable.

    The process ends after the given seconds, and on Linux also when its parent does. Neither is
    left to a thread of Python's, since the solver holds the global lock that such a thread needs.
    """
    # Only the child needs the solver, so the parent is spared the time of importing it.
    import pysolvers
    from pysat.solvers import Cadical195

    if seconds < threading.TIMEOUT_MAX:
        faulthandler.dump_traceback_later(seconds, exit=True)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    solver = Cadical195()
    with open(formula) as lines, open(proof, "w+b") as file:
        # This makes the solver write its proof to our file. PySAT's `with_proof=True` would use a
        # hidden file, whose size could not be watched, and then decode it all.
        trace = pysolvers.cadical195_tracepr(solver.cadical, file)
        next(lines)  # the header
        for line in lines:
            solver.add_clause([int(word) for word in line.split()[:-1]])
        is_satisfiable = bool(solver.solve())
        pysolvers.flushpr(trace)
    with open(proof, "ab") as file:
        file.write(b"a\0")  # the empty clause, which a solver may leave out when it is obvious
    _KEPT.append(solver)
    return is_satisfiable
