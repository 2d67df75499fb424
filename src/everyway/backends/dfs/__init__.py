"""A depth-first search that plays a puzzle's rules. It ignores the model, and so checks it."""

from everyway.backends import Backend
from everyway.backends.formulation import Formulation


class _Dfs(Backend):
    """The back end `dfs`, which takes a puzzle whose rules say all that its model does."""

    name = "dfs"
    reads_model = False

    def objection(self, formulation: Formulation) -> str | None:
        if formulation.rules is None:
            return "dfs searches a puzzle's rules, and this one has none"
        if beyond := formulation.beyond_rules:
            return f"dfs searches a puzzle's rules, which know nothing of {beyond}"
        return None

    def problem(self, formulation: Formulation) -> object:
        return formulation.rules, formulation.numbering()


BACKEND = _Dfs()
