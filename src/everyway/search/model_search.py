"""The method for models: choose a back end, plan, run the tasks, and decode what they find.

A count first tries to do without listing. If the model has an objective, its optimum is proved
first, and then the solutions that reach it are searched in the same way.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from typing import Protocol, runtime_checkable

from everyway.backends import auto, backend_named
from everyway.backends.counting import CompiledBackend, CountingBackend, FirstEngine
from everyway.backends.plan import Batch, Effort, Plan, Witness
from everyway.families.puzzle import Puzzle, Solution
from everyway.families.statistics import HasStatistics, Statistic
from everyway.modelling.aim import Aim
from everyway.modelling.parts import Part
from everyway.modelling.search_constraints import Preference
from everyway.modelling.stored import in_version_2
from everyway.search.decoding import Decoder
from everyway.search.formulation import MayBeWide, PuzzleFormulation
from everyway.search.launching import LaunchingMethod
from everyway.search.looking import Lookout, Restart
from everyway.search.method import Request, Solutions
from everyway.search.optimum import narrow_to_optimum
from everyway.search.options import Options
from everyway.search.progress import ProgressMonitor
from everyway.search.tallying import Tallier
from everyway.support.cancelling import Cancelled, Deadline
from everyway.support.errors import CheckFailed, InputError, errors_at
from everyway.symmetry.census import Census, Counts
from everyway.symmetry.tally import CountsByValue

# The search of an easier variant of an unsolvable puzzle gets this long. It only gives a hint.
_SECONDS_TO_EXPLAIN = 2


@runtime_checkable
class Relaxable(Protocol):
    """A puzzle that can suggest easier variants of itself, to explain why it has no solution."""

    def relaxations(self) -> Iterable[tuple[str, Puzzle]]:
        """Returns each variant, with what to say if that has a solution."""


class ModelSearch(LaunchingMethod):
    """The method that has a back end search the puzzle's model, or with `dfs` play its rules."""

    #: Whether even a count must find every solution and replay it through the rules.
    replays_every_solution = False
    _tallier: Tallier | None = None  # if the solutions are counted by a statistic

    def __init__(self, puzzle: Puzzle, request: Request) -> None:
        super().__init__(puzzle, request)
        self._encoding = puzzle.encoding(self.options.encoding)
        # With `take_apart`, loading must have given a puzzle whose method has the filter for that.
        if self.options.take_apart and not self._has_filter:
            raise CheckFailed(f"{puzzle.name}: the search would ignore the option take_apart")
        self._listing = request.wants_solutions or self.replays_every_solution
        if len(puzzle.encodings) > 1:
            self.findings.encoding = self._encoding
        if request.by is not None and isinstance(puzzle, HasStatistics):
            with errors_at(puzzle.name):
                self.findings.searched = puzzle.for_statistic(request.by, self._encoding)
        if request.within is not None:
            self.options.require_model("this question narrows a model, so it needs {}")
            # Naming the encoding keeps `auto` from choosing a back end that reads no model.
            self.options = replace(self.options, encoding=self._encoding)
        elif not self.options.reads_model:
            self.choose_backend()  # with no model to build, a refusal can come at once

    def solutions(self) -> Solutions:
        if self.request.within is None and self.request.decoder is None:
            self.findings.searched = self._form_to_search(self.findings.searched)
        self.choose_backend()
        if self.request.within is None:
            self.findings.reason = self.puzzle.obstacle()
        # A known reason for having no solution saves the search. But if `dfs` reports the number of
        # move orders for this puzzle, it searches anyway, so that its result has that figure.
        if not self.findings.reason or self._reports_orders:
            yield from self.solve()

    def _form_to_search(self, puzzle: Puzzle) -> Puzzle:
        """Returns the puzzle, with other variables if its checkpoint or its back end needs them."""
        if not isinstance(puzzle, MayBeWide):
            return puzzle
        if self.options.checkpoint is not None:
            from everyway.search.checkpoint import predates_version_3

            if predates_version_3(self.options.checkpoint):
                return puzzle.with_models(in_version_2)
        backend = self.options.named_backend
        if backend and backend.reads_model:
            return self._formulation(puzzle).spelled_out_for(backend.objection)
        return puzzle

    @property
    def _reports_orders(self) -> bool:
        return not self._backend.reads_model and self.puzzle.scenes.shows_each_move

    def choose_backend(self) -> None:
        """Sets the back end for the puzzle as it now stands."""
        replays = self.replays_every_solution
        excuse = ". Its rules replay each solution, even in a count" if replays else ""
        self._backend = self._first_choice = self._formulation(
            self.findings.searched
        ).choose_backend(self.options, counting=not self._listing, excuse=excuse)
        self.findings.use(self._backend, self.options.solver)

    def _formulation(self, puzzle: Puzzle) -> PuzzleFormulation:
        return PuzzleFormulation(puzzle, self._encoding)

    def solve(self) -> Solutions:
        """Yields the solutions of `findings.searched`, once a back end has been chosen."""
        puzzle, deadline = self.findings.searched, self.monitor.deadline
        symmetric = self.request.within is None
        self.findings.counts_orbits = not puzzle.finds_symmetries  # until they have been found
        decoder = self.request.decoder or Decoder(puzzle, self._encoding, deadline, symmetric)
        self._report_on_symmetries(decoder)
        statistic = self._statistic()
        with ExitStack() as cleanup:
            if self.options.checkpoint is not None:
                self._open_checkpoint(decoder, statistic, cleanup)
            if puzzle.aim.is_open:
                if not self._prove_optimum(decoder):
                    return
                statistic = self._statistic()
            if statistic:
                self._tallier = Tallier(statistic, decoder, self.findings.tally, self.monitor)
            if (counts := (yield from self._count_or_search(decoder))) is not None:
                self.findings.counts = counts
                if isinstance(counts, CountsByValue):
                    self.findings.tally = counts.tally
                if counting := self._counting_backend():
                    self.findings.use(counting, None)

    def _statistic(self) -> Statistic | None:
        puzzle, name = self.findings.searched, self.request.by
        if name is None or not isinstance(puzzle, HasStatistics):
            return None
        with errors_at(puzzle.name):
            return puzzle.statistic(name, self._encoding)

    def _report_on_symmetries(self, decoder: Decoder) -> None:
        self.findings.counts_orbits = True
        if decoder.why_no_group:
            self._count_only_all(decoder.why_no_group)
        elif self.puzzle.finds_symmetries:
            self.findings.group_order = len(decoder.group)
        for name in decoder.unproved:
            consequence = "so it is checked on every solution, and no symmetry shortens the search"
            self.monitor.note(f"{self.puzzle.name}: {name} could not be proved, {consequence}")

    def _open_checkpoint(
        self, decoder: Decoder, statistic: Statistic | None, cleanup: ExitStack
    ) -> None:
        from everyway.search.checkpoint import Checkpoint, Identity, fingerprint

        model = self.findings.searched.model(self._encoding)
        further = self._filter_fingerprint(), statistic and statistic.terms
        identity = Identity(
            puzzle=fingerprint(model, decoder.group, *further),
            command="enumerate" if self.request.listing else "count",
            backend=self.findings.backend,
            solver=self.findings.solver,
            symmetry=self.options.symmetry,
            take_apart=self._has_filter,
        )
        checkpoint = Checkpoint(self.options, identity, has_objective=bool(model.objective))
        self._checkpoint = cleanup.enter_context(closing(checkpoint))
        stored = checkpoint.identity
        if not self.options.named_backend:  # `auto` goes on with the back end of the stored plan.
            self._backend = backend_named(stored.backend)
            self.findings.use(self._backend, stored.solver)

    # The optimum

    def _prove_optimum(self, decoder: Decoder) -> bool:
        """Fixes the optimum in `findings.searched`. Returns False if there is no solution."""
        puzzle, checkpoint = self.findings.searched, self._checkpoint
        objective = puzzle.model(self._encoding).objective
        assert objective
        preference = Preference(objective.cost)
        stored = checkpoint.bracket if checkpoint else None
        for bracket in narrow_to_optimum(
            puzzle,
            self._encoding,
            lambda variant: self.any_solution(variant, decoder, preference),
            stored,
            bisecting=lambda: not self._backend.minimises,
        ):
            self.findings.best = objective.value(bracket.best)
            if checkpoint and bracket != stored:
                checkpoint.record_bracket(bracket)
        if self.findings.best is None:
            return False
        self.findings.searched = puzzle.aiming_at(Aim.at_optimum(self.findings.best))
        decoder.puzzle = self.findings.searched
        return True

    def any_solution(
        self, variant: Puzzle, decoder: Decoder, preference: Preference | None = None
    ) -> Witness | None:
        """Returns one solution of a variant of the puzzle, if it has any."""
        draft = self._draft(variant, decoder)._replace(
            part=Part(),
            limit=1,
            listing=True,
            may_count_first=False,
            preference=preference,
            statistic=(),
        )
        started = self._start(self._formulation(variant), draft)
        assert not isinstance(started, Counts)
        _, batches = started
        with closing(batches):
            batch = next((batch for batch in batches if batch.found), Batch())
        self.monitor.effort.add(batch.effort or Effort())
        return batch.found[0] if batch.found else None

    # The search itself

    def _count_or_search(self, decoder: Decoder) -> Generator[Solution, None, Counts | None]:
        """Yields the solutions, or returns the counts if they are found without listing."""
        formulation = self._formulation(self.findings.searched)
        draft = self._draft(formulation.puzzle, decoder)
        if counts := self._resumed(draft).counts:
            return counts
        attempt = self._counting_attempt(formulation, draft)
        backend, is_known = self._backend, formulation.is_known_cover or len(draft.group) > 1
        # A checkpoint cannot start again, and a listing would lose its order.
        may_look = draft.may_use_symmetry and not (is_known or draft.listing or self._checkpoint)
        if may_look and isinstance(backend, CompiledBackend) and draft.part == Part():
            self._lookout = Lookout(backend, formulation.problem, draft, self.monitor)
            self.monitor.while_counting = None if attempt else self._lookout.beside_count
        try:
            return (yield from self._search(formulation, draft, attempt, decoder))
        except Restart as restart:
            engine, self._lookout = restart.engine, None
        finally:
            self.monitor.while_counting = None
        return (yield from self._search(formulation, draft, attempt, decoder, engine))

    def _search(
        self,
        formulation: PuzzleFormulation,
        draft: Plan,
        attempt: auto.CountingAttempt | None,
        decoder: Decoder,
        engine: FirstEngine | None = None,
    ) -> Generator[Solution, None, Counts | None]:
        """Does the same from the start, with this engine if one is given."""
        resumed = self._resumed(draft)
        if isinstance(started := self._start(formulation, draft, attempt, engine), Counts):
            if self._checkpoint and resumed.may_count_first and not resumed.settled:
                self._checkpoint.record_plan(draft._replace(counts=started))
            return started
        plan, batches = started
        if plan.counts:
            return plan.counts
        self.findings.plan = plan
        census = self.findings.counts = decoder.census(plan, self.options.symmetry)
        if self._tallier:
            self._tallier.tally.clear()
        with closing(batches):
            for batch in batches:
                if batch.states is not None:  # the engine plays the rules, and uses no encoding
                    self.findings.states, self.findings.encoding = batch.states, None
                    self.findings.orders = batch.orders if self._reports_orders else None
                yield from self._decode(batch, decoder, census)
                if attempt and (counts := attempt.go_on(self._engine.expected)):
                    return counts
                if self._lookout and self._backend is self._first_choice:
                    self._lookout.beside_search(self._engine, self.monitor.fraction)
        return None

    def _draft(self, puzzle: Puzzle, decoder: Decoder) -> Plan:
        """Returns what is asked for, as a plan that an engine has yet to settle."""
        options, statistic = self.options, self._tallier and self._tallier.statistic
        # Unless all members of an orbit have the same value, each solution must be looked at.
        listing = self._listing or bool(statistic and not statistic.is_kept)
        if not self._has_stored_plan:  # The winner of an earlier search's trial has no say here.
            self._use(self._first_choice)
        return Plan(
            backend=self.findings.backend,
            solver=self.findings.solver,
            group=decoder.group,
            part=self.request.within or Part(),
            pruning=options.pruning,
            may_use_symmetry=options.pruning and decoder.is_proved,
            may_count_first=not listing and (not statistic or statistic.has_determined_terms),
            listing=listing,
            statistic=statistic.terms if statistic else (),
            has_bound=puzzle.aim.has_objective,
            limit=options.limit,
            memory_mb=options.memory,
            in_parts=options.in_parts,
            on_cluster=bool(options.scheduler),
        )

    # A subclass with a filter overrides these two as well.

    def _filter_fingerprint(self) -> str | None:
        return None

    def _decode(self, batch: Batch, decoder: Decoder, census: Census) -> Iterator[Solution]:
        replay = self._listing or not self._engine.counts_unseen
        return decoder.decode(batch, census, self.monitor, replay, self._tallier)

    # Counting without listing

    def _counting_backend(self) -> CountingBackend | None:
        # It depends on what the user asked for, even if a checkpoint has chosen another back end.
        return None if self._listing else auto.counting_backend(self.request.options.backend)

    def _counting_attempt(
        self, formulation: PuzzleFormulation, draft: Plan
    ) -> auto.CountingAttempt | None:
        """Returns an attempt to count without listing, or None if there is none to make here."""
        counting = self._counting_backend()
        if not counting or not self._backend.reads_model:
            return None
        objection = self._backend.objection(formulation)
        if draft.statistic and not (counting.counts_by_value and draft.may_count_first):
            if objection:
                raise self.puzzle.refusal(
                    f"this count by a statistic needs a search, and {objection}"
                )
            return None
        if not objection and not auto.is_worth_counting(formulation):
            return None
        is_cover = not (auto.has_rival(formulation) or auto.may_be_orderly(formulation, draft))
        if self._backend is counting and is_cover and not objection:
            return None  # its engine makes the attempt, once it has estimated its search
        if draft.may_use_symmetry:
            self.findings.plan = draft
            self.monitor.begin_search()
            make = partial(counting.counter, formulation.problem, draft)
            return auto.CountingAttempt(make, formulation.model, draft, self.monitor)
        if objection:
            lack = "pruning, and symmetries that are proven"
            raise self.puzzle.refusal(f"a count without listing needs {lack}, and {objection}")
        return None

    # Advice

    def faster_backend(self) -> str | None:
        return auto.faster_backend(self._formulation(self.puzzle), self._backend)

    def explain_absence(self) -> None:
        """Says which easier puzzle has a solution, if one is found soon."""
        if self.request.within is not None or not isinstance(self.puzzle, Relaxable):
            return
        for hint, easier in self.puzzle.relaxations():
            if _is_soon_solved(easier, Deadline(_SECONDS_TO_EXPLAIN, self.monitor.deadline)):
                reason = self.findings.reason
                self.findings.reason = f"{reason}; {hint}" if reason else hint
                return


class ReplayingModelSearch(ModelSearch):
    """The method for a model whose rules may reject a solution, so that a count asks them too."""

    replays_every_solution = True


def _is_soon_solved(puzzle: Puzzle, deadline: Deadline) -> bool:
    """Whether a solution is found before the deadline. A puzzle past a limit counts as unsolved."""
    options = Options(limit=1, jobs=1)
    request = Request(options, ProgressMonitor(deadline, options), within=Part())
    with suppress(InputError, Cancelled, MemoryError), deadline.watching():
        if not puzzle.obstacle():
            with closing(ModelSearch(puzzle, request).solutions()) as solutions:
                return next(solutions, None) is not None
    return False
