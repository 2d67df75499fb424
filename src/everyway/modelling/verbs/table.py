"""The table constraint, which lists the allowed values of several integers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from everyway.modelling.arguments import Sums, read_terms
from everyway.modelling.constraints import Assignment, Compound, Gates, Renaming
from everyway.modelling.encoding import narrowed
from everyway.modelling.expressions import whole
from everyway.modelling.formula import Formula
from everyway.modelling.terms import FALSE, Term
from everyway.support import limits
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError, brief


@dataclass
class TableConstraint(Compound):
    """The rule that the values of the terms are one of the rows."""

    terms: tuple[Term, ...]
    rows: frozenset[tuple[int, ...]]

    noun = "a table"

    def holds(self, assignment: Assignment) -> bool:
        return tuple(map(assignment.value, self.terms)) in self.rows

    def renamed(self, renaming: Renaming) -> "TableConstraint":
        return TableConstraint(renaming.terms(self.terms), self.rows)

    def decompose(self, gates: Gates) -> None:
        """Adds the support encoding of the table, as clauses.

        Each row gets a helper variable that implies the row's values. Each value implies the helper
        of at least one row that contains it.
        """
        if self.wide_terms():
            columns = ({row[n] for row in self.rows} for n in range(len(self.terms)))
            terms = map(partial(narrowed, gates), self.terms, columns)
            gates.require(TableConstraint(tuple(terms), self.rows))
            return
        # For each column, this maps the literal of each value to the literals that support it.
        supports: list[dict[int, list[int]]] = [
            {literal: [] for literal in term.domain.literals} for term in self.terms
        ]
        for _, literals in self.possible_rows():
            # Two columns need no helpers, because the two values of a row support each other.
            if len(literals) == 2:
                supports[0][literals[0]].append(literals[1])
                supports[1][literals[1]].append(literals[0])
                continue
            row = gates.helper()
            for column, literal in zip(supports, literals, strict=True):
                column[literal].append(row)
                gates.clause(-row, literal)
        for column in supports:
            for literal, rows in column.items():
                gates.clause(-literal, *rows)

    def is_in_range(self, row: Sequence[int]) -> bool:
        """Returns whether each term can have its value in this row."""
        return FALSE not in chain.from_iterable(map(Term.literals_for, self.terms, row))

    def possible_rows(self) -> Iterator[tuple[tuple[int, ...], list[int]]]:
        """Yields in order each row whose values the terms can have, with those values' literals.

        The terms must be narrow.
        """
        columns = [dict(term.choices()) for term in self.terms]
        for row in sorted(self.rows):
            literals = [column.get(v, FALSE) for column, v in zip(columns, row, strict=True)]
            if FALSE not in literals:
                yield row, literals

    def __repr__(self) -> str:
        # A checkpoint needs the same text in every run, and a set has no fixed order.
        return f"Table({self.terms}, {sorted(self.rows)})"


# This function becomes the method `Model.table`, which is why its first parameter is `self`.
def table(self: Formula, integers: Sums, rows: Iterable[Iterable[int]]) -> None:
    """The values of the integers are one of the rows."""
    terms = read_terms(self, integers, "table")
    allowed = set()
    for number, row in enumerate(cancellable(rows), 1):
        if not isinstance(row, Iterable):
            raise InputError(f"row {number} of the table must be a tuple, not {brief(row)}")
        values = tuple(whole(value, f"each value in row {number} of the table") for value in row)
        if len(values) != len(terms):
            fault = f"has {len(values)} values, and there are {len(terms)} integers"
            raise InputError(f"row {number} of the table, {brief(values)}, {fault}")
        allowed.add(values)
        limits.require(number * len(terms), limits.LITERALS, "values in a table")
    add_table(self, terms, allowed)


def add_table(model: Formula, terms: Sequence[Term], rows: Iterable[tuple[int, ...]]) -> None:
    """Adds a table whose rows are known to be well formed."""
    allowed = frozenset(rows)
    if not allowed:
        model.add_clause([])
    elif terms:
        model.add_compound(TableConstraint(tuple(terms), allowed), len(terms) * len(allowed))
