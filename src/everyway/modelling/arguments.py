"""Checks and converts the arguments of the methods of `Model` that add constraints.

Such a method, for example `Model.table`, is called a *verb*. The parameter `verb` below is its
name, for error messages. A wrong argument raises an InputError that says what to write instead.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

from everyway.modelling.expressions import (
    Condition,
    Expression,
    Literal,
    literal_of,
    require_defined,
    terms_of,
)
from everyway.modelling.formula import Formula
from everyway.modelling.terms import Term
from everyway.support.errors import InputError, brief

Conditions = Iterable[Condition | bool]
Sums = Iterable[Expression | int]


def read_literals(model: Formula, conditions: Conditions) -> tuple[list[int], bool]:
    """Returns a literal for each condition, and whether all were variables or their negations."""
    if not isinstance(conditions, list):
        conditions = listed(conditions)
    # A large model spends its time here, so the usual case makes no call for each condition.
    literals = [x.number for x in conditions if type(x) is Literal and x.model is model]
    if len(literals) == len(conditions):
        return literals, True
    are_variables = all(type(x) is Literal for x in conditions)
    return [literal_of(x, model, "a constraint") for x in conditions], are_variables


def read_named_literals(model: Formula, given: object, verb: str, keys: str) -> dict[Any, int]:
    """Converts a dict from names to conditions into a dict from the same names to literals.

    `keys` describes those names in the error message, if `given` is not a dict.
    """
    if not isinstance(given, Mapping):
        raise InputError(f"{verb} takes a dict from {keys} to conditions, not {brief(given)}")
    return {name: literal_of(value, model, verb) for name, value in given.items()}


def read_terms(model: Formula, sums: Sums, verb: str) -> list[Term]:
    """Returns one term for each sum. A sum of several variables gets a helper integer.

    It also adds that each sum is defined.
    """
    if isinstance(sums, Mapping):
        raise InputError(f"{verb} takes integers, not a dict; pass its .values()")
    if not isinstance(sums, Iterable):
        raise InputError(f"{verb} takes a list of integers; put a single one in brackets")
    terms = []
    for total in sums:
        terms.append(model.term_for_sum(terms_of(total, model)))
        require_defined(model, [total])
    return terms


def read_edge(edge: object) -> tuple[Hashable, Hashable]:
    """Returns the names of the two nodes that an edge of a graph joins."""
    if isinstance(edge, Sequence | set | frozenset) and len(edge) == 2:
        # A set's order may differ from run to run, and a checkpoint needs the same model each time.
        first, second = edge if isinstance(edge, Sequence) else sorted(edge, key=repr)
        return first, second
    raise InputError(f"an edge is a pair of names, not {brief(edge)}")


def listed(conditions: Any) -> list[Condition | bool]:
    """Returns the conditions as a list.

    Listing a dict gives only its keys. So a dict raises InputError if its values look like the
    variables that the user meant, or like weights.
    """
    if isinstance(conditions, Expression | int):
        raise InputError("a constraint takes a list of variables; put a single one in brackets")
    if isinstance(conditions, Mapping):
        for key, value in conditions.items():
            if isinstance(value, Expression) and not isinstance(key, Expression):
                raise InputError(
                    "a constraint takes variables, not a dict of them; pass its .values()"
                )
            if isinstance(value, Real) and float(value) != 1:
                raise InputError(
                    "a dict of weights is not supported: write require() of the weighted sum; "
                    "if its values are no weights, pass its .keys()"
                )
    return list(conditions)
