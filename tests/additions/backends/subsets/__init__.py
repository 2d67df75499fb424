"""The smallest back end: it tries every set of variables."""

from everyway.backends import Backend


class _Subsets(Backend):
    name = "subsets"

    def objection(self, formulation):
        return "subsets takes 20 variables at most" if formulation.problem.variables > 20 else None


BACKEND = _Subsets()
