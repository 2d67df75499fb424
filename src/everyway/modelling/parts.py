"""Divides a search into parts, and simplifies a problem within a part.

A *part* is the set of solutions in which some shown variables have fixed values, such as "3 is true
and 5 is false". The shown variables that it does not fix are *live*. Symmetry breaking, parallel
runs, checkpoints and estimates all work with disjoint parts.

A set of variables is held as a *mask*: an integer in which bit `v` is set if variable `v` is in the
set. So that example is `Part(true=0b1000, banned=0b100000)`.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from everyway.modelling.constraints import IMPOSSIBLE, Compound, Constraint, Renaming, fixing
from everyway.modelling.lowering import lower
from everyway.modelling.problem import Problem
from everyway.support.bits import mask_of, members
from everyway.support.cancelling import cancellable

# Beyond this many bits of masks, propagation would cost more than the search that it saves.
_MOST_MASK_BITS = 400_000_000
# Later rounds of propagation find little, and stopping early only leaves more to the solver.
_PROPAGATION_ROUNDS = 4
# The same holds for pruning, each round of which also propagates.
_PRUNING_ROUNDS = 3


class Part(NamedTuple):
    """The solutions in which the variables of the mask `true` are true, and `banned` are false."""

    true: int = 0
    banned: int = 0

    def holds(self, solution: int) -> bool:
        """Returns whether the solution, given as a mask, lies in the part."""
        return solution & self.true == self.true and not solution & self.banned


class Row(NamedTuple):
    """A constraint that from `low` to `high` of some shown variables are true. None is negated."""

    mask: int  # the same set as `variables`
    low: int
    high: int
    variables: tuple[int, ...]


class Propagator:
    """Constraint propagation and branching on the parts of one problem.

    It uses only the constraints that can be a `Row`. Ignoring the others never loses a solution.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.shown = mask_of(problem.shown)
        self.rows = self._find_rows()
        self._rivals: dict[int, int] = {}

    def _find_rows(self) -> list[Row]:
        constraints = list(self._problem.constraints)
        for compound in self._problem.compounds:
            for literals, low, high in compound.cardinalities() or ():
                # This skips repeated literals, and trivial cases such as "at most one" of just one.
                if len(set(literals)) == len(literals) > 1 - low:
                    constraints.append(Constraint(tuple(literals), low, high))
        shown = set(self._problem.shown)
        plain = [c for c in cancellable(constraints) if shown.issuperset(c.literals)]
        if not self._is_affordable(len(plain)):
            return []
        return [Row(mask_of(c.literals), c.low, c.high, c.literals) for c in plain]

    def _is_affordable(self, rows: int) -> bool:
        return (rows + len(self._problem.shown)) * self._problem.variables <= _MOST_MASK_BITS

    @cached_property
    def _exclusive(self) -> list[list[int]]:
        """For each variable, the masks of its rows that allow at most one true variable."""
        exclusive: list[list[int]] = [[] for _ in range(self._problem.variables + 1)]
        for row in self.rows:
            if row.high == 1:
                for variable in row.variables:
                    exclusive[variable].append(row.mask)
        return exclusive

    def live(self, part: Part) -> int:
        """Returns the mask of the shown variables that the part does not fix."""
        return self.shown & ~(part.true | part.banned)

    def rivals(self, variable: int) -> int:
        """Returns the mask of the variables that share an at-most-one row with this one."""
        if variable not in self._rivals:
            union = 0
            for mask in self._exclusive[variable]:
                union |= mask
            self._rivals[variable] = union & ~(1 << variable)
        return self._rivals[variable]

    def propagate(self, part: Part) -> Part | None:
        """Returns the part with forced variables fixed too, or None if some row cannot hold."""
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
        """Propagates, and also bans each variable that excludes all live variables of an open row.

        It returns None if it finds that the part has no solution.
        """
        for _ in range(_PRUNING_ROUNDS):
            if (narrowed := self.propagate(part)) is None:
                return None
            before = live = self.live(narrowed)
            for row in self.open_rows(narrowed):
                dead, choices = live, live & row.mask
                # `dead` shrinks to the variables that are rivals of every choice. Far-apart choices
                # share the fewest rivals, so taking the lowest and highest bit empties it soonest.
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
        """Yields the *open* rows, which are those that need another true variable."""
        return (row for row in self.rows if (part.true & row.mask).bit_count() < row.low)

    def split(self, part: Part, head: float = 0) -> list[tuple[Part, float]] | None:
        """Divides the part into disjoint parts, each with a guess at its relative size.

        It branches on the open row with the fewest live variables, and returns None if no variable
        is live. With `head` 0, each live variable of the row gets a part. Otherwise only about that
        fraction of them is split off, in one part if possible, and the last part has all the rest.
        """
        true, banned = part
        live = self.live(part)
        if not live:
            return None
        row = min(self.open_rows(part), key=lambda row: (live & row.mask).bit_count(), default=None)
        if row is None:
            first = live & -live  # the lowest set bit
            children = [(Part(true | first, banned), 1), (Part(true, banned | first), 1)]
        else:  # The parts differ in which of the row's variables is the first true one.
            choices = members(live & row.mask)
            taken = max(int(head * len(choices)), 1) if head else len(choices)
            chosen = mask_of(choices[:taken])
            needs_just_one = row.high == (true & row.mask).bit_count() + 1
            if 1 < taken < len(choices) and needs_just_one:
                # Banning the other choices says that one of the chosen variables is true.
                children = [(Part(true, banned | (live & row.mask & ~chosen)), taken)]
            else:
                bits = [1 << variable for variable in choices[:taken]]
                children = [(Part(true | bit, banned | (chosen & (bit - 1))), 1) for bit in bits]
            children.append((Part(true, banned | chosen), len(choices) - taken))
        narrowed = [(self.propagate(child), size) for child, size in children]
        return [(child, size) for child, size in narrowed if child]


