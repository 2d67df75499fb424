"""What a model notes about its wide integers while it is written.

The notes serve two purposes. They show which back ends the model is too wide for, and at which line
of the user's file it became so. And they let `spelling_out.py` give each value a variable, with
just the numbers and constraints that a narrow integer would have had.
"""

import sys
from collections.abc import Container, Hashable
from copy import copy
from typing import Self

from everyway.modelling.constraints import Compound
from everyway.modelling.terms import Digits
from everyway.support import limits
from everyway.support.errors import InputError

# CP-SAT needs the sizes of all its integers to add up to less than 2**63, or about 9 * 10**18. The
# rest is left for the helpers that decompositions add.
_MOST_TOTAL_SIZE = 6 * 10**18


class Widths:
    """The notes on one model's wide integers."""

    def __init__(self) -> None:
        #: Whether integers are narrow wherever the limit `DOMAIN` allows.
        self.keeps_narrow = False
        #: The labels of the wide integers.
        self.integers: list[Hashable] = []
        #: Why the model is too wide for CP-SAT's 64 bits, and why it is too wide for clauses.
        self.why_overflowing: str | None = None
        self.why_too_many_clauses: str | None = None
        self._why_hard_product: str | None = None
        self._total_size = 0
        self._has_huge_integer = False
        #: About how many clauses the constraints on wide integers take.
        self.clauses = 0

        #: Where `constraints` would differ if the integers were narrow. Each step is a position in
        #: that list, with either an integer's label in a tuple or a position in `compounds`.
        self.steps: list[tuple[int, tuple[Hashable] | int]] = []
        #: How many more variables the model would have by now.
        self.skipped = 0
        #: The number that each variable would have, where that is another. Whatever orders literals
        #: while the model is written uses these, to keep the order of the constraints the same.
        self.ranks: dict[int, int] = {}

    def __copy__(self) -> Self:
        twin = type(self)()
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin

    def without(self, labels: Container[Hashable]) -> "Widths":
        """Returns the notes for the model in which these integers have been spelled out.

        If some wide integers are left, the model is taken to be as wide as it was.
        """
        notes = Widths()
        notes.why_overflowing = self.why_overflowing
        notes.integers = [label for label in self.integers if label not in labels]
        if notes.integers:
            notes.why_too_many_clauses, notes.clauses = self.why_too_many_clauses, self.clauses
        notes._why_hard_product = self._why_hard_product
        return notes

    @property
    def can_be_spelled_out(self) -> bool:
        """Whether there are wide integers, and the limits allow a variable for each value."""
        return 0 < self.skipped < limits.VARIABLES and not self._has_huge_integer

    @property
    def why_not_searched_as_clauses(self) -> str | None:
        """Why only CP-SAT may search the model.

        A very wide product is such a reason only if CP-SAT can take the model.
        """
        why_hard = None if self.why_overflowing else self._why_hard_product
        return self.why_too_many_clauses or why_hard

    def rank(self, literal: int) -> int:
        """Returns what the literal would be if the integers were narrow."""
        return self.ranks.get(literal) or -self.ranks.get(-literal, -literal)

    def note_integer(self, label: Hashable, digits: Digits, position: int) -> None:
        """Notes a new wide integer, whose clauses will start at this position."""
        self.integers.append(label)
        self.steps.append((position, (label,)))
        if len(digits.values) <= limits.DOMAIN:
            self.skipped += len(digits.values) - len(digits.literals)
        else:
            self._has_huge_integer = True

    def note_restriction(self, compound: int, position: int) -> None:
        """Notes a compound constraint that only rules out some values of a wide integer."""
        self.steps.append((position, compound))

    def note_value(self, helper: int, digits: Digits, value: int) -> None:
        """Notes a helper that says that a wide integer has this value."""
        if len(digits.values) <= limits.DOMAIN:
            self.ranks[helper] = self.rank(digits.literals[0]) + value - digits.values[0]
            self.skipped -= 1

    def note_size(self, size: int) -> None:
        """Notes that CP-SAT must hold one more number of this size."""
        self._total_size += size
        if self._total_size > _MOST_TOTAL_SIZE:
            sizes = "the sizes of the integers and their results"
            self.note_overflow(f"{sizes} add up to over {_MOST_TOTAL_SIZE:,}")

    def note_overflow(self, cause: str) -> None:
        if not self.why_overflowing:
            self.why_overflowing = f"{_users_line()}{cause}, which could overflow in CP-SAT"
            self._require_a_back_end()

    def note_product(self, size: int) -> None:
        """Notes a product of two wide integers."""
        if size > limits.PRODUCT and not self._why_hard_product:
            self._why_hard_product = (
                f"{_users_line()}a product of two wide integers can reach {size:,}, and as clauses "
                f"the limit is {limits.PRODUCT:,}"
            )

    def note_constraint(self, compound: Compound) -> None:
        self.clauses += compound.clauses_for_digits()
        if self.clauses > limits.CLAUSES and not self.why_too_many_clauses:
            self.why_too_many_clauses = (
                f"{_users_line()}the constraints on wide integers would take more clauses than "
                f"the limit of {limits.CLAUSES:,}"
            )
            self._require_a_back_end()

    def _require_a_back_end(self) -> None:
        if self.why_overflowing and self.why_too_many_clauses:
            raise InputError(
                "the integers are too wide for every back end: they could overflow in CP-SAT, and "
                f"would take the others over {limits.CLAUSES:,} clauses; give them smaller ranges"
            )


def _users_line() -> str:
    """Returns "FILE, line N: " for the user's code that is writing the model, if there is any."""
    frame = sys._getframe()
    while (module := frame.f_globals.get("__name__", "")).startswith("everyway.modelling."):
        assert frame.f_back
        frame = frame.f_back
    if module.startswith("everyway."):
        return ""
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}: "
