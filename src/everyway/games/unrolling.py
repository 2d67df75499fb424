"""Builds the time-indexed model of a game, which has a copy of the facts for each time.

Its solutions are the plays of at most a given number of moves, the *horizon*. A shorter play waits
at its end. docs/explanation/games.md explains the model rule by rule, with the same numbers.

Each move takes `chain` *steps*, and a step makes one action or waits. labels.py describes the
*nodes*, which are the variables that say what a step does.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import isqrt

from everyway.games.detours import MOST_WASTE, detours, tokens_among
from everyway.games.invariants import invariants, parities
from everyway.games.labels import Labels
from everyway.games.lengths import Lengths
from everyway.games.system import Allowed, System
from everyway.games.timeline import Spent, play_labels
from everyway.games.twins import TwinRule, twin_variables
from everyway.modelling.model import Model
from everyway.modelling.numbering import Key
from everyway.modelling.terms import FALSE, TRUE, Term, constant, indicator
from everyway.support import limits

FactVariables = Sequence[int]  # the variable of each fact at one time; index 0 is unused
Moves = Sequence[int]  # the variable of each label and declaration at one step

# Up to this many moves, forbidding each pair is the cheapest way to allow only one.
_MAX_PAIRWISE_MOVES = 64
# A sum that each move lowers, such as the number of pegs, is stated at every time only if it has at
# most this many facts. It is redundant, and a long one would enlarge the model at every step.
_MAX_COUNTED_FACTS = 64
# Only this many parities are stated, the shortest first, since they too are redundant.
_MAX_PARITIES = 64


class Unrolling:
    """The analysis of a game from which its model is built, for any horizon.

    With `whole`, the models show every state of a play, and otherwise only the last one. With
    `weighs`, plays are judged by their costs. One move consists of up to `chain` linked steps.
    """

    def __init__(
        self, system: System, start: Key, lengths: Lengths, chain: int, *, whole: bool, weighs: bool
    ) -> None:
        self.system = system
        self.start = start
        self.chain = chain
        self.whole = whole
        self.weighs = weighs
        self.labels = Labels(system)
        self.steady_potentials = lengths.steady_potentials
        self.invariants = list(invariants(system, start))
        self.parities = cache(
            lambda timed: sorted(parities(system, start, timed), key=len)[:_MAX_PARITIES]
        )
        self.tokens = tokens_among(self.invariants, start)
        self.detours = detours(system, start, self.tokens if chain == 1 else ())
        #: No play to a goal is shorter.
        self.least = max(lengths.least, self.detours.needed)

    @property
    def room(self) -> int:
        """About how many moves a model can have, within the limits on its size."""
        # These are rough figures for the variables and literals that one step adds.
        system, nodes = self.system, self.labels.nodes
        facts = len(system.facts) * (1 + self.weighs)
        twins = twin_variables(system) if self.whole else 0
        variables = facts + 2 * len(nodes) + 3 * twins + 5
        needs = sum(len(allowed) + 1 for node in nodes for allowed in node.needs.values())
        needs += sum(3 * len(carry) for node in nodes for carry in node.carries)
        causes = sum(map(len, (*self.labels.making, *self.labels.ending.values())))
        literals = 2 * needs + 4 * causes + 20 * (len(nodes) + twins) + 8 * facts
        most = min(limits.VARIABLES // variables, limits.LITERALS // literals) // self.chain
        return max(most - 1, 0)

    def model(self, horizon: int, ceiling: Spent | None, *, minimising: bool = False) -> Model:
        """Builds the model for this horizon. With costs, no play in it is worse than `ceiling`.

        With `minimising`, it seeks the best plays.
        """
        builder = _PlayModelBuilder(self, horizon)
        model = builder.model
        if self.weighs and ceiling:
            model.add_linear(builder.weights(), None, builder.weight(ceiling.cost, ceiling.free))
        if self.weighs and minimising:
            model.set_objective(builder.weights(), 1)
        elif minimising:
            model.set_objective([constant(horizon), *(indicator(w, -1) for w in builder.waits)], 1)
        return model


class _PlayModelBuilder:
    """The model of a game for one horizon. The constructor adds all the rules to `model`."""

    def __init__(self, unrolling: Unrolling, horizon: int) -> None:
        self._unrolling = unrolling
        self._system = system = unrolling.system
        self._labels = unrolling.labels
        self.model = Model()
        self.waits: list[int] = []  # for each time at which the play may be over: whether it is
        whole = unrolling.whole
        facts = len(system.numbers)
        # The shown variables come first, so that they have the same numbers as in `shown()`.
        self.model.add_variables(play_labels(system, horizon) if whole else system.facts[1:])
        times = [self._facts_at(t, not whole and t == horizon) for t in range(horizon + 1)]
        for fact in unrolling.start:
            self.model.add_clause([times[0][fact]])
        steps: list[Moves] = []
        twin_rule = TwinRule(self.model, system, self._holds)
        for t in range(horizon):
            between = [self._state([0, *self._helpers(facts)]) for _ in range(unrolling.chain - 1)]
            states = [times[t], *between, times[t + 1]]
            for link in range(unrolling.chain):
                moves = self._helpers(len(self._labels.nodes))
                steps.append(moves)
                # `wait` has one variable if this step may do nothing, and is otherwise empty. A
                # move may end after any step, but no play ends before its least length.
                wait = self._helpers(int(link > 0 or t >= unrolling.least))
                self._one_move([*moves[: self._labels.count], *wait])
                self._transition(states[link], moves, states[link + 1])
                if len(steps) > 1:
                    self._no_undoing(*steps[-2:])
                if link:
                    self._chained(*steps[-2:])
                elif wait:
                    self._wait_only_at_the_end(*wait)
                if unrolling.weighs:
                    self._show_unless_over(t + 1, times[t + 1], wait)
            if whole and system.most_twins:
                twin_rule.add(t + 1, times[t], self._of_actions(moves), times[t + 1])
        self._goal(times[-1])
        self._sums(times)
        self._few_detours(steps)
        self._steps = steps

    def _helpers(self, count: int) -> list[int]:
        return [self.model.add_helper() for _ in range(count)]

    def _of_actions(self, moves: Moves) -> list[int]:
        """Returns for each action the variable which says that it is made at this step."""
        return [moves[node] for node in self._labels.node_of]

    def _facts_at(self, t: int, is_final: bool) -> FactVariables:
        """The variables of the state after t moves. Those that are not shown are made here."""
        model, facts = self.model, self._system.facts[1:]
        if self._unrolling.weighs:
            return self._state([0, *self._helpers(len(facts))])
        labels = facts if is_final else [(t, *fact) for fact in facts]
        numbers = [model.numbers.get(x) or model.add_variable(x, shown=False) for x in labels]
        return self._state([0, *numbers])

    def _state(self, state: FactVariables) -> FactVariables:
        """Rule 1: each place has one value. Returns the variables that it was given."""
        for facts in self._system.places:
            self.model.add_constraint(1, 1, state[facts.start : facts.stop])
        return state

    def _one_move(self, moves: Moves) -> None:
        """Rule 2: exactly one move is made.

        Many moves are arranged in a square, in which exactly one row and one column are chosen.
        """
        model = self.model
        if len(moves) <= _MAX_PAIRWISE_MOVES:
            model.add_constraint(1, 1, moves)
            return
        side = isqrt(len(moves)) + 1
        rows = [moves[start : start + side] for start in range(0, len(moves), side)]
        for lines in (rows, [moves[start::side] for start in range(side)]):
            model.add_constraint(1, 1, [model.literal_for_any(line) for line in lines])

    def _transition(self, now: FactVariables, moves: Moves, then: FactVariables) -> None:
        add, labels = self.model.add_clause, self._labels
        # Rule 3: a label is made by one of its declarations.
        for label, nodes in labels.declarations.items():
            add([-moves[label], *moves[nodes.start : nodes.stop]])
            for node in nodes:
                add([-moves[node], moves[label]])
        # Rule 4: its needs hold before it, and what it sets holds after it.
        for (needs, sets, carries), move in zip(labels.nodes, moves, strict=True):
            for clause in self._clauses(needs, now):
                add([-move, *clause])
            for fact in sets.values():
                add([-move, then[fact]])
            # Rule 13: a target has a value after a copy exactly if its source had it before.
            for old, new in (pair for carry in carries for pair in carry.items()):
                add([-move, -now[old], then[new]])
                add([-move, now[old], -then[new]])
        # Rule 5, the frame axioms: a fact begins or ends only by a move that can cause that.
        for fact in range(1, len(now)):
            add([now[fact], -then[fact], *map(moves.__getitem__, labels.making[fact])])
            if fact in labels.ending:
                add([-now[fact], then[fact], *map(moves.__getitem__, labels.ending[fact])])

    def _clauses(self, needs: Allowed, state: FactVariables) -> Iterable[list[int]]:
        """Yields clauses which say that the state meets the needs.

        For each place, they require one of the allowed facts, or forbid the others if those are
        fewer.
        """
        for place, allowed in needs.items():
            facts = self._system.places[place]
            if len(allowed) > len(facts) / 2:
                yield from ([-state[fact]] for fact in sorted({*facts}.difference(allowed)))
            else:
                yield [state[fact] for fact in allowed]

    def _holds(self, needs: Allowed, state: FactVariables) -> int:
        """A literal that is true exactly if the state meets the needs."""
        any_of = self.model.literal_for_any
        return -any_of([-any_of(clause) for clause in self._clauses(needs, state)])

    def _wait_only_at_the_end(self, wait: int) -> None:
        """Rule 6: once a play waits, it waits until the horizon."""
        if self.waits:
            self.model.add_clause([-self.waits[-1], wait])
        self.waits.append(wait)

    def _goal(self, state: FactVariables) -> None:
        """Rule 7: the last state meets a goal."""
        if len(goals := self._system.goals) == 1:
            for clause in self._clauses(goals[0], state):
                self.model.add_clause(clause)
        else:
            self.model.add_any([self._holds(goal, state) for goal in goals])

    def _chained(self, earlier: Moves, moves: Moves) -> None:
        """Rule 9: within a move, each step goes on from the one before."""
        leading = defaultdict(list)
        for step, followers in zip(self._of_actions(earlier), self._system.followers, strict=True):
            for number in followers:
                leading[number].append(step)
        for number, step in enumerate(self._of_actions(moves)):
            self.model.add_clause([-step, *leading[number]])

    def _show_unless_over(self, t: int, state: FactVariables, wait: Sequence[int]) -> None:
        """Rule 14: with costs, a state is shown only if a move has led to it."""
        for fact, variable in zip(self._system.facts[1:], state[1:], strict=True):
            shown = self.model.numbers[t, *fact]
            self.model.add_clause([shown, -variable, *wait])
            for cause in (variable, *(-waits for waits in wait)):
                self.model.add_clause([-shown, cause])

    def weight(self, cost: int, free: int) -> int:
        """Returns one number that orders plays by their cost, and then by their free moves."""
        has_free = any(not action.declared.cost for action in self._system.actions)
        most_free = len(self._steps) if has_free else 0
        return cost * (most_free + 1) + min(free, most_free)

    def weights(self) -> list[Term]:
        """Rule 15: returns terms whose sum is the weight of the play."""
        by_cost = defaultdict(list)
        for number, action in enumerate(self._system.actions):
            by_cost[action.declared.cost].append(number)
        weights = {cost: self.weight(cost, not cost) for cost in by_cost}
        return [
            indicator(self.model.literal_for_any(map(made.__getitem__, numbers)), weights[cost])
            for made in map(self._of_actions, self._steps)
            for cost, numbers in by_cost.items()
        ]

    # The remaining rules exclude no solution, but spare a solver much of its work.

    def _no_undoing(self, earlier: Moves, moves: Moves) -> None:
        """Rule 10: no move takes the last one back. A shorter play would reach the same state."""
        for first, second in self._labels.undoing:
            self.model.add_clause([-earlier[first], -moves[second]])

    def _sums(self, times: Sequence[FactVariables]) -> None:
        """Rule 11: the sums and parities from invariants.py and lengths.py hold at the end.

        At the times between, it states only the tokens and one short sum whose weights are equal.
        """
        unrolling = self._unrolling
        model = self.model
        last = len(times) - 1
        for token in unrolling.tokens:
            for state in times[1:-1]:
                model.add_constraint(1, 1, [state[fact] for fact in token])
        # What depends on the number of moves is known only if the play cannot wait.
        is_timed = not self.waits and unrolling.chain == 1
        potentials = unrolling.steady_potentials if is_timed else ()
        # Each sum has a time, weights, and the amount by which every move lowers it.
        sums = [(last, weights, 0) for weights in unrolling.invariants]
        sums += [(last, weights, drop) for weights, drop in potentials]
        for weights, drop in potentials:
            if len(weights) <= _MAX_COUNTED_FACTS and len(set(weights.values())) == 1:
                sums += [(t, weights, drop) for t in range(1, last)]
                break
        for t, weights, drop in sums:
            total = sum(weights.get(fact, 0) for fact in unrolling.start) - drop * t
            model.add_linear([indicator(times[t][f], w) for f, w in weights.items()], total, total)
        for facts in unrolling.parities(is_timed):
            # An even number of the facts is true, where fact 0 means that `last` is odd.
            # `add_parity` asks for an odd number, so a constant makes up the difference.
            is_odd = 0 in facts and last % 2
            model.add_parity([FALSE if is_odd else TRUE, *(times[-1][f] for f in facts if f)])

    def _few_detours(self, steps: Sequence[Moves]) -> None:
        """Rule 12: no more moves are wasted than the horizon has to spare. See detours.py."""
        needed, waste = self._unrolling.detours
        if not needed:
            return
        # Each step's waste is counted in unary, by one literal for each level that it may exceed.
        wasted = [
            self.model.literal_for_any(
                move for move, lost in zip(made, waste, strict=True) if lost > level
            )
            for made in map(self._of_actions, steps)
            for level in range(MOST_WASTE)
        ]
        self.model.add_linear(map(indicator, wasted), None, len(steps) - needed)
