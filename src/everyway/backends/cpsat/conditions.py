"""Finds the comparisons that CP-SAT can enforce directly, with no variable for their truth.

A model writes "if a and b, then x < y" as a clause with a helper that is true exactly if x < y. If
nothing else uses that helper, CP-SAT gets "x < y, enforced by a and b" instead. It then never has
to decide the comparison where the clause holds anyway, which can halve a hard search.
"""

from collections import Counter
from itertools import chain

from everyway.modelling.linear import Linear
from everyway.modelling.mentions import variables_in
from everyway.modelling.parts import Subproblem


def enforceable(problem: Subproblem) -> dict[int, Linear]:
    """Returns the comparisons of several terms that need no variable, by that variable.

    It must be a helper that occurs only in clauses, and at most once with each sign. No clause has
    two of these helpers. Their values follow from those of the variables that a solver reports.
    """
    last = problem.variables - problem.added
    sums = [compound for compound in problem.compounds if isinstance(compound, Linear)]
    found = {abs(sum_.truth): sum_ for sum_ in sums if len(sum_.terms) > 1}
    if not (found := {x: sum_ for x, sum_ in found.items() if problem.shown < x <= last}):
        return {}
    domains = {term.domain.key: term.domain.literals for sum_ in sums for term in sum_.terms}
    unreported = {key for key, literals in domains.items() if max(map(abs, literals)) > last}
    needed = variables_in(other for other in problem.compounds if not isinstance(other, Linear))
    needed |= set(map(abs, chain.from_iterable(domains.values())))
    definitions = Counter(abs(sum_.truth) for sum_ in sums)
    uses = Counter(chain.from_iterable(row.literals for row in problem.constraints))
    found = {
        x: sum_
        for x, sum_ in found.items()
        if x not in needed
        and max(definitions[x], uses[x], uses[-x]) == 1
        and unreported.isdisjoint(term.domain.key for term in sum_.terms)
    }
    for literals, low, high in problem.constraints:
        allowed = 1 if low == 1 and high >= len(literals) else 0
        for variable in list(filter(found.__contains__, map(abs, literals)))[allowed:]:
            del found[variable]
    return found
