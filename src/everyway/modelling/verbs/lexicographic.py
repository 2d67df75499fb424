"""The constraint that one list of integers comes before another in lexicographic order."""

from dataclasses import dataclass
from itertools import chain

from everyway.modelling.arguments import Sums, read_terms
from everyway.modelling.constraints import Assignment, Gates
from everyway.modelling.encoding import is_at_most
from everyway.modelling.formula import Formula
from everyway.modelling.relations.relation import Relation
from everyway.modelling.terms import FALSE, TRUE, Term


@dataclass
class Lexicographic(Relation):
    """The rule that the first of two lists is the lesser where they first differ.

    The terms are taken from the two lists in turn. `may_tie` says whether they may all be equal.
    """

    may_tie: bool

    noun = "a lexicographic order"

    def holds(self, assignment: Assignment) -> bool:
        values = self.values(assignment)
        first, second = values[::2], values[1::2]
        return first < second or (self.may_tie and first == second)

    def decompose(self, gates: Gates) -> None:
        are_equal = TRUE  # The lists are equal up to this position.
        for a, b in zip(self.terms[::2], self.terms[1::2], strict=True):
            gates.clause(-are_equal, is_at_most(gates, a, b))
            are_equal = gates.all_of(are_equal, is_at_most(gates, b, a))
        gates.clause(-are_equal, TRUE if self.may_tie else FALSE)


def lex_less(self: Formula, xs: Sums, ys: Sums) -> None:
    """The list `xs` is less than the list `ys`, as Python compares lists."""
    add_order(self, *(read_terms(self, sums, "lex_less") for sums in (xs, ys)), strict=True)


def lex_less_equal(self: Formula, xs: Sums, ys: Sums) -> None:
    """The list `xs` is less than or equal to the list `ys`, as Python compares lists."""
    add_order(self, *(read_terms(self, sums, "lex_less_equal") for sums in (xs, ys)), strict=False)


def add_order(model: Formula, xs: list[Term], ys: list[Term], *, strict: bool) -> None:
    # If one list is the start of the other, their lengths decide.
    may_tie = len(xs) < len(ys) if strict else len(xs) <= len(ys)
    terms = tuple(chain.from_iterable(zip(xs, ys, strict=False)))
    model.add_compound(Lexicographic(terms, may_tie), len(terms))
