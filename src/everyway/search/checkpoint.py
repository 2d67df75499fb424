"""The checkpoint of a search: a log of the finished tasks.

An entry holds a task's solutions and the tasks that it left, so the log describes the whole search
at every moment.

The first entry says what is searched, and the second holds the plan. A model with an objective
takes several searches. An entry with what is known of the optimum ends each, and the next plan
follows. If assemblies are taken apart, an entry also holds their verdicts, and a task that it
leaves may hold some that are undecided.
"""

from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from everyway.backends import BACKENDS, backend_named
from everyway.backends.plan import Outcome, Plan, Sifted, Task
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.search.log import Log
from everyway.search.optimum import Bracket
from everyway.search.options import Options
from everyway.support.cancelling import check_cancelled
from everyway.symmetry.breaking import Case
from everyway.symmetry.census import Counts
from everyway.symmetry.large import AnyGroup

if TYPE_CHECKING:
    from everyway.solids.sieve import Sieve

_SOLVER_IF_NONE = "cadical195"  # what version 1 stores for a back end that has no choice of solver
_APART = "taking apart"  # a key of the first entry


def _fingerprint(model: Model, group: AnyGroup, sieve: "Sieve | None") -> str:
    """A digest of all that the stored numbers depend on."""
    digest = sha256(repr((model.variables, model.shown)).encode())
    further = [*model.compounds, *filter(None, [model.objective, sieve and sieve.fingerprint()])]
    for row in (*map(tuple, model.constraints), *further, *group.canonical_form()):
        check_cancelled()
        digest.update(repr(row).encode())
    return digest.hexdigest()


