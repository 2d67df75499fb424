"""Finds the shown variables that others define, such as the outputs of a circuit's gates.

A variable is *defined* if some of its clauses leave it at most one value, whatever the values of
their other variables. Solutions then differ only if they differ elsewhere, so a count may treat it
as a helper, and may remove it from the formula.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from everyway.modelling.constraints import Constraint
from everyway.modelling.numbering import Key
from everyway.modelling.parts import Part
from everyway.support.bits import members
from everyway.support.cancelling import cancellable

# A variable that is in more clauses than this is not examined, and a clause with more literals is
# not used. A gate has far fewer of both.
_MOST_CLAUSES = _MOST_LITERALS = 100
# Showing that a variable cannot have both values may split into cases this often. That is enough
# for an exclusive or of four inputs.
_MOST_SPLITS = 15

Literals = frozenset[int]
#: For each defined variable, the rest of each clause that can make it true. The definition of one
#: may use only those that come after it.
Definitions = dict[int, list[Literals]]


def as_clause(constraint: Constraint) -> tuple[int, ...] | None:
    """Returns the literals of which at least one must be true, if the constraint says just that."""
    literals, low, high = constraint
    if low == 1 and high >= len(literals):
        return literals
    return tuple(-x for x in literals) if low == 0 and high == len(literals) - 1 else None


def fixing_clauses(part: Part, symmetry: Sequence[int]) -> list[Sequence[int]]:
    """Returns clauses that keep the solutions in the part that the symmetry fixes."""
    units = [*members(part.true), *(-variable for variable in members(part.banned))]
    # Round a cycle of the symmetry, these implications make all variables equal.
    equal = [(-variable, image) for variable, image in enumerate(symmetry) if variable != image]
    return [*zip(units), *equal]


def find_definitions(clauses: Iterable[Sequence[int]], shown: Collection[int]) -> Definitions:
    """Returns some of the shown variables that the clauses define in terms of the other ones.

    No clause may name a variable twice.
    """
    inputs = {*shown, *(-variable for variable in shown)}  # the literals that a definition may use
    having: dict[int, list[Sequence[int]]] = defaultdict(list)
    for clause in cancellable(clauses):
        for literal in clause if len(clause) <= _MOST_LITERALS else ():
            having[literal].append(clause)
    definitions: Definitions = {}
    # A gate's output is mostly numbered after its inputs.
    for variable in cancellable(sorted(shown, reverse=True)):
        signs = variable, -variable
        sides = [[clause for clause in having[x] if inputs.issuperset(clause)] for x in signs]
        if all(sides) and sum(map(len, sides)) <= _MOST_CLAUSES:
            true, false = (
                [frozenset(clause).difference(signs) for clause in side] for side in sides
            )
            if _is_contradictory(true + false, [_MOST_SPLITS]):
                definitions[variable] = true
                inputs.difference_update(signs)
    return definitions


def completed(key: Key, definitions: Definitions) -> Key:
    """Returns a solution's true shown variables, given those of them that are not defined."""
    true = set(key)
    for variable, rests in reversed(definitions.items()):
        if not all(any((abs(x) in true) == (x > 0) for x in rest) for rest in rests):
            true.add(variable)
    return tuple(sorted(true))


def _is_contradictory(clauses: Sequence[Literals], splits_left: list[int]) -> bool:
    """Whether a few cases show that the clauses cannot all hold. The list is a shared counter."""
    if not clauses or splits_left[0] < 0:
        return False
    if not (shortest := min(clauses, key=len)):
        return True
    literal = min(shortest)
    splits_left[0] -= len(shortest) > 1
    return all(
        _is_contradictory([clause - {-x} for clause in clauses if x not in clause], splits_left)
        for x in (literal, -literal)[: len(shortest)]
    )
