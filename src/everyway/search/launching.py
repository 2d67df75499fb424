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

    # A subclass overrides these two to put each solution to a further test.
    _has_filter = False

    def _with_filter(self, draft: Plan) -> Plan:
        return draft

    def _start(
        self,
        formulation: PuzzleFormulation,
        draft: Plan,
        attempt: auto.CountingAttempt | None = None,
    ) -> tuple[Plan, Stream] | Counts:
        """Returns the plan and the stream of its solutions, or the counts from the attempt."""
        backend, engine = self._backend, None
        if attempt:
            draft = draft._replace(may_count_first=False)  # The engine need not try as well.
            if objection := backend.objection(formulation):
                return attempt.alone(lambda fault: self.puzzle.refusal(f"{fault}, and {objection}"))
        expected: tuple[float, float] = math.inf, 0
        if isinstance(backend, CompiledBackend) and auto.has_rival(formulation):
            engine = backend.first_engine(formulation.problem)
            expected = engine.expected[0] / len(draft.group), engine.expected[1] / len(draft.group)
        if attempt and (counts := attempt.go_on(expected)):
            return counts
        if engine and not (self.options.named_backend or self._has_stored_plan):
            if (held := self._hold_trial(formulation, draft, attempt, engine)) is not None:
                return held
            engine = None
        self._engine, plan, batches = self._launch(
            formulation, draft, self._backend, self.monitor, engine
        )
        self.findings.plan = plan
        return plan, batches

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
            winner = trial.winner
            self._use(winner.backend)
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
        engine = first.best() if first else backend.engine(problem)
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
        plan = checkpoint.resume(draft) if checkpoint else draft
        if plan.counts or (plan.settled and not plan.cases):
            return plan
        settled = engine.settle(plan, self.monitor)
        if checkpoint and not plan.settled:
            if not settled.counts:
                self.monitor.deadline.check()  # a plan that was cut short is not worth keeping
            checkpoint.record_plan(settled)
        return settled
