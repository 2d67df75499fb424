"""The time-indexed model of a game: a copy of its facts for each time, and a move between each two.

Its solutions are plays of at most so many moves. A shorter one waits at its end. docs/games.md
explains it rule by rule, under the same numbers.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import isqrt

from everyway.games.declared.labels import Labels
from everyway.games.detours import MOST_WASTE, detours, tokens_among
from everyway.games.invariants import invariants, parities
from everyway.games.lengths import Lengths
from everyway.games.system import Allowed, System
from everyway.games.timeline import play_labels
from everyway.modelling.constraints import FALSE, TRUE, constant, indicator
from everyway.modelling.formula import Derived
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.support import limits

Facts = Sequence[int]  # the variable of each fact at one time, from an unused 0
Moves = Sequence[int]  # the variable of each label and declaration at one step

_FEW_MOVES = 64  # up to which forbidding each pair of them is the cheapest way to have just one
_SHORT = 64  # facts in a count that is stated for every time, and parities that are stated at all


class Unrolling:
    """What the models for all horizons share.

    They show the `whole` play, or only its last state. A move is up to `chain` linked steps.
    """

    def __init__(
        self, system: System, start: Key, lengths: Lengths, chain: int, *, whole: bool
    ) -> None:
        self.system, self.start, self.chain, self.whole = system, start, chain, whole
        self.labels, self.gauges = Labels(system), lengths.gauges
        self.invariants = list(invariants(system, start))
        self.parities = cache(
            lambda timed: sorted(parities(system, start, timed), key=len)[:_SHORT]
        )
        self.tokens = tokens_among(self.invariants, start)
        self.detours = detours(system, start, self.tokens if chain == 1 else ())
        #: No play to a goal is shorter.
        self.least = max(lengths.least, self.detours.needed)

    def at_start(self, weights: Mapping[int, int]) -> int:
        """The sum of the weights of the first state's facts."""
        return sum(weights.get(fact, 0) for fact in self.start)

    @property
    def room(self) -> int:
        """About how many moves a model can have, within the limits on its size."""
        facts, nodes = len(self.system.facts), self.labels.nodes
        pairs = list(map(len, self.system.twins.values())) if self.whole else []
        twins = sum(pairs) + 2 * len(pairs) * max(pairs, default=0)
        variables = facts + 2 * len(nodes) + 3 * twins + 5
        needs = sum(len(own) + 1 for node in nodes for own in node.needs.values())
        causes = sum(len(own or ()) for own in (*self.labels.making, *self.labels.ending))
        literals = 2 * needs + 4 * causes + 20 * (len(nodes) + twins) + 8 * facts
        most = min(limits.VARIABLES // variables, limits.LITERALS // literals) // self.chain
        return max(most - 1, 0)

    def model(self, horizon: int, *, minimising: bool = False) -> Model:
        """With `minimising`, its objective is the number of moves."""
        builder = _Builder(self, horizon)
        if minimising:
            waiting = (indicator(wait, -1) for wait in builder.waits)
            builder.model.set_objective([constant(horizon), *waiting], 1)
        return builder.model


class _Builder:
    def __init__(self, shared: Unrolling, horizon: int) -> None:
        self._shared, self._system, self._labels = shared, shared.system, shared.labels
        self.model, self.waits = Model(), list[int]()
        system, whole, facts = shared.system, shared.whole, len(shared.system.numbers)
        self.model.add_variables(play_labels(system, horizon) if whole else system.facts[1:])
        times = [self._facts_at(t, not whole and t == horizon) for t in range(horizon + 1)]
        for fact in shared.start:
            self.model.add_clause([times[0][fact]])
        steps: list[Moves] = []
        for t in range(horizon):
            between = [self._state([0, *self._helpers(facts)]) for _ in range(shared.chain - 1)]
            states = [times[t], *between, times[t + 1]]
            for link in range(shared.chain):
                steps.append(moves := self._helpers(len(self._labels.nodes)))
                wait = self._helpers(int(link > 0 or t >= shared.least))
                self._one_move([*moves[: self._labels.count], *wait])
                self._transition(states[link], moves, states[link + 1])
                if len(steps) > 1:
                    self._no_undoing(*steps[-2:])
                if link:
                    self._chained(*steps[-2:])
                elif wait:
                    self._wait_only_at_the_end(*wait)
            if whole and system.twins:
                self._tell_twins_apart(t + 1, times[t], moves)
        self._goal(times[-1])
        self._sums(times)
        self._few_detours(steps)

    def _helpers(self, count: int) -> list[int]:
        return [self.model.add_variable(Derived(), shown=False) for _ in range(count)]

    def _of_actions(self, moves: Moves) -> list[int]:
        """The variable that says of each action that it is made."""
        return [moves[node] for node in self._labels.node_of]

    def _facts_at(self, t: int, is_final: bool) -> Facts:
        """The variables of the state after t moves. Those that are not shown are made here."""
        model, facts = self.model, self._system.facts[1:]
        labels = facts if is_final else [(t, *fact) for fact in facts]
        numbers = [model.numbers.get(x) or model.add_variable(x, shown=False) for x in labels]
        return self._state([0, *numbers])

    def _state(self, state: Facts) -> Facts:
        """Rule 1: each place has one value."""
        for facts in self._system.places:
            self.model.add_constraint(1, 1, state[facts.start : facts.stop])
        return state

    def _one_move(self, moves: Moves) -> None:
        """Rule 2. Many moves stand in a square, and each picks its row and its column."""
        model = self.model
        if len(moves) <= _FEW_MOVES:
            model.add_constraint(1, 1, moves)
            return
        side = isqrt(len(moves)) + 1
        rows = [moves[start : start + side] for start in range(0, len(moves), side)]
        for lines in (rows, [moves[start::side] for start in range(side)]):
            model.add_constraint(1, 1, [model.literal_for_any(line) for line in lines])

    def _transition(self, now: Facts, moves: Moves, then: Facts) -> None:
        add, labels = self.model.add_clause, self._labels
        # Rule 3: a label is made by one of its declarations.
        for label, own in labels.declarations.items():
            add([-moves[label], *moves[own.start : own.stop]])
            for node in own:
                add([-moves[node], moves[label]])
        # Rule 4: its needs hold before it, and what it sets holds after it.
        for (needs, sets), move in zip(labels.nodes, moves, strict=True):
            for clause in self._clauses(needs, now):
                add([-move, *clause])
            for fact in sets.values():
                add([-move, then[fact]])
        # Rule 5, the frame: a fact begins or ends only by a move that can cause that.
        for fact in range(1, len(now)):
            add([now[fact], -then[fact], *map(moves.__getitem__, labels.making[fact])])
            if (ending := labels.ending[fact]) is not None:
                add([-now[fact], then[fact], *map(moves.__getitem__, ending)])

    def _clauses(self, needs: Allowed, state: Facts) -> Iterable[list[int]]:
        """A place has one of the facts; or, if that is shorter to say, none of the others."""
        for place, allowed in needs.items():
            facts = self._system.places[place]
            if len(allowed) > len(facts) / 2:
                yield from ([-state[fact]] for fact in sorted({*facts}.difference(allowed)))
            else:
                yield [state[fact] for fact in allowed]

    def _holds(self, needs: Allowed, state: Facts) -> int:
        """A literal that is true exactly if the state meets the needs."""
        any_of = self.model.literal_for_any
        return -any_of([-any_of(clause) for clause in self._clauses(needs, state)])

    def _wait_only_at_the_end(self, wait: int) -> None:
        """Rule 6."""
        for earlier in self.waits[-1:]:
            self.model.add_clause([-earlier, wait])
        self.waits.append(wait)

    def _goal(self, state: Facts) -> None:
        """Rule 7: the last state meets a goal."""
        if len(goals := self._system.goals) == 1:
            for clause in self._clauses(goals[0], state):
                self.model.add_clause(clause)
        else:
            self.model.add_any([self._holds(goal, state) for goal in goals])

    def _tell_twins_apart(self, t: int, now: Facts, moves: Moves) -> None:
        """Rule 8: `(t, k)` is true if k earlier declarations would have led to the same state."""
        model, twins, made = self.model, self._system.twins, self._of_actions(moves)
        any_of, alike = model.literal_for_any, defaultdict(list)
        for number, earlier in twins.items():
            for other, needs in earlier:
                alike[other].append(-any_of([-made[number], -self._holds(needs, now)]))
        # Those that would have are counted in unary: `at_least[k]` of the ones so far.
        at_least = [TRUE, *[FALSE] * max(map(len, twins.values()))]
        for twin in map(any_of, alike.values()):
            steps = (any_of([high, -any_of([-low, -twin])]) for low, high in pairwise(at_least))
            at_least = [TRUE, *steps]
        for k, (enough, more) in enumerate(pairwise([*at_least[1:], FALSE]), 1):
            shown, exactly = model.numbers[t, k], -any_of([-enough, more])
            model.add_any([-shown, exactly])
            model.add_any([shown, -exactly])

    def _chained(self, earlier: Moves, moves: Moves) -> None:
        """Rule 9: within a move, each step goes on from the one before."""
        leading = defaultdict(list)
        for step, followers in zip(self._of_actions(earlier), self._system.followers, strict=True):
            for number in followers:
                leading[number].append(step)
        for number, step in enumerate(self._of_actions(moves)):
            self.model.add_clause([-step, *leading[number]])

    # The rest lose no solution, and spare a solver much of its work.

    def _no_undoing(self, earlier: Moves, moves: Moves) -> None:
        """Rule 10: no move takes the last one back. A shorter play would reach the same state."""
        for first, second in self._labels.undoing:
            self.model.add_clause([-earlier[first], -moves[second]])

    def _sums(self, times: Sequence[Facts]) -> None:
        """Rule 11: known sums and parities hold at the end, and short counts at every time."""
        shared, model, last = self._shared, self.model, len(times) - 1
        for token in shared.tokens:
            for state in times[1:-1]:
                model.add_constraint(1, 1, [state[fact] for fact in token])
        # What depends on the number of moves is known only if the play cannot wait.
        is_timed = not self.waits and shared.chain == 1
        gauges = shared.gauges if is_timed else ()
        counts = [own for own in gauges if len(own[0]) <= _SHORT and len({*own[0].values()}) == 1]
        sums = [(last, gauge) for gauge in (*((own, 0) for own in shared.invariants), *gauges)]
        sums += [(t, gauge) for gauge in counts[:1] for t in range(1, last)]
        for t, (weights, drop) in sums:
            total = shared.at_start(weights) - drop * t
            model.add_linear([indicator(times[t][f], w) for f, w in weights.items()], total, total)
        for facts in shared.parities(is_timed):
            is_odd = 0 in facts and last % 2
            model.add_parity([FALSE if is_odd else TRUE, *(times[-1][f] for f in facts if f)])

    def _few_detours(self, steps: Sequence[Moves]) -> None:
        """Rule 12: no more moves are wasted than the horizon has to spare."""
        needed, waste, _ = self._shared.detours
        if not needed:
            return
        wasted = [
            self.model.literal_for_any(m for m, own in zip(made, waste, strict=True) if own > level)
            for made in map(self._of_actions, steps)
            for level in range(MOST_WASTE)
        ]
        self.model.add_linear(map(indicator, wasted), None, len(steps) - needed)
