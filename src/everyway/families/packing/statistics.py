"""The statistics of a packing: its pieces, its covered cells, and the copies of one piece."""

from collections.abc import Mapping, Sequence
from typing import Any

from everyway.families.packing.spec import Spec
from everyway.families.statistics import Statistic
from everyway.modelling.terms import constant, indicator
from everyway.support.cancelling import cancellable
from everyway.symmetry.declared import permutation_of
from everyway.symmetry.group import Symmetry, images


def statistic(
    spec: Spec, name: str, shown: Mapping[Any, int], symmetries: Sequence[Symmetry]
) -> Statistic:
    """Returns the statistic of this name. `shown` has the variable of each placement."""
    if name == "cells" and not spec.optional:
        return Statistic(name, (constant(len(spec.cells)),))
    fixed, worth = 0, {}
    for piece in spec.pieces:
        each = len(piece.cells) if name == "cells" else int(name in ("pieces", piece.kind))
        # A piece with a fixed count adds a constant, which spares a count from keeping track of it.
        fixed += each * piece.low if piece.low == piece.high else 0
        worth[piece.name] = 0 if piece.low == piece.high else each
    weights = (0, *(worth[placement.piece] for placement in cancellable(shown)))
    terms = (indicator(variable, weight) for variable, weight in enumerate(weights) if weight)
    # A mirror may swap a piece with its twin, and so change the number of its copies.
    moved = (images(weights, permutation_of(each, shown, len(weights))) for each in symmetries)
    return Statistic(name, (*terms, constant(fixed)), all(map(weights.__eq__, moved)))
