"""Drives a model's back end: breaks the symmetry, plans the tasks, and resumes a checkpoint."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING

from everyway.backends.choice import Recipe
from everyway.backends.engine import Solver, Task
from everyway.modelling.parts import Part
from everyway.search.options import Options, cores
from everyway.search.schedule import Harvest, Pool, Schedule
from everyway.support.cancelling import Cancelled, Deadline
from everyway.symmetry.breaking import Breaker, Case
from everyway.symmetry.group import Group

if TYPE_CHECKING:
    from everyway.backends.native.engine import Native
    from everyway.search.checkpoint import Checkpoint

HOPELESS = 1e7  # seconds of search


class Solving:
    """`proven`: the group is known to map solutions to solutions, so it may be broken."""

    def __init__(
        self, recipe: Recipe, options: Options, deadline: Deadline, group: Group, *, proven: bool
    ) -> None:
        self._recipe, self._options, self._deadline = recipe, options, deadline
        self._group, self._proven = group, proven
        # What a slice leaves grows with the square of the depth, so the deepest run in one piece.
        many = recipe.backend == "native" and len(recipe.model.constraints) < 5000
        self.jobs = options.jobs or (cores() if many else 1)
        self.engine = recipe.engine(self.jobs)
        self.cases: Sequence[Case] = ()
        self.counts: Sequence[int] | None = None  # set if they were found without a search
        self.sweeping = False
        self.fraction = self.resumed_fraction = 0.0
        self.tick: Callable[[], None] = lambda: None
        self.note: Callable[[str], None] = lambda text: None

    @property
    def native(self) -> "Native | None":
        return None if isinstance(self.engine, Solver) else self.engine  # type: ignore[return-value]

    def _plan(self, whole: Part, listing: bool) -> list[Task]:
        """The tasks; or none, if there is no solution or a sweep has found the counts."""
        options, propagator = self._options, self.engine.propagator
        root = propagator.prune(whole) if options.pruning else whole
        if root is None:
            return []
        breaker = Breaker(propagator, self._group.elements, root)
        # On a large board, a piece placed in advance can hide the first solution for ever.
        hurried = options.limit is not None and len(propagator.rows) > 200
        pivots = breaker.pivots() if options.pruning and self._proven and not hurried else []
        if native := self.native:
            native.glance(breaker, pivots, self._deadline)
            self.cases = native.plan.cases
            if not listing and self._sweep(native, root):
                return []
            native.refine(self._deadline)
            if options.limit and native.plan.cost > HOPELESS and len(propagator.rows) < 1000:
                native.hasten(self._deadline)
            self.cases, weights = native.plan.cases, native.plan.seconds
        else:
            cases = []
            for part, alone in breaker.cases(pivots[0], 2) if pivots else breaker.whole():
                self._deadline.check()
                if pruned := propagator.prune(part) if pivots else part:
                    cases.append(Case(pruned, alone))
            self.cases, weights = cases, [1] * len(cases)
        return self._tasks([weight / sum(weights) for weight in weights])

    def _tasks(self, shares: Sequence[float]) -> list[Task]:
        return [Task(case.part, shares[number], number) for number, case in enumerate(self.cases)]

    def run(
        self, whole: Part, command: str, *, listing: bool
    ) -> Generator[Harvest | None, None, None]:
        """Raises Cancelled unless it accounts for every solution."""
        stored = self._open_checkpoint(command)
        with closing(stored) if stored else nullcontext():
            if stored and stored.counts:
                self.counts = stored.counts
                return
            # A count must leave the checkpoint of an enumeration with every solution in it.
            listing = listing or (stored is not None and stored.command == "enumerate")
            if stored and stored.cases is not None:
                self.cases = stored.cases
                tasks = self._tasks(stored.shares)
                if tasks and (native := self.native):
                    native.plan = native.plan_for(self.cases, self._deadline)
                    if stored.planned_to_list and not listing:
                        self._sweep(native, whole)
            else:
                tasks = self._plan(whole, listing)
                if stored and self.counts:
                    stored.record_counts(self.counts)
                elif stored:
                    stored.record_cases(self.cases, [task.share for task in tasks], listing)
            if not self.counts:
                yield from self._search(tasks, stored, listing)

    def _search(
        self, tasks: list[Task], stored: "Checkpoint | None", listing: bool
    ) -> Generator[Harvest | None, None, None]:
        options = self._options

        def capacity(task: Task) -> int:
            if not listing and self.cases[task.case].alone:
                return 0
            # A solver that is stopped loses work, and a limit is in orbits, not in solutions.
            return (options.limit or 10**18) if self.native or options.in_parts else 10**18

        # Splitting shows progress, but it delays a first solution, and what a solver learns about
        # helpers in one part it must learn again in the next.
        whole = not options.in_parts and (options.limit or self.engine.model.has_helpers)
        schedule = Schedule(self.engine, self._deadline, capacity, 1 if whole else 1 / 30)
        # With no other worker to keep busy, cutting a task short only wastes its work.
        schedule.least_patience = 0 if self.jobs > 1 or options.scheduler else 30
        schedule.add(tasks)
        if stored:
            for number, outcome in stored.outcomes():
                self._deadline.check()
                yield Harvest(schedule.settle(number, outcome).case, outcome.found, outcome.counted)
            self.resumed_fraction = schedule.fraction
            schedule.record = stored.record
        # With a checkpoint, one worker searches on while the disk is written.
        pooled = self.jobs > 1 or options.scheduler or (stored and self.native)
        harvests = schedule.run(self._pool if pooled else None, warm_up=not options.scheduler)
        with closing(harvests):
            for harvest in harvests:
                self.fraction = schedule.fraction
                yield harvest

    def _sweep(self, native: "Native", root: Part) -> bool:
        """Finds the counts without a search, if that is the quicker way."""
        cost = native.plan.cost
        if cost < 0.05 or not (self._proven and self._options.pruning):
            return False
        from everyway.backends.native.counting import Sweeper

        sweeper = Sweeper(self._deadline, self._options.memory, 0.04 * cost, self._swept)
        self.sweeping = True
        self.counts = sweeper.counts(native, self._group, root)
        self.sweeping, self.fraction = False, 0.0
        if self.counts is None and sweeper.out_of_memory:
            if cost > HOPELESS and not self._options.in_parts:
                raise Cancelled("memory")
            self.note("counting in one sweep needs more memory than its limit; searching instead")
        return self.counts is not None

    def _swept(self, fraction: float) -> None:
        self.fraction = fraction
        self.tick()

    def _pool(self) -> Pool:
        if self._options.scheduler:
            from everyway.search.cluster import Cluster

            plan = self.native.plan if self.native else None
            return Cluster(self._options.scheduler, self._recipe, plan, self._deadline, self.note)
        from everyway.search.pools import Processes, Threads

        if self.engine.releases_gil:
            return Threads(self.engine, self.jobs)
        return Processes(self.engine, self._recipe, self.jobs)

    def _open_checkpoint(self, command: str) -> "Checkpoint | None":
        options, recipe = self._options, self._recipe
        if options.checkpoint is None:
            return None
        from everyway.search.checkpoint import Checkpoint, fingerprint

        settings = {
            "the command": command,
            "the back end": recipe.backend,
            "the solver": recipe.solver,
            "the symmetry": options.symmetry,
        }
        return Checkpoint(options.checkpoint, fingerprint(recipe.model, self._group), settings)
