"""Finds a packing's symmetries from its board and from where its pieces can lie."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

from everyway.families.packing.spec import Piece, Region, Spec
from everyway.geometry import Cell
from everyway.halt import look_up
from everyway.symmetry import Symmetry

Moved = Mapping[Cell, Cell]
Alike = dict[tuple[frozenset[Region], object], list[str]]  # by placements and other traits


def find(spec: Spec, regions: Mapping[str, Sequence[Region]]) -> list[Symmetry]:
    """Generators: a motion that is a product of those found so far needs no test."""
    cells = sorted(spec.cells)
    marks = {cell: (cell in spec.optional, spec.colours.get(cell)) for cell in cells}
    found: list[tuple[Moved, bool]] = []
    products = [(tuple(cells), False)]
    symmetries = []
    alike: Alike = defaultdict(list)
    for piece in spec.pieces:
        alike[frozenset(regions[piece.name]), _traits(spec, piece)].append(piece.name)
    for motion in spec.grid.motions[1:]:
        look_up()
        moved = spec.grid.onto_itself(motion, cells)
        if moved is None or (tuple(moved.values()), motion.mirror) in products:
            continue
        if any(marks[cell] != marks[image] for cell, image in moved.items()):
            continue
        if (images := _map_placements(spec, regions, alike, moved)) is None:
            continue
        symmetries.append(Symmetry(images.__getitem__, motion.mirror))
        found.append((moved, motion.mirror))
        for product, mirror in products:
            for generator, flips in found:
                new = (tuple(map(generator.__getitem__, product)), mirror != flips)
                if new not in products:
                    products.append(new)
    return symmetries


def _map_placements(
    spec: Spec, regions: Mapping[str, Sequence[Region]], alike: Alike, moved: Moved
) -> dict[Any, Any] | None:
    """Where each placement goes, if every piece turns into one that is treated just alike."""
    move = moved.__getitem__
    samples = [frozenset(map(move, found[0])) for found in regions.values() if found]
    if len(samples) < 50 and not all(any(s in places for places, _ in alike) for s in samples):
        return None  # the quick way to turn down a mirror
    # Pieces that differ on paper may still have the same placements: they pair off in order.
    partners = {key: iter(names) for key, names in alike.items()}
    becomes = {}
    images: dict[Any, Any] = {}
    for piece in spec.pieces:
        look_up()
        turned = [frozenset(map(move, region)) for region in regions[piece.name]]
        name = next(partners.get((frozenset(turned), _traits(spec, piece)), iter(())), None)
        if name is None:
            return None
        becomes[piece.name] = name
        # Plain pairs equal placements, and take a fraction of the time to make.
        before = zip(repeat(piece.name), regions[piece.name])
        images.update(zip(before, zip(repeat(name), turned), strict=True))
    if any((becomes[a], becomes[b]) not in spec.apart for a, b in spec.apart):
        return None
    return images


def _traits(spec: Spec, piece: Piece) -> object:
    return piece.low, piece.high, piece.name in spec.rim
