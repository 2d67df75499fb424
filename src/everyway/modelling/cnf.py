"""Writes a model as clauses, which is conjunctive normal form.

Certificates depend on exactly these clauses, in this order. That is why no library writes them, and
why a change needs a new version beside the old code.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from everyway.modelling.constraints import Constraint
from everyway.modelling.formula import Formula
from everyway.modelling.lowering import lower
from everyway.support import limits
from everyway.support.cancelling import cancellable
from everyway.support.errors import InputError

#: Version 2 first lowers compound constraints to plain ones, and then does what version 1 does.
#: Version 3 has wide integers, and imports OR-Tools' arithmetic whole. See `stored/__init__.py`.
VERSIONS = (1, 2, 3)

Clause = Sequence[int]

# "At most one" propagates best as a clause for each pair of literals, but the number of pairs grows
# with the square of its length. So only constraints up to this length are written in that way.
_LONGEST_PAIRWISE = 500
# A model with more pairs than this in all is large: they would take too much time and memory.
_MOST_PAIRS = 3_000_000
# In a large model, only constraints up to this length are written as pairs.
_LONGEST_PAIRWISE_IN_LARGE_MODEL = 8


class Encoder:
    """A writer of plain constraints as clauses.

    Variables keep their numbers. Counters add helpers, which a solution need not determine.
    """

    def __init__(self, variables: int) -> None:
        self.variables = variables

    def clauses(self, constraints: Sequence[Constraint]) -> Iterator[Clause]:
        limits.require(sum(map(counter_size, constraints)), limits.CLAUSES, "clauses")
        pairs = sum(len(c.literals) ** 2 // 2 for c in constraints if c.high == 1)
        longest_pairwise = (
            _LONGEST_PAIRWISE if pairs <= _MOST_PAIRS else _LONGEST_PAIRWISE_IN_LARGE_MODEL
        )
        excluded: set[tuple[int, int]] = set()  # Many constraints can share a pair.
        for literals, low, high in cancellable(constraints):
            negated = [-literal for literal in literals]
            if low == 1:
                yield literals
            else:
                # At least `low` literals are true if at most the rest are false.
                yield from self._at_most(len(literals) - low, negated)
            if high == 1 and len(literals) <= longest_pairwise:
                for pair in combinations(sorted(negated), 2):
                    if pair not in excluded:
                        excluded.add(pair)
                        yield pair
            else:
                yield from self._at_most(high, literals)

    def _at_most(self, most: int, literals: Sequence[int]) -> Iterator[Clause]:
        """Yields clauses that allow at most `most` true literals, by Sinz's sequential counter."""
        if most >= len(literals):
            return
        if most == len(literals) - 1:
            yield [-literal for literal in literals]
            return
        reached: dict[int, int] = {}  # `reached[k]` is implied by k true literals so far.
        for seen, literal in enumerate(literals, 1):
            if most == 0 or most in reached:
                yield [-literal, -reached[most]] if most else [-literal]
            before, reached = reached, {}
            # A count too low to exceed the bound with all that follows needs no variable.
            for count in range(max(1, most + 1 - len(literals) + seen), min(seen, most) + 1):
                self.variables += 1
                reached[count] = self.variables
                if count in before:
                    yield [-before[count], self.variables]
                yield [-literal, *([-before[count - 1]] if count > 1 else []), self.variables]


def counter_size(constraint: Constraint) -> int:
    """Returns about how many clauses the constraint takes as sequential counters."""
    length = len(constraint.literals)
    return sum(2 * bound * (length - bound) for bound in (constraint.low, constraint.high))


def encode(model: Formula) -> tuple[int, list[Clause]]:
    """Returns the number of variables, and the clauses."""
    if why := model.widths.why_too_many_clauses:
        raise InputError(f"{why}, so only a search with --backend cpsat can take this model")
    problem = lower(model.problem())
    encoder = Encoder(problem.variables)
    clauses = list(encoder.clauses(problem.constraints))
    return encoder.variables, clauses


def version(model: Formula) -> int:
    """Returns the oldest version that can encode the model."""
    if model.widths.integers or model.imported_from:
        return 3
    return 2 if model.compounds or model.objective else 1
