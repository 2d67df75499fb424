"""The time-indexed model of a game: a copy of its facts for each time, and a move between each two.

Its solutions are plays of at most so many moves. A shorter one waits at its end. docs/games.md
explains it rule by rule.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from math import isqrt

from everyway.modelling.constraints import indicator
from everyway.modelling.formula import Derived
from everyway.modelling.games.system import Action, Allowed, System
from everyway.modelling.games.timeline import play_labels
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.support import limits

Facts = Sequence[int]  # the variable of each fact at one time, from an unused 0

_FEW_MOVES = 30  # up to which forbidding each pair of them is the cheapest way to have just one


def most_steps(system: System, chain: int) -> int:
    """About how many moves the model can have, within the limits on its size."""
    variables = len(system.facts) + 2 * len(system.actions) + 2
    literals = sum(sum(map(len, a.needs.values())) + 4 * len(a.sets) + 8 for a in system.actions)
    literals = 2 * literals + 6 * len(system.facts)
    return min(limits.VARIABLES // variables, limits.LITERALS // literals) // chain - 1


class Unrolling:
    """Builds `model`. It shows the whole play, or only its last state.

    No play to a goal is known to be shorter than `least`. A move is up to `chain` linked steps.
    """

    def __init__(
        self, system: System, start: Key, least: int, horizon: int, chain: int, *, whole: bool
    ) -> None:
        self._system, self.model = system, Model()
        model, facts = self.model, system.facts[1:]
        model.add_variables(play_labels(system, horizon) if whole else facts)
        times = [self._facts_at(t, not whole and t == horizon) for t in range(horizon + 1)]
        for fact in start:
            model.add_clause([times[0][fact]])
        moves: list[int] = []
        self.waits: list[int] = []
        for t in range(horizon):
            between = [self._one_value_each(self._helpers(len(facts))) for _ in range(chain - 1)]
            states = [times[t], *between, times[t + 1]]
            for step in range(chain):
                earlier, moves = moves, self._helpers(len(system.actions))[1:]
                wait = self._helpers(int(step > 0 or t >= least))[1:]
                self._exactly_one([*moves, *wait])
                self._transition(states[step], moves, states[step + 1])
                self._no_undoing(earlier, moves)
                if step:
                    self._chained(earlier, moves)
                elif wait:
                    self._wait_only_at_the_end(*wait)
            if whole:
                self._tell_twins_apart(t + 1, times[t], moves)
        self._goal(times[-1])

    def _helpers(self, count: int) -> list[int]:
        """New helpers, after an unused 0."""
        return [0, *(self.model.add_variable(Derived(), shown=False) for _ in range(count))]

    def _facts_at(self, t: int, is_final: bool) -> Facts:
        """The variables of the state after t moves. Those that are not shown are made here."""
        model, facts = self.model, self._system.facts[1:]
        labels: list[Hashable] = facts if is_final else [(t, *fact) for fact in facts]
        numbers = [model.numbers.get(x) or model.add_variable(x, shown=False) for x in labels]
        return self._one_value_each([0, *numbers])

    def _one_value_each(self, state: Facts) -> Facts:
        for facts in self._system.places:
            self.model.add_constraint(1, 1, state[facts.start : facts.stop])
        return state

    def _exactly_one(self, moves: Sequence[int]) -> None:
        """Many moves stand in a square, and each picks its row and its column, which are few."""
        model = self.model
        if len(moves) <= _FEW_MOVES:
            model.add_constraint(1, 1, moves)
            return
        side = isqrt(len(moves)) + 1
        rows = [moves[start : start + side] for start in range(0, len(moves), side)]
        for lines in (rows, [moves[start::side] for start in range(side)]):
            model.add_constraint(1, 1, [model.literal_for_any(line) for line in lines])

    def _transition(self, now: Facts, moves: Sequence[int], then: Facts) -> None:
        """A move needs its needs and sets its facts, and nothing else changes."""
        add = self.model.add_clause
        for action, move in zip(self._system.actions, moves, strict=True):
            for clause in self._clauses(action.needs, now):
                add([-move, *clause])
            for fact in action.sets.values():
                add([-move, then[fact]])
        for fact, (making, ending) in enumerate(self._causes[1:], 1):
            add([now[fact], -then[fact], *map(moves.__getitem__, making)])
            add([-now[fact], then[fact], *map(moves.__getitem__, ending)])

    def _clauses(self, needs: Allowed, state: Facts) -> Iterable[list[int]]:
        """A place has one of the facts; or, if that is shorter to say, none of the others."""
        for place, allowed in needs.items():
            facts = self._system.places[place]
            if len(allowed) > len(facts) / 2:
                yield from ([-state[fact]] for fact in facts if fact not in allowed)
            else:
                yield [state[fact] for fact in allowed]

    @cached_property
    def _causes(self) -> list[tuple[list[int], list[int]]]:
        """For each fact, the actions that can make it true, and those that can end it."""
        causes: list[tuple[list[int], list[int]]] = [([], []) for _ in self._system.facts]
        for number, action in enumerate(self._system.actions):
            for place, new in action.sets.items():
                causes[new][0].append(number)
                for old in self._system.before(action, place):
                    causes[old][1].extend([number] if old != new else [])
        return causes

    def _wait_only_at_the_end(self, wait: int) -> None:
        for earlier in self.waits[-1:]:
            self.model.add_clause([-earlier, wait])
        self.waits.append(wait)

    def _no_undoing(self, earlier: Sequence[int], moves: Sequence[int]) -> None:
        """No move takes the last one back. A shorter play would reach the same state."""
        for first, second in self._inverses if earlier else ():
            self.model.add_clause([-earlier[first], -moves[second]])

    @cached_property
    def _inverses(self) -> list[tuple[int, int]]:
        """Pairs of actions of which the second always restores what the first has changed."""

        def old(action: Action) -> frozenset[int]:
            return frozenset(f for place in action.sets for f in self._system.before(action, place))

        by_change, actions = defaultdict(list), list(enumerate(self._system.actions))
        for number, action in actions:
            by_change[old(action), frozenset(action.sets.values())].append(number)
        return [
            (number, other)
            for number, action in actions
            for other in by_change.get((frozenset(action.sets.values()), old(action)), [])[:1]
        ]

    def _chained(self, earlier: Sequence[int], steps: Sequence[int]) -> None:
        """Within a move, each step goes on from the one before."""
        leading = defaultdict(list)
        for step, followers in zip(earlier, self._system.followers, strict=True):
            for number in followers:
                leading[number].append(step)
        for number, step in enumerate(steps):
            self.model.add_clause([-step, *leading[number]])

    def _tell_twins_apart(self, t: int, now: Facts, moves: Sequence[int]) -> None:
        """`(t, k)` is true if k earlier declarations would have led to the same state."""
        model, twins = self.model, self._system.twins
        alike = [
            indicator(-model.literal_for_any([-moves[number], -self._holds(needs, now)]))
            for number, earlier in twins.items()
            for _, needs in earlier
        ]
        for k in range(1, max(map(len, twins.values()), default=0) + 1):
            shown, counted = model.numbers[t, k], model.literal_for_linear(alike, k, k)
            model.add_any([-shown, counted])
            model.add_any([shown, -counted])

    def _holds(self, needs: Allowed, state: Facts) -> int:
        """A literal that is true exactly if the state meets the needs."""
        any_of = self.model.literal_for_any
        return -any_of([-any_of(clause) for clause in self._clauses(needs, state)])

    def _goal(self, state: Facts) -> None:
        if len(goals := self._system.goals) == 1:
            for clause in self._clauses(goals[0], state):
                self.model.add_clause(clause)
        else:
            self.model.add_any([self._holds(goal, state) for goal in goals])
