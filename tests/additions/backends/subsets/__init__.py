"""The smallest back end: it tries every set of variables."""

from everyway.backends import Backend


class _Subsets(Backend):
    name, rank = "subsets", 9

    def objection(self, puzzle, encoding):
        return (
            "subsets takes 20 variables at most" if puzzle.model(encoding).variables > 20 else None
        )


BACKEND = _Subsets()
