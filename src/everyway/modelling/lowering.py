"""Lowering: replaces compound constraints by plain ones, before a model is solved or written out.

Each caller lists in `whole` the kinds of compound constraint that it can handle itself. All others
are decomposed. Variables keep their numbers, and new helpers are numbered after them.
Certificates depend on the exact result, so a change here needs a new version in `cnf.py`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from operator import neg

from everyway.modelling.constraints import IMPOSSIBLE, Compound, Gates, Renaming, fixing, is_kept
from everyway.modelling.problem import Problem
from everyway.modelling.terms import FALSE
from everyway.support.cancelling import cancellable


def decompose(problem: Problem, whole: Collection[type]) -> Problem:
    """Decomposes the compounds whose kinds are not in `whole`. Plain constraints are unchanged."""
    if all(is_kept(compound, whole) for compound in problem.compounds):
        return problem
    gates = Gates(problem.variables, whole)
    gates.constraints += problem.constraints
    return _with_compounds(problem, gates, problem.compounds)


def lower(problem: Problem, whole: Collection[type] = ()) -> Problem:
    """Does what `decompose` does, but first substitutes the literals that are plainly forced.

    That can make the decompositions far smaller.
    """
    assert problem.objective is None, "the optimum must be found and fixed first"
    if not problem.compounds:
        return problem
    forced = _forced_literals(problem)
    if FALSE in forced:
        return problem.with_constraints([IMPOSSIBLE])
    renaming = Renaming(fixing(forced))
    gates = Gates(problem.variables, whole)
    # The forced variables vanish from the other constraints, so two constraints fix their values.
    true = sorted(literal for literal in forced if literal > 0)
    gates.count(true, len(true), len(true))
    gates.count(sorted(-literal for literal in forced if literal < 0), 0, 0)
    for literals, low, high in cancellable(problem.constraints):
        gates.count(renaming.literals(literals), low, high)
    compounds = (compound.renamed(renaming) for compound in problem.compounds)
    return _with_compounds(problem, gates, compounds)


def _with_compounds(problem: Problem, gates: Gates, compounds: Iterable[Compound]) -> Problem:
    """Adds the compounds to the gates, and returns the problem with the gates' constraints."""
    for compound in cancellable(compounds):
        gates.require(compound)
    return problem._replace(
        variables=gates.variables, constraints=gates.constraints, compounds=gates.compounds
    )


def _forced_literals(problem: Problem) -> set[int]:
    """Returns literals that hold in every solution. FALSE among them means that there is none."""
    forced: set[int] = set()
    for literals, low, high in problem.constraints:
        if low > len(literals):
            return {FALSE}
        if high == 0:
            forced.update(map(neg, literals))
        elif low == len(literals):
            forced.update(literals)
    renaming = Renaming(fixing(forced))
    by_kind: dict[type[Compound], list[Compound]] = defaultdict(list)
    for compound in problem.compounds:
        by_kind[type(compound)].append(compound.renamed(renaming))
    return forced.union(*(kind.forced_literals(alike) for kind, alike in by_kind.items()))