class Subproblem(NamedTuple):
    """What is left of a problem within a part, renumbered so that shown variables come first."""

    variables: int
    shown: int  # The variables from 1 to this one are shown.
    constraints: list[Constraint]
    compounds: Sequence[Compound] = ()
    added: int = 0  # Lowering added this many variables at the end. A solver need not report them.

    def lowered(self, whole: Collection[type] = ()) -> "Subproblem":
        """Returns the subproblem after decomposing the compounds whose kinds are not in `whole`."""
        shown = range(1, self.shown + 1)
        plain = lower(Problem(self.variables, shown, self.constraints, self.compounds), whole)
        added = plain.variables - self.variables
        return Subproblem(plain.variables, self.shown, [*plain.constraints], plain.compounds, added)


def subproblem(
    problem: Problem, part: Part, further: Sequence[Compound] = ()
) -> tuple[Subproblem, list[int]]:
    """Returns what is left of the problem within the part, with the `further` constraints added.

    The list that comes with it has each new variable's number in `problem`. Its entry 0 is unused.
    """
    assert problem.objective is None, "the optimum must be found and fixed first"
    true, false = set(members(part.true)), set(members(part.banned))
    free = [v for v in problem.shown if v not in true and v not in false]
    original = [0, *free, *problem.helpers()]
    images = {old: new for new, old in enumerate(original)}
    images |= {-old: -new for old, new in cancellable(images.items())}
    holding = true.union(-variable for variable in false)
    constraints = [IMPOSSIBLE] if true & false else []
    for literals, low, high in cancellable(problem.constraints):
        already_true = len(holding.intersection(literals))
        left = tuple(filter(None, map(images.get, literals)))  # A fixed literal has no image.
        low, high = max(low - already_true, 0), min(high - already_true, len(left))
        if low > high:
            constraints.append(IMPOSSIBLE)
        elif low or high < len(left):
            constraints.append(Constraint(left, low, high))
    compounds = [*problem.compounds, *further]
    if compounds:
        renaming = Renaming(images | fixing(holding))
        compounds = [compound.renamed(renaming) for compound in cancellable(compounds)]
    return Subproblem(len(original) - 1, len(free), constraints, compounds), original
