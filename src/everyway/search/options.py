"""How to search: the options that every command and function shares."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from everyway.backends import BACKENDS, Backend, all_backends, backend_named
from everyway.support.errors import InputError, brief, unknown
from everyway.support.files import FilePath
from everyway.support.memory import default_mb
from everyway.symmetry.census import SYMMETRIES

# The largest values that options may have. Each is far beyond any real need, and still fits the
# integers of the compiled code and of the system.
_MOST = {"limit": 10**18, "jobs": 1024, "memory": 10**9}


class Progress(NamedTuple):
    """The state of a running search, with which `on_progress` is called."""

    seconds: float
    all: int
    distinct: int
    fraction: float | None  # an estimate from the shape of the search tree
    seconds_left: float | None  # only while the estimate of the total time is steady
    remark: str  # how far the work has come, in words


@dataclass(kw_only=True)
class Options:
    """The options of a search, which the manual describes. A wrong value is refused at once."""

    backend: str = "auto"
    solver: str | None = None
    encoding: str | None = None
    symmetry: str = "full"
    limit: int | None = None
    time_limit: float | None = None
    jobs: int | None = None
    checkpoint: FilePath | None = None
    scheduler: str | None = None
    memory: int = field(default_factory=default_mb)
    pruning: bool = True
    take_apart: bool = False
    on_progress: Callable[[Progress], None] | None = None
    on_note: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        self.backend = _one_of("back end", self.backend, ("auto", *BACKENDS))
        self.symmetry = _one_of("symmetry", self.symmetry, SYMMETRIES)
        if self.solver is not None:
            owners = {solver: b.name for b in all_backends() for solver in b.solvers}
            self.solver = _one_of("solver", self.solver, owners)
            if self.backend not in (owner := owners[self.solver], "auto"):
                fault = f"a solver is chosen for the back end {owner}, not for {self.backend}"
                raise InputError(fault)
            self.backend = owner
        for name, most in _MOST.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and 1 <= value <= most):
                wanted = f"a whole number from 1 to {most:,}"
                raise InputError(f"{name} must be {wanted}, not {brief(value)}")
        seconds = self.time_limit
        if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
            raise InputError(f"the time limit must be a number of seconds, not {brief(seconds)}")
        if "" in (self.checkpoint, self.scheduler):
            raise InputError("the name of a checkpoint or a scheduler cannot be empty")
        if self.in_parts and (backend := self.named_backend) and not backend.lists:
            raise InputError(f"the back end {self.backend} takes no jobs, checkpoint or scheduler")
        if self.in_parts:
            self.require_model(f"jobs, checkpoints and schedulers need {{}}, not {self.backend}")

    @property
    def named_backend(self) -> Backend | None:
        """The back end that the user has named, or None under `auto`."""
        return None if self.backend == "auto" else backend_named(self.backend)

    @property
    def reads_model(self) -> bool:
        """Whether the back end searches the model. `auto` does whenever that is needed."""
        backend = self.named_backend
        return backend is None or backend.reads_model

    def require_model(self, complaint: str) -> None:
        """Raises the complaint unless the back end reads a model. `{}` becomes those that do."""
        if not self.reads_model:
            *others, last = [
                backend.name for backend in all_backends() if backend.reads_model and backend.lists
            ]
            raise InputError(complaint.format(f"{', '.join(others)} or {last}"))

    @property
    def in_parts(self) -> bool:
        """Whether the user asks for jobs, a checkpoint or a cluster, which divide a search."""
        return (self.jobs or 1) > 1 or self.checkpoint is not None or self.scheduler is not None


def _one_of(kind: str, name: str, known: Collection[str]) -> str:
    """Returns the name in lower case, or refuses it unless it is a known one."""
    if str(name).casefold() not in known:
        raise unknown(kind, name, known)
    return name.casefold()
