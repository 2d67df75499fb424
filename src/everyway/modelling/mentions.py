"""Finds the variables that compound constraints mention, by watching them being renamed."""

from collections.abc import Iterable

from everyway.modelling.constraints import Compound, Renaming


def variables_in(compounds: Iterable[Compound]) -> frozenset[int]:
    """Returns the variables that the constraints mention, with TRUE if they have a constant."""
    named = _NamedLiterals()
    renaming = Renaming(named)
    for compound in compounds:
        compound.renamed(renaming)
    return frozenset(map(abs, named))


class _NamedLiterals(dict[int, int]):
    """A renaming that changes nothing, and notes each literal that it is asked about."""

    def get(self, literal: int, default: object = None) -> int:
        return self.setdefault(literal, literal)
