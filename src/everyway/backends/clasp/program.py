"""A model as a ground logic program. A variable is an atom of the same number, freely chosen.

All further atoms are defined by rules, so they add no solutions. Rules may refer to each other in a
circle, which says "can be reached" with no counter for the distance.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from operator import neg

from everyway.backends.clasp.control import Clasp, Weighted
from everyway.modelling.constraints import (
    FALSE,
    TRUE,
    Connected,
    Cycle,
    Domain,
    Leader,
    Linear,
    bounds,
)
from everyway.modelling.lowering import Problem, lower
from everyway.modelling.model import Model
from everyway.support.cancelling import cancellable

_MOST_WEIGHT = 2**30  # of one rule, since clasp adds in 32 bits


class Program:
    """Its solutions meet the leaders. `ties` is true in those that equal one of their images."""

    def __init__(self, model: Model, leaders: Sequence[Leader]) -> None:
        linears = (compound for compound in model.compounds if isinstance(compound, Linear))
        ranges = (bounds(linear.terms) for linear in linears)
        fits = all(most - least < _MOST_WEIGHT for least, most in ranges)
        whole = (Connected, Cycle, Linear) if fits else (Connected, Cycle)
        problem = lower(Problem(model.variables, model.constraints, model.compounds), whole)
        self.clasp = clasp = Clasp()
        self.variables = problem.variables
        atoms = [
            clasp.atom(reported=n < model.variables) for n in cancellable(range(self.variables))
        ]
        assert atoms == list(range(1, self.variables + 1))
        clasp.rule(atoms, [], choice=True)
        true = self._defined([])
        self._constants = {TRUE: true, FALSE: -true}
        self._steps: dict[tuple[int, int, int], list[int]] = {}
        for constraint in cancellable(problem.constraints):
            self._add_count(*constraint)
        for compound in cancellable(problem.compounds):
            if isinstance(compound, Linear):
                self._add_linear(compound)
            elif isinstance(compound, Cycle):
                self._add_cycle(compound)
            else:
                assert isinstance(compound, Connected)
                nodes = dict(enumerate(map(self._literal, compound.nodes)))
                self._add_region(nodes, [(a, b, true) for a, b in compound.edges])
        self.ties = self._defined(*([self._add_leader(leader)] for leader in leaders))
        if self.variables > len(model.shown):
            clasp.project([*model.shown, true])  # with no atom at all, it would not project
        clasp.finish()

    def _literal(self, literal: int) -> int:
        return self._constants.get(literal, literal)

    def _defined(self, *bodies: Sequence[int]) -> int:
        """A new atom that is true exactly if all literals of some body are."""
        atom = self.clasp.atom()
        for body in bodies:
            self.clasp.rule([atom], body)
        return atom

    def _reaches(self, least: int, body: Weighted) -> int:
        """A new atom that is true exactly if the true literals weigh at least this much."""
        self.clasp.weight_rule([atom := self.clasp.atom()], least, body)
        return atom

    def _add_count(self, literals: Sequence[int], low: int, high: int) -> None:
        """From `low` to `high` of the literals are true."""
        if low == 1:
            self.clasp.rule([], [*map(neg, literals)])
        elif low > 1:
            self.clasp.weight_rule([], len(literals) - low + 1, [(-x, 1) for x in literals])
        if high == len(literals) - 1:
            self.clasp.rule([], literals)
        elif high < len(literals):
            self.clasp.weight_rule([], high + 1, [(x, 1) for x in literals])

    def _at_least(self, domain: Domain) -> list[int]:
        """For each value but the first, a literal that says that the integer is no less."""
        if domain.key not in self._steps:
            steps = [*domain.literals[:0:-1]][:1]
            for literal in domain.literals[-2:0:-1]:
                steps.append(self._defined([literal], steps[-1:]))
            self._steps[domain.key] = steps[::-1]
        return self._steps[domain.key]

    def _add_linear(self, linear: Linear) -> None:
        """A sum of the steps from value to value keeps track of the bounds, which values do not."""
        (terms, low, high, truth), (least, most) = linear, bounds(linear.terms)
        body = [
            (step if weight > 0 else -step, abs(weight) * (b - a))
            for domain, weight, _ in terms
            for step, (a, b) in zip(self._at_least(domain), pairwise(domain.values), strict=True)
        ]
        inside = [self._reaches(low - least, body)] if low > least else []
        inside += [-self._reaches(high + 1 - least, body)] if high < most else []
        self.clasp.rule([], [-self._literal(truth), *inside])
        for literal in inside:
            self.clasp.rule([], [self._literal(truth), -literal])

    def _add_cycle(self, cycle: Cycle) -> None:
        """The degrees of a cycle, and one region."""
        edges = [(a, b, self._literal(x)) for a, b, x in cycle.edges if a != b and x != FALSE]
        at = defaultdict(list)
        for a, b, literal in edges:
            at[a].append(literal)
            at[b].append(literal)
        for literals in cycle.arcs_by_end():
            self._add_count(list(map(self._literal, literals)), 1, 1)
        if not cycle.directed:
            self.clasp.rule([], [-literal for _, _, literal in edges])
            for literals in at.values():
                self._add_count(literals, 0, 2)
                for n, literal in enumerate(literals):
                    self.clasp.rule([], [literal, *map(neg, literals[:n] + literals[n + 1 :])])
        true = self._constants[TRUE]
        nodes = {n: true if true in own else self._defined(*zip(own)) for n, own in at.items()}
        self._add_region(nodes, edges)

    def _add_region(self, nodes: Mapping[int, int], edges: Sequence[tuple[int, int, int]]) -> None:
        """Each true node can be reached from the first, along true edges between true nodes."""
        reached, true = {node: self.clasp.atom() for node in nodes}, self._constants[TRUE]
        none_before = true
        for node in sorted(nodes, key=lambda node: nodes[node] != true):
            self.clasp.rule([reached[node]], [nodes[node], none_before])
            self.clasp.rule([], [nodes[node], -reached[node]])
            none_before = self._defined([none_before, -nodes[node]])
        for a, b, literal in edges:
            self.clasp.rule([reached[a]], [reached[b], literal, nodes[a]])
            self.clasp.rule([reached[b]], [reached[a], literal, nodes[b]])

    def _add_leader(self, leader: Leader) -> int:
        """Gives an atom that is true if all pairs are equal."""
        equal = self._constants[TRUE]
        for a, b in leader.pairs:
            self.clasp.rule([], [equal, -a, b])
            equal = self._defined([equal, -a], [equal, b])
        return equal
