"""Rewrites a model as an exact cover with multiplicities, if that takes no further variable.

Each constraint of a cover, or *row*, bounds how many of some variables are true, and negates none.
So "not a or not b" becomes "at most one of a and b". And if exactly one of a, b and c is true, then
"not a" becomes b + c. `cover_rows.py` removes compound constraints, and `colours.py` helpers.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from everyway.modelling.all_different import AllDifferent
from everyway.modelling.colours import TOO_MANY, Colours, NoCover
from everyway.modelling.constraints import Constraint, tightened
from everyway.modelling.model import Model
from everyway.modelling.problem import Problem
from everyway.modelling.terms import FALSE, TRUE
from everyway.support import limits
from everyway.support.cancelling import cancellable, check_cancelled

# Rewriting can square a model's size, and a solver is then quicker on the model as it is. So a
# cover may have only this many times the literals of its model, plus `_FREE_LITERALS`.
_MOST_GROWTH = 20
# This many literals are cheap enough to allow however small the model is.
_FREE_LITERALS = 10**6


class Rewritten(NamedTuple):
    """An exact cover with the same variables as the model. Its helpers are all false."""

    cover: Problem
    colours: Colours | None = None  # This gives the helpers their values, if there are any.
    is_literal: bool = True  # The model was written as a cover, apart from any `AllDifferent`.


def why_no_cover(model: Model) -> str | None:
    """Returns why the model is no exact cover, or None if it is one.

    An objective must be such that fixing it at any value leaves a cover.
    """
    if model.objective:
        cost = model.objective.cost
        kinds = {(term.domain.is_boolean, term.weight) for term in cost}
        is_count = len(cost) <= 1 or kinds in ({(True, 1)}, {(True, -1)})
        if not is_count or any(term.is_wide for term in cost):
            return "its objective is no count of true variables"
        if not set(model.shown).issuperset(abs(term.domain.literals[-1]) for term in cost):
            return "its objective counts helper variables"
    try:
        as_cover(model.problem())
    except NoCover as refusal:
        return refusal.reason(model.labels)
    return None


def is_plain_cover(problem: Problem) -> bool:
    """Returns whether the problem is an exact cover as it is written, but no graph colouring."""
    rows = problem.constraints
    if problem.has_helpers or problem.compounds or any(min(xs, default=1) < 0 for xs, _, _ in rows):
        return False
    return not is_conflict_graph(problem)


def is_conflict_graph(problem: Problem) -> bool:
    """Returns whether most constraints only forbid a pair, as those of a graph colouring do."""
    if problem.has_helpers:  # Its pairs may be the colours of an exact cover.
        return False
    pairs = sum(len(literals) == 2 and low < high for literals, low, high in problem.constraints)
    return 2 * pairs > len(problem.constraints)


def has_integers(problem: Problem) -> bool:
    """Returns whether some constraint is on integers or sums. Such a one has them in `terms`."""
    return any(hasattr(compound, "terms") for compound in problem.compounds)


def as_cover(problem: Problem) -> Rewritten:
    """Returns the problem as an exact cover, or raises NoCover."""
    rows = list(problem.constraints)
    is_literal = not problem.has_helpers and all(min(row.literals, default=1) > 0 for row in rows)
    if is_literal and not problem.compounds:
        return Rewritten(problem)
    from everyway.modelling.cover_rows import rows_of  # Imported late, to keep start-up quick.

    for compound in cancellable(problem.compounds):
        rows += (_without_constants(*row) for row in rows_of(compound, problem.variables))
        is_literal &= isinstance(compound, AllDifferent)
    colours = Colours(problem.helpers(), rows) if problem.has_helpers else None
    if colours:
        rows = colours.others
    choices = _choices_by_variable(rows)
    most = min(_MOST_GROWTH * problem.size + _FREE_LITERALS, limits.LITERALS)
    rows = list(_within(most, (_without_negations(row, choices) for row in rows)))
    cover = _simplest(_within(most, colours.with_conflicts(rows, most)) if colours else rows)
    return Rewritten(problem.with_constraints(list(dict.fromkeys(cover))), colours, is_literal)


def _within(most: int, rows: Iterable[Constraint]) -> Iterator[Constraint]:
    """Yields the rows, and raises NoCover as soon as they have more than `most` literals in all."""
    for row in rows:
        check_cancelled()
        most -= len(row.literals)
        if most < 0:
            raise NoCover(TOO_MANY)
        yield row


def _simplest(rows: Iterable[Constraint]) -> Iterator[Constraint]:
    """Yields the rows with their bounds clamped, and drops those that always hold."""
    for variables, low, high in cancellable(rows):
        if len(set(variables)) < len(variables):
            raise NoCover("a constraint would count one variable twice")
        if row := tightened(variables, low, high):
            yield row


def _without_constants(literals: Sequence[int], low: int, high: int) -> Constraint:
    true = literals.count(TRUE)
    return Constraint(tuple(x for x in literals if x not in (TRUE, FALSE)), low - true, high - true)


def _choices_by_variable(rows: Sequence[Constraint]) -> dict[int, list[frozenset[int]]]:
    """Returns the choices that each variable is in, smallest first.

    A *choice* is a set of variables of which exactly one is true.
    """
    exactly_one = (row.literals for row in rows if row.low == row.high == 1)
    choices = defaultdict(list)
    for choice in sorted(map(frozenset, exactly_one), key=len):
        if min(choice, default=0) > 0:
            for variable in choice:
                choices[variable].append(choice)
    return choices


def _without_negations(row: Constraint, choices: dict[int, list[frozenset[int]]]) -> Constraint:
    """Returns an equivalent constraint that negates no variable, or raises NoCover."""
    literals, low, high = row
    negated = [-x for x in literals if x < 0]
    if not negated:
        return row
    plain = [x for x in literals if x > 0]
    count = len(negated)
    if not plain:
        return Constraint(tuple(negated), count - high, count - low)

    def rest_of_choice(variables: list[int]) -> list[int] | None:
        """Returns the other variables of the smallest choice that has all of these, if one does."""
        if len(set(variables)) == len(variables):
            for choice in choices.get(variables[0], ()):
                if choice.issuperset(variables):
                    return sorted(choice.difference(variables))
        return None

    # Within a choice, some variables sum to 1 minus the sum of the rest. Substituting that for the
    # plain or for the negated variables gives all variables the same sign.
    if (rest := rest_of_choice(plain)) is not None:
        return Constraint((*negated, *rest), count + 1 - high, count + 1 - low)
    if (rest := rest_of_choice(negated)) is not None:
        return Constraint((*plain, *rest), low + 1 - count, high + 1 - count)
    raise NoCover("a constraint negates a variable,", negated[0])
