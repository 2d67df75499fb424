"""CP-SAT, from OR-Tools."""

from everyway.backends import Backend
from everyway.families.puzzle import Puzzle


class _CpSat(Backend):
    name, rank = "cpsat", 3

    def suits(self, puzzle: Puzzle, encoding: str | None) -> bool:
        return not puzzle.why_no_exact_cover(encoding)


BACKEND = _CpSat()
