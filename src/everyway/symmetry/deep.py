"""Symmetry breaking for large groups, which are broken again and again within each case."""

from collections import Counter

from everyway.modelling.parts import Part
from everyway.support.bits import members
from everyway.support.cancelling import check_cancelled
from everyway.symmetry.breaking import Breaker, Case

#: A group with more elements than a cube's 48 is broken again and again, by `deep_cases`.
LARGE = 48
# A case with fewer symmetries than this is not broken further, since little could be gained.
_MIN_SYMMETRIES = 4
# Deep breaking stops at about this many cases, because each case costs a start of the solver.
_MAX_DEEP_CASES = 300


def deep_cases(breaker: Breaker) -> list[Case]:
    """Returns cases for a large group, by repeatedly splitting the case with the most symmetry."""
    cases: list[Case] = []
    # Each breaker is paired with a flag that says that no other case has an image of its solutions.
    waiting = [(breaker, True)]
    while waiting:
        check_cancelled()
        waiting.sort(key=lambda entry: len(entry[0].group))
        current, alone = waiting.pop()
        branches = None
        if len(waiting) + len(cases) < _MAX_DEEP_CASES and len(current.group) >= _MIN_SYMMETRIES:
            branches = _any_branches(current)
        if branches is None:
            cases.append(Case(current.part, alone and len(current.group) == 1))
            continue
        for inner, only_one in branches:
            if part := breaker.propagator.prune(inner.part):
                pruned = Breaker(breaker.propagator, inner.group, part)
                waiting.append((pruned, alone and only_one))
    return cases


def _any_branches(breaker: Breaker) -> list[tuple[Breaker, bool]] | None:
    """Returns the branches of the best pivot, or None if the group moves no unfixed variable.

    With no pivot, it branches on whether the largest orbit has a true variable.
    """
    if pivots := breaker.pivots():
        return list(breaker.branches(pivots[0]))
    least = breaker.group.representatives()
    sizes = Counter(least[variable] for variable in members(breaker.propagator.live(breaker.part)))
    if max(sizes.values(), default=0) <= 1:
        return None
    ((variable, _),) = sizes.most_common(1)
    none = Part(breaker.part.true, breaker.part.banned | breaker.orbit_mask(variable))
    return [*breaker.branches([variable]), (Breaker(breaker.propagator, breaker.group, none), True)]
