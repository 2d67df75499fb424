"""CP-SAT, from OR-Tools."""

from everyway.backends import Backend
from everyway.families.puzzle import Puzzle
from everyway.modelling.constraints import Linear
from everyway.modelling.covers import is_conflict_graph


class _CpSat(Backend):
    name, rank, minimises = "cpsat", 3, True
    loading_seconds = 0.1

    def suits(self, puzzle: Puzzle, encoding: str | None) -> bool:
        if not puzzle.why_no_exact_cover(encoding):
            return puzzle.has_objective or not is_conflict_graph(puzzle.model(encoding))
        # It takes arithmetic whole and can bound an objective, where a SAT solver can do neither.
        sums = (own for own in puzzle.model(encoding).compounds if isinstance(own, Linear))
        return puzzle.has_objective or any(linear.counted() is None for linear in sums)


BACKEND = _CpSat()
