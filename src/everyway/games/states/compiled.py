"""Runs the compiled search on a game's transition system.

A search for the cheapest plays that grows fast turns to iterative deepening. Each *run* skips the
states from which, by the lower bounds of bounds.py, no play could finish within a limit. If it
finds no goal, the next run has a higher limit, so the last one skips no state of a cheapest play.
"""

from collections.abc import Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

from everyway.games.game import clash
from everyway.games.puzzle import GamePuzzle
from everyway.games.states._states import UNBOUNDED, Graph
from everyway.games.states.bounds import LowerBounds
from everyway.games.states.graph import Distances, StateGraph, Survey
from everyway.games.states.undoing import undoing
from everyway.games.system import Action, System
from everyway.games.timeline import Spent
from everyway.modelling.numbering import Key
from everyway.support.background import usable_cores
from everyway.support.cancelling import cancellable
from everyway.support.memory import table_bytes
from everyway.symmetry.census import Counts

# An optional analysis in Python is made only once the search has this many states for each action
# and place. It then takes no more than a few times as long as the search has run.
_STATES_BEFORE_ANALYSIS = 4
# Iterative deepening begins only if the states have grown by this factor since half the present
# depth. With slower growth, the runs would repeat more work than the bounds could save.
_LEAST_GROWTH = 8
# The tables of the patterns may have this many entries for each state that the search has visited.
# They then take about as long to build as the next run would take without them.
_ENTRIES_PER_STATE = 32
# They may take this share of the memory.
_TABLES_SHARE = 0.25


class Iteration(NamedTuple):
    """The settings of one run, which a checkpoint stores."""

    bound: int = UNBOUNDED  # it looks for plays that cost at most this
    at_least: int = 0  # earlier runs have shown that no play costs less
    visited: int = 0  # the states in all earlier runs
    last_size: int = 0  # the states in the previous run, or 0 if it had other bounds


