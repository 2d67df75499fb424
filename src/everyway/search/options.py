"""How to search: the options that every command and function shares."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from everyway.backends.choice import BACKENDS, SOLVERS
from everyway.support import limits
from everyway.support.errors import InputError, brief, unknown
from everyway.symmetry.census import SYMMETRIES


class Progress(NamedTuple):
    seconds: float
    all: int
    distinct: int
    fraction: float | None  # a guess from the shape of the search tree
    seconds_left: float | None


@dataclass(kw_only=True)
class Options:
    backend: str = "auto"
    solver: str | None = None
    encoding: str | None = None
    symmetry: str = "full"
    limit: int | None = None
    time_limit: float | None = None
    jobs: int | None = None
    checkpoint: str | os.PathLike[str] | None = None
    scheduler: str | None = None
    memory: int = limits.MEMORY_MB
    pruning: bool = True
    on_progress: Callable[[Progress], None] | None = None
    on_note: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        self.backend = _one_of("back end", self.backend, BACKENDS)
        self.symmetry = _one_of("symmetry", self.symmetry, SYMMETRIES)
        if self.solver is not None:
            self.solver = _one_of("solver", self.solver, SOLVERS)
            if self.backend not in ("sat", "auto"):
                raise InputError(f"a solver is chosen for the back end sat, not for {self.backend}")
            self.backend = "sat"
        for name, most in (("limit", 10**18), ("jobs", 1024), ("memory", 10**9)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and 1 <= value <= most):
                raise InputError(
                    f"{name} must be a whole number from 1 to {most:,}, not {brief(value)}"
                )
        seconds = self.time_limit
        if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
            raise InputError(f"the time limit must be a number of seconds, not {brief(seconds)}")
        if "" in (self.checkpoint, self.scheduler):
            raise InputError("the name of a checkpoint or a scheduler cannot be empty")
        if self.backend == "dfs" and self.in_parts:
            raise InputError("jobs, checkpoints and schedulers need cpsat, sat or native, not dfs")

    @property
    def in_parts(self) -> bool:
        return (self.jobs or 1) > 1 or self.checkpoint is not None or self.scheduler is not None


def _one_of(kind: str, name: str, known: tuple[str, ...]) -> str:
    if str(name).casefold() not in known:
        raise unknown(kind, name, known)
    return name.casefold()


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
