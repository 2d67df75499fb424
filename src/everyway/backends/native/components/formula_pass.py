"""Simplifies a formula and runs the component counter on it, which is compiled from counter.hpp."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial

from everyway.backends.counting import Ranking
from everyway.backends.engine import Monitor
from everyway.backends.native.components._components import ComponentCounter
from everyway.modelling.constraints import Constraint
from everyway.modelling.definitions import as_clause, completed, find_definitions, fixing_clauses
from everyway.modelling.lowering import decompose
from everyway.modelling.numbering import Key
from everyway.modelling.parity import Parity
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.support.cancelling import Cancelled
from everyway.symmetry.group import Permutation

# Simplifying cannot be stopped, and with this many literals it takes a fraction of a second.
_MOST_LITERALS = 300_000
# One unit of the counter's work takes about this long.
_SECONDS_PER_WORK = 3.5e-9
# It returns to Python after this much work, so that a stop is noticed soon.
_WORK_PER_CALL = 15_000_000


def is_formula(problem: Problem) -> bool:
    """Whether the problem has no integer and no graph, and is small enough to be simplified."""
    is_boolean = all(isinstance(compound, Parity) for compound in problem.compounds)
    return is_boolean and problem.size <= _MOST_LITERALS


class FormulaPass:
    """A count of the solutions in a part that a symmetry fixes. After a pause, it can go on."""

    def __init__(
        self, problem: Problem, part: Part, symmetry: Permutation | None, memory: int
    ) -> None:
        self._problem = problem = decompose(problem, ())
        self._memory = memory
        self.out_of_memory = False
        self._clauses = fixing_clauses(part, symmetry or ())
        self._others: list[Constraint] = []
        for constraint in problem.constraints:
            if (clause := as_clause(constraint)) is None:
                self._others.append(constraint)
            else:
                self._clauses.append(clause)
        self._definitions = find_definitions(self._clauses, problem.shown)
        self._inputs = [variable for variable in problem.shown if variable not in self._definitions]
        #: Whether most of the shown variables are defined by others.
        self.is_circuit = len(self._definitions) > len(self._inputs)

    @cached_property
    def _counter(self) -> ComponentCounter:
        clauses, kept = self._clauses, set(self._inputs)
        kept.update(abs(literal) for constraint in self._others for literal in constraint.literals)
        if len(kept) < self._problem.variables:
            from everyway.backends.sat.eliminating import eliminate

            clauses = [*eliminate(clauses, kept)]
        # Defined variables that are left may be counted or not. If they are, they can be fixed
        # early.
        left = kept.union(abs(literal) for clause in clauses for literal in clause)
        shown = [variable for variable in self._problem.shown if variable in left]
        rows = [*self._others, *((clause, 1, len(clause)) for clause in clauses)]
        return ComponentCounter(self._problem.variables, shown, rows)

    def count(self, patience: float, monitor: Monitor, true: Sequence[int] = ()) -> int | None:
        """Returns the number of solutions, or None if all calls together exceed `patience` seconds.

        Only those are counted in which the literals `true` are.
        """
        work = _WORK_PER_CALL
        with suppress(MemoryError):
            while not self.out_of_memory:
                counter = self._counter
                if (work_left := patience / _SECONDS_PER_WORK - counter.work) <= 0:
                    return None
                monitor.deadline.check()
                cached = counter.cached
                total = counter.advance(true, int(min(work, work_left)) + 1, self._memory)
                if total is not None:
                    return total
                # If nothing is new, getting back to where it was has taken the whole call.
                if counter.cached == cached:
                    work *= 2
                monitor.counting(0)
        self.out_of_memory = True
        vars(self).pop("_counter", None)
        return None

    def ranking(self, total: int, monitor: Monitor) -> Ranking:
        """Returns the solutions in a fixed order, once their total has been counted."""
        return total, partial(self._solution, monitor)

    def _solution(self, monitor: Monitor, rank: int) -> Key:
        """Decides one variable after another, by counting the solutions in which it is true."""
        literals: list[int] = []
        for variable in self._inputs:
            if (having := self.count(math.inf, monitor, [*literals, variable])) is None:
                raise Cancelled("memory")
            literals.append(variable if rank < having else -variable)
            rank -= 0 if rank < having else having
        return completed(tuple(x for x in literals if x > 0), self._definitions)