class Checkpoint:
    """It is made if the file is new, and refused if it is for another puzzle or other options."""

    def __init__(
        self, options: Options, command: str, plan: Plan, model: Model, sieve: "Sieve | None" = None
    ) -> None:
        self._identity = {
            "puzzle": _fingerprint(model, plan.group, sieve),
            "the command": command,
            "the back end": plan.backend,
            "the solver": plan.solver or _SOLVER_IF_NONE,
            "the symmetry": options.symmetry,
            **({_APART: "yes"} if sieve else {}),
        }
        self._command = command  # of the run that began it
        #: The back end and the solver. Under `auto` they are those of the run that began it.
        self.backend, self.solver = plan.backend, plan.solver
        self._is_auto = options.backend == "auto"
        self._plan: dict[str, Any] = {}  # of the last search, once it has one
        self._plan_number = 1  # of its entry
        self._has_objective = model.objective is not None
        #: What is known of the optimum, if anything.
        self.bracket: Bracket | None = None
        self._log = Log(options.checkpoint or "", self._identity)
        self.close = self._log.close
        try:
            self._read()
        except BaseException:
            self.close()
            raise

    def _read(self) -> None:
        """Checks what the log is about, and finds its last search."""
        self._check_identity(self._log.first("count", "enumerate"))
        for number, entry in enumerate(self._log.entries(1, None if self._has_objective else 2), 1):
            check_cancelled()
            if "bracket" in entry:
                self._begin(Bracket(*entry["bracket"]), number + 1)
            elif number == self._plan_number:
                self._plan = entry
        # A count with a limit lists what it finds. Any other has too little for an enumeration.
        if (self._command, self._identity["the command"]) == ("count", "enumerate") and (
            not self._plan.get("listing") or any(outcome.counted for _, outcome in self.outcomes())
        ):
            raise self._log.refusal("this checkpoint is for the command count, not enumerate")

    def _check_identity(self, entry: Mapping[str, str]) -> None:
        """Refuses a checkpoint that was begun for another puzzle or other options."""
        self._command = entry["the command"]
        if (_APART in entry) != (_APART in self._identity):
            run = "with" if _APART in entry else "without"
            raise self._log.refusal(f"this checkpoint is for a run {run} --take-apart")
        if self._is_auto and entry["the back end"] in BACKENDS:
            self.backend = entry["the back end"]
            self.solver = entry["the solver"] if backend_named(self.backend).solvers else None
            self._identity |= {key: entry[key] for key in ("the back end", "the solver")}
        for key, value in self._identity.items():
            if entry[key] != value and key != "the command":
                other = "another puzzle" if key == "puzzle" else f"{key} {entry[key]}, not {value}"
                raise self._log.refusal(f"this checkpoint is for {other}")

    def resume(self, draft: Plan) -> Plan:
        """The plan with whatever an earlier run has settled."""
        if "counts" in self._plan:
            return draft._replace(counts=Counts(*_numbers(self._plan["counts"])))
        if self._command == "enumerate":  # a count must leave it with every solution in it
            draft = draft._replace(listing=True, may_count_first=False)
        if not self._plan:
            return draft
        # A run that did not list has already tried to count without a search.
        untried = draft.may_count_first and self._plan.get("listing", False)
        cases = [Case(Part(*_numbers(masks)), full) for masks, full in self._plan["cases"]]
        shares = self._plan["shares"]
        return draft._replace(settled=True, cases=cases, shares=shares, may_count_first=untried)

    def outcomes(self) -> Iterator[tuple[int, Outcome]]:
        """The stored outcomes in their order, each with the number of its task."""
        for entry in self._log.entries(self._plan_number + 1):
            found, rest = _tuples(entry["found"]), [_task(*own) for own in entry["rest"]]
            sifted = _sifted(*entry["sifted"]) if "sifted" in entry else None
            outcome = Outcome(found, entry["counted"], rest, entry["seconds"], sifted=sifted)
            yield entry["task"], outcome

    def record_plan(self, plan: Plan) -> None:
        """Stores the cases with their shares, or the counts if planning found them."""
        if plan.counts:
            self._log.append({"counts": _hex(plan.counts)})
        else:
            cases = [(_hex(case.part), case.representative) for case in plan.cases]
            self._log.append({"cases": cases, "shares": plan.shares, "listing": plan.listing})

    def record(self, number: int, outcome: Outcome) -> None:
        """Stores the outcome of the task of this number."""
        rest = [
            (_hex(part), share, case, _hex(known), *((waiting, is_hard) if waiting else ()))
            for part, share, case, known, waiting, is_hard in outcome.rest
        ]
        found, counted, _, seconds, *_ = outcome
        entry = {"found": found, "counted": counted, "rest": rest, "seconds": seconds}
        sifted = {"sifted": outcome.sifted[:3]} if outcome.sifted else {}
        self._log.append({**entry, **sifted, "task": number})

    def record_bracket(self, bracket: Bracket) -> None:
        """Stores what the last search has shown of the optimum, which ends that search."""
        self._log.append({"bracket": bracket})
        self._begin(bracket, self._log.length)

    def _begin(self, bracket: Bracket, number: int) -> None:
        """Starts on the next search, whose plan is the entry of this number."""
        self.bracket, self._plan, self._plan_number = bracket, {}, number


def _task(
    masks: list[str],
    share: float,
    case: int,
    known: list[str],
    waiting: Any = (),
    hard: Any = False,
) -> Task:
    part, reported = Part(*_numbers(masks)), frozenset(_numbers(known))
    return Task(part, share, case, reported, _tuples(waiting), hard)


def _sifted(apart: list[Any], locked: list[list[int]], counted: int) -> Sifted:
    entries = [(tuple(witness), tuple(key), slides) for witness, key, slides in apart]
    return Sifted(entries, _tuples(locked), counted)


def _tuples(lists: Iterable[list[int]]) -> list[tuple[int, ...]]:
    return list(map(tuple, lists))


def _hex(numbers: Iterable[int]) -> list[str]:
    """Numbers of any length in a form that JSON can hold."""
    return list(map(hex, numbers))


def _numbers(texts: Iterable[str]) -> list[int]:
    """The inverse of `_hex`."""
    return [int(text, 16) for text in texts]
