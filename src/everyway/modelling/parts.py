"""Parts of a search: disjoint subproblems that fix some shown variables.

Symmetry breaking, threads, processes, clusters, checkpoints and estimates all deal in parts.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from everyway.modelling.constraints import (
    IMPOSSIBLE,
    AllDifferent,
    Compound,
    Constraint,
    Renaming,
    fixing,
)
from everyway.modelling.model import Model
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import cancellable

# Beyond this many bits of masks, propagation would cost more than the search that it saves.
_MASK_BITS = 400_000_000
# Later rounds find little, and stopping early only leaves more to the solver.
_PROPAGATION_ROUNDS, _PRUNING_ROUNDS = 4, 3


class Part(NamedTuple):
    """The solutions in which these variables are true, and those false. Both are masks."""

    true: int = 0
    banned: int = 0

    def holds(self, solution: int) -> bool:
        """Whether the solution, as a mask, lies in the part."""
        return solution & self.true == self.true and not solution & self.banned


class Row(NamedTuple):
    """A constraint on shown variables alone, none of them negated."""

    mask: int
    low: int
    high: int
    variables: tuple[int, ...]


class Propagator:
    """Narrows and splits parts. It reads only some constraints, so it can never lose a solution."""

    def __init__(self, model: Model) -> None:
        self.shown, self._model = mask_of(model.shown), model
        self.rows = self._find_rows()
        self._rivals: dict[int, int] = {}

    def _find_rows(self) -> list[Row]:
        model, shown = self._model, set(self._model.shown)
        different = (c for c in model.compounds if isinstance(c, AllDifferent))
        implied = [
            Constraint(tuple(literals), low, high)
            for all_different in different
            for literals, low, high in all_different.by_value()
            if len(set(literals)) == len(literals) > 1 - low
        ]
        rows = cancellable([*model.constraints, *implied])
        plain = [c for c in rows if shown.issuperset(c.literals)]
        if not self._is_affordable(len(plain)):
            return []
        return [Row(mask_of(c.literals), c.low, c.high, c.literals) for c in plain]

    def _is_affordable(self, rows: int) -> bool:
        return (rows + len(self._model.shown)) * self._model.variables <= _MASK_BITS

    @cached_property
    def _exclusive(self) -> list[list[int]]:
        """For each variable, the masks of its rows that let one variable at most be true."""
        exclusive: list[list[int]] = [[] for _ in self._model.labels]
        for row in self.rows:
            for variable in row.variables if row.high == 1 else ():
                exclusive[variable].append(row.mask)
        return exclusive

    def live(self, part: Part) -> int:
        """The shown variables that the part leaves open, as a mask."""
        return self.shown & ~(part.true | part.banned)

    def rivals(self, variable: int) -> int:
        """The variables that cannot be true together with this one."""
        if variable not in self._rivals:
            union = 0
            for mask in self._exclusive[variable]:
                union |= mask
            self._rivals[variable] = union & ~(1 << variable)
        return self._rivals[variable]

    def propagate(self, part: Part) -> Part | None:
        """The part with what plainly follows from it, or None if it is plainly empty."""
        true, live = part.true, self.live(part)
        if true & part.banned:
            return None
        for _ in range(_PROPAGATION_ROUNDS):
            before = live
            for mask, low, high, _variables in self.rows:
                used, free = (true & mask).bit_count(), live & mask
                if used > high or (used < low and used + free.bit_count() < low):
                    return None
                if used == high:
                    live ^= free
                elif used < low and used + free.bit_count() == low:
                    true, live = true | free, live ^ free
            if live == before:
                break
        return Part(true, self.shown & ~(true | live))

    def prune(self, part: Part) -> Part | None:
        """Also bans dead variables: those that would leave some constraint nothing to choose."""
        for _ in range(_PRUNING_ROUNDS):
            if (narrowed := self.propagate(part)) is None:
                return None
            before = live = self.live(narrowed)
            for row in self.open_rows(narrowed):
                dead, choices = live, live & row.mask
                # Far-apart choices share the fewest rivals, so take them from both ends.
                while choices and dead:
                    first, last = (choices & -choices).bit_length() - 1, choices.bit_length() - 1
                    dead &= self.rivals(first) & self.rivals(last) & ~row.mask
                    choices &= ~(1 << first | 1 << last)
                live ^= dead
            part = Part(narrowed.true, narrowed.banned | before ^ live)
            if live == before:
                break
        return part

    def open_rows(self, part: Part) -> Iterator[Row]:
        """The constraints that need another true variable."""
        return (row for row in self.rows if (part.true & row.mask).bit_count() < row.low)

    def split(self, part: Part, head: float = 0) -> list[tuple[Part, float]] | None:
        """Disjoint parts that share its solutions, with weights; None if no variable is left.

        With `head`, they are as few as can be, and the first has about that fraction of the weight.
        """
        true, banned = part
        if not (live := self.live(part)):
            return None
        row = min(self.open_rows(part), key=lambda row: (live & row.mask).bit_count(), default=None)
        if row is None:
            first = live & -live
            children = [(Part(true | first, banned), 1), (Part(true, banned | first), 1)]
        else:  # by which of the row's variables is the first true one
            choices = members(live & row.mask)
            taken = max(int(head * len(choices)), 1) if head else len(choices)
            chosen = mask_of(choices[:taken])
            children = [
                (Part(true | 1 << variable, banned | chosen & (1 << variable) - 1), 1)
                for variable in choices[:taken]
            ]
            if 1 < taken < len(choices) and row.high == (true & row.mask).bit_count() + 1:
                children = [(Part(true, banned | live & row.mask & ~chosen), taken)]
            children.append((Part(true, banned | chosen), len(choices) - taken))
        return [(narrowed, n) for child, n in children if (narrowed := self.propagate(child))]


class Subproblem(NamedTuple):
    """What is left of a model within a part, numbered afresh with the shown variables first."""

    variables: int
    shown: int
    constraints: list[Constraint]
    compounds: Sequence[Compound] = ()
    added: int = 0  # of the variables, the last so many came of lowering, and need not be reported

    def lowered(self, whole: Collection[type] = ()) -> "Subproblem":
        """The same, with compound constraints of these kinds only."""
        if not self.compounds:  # as with the families, whose start need not pay for the import
            return self
        from everyway.modelling.lowering import Problem, lower

        problem = Problem(self.variables, self.constraints, self.compounds)
        variables, constraints, compounds = lower(problem, whole)
        return Subproblem(variables, self.shown, constraints, compounds, variables - self.variables)


def subproblem(
    model: Model, part: Part, further: Sequence[Compound] = ()
) -> tuple[Subproblem, list[int]]:
    """The subproblem with further constraints, and the model's number for each of its variables."""
    assert model.objective is None, "the optimum must be found and fixed first"
    true, false = set(members(part.true)), set(members(part.banned))
    free = [v for v in model.shown if v not in true and v not in false]
    original = [0, *free, *model.helpers()]
    renamed = {old: new for new, old in enumerate(original)}
    renamed |= {-old: -new for old, new in cancellable(renamed.items())}
    holding = true.union(-variable for variable in false)
    constraints = [IMPOSSIBLE] if true & false else []
    for literals, low, high in cancellable(model.constraints):
        used = len(holding.intersection(literals))
        left = tuple(filter(None, map(renamed.get, literals)))
        low, high = max(low - used, 0), min(high - used, len(left))
        if low > high:
            constraints.append(IMPOSSIBLE)
        elif low or high < len(left):
            constraints.append(Constraint(left, low, high))
    if compounds := [*model.compounds, *further]:
        new = Renaming(renamed | fixing(holding))
        compounds = [compound.renamed(new) for compound in cancellable(compounds)]
    return Subproblem(len(original) - 1, len(free), constraints, compounds), original
