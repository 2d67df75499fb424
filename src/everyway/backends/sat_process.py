"""Runs PySAT in a process of its own, which a stop can end at any moment."""

import os
import pickle
import sys
import threading
from contextlib import suppress

from everyway.backends.engine import Emit, Problem
from everyway.backends.sat import Sat
from everyway.modelling.model import Constraint, Model
from everyway.support.background import on_stop, start_python
from everyway.support.cancelling import Deadline
from everyway.support.errors import ResourceError

_BATCH = 10_000  # constraints in one message


def enumerate_apart(solver: str, problem: Problem, emit: Emit, deadline: Deadline) -> None:
    """As `Solver.enumerate`. The process sends each witness, and then None or its error."""
    variables, shown, constraints = problem
    with suppress(OSError, EOFError, pickle.UnpicklingError), start_python(__name__) as process:
        assert process.stdin and process.stdout
        try:
            with on_stop(deadline, process.kill):
                pickle.dump((solver, variables, shown, len(constraints)), process.stdin)
                for start in range(0, len(constraints), _BATCH):
                    pickle.dump(
                        list(map(tuple, constraints[start : start + _BATCH])), process.stdin
                    )
                process.stdin.flush()
                while isinstance(message := pickle.load(process.stdout), list):
                    emit(message)
        finally:
            process.kill()
        if message is None:
            return
        raise message
    deadline.check()
    raise ResourceError("the SAT solver's process died; memory may have run out")


def _serve() -> None:
    def send(message: object) -> None:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    def outlive_no_parent() -> None:
        sys.stdin.buffer.read()
        os._exit(0)

    solver, variables, shown, length = pickle.load(sys.stdin.buffer)
    problem = Problem(variables, shown, [])
    while len(problem.constraints) < length:
        problem.constraints.extend(map(Constraint._make, pickle.load(sys.stdin.buffer)))
    threading.Thread(target=outlive_no_parent, daemon=True).start()
    try:
        Sat(Model(), solver).enumerate_here(problem, send, Deadline())
        send(None)
    except Exception as error:
        send(error)


if __name__ == "__main__":
    with suppress(OSError, EOFError, pickle.UnpicklingError):  # the parent has gone
        _serve()
    os._exit(0)
