"""CP-SAT, the constraint solver of OR-Tools."""

from typing import TYPE_CHECKING

from everyway.backends import Backend

if TYPE_CHECKING:
    from everyway.backends.formulation import Formulation


class _CpSat(Backend):
    """The back end `cpsat`, which takes any model whose numbers fit its 64 bits."""

    name = "cpsat"
    minimises = True
    loading_seconds = 0.1

    def objection(self, formulation: "Formulation") -> str | None:
        why = formulation.widths.why_overflowing
        return why and f"{why}; use clasp or sat"


BACKEND = _CpSat()
