"""What a search asks of a model's back end, and the part of it that general solvers share."""

import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import cached_property
from time import monotonic
from typing import NamedTuple

from everyway.modelling.model import Constraint, Model
from everyway.modelling.parts import Part, Propagator
from everyway.support.background import Background, end
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import Cancelled, Deadline, cancellable

Witness = tuple[int, ...]  # the true variables, helpers included, in order

_BATCH = 500_000  # variables in the solutions that one task may hold


class Task(NamedTuple):
    part: Part
    share: float = 1.0  # a guess at its fraction of the whole search
    case: int = 0  # which case of the symmetry breaking it lies in
    known: frozenset[int] = frozenset()  # its solutions that were already reported, as masks


class Outcome(NamedTuple):
    """`found`, `counted` and the solutions of `rest` are the task's new solutions, once each."""

    found: Sequence[Witness] = ()
    counted: int = 0  # solutions that were not listed
    rest: Sequence[Task] = ()
    seconds: float = 0.0


class Engine(ABC):
    """Runs tasks. It keeps nothing of one that changes another, so a task can be run twice."""

    releases_gil = True

    def __init__(self, model: Model) -> None:
        self.model = model

    @cached_property
    def propagator(self) -> Propagator:
        return Propagator(self.model)

    @abstractmethod
    def run(self, task: Task, deadline: Deadline, capacity: int) -> Outcome:
        """Works until done, cancelled, or at `capacity` solutions. With 0, it may just count."""

    def split(self, task: Task, head: float = 0) -> list[Task]:
        """Smaller tasks, if there can be any. With `head`: about that fraction, and the rest."""
        parts = [(task.part, 1.0)]
        while (
            len(parts) == 1 and (children := self.propagator.split(parts[0][0], head)) is not None
        ):
            parts = children
        total = sum(weight for _, weight in parts)
        return [
            Task(
                part,
                task.share * weight / total,
                task.case,
                frozenset(filter(part.holds, task.known)),
            )
            for part, weight in parts
        ]


class Problem(NamedTuple):
    """What is left of a model within a part, numbered afresh with the shown variables first."""

    variables: int
    shown: int
    constraints: list[Constraint]


Emit = Callable[[Sequence[int]], None]


class Solver(Engine):
    """A general solver. It works in a thread of its own, so that the caller can always stop it."""

    @abstractmethod
    def enumerate(self, problem: Problem, emit: Emit, deadline: Deadline) -> None:
        """Emit a witness for each solution, once. Return only if that was all; else raise."""

    def stream(self, part: Part, deadline: Deadline) -> Generator[Witness | None, None, None]:
        """The part's solutions, with None now and then while there are none. Raises Cancelled."""
        problem, original = self._within(part)
        fixed = members(part.true)
        own, closed = Deadline(parent=deadline), threading.Event()
        results: queue.Queue[Witness | BaseException | None] = queue.Queue(256)

        def put(item: Witness | BaseException | None) -> None:
            while not closed.is_set():
                try:
                    return results.put(item, timeout=0.05)
                except queue.Full:
                    continue

        def emit(true: Sequence[int]) -> None:
            put(tuple(sorted([*fixed, *map(original.__getitem__, true)])))

        def work() -> None:
            try:
                with own.watching():
                    self.enumerate(problem, emit, own)
                put(None)
            except BaseException as error:
                put(error)

        def stop() -> None:
            closed.set()
            own.cancel("closed")

        thread = Background(work, stop)
        try:
            while True:
                try:
                    item = results.get(timeout=0.1)
                except queue.Empty:
                    yield None
                    continue
                if item is None:
                    return
                if isinstance(item, BaseException):
                    raise item
                yield item
        finally:
            end([thread])

    def work(
        self, task: Task, deadline: Deadline, capacity: int
    ) -> Generator[Witness | None, None, Outcome]:
        """`run`, but it also yields each solution as it is found, and None now and then."""
        started, found, size = monotonic(), [], 0
        rest = []
        try:
            with closing(self.stream(task.part, deadline)) as witnesses:
                for witness in witnesses:
                    if witness is None or (task.known and self._key(witness) in task.known):
                        yield None
                        continue
                    found.append(witness)
                    size += len(witness) + 1
                    yield witness
                    if size > _BATCH or len(found) == capacity:
                        raise Cancelled("full")
        except Cancelled:
            # A solver cannot say what it has left, so the smaller tasks skip what it has found.
            rest = self.split(task._replace(known=task.known.union(map(self._key, found))))
        return Outcome(found, 0, rest, monotonic() - started)

    def run(self, task: Task, deadline: Deadline, capacity: int) -> Outcome:
        working = self.work(task, deadline, capacity)
        while True:
            try:
                next(working)
            except StopIteration as finished:
                outcome: Outcome = finished.value
                return outcome

    def _key(self, witness: Witness) -> int:
        return mask_of(witness) & self.propagator.shown

    def _within(self, part: Part) -> tuple[Problem, list[int]]:
        """The problem, and the model's number for each of its variables."""
        model, true = self.model, set(members(part.true))
        false = set(members(part.banned))
        free = [v for v in model.shown if v not in true and v not in false]
        original = [0, *free, *model.helpers()]
        renamed = {
            sign * old: sign * new
            for new, old in cancellable(enumerate(original))
            for sign in (1, -1)
        }
        holding = true.union(-variable for variable in false)
        constraints = [Constraint((), 1, 1)] if true & false else []
        for literals, low, high in cancellable(model.constraints):
            used = len(holding.intersection(literals))
            left = tuple(filter(None, map(renamed.get, literals)))
            low, high = max(low - used, 0), min(high - used, len(left))
            if low > high:
                constraints.append(Constraint((), 1, 1))
            elif low or high < len(left):
                constraints.append(Constraint(left, low, high))
        return Problem(len(original) - 1, len(free), constraints), original
