"""Solves a CNF formula with CaDiCaL in a child process, and writes a DRAT proof.

It calls a fresh solver once, because the proofs of a solver that was resumed do not check.
"""

import ctypes
import signal
import sys
from pathlib import Path

_PR_SET_PDEATHSIG = 1  # the option of Linux's prctl that sends a signal when the parent dies
# The solver is never freed. That would be slow, and might write to the closed file of its proof.
_KEPT: list[object] = []


def solve(formula: Path, proof: Path, seconds: int) -> bool:
    """Solves the formula while writing the proof, and returns whether it is satisfiable.

    The process ends after the given seconds, and on Linux also when its parent does. The system
    must see to both, because the solver holds Python's global lock and so stops every other thread.
    """
    # Only the child needs the solver, so the parent is spared the time of importing it.
    import pysolvers
    from pysat.solvers import Cadical195

    if hasattr(signal, "alarm"):
        signal.alarm(seconds)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    solver = Cadical195()
    with open(formula) as lines, open(proof, "w+b") as file:
        # with_proof=True would hide the file, whose size must be watched, and then decode it all.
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
