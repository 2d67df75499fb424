"""Finds the symmetries of a user's model, for `Custom(symmetries="auto")`."""

from collections.abc import Sequence

from everyway.modelling.model import Model
from everyway.modelling.numbering import Numbering
from everyway.modelling.terms import Term
from everyway.support.cancelling import Cancelled, Deadline, check_cancelled, watched
from everyway.symmetry.chain import TooLarge
from everyway.symmetry.finding import find_symmetries
from everyway.symmetry.group import Symmetry

# The search for them gets this long. It does not depend on a run's time limit, so that a puzzle has
# the same group in every run.
_MOST_SECONDS = 30
# This process and igraph's may grow to this many megabytes.
_MOST_MB = 1000


class NotFound(TooLarge):
    """The symmetries could not all be found."""

    def __str__(self) -> str:
        return "finding its symmetries took too much time or memory"


def found_symmetries(
    model: Model, numbering: Numbering, kept: Sequence[Sequence[Term]]
) -> list[Symmetry] | NotFound:
    """Returns generators of all symmetries of the constraints that also keep the sums `kept`."""
    deadline = Deadline(_MOST_SECONDS, watched.get())
    try:
        generators = find_symmetries(
            model.problem(), deadline, _MOST_MB, kept, numbering.wide.values()
        )
    except Cancelled:
        check_cancelled()
        return NotFound()
    shown = numbering.numbers
    tables = (
        {label: model.labels[g[number]] for label, number in shown.items()} for g in generators
    )
    return [Symmetry(table.__getitem__) for table in tables]
