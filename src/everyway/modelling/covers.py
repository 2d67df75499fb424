"""Rewrites a model as an exact cover with multiplicities, if that takes no further variable.

A cover counts true variables and negates none. "Not a or not b" is "at most one of a and b". If
exactly one of some variables is true, then "not a" is the sum of the others, which also turns a
relation between two integers into a cover. `colours.py` deals with helpers.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from everyway.modelling.colours import TOO_MANY, Colours, NoCover
from everyway.modelling.constraints import (
    FALSE,
    TRUE,
    AllDifferent,
    Compound,
    Connected,
    Constraint,
    Cycle,
    Linear,
    Parity,
    Table,
)
from everyway.modelling.model import Model
from everyway.support import limits
from everyway.support.cancelling import cancellable, check_cancelled

_Choices = dict[int, list[frozenset[int]]]

_NAMES = {
    Linear: "a sum",
    Parity: "an exclusive or",
    Table: "a table",
    Connected: "a connected region",
    Cycle: "a cycle or a path",
}
_MOST_PAIRS = 10_000  # of values, in a relation between two integers
# A cover may have this many times the literals of its model, and these more. Rewriting can square
# the size, and a solver is then quicker on the model as it is.
_GROWTH, _ANY_SIZE = 20, 10**6


class Rewritten(NamedTuple):
    """The cover has the model's variables, and its helpers are false."""

    cover: Model
    colours: Colours | None = None  # gives the helpers their values, if there are any
    is_literal: bool = True  # the model was written as a cover


def why_no_cover(model: Model) -> str | None:
    """Why the model is no exact cover, whatever its optimum is; or None if it is one."""
    if model.objective:
        cost = model.objective.cost
        kinds = {(term.domain.is_boolean, term.weight) for term in cost}
        if len(cost) > 1 and kinds not in ({(True, 1)}, {(True, -1)}):
            return "its objective is no count of true variables"
        if not set(model.shown).issuperset(abs(term.domain.literals[-1]) for term in cost):
            return "its objective counts helper variables"
    try:
        as_cover(model)
    except NoCover as reason:
        return str(reason)
    return None


def is_conflict_graph(model: Model) -> bool:
    """Whether most constraints only forbid a pair, as those of a graph's colourings do."""
    if model.has_helpers:  # its pairs may be the colours of an exact cover
        return False
    pairs = sum(len(literals) == 2 and low < high for literals, low, high in model.constraints)
    return 2 * pairs > len(model.constraints)


def as_cover(model: Model) -> Rewritten:
    """The model with plain constraints on its shown variables alone. Raises NoCover."""
    rows = [*model.constraints]
    is_literal = not model.has_helpers and all(min(row.literals, default=1) > 0 for row in rows)
    if is_literal and not model.compounds:
        return Rewritten(model)
    for compound in cancellable(model.compounds):
        rows += (_without_constants(*row) for row in _rows_of(compound))
        is_literal &= isinstance(compound, AllDifferent)
    colours = Colours(model, rows) if model.has_helpers else None
    rows = colours.others if colours else rows
    choices = _choices(rows)
    most = min(_GROWTH * model.size + _ANY_SIZE, limits.LITERALS)
    rows = [*_within(most, (_positive(row, choices, model) for row in rows))]
    cover = model.without_constraints()
    for row in _within(most, colours.with_conflicts(rows, most) if colours else rows):
        if len(set(row.literals)) < len(row.literals):
            raise NoCover("a constraint would count one variable twice")
        cover.add_constraint(row.low, row.high, row.literals)
    cover.constraints = list(dict.fromkeys(cover.constraints))
    return Rewritten(cover, colours, is_literal)


def _within(most: int, rows: Iterable[Constraint]) -> Iterator[Constraint]:
    """The rows. Raises NoCover as soon as they have more literals than this."""
    for row in rows:
        check_cancelled()
        if (most := most - len(row.literals)) < 0:
            raise NoCover(TOO_MANY)
        yield row


def _rows_of(compound: Compound) -> Iterable[tuple[Sequence[int], int, int]]:
    """An all-different by its values, or a relation of two integers as a clause for each value."""
    if isinstance(compound, AllDifferent):
        return compound.by_value()
    if not isinstance(compound, Linear | Table) or len(compound.terms) != 2:
        raise NoCover(f"it has {_NAMES[type(compound)]}")
    first, second = (term.choices() for term in compound.terms)
    is_conditional = isinstance(compound, Linear) and abs(compound.truth) != TRUE
    if is_conditional or len(first) * len(second) > _MOST_PAIRS:
        raise NoCover(f"it has {_NAMES[type(compound)]}")

    def allows(a: int, b: int) -> bool:
        if isinstance(compound, Table):
            return (a, b) in compound.rows
        return (compound.low <= a + b <= compound.high) == (compound.truth == TRUE)

    return [([x, *(y for b, y in second if not allows(a, b))], 0, 1) for a, x in first]


def _without_constants(literals: Sequence[int], low: int, high: int) -> Constraint:
    true = literals.count(TRUE)
    return Constraint(tuple(x for x in literals if x not in (TRUE, FALSE)), low - true, high - true)


def _choices(rows: Sequence[Constraint]) -> _Choices:
    """For each variable, the sets with it of which exactly one is true, the smallest first."""
    exact = (row.literals for row in rows if row.low == row.high == 1)
    choices = defaultdict(list)
    for own in sorted(map(frozenset, exact), key=len):
        for variable in own if min(own, default=0) > 0 else ():
            choices[variable].append(own)
    return choices


def _positive(row: Constraint, choices: _Choices, model: Model) -> Constraint:
    """The constraint with no negated variable."""
    literals, low, high = row
    if not (negated := [-x for x in literals if x < 0]):
        return row
    plain, count = [x for x in literals if x > 0], len(negated)
    if not plain:
        return Constraint(tuple(negated), count - high, count - low)

    def others(variables: list[int]) -> Iterator[list[int]]:
        """The rest of each set of which these are some, and of which exactly one is true."""
        sets = choices.get(variables[0], ()) if len(set(variables)) == len(variables) else ()
        return (sorted(own.difference(variables)) for own in sets if own.issuperset(variables))

    for rest in others(plain):
        return Constraint((*negated, *rest), count + 1 - high, count + 1 - low)
    for rest in others(negated):
        return Constraint((*plain, *rest), low + 1 - count, high + 1 - count)
    raise NoCover(f"a constraint negates a variable, {model.labels[negated[0]]!r}")
