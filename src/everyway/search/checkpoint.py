"""The checkpoint of a search, which is a log of its finished tasks.

The first entry says what is searched, and the second holds the plan. Each further entry holds one
task's solutions and the tasks that it left, so the log describes the whole search at every moment.

A model with an objective takes several searches. Each of them ends with an entry that holds the
*bracket*, which is the known bounds on the optimum, and the next plan follows. If the plan has a
filter, an entry holds its results too, and a task that is left may hold solutions yet to be tested.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from hashlib import sha256
from typing import Any, NamedTuple

from everyway.backends import BACKENDS, backend_named
from everyway.backends.plan import Outcome, Plan, Tallied, Task
from everyway.modelling import cnf
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.search.log import COMMAND_KEY, Log, LogEntry
from everyway.search.optimum import Bracket
from everyway.search.options import Options
from everyway.support.cancelling import check_cancelled
from everyway.support.files import FilePath
from everyway.symmetry.breaking import Case
from everyway.symmetry.census import Counts
from everyway.symmetry.group import SymmetryGroup
from everyway.symmetry.tally import CountsByValue, Tally

# These are part of the file's format: the keys of the first entry, and the value that is stored as
# the solver of a back end that has no choice of solvers.
_STORED_KEYS = ("puzzle", COMMAND_KEY, "the back end", "the solver", "the symmetry")
_TAKE_APART_KEY = "taking apart"
_SOLVER_IF_NONE = "cadical195"
# The fingerprint of a model starts with this if it needs version 3 of the CNF encoding.
_VERSION_3_PREFIX = "3:"


class Identity(NamedTuple):
    """What a checkpoint is for. A later run may resume it only if this agrees."""

    puzzle: str  # the fingerprint
    command: str
    backend: str
    solver: str | None
    symmetry: str
    take_apart: bool

    def to_entry(self) -> LogEntry:
        stored = self._replace(solver=self.solver or _SOLVER_IF_NONE)
        entry = dict(zip(_STORED_KEYS, stored, strict=False))
        return entry | ({_TAKE_APART_KEY: "yes"} if self.take_apart else {})

    @classmethod
    def from_entry(cls, entry: LogEntry) -> "Identity":
        puzzle, command, backend, solver, symmetry = (entry[key] for key in _STORED_KEYS)
        if backend in BACKENDS and not backend_named(backend).solvers:
            solver = None
        return cls(puzzle, command, backend, solver, symmetry, _TAKE_APART_KEY in entry)

    def difference(self, wanted: "Identity") -> str | None:
        """Describes how this differs from `wanted`, for an error message. None if they agree."""
        if self.take_apart != wanted.take_apart:
            return f"a run {'with' if self.take_apart else 'without'} --take-apart"
        if self.backend != wanted.backend:
            return f"the back end {self.backend}, not {wanted.backend}"
        if self.puzzle != wanted.puzzle:
            return "another puzzle"
        if self.solver != wanted.solver:
            return f"the solver {self.solver}, not {wanted.solver}"
        if self.symmetry != wanted.symmetry:
            return f"the symmetry {self.symmetry}, not {wanted.symmetry}"
        return None


def fingerprint(model: Model, group: SymmetryGroup, *further: object) -> str:
    """Returns a digest of all that the stored tasks depend on, such as a filter or a statistic."""
    digest = sha256(repr((model.variables, model.shown)).encode())
    optional = [item for item in (model.objective, *further) if item]
    rows = *map(tuple, model.constraints), *model.compounds, *optional, *group.canonical_form()
    for row in rows:
        check_cancelled()
        digest.update(repr(row).encode())
    return (_VERSION_3_PREFIX if cnf.version(model) == 3 else "") + digest.hexdigest()


def stored_identity(path: FilePath) -> Identity | None:
    """Returns what the checkpoint in this file is for, or None if it has not been begun."""
    if not (os.path.isfile(path) and os.path.getsize(path)):
        return None
    with closing(Log(path, {})) as log:
        return Identity.from_entry(log.first("count", "enumerate"))


def predates_version_3(path: FilePath) -> bool:
    """Whether the file is a checkpoint whose model needs no more than version 2 of the encoding."""
    stored = stored_identity(path)
    return stored is not None and not stored.puzzle.startswith(_VERSION_3_PREFIX)


class Checkpoint:
    """An open checkpoint file. It is created if it is new, and refused if it is for another run."""

    def __init__(self, options: Options, wanted: Identity, *, has_objective: bool) -> None:
        self._log = Log(options.checkpoint or "", wanted.to_entry())
        #: What is known of the optimum, if anything.
        self.bracket: Bracket | None = None
        self._plan: LogEntry = {}  # the entry with the last search's plan, once there is one
        self._plan_number = 1  # the number of that entry
        try:
            #: What the run that began it was for, with the back end of its last plan.
            self.identity = Identity.from_entry(self._log.first("count", "enumerate"))
            self._find_last_search(has_objective)
            if options.backend == "auto" and self.identity.backend in BACKENDS:
                wanted = wanted._replace(backend=self.identity.backend, solver=self.identity.solver)
            if difference := self.identity.difference(wanted):
                raise self._log.refusal(f"this checkpoint is for {difference}")
            if wanted.command == "enumerate" and not self._holds_every_solution():
                raise self._log.refusal("this checkpoint is for the command count, not enumerate")
        except BaseException:
            self.close()
            raise

    def _find_last_search(self, has_objective: bool) -> None:
        """Reads the last bracket and the plan after it. Without an objective, there is one plan."""
        for number, entry in enumerate(self._log.entries(1, None if has_objective else 2), 1):
            check_cancelled()
            if "bracket" in entry:
                self._begin_search(Bracket(*entry["bracket"]), number + 1)
            elif number == self._plan_number:
                self._plan = entry
                if (name := entry.get("backend")) in BACKENDS:
                    solver = next(iter(backend_named(name).solvers), None)
                    self.identity = self.identity._replace(backend=name, solver=solver)

    def _begin_search(self, bracket: Bracket, plan_number: int) -> None:
        self.bracket = bracket
        self._plan = {}
        self._plan_number = plan_number

    def _holds_every_solution(self) -> bool:
        """Whether every solution so far is stored. A count stores them only if it has a limit."""
        if self.identity.command == "enumerate":
            return True
        has_counted = (outcome.counted or outcome.tally for _, outcome in self.outcomes())
        return bool(self._plan.get("listing")) and not any(has_counted)

    def close(self) -> None:
        self._log.close()

    @property
    def has_plan(self) -> bool:
        """Whether an earlier run has planned the current search."""
        return bool(self._plan)

    def resume(self, draft: Plan) -> Plan:
        """Returns the plan with whatever an earlier run has settled."""
        if "counts" in self._plan:
            counts = Counts(*_from_hex(self._plan["counts"]))
            if "tally" in self._plan:
                rows = _read_tally(self._plan["tally"])
                counts = CountsByValue.of(Tally({value: Counts(*row) for value, *row in rows}))
            return draft._replace(counts=counts)
        if self.identity.command == "enumerate":  # a count must go on storing every solution
            draft = draft._replace(listing=True, may_count_first=False)
        if not self._plan:
            return draft
        # If the earlier run did not list, it has already tried to count without listing.
        untried = draft.may_count_first and self._plan.get("listing", False)
        cases = [Case(Part(*_from_hex(masks)), full) for masks, full in self._plan["cases"]]
        shares = self._plan["shares"]
        draft = draft._replace(is_orderly="orderly" in self._plan)
        return draft._replace(settled=True, cases=cases, shares=shares, may_count_first=untried)

    def outcomes(self) -> Iterator[tuple[int, Outcome]]:
        """Yields the stored outcomes in their order, each with the number of its task."""
        for entry in self._log.entries(self._plan_number + 1):
            outcome = Outcome(
                found=list(map(tuple, entry["found"])),
                counted=entry["counted"],
                rest=[_read_task(*fields) for fields in entry["rest"]],
                seconds=entry["seconds"],
                verdicts=entry.get("sifted"),
                tally=_read_tally(entry.get("tally", ())),
            )
            yield entry["task"], outcome

    def record_plan(self, plan: Plan) -> None:
        """Stores the cases with their shares, or the counts if planning found them."""
        if plan.counts:
            entry: LogEntry = {"counts": _to_hex(plan.counts)}
            if isinstance(plan.counts, CountsByValue):
                entry["tally"] = [_to_hex([n, *row]) for n, row in plan.counts.tally.items()]
            self._log.append(entry)
        else:
            cases = [(_to_hex(case.part), case.representative) for case in plan.cases]
            entry = {"cases": cases, "shares": plan.shares, "listing": plan.listing}
            if plan.is_orderly:
                entry["orderly"] = True
            if plan.backend != self.identity.backend:  # The trial of `auto` has chosen another.
                entry["backend"] = plan.backend
                self.identity = self.identity._replace(backend=plan.backend)
            self._log.append(entry)

    def record(self, number: int, outcome: Outcome) -> None:
        """Stores the outcome of the task of this number."""
        entry = {
            "found": outcome.found,
            "counted": outcome.counted,
            "rest": list(map(_task_fields, outcome.rest)),
            "seconds": outcome.seconds,
        }
        if outcome.verdicts:
            entry["sifted"] = outcome.verdicts
        if outcome.tally:
            entry["tally"] = list(map(_to_hex, outcome.tally))
        self._log.append({**entry, "task": number})

    def record_bracket(self, bracket: Bracket) -> None:
        """Stores what the last search has shown of the optimum, which ends that search."""
        self._log.append({"bracket": bracket})
        self._begin_search(bracket, self._log.length)


def _task_fields(task: Task) -> list[Any]:
    fields = [_to_hex(task.part), task.share, task.case, _to_hex(task.reported)]
    return [*fields, task.unjudged, task.is_hard] if task.unjudged else fields


def _read_task(
    masks: list[str],
    share: float,
    case: int,
    reported: list[str],
    unjudged: Sequence[list[int]] = (),
    is_hard: bool = False,
) -> Task:
    part, witnesses = Part(*_from_hex(masks)), list(map(tuple, unjudged))
    return Task(part, share, case, frozenset(_from_hex(reported)), witnesses, is_hard)


def _read_tally(rows: Iterable[list[str]]) -> list[Tallied]:
    return [(value, a, b, c) for value, a, b, c in map(_from_hex, rows)]


def _to_hex(numbers: Iterable[int]) -> list[str]:
    """Returns the numbers as text, since JSON readers limit the length of a number."""
    return list(map(hex, numbers))


def _from_hex(texts: Iterable[str]) -> list[int]:
    return [int(text, 16) for text in texts]
