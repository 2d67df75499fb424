"""Writes a problem as the sums and graphs that the frontier counter takes.

Each helper variable widens the counter's states, so the kinds of constraint that are known here are
written without any. Other kinds are decomposed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from everyway.backends.native.frontier._counter import CountingProblem
from everyway.modelling.all_different import AllDifferent
from everyway.modelling.constraints import IMPOSSIBLE, Compound, Constraint
from everyway.modelling.linear import DigitSum, Linear
from everyway.modelling.lowering import decompose
from everyway.modelling.parity import Parity
from everyway.modelling.parts import Part
from everyway.modelling.problem import Problem
from everyway.modelling.terms import TRUE
from everyway.modelling.verbs.connected import Connected
from everyway.modelling.verbs.cycle import Cycle
from everyway.modelling.verbs.table import TableConstraint
from everyway.support.bits import members
from everyway.support.cancelling import cancellable

# These are the values of `SumConstraint::Kind` and `GraphConstraint::Kind` in problem.hpp.
_INSIDE, _OUTSIDE, _PARITY = range(3)
_CYCLE, _CYCLE_OR_NONE, _REGION = range(3)

# The weights of one sum may add up to this much, so that its field in a state fits into a word.
_MOST_WEIGHT = 2**61
# A sum of binary digits is kept whole, with a state for each partial sum, if it can have at most
# this many. A longer one is better counted digit by digit, with helpers for the carries.
_MOST_PARTIAL_SUMS = 2**19
# The clauses of a table grow with the square of its columns, so their literals need a limit.
_MOST_TABLE_LITERALS = 2 * 10**6


def problem_of(model: Problem, part: Part) -> tuple[CountingProblem, int]:
    """Returns the counter's input for the part, and its number of variables with any new helpers.

    Large sums and tables raise OverflowError.
    """
    problem = decompose(model, (*_ADDERS, DigitSum))
    compounds = list(map(_whole_if_short, problem.compounds))
    problem = decompose(problem._replace(compounds=compounds), _ADDERS)
    tables = [compound for compound in problem.compounds if isinstance(compound, TableConstraint)]
    if sum(len(table.rows) * len(table.terms) ** 2 / 2 for table in tables) > _MOST_TABLE_LITERALS:
        raise OverflowError
    hidden = [True] * (problem.variables + 1)
    for variable in problem.shown:
        hidden[variable] = False
    target = CountingProblem(hidden)
    target.add_constraints(cancellable(problem.constraints))
    true, banned = map(members, part)
    target.add_constraints([(true, len(true), len(true)), (banned, 0, 0)])
    for compound in cancellable(problem.compounds):
        _ADDERS[type(compound)](target, compound)
    return target, problem.variables


def _whole_if_short(compound: Compound) -> Compound:
    """Returns a sum of few digits as an ordinary sum, and any other constraint as it is."""
    if isinstance(compound, DigitSum) and compound.spread() <= _MOST_PARTIAL_SUMS:
        return Linear(compound.terms, compound.low, compound.high, compound.truth)
    return compound


def _add_linear(target: CountingProblem, linear: Linear) -> None:
    weights, low, high = linear.weighted()
    if sum(weight for _, weight in weights) > _MOST_WEIGHT:
        raise OverflowError
    target.add_sum(weights, low, high, _INSIDE, linear.truth)
    target.add_sum(weights, low, high, _OUTSIDE, -linear.truth)


def _add_parity(target: CountingProblem, parity: Parity) -> None:
    target.add_sum([(literal, 1) for literal in parity.literals], 1, 1, _PARITY, TRUE)


def _add_all_different(target: CountingProblem, all_different: AllDifferent) -> None:
    target.add_constraints(all_different.counts_by_value())


def _add_table(target: CountingProblem, table: TableConstraint) -> None:
    target.add_constraints(cancellable(_table_clauses(table)))


def _table_clauses(table: TableConstraint) -> Iterator[Constraint]:
    """Yields clauses that say that each prefix of a row continues as some row does."""
    rows = [literals for _, literals in table.possible_rows()]
    if not rows:
        yield IMPOSSIBLE
    for column, term in enumerate(table.terms):
        following: dict[tuple[int, ...], dict[int, None]] = defaultdict(dict)
        for row in rows:
            following[tuple(row[:column])][row[column]] = None
        for prefix, values in following.items():
            if len(values) < len(term.domain.values):
                yield Constraint((*(-x for x in prefix), *values), 1, column + len(values))


def _add_connected(target: CountingProblem, connected: Connected) -> None:
    target.add_graph(_REGION, connected.nodes, [(a, b, TRUE) for a, b in connected.edges])


def _add_cycle(target: CountingProblem, cycle: Cycle) -> None:
    positions = {node: position for position, node in enumerate(cycle.nodes)}
    edges = [(positions[a], positions[b], literal) for a, b, literal in cycle.edges if a != b]
    target.add_graph(_CYCLE_OR_NONE if cycle.directed else _CYCLE, [TRUE] * len(positions), edges)
    target.add_constraints((literals, 1, 1) for literals in cycle.arcs_by_end())


_ADDERS: dict[type, Callable[[CountingProblem, Any], None]] = {
    Linear: _add_linear,
    Parity: _add_parity,
    AllDifferent: _add_all_different,
    TableConstraint: _add_table,
    Connected: _add_connected,
    Cycle: _add_cycle,
}