class Packed(StateGraph):
    """A game's state graph, held by the compiled search with each state packed into bits.

    It reads the transition system, and never the rules.
    """

    def __init__(self, game: GamePuzzle, survey: Survey) -> None:
        super().__init__(game, survey)
        system, group, options = game.system, self.group, survey.options
        labels: dict[object, int] = {}
        values: dict[object, int] = {}
        every_fact = range(len(system.facts))
        #: The game and the settings as the compiled search gets them.
        self.numbers = SimpleNamespace(
            sizes=list(map(len, system.places)),
            values=[0, *(values.setdefault(value, len(values)) for _, value in system.facts[1:])],
            actions=_as_rows(system.actions, system.followers),
            goals=[list(goal.values()) for goal in system.goals],
            labels=[
                labels.setdefault(action.declared.label, len(labels))
                for action in (system.actions if system.may_clash else ())
            ],
            symmetries=[
                list(group.image(n, every_fact) if n else every_fact) for n in range(len(group))
            ],
            rotations=group.rotations,
        )
        self.settings = {
            "shortest": survey.shortest,
            "weighs": self.weighs,
            "paths": survey.paths,
            "reduces": options.pruning,
            "most_moves": UNBOUNDED
            if survey.most_moves is None
            else min(survey.most_moves, UNBOUNDED),
        }
        self._memory = table_bytes(options.memory)
        resources = {"memory": self._memory, "jobs": options.jobs or usable_cores()}
        graded = {"graded": not self.weighs and game.lengths.is_graded}
        self.compiled = Graph(self.numbers, self.settings | resources | graded, survey.poll)
        self._patterns: Sequence[object] = []
        self._can_undo: bool | None = None  # until that is known
        self.run = Iteration()
        self._add_starts()

    def _add_starts(self) -> None:
        goals = self.survey.goals
        for state in cancellable([self.game.start] if goals is None else goals):
            self.compiled.add_start(state)
        self.note_whole_layer()

    def note_whole_layer(self) -> None:
        """Takes the figures of the search, which the next layer changes while it is built."""
        self.layers = self.compiled.layers
        self.totals = self.compiled.totals
        self.spent = Spent(*self.compiled.spent(self.layers - 1))
        self._frontier = min(self.compiled.next_cost, self.totals["next_bound"])

    def grow(self) -> bool:
        if self._is_time_to_deepen():
            self.begin(Iteration(self.at_least, self.at_least, self.states))
            return True
        if self._expand():
            self.note_whole_layer()
            return True
        totals = self.compiled.totals
        at_least, most_moves = totals["next_bound"], self.survey.most_moves
        if self.finals.distinct or at_least == UNBOUNDED:
            self.is_exhausted = not totals["is_cut"]
            return False
        if most_moves is not None and at_least > most_moves and not self.weighs:
            return False
        # If the states did not double since the last run, the limit rises faster. That keeps the
        # earlier runs a small part of the work.
        rise = self.run.bound - self.run.at_least
        rise = 2 * rise + 1 if self.states < 2 * self.run.last_size else rise // 2
        self.begin(
            Iteration(at_least + rise, at_least, self.run.visited + self.states, self.states)
        )
        return True

    def _expand(self) -> bool:
        try:
            return self.compiled.expand()
        except ValueError:
            if not self.compiled.clash:
                raise
            rivals = (self.game.system.actions[number].declared for number in self.compiled.clash)
            raise self.game.refusal(str(clash(*rivals))) from None

    # Iterative deepening

    def _is_worth_analysing(self) -> bool:
        system = self.game.system
        states = self.run.visited + self.states
        return states >= _STATES_BEFORE_ANALYSIS * len(system.actions) * len(system.places)

    def _is_time_to_deepen(self) -> bool:
        if not (self.survey.shortest and self.survey.options.pruning):
            return False
        if self.run.bound != UNBOUNDED or self.totals["distinct"] or self._frontier == UNBOUNDED:
            return False
        is_growing = self.states >= _LEAST_GROWTH * self.compiled.size_before(self.layers // 2 + 1)
        if not (is_growing and self._is_worth_analysing()):
            return False
        return bool(self._bounds.tokens or (self._bounds.goal_states and self._learn_to_undo()))

    @cached_property
    def _bounds(self) -> LowerBounds:
        return LowerBounds(self.game, self.run.visited + self.states)

    def _learn_to_undo(self) -> bool:
        """Tells the compiled search how to make the moves backwards. Returns False if it cannot."""
        if self._can_undo is None:
            system = self.game.system
            if (actions := undoing(system)) is not None:
                self.compiled.use_undo(_as_rows(actions, _leaders(system)))
            self._can_undo = actions is not None
        return self._can_undo

    def begin(self, run: Iteration) -> None:
        """Starts a run, with lower bounds whose cost is in proportion to the work so far."""
        self.layers = 1  # If it is stopped from here on, a checkpoint must not ask for the others.
        self.compiled.restart(run.bound)
        self.run = run
        self._add_starts()
        entries = min(_ENTRIES_PER_STATE * run.visited, int(_TABLES_SHARE * self._memory))
        if (patterns := self._bounds.divisions(entries)) != self._patterns:
            self.compiled.use_patterns(patterns, self._bounds.is_additive)
            self._patterns = patterns
            self.run = run._replace(last_size=0)
        if self._bounds.goal_states and self._learn_to_undo():
            self.compiled.search_back(self._bounds.goal_states, run.visited // 2)

    # Results

    @property
    def at_least(self) -> int:
        return max(
            self.run.at_least, self.spent.cost if self._frontier == UNBOUNDED else self._frontier
        )

    @property
    def states(self) -> int:
        return self.compiled.size_before(self.compiled.layers)

    @property
    def finals(self) -> Counts:
        return Counts(*map(self.totals.__getitem__, Counts._fields))

    @property
    def is_graded(self) -> bool:
        return bool(self.compiled.totals["is_graded"])

    def path_to_final(self, number: int) -> list[Key]:
        return self.compiled.path_to_final(number, self.game.start)

    def count_plays(self) -> None:
        if self._is_worth_analysing():
            self._learn_to_undo()
        self.compiled.count_plays()

    def plays(self, state: Key, spent: Spent) -> int:
        return self.compiled.plays(state, spent)[0]

    def longest(self) -> int:
        return self.compiled.plays(self.game.start, Spent())[1]

    def successors(self, state: Key) -> list[tuple[Key, int]]:
        return self.compiled.successors(state)

    def distances(self, wanted: int) -> Distances:
        began_at_goals = self.survey.goals is not None
        if self._is_worth_analysing() and not began_at_goals:
            self._learn_to_undo()
        return Distances(*self.compiled.measure(wanted, began_at_goals))


def _as_rows(actions: Sequence[Action], followers: Sequence[Sequence[int]]) -> list[Any]:
    """Returns the actions with the fields of `Action` in packing.hpp."""
    return [
        (list(needs.values()), sorted(sets.values()), list(copies.items()), declared.cost, onward)
        for (needs, sets, declared, copies), onward in zip(
            cancellable(actions), followers, strict=True
        )
    ]


def _leaders(system: System) -> list[list[int]]:
    """Returns for each action those that it can follow within one move."""
    leaders: list[list[int]] = [[] for _ in system.actions]
    for number, followers in enumerate(system.followers):
        for follower in followers:
            leaders[follower].append(number)
    return leaders
