"""A model as the sweep's sums and graphs. No helper is added, since each would widen the states."""

from collections import defaultdict
from collections.abc import Iterator

from everyway.backends.native.sweep._sweep import Problem
from everyway.modelling.constraints import (
    TRUE,
    AllDifferent,
    Compound,
    Connected,
    Constraint,
    Cycle,
    Linear,
    Parity,
    Table,
    bounds,
)
from everyway.modelling.model import Model
from everyway.modelling.parts import Part
from everyway.support.bits import members
from everyway.support.cancelling import cancellable

_INSIDE, _OUTSIDE, _PARITY = range(3)
_CYCLE, _CYCLE_OR_NONE, _REGION = range(3)
_MOST_WEIGHT = 2**61  # of all literals of a sum together, so that its field fits a word
_MOST_OF_TABLES = 2 * 10**6  # literals in their clauses, which grow with the square of the columns


def problem_of(model: Model, part: Part) -> Problem:
    """The model's solutions within the part. Large sums and tables raise OverflowError."""
    tables = (own for own in model.compounds if isinstance(own, Table))
    if sum(len(own.rows) * len(own.terms) ** 2 / 2 for own in tables) > _MOST_OF_TABLES:
        raise OverflowError
    hidden = [True] * len(model.labels)
    for variable in model.shown:
        hidden[variable] = False
    problem, (true, banned) = Problem(hidden), map(members, part)
    problem.add_constraints(cancellable(model.constraints))
    problem.add_constraints([(true, len(true), len(true)), (banned, 0, 0)])
    for compound in cancellable(model.compounds):
        _add(problem, compound)
    return problem


def _add(problem: Problem, compound: Compound) -> None:
    if isinstance(compound, Linear):
        terms, low, high, truth = compound
        least, own = bounds(terms)[0], compound.weighted()
        if sum(weight for _, weight in own) > _MOST_WEIGHT:
            raise OverflowError
        problem.add_sum(own, low - least, high - least, _INSIDE, truth)
        problem.add_sum(own, low - least, high - least, _OUTSIDE, -truth)
    elif isinstance(compound, Parity):
        problem.add_sum([(literal, 1) for literal in compound.literals], 1, 1, _PARITY, TRUE)
    elif isinstance(compound, AllDifferent):
        problem.add_constraints(compound.by_value())
    elif isinstance(compound, Table):
        problem.add_constraints(cancellable(_clauses(compound)))
    elif isinstance(compound, Connected):
        problem.add_graph(_REGION, compound.nodes, [(a, b, TRUE) for a, b in compound.edges])
    else:
        assert isinstance(compound, Cycle)
        place = {node: place for place, node in enumerate(compound.nodes)}
        edges = [(place[a], place[b], literal) for a, b, literal in compound.edges if a != b]
        problem.add_graph(
            _CYCLE_OR_NONE if compound.directed else _CYCLE, [TRUE] * len(place), edges
        )
        problem.add_constraints((literals, 1, 1) for literals in compound.arcs_by_end())


def _clauses(table: Table) -> Iterator[Constraint]:
    """Each start of a row must go on as some row does."""
    rows = [literals for _, literals in table.possible_rows()]
    if not rows:
        yield Constraint((), 1, 1)
    for column, term in enumerate(table.terms):
        following: dict[tuple[int, ...], dict[int, None]] = defaultdict(dict)
        for row in rows:
            following[tuple(row[:column])][row[column]] = None
        for start, values in following.items():
            if len(values) < len(term.domain.values):
                yield Constraint((*(-x for x in start), *values), 1, column + len(values))
