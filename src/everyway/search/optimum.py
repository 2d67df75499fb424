"""Proves the best value of an objective, by asking for one better solution after another.

Each question is a search of its own, of a model with a bound in place of its objective. So every
back end can answer it, with its symmetry breaking, its workers and its checkpoint.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from everyway.backends.plan import Witness
from everyway.families.puzzle import Puzzle
from everyway.modelling.aim import Aim
from everyway.modelling.terms import bounds
from everyway.support.errors import CheckFailed


class Bracket(NamedTuple):
    """Bounds on the least cost of any solution. The optimum is proved once the two are equal."""

    floor: int  # no solution costs less
    best: int  # some solution costs this


def narrow_to_optimum(
    puzzle: Puzzle,
    encoding: str,
    any_solution: Callable[[Puzzle], Witness | None],
    stored: Bracket | None,
    *,
    bisecting: Callable[[], bool],
) -> Iterator[Bracket]:
    """Yields the stored bracket and then narrower ones. It yields none if there is no solution.

    If `bisecting` says so, the next question halves the bracket. Otherwise the last back end is
    trusted to have given a very good solution, and the next question asks for any better one.
    """
    model = puzzle.model(encoding)
    objective = model.objective
    assert objective
    floor, best = stored or (bounds(objective.cost)[0], None)
    if stored:
        yield stored
    while best != floor:
        most = None  # the highest cost that the next question accepts; at first, any will do
        if best is not None:
            most = (floor + best - 1) // 2 if bisecting() else best - 1
        bound = None if most is None else objective.value(most)
        variant = puzzle.aiming_at(Aim.at_least_as_good_as(bound))
        if (witness := any_solution(variant)) is not None:
            if not variant.model(encoding).accepts(witness):
                fault = "a solver's answer breaks a constraint of the model"
                raise CheckFailed(f"{puzzle.name}: {fault}")
            best = model.cost(witness)
        elif most is None or best is None:
            return
        else:
            floor = most + 1
        yield Bracket(floor, best)
