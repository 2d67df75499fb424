"""Starts one search of a model: tries to count it, chooses a back end, and has that make a plan."""

import math
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

from everyway.backends import Backend, auto
from everyway.backends.counting import CompiledBackend, FirstEngine
from everyway.backends.engine import Engine, Monitor, Stream
from everyway.backends.plan import Plan
from everyway.search.execution import execute
from everyway.search.formulation import PuzzleFormulation
from everyway.search.looking import Lookout
from everyway.search.method import Method
from everyway.search.trial import BackendTrial, Entrant
from everyway.symmetry.census import Counts

if TYPE_CHECKING:
    from everyway.search.checkpoint import Checkpoint


class LaunchingMethod(Method):
    """A method that has back ends search. It is the base of `ModelSearch`, which says for what."""

    _first_choice: Backend  # the back end that each search starts with
    _backend: Backend  # the one that is in use, which may have won a trial against the first
    _engine: Engine  # the one that is running
    _checkpoint: "Checkpoint | None" = None
    _lookout: Lookout | None = None  # while a count may still gain from undeclared symmetries

    # A subclass overrides these two to put each solution to a further test.
    _has_filter = False

    def _with_filter(self, draft: Plan) -> Plan:
        return draft

    def _start(
        self,
        formulation: PuzzleFormulation,
        draft: Plan,
        attempt: auto.CountingAttempt | None = None,
        engine: FirstEngine | None = None,
    ) -> tuple[Plan, Stream] | Counts:
        """Returns the plan and the stream of its solutions, or the counts from the attempt.

        `engine` is the one to start with, if a look for symmetries has given one.
        """
        backend = self._backend
        if attempt:
            draft = draft._replace(may_count_first=False)  # The engine need not try as well.
            if objection := backend.objection(formulation):
                return attempt.alone(lambda fault: self.puzzle.refusal(f"{fault}, and {objection}"))
        order = 1  # by which the engine's estimate has yet to be divided
        if not engine and isinstance(backend, CompiledBackend):
            engine, order = self._first_engine(backend, formulation, draft), len(draft.group)
        seconds, solutions = engine.expected if engine else (math.inf, 0)
        if attempt and (counts := attempt.go_on((seconds / order, solutions / order))):
            return counts
        if self._has_stored_plan and self._resumed(draft).is_orderly:
            draft, engine = draft._replace(is_orderly=True), None
        elif engine and not self._has_stored_plan and auto.may_be_orderly(formulation, draft):
            engine = engine.orderly(draft, self.monitor)
        if engine and self._lookout and engine.best() is engine:
            self._lookout.beside_search(engine)
        is_open = not (self.options.named_backend or self._has_stored_plan)
        if engine and is_open and auto.has_rival(formulation):
            if (held := self._hold_trial(formulation, draft, attempt, engine)) is not None:
                return held
            # An orderly engine is the only kind that the back end would not make again.
            engine = engine if self._backend is backend and engine.plan.is_orderly else None
        self._engine, plan, batches = self._launch(
            formulation, draft, self._backend, self.monitor, engine
        )
        self.findings.plan = plan
        return plan, batches

    def _first_engine(
        self, backend: CompiledBackend, formulation: PuzzleFormulation, draft: Plan
    ) -> FirstEngine | None:
        """Returns the engine for any model, unless the search for covers is sure to be the best."""
        if auto.has_rival(formulation) or auto.may_be_orderly(formulation, draft):
            return backend.first_engine(formulation.problem)
        return None

    def _hold_trial(
        self,
        formulation: PuzzleFormulation,
        draft: Plan,
        attempt: auto.CountingAttempt | None,
        engine: FirstEngine | None,
    ) -> tuple[Plan, Stream] | Counts | None:
        """Does what `_start` does with a trial, or returns None if the winner must start again."""
        if self._has_filter:  # A filter's verdicts are not solutions, and cannot be compared.
            self._use(auto.rival(formulation))
            return None
        start = partial(self._launch, formulation, draft, is_trial=True)
        first = Entrant(self._backend, partial(start, first=engine), self.monitor)
        with ExitStack() as unless_it_goes_on:
            with closing(BackendTrial(first, start, formulation.problem, self.monitor)) as trial:
                unless_it_goes_on.callback(lambda: trial.winner.close())
                for _ in trial.turns(partial(auto.rival, formulation)):
                    if attempt and (counts := attempt.go_on(trial.expected)):
                        return counts
                    if self._lookout:
                        self._lookout.beside_search(first.engine)
            winner = trial.winner
            self._use(winner.backend)
            self._lookout = None if winner.is_finished else self._lookout
            # A checkpoint must see each task, except of a question about the optimum that is
            # answered.
            is_answered = winner.is_finished and draft.preference is not None
            must_be_shared = (self._checkpoint or draft.on_cluster) and not is_answered
            if must_be_shared or winner.was_only_measured:
                return None
            unless_it_goes_on.pop_all()
        self._engine, self.findings.plan = winner.engine, winner.plan
        return winner.plan, winner.as_winner()

    @property
    def _has_stored_plan(self) -> bool:
        return bool(self._checkpoint and self._checkpoint.has_plan)

    def _resumed(self, draft: Plan) -> Plan:
        """Returns the plan with whatever a checkpoint has settled."""
        return self._checkpoint.resume(draft) if self._checkpoint else draft

    def _use(self, backend: Backend) -> None:
        if backend is not self._backend:
            self._backend = backend
            self.findings.use(backend, None)

    def _launch(
        self,
        formulation: PuzzleFormulation,
        draft: Plan,
        backend: Backend,
        monitor: Monitor,
        first: FirstEngine | None = None,
        *,
        is_trial: bool = False,
    ) -> tuple[Engine, Plan, Stream]:
        """Makes an engine and settles its plan. A trial uses no checkpoint and no cluster."""
        problem = backend.problem(formulation)
        monitor.deadline.check()
        engine = first.best() if first else backend.engine_for(draft, problem)
        self.findings.model = formulation.model if backend.reads_model else None
        self.monitor.begin_search()
        draft = draft._replace(
            backend=backend.name,
            solver=self.findings.solver if backend is self._backend else None,
            preference=draft.preference if backend.minimises else None,
            jobs=self.options.jobs or engine.default_jobs(),
        )
        self.findings.plan = draft = self._with_filter(draft)
        self._engine = engine
        wrapped = draft.filter.wrap(engine) if draft.filter else engine
        if is_trial:
            plan = wrapped.settle(draft._replace(on_cluster=False), monitor)
            return engine, plan, execute(plan, wrapped, monitor, problem)
        plan = self._settle(draft, wrapped)
        return (
            engine,
            plan,
            execute(plan, wrapped, monitor, problem, self._checkpoint, self.options.scheduler),
        )

    def _settle(self, draft: Plan, engine: Engine) -> Plan:
        """Has the engine settle the plan, with any stored cases. A new plan is then stored."""
        checkpoint = self._checkpoint
        plan = self._resumed(draft)
        if plan.counts or (plan.settled and not plan.cases):
            return plan
        settled = engine.settle(plan, self.monitor)
        if checkpoint and not plan.settled:
            if not settled.counts:
                self.monitor.deadline.check()  # a plan that was cut short is not worth keeping
            checkpoint.record_plan(settled)
        return settled
