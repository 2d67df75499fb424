"""Joins a packing of cubes to the search that takes it apart, and turns what that finds."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from everyway.families.packing.places import Places
from everyway.families.packing.spec import Placement, Spec
from everyway.grids.grid import Cell, Motion
from everyway.solids import sieve
from everyway.solids.assembly import Assembly
from everyway.solids.slides import final_parts, fit_groups
from everyway.support.errors import CheckFailed


class Apart:
    """It refuses a puzzle that cannot be taken apart here."""

    def __init__(self, spec: Spec) -> None:
        self._spec, self._most_pieces = spec, _most_pieces(spec)
        shapes = (piece.cells for piece in spec.pieces)
        sieve.require(spec.cells, shapes, self._most_pieces, spec.groups)

    def sieve(self, places: Places) -> sieve.Sieve:
        spec = self._spec
        copies = {piece.name: spec.most(piece) for piece in spec.pieces}
        return sieve.Sieve(places.scan, places.in_order, copies, self._most_pieces, spec.groups)

    @cached_property
    def _motions(self) -> list[tuple[Motion, dict[Cell, Cell]]]:
        return list(self._spec.board_motions())

    def motion(self, pieces: Sequence[Placement], images: Sequence[Placement]) -> Motion:
        """One that takes each piece to its image."""
        pairs = list(zip(pieces, images, strict=True))
        return next(
            motion
            for motion, moved in self._motions
            if all(image.cells.issuperset(map(moved.get, own.cells)) for own, image in pairs)
        )

    def image(self, assembly: Assembly, pieces: Collection[Placement]) -> Assembly:
        """The image of the assembly that has these pieces."""
        if set(pieces) == set(assembly):
            return assembly
        for image in self._images(assembly, pieces):
            parts = final_parts(len(image), image.slides) if self._spec.groups else ()
            if fit_groups([[image[n].piece for n in part] for part in parts], self._spec.groups):
                return image
        raise CheckFailed("no motion of the board takes an assembly to its image")

    def _images(self, assembly: Assembly, pieces: Collection[Placement]) -> Iterator[Assembly]:
        lying_on = {piece.cells: piece for piece in pieces}
        for motion, moved in self._motions:
            images = []
            for piece in assembly:
                if not (image := lying_on.get(frozenset(map(moved.__getitem__, piece.cells)))):
                    break
                images.append(image)
            else:
                yield assembly.turned(motion, images)


def _most_pieces(spec: Spec) -> int:
    """A bound on the pieces of a solution: those that must be used, and then the smallest."""
    room = len(spec.cells) - sum(piece.low * len(piece.cells) for piece in spec.pieces)
    if room < 0:
        return 0
    most = sum(piece.low for piece in spec.pieces)
    for piece in sorted(spec.pieces, key=lambda piece: len(piece.cells)):
        extra = min(spec.most(piece) - piece.low, room // len(piece.cells))
        most, room = most + extra, room - extra * len(piece.cells)
    return most
