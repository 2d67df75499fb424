"""The first step of a search: chooses the back end, and has its engine settle a plan."""

import os
from typing import TYPE_CHECKING

from everyway.backends import Backend, all_backends, backend_named
from everyway.backends.engine import Engine, Monitor
from everyway.backends.plan import Plan
from everyway.families.puzzle import Puzzle
from everyway.search.options import Options
from everyway.support.errors import InputError

if TYPE_CHECKING:
    from everyway.search.checkpoint import Checkpoint


def choose_backend(puzzle: Puzzle, options: Options, *, counting: bool = False) -> Backend:
    """The back end that is asked for, if it can take the puzzle; or the likely fastest."""
    explores = options.backend == "auto" or backend_named(options.backend).explores
    if puzzle.is_game and explores and (options.checkpoint or options.scheduler):
        if options.backend == "auto" and os.path.isfile(options.checkpoint or ""):
            return lightest_solver()  # A solver began it, and the checkpoint will say which.
        solvers = ", ".join(backend.name for backend in all_backends() if not backend.explores)
        fault = "a search of a game's states keeps no checkpoint and runs on no cluster"
        raise puzzle.refusal(f"{fault}; leave that out, or choose one of {solvers}")
    if options.backend != "auto":
        backend = backend_named(options.backend)
        takes_any = counting and backend.sweeps and not puzzle.optimises
        if not takes_any and (objection := backend.objection(puzzle, options.encoding)):
            if backend.sweeps and puzzle.replays_when_counted:
                objection += ". Its rules replay each solution, even in a count"
            raise puzzle.refusal(objection)
        if advice := backend.missing():
            raise InputError(advice)
        return backend
    missed, needs_model = None, options.in_parts or options.encoding
    ranked = sorted(all_backends(), key=lambda backend: backend.rank)
    if puzzle.is_game:  # the compiled search of its states, or else the one in Python
        ranked = sorted(
            ranked, key=lambda backend: (not backend.explores, not backend.is_specialist)
        )
    for backend in ranked:
        takes = backend.reads_model or not needs_model
        if puzzle.is_game or (takes and backend.suits(puzzle, options.encoding)):
            if not backend.missing():
                break
            missed = missed or backend.missing()
    if missed and options.on_note:
        options.on_note(f"using {backend.name}, because {missed}")
    return backend


def choose_sweeper(options: Options) -> Backend | None:
    """The back end that can count any model without listing, if it is here and may be used."""
    asked = all_backends() if options.backend == "auto" else [backend_named(options.backend)]
    return next((backend for backend in asked if backend.sweeps and not backend.missing()), None)


def lightest_solver() -> Backend:
    """The solver that is quickest to load, and of those the likely fastest."""
    solvers = (b for b in all_backends() if not (b.explores or b.missing()))
    return min(solvers, key=lambda backend: (backend.loading_seconds, backend.rank))


def faster_backend(puzzle: Puzzle, encoding: str | None, name: str) -> str | None:
    """A back end that is likely to be far faster on the puzzle's model than the named one."""
    for other in all_backends() if (own := backend_named(name)).reads_model else ():
        better = other.is_specialist and other.rank < own.rank
        if better and other.suits(puzzle, encoding) and not other.missing():
            return other.name
    return None


def settle(draft: Plan, engine: Engine, monitor: Monitor, stored: "Checkpoint | None") -> Plan:
    """The plan that the checkpoint holds; or a new one, which it then holds."""
    plan = stored.resume(draft) if stored else draft
    if plan.counts or (plan.settled and not plan.cases):
        return plan
    settled = engine.settle(plan, monitor)
    if stored and not plan.settled:
        if not settled.counts:
            monitor.deadline.check()  # a plan that was cut short is not worth keeping
        stored.record_plan(settled)
    return settled
